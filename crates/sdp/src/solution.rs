//! What [`solve`](crate::solve) returns.

use std::fmt;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::{Cone, MatrixVariable, Method, VectorVariable};

/// How a run ended. The primal is the program as it was built, in X; the dual is in y and Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// [`Solution::relative_error`] is within the tolerance, and the point does not owe that to
    /// running off to infinity.
    Optimal,
    /// Rounding errors ended the progress at a point that is nearly feasible, with a gap of at most
    /// 5%. The best iterate is returned, with its errors.
    ReducedAccuracy,
    /// No X meets the constraints. The proof is y, with Z = Σ yᵢAᵢ ⪰ 0 and bᵀy = −1 (when
    /// minimising, −y has these properties). X is zero.
    PrimalInfeasible,
    /// The dual has no solution, so a feasible program is unbounded. The proof is X ⪰ 0, with
    /// ⟨Aᵢ, X⟩ = 0, along which the objective improves by 1. y and Z are zero.
    DualInfeasible,
    /// A limit or the cancel flag ended the run, or the iterates stalled far from any of the
    /// above. The best iterate is returned, with its errors.
    Stopped,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoppedBy {
    /// It met its own test: the errors are within the tolerance, or it found a ray.
    Proof,
    /// The time was up, or too short for the next step.
    TimeLimit,
    /// It had taken the most steps that were allowed.
    IterationLimit,
    /// The cancel flag was set.
    Interrupt,
    /// What was left to try did not fit in memory.
    Memory,
    /// The method had nothing left to try.
    #[default]
    Method,
}

/// Something about a run that its numbers do not tell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Note {
    /// An iterate suggests that any solution is at least this many times the size of the data.
    LargeSolution(f64),
    /// The errors were small, but the solution does not survive a small price on its size.
    /// The two optima seem to differ, or a side to be infeasible although it comes ever closer.
    RunsOff,
    /// The run stalled, and found no point strictly inside the cones on either side.
    NoInterior,
    /// The low-rank method was tried first, and gave way to the interior-point method.
    LowRankGaveWay,
    /// The low-rank method was used since the interior-point method did not fit in memory.
    InteriorPointTooLarge,
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LargeSolution(size) => write!(
                formatter,
                "any solution seems to be at least {size:.0e} times the size of the data, if there is one"
            ),
            Self::RunsOff => formatter.write_str(
                "the point seems to become feasible only by running off to infinity, so the two optima may differ, or one program may be infeasible",
            ),
            Self::NoInterior => formatter.write_str(
                "neither program seems to have a strictly feasible point, so the two optima may differ, or one program may be infeasible",
            ),
            Self::LowRankGaveWay => formatter.write_str(
                "the low-rank method was tried first, and did not reach the tolerance in its share of the work",
            ),
            Self::InteriorPointTooLarge => {
                formatter.write_str("the interior-point method does not fit in memory")
            }
        }
    }
}

/// The value of one block of X or Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlockValue {
    /// A semidefinite block, with both triangles filled.
    Matrix(Array2<f64>),
    /// A block of numbers.
    Vector(Array1<f64>),
    /// A semidefinite block of X from the low-rank method. It is RRᵀ, and this is R.
    Factor(Array2<f64>),
    /// A semidefinite block of Z from the low-rank method.
    Sparse {
        /// The number of rows.
        order: usize,
        /// The `(row, column, value)` of the upper triangle, in ascending order.
        entries: Vec<(usize, usize, f64)>,
    },
}

/// A primal-dual pair and its quality.
///
/// Z = Σ yᵢAᵢ − C when maximising and C − Σ yᵢAᵢ when minimising, so yᵢ is the rate at which the
/// optimum changes with the right-hand side of constraint i.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solution {
    /// How the run ended.
    pub status: Status,
    /// ⟨C, X⟩.
    pub primal_objective: f64,
    /// bᵀy.
    pub dual_objective: f64,
    /// The error that decides the status: the largest of any equation, of any cone and of the gap,
    /// each against its own size. It does not depend on the units of the data. With
    /// [`Note::RunsOff`] it is the share by which the value moved, or 1 if no value was found.
    #[serde(default)]
    pub relative_error: f64,
    /// The relative errors of the DIMACS challenge: X's equations, X's cone, Z's equation, Z's
    /// cone, the gap between the objectives (which may be negative), and ⟨X, Z⟩.
    pub dimacs_errors: [f64; 6],
    /// The steps taken.
    pub iterations: usize,
    /// The variables, block by block.
    pub x: Vec<BlockValue>,
    /// One multiplier for each constraint.
    pub y: Vec<f64>,
    /// The dual slack, block by block.
    pub z: Vec<BlockValue>,
    /// An early y of the interior-point method whose Z lay well inside the cone, or nothing. A proof
    /// moves y a little towards it.
    #[serde(default)]
    pub inner_y: Vec<f64>,
    /// Whether one side was seen to have a point strictly inside its semidefinite and second-order
    /// cones, which rules out a gap between the two optima.
    #[serde(default)]
    pub has_interior: bool,
    /// The method that found it, which is never [`Method::Auto`].
    #[serde(default)]
    pub method: Method,
    /// Why the run ended.
    #[serde(default)]
    pub stopped_by: StoppedBy,
    /// What else there is to say about the run.
    #[serde(default)]
    pub notes: Vec<Note>,
}

