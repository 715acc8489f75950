//! What a run will take, judged from the sizes of its blocks.

use super::cones::pattern;
use super::presolve::split::Split;
use crate::Cone;
use crate::memory::{dense_bytes, memory_estimate};

/// The memory for the iterations.
pub(super) fn working_bytes(split: &Split) -> u64 {
    /// C, Z, their steps and so on, where the data are dense.
    const MATRICES_ON_PATTERN: u64 = 8;
    let orders: Vec<usize> = split
        .matrices
        .iter()
        .map(|part| part.members.len())
        .collect();
    let dense = split
        .matrices
        .iter()
        .filter(|part| pattern::is_crowded(2 * part.entries().count(), part.members.len()));
    memory_estimate(split.constraints.len(), &orders).saturating_add(dense_bytes(
        MATRICES_ON_PATTERN,
        dense.map(|part| part.members.len()),
    ))
}

/// The memory for X and Z in the declared blocks, for checking them, and for splitting the blocks.
pub(super) fn answer_bytes(cones: &[Cone]) -> u64 {
    const BYTES_PER_INDEX: u64 = 64;
    const BYTES_PER_BLOCK: u64 = 512;
    let bytes = |&cone: &Cone| match cone {
        Cone::Semidefinite(order) => dense_bytes(3, [order]),
        Cone::Nonnegative(length) => BYTES_PER_INDEX.saturating_mul(length as u64),
    };
    cones
        .iter()
        .map(bytes)
        .fold(BYTES_PER_BLOCK * cones.len() as u64, u64::saturating_add)
}
