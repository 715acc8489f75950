//! What a run will take, judged from the sizes of its blocks.

use super::cones::pattern;
use super::presolve::split::{Part, Split};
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
    let dense = split.matrices.iter().filter(|part| has_dense_data(part));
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

fn has_dense_data(part: &Part) -> bool {
    pattern::is_crowded(2 * part.entries().count(), part.members.len())
}

/// The multiplications that a product does while a few dozen passes over a matrix visit one entry.
const PASSES: f64 = 1500.0;

/// About the multiplications of one step, without those that assemble the Schur matrix.
pub(super) fn step_work(split: &Split) -> f64 {
    let block = |part: &Part| {
        let products = if has_dense_data(part) { 7.0 } else { 3.0 };
        let order = part.members.len() as f64;
        (products * order + PASSES) * order * order
    };
    factorisation(split.constraints.len()) + split.matrices.iter().map(block).sum::<f64>()
}

/// About the multiplications that deliver and audit an iterate, and lift it if it lies on faces.
pub(super) fn closing_work(split: &Split, cones: &[Cone], on_faces: bool) -> f64 {
    let factorisations = if on_faces { 12.0 } else { 2.0 };
    let mut linked = vec![0; cones.len()];
    for part in &split.matrices {
        linked[part.members[0].0] += part.members.len();
    }
    let block =
        |linked: usize| factorisations * factorisation(linked) + PASSES * (linked as f64).powi(2);
    linked.into_iter().map(block).sum()
}

fn factorisation(order: usize) -> f64 {
    (order as f64).powi(3) / 6.0
}
