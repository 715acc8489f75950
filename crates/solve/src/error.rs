//! Why a run has no answer.

use planted_certify::Rejection;
use planted_model::{AnswerError, ProblemError};
use planted_sdp::nuclear::NuclearError;

use crate::settings::Method;

/// Why a run has no answer. Reaching a limit is no error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The problem does not fit the data.
    #[error(transparent)]
    Problem(#[from] ProblemError),
    /// The groups given for an audit are not an answer.
    #[error("the labels are not a clustering: {0}")]
    Labels(#[from] AnswerError),
    /// A setting is out of range, or the method cannot take this problem.
    #[error("{0}")]
    Settings(String),
    /// [`Settings::start`](crate::Settings::start) does not fit the problem.
    #[error("a start must be k finite centres, for k-means on points with as many columns")]
    Start,
    /// The groups given for an audit leave out more items than the problem allows.
    #[error("the labels leave out {} items, which the problem does not allow", .0.len())]
    Unlabelled(Vec<usize>),
    /// The instance is too large for the chosen method.
    #[error("{reason}")]
    TooLarge {
        /// Which limit it passes.
        reason: String,
        /// A method that takes larger instances.
        instead: Method,
    },
    /// There is not even the memory for a first answer.
    #[error("the run needs about {} MB of memory, which is more than is available", needed.div_ceil(1 << 20))]
    Memory {
        /// The bytes that it would take, beyond the input.
        needed: u64,
    },
    /// The constraints may or may not be possible.
    #[error("no clustering that meets the constraints was found, nor a proof that there is none")]
    Undecided,
    /// The computation broke down. Unlike the others, this is not the input's fault.
    #[error("numerical failure: {0}")]
    Numerical(String),
}

impl SolveError {
    pub(crate) fn check_memory(bytes: usize) -> Result<(), Self> {
        let needed = bytes as u64;
        let fits = planted_linalg::memory::fits(needed);
        fits.then_some(()).ok_or(Self::Memory { needed })
    }

    pub(crate) fn too_large(reason: impl ToString) -> Self {
        Self::TooLarge {
            reason: reason.to_string(),
            instead: Method::Auto,
        }
    }
}

impl From<Rejection> for SolveError {
    fn from(rejection: Rejection) -> Self {
        Self::Numerical(rejection.to_string())
    }
}

impl From<planted_linalg::LinalgError> for SolveError {
    fn from(error: planted_linalg::LinalgError) -> Self {
        Self::Numerical(error.to_string())
    }
}

impl From<NuclearError> for SolveError {
    fn from(error: NuclearError) -> Self {
        match error {
            NuclearError::Numerical(error) => error.into(),
            error => Self::too_large(error),
        }
    }
}
