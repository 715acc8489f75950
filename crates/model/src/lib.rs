#![doc = include_str!("../README.md")]

mod answer;
mod bipartite;
pub mod bits;
mod clustering;
mod data;
mod digest;
mod error;
pub mod float_mode;
mod graph;
mod instance;
mod interval;
mod layout;
pub mod limits;
mod lists;
mod names;
mod network;
mod objective;
mod options;
mod patience;
#[cfg(feature = "petgraph")]
mod petgraph;
mod picture;
mod problem;
#[cfg(feature = "formats")]
mod read;
mod reading;
mod weights;
#[cfg(feature = "formats")]
pub mod write;

pub use answer::{AnswerError, labels, left_out};
pub use bipartite::Bipartite;
pub use bits::BitMatrix;
pub use clustering::{Clustering, Constraints, Distances, affordable_stride, samples_and_pairs};
pub use data::{Data, Groups, Image, Input};
pub use error::ProblemError;
pub use graph::Graph;
pub use instance::Instance;
pub use interval::Interval;
pub use layout::{Columns, Decimal, Layout, LineRole, Separator, TableLayout};
pub use names::Names;
pub use ndarray;
pub use network::{Network, components};
pub use objective::{Status, Value};
pub use options::{ClusterOptions, Metric};
pub use patience::Patience;
pub use picture::{PixelKernel, Superpixels};
pub use problem::{Objective, Problem};
#[cfg(feature = "formats")]
pub use read::{
    Choice, Content, Dataset, Edges, Labels, Links, Note, NoteKind, Object, OmittedRow, ReadError,
    ReadErrorKind, Remedy, Stated, advice, content, name_order, read, read_labels, read_links,
    read_path, read_points_or_network, read_weights, reread,
};
pub use reading::{Directed, Format, Kind, Matching, Reading, Repeats, Sides, VertexWeights};
pub use weights::{WeightError, Weights};
