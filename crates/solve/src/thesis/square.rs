//! Which instances can be written out as a square matrix over the input's own items.

use planted_model::{Instance, Problem, ProblemError};

use crate::error::SolveError;

/// Refuses more than `limit` items, or more than there is memory for at `bytes` a pair.
pub(super) fn admit(
    instance: &Instance,
    problem: &Problem,
    limit: usize,
    bytes: usize,
) -> Result<(), SolveError> {
    let (size, what) = (
        instance.items(),
        if problem.counts() {
            "vertices"
        } else {
            "items"
        },
    );
    if problem.scope().is_some() {
        let reason = "a picture this large is solved through superpixels, and not pixel by pixel";
        return Err(ProblemError::Mismatch(reason).into());
    } else if size > limit {
        return Err(ProblemError::TooLarge { what, size, limit }.into());
    }
    SolveError::check_memory(bytes * size * size)
}
