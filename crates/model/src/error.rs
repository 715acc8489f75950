//! Why data or a problem are refused.

use crate::Objective;

/// What only some objectives take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// The width of a Gaussian similarity.
    Sigma,
    /// A number of nearest neighbours.
    Neighbours,
    /// The weights of rows.
    Weights,
    /// A number of outliers.
    Outliers,
    /// The demands of items, and limits on the loads.
    Demand,
}

/// Why a problem cannot be posed on some data.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemError {
    /// The problem, or one of its options, is for another kind of data.
    #[error("{0}")]
    Mismatch(&'static str),
    /// The objective does not take this.
    #[error("the objective {1:?} takes no {0:?}")]
    Unsuited(Parameter, Objective),
    /// No groups, or more than a clustering can fill.
    #[error("k is {k}, but must be from 1 to the number of items, {items}")]
    GroupCount {
        /// The groups asked for.
        k: usize,
        /// The items there are.
        items: usize,
    },
    /// A width or radius that is not a usable positive number.
    #[error("{name} is {value}, but must be from 1e-100 to 1e100")]
    Parameter {
        /// The parameter's name.
        name: &'static str,
        /// Its value.
        value: f64,
    },
    /// An entry that the objective is not defined on.
    #[error("the entry in row {}, column {} {fault}", row + 1, column + 1)]
    Entry {
        /// Its row, from 0.
        row: usize,
        /// Its column, from 0.
        column: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// A point that the objective is not defined on.
    #[error("row {} {fault}", row + 1)]
    Row {
        /// The row, from 0.
        row: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// An edge with an end that is no vertex.
    #[error("the edge ({0}, {1}) has an end that is no vertex")]
    Edge(usize, usize),
    /// The instance is past a stated limit.
    #[error("{size} {what} are more than the limit of {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        size: usize,
        /// How many there may be.
        limit: usize,
    },
    /// The caller had no [`Patience`](crate::Patience) for a stage without which there is no answer.
    #[error("{stage} would take about {seconds:.0} s, and there is no answer before that")]
    OutOfTime {
        /// What was given up.
        stage: &'static str,
        /// About how long all of it takes.
        seconds: f64,
    },
}

impl ProblemError {
    pub(crate) fn check_size(what: &'static str, size: usize, limit: usize) -> Result<(), Self> {
        if size > limit {
            Err(Self::TooLarge { what, size, limit })
        } else {
            Ok(())
        }
    }

    /// Passes an edge whose ends are below `counts`, which fit in 32 bits.
    #[inline]
    pub(crate) fn check_edge((u, v): (usize, usize), counts: [usize; 2]) -> Result<[u32; 2], Self> {
        match u < counts[0] && v < counts[1] {
            true => Ok([u as u32, v as u32]),
            false => Err(Self::Edge(u, v)),
        }
    }

    /// Passes a positive number whose square neither overflows nor underflows.
    pub(crate) fn check_length(name: &'static str, value: f64) -> Result<f64, Self> {
        if (1e-100..=1e100).contains(&value) {
            Ok(value)
        } else {
            Err(Self::Parameter { name, value })
        }
    }
}
