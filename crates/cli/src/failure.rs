//! The failures that have an exit status of their own.

/// A numerical failure that left no answer.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct NumericalFailure(pub(crate) String);

/// A certificate that does not prove its claim.
#[derive(Debug, thiserror::Error)]
#[error("the certificate is rejected: {0}")]
pub(crate) struct Rejected(pub(crate) String);
