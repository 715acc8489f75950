//! A certificate as a value, to keep, write and verify.

use std::io;

use planted_check::{Claim, DEFAULT_GAP, Rejection, Statement, Step, Verdict, format};
use planted_model::{Groups, Input, Instance};

use crate::proof::Proof;

/// An answer, a bound, and the proof of that bound.
#[derive(Clone, Debug, PartialEq)]
pub struct Certificate {
    /// What is claimed about which data.
    pub statement: Statement,
    /// The answer, as indices from 0.
    pub groups: Groups,
    /// The claimed bound.
    pub bound: f64,
    /// Empty, or the optimal answers that it lists. [`Verdict::complete`] says if they are all.
    pub answers: Vec<Groups>,
    /// The steps that prove it.
    pub proof: Proof,
}

impl Certificate {
    /// Puts the parts together, without checking them.
    pub fn new(statement: Statement, groups: Groups, bound: f64, proof: impl Into<Proof>) -> Self {
        Self {
            statement,
            groups,
            bound,
            answers: Vec::new(),
            proof: proof.into(),
        }
    }

    /// Parses a file of any version. Only [`verify`] says whether it proves anything.
    pub fn from_slice(file: &[u8]) -> Result<Self, Rejection> {
        Self::from_reader(file)
    }

    /// [`Self::from_slice`], from a stream. The steps stay compressed, and many go to a temporary file.
    pub fn from_reader(file: impl io::BufRead) -> Result<Self, Rejection> {
        let (claim, steps) = format::open(file)?;
        let steps = Proof::read(steps)?;
        Ok(Self {
            answers: claim.answers,
            ..Self::new(claim.statement, claim.groups, claim.bound, steps)
        })
    }

    /// Writes the file in the current format. Give it a buffered writer.
    pub fn to_writer(&self, mut writer: impl io::Write) -> io::Result<()> {
        format::write_header(&self.claim(), self.proof.step_count(), &mut writer)?;
        self.proof.write_blocks(writer)
    }

    /// What it says, apart from its proof.
    pub fn claim(&self) -> Claim {
        Claim {
            statement: self.statement.clone(),
            groups: self.groups.clone(),
            bound: self.bound,
            answers: self.answers.clone(),
        }
    }
}

/// Checks `certificate` against `input`. A real objective is optimal within [`DEFAULT_GAP`].
pub fn verify(input: Input, certificate: &Certificate) -> Result<Verdict, Rejection> {
    verify_within(input, certificate, DEFAULT_GAP)
}

/// Checks `certificate` against `input`. A real objective is optimal within the relative `gap`.
pub fn verify_within(
    input: Input,
    certificate: &Certificate,
    gap: f64,
) -> Result<Verdict, Rejection> {
    planted_check::verify(input, &certificate.claim(), certificate.proof.steps(), gap)
}

/// Steps that the checker has accepted, with their bound.
#[derive(Clone, Debug)]
pub struct Proved {
    score: f64,
    steps: Vec<Step>,
}

impl Proved {
    /// Checks `steps` as a proof about all of `instance`.
    pub fn check(instance: &Instance, steps: Vec<Step>) -> Result<Self, Rejection> {
        let score = planted_check::proved_score(instance, steps.iter().map(Ok))?;
        Ok(Self { score, steps })
    }

    /// The bound on what is maximised: vertices, edges, or a clustering's ⟨S, Y⟩.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The bound on the objective of the `instance` that it was checked on.
    pub fn bound(&self, instance: &Instance) -> f64 {
        instance.bound_from_score(self.score)
    }

    /// The proof.
    pub fn into_steps(self) -> Vec<Step> {
        self.steps
    }
}