impl Solution {
    /// Whether the clock or the cancel flag ended the run.
    pub(crate) fn ran_out_of_time(&self) -> bool {
        matches!(self.stopped_by, StoppedBy::TimeLimit | StoppedBy::Interrupt)
    }

    /// Whether its status is better than that of `other`, or else its errors are smaller.
    pub(crate) fn is_better_than(&self, other: &Self) -> bool {
        let rank = |solution: &Self| match solution.status {
            Status::Stopped => (2, solution.relative_error),
            Status::ReducedAccuracy => (1, solution.relative_error),
            _ => (0, solution.largest_error()),
        };
        rank(self) < rank(other)
    }

    /// The methods go on until the DIMACS errors are within the tolerance too, if they can.
    pub(crate) fn largest_error(&self) -> f64 {
        largest(&self.dimacs_errors).max(self.relative_error)
    }

    /// The value of a matrix variable.
    ///
    /// # Panics
    /// If the variable belongs to another program, or the solution is from the low-rank method.
    /// [`Solution::value`] serves for either method.
    pub fn matrix(&self, variable: MatrixVariable) -> ArrayView2<'_, f64> {
        matrix_of(&self.x[variable.block])
    }

    /// The value of a matrix variable, in the form that the method left it.
    ///
    /// # Panics
    /// If the variable belongs to another program.
    pub fn value(&self, variable: MatrixVariable) -> &BlockValue {
        &self.x[variable.block]
    }

    /// The block of Z that belongs to a matrix variable.
    ///
    /// # Panics
    /// As [`Solution::matrix`].
    pub fn dual_matrix(&self, variable: MatrixVariable) -> ArrayView2<'_, f64> {
        matrix_of(&self.z[variable.block])
    }

    /// The value of a vector variable.
    ///
    /// # Panics
    /// If the variable belongs to another program.
    pub fn vector(&self, variable: VectorVariable) -> ArrayView1<'_, f64> {
        match &self.x[variable.block] {
            BlockValue::Vector(vector) => vector.view(),
            _ => panic!("the variable belongs to another program"),
        }
    }
}

/// The largest size among `errors`; infinite if one is NaN.
pub(crate) fn largest(errors: &[f64]) -> f64 {
    errors
        .iter()
        .map(|error| {
            if error.is_nan() {
                f64::INFINITY
            } else {
                error.abs()
            }
        })
        .fold(0.0, f64::max)
}

fn matrix_of(block: &BlockValue) -> ArrayView2<'_, f64> {
    match block {
        BlockValue::Matrix(matrix) => matrix.view(),
        BlockValue::Vector(_) => panic!("the variable belongs to another program"),
        _ => panic!("the low-rank method keeps no matrix in full"),
    }
}

impl BlockValue {
    /// The order of the matrix, or the count of numbers.
    pub fn order(&self) -> usize {
        match self {
            Self::Matrix(rows) | Self::Factor(rows) => rows.nrows(),
            Self::Vector(vector) => vector.len(),
            Self::Sparse { order, .. } => *order,
        }
    }

    /// An entry. A vector is taken as a diagonal matrix.
    ///
    /// # Panics
    /// It may, if the entry lies outside the block.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        match self {
            Self::Matrix(matrix) => matrix[[row, column]],
            Self::Vector(vector) if row == column => vector[row],
            Self::Vector(_) => 0.0,
            Self::Factor(factor) => factor.row(row).dot(&factor.row(column)),
            Self::Sparse { entries, .. } => entries
                .binary_search_by_key(&(row.min(column), row.max(column)), |&(i, j, _)| (i, j))
                .map_or(0.0, |index| entries[index].2),
        }
    }

    /// The block as a full matrix, which takes memory for every entry.
    pub fn to_matrix(&self) -> Array2<f64> {
        Array2::from_shape_fn([self.order(); 2], |(row, column)| self.get(row, column))
    }

    pub(crate) fn trace(&self) -> f64 {
        (0..self.order()).map(|i| self.get(i, i)).sum()
    }

    /// Adds to an entry and to its mirror image.
    pub(crate) fn add(&mut self, row: usize, column: usize, value: f64) {
        match self {
            Self::Matrix(matrix) => {
                matrix[[row, column]] += value;
                matrix[[column, row]] = matrix[[row, column]];
            }
            Self::Vector(vector) => vector[row] += value,
            _ => unreachable!("only a block in full is added to"),
        }
    }

    pub(crate) fn zeros(cone: Cone) -> Self {
        match cone {
            Cone::Semidefinite(order) => Self::Matrix(Array2::zeros((order, order))),
            _ => Self::Vector(Array1::zeros(cone.order())),
        }
    }

    pub(crate) fn numbers(&self) -> &[f64] {
        match self {
            Self::Matrix(matrix) => matrix.as_slice(),
            Self::Vector(vector) => vector.as_slice(),
            _ => None,
        }
        .expect("the block is in full, and contiguous")
    }
}
