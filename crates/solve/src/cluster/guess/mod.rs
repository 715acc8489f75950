//! Good clusterings without proof: linkage and k-means++ starts, moves, merges and splits.

mod ledger;
mod linkage;
mod local;

use planted_certify::check::{Form, Scores};
use planted_model::ndarray::Array2;
use planted_model::{Clustering, Groups};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use self::ledger::{Centroids, Ledger, Sums};
use self::local::Partition;
use crate::run::Clock;

/// Independent searches. Their number does not follow the threads, so neither does the answer.
const CHAINS: u64 = 4;

/// How long a chain goes on: for this many failed trials in a row for each group, and at most this
/// many steps of work.
#[derive(Clone, Copy)]
struct Effort {
    patience: usize,
    work: usize,
}

const FIRST: Effort = Effort {
    patience: 3,
    work: 10_000_000,
};
const THOROUGH: Effort = Effort {
    patience: 150,
    work: 300_000_000,
};

enum Data<'a> {
    Points(Array2<f64>),
    Scores(&'a Form, &'a Array2<f64>),
}

pub(super) struct Guesser<'a> {
    data: Data<'a>,
    k: usize,
    clock: Clock<'a>,
}

impl<'a> Guesser<'a> {
    /// `form` is the whole instance, which all but k-means on points need.
    pub(super) fn new(clustering: &Clustering, form: Option<&'a Form>, clock: Clock<'a>) -> Self {
        let data = match (clustering.points(), form.map(|form| (form, form.scores()))) {
            (Some(points), _) => Data::Points(points.centred(&Vec::from_iter(0..points.items()))),
            (None, Some((form, Scores::Dense(scores)))) => Data::Scores(form, scores),
            _ => unreachable!("a clustering without coordinates is small enough to pair"),
        };
        Self {
            data,
            k: clustering.k(),
            clock,
        }
    }

    /// The best of a few short searches from fresh starts.
    pub(super) fn first(&self, seed: u64) -> Groups {
        match &self.data {
            Data::Points(points) => {
                self.best_chain(Centroids::new(points, self.k), None, seed, FIRST)
            }
            Data::Scores(form, scores) => {
                let linked = linkage::best_pruning(form, scores);
                self.best_chain(Sums::new(form, scores), Some(&linked), seed, FIRST)
            }
        }
    }

    /// The best of long searches, one of them from `groups`.
    pub(super) fn thorough(&self, groups: &Groups, seed: u64) -> Groups {
        match &self.data {
            Data::Points(points) => self.best_chain(
                Centroids::new(points, self.k),
                Some(groups),
                !seed,
                THOROUGH,
            ),
            Data::Scores(form, scores) => {
                self.best_chain(Sums::new(form, scores), Some(groups), !seed, THOROUGH)
            }
        }
    }

    /// Places the items that k non-empty `groups` miss, then moves items while that gains.
    pub(super) fn polish(&self, groups: &Groups) -> Groups {
        match &self.data {
            Data::Points(points) => {
                Partition::from_groups(Centroids::new(points, self.k), groups, self.clock).groups()
            }
            Data::Scores(form, scores) => {
                Partition::from_groups(Sums::new(form, scores), groups, self.clock).groups()
            }
        }
    }

    fn best_chain(
        &self,
        ledger: impl Ledger,
        start: Option<&Groups>,
        seed: u64,
        effort: Effort,
    ) -> Groups {
        let chain = |index: u64| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(index);
            let mut partition = match start.filter(|_| index == 0) {
                Some(groups) => Partition::from_groups(ledger.clone(), groups, self.clock),
                None => Partition::seeded(ledger.clone(), self.k, &mut rng, self.clock),
            };
            partition.merge_and_split(&mut rng, effort.patience * self.k, effort.work);
            (partition.score(), partition.groups())
        };
        let wanted = |&index: &u64| index == 0 || !self.clock.stopped();
        let results: Vec<_> = (0..CHAINS)
            .into_par_iter()
            .filter(wanted)
            .map(chain)
            .collect();
        results
            .into_iter()
            .reduce(|best, next| if next.0 > best.0 { next } else { best })
            .expect("one chain always runs")
            .1
    }
}
