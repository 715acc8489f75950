//! Symmetric matrices of intervals, and the proof that one is positive definite.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use planted_linalg::{prove_positive_definite, syrk};
use planted_model::{Interval, float_mode};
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
            // In any order of summation, an entry with r terms is off by at most rε·Σ|BᵢₗBⱼₗ|.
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
        let bands: Vec<_> = bands
            .map(|band| float_mode::ieee(|| fill_band(band)))
            .collect();

        let mut row_errors = product_errors(b, Interval::count(rank) * Interval::of(f64::EPSILON));
        for (i, error) in row_errors.iter_mut().enumerate() {
            let widths = bands.iter().map(|widths| widths[i]).sum();
            *error += Interval::of_rounded_sums([0.0, widths], 2 * n);
        }
        Self { lower, row_errors }
    }

    /// BBᵀ for an inexact B, where each exact product of two entries is the doubles' times `ratio`.
    pub(crate) fn gram(b: ArrayView2<f64>, ratio: Interval) -> Self {
        let mut gram = Self::new(b, |_, row| row.fill(Interval::ZERO));
        let more = product_errors(b, (ratio - Interval::ONE).abs());
        gram.row_errors
            .iter_mut()
            .zip(more)
            .for_each(|(error, more)| *error += more);
        gram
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
    pub(crate) fn prove_definite(mut self) -> bool {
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

/// For each row of BBᵀ, the sum of its errors if each term is off by this `share` of its size, and
/// by the least normal double for underflow.
fn product_errors(b: ArrayView2<f64>, share: Interval) -> Vec<Interval> {
    let sizes = b.mapv(f64::abs);
    let sum = |sum: f64, terms: usize| Interval::of_rounded_sums([0.0, sum], terms + 1);
    let columns = sizes
        .sum_axis(Axis(0))
        .mapv(|total| sum(total, b.nrows()).high());
    let underflow = Interval::count(b.len()) * Interval::of(f64::MIN_POSITIVE);
    let row_error = |row: ArrayView1<f64>| {
        share
            * sum(
                row.iter().zip(&columns).map(|(b, column)| b * column).sum(),
                b.ncols(),
            )
            + underflow
    };
    sizes.outer_iter().map(row_error).collect()
}
