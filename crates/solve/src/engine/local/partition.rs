//! Items in k groups, with what it takes to price a move and to see a broken constraint.

use planted_model::Groups;

use super::ledger::{Gain, Ledger};
use crate::engine::clock::Clock;

/// A gain below this share of the terms that it comes from may be rounding, and could cycle.
pub(crate) const NOISE: f64 = 1e-11;
pub(crate) const MAX_SWEEPS: usize = 200;

/// What is left out counts as group k.
#[derive(Clone)]
pub(crate) struct Partition<'a, G> {
    pub(crate) ledger: Ledger<'a, G>,
    pub(crate) labels: Vec<usize>,
    /// Under constraints: the sum of the counts in each group, and the number of broken links.
    pub(crate) counts: Vec<usize>,
    clashes: usize,
    /// The sum of the demands in each group.
    loads: Vec<u64>,
    pub(crate) work: usize,
    pub(crate) clock: Clock<'a>,
}

impl<'a, G: Gain> Partition<'a, G> {
    pub(crate) fn new(ledger: Ledger<'a, G>, groups: &Groups, clock: Clock<'a>) -> Self {
        let (k, limits) = (
            ledger.table.k,
            ledger.table.rules.map(|rules| &rules.limits),
        );
        let mut this = Self {
            labels: vec![k; ledger.items()],
            counts: vec![0; k + 1],
            loads: vec![0; k + 1],
            clashes: limits.map_or(0, |limits| limits.required.iter().filter(|&&is| is).count()),
            ledger,
            work: 0,
            clock,
        };
        this.counts[k] = limits.map_or(0, |limits| limits.counts.iter().sum());
        this.loads[k] = limits
            .iter()
            .flat_map(|limits| &limits.loads)
            .flat_map(|it| &it.demands)
            .sum();
        for (label, group) in groups.iter().enumerate() {
            group.iter().for_each(|&item| this.place(item, label));
        }
        this
    }

    pub(crate) fn k(&self) -> usize {
        self.ledger.table.k
    }

    /// Whether a pass over the items finds the time up. It looks only at some places.
    pub(crate) fn is_late_at(&self, place: usize) -> bool {
        place.is_multiple_of(128) && self.clock.stopped()
    }

    pub(crate) fn groups(&self) -> Groups {
        let mut groups = vec![Vec::new(); self.k() + 1];
        (self.labels.iter().zip(0..)).for_each(|(&label, item)| groups[label].push(item));
        groups.pop();
        groups
    }

    pub(crate) fn place(&mut self, item: usize, label: usize) {
        let old = std::mem::replace(&mut self.labels[item], label);
        for (group, sign) in [(old, -1.0), (label, 1.0)] {
            if group < self.k() {
                self.ledger.book(item, group, sign);
            }
        }
        if let Some(rules) = self.ledger.table.rules {
            self.counts[old] -= rules.limits.counts[item];
            self.counts[label] += rules.limits.counts[item];
            if let Some(loads) = &rules.limits.loads {
                self.loads[old] -= loads.demands[item];
                self.loads[label] += loads.demands[item];
            }
            self.clashes += rules.clashes(item, label, &self.labels);
            self.clashes -= rules.clashes(item, old, &self.labels);
        }
        self.work += self.ledger.costs().1;
    }

    /// What `group` gains by taking an item from elsewhere.
    #[inline]
    pub(crate) fn gain(&self, item: usize, group: usize) -> f64 {
        if group < self.k() {
            self.ledger.gain(item, group)
        } else {
            0.0
        }
    }

    /// What an item's group loses with it.
    #[inline]
    pub(crate) fn loss(&self, item: usize) -> f64 {
        match self.labels[item] {
            group if group < self.k() => self.ledger.loss(item, group),
            _ => 0.0,
        }
    }

    /// How far it is from being an answer.
    pub(crate) fn faults(&self) -> usize {
        let Some(rules) = self.ledger.table.rules else {
            return self.ledger.sizes.iter().filter(|&&size| size == 0).count();
        };
        let excess = |(group, &count): (usize, &usize)| rules.excess(group, count);
        self.clashes
            + self.counts.iter().enumerate().map(excess).sum::<usize>()
            + rules.overload(&self.loads)
    }

    pub(crate) fn merit(&self) -> Merit {
        Merit {
            faults: self.faults(),
            score: self.ledger.score(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Merit {
    pub(crate) faults: usize,
    score: f64,
}

impl Merit {
    /// Fewer faults come first, and then a higher score.
    pub(crate) fn beats(self, other: Self) -> bool {
        let is_higher = self.score > other.score + NOISE * other.score.abs();
        self.faults < other.faults || (self.faults == other.faults && is_higher)
    }
}
