//! The limits, progress reports and errors of [`solve`](crate::solve).

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{InvalidProgram, Solution};

/// How a program is solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Whichever suits the structure and the tolerance, and then the other if that one fails.
    Auto,
    /// The interior-point method. It is the default, since it takes every cone, detects
    /// infeasibility, and returns each matrix in full.
    #[default]
    InteriorPoint,
    /// Factors X = RRᵀ in an augmented Lagrangian, for large programs with semidefinite and
    /// nonnegative blocks. It returns R, and a sparse Z.
    LowRank,
    /// The [first-order solver](crate::first_order), for one matrix with bounds on many of its entries and few
    /// other constraints. Its other variables must be slacks. It finds no rays.
    FirstOrder,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "automatic",
            Self::InteriorPoint => "interior-point",
            Self::LowRank => "low-rank",
            Self::FirstOrder => "first-order",
        })
    }
}

/// A function that hears of every iterate.
pub type Progress = Arc<dyn Fn(&Iteration) + Send + Sync>;

/// Options of [`solve`](crate::solve).
#[derive(Clone)]
pub struct Settings {
    /// The method; the interior-point one by default.
    pub method: Method,
    /// The largest [`relative_error`](crate::Solution::relative_error) of an optimal solution, and
    /// the aim for its DIMACS errors; 1e-7 by default.
    pub tolerance: f64,
    /// The most steps of a method, or rounds of the low-rank or the first-order one; 100 by default.
    pub max_iterations: usize,
    /// When to stop with the best iterate, at the latest; never by default.
    pub time_limit: Option<Duration>,
    /// The bytes that a run may need. It never takes more than the process has available.
    pub memory_limit: Option<u64>,
    /// Set it from any thread to stop with the best iterate.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Called with the starting point and after each step.
    pub progress: Option<Progress>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            tolerance: 1e-7,
            max_iterations: 100,
            time_limit: None,
            memory_limit: None,
            cancel: None,
            progress: None,
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Settings")
            .field("method", &self.method)
            .field("tolerance", &self.tolerance)
            .field("max_iterations", &self.max_iterations)
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}

/// One iterate, as reported to [`Settings::progress`]. The interior-point method gives the errors of
/// the equilibrated program that it works on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Iteration {
    /// The steps taken so far.
    pub number: usize,
    /// ⟨C, X⟩.
    pub primal_objective: f64,
    /// bᵀy.
    pub dual_objective: f64,
    /// The first DIMACS error.
    pub primal_infeasibility: f64,
    /// The third DIMACS error. For the low-rank method it is an estimate of the fourth.
    pub dual_infeasibility: f64,
    /// The sixth DIMACS error.
    pub complementarity: f64,
    /// The length of the last step in X, as a fraction of the Newton step.
    pub primal_step: f64,
    /// The same for y and Z.
    pub dual_step: f64,
    /// The most columns of a factor, in the low-rank method. Its step lengths are given as 0.
    pub rank: Option<usize>,
}

impl Iteration {
    pub(crate) fn of(solution: &Solution) -> Self {
        let [
            primal_infeasibility,
            _,
            _,
            dual_infeasibility,
            _,
            complementarity,
        ] = solution.dimacs_errors;
        Self {
            number: solution.iterations,
            primal_objective: solution.primal_objective,
            dual_objective: solution.dual_objective,
            primal_infeasibility,
            dual_infeasibility,
            complementarity,
            primal_step: 0.0,
            dual_step: 0.0,
            rank: None,
        }
    }
}

/// Why a program was not solved. How a run ended is a [`Status`](crate::Status), not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SolveError {
    /// The program names a variable that it lacks, or holds a bad number.
    #[error(transparent)]
    Invalid(#[from] InvalidProgram),
    /// The tolerance is not between 0 and 1.
    #[error("the tolerance must lie between 0 and 1, not {0}")]
    Tolerance(f64),
    /// The low-rank method was asked for, and the program has a cone that it does not take.
    #[error("the low-rank method takes no free variables and no second-order cones")]
    UnsupportedCone,
    /// The first-order method was asked for, and the program does not have its shape.
    #[error(
        "the first-order method takes one semidefinite matrix, and no other variables but slacks"
    )]
    NotOneMatrix,
    /// The method's matrices do not fit in memory.
    #[error("the method needs about {} of memory, and {}", size(*needed),
        available.map_or("the limits leave no room for that and for OpenBLAS's buffer".into(), |bytes| format!("{} are available", size(bytes))))]
    TooLarge {
        /// The estimate, in bytes.
        needed: u64,
        /// The limit, in bytes, or `None` if it is the room for OpenBLAS that is missing.
        available: Option<u64>,
    },
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000_000 => format!("{} MB", bytes.div_ceil(1_000_000)),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}
