#![doc = include_str!("../README.md")]

mod audit;
mod choice;
mod dense;
pub mod first_order;
mod interior;
mod low_rank;
mod memory;
pub mod nuclear;
mod pattern;
mod point;
mod program;
pub mod proof;
pub mod sdpa;
mod settings;
mod small;
mod solution;
mod spectrum;
mod split;
mod stacked;
mod standard;
mod units;
mod watch;

pub use choice::solve;
pub use memory::{check_memory, memory_estimate};
pub use ndarray;
pub use program::{
    Cone, Constraint, MatrixVariable, Program, Relation, Sense, Term, VectorVariable,
};
pub use settings::{Iteration, Method, Progress, Settings, SolveError};
pub use solution::{BlockValue, Note, Solution, Status, StoppedBy};
pub use stacked::{ShapeError, SparseRows};
pub use standard::InvalidProgram;
