//! What a run returns.

use planted_certify::{Certificate, Rejection, Statement, Step};
use planted_model::{AnswerError, Groups, Input, Problem, ProblemError, Reading, Status};

/// An answer, and what is proved about it.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Whether `bound` shows the answer to be optimal.
    pub status: Status,
    /// The answer's objective.
    pub value: f64,
    /// No answer is better than this.
    pub bound: f64,
    /// The bound that the certificate proves. It is weaker than `bound` only where a search tree
    /// was too large to keep.
    pub certified_bound: f64,
    /// |bound − value| / |value|, or `None` when only the value is 0.
    pub gap: Option<f64>,
    /// The answer: sorted groups of items. A biclique's are its left and right sides. A picture's
    /// items are the superpixels in `problem` or, without those, its pixels.
    pub groups: Groups,
    /// A clustering's items that are in no group.
    pub unassigned: Vec<usize>,
    /// Where a clustering has a gap left, the items that the relaxation divides between groups,
    /// the most doubtful first.
    pub ambiguous: Vec<usize>,
    /// What gave the bound.
    pub method: &'static str,
    /// The problem that was solved, with its defaults filled in.
    pub problem: Problem,
    pub(crate) tolerance: f64,
    pub(crate) steps: Vec<Step>,
}

impl Solution {
    /// The certificate of `certified_bound`, for the `input` that was solved and, if it came from a
    /// file, the way in which that was read.
    pub fn certificate(&self, input: Input, reading: Option<Reading>) -> Certificate {
        let statement = Statement {
            problem: self.problem.clone(),
            reading,
            digest: input.digest(),
            gap: self.tolerance,
        };
        Certificate::new(
            statement,
            self.groups.clone(),
            self.certified_bound,
            self.steps.clone(),
        )
    }
}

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
    /// The computation broke down. Unlike the others, this is not the input's fault.
    #[error("numerical failure: {0}")]
    Numerical(String),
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
