//! The steps of a search tree, written down as it grows if the settings ask for that.

use std::borrow::Cow;

use planted_certify::{Proof, ProofWriter, Rejection, Step};

/// Why a finished search has no proof to show.
#[derive(Clone, Debug)]
pub(crate) enum Missing {
    NotKept,
    /// The temporary file failed, for this reason.
    Lost(String),
}

pub(crate) type Record = Result<Proof, Missing>;

/// `first`, and then `rest`.
pub(crate) fn after(first: Vec<Step>, rest: Record) -> Record {
    rest.map(|rest| Proof::from(first).then(rest))
}

/// `first` and then `rest`, if neither is missing.
pub(crate) fn joined(first: Record, rest: Record) -> Record {
    Ok(first?.then(rest?))
}

/// The steps so far, and their number.
pub(crate) struct Transcript(Result<ProofWriter, Missing>, u64);

impl Transcript {
    pub(crate) fn new(keep: bool) -> Self {
        Self(keep.then(ProofWriter::default).ok_or(Missing::NotKept), 0)
    }

    #[inline]
    pub(crate) fn is_kept(&self) -> bool {
        self.0.is_ok()
    }

    pub(crate) fn count(&self) -> u64 {
        self.1
    }

    #[inline]
    pub(crate) fn push(&mut self, step: Step) {
        self.1 += 1;
        if let Ok(Err(error)) = self.0.as_mut().map(|writer| writer.push(step)) {
            self.0 = Err(Missing::Lost(error.to_string()));
        }
    }

    /// Adds the steps of a finished proof, or is lost with it.
    pub(crate) fn append(&mut self, record: Record) {
        match record {
            Ok(proof) => self.extend(proof.steps()),
            Err(missing) => self.0 = Err(missing),
        }
    }

    pub(crate) fn extend<'a>(
        &mut self,
        steps: impl Iterator<Item = Result<Cow<'a, Step>, Rejection>>,
    ) {
        for step in steps {
            match step {
                Ok(step) => self.push(step.into_owned()),
                Err(error) => return self.0 = Err(Missing::Lost(error.to_string())),
            }
        }
    }

    /// Hands over the steps so far, and keeps no more.
    pub(crate) fn finish(&mut self) -> Record {
        std::mem::replace(&mut self.0, Err(Missing::NotKept)).map(ProofWriter::finish)
    }
}
