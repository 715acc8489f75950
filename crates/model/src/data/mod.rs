//! The kinds of data that a problem is posed on, owned and borrowed.

pub(crate) mod bipartite;
pub mod bits;
mod digest;
pub(crate) mod digraph;
pub(crate) mod graph;
pub(crate) mod lists;
pub(crate) mod names;
pub(crate) mod network;
#[cfg(feature = "petgraph")]
mod petgraph;
pub(crate) mod weights;

use ndarray::{Array2, ArrayBase, Ix2, ViewRepr};

use crate::{Bipartite, Digraph, Graph, Network};

/// An answer: groups of items, each item an index from 0.
pub type Groups = Vec<Vec<usize>>;

/// `ArrayView2` with its element type spelled out, which keeps it covariant in the lifetime.
pub(crate) type MatrixView<'a> = ArrayBase<ViewRepr<&'a f64>, Ix2, f64>;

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
    /// A directed network.
    Digraph(Digraph),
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
    Points(MatrixView<'a>),
    /// The same, with a weight for each row.
    WeightedPoints(MatrixView<'a>, &'a [f64]),
    /// A symmetric matrix in which larger means more alike.
    Similarity(MatrixView<'a>),
    /// The same, where most entries are 0.
    Network(&'a Network),
    /// A directed network.
    Digraph(&'a Digraph),
    /// A symmetric matrix of distances (not squared).
    Distances(MatrixView<'a>),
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
            Self::Digraph(network) => Input::Digraph(network),
            Self::Distances(matrix) => Input::Distances(matrix.view()),
            Self::Image(image) => Input::Image(image),
        }
    }
}

impl Input<'_> {
    /// The connected components of what [`Self::visit_edges`] gives, from the largest on.
    pub fn components(self) -> Groups {
        let mut pairs = Vec::new();
        let order = self
            .visit_edges(|i, j, _| pairs.push([i as u32, j as u32]))
            .unwrap_or(0);
        let mut groups = Groups::new();
        for (item, label) in network::components(
            order,
            pairs.into_iter().map(|pair| pair.map(|end| end as usize)),
        )
        .into_iter()
        .enumerate()
        {
            groups.resize(groups.len().max(label + 1), Vec::new());
            groups[label].push(item);
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups
    }

    /// The number of vertices of any network, graph or matrix of similarities. Meanwhile `visit` gets the
    /// ends and the weight of each arc, or of each edge once.
    pub fn visit_edges(self, mut visit: impl FnMut(usize, usize, f64)) -> Option<usize> {
        let visit = |(i, j, weight)| visit(i, j, weight);
        match self {
            Self::Graph(graph) => {
                graph.edges().map(|(i, j)| (i, j, 1.0)).for_each(visit);
                Some(graph.order())
            }
            Self::Network(network) => {
                network.edges().for_each(visit);
                Some(network.order())
            }
            Self::Digraph(network) => {
                network.arcs().for_each(visit);
                Some(network.order())
            }
            Self::Similarity(matrix) if matrix.is_square() => {
                let row = |i| (0..=i).map(move |j| (i, j, matrix[[i, j]]));
                (0..matrix.nrows())
                    .flat_map(row)
                    .filter(|edge| edge.2 != 0.0)
                    .for_each(visit);
                Some(matrix.nrows())
            }
            Self::Similarity(_)
            | Self::Bipartite(_)
            | Self::Points(_)
            | Self::WeightedPoints(..)
            | Self::Distances(_)
            | Self::Image(_) => None,
        }
    }
}
