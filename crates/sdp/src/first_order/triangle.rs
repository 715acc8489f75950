//! Symmetric matrices stored once, and passes over their rows on several cores.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, s};
use planted_linalg::{mirror_lower, vector};
use rayon::prelude::*;

/// The rows that one task takes: few enough to stay in a core's cache.
const BAND: usize = 48;
/// Below this order a pass is over before a second thread has woken.
const PARALLEL_ORDER: usize = 400;

/// A symmetric matrix, as the rows of its lower triangle, one after another.
#[derive(Clone, Debug)]
pub(super) struct Triangle {
    order: usize,
    pub(super) entries: Vec<f64>,
}

/// The place of entry (i, j), for j ≤ i.
pub(super) fn place(i: usize, j: usize) -> usize {
    i * (i + 1) / 2 + j
}

impl Triangle {
    pub(super) fn zeros(order: usize) -> Self {
        let entries = vec![0.0; place(order, 0)];
        Self { order, entries }
    }

    pub(super) fn from_lower(square: ArrayView2<f64>) -> Self {
        let order = square.nrows();
        let mut entries = Vec::with_capacity(place(order, 0));
        (0..order).for_each(|i| entries.extend(square.slice(s![i, ..=i])));
        Self { order, entries }
    }

    pub(super) fn to_square(&self) -> Array2<f64> {
        let mut square = Array2::zeros((self.order, self.order));
        self.write_to(&mut square);
        square
    }

    pub(super) fn write_to(&self, square: &mut Array2<f64>) {
        for i in 0..self.order {
            let row = ndarray::aview1(self.row(i));
            square.slice_mut(s![i, ..=i]).assign(&row);
        }
        mirror_lower(square.view_mut());
    }

    /// Row i, up to the diagonal.
    pub(super) fn row(&self, i: usize) -> &[f64] {
        &self.entries[place(i, 0)..=place(i, i)]
    }

    /// [`in_bands`] on this matrix.
    pub(super) fn in_bands<R: Send>(
        &mut self,
        task: impl Fn(Range<usize>, Vec<&mut [f64]>) -> R + Sync,
    ) -> Vec<R> {
        let mut rest = &mut self.entries[..];
        let rows = (0..self.order).map(|i| rest.split_off_mut(..=i).expect("every row is stored"));
        in_bands(rows, task)
    }
}

/// Runs `task` on bands of consecutive rows, given with their numbers, and lists the results. The
/// bands do not depend on the number of threads, so neither does a sum of the results.
pub(super) fn in_bands<T: Send, R: Send>(
    mut rows: impl ExactSizeIterator<Item = T>,
    task: impl Fn(Range<usize>, Vec<T>) -> R + Sync,
) -> Vec<R> {
    let order = rows.len();
    let band = |first: usize| (first, Vec::from_iter(rows.by_ref().take(BAND)));
    let bands = Vec::from_iter((0..order).step_by(BAND).map(band));
    let run = |(first, rows): (usize, Vec<T>)| task(first..first + rows.len(), rows);
    if order < PARALLEL_ORDER {
        bands.into_iter().map(run).collect()
    } else {
        // The tasks are the threads: BLAS's own would compete with them.
        let _threads = planted_linalg::BlasThreads::limit(1);
        bands.into_par_iter().with_max_len(1).map(run).collect()
    }
}

/// Row i of a square matrix with contiguous rows, up to the diagonal.
pub(super) fn lower_row<T>(square: &Array2<T>, i: usize) -> &[T] {
    &square.row(i).to_slice().expect("rows are contiguous")[..=i]
}

/// What a row of a lower triangle adds to the squared Frobenius norm of the whole matrix.
pub(super) fn squares(row: &[f64]) -> f64 {
    2.0 * vector::dot(row, row) - row[row.len() - 1].powi(2)
}
