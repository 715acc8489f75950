//! Local search on k groups of any table: single moves, and merges with splits.

use planted_model::Groups;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::ledger::{Gain, Ledger};
use super::partition::{MAX_SWEEPS, NOISE, Partition};
use super::{balance, exchanges};
use crate::engine::clock::Clock;

impl<'a, G: Gain> Partition<'a, G> {
    /// The local optimum that k `groups` lead to. Only constraints can fill one that is empty.
    pub(crate) fn from_groups(ledger: Ledger<'a, G>, groups: &Groups, clock: Clock<'a>) -> Self {
        let mut this = Self::new(ledger, groups, clock);
        this.descend_from(vec![true; groups.len()]);
        this
    }

    /// The local optimum from k-means++ seeds (Arthur and Vassilvitskii 2007).
    pub(crate) fn seeded(
        ledger: Ledger<'a, G>,
        k: usize,
        rng: &mut ChaCha8Rng,
        clock: Clock<'a>,
    ) -> Self {
        let n = ledger.items();
        let (mut nearest, mut is_seed) = (vec![(f64::INFINITY, 0); n], vec![false; n]);
        let mut seed = rng.random_range(0..n);
        for label in 0..k {
            (is_seed[seed], nearest[seed]) = (true, (0.0, label));
            if clock.stopped() {
                seed = is_seed.iter().position(|&is| !is).unwrap_or(seed);
                continue;
            }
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

    /// The best place for `item` other than its own, and what that place gains.
    fn best_place(&self, item: usize, among: impl Iterator<Item = usize>) -> (usize, f64) {
        let table = self.ledger.table;
        let is_free = table.leaves_out && table.rules.is_none() && self.labels[item] < table.k;
        let mut best = (table.k, if is_free { 0.0 } else { f64::NEG_INFINITY });
        for group in among.filter(|&group| group != self.labels[item]) {
            let gain = self.ledger.gain(item, group);
            if gain > best.1 {
                best = (group, gain);
            }
        }
        best
    }

    /// Moves single items while that gains (Hartigan's method). An item whose group is as it was
    /// need only be priced in the groups that have `changed`.
    fn descend_from(&mut self, mut changed: Vec<bool>) {
        if let Some(rules) = self.ledger.table.rules {
            return match rules.limits.loads {
                Some(_) => balance::descend(self, rules),
                None => exchanges::descend(self, rules),
            };
        }
        let k = self.k();
        for _ in 0..MAX_SWEEPS {
            let recent = Vec::from_iter((0..k).filter(|&group| changed[group]));
            let was_changed = std::mem::replace(&mut changed, vec![false; k + 1]);
            for item in 0..self.labels.len() {
                let own = self.labels[item];
                let loss = match self.ledger.sizes.get(own) {
                    Some(1) => continue,
                    None if !self.ledger.table.leaves_out => f64::MIN,
                    _ => self.loss(item),
                };
                let everywhere = own < k && was_changed[own];
                let (place, gain) = if everywhere {
                    self.best_place(item, 0..k)
                } else {
                    self.best_place(item, recent.iter().copied())
                };
                self.work +=
                    self.ledger.costs().0 * (1 + if everywhere { k } else { recent.len() });
                if gain - loss > NOISE * (gain.abs() + loss.abs()) {
                    (changed[own], changed[place]) = (true, true);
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
    pub(crate) fn merge_and_split(&mut self, rng: &mut ChaCha8Rng, patience: usize, work: usize) {
        let (n, k, table) = (self.labels.len(), self.k(), self.ledger.table);
        if n <= k || (k == 1 && !table.leaves_out) {
            return;
        }
        let mut failures = 0;
        while failures < patience && self.work < work && !self.clock.stopped() {
            let mut trial = self.clone();
            let linked = table.rules.map_or(&[][..], |rules| &rules.linked);
            let changed = if !linked.is_empty() && rng.random() {
                // Links hold items where no single move gains, so a few are thrown elsewhere.
                let count = rng.random_range(1..=3);
                for &item in linked.sample(rng, count) {
                    trial.place(item, rng.random_range(0..k));
                }
                Vec::new()
            } else {
                trial.relocate(
                    rng.random_range(0..k),
                    rng.random_range(0..n),
                    rng.random_range(1..=n / k),
                )
            };
            if table.rules.is_some() || trial.faults() == 0 {
                trial.descend_from(changed);
            }
            self.work = trial.work + n * (k + self.ledger.costs().0);
            failures += 1;
            if trial.merit().beats(self.merit()) {
                trial.work = self.work;
                (failures, *self) = (0, trial);
            }
        }
    }

    /// Empties `group` into the others, and refills it with the `size` items nearest to `seed`.
    /// Returns which groups that changed.
    fn relocate(&mut self, group: usize, seed: usize, size: usize) -> Vec<bool> {
        let (n, k) = (self.labels.len(), self.k());
        let mut changed = Vec::from_iter((0..=k).map(|other| other == group));
        for item in 0..n {
            if self.labels[item] == group {
                let (place, _) = self.best_place(item, 0..k);
                changed[place] = true;
                self.place(item, place);
            }
        }
        let mut near = Vec::from_iter((0..n).map(|item| (self.ledger.distance(seed, item), item)));
        near.select_nth_unstable_by(size - 1, |a, b| a.0.total_cmp(&b.0));
        for &(_, item) in &near[..size] {
            if self.ledger.sizes.get(self.labels[item]) != Some(&1) {
                changed[self.labels[item]] = true;
                self.place(item, group);
            }
        }
        changed
    }
}
