//! A small stand-in for a large table, on which many starts are cheap.

use super::axes::{self, AXES};
use super::cells;
use super::partition::{Centres, Labels};
use super::points::Points;
use crate::clock::Clock;

/// The cells of a sketch, unless k asks for more.
const CELLS: usize = 2048;
const CELLS_PER_GROUP: usize = 32;
/// A reduction of the rows or the columns must shrink them by this factor to be worth its error.
const SHRINKAGE: usize = 3;

/// Points on fewer axes, or the weighted means of cells, or both. A partition of cells costs what
/// that of their points does, less a constant.
pub(super) struct Sketch {
    pub(super) points: Points,
    /// The cell of each original point, if there are cells.
    cells: Option<Labels>,
}

impl Sketch {
    /// A sketch of at least `k` points, unless the table is small already or the clock has stopped.
    pub(super) fn new(points: &Points, k: usize, clock: Clock) -> Option<Self> {
        let is_wide = points.dimension() >= SHRINKAGE * AXES && points.len() >= SHRINKAGE * AXES;
        let projected = is_wide.then(|| axes::project(points, clock)).flatten();
        let most = CELLS.max(CELLS_PER_GROUP * k);
        if points.len() < SHRINKAGE * most || clock.stopped() {
            return projected.map(|points| Self {
                points,
                cells: None,
            });
        }
        let points = projected.as_ref().unwrap_or(points);
        let (cells, count) = cells::divide(points, k..=most, clock);
        let centres = Centres::of(points, count, cells.iter().copied().enumerate());
        let mut means = Points::zeros(count, points.dimension());
        for (cell, &mass) in centres.masses.iter().enumerate() {
            means.set(cell, centres.mean(cell).iter().copied(), mass);
        }
        Some(Self {
            points: means,
            cells: Some(cells),
        })
    }

    /// The labels of the original points, given those of the sketch.
    pub(super) fn lift(&self, labels: &[u32]) -> Labels {
        match &self.cells {
            Some(cells) => cells.iter().map(|&cell| labels[cell as usize]).collect(),
            None => labels.to_vec(),
        }
    }
}
