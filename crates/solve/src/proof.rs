//! The steps of a search tree, written down as it grows if the settings ask for that.

use planted_certify::{Proof, ProofWriter, Step};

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

pub(crate) struct Transcript(Result<ProofWriter, Missing>);

impl Transcript {
    pub(crate) fn new(keep: bool) -> Self {
        Self(keep.then(ProofWriter::default).ok_or(Missing::NotKept))
    }

    #[inline]
    pub(crate) fn is_kept(&self) -> bool {
        self.0.is_ok()
    }

    #[inline]
    pub(crate) fn push(&mut self, step: Step) {
        if let Ok(Err(error)) = self.0.as_mut().map(|writer| writer.push(step)) {
            self.0 = Err(Missing::Lost(error.to_string()));
        }
    }

    /// Hands over the steps so far, and keeps no more.
    pub(crate) fn finish(&mut self) -> Record {
        std::mem::replace(&mut self.0, Err(Missing::NotKept)).map(ProofWriter::finish)
    }
}
