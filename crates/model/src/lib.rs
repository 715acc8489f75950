//! Graphs, point sets, similarities and their file formats.

mod bipartite;
pub mod bits;
mod data;
mod digest;
mod graph;
mod lists;
mod reading;

pub use bipartite::Bipartite;
pub use bits::BitMatrix;
pub use data::{Data, Groups, Image, Input};
pub use graph::Graph;
pub use ndarray;
pub use reading::{Directed, Format, Kind, Reading};
