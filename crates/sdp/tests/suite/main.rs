//! Tests of the public interface.

mod cones;
mod helpers;
mod interior;
mod known;
mod low_rank;
mod proofs;
mod sdpa;
mod sparse;
mod verdicts;
