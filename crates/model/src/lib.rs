#![doc = include_str!("../README.md")]

mod answer;
mod bipartite;
pub mod bits;
mod clustering;
mod data;
mod digest;
mod graph;
mod instance;
mod interval;
pub mod limits;
mod lists;
mod names;
mod objective;
#[cfg(feature = "petgraph")]
mod petgraph;
mod problem;
#[cfg(feature = "formats")]
mod read;
mod reading;
#[cfg(feature = "formats")]
pub mod write;

pub use answer::{AnswerError, labels, left_out};
pub use bipartite::Bipartite;
pub use bits::BitMatrix;
pub use clustering::{Clustering, Distances, affordable_stride};
pub use data::{Data, Groups, Image, Input};
pub use graph::Graph;
pub use instance::Instance;
pub use interval::Interval;
pub use names::Names;
pub use ndarray;
pub use objective::{Status, Value};
pub use problem::{Objective, PixelKernel, Problem, ProblemError, Superpixels};
#[cfg(feature = "formats")]
pub use read::{
    Choice, Dataset, Labels, OmittedRow, ReadError, ReadErrorKind, Remedy, content, read,
    read_labels, read_path, reread,
};
pub use reading::{Decimal, Directed, Format, Kind, Reading, Sides};
