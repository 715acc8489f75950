//! The graph of nearest neighbours. `docs/certificates/clusterings.md` defines it down to the rounding, since
//! a checker must find the very same one.

mod nearest;
mod tree;

use std::iter::zip;

use ndarray::{Array2, ArrayView2};

use super::distances::Distances;
use crate::patience::{Patience, for_each_while};
use crate::{Network, ProblemError};
use nearest::Nearest;
use tree::{LEAF, Tree};

/// The most that the squared number of points, times their columns, may come to: a minute, if the tree spares nothing.
const MAX_TERMS: f64 = 4e12;
/// The most pairs of an item and a neighbour, which take a gigabyte.
const MAX_PAIRS: usize = 20_000_000;

/// (A + Aᵀ)/2, where row i of A marks the `wanted` other items that are nearest to item i.
pub(super) fn graph(
    distances: &Distances,
    wanted: usize,
    patience: Patience,
) -> Result<Network, ProblemError> {
    let (n, table) = (distances.items(), distances.table());
    if wanted == 0 {
        return Err(ProblemError::Mismatch("an item needs at least 1 neighbour"));
    }
    let wanted = wanted.min(n.saturating_sub(1));
    ProblemError::check_size("pairs of neighbours", n * wanted, MAX_PAIRS)?;
    let stage = ("finding the nearest neighbours", patience);
    let arcs_of = |(i, nearest): (&usize, &Nearest)| {
        Vec::from_iter(nearest.items().map(|j| [*i as u32, j as u32]))
    };
    let arcs = match distances.dimension().filter(|_| n > 0) {
        Some(columns) => {
            let most = (MAX_TERMS / columns.max(1) as f64).sqrt() as usize;
            ProblemError::check_size("points to find the neighbours of", n, most)?;
            let tree = Tree::new(&scaled(table, distances.standardizing_scales().is_some()));
            let of_leaf = |leaf| {
                zip(tree.items(leaf), &tree.around(leaf, wanted))
                    .flat_map(arcs_of)
                    .collect()
            };
            for_each_while(n.div_ceil(LEAF), of_leaf, stage)?
        }
        None => {
            let of_item = |i: usize| {
                let mut nearest = Nearest::new(wanted);
                (0..n)
                    .filter(|&j| j != i)
                    .for_each(|j| nearest.offer(table[[i, j]], j));
                arcs_of((&i, &nearest))
            };
            for_each_while(n, of_item, stage)?
        }
    };
    let arcs = arcs.iter().flat_map(|(_, arcs)| arcs);
    Network::from_edges(n, arcs.map(|&[i, j]| (i as usize, j as usize, 0.5)))
}

/// The points as they are, or less the first and over each column's deviation, all in doubles.
fn scaled(points: ArrayView2<f64>, standardize: bool) -> Array2<f64> {
    let (mut points, n) = (points.to_owned(), points.nrows() as f64);
    for mut column in points.columns_mut().into_iter().filter(|_| standardize) {
        let first = column.first().copied().unwrap_or(0.0);
        column -= first;
        let mean = column.iter().sum::<f64>() / n;
        let variance = column.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / n;
        if variance > 0.0 {
            column /= variance.sqrt();
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::nearest::squared_distance;
    use super::*;
    use crate::Input;

    #[test]
    fn the_tree_misses_no_neighbour_among_ties_offsets_and_wild_points() {
        for seed in 0..120 {
            let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let (n, wanted) = (rng.random_range(2..400), rng.random_range(1..12));
            let points = Array2::from_shape_fn((n, [1, 2, 3, 11][seed as usize % 4]), |(i, _)| {
                match seed / 4 % 6 {
                    0 => rng.random_range(0..3).into(),
                    1 => (i % 3) as f64 + 1e-7 * rng.random::<f64>(),
                    2 => rng.random::<f64>() * 10_f64.powi(rng.random_range(-200..90)),
                    3 => 1e12 + f64::from(rng.random_range(0..1000)) / 7.0,
                    4 => f64::from(i % 50 == 0) * 1e-90,
                    _ => rng.random(),
                }
            });
            let distances = Distances::new(Input::Points(points.view()), false).unwrap();
            let arcs = (0..n).flat_map(|i| {
                let away = |j: usize| {
                    squared_distance(
                        points.row(i).as_slice().unwrap(),
                        points.row(j).as_slice().unwrap(),
                    )
                };
                let mut others = Vec::from_iter((0..n).filter(|&j| j != i).map(|j| (away(j), j)));
                others.sort_by(|a, b| a.0.total_cmp(&b.0));
                others
                    .into_iter()
                    .take(wanted)
                    .map(move |(_, j)| (i, j, 0.5))
            });
            let expected = Network::from_edges(n, arcs).unwrap();
            assert!(
                graph(&distances, wanted, &|_| true)
                    .unwrap()
                    .edges()
                    .eq(expected.edges()),
                "seed {seed}"
            );
        }
    }
}
