//! Compact cells, made by cutting the one with the largest sum of squares across its widest axis.

use std::collections::BinaryHeap;
use std::iter::zip;
use std::ops::RangeInclusive;

use super::partition::Labels;
use super::points::Points;
use crate::engine::clock::Clock;

/// A run of the ordered items. Cells compare by their sums of squares first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    /// The bits of a float that is not negative, which are ordered as it is.
    scatter: u64,
    len: usize,
    start: usize,
    widest_axis: usize,
    /// The bits of the mean along that axis.
    middle: u64,
}

impl Cell {
    fn new(points: &Points, items: &[usize], start: usize) -> Self {
        // Sums about one of the points do not cancel, and are exactly zero if all are equal.
        let origin = Vec::from_iter(points.point(items[0]));
        let (mut moments, mut mass) = (vec![(0.0, 0.0); origin.len()], 0.0);
        for &item in items {
            let weight = points.weight(item);
            mass += weight;
            for ((sum, squares), (x, o)) in zip(&mut moments, zip(points.point(item), &origin)) {
                *sum += weight * (x - o);
                *squares += weight * (x - o) * (x - o);
            }
        }
        let scatter = |axis: usize| (moments[axis].1 - moments[axis].0.powi(2) / mass).abs();
        let widest_axis = (0..origin.len())
            .max_by(|&a, &b| scatter(a).total_cmp(&scatter(b)))
            .expect("points have a column");
        Self {
            scatter: (0..origin.len()).map(scatter).sum::<f64>().to_bits(),
            len: items.len(),
            start,
            widest_axis,
            middle: (origin[widest_axis] + moments[widest_axis].0 / mass).to_bits(),
        }
    }

    /// Two non-empty cells from one of several points. Items keep their order, for the cache's sake.
    fn cut(self, points: &Points, order: &mut [usize], spare: &mut [usize]) -> [Self; 2] {
        let items = &mut order[self.start..][..self.len];
        let (mut below, mut above) = (0, 0);
        for place in 0..self.len {
            let item = items[place];
            let is_below = points.coordinate(item, self.widest_axis) < f64::from_bits(self.middle);
            (items[below], spare[above]) = (item, item);
            below += usize::from(is_below);
            above += usize::from(!is_below);
        }
        items[below..].copy_from_slice(&spare[..above]);
        let half = if below == 0 || above == 0 {
            self.len / 2
        } else {
            below
        };
        [
            Self::new(points, &items[..half], self.start),
            Self::new(points, &items[half..], self.start + half),
        ]
    }
}

/// The cell of each point, and the number of cells. That is the most of `counts`, or less if each
/// cell holds equal points or the clock stops. The least must not exceed the number of points.
pub(super) fn divide(
    points: &Points,
    counts: RangeInclusive<usize>,
    clock: Clock,
) -> (Labels, usize) {
    let n = points.len();
    let (mut order, mut spare) = (Vec::from_iter(0..n), vec![0; n]);
    let mut cells = BinaryHeap::from([Cell::new(points, &order, 0)]);
    while cells.len() < *counts.end() {
        let is_spread = cells.peek().is_some_and(|cell| cell.scatter > 0);
        if cells.len() >= *counts.start() && (!is_spread || clock.stopped()) {
            break;
        }
        let cell = cells.pop().expect("there is a cell");
        cells.extend(cell.cut(points, &mut order, &mut spare));
    }
    let mut labels = vec![0; n];
    for (cell, label) in zip(&cells, 0..) {
        for &item in &order[cell.start..][..cell.len] {
            labels[item] = label;
        }
    }
    (labels, cells.len())
}
