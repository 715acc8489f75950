//! A small stand-in for a large table, on which many starts are cheap.

use planted_linalg::{BlasThreads, PrincipalAxes};
use planted_model::ndarray::Array2;
use rayon::prelude::*;

use super::cells;
use super::partition::{Centres, Labels};
use super::points::Points;
use crate::engine::clock::Clock;

/// The axes of a wide table's sketch, and the rows that they are found from.
const AXES: usize = 40;
const SAMPLE: usize = 2000;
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
        let projected = is_wide.then(|| project(points, clock)).flatten();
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

/// The coordinates along the leading principal axes, unless the clock stops.
fn project(points: &Points, clock: Clock) -> Option<Points> {
    const PIECE: usize = 256;
    // On more threads, BLAS may round differently.
    let (_threads, n) = (BlasThreads::limit(1), points.len());
    let rows = |items: &[usize]| {
        let entries = items.iter().flat_map(|&item| points.point(item)).collect();
        let table = Array2::from_shape_vec((items.len(), points.dimension()), entries);
        table.ok().filter(|_| !clock.stopped())
    };
    let sample = Vec::from_iter((0..SAMPLE.min(n)).map(|place| place * n / SAMPLE.min(n)));
    let axes = PrincipalAxes::leading(rows(&sample)?.view(), AXES, 2).ok()?;
    let piece = |items: &[usize]| Some(axes.project(rows(items)?.view()));
    let pieces: Option<Vec<_>> = Vec::from_iter(0..n).par_chunks(PIECE).map(piece).collect();
    let mut projected = Points::zeros(n, AXES);
    for (item, row) in pieces?.iter().flat_map(|it| it.rows()).enumerate() {
        projected.set(item, row.into_iter().copied(), points.weight(item));
    }
    Some(projected)
}
