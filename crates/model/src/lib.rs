//! Graphs, point sets, similarities and their file formats.

mod bipartite;
pub mod bits;
mod clustering;
mod data;
mod digest;
mod graph;
mod instance;
mod lists;
mod objective;
mod problem;
mod reading;

pub use bipartite::Bipartite;
pub use bits::BitMatrix;
pub use clustering::{Clustering, Distances, affordable_stride};
pub use data::{Data, Groups, Image, Input};
pub use graph::Graph;
pub use instance::{AnswerError, Instance};
pub use ndarray;
pub use objective::{Status, Value};
pub use problem::{Objective, PixelKernel, Problem, ProblemError, Superpixels};
pub use reading::{Directed, Format, Kind, Reading};
