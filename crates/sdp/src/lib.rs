#![doc = include_str!("../README.md")]

pub mod first_order;
mod interior;
mod memory;
pub mod nuclear;
mod program;
pub mod sdpa;
mod settings;
mod solution;
mod standard;

pub use interior::solve;
pub use memory::{check_memory, memory_estimate};
pub use ndarray;
pub use program::{
    Cone, Constraint, MatrixVariable, Program, Relation, Sense, Term, VectorVariable,
};
pub use settings::{Iteration, Progress, Settings, SolveError};
pub use solution::{BlockValue, Solution, Status};
pub use standard::InvalidProgram;
