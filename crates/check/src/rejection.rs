//! Why a certificate proves nothing.

use planted_model::{AnswerError, ProblemError};

/// Why a certificate proves nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// The file is not a certificate, or is damaged.
    #[error("this is not a readable certificate: {0}")]
    Unreadable(String),
    /// The file has a format that this release does not know.
    #[error("the certificate has format version {0}, which this release does not read")]
    Version(u64),
    /// The digest differs.
    #[error("the certificate is about other data than this input")]
    OtherInput,
    /// The statement cannot be posed on the input.
    #[error("the statement does not fit the input: {0}")]
    Problem(#[from] ProblemError),
    /// The groups are not an answer.
    #[error("the groups are not an answer: {0}")]
    Answer(#[from] AnswerError),
    /// A part of the proof breaks a rule.
    #[error("the proof is invalid: {0}")]
    Invalid(&'static str),
    /// The Cholesky test failed.
    #[error("the proof is invalid: a slack matrix is not provably positive definite")]
    NotDefinite,
    /// The steps hold, but prove less than the certificate says.
    #[error("the certificate claims the bound {claimed}, but proves only {proved}")]
    Overclaimed {
        /// The bound in the file.
        claimed: f64,
        /// The bound that its steps prove.
        proved: f64,
    },
    /// The certificate's own answer shows that its bound is false.
    #[error("the certificate's own answer, worth {value}, beats its bound {bound}")]
    Beaten {
        /// The answer's objective.
        value: f64,
        /// The bound that is claimed or proved.
        bound: f64,
    },
    /// A step passes [`Budget::work`](crate::Budget::work).
    #[error("a step takes more than the limit of {limit:.1e} operations")]
    TooMuchWork {
        /// The limit.
        limit: f64,
    },
    /// The proof passes [`Budget::memory`](crate::Budget::memory).
    #[error("the open subproblems take more than the limit of {} MiB", limit >> 20)]
    TooMuchMemory {
        /// The limit, in bytes.
        limit: usize,
    },
    /// The check could not be made here, which says nothing against the proof.
    #[error("a step needs {} MiB of memory, which is more than is available", needed >> 20)]
    OutOfMemory {
        /// The bytes of the step's matrices.
        needed: u64,
    },
    /// The calling thread is not in [the mode](planted_model::float_mode) that intervals rely on.
    #[error(
        "this thread flushes tiny numbers to zero or does not round to nearest, so it can check no proof"
    )]
    FloatMode,
}

impl Rejection {
    /// [`Self::Unreadable`], for this cause.
    pub fn unreadable(cause: impl ToString) -> Self {
        Self::Unreadable(cause.to_string())
    }
}

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), Rejection> {
    holds.then_some(()).ok_or(Rejection::Invalid(otherwise))
}
