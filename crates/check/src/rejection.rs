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
