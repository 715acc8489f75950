//! What a certificate says, apart from its proof.

use planted_model::{Groups, Problem, Reading};
use serde::{Deserialize, Serialize};

/// What a certificate is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statement {
    /// The problem, with every default filled in.
    pub problem: Problem,
    /// How the data were read, if they came from a file.
    pub reading: Option<Reading>,
    /// The digest of the parsed data.
    pub digest: String,
    /// The relative gap that the solver aimed at. It plays no part in a verdict.
    pub gap: f64,
}

/// An answer to a stated problem, and a bound on all its answers.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// The problem and its data.
    pub statement: Statement,
    /// The answer, as indices from 0.
    pub groups: Groups,
    /// No answer is better than this.
    pub bound: f64,
    /// Empty, or distinct answers that are worth the same as `groups`, which is among them, or for a ranking no more. The
    /// proof then need only bound the others.
    pub answers: Vec<Groups>,
}
