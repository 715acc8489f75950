use planted_linalg::LinalgError;

/// Why there is no iterate.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NuclearError {
    /// A constraint names an entry outside the matrix, or holds NaN or an infinity.
    #[error("a constraint on entry ({row}, {column}) lies outside the matrix or is not finite")]
    BadEntry {
        /// The entry's row.
        row: usize,
        /// The entry's column.
        column: usize,
    },
    /// No matrix meets all the constraints.
    #[error("the constraints contradict each other")]
    Infeasible,
    /// The problem is past the limits stated at [`Constraints`](super::Constraints), or has more
    /// equations than can be factored within the time limit.
    #[error("too many {what} for the nuclear-norm solver: {count}, and the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// A noise level, a weight or a right side is out of range.
    #[error("{0}")]
    Parameter(&'static str),
    /// An eigendecomposition failed.
    #[error(transparent)]
    Numerical(#[from] LinalgError),
}

pub(super) fn at_most(what: &'static str, count: usize, limit: usize) -> Result<(), NuclearError> {
    (count <= limit)
        .then_some(())
        .ok_or(NuclearError::TooLarge { what, count, limit })
}

/// The length ε of the errors of so many `observations`, each with the standard deviation `noise`.
pub(super) fn radius(noise: f64, observations: usize) -> Result<f64, NuclearError> {
    let radius = Some(noise * (observations as f64).sqrt())
        .filter(|radius| (0.0..=f64::MAX).contains(radius));
    radius.ok_or(NuclearError::Parameter(
        "the noise must be a number of at least 0",
    ))
}
