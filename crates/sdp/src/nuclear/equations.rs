//! The nearest x with ‖Ax − b‖ ≤ ε, from one eigendecomposition of AAᵀ.

use std::iter::zip;
use std::time::Duration;

use ndarray::{Array1, Array2, ArrayBase, ArrayView2, Axis, Ix2, ViewRepr};
use planted_linalg::vector::{axpy, dot};
use planted_linalg::{BlasThreads, SymmetricEigen, pace, syrk};
use rayon::prelude::*;

use super::error::{NuclearError, at_most};
use super::whole::length;
use crate::SparseRows;

const MAX_EQUATIONS: usize = 10_000;
/// Eigenvalues of AAᵀ under this share of the largest mark dependent equations.
const DEPENDENT: f64 = 1e-12;

/// The entries that are worth a task.
const PER_TASK: usize = 200_000;

/// The matrix A of some equations.
#[derive(Clone, Copy, Debug)]
pub enum Matrix<'a> {
    /// With every entry.
    Dense(ArrayBase<ViewRepr<&'a f64>, Ix2, f64>),
    /// With the entries that are not 0, and the number of columns.
    Sparse(SparseRows<'a>, usize),
}

impl Matrix<'_> {
    /// Its rows and columns.
    pub fn shape(self) -> [usize; 2] {
        match self {
            Self::Dense(a) => a.dim().into(),
            Self::Sparse(a, columns) => [a.starts.len().saturating_sub(1), columns],
        }
    }

    fn terms(a: SparseRows<'_>, row: usize) -> impl Iterator<Item = (usize, f64)> {
        (a.starts[row]..a.starts[row + 1]).map(move |at| (a.columns[at], a.values[at]))
    }

    /// Refuses an entry that is not finite, or is outside the shape.
    pub(super) fn check(self) -> Result<(), NuclearError> {
        let [rows, columns] = self.shape();
        let bad = match self {
            Self::Dense(a) => a
                .indexed_iter()
                .find(|entry| !entry.1.is_finite())
                .map(|entry| entry.0),
            Self::Sparse(a, _)
                if !a.starts.is_sorted()
                    || a.starts.last() > Some(&a.columns.len().min(a.values.len())) =>
            {
                Some((rows, 0))
            }
            Self::Sparse(a, _) => (0..rows).find_map(|row| {
                Some((
                    row,
                    Self::terms(a, row)
                        .find(|term| term.0 >= columns || !term.1.is_finite())?
                        .0,
                ))
            }),
        };
        bad.map_or(Ok(()), |(row, column)| {
            Err(NuclearError::BadEntry { row, column })
        })
    }

    fn times(self, x: &[f64]) -> Array1<f64> {
        match self {
            Self::Dense(a) => products(a, x),
            Self::Sparse(a, _) => Array1::from_shape_fn(self.shape()[0], |row| {
                Self::terms(a, row).map(|(j, entry)| entry * x[j]).sum()
            }),
        }
    }

    /// x ← x + Aᵀy.
    fn add_transposed(self, y: &Array1<f64>, x: &mut [f64]) {
        match self {
            Self::Dense(a) => add_rows(a, y, x),
            Self::Sparse(a, _) => y
                .iter()
                .enumerate()
                .for_each(|(row, y)| Self::terms(a, row).for_each(|(j, entry)| x[j] += y * entry)),
        }
    }

    /// The lower triangle of AAᵀ.
    fn gram(self) -> Array2<f64> {
        let [rows, columns] = self.shape();
        let mut gram = Array2::zeros((rows, rows));
        match self {
            Self::Dense(a) => syrk(1.0, a, 0.0, gram.view_mut()),
            Self::Sparse(a, _) => {
                let mut dense = vec![0.0; columns];
                for i in 0..rows {
                    Self::terms(a, i).for_each(|(at, entry)| dense[at] += entry);
                    (0..=i).for_each(|j| {
                        gram[[i, j]] = Self::terms(a, j).map(|(at, entry)| entry * dense[at]).sum()
                    });
                    Self::terms(a, i).for_each(|(at, _)| dense[at] = 0.0);
                }
            }
        }
        gram
    }
}

/// Ax, for contiguous rows.
fn products(a: ArrayView2<f64>, x: &[f64]) -> Array1<f64> {
    let _threads = BlasThreads::limit(1);
    let rows = (0..a.nrows())
        .into_par_iter()
        .with_min_len(1 + PER_TASK / x.len().max(1));
    Array1::from_vec(rows.map(|row| dot(contiguous(a, row), x)).collect())
}

