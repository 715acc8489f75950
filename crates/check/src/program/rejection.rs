//! Why a certificate for a program proves nothing.

/// Why a certificate for a program proves nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// The file is not such a certificate, or is damaged.
    #[error("this is not a readable certificate of a semidefinite program: {0}")]
    Unreadable(String),
    /// The file has a format that this release does not know.
    #[error("the certificate has format version {0}, which this release does not read")]
    Version(u64),
    /// The digest differs.
    #[error("the certificate is about another program than this one")]
    OtherProgram,
    /// The program or a part of the proof breaks a rule.
    #[error("the proof is invalid: {0}")]
    Invalid(&'static str),
    /// The definiteness test failed on this matrix.
    #[error("the proof is invalid: {0} is not provably semidefinite")]
    NotSemidefinite(&'static str),
    /// The evidence holds, but proves less than the certificate says.
    #[error("the certificate claims more than its evidence proves")]
    Overclaimed,
    /// The check could not be made here, which says nothing against the proof.
    #[error("there is not the memory to check the proof")]
    TooLarge,
    /// The caller had no [`Patience`](super::Patience) for the check.
    #[error("the check was stopped")]
    Stopped,
    /// The calling thread is not in [the mode](planted_model::float_mode) that intervals rely on.
    #[error("{}", crate::Rejection::FloatMode)]
    FloatMode,
}

pub(super) fn require(holds: bool, otherwise: &'static str) -> Result<(), Rejection> {
    holds.then_some(()).ok_or(Rejection::Invalid(otherwise))
}

/// Makes sure that so many things of this many bytes fit in memory.
pub(super) fn reserve(count: usize, bytes: u64) -> Result<(), Rejection> {
    let fits = planted_linalg::memory::fits((count as u64).saturating_mul(bytes));
    fits.then_some(()).ok_or(Rejection::TooLarge)
}
