/// Why a factorisation has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum LinalgError {
    /// The matrix holds NaN or an infinity.
    #[error("the matrix has an entry that is not finite")]
    NotFinite,
    /// Cholesky met a pivot that is not positive.
    #[error("the matrix is not positive definite: pivot {pivot} failed")]
    NotPositiveDefinite {
        /// The row of that pivot, from 0.
        pivot: usize,
    },
    /// An iterative LAPACK driver gave up.
    #[error("{routine} did not converge")]
    NoConvergence {
        /// The driver's name.
        routine: &'static str,
    },
}

/// Turns LAPACK's `info` into a result.
pub(crate) fn converged(routine: &'static str, info: i32) -> Result<(), LinalgError> {
    (info == 0)
        .then_some(())
        .ok_or(LinalgError::NoConvergence { routine })
}
