//! Symmetric matrices of intervals, and the proof that one is positive definite.

use ndarray::{Array2, ArrayView2};
use planted_linalg::{prove_positive_definite, syrk};
use planted_model::Interval;
use rayon::prelude::*;

/// About how many entries one thread fills at a time.
const BAND_ENTRIES: usize = 1 << 16;

/// A symmetric matrix, as a lower triangle of doubles and how far each row can be from exact.
#[derive(Clone, Debug)]
pub struct IntervalMatrix {
    /// The doubles. Above the diagonal they are 0.
    pub lower: Array2<f64>,
    /// For each row, its high end bounds the sum of the errors of all the row's entries.
    pub row_errors: Vec<Interval>,
}

impl IntervalMatrix {
    /// BBᵀ + A, where `fill(i, row)` writes row i of A up to the diagonal. B may have no columns.
    pub(crate) fn new(b: ArrayView2<f64>, fill: impl Fn(usize, &mut [Interval]) + Sync) -> Self {
        let (n, rank) = b.dim();
        let mut lower = Array2::zeros((n, n));
        if rank > 0 {
            syrk(1.0, b, 0.0, lower.view_mut());
        }
        let height = (BAND_ENTRIES / n.max(1)).max(64);
        let fill_band = |(band, entries): (usize, &mut [f64])| {
            let (mut row, mut widths) = (vec![Interval::ZERO; n], vec![0.0; n]);
            for (i, doubles) in (band * height..).zip(entries.chunks_mut(n)) {
                let (row, doubles) = (&mut row[..=i], &mut doubles[..=i]);
                fill(i, row);
                if rank > 0 {
                    row.iter_mut()
                        .zip(&*doubles)
                        .for_each(|(a, &x)| *a += Interval::of(x));
                }
                widths[i] = store(row, doubles, &mut widths);
            }
            widths
        };
        let entries = lower.as_slice_mut().expect("the matrix is contiguous");
        let bands = entries.par_chunks_mut(height * n.max(1)).enumerate();
        let bands: Vec<_> = bands.map(fill_band).collect();

        let mut row_errors = product_errors(b);
        for (i, error) in row_errors.iter_mut().enumerate() {
            let widths = bands.iter().map(|widths| widths[i]).sum();
            *error += Interval::of_rounded_sums([0.0, widths], 2 * n);
        }
        Self { lower, row_errors }
    }

    /// Adds `term` to entry (i, j) and so to its mirror image.
    pub(crate) fn add(&mut self, i: usize, j: usize, term: Interval) {
        let entry = &mut self.lower[[i.max(j), i.min(j)]];
        let sum = Interval::of(*entry) + term;
        *entry = sum.estimate();
        let error = (sum - Interval::of(*entry)).abs();
        self.row_errors[i] += error;
        self.row_errors[j] += error;
    }

    /// Returns `true` only if every matrix within the errors is positive definite.
    pub(crate) fn is_positive_definite(mut self) -> bool {
        let errors = Vec::from_iter(self.row_errors.iter().map(|error| error.high()));
        prove_positive_definite(self.lower.view_mut(), &errors)
    }
}

/// Stores a double from each interval of `row`, and adds its width to that of its column. Returns
/// the sum of the widths.
fn store(row: &[Interval], doubles: &mut [f64], widths: &mut [f64]) -> f64 {
    let mut total = 0.0;
    for ((entry, double), width) in row.iter().zip(doubles).zip(widths) {
        *double = entry.estimate();
        *width += entry.high() - entry.low();
        total += entry.high() - entry.low();
    }
    total
}

/// For each row of BBᵀ as BLAS computes it, the sum of its errors. In any order of summation, an
/// entry with r terms is off by at most rε·Σ|BᵢₗBⱼₗ|, plus the least normal double for each term.
fn product_errors(b: ArrayView2<f64>) -> Vec<Interval> {
    let size = |&entry: &f64| Interval::of(entry).abs();
    let (n, rank) = (Interval::count(b.nrows()), Interval::count(b.ncols()));
    let columns: Vec<Interval> = b
        .t()
        .outer_iter()
        .map(|column| column.iter().map(size).sum())
        .collect();
    let row_error = |row: ndarray::ArrayView1<f64>| {
        let sizes: Interval = row
            .iter()
            .zip(&columns)
            .map(|(b, &column)| size(b) * column)
            .sum();
        rank * (Interval::of(f64::EPSILON) * sizes + n * Interval::of(f64::MIN_POSITIVE))
    };
    b.outer_iter().map(row_error).collect()
}
