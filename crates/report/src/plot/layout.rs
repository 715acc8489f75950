//! Places a group's vertices in a disc, so that those few edges apart lie close (Pivot MDS, Brandes
//! and Pich 2006).

use std::collections::VecDeque;

use anyhow::Result;
use ndarray::{Array2, Axis};
use planted_linalg::Svd;
use planted_model::Network;

const PIVOTS: usize = 24;
/// The golden angle, by which vertices that would coincide are spread.
const TURN: f64 = 2.399_963;

/// A place within the unit disc for each vertex of the ascending `group`.
pub(super) fn in_disc(network: &Network, group: &[usize]) -> Result<Vec<[f64; 2]>> {
    let n = group.len();
    let mut squares = Array2::zeros((n, PIVOTS.min(n)));
    let (mut pivot, mut nearest) = (0, vec![f64::INFINITY; n]);
    for mut column in squares.columns_mut() {
        for ((square, nearest), steps) in column
            .iter_mut()
            .zip(&mut nearest)
            .zip(steps_from(network, group, pivot))
        {
            (*square, *nearest) = (steps * steps, steps.min(*nearest));
        }
        pivot = (0..n)
            .max_by(|&a, &b| nearest[a].total_cmp(&nearest[b]))
            .unwrap_or(0);
    }
    for axis in [0, 1] {
        squares -= &(squares.sum_axis(Axis(axis)) / squares.len_of(Axis(axis)) as f64)
            .insert_axis(Axis(axis));
    }
    let mut svd = Svd::default();
    let left = svd.decompose(squares.view())?.left;
    let place = |v: usize| {
        let (sine, cosine) = (TURN * v as f64).sin_cos();
        let nudge = 0.25 * (v as f64 + 0.5).sqrt() / n as f64;
        [(0, cosine), (1, sine)]
            .map(|(axis, share)| left.get([axis, v]).unwrap_or(&0.0) + nudge * share)
    };
    // Only the order of the radii is kept, so that the disc is filled evenly.
    let (mut places, mut outward) = (Vec::from_iter((0..n).map(place)), Vec::from_iter(0..n));
    let radius = |[x, y]: [f64; 2]| x.hypot(y).max(f64::MIN_POSITIVE);
    outward.sort_by(|&a, &b| radius(places[a]).total_cmp(&radius(places[b])));
    for (rank, v) in outward.into_iter().enumerate() {
        let length = radius(places[v]);
        places[v] = places[v].map(|x| x / length * ((rank as f64 + 0.5) / n as f64).sqrt());
    }
    Ok(places)
}

/// The edges from `start` to each vertex within the group; one more than the most if there is no path.
fn steps_from(network: &Network, group: &[usize], start: usize) -> Vec<f64> {
    let (mut steps, mut queue, mut most) =
        (vec![None; group.len()], VecDeque::from([(start, 0.0)]), 0.0);
    steps[start] = Some(0.0);
    while let Some((v, count)) = queue.pop_front() {
        most = count;
        for u in network
            .row(group[v])
            .filter_map(|(u, _)| group.binary_search(&u).ok())
        {
            if steps[u].is_none() {
                steps[u] = Some(count + 1.0);
                queue.push_back((u, count + 1.0));
            }
        }
    }
    steps
        .into_iter()
        .map(|count| count.unwrap_or(most + 1.0))
        .collect()
}
