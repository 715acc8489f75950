//! The least nuclear norm under affine constraints on a matrix.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ndarray::Array2;
use planted_linalg::pace;

use super::equations::{Equations, Matrix};
use super::error::{NuclearError, at_most};
use super::shrink::Nuclear;
use super::solver::{Settings, Status, run};
use super::whole::{Iterate, Whole};
use crate::SparseRows;

/// The relative residual past which dependent equations count as contradictory.
pub(super) const CONTRADICTION: f64 = 1e-7;

type Term = (usize, usize, f64);

/// The constraints 𝒜(X) = b: fixed entries, which cost nothing, and up to 10,000 general equations.
///
/// Equations may depend on each other.
#[derive(Clone, Debug)]
pub struct Constraints {
    shape: (usize, usize),
    fixed: Vec<Term>,
    equations: Vec<(Vec<Term>, f64)>,
}

impl Constraints {
    /// The most entries that X may have; the solver takes about 200 bytes for each.
    pub const MAX_ENTRIES: usize = 16_000_000;

    /// No constraints yet, on a matrix of this shape.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self {
            shape: (rows, columns),
            fixed: Vec::new(),
            equations: Vec::new(),
        }
    }

    /// Refuses a shape that is past the limit, so that a caller need not build its constraints to learn so.
    pub fn check_shape(rows: usize, columns: usize) -> Result<(), NuclearError> {
        at_most(
            "matrix entries",
            rows.saturating_mul(columns),
            Self::MAX_ENTRIES,
        )
    }

    /// Requires X\[`row`, `column`\] = `value`.
    pub fn fix(&mut self, row: usize, column: usize, value: f64) {
        self.fixed.push((row, column, value));
    }

    /// Requires Σ coefficient · X\[row, column\] = `total`, over `terms` of the form (row, column, coefficient).
    pub fn equate(&mut self, terms: impl IntoIterator<Item = (usize, usize, f64)>, total: f64) {
        self.equations.push((terms.into_iter().collect(), total));
    }

    fn check(&self) -> Result<(), NuclearError> {
        Self::check_shape(self.shape.0, self.shape.1)?;
        let mut terms = self
            .fixed
            .iter()
            .chain(self.equations.iter().flat_map(|(terms, _)| terms));
        match terms
            .find(|&&(i, j, value)| i >= self.shape.0 || j >= self.shape.1 || !value.is_finite())
        {
            Some(&(row, column, _)) => Err(NuclearError::BadEntry { row, column }),
            None => Ok(()),
        }
    }
}

/// Minimises the nuclear norm, and shows each iterate to `watch`, which may end the run.
pub fn minimize(
    constraints: &Constraints,
    settings: &Settings,
    mut watch: impl FnMut(&Iterate) -> ControlFlow<()>,
) -> Result<(Status, Iterate), NuclearError> {
    let (start, shape) = (Instant::now(), <[usize; 2]>::from(constraints.shape));
    let (projection, x) = Projection::new(constraints, settings.time_limit)?;
    let mut whole = Whole::new(
        x,
        0.25,
        |x, _| projection.apply(x),
        Nuclear::new(shape, false),
    )
    .steady();
    let forecast = settings
        .time_limit
        .map_or(Duration::ZERO, |_| pace::eigen(shape[0].min(shape[1])));
    let (status, _) = run(&mut whole, settings, (start, forecast), |whole| {
        watch(&whole.now)
    })?;
    Ok((status, whole.now))
}

fn inner(terms: &[Term], x: &Array2<f64>) -> f64 {
    terms
        .iter()
        .map(|&(i, j, coefficient)| coefficient * x[[i, j]])
        .sum()
}

/// The equations on the free entries alone, row by row, each scaled to a largest coefficient of 1.
struct FreeRows {
    starts: Vec<usize>,
    columns: Vec<usize>,
    values: Vec<f64>,
}

impl FreeRows {
    fn matrix(&self, entries: usize) -> Matrix<'_> {
        Matrix::Sparse(
            SparseRows {
                starts: &self.starts,
                columns: &self.columns,
                values: &self.values,
            },
            entries,
        )
    }
}

/// The nearest matrix that meets the constraints.
struct Projection<'a> {
    fixed: &'a [Term],
    rows: FreeRows,
    equations: Equations,
}

impl<'a> Projection<'a> {
    /// With the least matrix that meets them.
    fn new(
        constraints: &'a Constraints,
        time_limit: Option<Duration>,
    ) -> Result<(Self, Array2<f64>), NuclearError> {
        constraints.check()?;
        let mut x = Array2::zeros(constraints.shape);
        let mut is_fixed = Array2::from_elem(constraints.shape, false);
        for &(i, j, value) in &constraints.fixed {
            if std::mem::replace(&mut is_fixed[[i, j]], true) && x[[i, j]] != value {
                return Err(NuclearError::Infeasible);
            }
            x[[i, j]] = value;
        }
        let (mut rows, mut totals) = (
            FreeRows {
                starts: vec![0],
                columns: Vec::new(),
                values: Vec::new(),
            },
            Vec::new(),
        );
        for (terms, total) in &constraints.equations {
            let free = terms.iter().filter(|&&(i, j, _)| !is_fixed[[i, j]]);
            let largest = free.clone().map(|term| term.2.abs()).fold(0.0, f64::max);
            if largest > 0.0 {
                rows.columns
                    .extend(free.clone().map(|&(i, j, _)| i * x.ncols() + j));
                rows.values.extend(free.map(|term| term.2 / largest));
                rows.starts.push(rows.columns.len());
                totals.push((total - inner(terms, &x)) / largest);
            }
        }
        let equations = Equations::new(rows.matrix(x.len()), &totals, 0.0, time_limit)?;
        let projection = Self {
            fixed: &constraints.fixed,
            rows,
            equations,
        };
        projection.apply(&mut x);
        let size = x.fold(0.0, |largest, entry| entry.abs().max(largest));
        let met = |(terms, total): &(Vec<Term>, f64)| {
            let reach: f64 = terms.iter().map(|term| term.2.abs() * size).sum();
            (inner(terms, &x) - total).abs() <= CONTRADICTION * reach
        };
        constraints
            .equations
            .iter()
            .all(met)
            .then_some((projection, x))
            .ok_or(NuclearError::Infeasible)
    }

    fn apply(&self, x: &mut Array2<f64>) {
        self.fixed
            .iter()
            .for_each(|&(i, j, value)| x[[i, j]] = value);
        let entries = x.as_slice_mut().expect("the matrix is contiguous");
        self.equations
            .project(self.rows.matrix(entries.len()), entries);
    }
}
