//! Tests of the public interface.

mod interior;
mod sdpa;
mod verdicts;
