//! The kinds of data that a problem is posed on, owned and borrowed.

pub(crate) mod bipartite;
pub mod bits;
mod digest;
pub(crate) mod graph;
pub(crate) mod lists;
pub(crate) mod names;
pub(crate) mod network;
#[cfg(feature = "petgraph")]
mod petgraph;
pub(crate) mod weights;

use ndarray::{Array2, ArrayView2};

use crate::{Bipartite, Graph, Network};

/// An answer: groups of items, each item an index from 0.
pub type Groups = Vec<Vec<usize>>;

/// A picture with 8 bits to a sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Pixels in a row.
    pub width: usize,
    /// Rows of pixels.
    pub height: usize,
    /// Samples in a pixel: 1 for grey, 3 for red, green and blue.
    pub channels: usize,
    /// The samples, pixel by pixel along each row, from the top left.
    pub samples: Vec<u8>,
}

/// Owned data, as a reader or a generator returns it.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// An undirected graph.
    Graph(Graph),
    /// A bipartite graph.
    Bipartite(Bipartite),
    /// One point to a row, all finite.
    Points(Array2<f64>),
    /// The same, with a weight for each row.
    WeightedPoints(Array2<f64>, Vec<f64>),
    /// A finite, exactly symmetric matrix in which larger means more alike.
    Similarity(Array2<f64>),
    /// The same, where most entries are 0.
    Network(Network),
    /// A finite, exactly symmetric matrix of distances (not squared).
    Distances(Array2<f64>),
    /// A picture.
    Image(Image),
}

/// Borrowed [`Data`], as solvers and the checker take it.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// An undirected graph.
    Graph(&'a Graph),
    /// A bipartite graph.
    Bipartite(&'a Bipartite),
    /// One point to a row.
    Points(ArrayView2<'a, f64>),
    /// The same, with a weight for each row.
    WeightedPoints(ArrayView2<'a, f64>, &'a [f64]),
    /// A symmetric matrix in which larger means more alike.
    Similarity(ArrayView2<'a, f64>),
    /// The same, where most entries are 0.
    Network(&'a Network),
    /// A symmetric matrix of distances (not squared).
    Distances(ArrayView2<'a, f64>),
    /// A picture.
    Image(&'a Image),
}

impl Data {
    /// Borrows the data.
    pub fn view(&self) -> Input<'_> {
        match self {
            Self::Graph(graph) => Input::Graph(graph),
            Self::Bipartite(graph) => Input::Bipartite(graph),
            Self::Points(points) => Input::Points(points.view()),
            Self::Similarity(matrix) => Input::Similarity(matrix.view()),
            Self::WeightedPoints(points, weights) => Input::WeightedPoints(points.view(), weights),
            Self::Network(network) => Input::Network(network),
            Self::Distances(matrix) => Input::Distances(matrix.view()),
            Self::Image(image) => Input::Image(image),
        }
    }
}
