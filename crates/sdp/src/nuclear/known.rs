//! The known entries of a matrix, and products on them alone.

use std::iter::zip;

use ndarray::{Array2, ArrayView2};
use planted_model::bits::accelerated;
use rayon::prelude::*;

use super::error::{NuclearError, at_most};
use super::shrink::Factors;

/// The most rows or columns, and the most entries.
const MAX_SIDE: usize = 10_000_000;
const MAX_KNOWN: usize = 500_000_000;
/// Vectors are multiplied so many at a time.
const LANES: usize = 8;
/// The rows or columns that a task takes.
const BAND: usize = 128;

type Lanes = [f64; LANES];

/// The known entries of a matrix.
#[derive(Clone, Debug)]
pub struct Known {
    /// Its rows and columns.
    pub shape: [usize; 2],
    values: Vec<f64>,
    /// For the rows and for the columns: where each one's entries start, and each entry's other index and its place among the `values`.
    lines: [(Vec<usize>, Vec<[u32; 2]>); 2],
}

impl Known {
    /// From each entry's row, column and value, in any order. One may be repeated with the same value.
    pub fn new(
        shape: [usize; 2],
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, NuclearError> {
        at_most("rows or columns", shape[0].max(shape[1]), MAX_SIDE)?;
        let admit = |(row, column, value): (usize, usize, f64)| match row < shape[0]
            && column < shape[1]
            && value.is_finite()
        {
            true => Ok(([row as u32, column as u32], value)),
            false => Err(NuclearError::BadEntry { row, column }),
        };
        let mut entries: Vec<_> = entries
            .into_iter()
            .take(MAX_KNOWN + 1)
            .map(admit)
            .collect::<Result<_, _>>()?;
        at_most("known entries", entries.len(), MAX_KNOWN)?;
        entries.sort_by_key(|entry| entry.0);
        entries.dedup();
        if entries.is_empty() {
            return Err(NuclearError::Parameter("the matrix has no known entry"));
        } else if entries.array_windows().any(|[a, b]| a.0 == b.0) {
            return Err(NuclearError::Infeasible);
        }
        let lines = [0, 1].map(|side| {
            let mut starts = vec![0; shape[side] + 1];
            entries
                .iter()
                .for_each(|entry| starts[entry.0[side] as usize + 1] += 1);
            (0..shape[side]).for_each(|line| starts[line + 1] += starts[line]);
            let (mut cursors, mut listed) = (starts.clone(), vec![[0; 2]; entries.len()]);
            for (place, (index, _)) in zip(0.., &entries) {
                listed[cursors[index[side] as usize]] = [index[1 - side], place];
                cursors[index[side] as usize] += 1;
            }
            (starts, listed)
        });
        Ok(Self {
            shape,
            values: entries.into_iter().map(|entry| entry.1).collect(),
            lines,
        })
    }

    /// The entries of `matrix` that are not NaN.
    pub fn of(matrix: ArrayView2<f64>) -> Result<Self, NuclearError> {
        let known = matrix.indexed_iter().filter(|entry| !entry.1.is_nan());
        Self::new(
            matrix.dim().into(),
            known.map(|((i, j), &value)| (i, j, value)),
        )
    }

    /// The row and the column of each, ascending.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.shape[0]).flat_map(|row| {
            self.line(0, row)
                .iter()
                .map(move |entry| (row, entry[0] as usize))
        })
    }

    /// Their values, in that order.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    fn line(&self, side: usize, index: usize) -> &[[u32; 2]] {
        let (starts, entries) = &self.lines[side];
        &entries[starts[index]..starts[index + 1]]
    }

    /// The matrix of `factors` at these entries.
    pub(super) fn sample(&self, factors: &Factors) -> Vec<f64> {
        let (left, right) = (
            packed(factors.weighted().view()),
            packed(factors.right.view()),
        );
        let (mut sums, starts) = (vec![0.0; self.values.len()], &self.lines[0].0);
        let mut rest = &mut sums[..];
        let rows = Vec::from_iter(
            starts
                .array_windows()
                .filter_map(|[start, end]| rest.split_off_mut(..end - start)),
        );
        rows.into_par_iter()
            .enumerate()
            .with_min_len(BAND)
            .for_each(|(row, sums)| {
                accelerated(
                    #[inline(always)]
                    || {
                        for (left, right) in zip(&left, &right) {
                            for (sum, &[column, _]) in zip(&mut *sums, self.line(0, row)) {
                                let mut terms = right[column as usize];
                                for lane in 0..LANES {
                                    terms[lane] *= left[row][lane];
                                }
                                *sum += ((terms[0] + terms[4]) + (terms[2] + terms[6]))
                                    + ((terms[1] + terms[5]) + (terms[3] + terms[7]));
                            }
                        }
                    },
                );
            });
        sums
    }

    /// As [`Operator::times`](super::shrink::Operator::times), for the matrix that has `values` at these entries and is 0 elsewhere.
    pub(super) fn times(&self, values: &[f64], rows: ArrayView2<f64>, side: usize) -> Array2<f64> {
        let (vectors, count) = (packed(rows), self.shape[1 - side]);
        let mut images = vec![[0.0; LANES]; count * vectors.len()];
        images
            .par_chunks_mut(vectors.len())
            .enumerate()
            .with_min_len(BAND)
            .for_each(|(index, images)| {
                accelerated(
                    #[inline(always)]
                    || {
                        for (image, vectors) in zip(images, &vectors) {
                            let mut sum = [0.0; LANES];
                            for &[other, place] in self.line(1 - side, index) {
                                let (value, vector) =
                                    (values[place as usize], &vectors[other as usize]);
                                for lane in 0..LANES {
                                    sum[lane] += value * vector[lane];
                                }
                            }
                            *image = sum;
                        }
                    },
                );
            });
        Array2::from_shape_fn((rows.nrows(), count), |(row, index)| {
            images[index * vectors.len() + row / LANES][row % LANES]
        })
    }
}

/// For each few of the `rows`, their entries column by column.
fn packed(rows: ArrayView2<f64>) -> Vec<Vec<Lanes>> {
    let lanes = |first: usize, column: usize| {
        std::array::from_fn(|lane| *rows.get((first + lane, column)).unwrap_or(&0.0))
    };
    (0..rows.nrows())
        .step_by(LANES)
        .map(|first| {
            (0..rows.ncols())
                .map(|column| lanes(first, column))
                .collect()
        })
        .collect()
}
