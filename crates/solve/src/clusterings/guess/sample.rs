//! A last resort, where the table of all pairs does not fit.

use planted_model::ndarray::{Array2, Axis};
use planted_model::{Clustering, Groups, PairScores, labels};
use rayon::prelude::*;

use crate::engine::clock::Clock;
use crate::engine::local::chains::{self, FIRST};
use crate::engine::local::ledger::{Pairs, PerMass, Table};
use crate::engine::local::linkage;

/// The items that stand for all, unless k asks for more.
const SAMPLE: usize = 400;

/// An answer with no table of all pairs: evenly spaced items are clustered, and each of the others
/// follows the one that it is most like.
pub(crate) fn from_sample(clustering: &Clustering, seed: u64, clock: Clock) -> Groups {
    let items = Vec::from_iter(
        clustering
            .constraints()
            .blocks()
            .into_iter()
            .map(|member| member.0),
    );
    let (n, k) = (items.len(), clustering.k());
    let count = if clock.stopped() { SAMPLE / 8 } else { SAMPLE }
        .max(k)
        .min(n);
    let sample = Vec::from_iter((0..count).map(|place| items[place * n / count]));
    let row = |item: usize| {
        let mut row = vec![0.0; count];
        clustering.visit_scores(item, sample.iter().copied().zip(0..), |place, score| {
            row[place] = score.estimate()
        });
        row
    };
    let scores = sample.iter().flat_map(|&item| row(item)).collect();
    let mut scores = Array2::from_shape_vec((count, count), scores).expect("the rows are square");
    if clustering.terms().scores == PairScores::Laplacian {
        // The sample's own degrees belong on its diagonal.
        let surplus = scores.sum_axis(Axis(1));
        scores.diag_mut().scaled_add(-1.0, &surplus);
    }
    let masses = match clustering.terms().has_degrees {
        true => scores
            .sum_axis(Axis(1))
            .mapv(|degree| degree.max(1e-100))
            .to_vec(),
        false => sample
            .iter()
            .map(|&item| clustering.mass(item).estimate())
            .collect(),
    };
    let table = Table {
        pairs: Pairs::Dense(&scores),
        masses: &masses,
        k,
        leaves_out: clustering.ceiling().is_none(),
        rules: None,
        gain: PerMass::of(clustering),
    };
    let linked = linkage::best_pruning(table, clock);
    let sampled = labels(
        &chains::best(table, linked.as_ref(), seed, FIRST, clock),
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
    let labels: Vec<_> = items.par_iter().copied().map(label).collect();
    for (item, label) in items.into_iter().zip(labels) {
        label.into_iter().for_each(|label| groups[label].push(item));
    }
    groups
}
