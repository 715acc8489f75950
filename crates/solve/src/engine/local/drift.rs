//! Ways to get far from an answer at little loss.

use std::collections::HashMap;

use planted_model::Groups;

use super::ledger::Gain;
use super::partition::Partition;

/// The most sweeps of [`Partition::veer`], and the most work of theirs.
const SWEEPS: usize = 300;
const WORK: usize = 300_000_000;

impl<G: Gain> Partition<'_, G> {
    /// Sweeps in which an item earns θ by being away from its present group, so that whole groups can turn or slide.
    /// θ rises while the loss is within the `allowance`, and else falls. Gives each record for the items that are away.
    pub(crate) fn veer(mut self, allowance: f64) -> Vec<Groups> {
        let (home, floor) = (self.labels.clone(), self.ledger.score() - allowance);
        let places = self.k() + usize::from(self.ledger.table.leaves_out);
        let (mut theta, mut most, mut records) = (allowance / home.len() as f64, 0, Vec::new());
        let sweeps = WORK / (home.len() * places * self.ledger.costs().0);
        for _ in 0..sweeps.min(SWEEPS) {
            for (item, &home) in home.iter().enumerate() {
                let own = self.labels[item];
                let earns = |group: usize| if group == home { 0.0 } else { theta };
                let others = (0..places).filter(|&group| group != own);
                let offers = others.map(|group| (self.gain(item, group) + earns(group), group));
                if let Some((gain, group)) = offers.max_by(|a, b| a.0.total_cmp(&b.0))
                    && gain > self.loss(item) + earns(own)
                {
                    self.place(item, group);
                    if self.faults() > 0 {
                        self.place(item, own);
                    }
                }
            }
            let away = home
                .iter()
                .zip(&self.labels)
                .filter(|(a, b)| a != b)
                .count();
            let is_within = self.ledger.score() >= floor;
            if is_within && away > most + most / 20 {
                records.push(self.groups());
                most = away;
            }
            theta *= if is_within { 1.1 } else { 0.93 };
            if self.clock.stopped() {
                break;
            }
        }
        records
    }

    /// Moves items that are not `moved` yet, the cheapest first, while the score stays above `floor` and it stays an
    /// answer. Where sizes forbid a move, the cheapest item that wants the other way is exchanged for it.
    pub(crate) fn drift(&mut self, moved: &mut [bool], floor: f64) {
        let places = self.k() + usize::from(self.ledger.table.leaves_out);
        let cheapest = |item: usize| {
            let others = (0..places).filter(|&group| group != self.labels[item]);
            others
                .map(|group| (self.loss(item) - self.gain(item, group), item, group))
                .min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let mut moves = Vec::from_iter(
            (0..moved.len())
                .filter(|&item| !moved[item])
                .filter_map(cheapest),
        );
        moves.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut waiting = HashMap::<_, Vec<_>>::new();
        for &(_, item, group) in moves
            .iter()
            .rev()
            .filter(|_| self.ledger.table.rules.is_some())
        {
            waiting
                .entry((self.labels[item], group))
                .or_default()
                .push(item);
        }
        let mut failures = 0;
        for (_, item, group) in moves {
            let home = self.labels[item];
            if moved[item] || failures > 200 {
                continue;
            }
            self.place(item, group);
            let mut partners = waiting
                .get_mut(&(group, home))
                .into_iter()
                .flat_map(|all| std::iter::from_fn(|| all.pop()));
            let partner = (self.faults() > 0)
                .then(|| partners.find(|&other| !moved[other]))
                .flatten();
            partner
                .into_iter()
                .for_each(|other| self.place(other, home));
            if self.faults() == 0 && self.ledger.score() >= floor {
                partner
                    .into_iter()
                    .chain([item])
                    .for_each(|item| moved[item] = true);
            } else {
                partner
                    .into_iter()
                    .for_each(|other| self.place(other, group));
                self.place(item, home);
                failures += 1;
            }
        }
    }
}
