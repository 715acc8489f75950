//! Conversions from `petgraph`. Vertex `i` is the node with index `i`; weights play no part.

use petgraph::Undirected;
use petgraph::graph::IndexType;
use petgraph::visit::{EdgeRef, IntoEdgeReferences, NodeCompactIndexable};

use crate::Graph;

impl Graph {
    /// Converts any `petgraph` graph whose indices have no holes. Every arc becomes an edge.
    pub fn from_petgraph(graph: impl IntoEdgeReferences + NodeCompactIndexable) -> Self {
        let edges = graph.edge_references();
        let ends = edges.map(|edge| (graph.to_index(edge.source()), graph.to_index(edge.target())));
        Self::try_from_edges(graph.node_bound(), ends).expect("every end is a vertex")
    }
}

impl<N, E, Ix: IndexType> From<&petgraph::Graph<N, E, Undirected, Ix>> for Graph {
    fn from(graph: &petgraph::Graph<N, E, Undirected, Ix>) -> Self {
        Self::from_petgraph(graph)
    }
}
