//! How a file is to be read, and how it was.

use serde::{Deserialize, Serialize};

/// The choices that turn a file into [`Data`](crate::Data).
///
/// A reader settles the choices left open and returns the result, with which the same file reads
/// the same way again. A certificate records it for that purpose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    /// What the file holds.
    pub kind: Kind,
    /// The layout of a file that does not announce its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    /// The columns to use: `all`, or names, numbers from 1 and ranges, as in `2-4,7,height`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<String>,
    /// Whether the first row of a table names its columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<bool>,
    /// Whether points with a missing value are left out rather than refused.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub drop_missing: bool,
    /// The rows that were left out, counted from 1. Readers fill this in and never consult it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped_rows: Vec<usize>,
    /// Which arcs of a directed graph count as edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directed: Option<Directed>,
    /// The least weight that counts as an edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_weight: Option<f64>,
}

/// The kinds of [`Data`](crate::Data).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// An undirected graph.
    #[default]
    Graph,
    /// A bipartite graph.
    Bipartite,
    /// A table of points.
    Points,
    /// A similarity matrix.
    Similarity,
    /// A distance matrix.
    Distances,
    /// A picture.
    Image,
}

/// The layouts of an input file. `docs/formats.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// DIMACS text: a `p` line and `e` lines.
    Dimacs,
    /// DIMACS with the edges as a triangle of bits.
    DimacsBinary,
    /// Matrix Market.
    MatrixMarket,
    /// METIS: a line of neighbours for each vertex.
    Metis,
    /// Graph Modelling Language.
    Gml,
    /// TSPLIB node coordinates.
    Tsplib,
    /// One edge to a row, as SNAP and KONECT publish them.
    Edges,
    /// A table of numbers: a matrix, or one point to a row.
    Matrix,
}

/// How a directed graph becomes an undirected one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Directed {
    /// An arc in either direction makes an edge.
    Either,
    /// Only arcs in both directions do.
    Mutual,
}
