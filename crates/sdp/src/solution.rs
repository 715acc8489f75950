//! What the interior-point solver returns.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::{MatrixVariable, VectorVariable};

/// How a run ended. The primal is the program as it was built, in X; the dual is in y and Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// All six DIMACS errors, recomputed from the program's own data, are within the tolerance.
    Optimal,
    /// Rounding errors ended the progress. The best iterate is returned, with its errors.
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

/// The value of one block of X or Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlockValue {
    /// A semidefinite block, with both triangles filled.
    Matrix(Array2<f64>),
    /// A nonnegative block.
    Vector(Array1<f64>),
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
}

impl Solution {
    /// The value of a matrix variable.
    ///
    /// # Panics
    /// If the variable belongs to another program.
    pub fn matrix(&self, variable: MatrixVariable) -> ArrayView2<'_, f64> {
        matrix_of(&self.x[variable.block])
    }

    /// The block of Z that belongs to a matrix variable.
    ///
    /// # Panics
    /// If the variable belongs to another program.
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
            BlockValue::Matrix(_) => panic!("the variable belongs to another program"),
        }
    }
}

fn matrix_of(block: &BlockValue) -> ArrayView2<'_, f64> {
    match block {
        BlockValue::Matrix(matrix) => matrix.view(),
        BlockValue::Vector(_) => panic!("the variable belongs to another program"),
    }
}

impl BlockValue {
    /// An entry; a vector is taken as a diagonal matrix, and only its diagonal may be asked for.
    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        match self {
            Self::Matrix(matrix) => matrix[[row, column]],
            Self::Vector(vector) => vector[row],
        }
    }

    /// Adds to an entry and to its mirror image.
    pub(crate) fn add(&mut self, row: usize, column: usize, value: f64) {
        match self {
            Self::Matrix(matrix) => {
                matrix[[row, column]] += value;
                matrix[[column, row]] = matrix[[row, column]];
            }
            Self::Vector(vector) => vector[row] += value,
        }
    }

    pub(crate) fn zeros(cone: crate::Cone) -> Self {
        match cone {
            crate::Cone::Semidefinite(order) => Self::Matrix(Array2::zeros((order, order))),
            crate::Cone::Nonnegative(length) => Self::Vector(Array1::zeros(length)),
        }
    }

    pub(crate) fn numbers(&self) -> &[f64] {
        match self {
            Self::Matrix(matrix) => matrix.as_slice(),
            Self::Vector(vector) => vector.as_slice(),
        }
        .expect("the solver's blocks are contiguous")
    }
}
