//! Local search on k non-empty groups of a table of scores.

use planted_model::Groups;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::ledger::Ledger;
use crate::clock::Clock;

/// A gain below this share of the terms that it comes from may be rounding, and could cycle.
const NOISE: f64 = 1e-11;
const MAX_SWEEPS: usize = 200;

#[derive(Clone)]
pub(super) struct Partition<'a> {
    ledger: Ledger<'a>,
    labels: Vec<Option<usize>>,
    sizes: Vec<usize>,
    work: usize,
    clock: Clock<'a>,
}

impl<'a> Partition<'a> {
    /// The local optimum that k non-empty `groups` lead to.
    pub(super) fn from_groups(ledger: Ledger<'a>, groups: &Groups, clock: Clock<'a>) -> Self {
        let mut this = Self {
            labels: vec![None; ledger.items()],
            sizes: vec![0; groups.len()],
            ledger,
            work: 0,
            clock,
        };
        for (label, group) in groups.iter().enumerate() {
            group.iter().for_each(|&item| this.place(item, Some(label)));
        }
        this.descend();
        this
    }

    /// The local optimum from k-means++ seeds (Arthur and Vassilvitskii 2007).
    pub(super) fn seeded(
        ledger: Ledger<'a>,
        k: usize,
        rng: &mut ChaCha8Rng,
        clock: Clock<'a>,
    ) -> Self {
        let n = ledger.items();
        let (mut nearest, mut is_seed) = (vec![(f64::INFINITY, 0); n], vec![false; n]);
        let mut seed = rng.random_range(0..n);
        for label in 0..k {
            (is_seed[seed], nearest[seed]) = (true, (0.0, label));
            let mut total = 0.0;
            for item in (0..n).filter(|&item| !is_seed[item]) {
                let distance = ledger.distance(seed, item);
                if distance < nearest[item].0 {
                    nearest[item] = (distance, label);
                }
                total += nearest[item].0.max(0.0);
            }
            let mut left = rng.random::<f64>() * total;
            for item in (0..n).filter(|&item| !is_seed[item]) {
                (seed, left) = (item, left - nearest[item].0.max(0.0));
                if left < 0.0 {
                    break;
                }
            }
        }
        let mut groups = vec![Vec::new(); k];
        nearest
            .iter()
            .enumerate()
            .for_each(|(item, &(_, label))| groups[label].push(item));
        Self::from_groups(ledger, &groups, clock)
    }

    pub(super) fn score(&self) -> f64 {
        self.ledger.score()
    }

    pub(super) fn groups(&self) -> Groups {
        let mut groups = vec![Vec::new(); self.sizes.len()];
        for (item, label) in self.labels.iter().enumerate() {
            label.iter().for_each(|&label| groups[label].push(item));
        }
        groups
    }

    fn place(&mut self, item: usize, label: Option<usize>) {
        if let Some(old) = std::mem::replace(&mut self.labels[item], label) {
            self.sizes[old] -= 1;
            self.ledger.book(item, old, -1.0);
        }
        if let Some(new) = label {
            self.sizes[new] += 1;
            self.ledger.book(item, new, 1.0);
        }
        self.work += self.ledger.costs().1;
    }

    /// The best place for `item` other than its own, and what that place gains.
    fn best_place(&self, item: usize, among: impl Iterator<Item = usize>) -> (Option<usize>, f64) {
        let out = self.ledger.leaves_out() && self.labels[item].is_some();
        let mut best = (None, if out { 0.0 } else { f64::NEG_INFINITY });
        for group in among.filter(|&group| Some(group) != self.labels[item]) {
            let gain = self.ledger.gain(item, group);
            if gain > best.1 {
                best = (Some(group), gain);
            }
        }
        best
    }

    /// Moves single items while that gains (Hartigan's method).
    fn descend(&mut self) {
        self.descend_from(vec![true; self.sizes.len()]);
    }

    /// An item whose group is as it was need only be priced in the groups that have `changed`.
    fn descend_from(&mut self, mut changed: Vec<bool>) {
        let k = self.sizes.len();
        for _ in 0..MAX_SWEEPS {
            let recent = Vec::from_iter((0..k).filter(|&group| changed[group]));
            let was_changed = std::mem::replace(&mut changed, vec![false; k]);
            for item in 0..self.labels.len() {
                let own = self.labels[item];
                let loss = match own {
                    Some(group) if self.sizes[group] == 1 => continue,
                    Some(group) => self.ledger.loss(item, group),
                    None if self.ledger.leaves_out() => 0.0,
                    None => f64::MIN,
                };
                let everywhere = own.is_some_and(|group| was_changed[group]);
                let (place, gain) = if everywhere {
                    self.best_place(item, 0..k)
                } else {
                    self.best_place(item, recent.iter().copied())
                };
                self.work +=
                    self.ledger.costs().0 * (1 + if everywhere { k } else { recent.len() });
                if gain - loss > NOISE * (gain.abs() + loss.abs()) {
                    own.into_iter()
                        .chain(place)
                        .for_each(|group| changed[group] = true);
                    self.place(item, place);
                }
            }
            if !changed.contains(&true) || self.clock.stopped() {
                return;
            }
        }
    }

    /// Tries merging one group into the others and splitting a new one off elsewhere, until
    /// `patience` trials in a row have failed or `work` is spent.
    pub(super) fn merge_and_split(&mut self, rng: &mut ChaCha8Rng, patience: usize, work: usize) {
        let (n, k) = (self.labels.len(), self.sizes.len());
        if n == k || (k == 1 && !self.ledger.leaves_out()) {
            return;
        }
        let (mut score, mut failures) = (self.score(), 0);
        while failures < patience && self.work < work && !self.clock.stopped() {
            let mut trial = self.clone();
            let changed = trial.relocate(
                rng.random_range(0..k),
                rng.random_range(0..n),
                rng.random_range(1..=n / k),
            );
            if trial.sizes.iter().all(|&size| size > 0) {
                trial.descend_from(changed);
            }
            self.work = trial.work + n * (k + self.ledger.costs().0);
            failures += 1;
            if trial.sizes.iter().all(|&size| size > 0)
                && trial.score() > score + NOISE * score.abs()
            {
                trial.work = self.work;
                (score, failures, *self) = (trial.score(), 0, trial);
            }
        }
    }

    /// Empties `group` into the others, and refills it with the `size` items nearest to `seed`.
    /// Returns which groups that changed.
    fn relocate(&mut self, group: usize, seed: usize, size: usize) -> Vec<bool> {
        let (n, k) = (self.labels.len(), self.sizes.len());
        let mut changed = Vec::from_iter((0..k).map(|other| other == group));
        for item in 0..n {
            if self.labels[item] == Some(group) {
                let (place, _) = self.best_place(item, 0..k);
                place.into_iter().for_each(|other| changed[other] = true);
                self.place(item, place);
            }
        }
        let mut near = Vec::from_iter((0..n).map(|item| (self.ledger.distance(seed, item), item)));
        near.select_nth_unstable_by(size - 1, |a, b| a.0.total_cmp(&b.0));
        for &(_, item) in &near[..size] {
            if self.labels[item].is_none_or(|own| self.sizes[own] > 1) {
                self.labels[item]
                    .into_iter()
                    .for_each(|own| changed[own] = true);
                self.place(item, Some(group));
            }
        }
        changed
    }
}