/// x ← x + Aᵀy, likewise.
fn add_rows(a: ArrayView2<f64>, y: &Array1<f64>, x: &mut [f64]) {
    let (_threads, width) = (BlasThreads::limit(1), (PER_TASK / y.len().max(1)).max(512));
    x.par_chunks_mut(width).enumerate().for_each(|(part, x)| {
        y.iter()
            .enumerate()
            .for_each(|(row, &y)| axpy(y, &contiguous(a, row)[part * width..][..x.len()], x));
    });
}

fn contiguous(a: ArrayView2<'_, f64>, row: usize) -> &[f64] {
    a.index_axis_move(Axis(0), row)
        .to_slice()
        .expect("the rows are contiguous")
}

/// What it takes to project onto the solutions of some equations.
pub(super) struct Equations {
    totals: Array1<f64>,
    /// The eigenvalues of AAᵀ that are not 0, and a row for each one's vector. Exact equations count as if each row of A had the length 1.
    values: Array1<f64>,
    vectors: Array2<f64>,
    /// What is left of ε beside the part of b that no x reaches.
    radius: f64,
}

impl Equations {
    /// Without the decomposition there is no iterate at all, so it may run a little over the `time_limit`, but not far.
    pub(super) fn new(
        a: Matrix,
        totals: &[f64],
        radius: f64,
        time_limit: Option<Duration>,
    ) -> Result<Self, NuclearError> {
        const GRACE: Duration = Duration::from_millis(400);
        at_most("equations", totals.len(), MAX_EQUATIONS)?;
        let fits = |&count: &usize| {
            time_limit.is_none_or(|limit| pace::eigen(count) <= limit.saturating_add(GRACE))
        };
        at_most(
            "equations to factor within the time limit",
            totals.len(),
            (0..=totals.len()).rfind(fits).unwrap_or(0),
        )?;
        let (mut gram, mut eigen, totals) = (
            a.gram(),
            SymmetricEigen::default(),
            Array1::from(totals.to_vec()),
        );
        let scales = gram.diag().mapv(|square| {
            if radius == 0.0 && square > 0.0 {
                square.sqrt().recip()
            } else {
                1.0
            }
        });
        gram.indexed_iter_mut()
            .for_each(|((i, j), entry)| *entry *= scales[i] * scales[j]);
        let spectrum = eigen.decompose(gram.view())?;
        let values = Array1::from_iter(
            spectrum
                .values
                .iter()
                .copied()
                .take_while(|&value| value > DEPENDENT * spectrum.values[0]),
        );
        let vectors = Array2::from_shape_fn((values.len(), totals.len()), |(i, j)| {
            spectrum.vectors[[i, j]] * scales[j]
        });
        let unreached = (values.len()..totals.len()).map(|i| spectrum.vectors.row(i).dot(&totals));
        let unreached = if radius > 0.0 {
            length(&Vec::from_iter(unreached)) / radius
        } else {
            0.0
        };
        match unreached <= 1.0 {
            true => Ok(Self {
                totals,
                values,
                vectors,
                radius: radius * (1.0 - unreached * unreached).sqrt(),
            }),
            false => Err(NuclearError::Infeasible),
        }
    }

    /// Ax − b.
    pub(super) fn residuals(&self, a: Matrix, x: &[f64]) -> Array1<f64> {
        a.times(x) - &self.totals
    }

    /// Moves x by −Aᵀ(AAᵀ + δI)⁻¹(Ax − b), with the greatest δ that leaves the residual within ε.
    pub(super) fn project(&self, a: Matrix, x: &mut [f64]) {
        let mut parts = products(self.vectors.view(), &self.residuals(a, x).to_vec());
        if length(&parts) <= self.radius {
            return;
        }
        let delta = if self.radius > 0.0 {
            self.multiplier(&(&parts / self.radius)).recip()
        } else {
            0.0
        };
        parts.zip_mut_with(&self.values, |part, value| *part /= -(value + delta));
        let mut y = vec![0.0; self.totals.len()];
        add_rows(self.vectors.view(), &parts, &mut y);
        a.add_transposed(&y.into(), x);
    }

    /// The t at which the `parts`, each over 1 + t times its eigenvalue, have the length 1. One over that length is concave,
    /// so Newton's method rises to it (Moré and Sorensen, 1983).
    fn multiplier(&self, parts: &Array1<f64>) -> f64 {
        let mut t = 0.0;
        for _ in 0..100 {
            let (square, slope) =
                zip(parts, &self.values).fold((0.0, 0.0), |(square, slope), (part, value)| {
                    let left = (part / (1.0 + t * value)).powi(2);
                    (square + left, slope + left * value / (1.0 + t * value))
                });
            if square <= 1.0 + 1e-13 {
                break;
            }
            t += (square.sqrt() - 1.0) * (square / slope);
        }
        t
    }
}
