#![doc = include_str!("../README.md")]
#![deny(clippy::wildcard_enum_match_arm)]

mod data;
mod error;
pub mod float_mode;
mod interval;
mod layout;
pub mod limits;
mod patience;
mod problems;
#[cfg(feature = "formats")]
#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "no reader decides about a problem"
)]
mod read;
mod reading;
pub mod words;
#[cfg(feature = "formats")]
pub mod write;

pub use data::bipartite::Bipartite;
pub use data::bits::{self, BitMatrix};
pub use data::digraph::Digraph;
pub use data::network::{Network, components};
pub use data::weights::{WeightError, Weights};
pub use data::{Data, Groups, Image, Input, graph::Graph, names::Names};
pub use error::{Parameter, ProblemError};
pub use interval::Interval;
pub use layout::{Columns, Decimal, Layout, LineRole, Separator, TableLayout};
pub use ndarray;
pub use patience::Patience;
pub use problems::answer::{AnswerError, labels, left_out};
pub use problems::clusterings::objective::{Objective, PairScores, Terms};
pub use problems::clusterings::options::{ClusterOptions, Metric};
pub use problems::clusterings::picture::{PixelKernel, Superpixels};
pub use problems::clusterings::{
    Clustering, Constraints, Distances, Loads, affordable_stride, directions, samples_and_pairs,
};
pub use problems::communities::{Communities, CommunityObjective, CommunityOptions};
pub use problems::family::{Description, Nouns, Posed, Sense, Shape, Values};
pub use problems::grid::Grid;
pub use problems::medoids::{Dissimilarity, Medoids, single_below};
pub use problems::value::{Status, Value};
pub use problems::{Instance, Problem, bicliques::Biclique, cliques::Clique};
pub use problems::{
    biclusters::Biclusters,
    dense::{Dense, DenseGoal},
};
pub use problems::{disjoint_cliques::DisjointCliques, independent_sets::IndependentSet};
#[cfg(feature = "formats")]
pub use read::{
    Choice, Content, Dataset, Edges, Labels, Links, Note, NoteKind, Object, OmittedRow, ReadError,
    ReadErrorKind, Remedy, Stated, advice, content, name_order, read, read_amounts, read_labels,
    read_links, read_path, read_points_or_network, read_weights, reread,
};
pub use reading::{Directed, Format, Kind, Matching, Reading, Repeats, Sides, VertexWeights};
