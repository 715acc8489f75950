//! The checker. It derives every subproblem from the input, and calls no search.

mod biclique;
mod certificate;
mod clustering;
mod form;
mod graph;
mod graph_tools;
mod machine;
mod outward;
mod packed;
mod spectral;
mod steps;

use planted_model::{AnswerError, Input, Instance, ProblemError, Status};

pub use biclique::{BicliqueNode, Degrees, neighbours};
pub use certificate::{Certificate, FORMAT_VERSION, Statement};
pub use clustering::ClusterNode;
pub use form::{Form, MAX_ORDER, Scores};
pub use graph::CliqueNode;
pub use graph_tools::{colour_classes, core, subgraph};
pub use machine::Proved;
pub use packed::Packed;
pub use steps::{Cut, Eta, Spectral, Step, Support};

/// Why a certificate proves nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// The file is not a certificate.
    #[error("this is not a readable certificate: {0}")]
    Unreadable(#[from] serde_json::Error),
    /// The file has a format that this release does not know.
    #[error(
        "the certificate has format version {0}, and this release reads version {FORMAT_VERSION}"
    )]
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
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Rejection> {
    if holds {
        Ok(())
    } else {
        Err(Rejection::Invalid(otherwise))
    }
}

/// What a valid certificate proves, all recomputed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The objective of the certificate's groups.
    pub value: f64,
    /// No answer is better than this.
    pub bound: f64,
    /// |bound − value| / |value|, or `None` when only the value is 0.
    pub gap: Option<f64>,
    /// The verdict at the statement's gap tolerance.
    pub status: Status,
}

/// Checks `certificate` against `input`.
pub fn verify(input: Input, certificate: &Certificate) -> Result<Verdict, Rejection> {
    let Statement {
        problem,
        digest,
        gap,
        ..
    } = &certificate.statement;
    if certificate.version != FORMAT_VERSION {
        return Err(Rejection::Version(certificate.version));
    }
    if *digest != input.digest() {
        return Err(Rejection::OtherInput);
    }
    require(
        (0.0..1.0).contains(gap),
        "the gap tolerance is not in [0, 1)",
    )?;
    let instance = Instance::new(input, problem)?;
    let value = instance.value(&certificate.groups)?;
    let bound = machine::bound_from_score(&instance, machine::run(&instance, &certificate.steps)?);
    let claimed = certificate.bound;
    let as_claimed = if problem.maximises() {
        bound <= claimed
    } else {
        bound >= claimed
    };
    if !as_claimed {
        return Err(Rejection::Overclaimed {
            claimed,
            proved: bound,
        });
    }
    let status = Status::of(problem, value, bound, *gap);
    Ok(Verdict {
        value: value.estimate,
        bound,
        gap: value.gap(bound),
        status,
    })
}
