//! How a file is to be read, and how it was.

use serde::{Deserialize, Serialize};

use crate::data::weights::Weights;
use crate::layout::{Decimal, Layout};

/// The choices that turn a file into [`Data`](crate::Data).
///
/// [`read`](crate::read()) settles the choices left open and adds the file's layout. With the result,
/// [`reread`](crate::reread) parses the same file without a guess. A certificate records it for that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    /// What the file holds.
    pub kind: Kind,
    /// The format of a file that does not announce its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    /// The columns to use: `all`, or names, numbers from 1 and ranges, as in `2-4,7,height`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<String>,
    /// The column of a table of points that holds their weights, and so is no coordinate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight_column: Option<String>,
    /// Likewise for their demands. It may be the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub demand_column: Option<String>,
    /// Whether a table of points keeps its missing values, as NaN, and its columns of categories, as their numbers from 0.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub mixed: bool,
    /// The columns of such a table that hold categories although they are numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub categorical: Option<String>,
    /// The column of a table of points that holds a clustering, and so is no coordinate; or the
    /// attribute of a graph's vertices that does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_column: Option<String>,
    /// The attribute that holds an edge's weight in GML, GraphML and GEXF, if not `weight`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge_weight: Option<String>,
    /// Whether the first row of a table names its columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<bool>,
    /// How many rows the header has, if it has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header_rows: Option<usize>,
    /// The WHATWG label of the text's encoding, if that is not UTF-8 and has no byte-order mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The sheet of a workbook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The decimal mark of a table. If it is given, the other mark may separate thousands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<Decimal>,
    /// Whether the rows and columns called `Total` or the like sum up the others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub totals: Option<bool>,
    /// Whether rows with a missing value are left out rather than refused.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub drop_missing: bool,
    /// The rows that were left out, counted from 1. Readers fill this in and never consult it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped_rows: Vec<usize>,
    /// Whether `NA` and the like are names in an edge list, rather than missing values.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keep_na: bool,
    /// How the arcs of a directed graph become edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directed: Option<Directed>,
    /// Whether a network that shows itself to be directed stays so, if `directed` is open.
    #[serde(skip_serializing)]
    pub keeps_arcs: bool,
    /// What becomes of an edge that is listed more than once. If this is open, the format decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
    /// How the columns of a matrix go with its rows, where they do not have the same names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matching: Option<Matching>,
    /// Where the two sides of a bipartite graph come from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sides: Option<Sides>,
    /// The least weight that counts as an edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_weight: Option<f64>,
    /// Where a graph's vertex weights come from. If this is open, they are those of the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertex_weights: Option<VertexWeights>,
    /// The samples of a 16-bit picture that count as black and as white.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub levels: Option<[u16; 2]>,
    /// What was detected. [`read`](crate::read()) fills this in and never consults it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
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

/// The formats of an input file. `docs/formats.md` describes each.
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
    /// GraphML.
    Graphml,
    /// Gephi's GEXF.
    Gexf,
    /// nauty's graph6 and sparse6.
    Graph6,
    /// Pajek's networks.
    Pajek,
    /// NetworkX's adjacency lists, of one line or several to a vertex.
    AdjacencyList,
    /// The Large Graph Layout format, as igraph writes it.
    Lgl,
    /// TSPLIB node coordinates.
    Tsplib,
    /// One edge to a row, as SNAP and KONECT publish them.
    Edges,
    /// A table of numbers: a matrix, or one point to a row.
    Matrix,
}

/// The sources of a graph's vertex weights.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VertexWeights {
    /// The graph's own file, if it has any.
    Own,
    /// Nowhere: every vertex counts 1.
    Ignored,
    /// This list, which came from another file or from a program.
    Given(Weights),
}

/// How a directed graph becomes an undirected one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Directed {
    /// An arc in either direction makes an edge.
    Either,
    /// Only arcs in both directions do.
    Mutual,
    /// The similarity of a pair is the sum of its two arcs, of which an absent one is 0.
    Add,
    /// It is half of that sum.
    Average,
    /// The arcs stay as they are.
    Keep,
}

/// What an edge weighs that is listed more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Repeats {
    /// The sum of its weights, as parallel edges do.
    Add,
    /// Its one weight.
    Once,
}

/// Which row of a matrix a column stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Matching {
    /// The one with its name. A name that only a row or only a column has is an item too.
    Names,
    /// The one in its place.
    Position,
}

/// How edges become a bipartite graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sides {
    /// Each column is a side, so a name in both columns stands for two vertices.
    Columns,
    /// The list is one undirected graph, and every vertex may stand on either side.
    Shared,
    /// The sides are those that the graph marks. Without marks, the first vertex of each
    /// component is on the left.
    Components,
}
