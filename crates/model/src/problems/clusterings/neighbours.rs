//! The graph of nearest neighbours. `docs/certificates.md` defines it down to the rounding, since
//! a checker must find the very same one.

use std::array::from_fn;
use std::collections::BinaryHeap;
use std::iter::zip;

use ndarray::{Array2, ArrayView2, Axis};

use super::distances::Distances;
use crate::data::bits::accelerated;
use crate::patience::{Patience, for_each_while};
use crate::{Network, ProblemError};

/// The most that the squared number of points, times their columns, may come to: half a minute.
const MAX_TERMS: f64 = 2.5e11;
/// The most pairs of an item and a neighbour, which take a gigabyte.
const MAX_PAIRS: usize = 20_000_000;
/// A squared distance is summed in this many interleaved parts.
const LANES: usize = 8;

/// The nearest items so far. A distance that is not negative sorts as its bits do, and of two
/// items at one distance the earlier is the nearer.
struct Nearest {
    found: BinaryHeap<(u64, usize)>,
    wanted: usize,
}

impl Nearest {
    fn reach(&self) -> f64 {
        let furthest = self
            .found
            .peek()
            .filter(|_| self.found.len() == self.wanted);
        furthest.map_or(f64::INFINITY, |&(bits, _)| f64::from_bits(bits))
    }

    #[inline]
    fn offer(&mut self, distance: f64, item: usize) {
        if distance <= self.reach() {
            self.found.push(((distance + 0.0).to_bits(), item));
            if self.found.len() > self.wanted {
                self.found.pop();
            }
        }
    }
}

/// (A + Aᵀ)/2, where row i of A marks the `wanted` other items that are nearest to item i.
pub(super) fn graph(
    distances: &Distances,
    wanted: usize,
    patience: Patience,
) -> Result<Network, ProblemError> {
    let n = distances.items();
    if wanted == 0 {
        return Err(ProblemError::Mismatch("an item needs at least 1 neighbour"));
    }
    let wanted = wanted.min(n.saturating_sub(1));
    ProblemError::check_size("pairs of neighbours", n * wanted, MAX_PAIRS)?;
    let fresh = || Nearest {
        found: BinaryHeap::with_capacity(wanted + 1),
        wanted,
    };
    let stage = ("finding the nearest neighbours", patience);
    let nearest: Vec<(usize, Nearest)> = match distances.dimension() {
        Some(columns) => {
            let most = (MAX_TERMS / columns.max(1) as f64).sqrt() as usize;
            ProblemError::check_size("points to find the neighbours of", n, most)?;
            let sweep = Sweep::new(scaled(
                distances.table(),
                distances.standardizing_scales().is_some(),
            ));
            let mut found = for_each_while(n, |place| sweep.around(place, fresh()), stage)?;
            found
                .iter_mut()
                .for_each(|(place, _)| *place = sweep.items[*place]);
            found
        }
        None => {
            let of_item = |i: usize| {
                let (mut nearest, table) = (fresh(), distances.table());
                let others = (0..n).filter(|&j| j != i);
                others.for_each(|j| nearest.offer(table[[i, j]], j));
                nearest
            };
            for_each_while(n, of_item, stage)?
        }
    };
    let arcs = nearest
        .iter()
        .flat_map(|(i, nearest)| nearest.found.iter().map(|&(_, j)| (*i, j, 0.5)));
    Network::from_edges(n, arcs)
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

/// The points in the order of their widest column, along which a search can end early.
struct Sweep {
    points: Array2<f64>,
    items: Vec<usize>,
    axis: usize,
}

impl Sweep {
    fn new(points: Array2<f64>) -> Self {
        let spreads = points.map_axis(Axis(0), |column| column.var(0.0));
        let widest = (0..points.ncols()).max_by(|&a, &b| spreads[a].total_cmp(&spreads[b]));
        let (axis, mut items) = (widest.unwrap_or(0), Vec::from_iter(0..points.nrows()));
        let key = |item: usize| points.get([item, axis]).copied().unwrap_or(0.0);
        items.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
        let entry = |(place, column)| points[[items[place], column]];
        Self {
            points: Array2::from_shape_fn(points.dim(), entry),
            items,
            axis,
        }
    }

    /// Rounding is monotone, so no computed distance is less than one of its terms.
    fn around(&self, place: usize, mut nearest: Nearest) -> Nearest {
        let all = self.points.as_slice().expect("the rows are contiguous");
        let point = |place: usize| &all[place * self.points.ncols()..][..self.points.ncols()];
        let along = |place: usize| point(place).get(self.axis).copied().unwrap_or(0.0);
        accelerated(
            #[inline(always)]
            || {
                let mut open = [true; 2];
                for step in 1.. {
                    for (open, other) in zip(&mut open, [place.wrapping_sub(step), place + step]) {
                        *open = *open && other < self.items.len() && {
                            let gap = along(place) - along(other);
                            gap * gap <= nearest.reach()
                        };
                        if *open {
                            let square = squared_distance(point(place), point(other));
                            nearest.offer(square, self.items[other]);
                        }
                    }
                    if open == [false; 2] {
                        break;
                    }
                }
            },
        );
        nearest
    }
}

#[inline(always)]
fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    let ((wide_a, rest_a), (wide_b, rest_b)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (x, y) in zip(wide_a, wide_b) {
        sums = from_fn(|lane| sums[lane] + (x[lane] - y[lane]) * (x[lane] - y[lane]));
    }
    for (sum, (x, y)) in zip(&mut sums, zip(rest_a, rest_b)) {
        *sum += (x - y) * (x - y);
    }
    sums.iter().sum()
}
