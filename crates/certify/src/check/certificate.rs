//! The certificate file: one JSON object, specified in `docs/certificates.md`.

use std::io;

use planted_model::{Groups, Problem, Reading};
use serde::{Deserialize, Serialize};

use super::{Rejection, Step};

/// The version of the format that this release writes.
pub const FORMAT_VERSION: u64 = 1;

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
    /// The relative gap up to which a real objective counts as optimal.
    pub gap: f64,
}

/// An answer, a bound, and the proof of that bound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    /// The format's version.
    pub version: u64,
    /// What is claimed about which data.
    pub statement: Statement,
    /// The answer, as indices from 0.
    pub groups: Groups,
    /// The claimed bound.
    pub bound: f64,
    /// The proof tree, in preorder.
    pub steps: Vec<Step>,
}

impl Certificate {
    /// A certificate in the current format.
    pub fn new(statement: Statement, groups: Groups, bound: f64, steps: Vec<Step>) -> Self {
        Self {
            version: FORMAT_VERSION,
            statement,
            groups,
            bound,
            steps,
        }
    }

    /// Parses a file. Only [`verify`](super::verify) says whether it proves anything.
    pub fn from_slice(json: &[u8]) -> Result<Self, Rejection> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        serde_json::from_slice(json).map_err(|error| match serde_json::from_slice(json) {
            Ok(Versioned { version }) if version != FORMAT_VERSION => Rejection::Version(version),
            _ => error.into(),
        })
    }

    /// Writes the file. It makes many small writes, so give it a buffered writer.
    pub fn to_writer(&self, mut writer: impl io::Write) -> io::Result<()> {
        serde_json::to_writer(&mut writer, self)?;
        writer.write_all(b"\n")
    }
}
