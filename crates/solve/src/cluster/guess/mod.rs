//! Good clusterings without proof: [`kmeans`] on coordinates; on a table of scores, linkage and
//! k-means++ starts, moves, merges and splits.

mod kmeans;
mod ledger;
mod linkage;
mod local;

use planted_certify::check::{Form, Scores};
use planted_model::ndarray::{Array2, Axis};
use planted_model::{Clustering, Distances, Groups, Objective, labels};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use self::kmeans::KMeans;
use self::ledger::{Ledger, Table};
use self::local::Partition;
use crate::clock::Clock;

/// The items that stand for all in [`from_sample`], unless k asks for more.
const SAMPLE: usize = 400;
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
    Points(KMeans<'a>),
    Scores(Table<'a>),
}

pub(crate) struct Guesser<'a> {
    data: Data<'a>,
    clock: Clock<'a>,
}

impl<'a> Guesser<'a> {
    /// For k-means on coordinates.
    pub(crate) fn on_points(points: &Distances, k: usize, clock: Clock<'a>) -> Self {
        let centred = points.centred(&Vec::from_iter(0..points.items()));
        let data = Data::Points(KMeans::new(centred, k, clock));
        Self { data, clock }
    }

    /// For any clustering, given its whole form.
    pub(crate) fn on_form(form: &'a Form, clock: Clock<'a>) -> Self {
        let Scores::Dense(scores) = form.scores() else {
            unreachable!("a clustering's form has dense scores");
        };
        let table = Table {
            scores,
            masses: form.masses(),
            k: form.k(),
            leaves_out: form.leaves_out(),
        };
        Self {
            data: Data::Scores(table),
            clock,
        }
    }

    /// The best of a few short searches from fresh starts.
    pub(crate) fn first(&self, seed: u64) -> Groups {
        match &self.data {
            Data::Points(points) => points.first(seed),
            Data::Scores(table) => {
                let linked = linkage::best_pruning(*table, self.clock);
                self.best_chain(*table, linked.as_ref(), seed, FIRST)
            }
        }
    }

    /// The best of longer searches, some from `groups`, and so no worse than they are. The work of
    /// a call is bounded, and each new seed searches elsewhere.
    pub(super) fn thorough(&self, groups: &Groups, seed: u64) -> Groups {
        match &self.data {
            Data::Points(points) => self.combine(groups, &points.thorough(groups, seed)),
            Data::Scores(table) => self.best_chain(*table, Some(groups), !seed, THOROUGH),
        }
    }

    /// Places the items that k non-empty `groups` miss, then moves items while that gains.
    pub(super) fn polish(&self, groups: &Groups) -> Groups {
        match &self.data {
            Data::Points(points) => points.polish(groups),
            Data::Scores(table) => {
                Partition::from_groups(Ledger::new(*table), groups, self.clock).groups()
            }
        }
    }

    /// Takes the better of two answers in each region that both cover with as many groups, and
    /// polishes the result. A table of scores has no such crossover, and gets `a` polished.
    pub(super) fn combine(&self, a: &Groups, b: &Groups) -> Groups {
        match &self.data {
            Data::Points(points) => points.combine(a, b),
            Data::Scores(_) => self.polish(a),
        }
    }

    fn best_chain(
        &self,
        table: Table,
        start: Option<&Groups>,
        seed: u64,
        effort: Effort,
    ) -> Groups {
        let ledger = Ledger::new(table);
        let chain = |index: u64| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(index);
            let mut partition = match start.filter(|_| index == 0) {
                Some(groups) => Partition::from_groups(ledger.clone(), groups, self.clock),
                None => Partition::seeded(ledger.clone(), table.k, &mut rng, self.clock),
            };
            partition.merge_and_split(&mut rng, effort.patience * table.k, effort.work);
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

/// An answer with no table of all pairs: evenly spaced items are clustered, and each of the others
/// follows the one that it is most like.
pub(super) fn from_sample(clustering: &Clustering, seed: u64, clock: Clock) -> Groups {
    let (n, k) = (clustering.items(), clustering.k());
    let count = if clock.stopped() { SAMPLE / 8 } else { SAMPLE }
        .max(k)
        .min(n);
    let sample = Vec::from_iter((0..count).map(|place| place * n / count));
    let row = |item: usize| {
        let mut row = vec![0.0; count];
        clustering.visit_scores(item, sample.iter().copied().zip(0..), |place, score| {
            row[place] = score.estimate()
        });
        row
    };
    let scores = sample.iter().flat_map(|&item| row(item)).collect();
    let scores = Array2::from_shape_vec((count, count), scores).expect("the rows are square");
    let masses = match clustering.objective() {
        Objective::NormalizedCut => scores
            .sum_axis(Axis(1))
            .mapv(|degree| degree.max(1e-100))
            .to_vec(),
        _ => sample
            .iter()
            .map(|&item| clustering.mass(item).estimate())
            .collect(),
    };
    let table = Table {
        scores: &scores,
        masses: &masses,
        k,
        leaves_out: clustering.leaves_out(),
    };
    let sampled = labels(
        &Guesser {
            data: Data::Scores(table),
            clock,
        }
        .first(seed),
        count,
    );
    let label = |item: usize| {
        let most_alike = || {
            row(item)
                .into_iter()
                .zip(0..)
                .max_by(|a, b| a.0.total_cmp(&b.0))
        };
        sampled[sample
            .binary_search(&item)
            .ok()
            .or_else(|| Some(most_alike()?.1))?]
    };
    let mut groups = vec![Vec::new(); k];
    for (item, label) in (0..n)
        .into_par_iter()
        .map(label)
        .collect::<Vec<_>>()
        .into_iter()
        .enumerate()
    {
        label.into_iter().for_each(|label| groups[label].push(item));
    }
    groups
}
