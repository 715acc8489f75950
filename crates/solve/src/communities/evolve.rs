//! Better answers from several searches: by recombining them, and by searching a few groups afresh.

use planted_certify::stars::{DROPPED, PairWeights};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::leiden::{Leiden, compact, singletons};
use crate::engine::clock::Clock;

/// From so many entries on, a first answer comes from one search alone.
const HUGE: usize = 4_000_000;
/// Trials that start from the same answer.
const BATCH: usize = 4;
/// The sweeps of a trial that anneals, and the most work of theirs if each were a descent.
const SWEEPS: u64 = 100;
const ANNEALING_WORK: u64 = 50_000_000;

/// About the nanoseconds of one descent.
pub(super) fn descent_work(weights: &PairWeights) -> u64 {
    (15 * weights.entries() + 150 * weights.order() + 2000) as u64
}

impl<'a> Leiden<'a> {
    pub(super) fn new(seed: u64, clock: Clock<'a>) -> Self {
        Self {
            rng: ChaCha8Rng::seed_from_u64(seed),
            clock,
        }
    }

    pub(super) fn offspring(&mut self, count: usize) -> Vec<Self> {
        (0..count)
            .map(|_| Self::new(self.rng.random(), self.clock))
            .collect()
    }

    /// Descends from `labels` at most so many `times`.
    pub(super) fn settle(
        &mut self,
        weights: &PairWeights,
        mut labels: Vec<u32>,
        times: usize,
    ) -> Vec<u32> {
        for _ in 0..times {
            if !self.descend(weights, &mut labels)
                || (weights.entries() > 100_000 && self.clock.stopped())
            {
                break;
            }
        }
        labels
    }

    /// A good answer, in the time of a few descents.
    pub(super) fn first(&mut self, weights: &PairWeights) -> Vec<u32> {
        if weights.entries() >= HUGE || weights.order() < 10 {
            return self.settle(weights, singletons(weights), 2);
        }
        let run = |mut search: Self| search.settle(weights, singletons(weights), 2);
        let runs: Vec<_> = self.offspring(4).into_par_iter().map(run).collect();
        let labels = self.recombine(weights, &runs, 4 * descent_work(weights));
        self.settle(weights, labels, 2)
    }

    /// An answer as good as any of the `parents`. Items that none of them divides stay together,
    /// and the small problem that is left gets so much `work`.
    pub(super) fn recombine(
        &mut self,
        weights: &PairWeights,
        parents: &[Vec<u32>],
        work: u64,
    ) -> Vec<u32> {
        let n = weights.order();
        // A core is connected, so that the pieces of a group can move apart.
        let agree = |i: usize, j: usize| parents.iter().all(|labels| labels[i] == labels[j]);
        let row = |i: usize| {
            weights
                .row(i)
                .iter()
                .map(move |entry| [i, entry.0 as usize])
        };
        let pieces = planted_model::components(
            n,
            (0..n).flat_map(row).filter(|&[i, j]| j < i && agree(i, j)),
        );
        let mut cores = Vec::from_iter(pieces.into_iter().map(|piece| piece as u32));
        let count = compact(&mut cores, n);
        let coarse = weights.merged(&cores, count);
        let improved = parents.iter().map(|labels| {
            let mut start = vec![0; count];
            cores
                .iter()
                .zip(labels)
                .for_each(|(&core, &label)| start[core as usize] = label);
            compact(&mut start, n);
            let labels = self.settle(&coarse, start, 2);
            (coarse.within(&labels), labels)
        });
        let mut best = improved
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("there are parents")
            .1;
        self.evolve(&coarse, &mut best, work.min(100 * descent_work(&coarse)));
        cores.iter().map(|&core| best[core as usize]).collect()
    }

    /// Searches a few neighbouring groups afresh, again and again, and keeps what is no worse.
    pub(super) fn evolve(&mut self, weights: &PairWeights, labels: &mut [u32], work: u64) {
        let (n, mut spent) = (labels.len(), 0);
        while spent < work && !self.clock.stopped() {
            let count = compact(labels, n);
            let (mut groups, mut is_changed) = (vec![Vec::new(); count], vec![false; count]);
            (0..)
                .zip(&*labels)
                .for_each(|(item, &label)| groups[label as usize].push(item));
            let trials = self
                .offspring(BATCH)
                .into_par_iter()
                .with_min_len(if weights.entries() < 2000 { BATCH } else { 1 });
            let mut trials: Vec<_> = trials
                .map(|mut search| search.trial(weights, labels, &groups))
                .collect();
            // From here on a group is called by one of its items, so that new ones have free names.
            let old = labels.to_vec();
            labels
                .iter_mut()
                .for_each(|label| *label = groups[*label as usize][0]);
            spent += 30 * n as u64;
            trials.sort_by(|a, b| b.gain.total_cmp(&a.gain));
            for Trial {
                gain,
                items,
                labels: new,
                work,
            } in trials
            {
                spent += work;
                if gain >= 0.0
                    && items
                        .iter()
                        .all(|&item| !is_changed[old[item as usize] as usize])
                {
                    for (&item, label) in items.iter().zip(new) {
                        (
                            labels[item as usize],
                            is_changed[old[item as usize] as usize],
                        ) = (items[label as usize], true);
                    }
                }
            }
        }
    }

    fn trial(&mut self, weights: &PairWeights, labels: &[u32], groups: &[Vec<u32>]) -> Trial {
        let (n, mut items, mut new) =
            (labels.len(), Vec::<u32>::new(), vec![DROPPED; labels.len()]);
        let (mut next, mut wanted) = (
            self.rng.random_range(0..n),
            2 << self.rng.random_range(0..4_u32),
        );
        for _ in 0..100 * wanted {
            if new[next] == DROPPED {
                for &item in &groups[labels[next] as usize] {
                    new[item as usize] = items.len() as u32;
                    items.push(item);
                }
                wanted -= 1;
            }
            let row = weights.row(items[self.rng.random_range(0..items.len())] as usize);
            match row.get(self.rng.random_range(0..row.len().max(1))) {
                _ if wanted == 0 => break,
                Some(&(other, a)) if a > 0.0 => next = other as usize,
                _ => {}
            }
        }
        let (part, mut old) = (
            weights.merged(&new, items.len()),
            Vec::from_iter(items.iter().map(|&item| labels[item as usize])),
        );
        let count = compact(&mut old, n) as u32;
        let (share, sweeps) =
            [(1.0, 0), (1.0, 0), (0.5, 0), (0.0, SWEEPS)][self.rng.random_range(0..4)];
        let mut start = Vec::from_iter((0..).zip(&old).map(|(item, &label)| {
            if self.rng.random_bool(share) {
                count + item
            } else {
                label
            }
        }));
        compact(&mut start, 2 * items.len());
        // A long trial would keep the others waiting, and pass the time limit.
        let sweeps = sweeps.min(ANNEALING_WORK / descent_work(&part));
        self.anneal(&part, &mut start, sweeps as usize);
        let (before, fresh) = (part.within(&old), self.settle(&part, start, 2));
        let labels = self.recombine(&part, &[old, fresh], 0);
        Trial {
            gain: part.within(&labels) - before,
            items,
            labels,
            work: (4 + sweeps / 5) * descent_work(&part),
        }
    }
}

/// New labels for some whole groups.
struct Trial {
    gain: f64,
    items: Vec<u32>,
    labels: Vec<u32>,
    work: u64,
}
