//! The options that say how to read a file.

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use planted_model::{Decimal, Directed, Format, Kind, Matching, Reading, Repeats, Sides};
use serde::de::DeserializeOwned;

use crate::args::values;

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Layout {
    /// The columns to use, as 2-10, NAME,NAME or all; in an edge list, the two ends and a weight
    #[arg(long, value_name = "COLUMNS")]
    columns: Option<String>,
    /// Whether the first row names the columns [default: as the file suggests]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// How many rows the header has [default: as the file suggests]
    #[arg(long, value_name = "N", conflicts_with = "header")]
    header_rows: Option<usize>,
    /// Whether a matrix's columns go with the rows of their names, or with those in their places
    #[arg(long, ignore_case = true, value_parser = named::<Matching>(&["names", "position"]))]
    matching: Option<Matching>,
    /// The attribute that holds an edge's weight in GML, GraphML or GEXF [default: weight]
    #[arg(long, value_name = "ATTRIBUTE")]
    edge_weight: Option<String>,
    /// The format of a file that does not announce its own
    #[arg(long, ignore_case = true)]
    format: Option<FormatName>,
    /// The encoding of a text that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// The sheet of a workbook that has several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The decimal mark; the other one may then separate thousands [default: as the file suggests]
    #[arg(long, ignore_case = true, value_parser = named::<Decimal>(&["point", "comma"]))]
    decimal: Option<Decimal>,
    /// Whether rows and columns called Total or the like are passed over [default: if they add up]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    totals: Option<bool>,
    /// Leave out the points or edges that have a missing value
    #[arg(long)]
    drop_missing: bool,
    /// In an edge list, take NA and the like for names
    #[arg(long)]
    keep_na: bool,
}

#[derive(Args)]
pub(crate) struct GraphLayout {
    #[command(flatten)]
    layout: Layout,
    /// In a directed graph, whether an arc either way makes an edge, or only arcs both ways
    #[arg(long, ignore_case = true, value_parser = named::<Directed>(&["either", "mutual"]))]
    directed: Option<Directed>,
    /// Keep only the edges that weigh at least W
    #[arg(long, value_name = "W", allow_negative_numbers = true, value_parser = values::finite)]
    min_weight: Option<f64>,
}

#[derive(Args)]
pub(crate) struct BipartiteLayout {
    #[command(flatten)]
    layout: GraphLayout,
    /// Whether each column of an edge list is a side, every vertex may stand on either side, or the edges settle the sides
    #[arg(long, ignore_case = true, value_parser = named::<Sides>(&["columns", "shared", "components"]))]
    sides: Option<Sides>,
}

#[derive(Args)]
pub(crate) struct NetworkLayout {
    #[command(flatten)]
    layout: Layout,
    /// In a directed network or an asymmetric matrix, how the two directions become one weight
    #[arg(long, ignore_case = true, value_parser = named::<Directed>(&["add", "average"]))]
    directed: Option<Directed>,
    /// Whether an edge that is listed again adds its weight [default: if the format has parallel edges]
    #[arg(long, ignore_case = true, value_parser = named::<Repeats>(&["add", "once"]))]
    repeats: Option<Repeats>,
}

/// `--directed`, for a problem that takes arcs as they are.
pub(crate) fn with_arcs(option: clap::Arg) -> clap::Arg {
    let help = "Whether the rows are arcs, or how the two directions become one weight [default: as the file says]";
    option
        .value_parser(named::<Directed>(&["keep", "add", "average"]))
        .help(help)
}

/// Parses one of `names`, which are those that a certificate has for the values.
fn named<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names)
        .try_map(|name| serde_json::from_value(name.to_lowercase().into()))
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    #[value(aliases = ["edge-list", "edgelist", "snap", "konect"])]
    Edges,
    #[value(aliases = ["adjacency", "table"])]
    Matrix,
    Metis,
    Dimacs,
    DimacsBinary,
    #[value(alias = "mtx")]
    MatrixMarket,
    Gml,
    Graphml,
    Gexf,
    #[value(alias = "sparse6")]
    Graph6,
    Pajek,
    #[value(alias = "adjlist")]
    AdjacencyList,
    Lgl,
    Tsplib,
}

impl Layout {
    pub(crate) fn reading(&self, kind: Kind) -> Reading {
        let format = self.format.map(|name| match name {
            FormatName::Edges => Format::Edges,
            FormatName::Matrix => Format::Matrix,
            FormatName::Metis => Format::Metis,
            FormatName::Dimacs => Format::Dimacs,
            FormatName::DimacsBinary => Format::DimacsBinary,
            FormatName::MatrixMarket => Format::MatrixMarket,
            FormatName::Gml => Format::Gml,
            FormatName::Graphml => Format::Graphml,
            FormatName::Gexf => Format::Gexf,
            FormatName::Graph6 => Format::Graph6,
            FormatName::Pajek => Format::Pajek,
            FormatName::AdjacencyList => Format::AdjacencyList,
            FormatName::Lgl => Format::Lgl,
            FormatName::Tsplib => Format::Tsplib,
        });
        Reading {
            kind,
            format,
            columns: self.columns.clone(),
            header: self.header,
            header_rows: self.header_rows,
            matching: self.matching,
            edge_weight: self.edge_weight.clone(),
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            decimal: self.decimal,
            totals: self.totals,
            drop_missing: self.drop_missing,
            keep_na: self.keep_na,
            ..Reading::default()
        }
    }
}

impl GraphLayout {
    pub(crate) fn reading(&self, kind: Kind) -> Reading {
        Reading {
            directed: self.directed,
            min_weight: self.min_weight,
            ..self.layout.reading(kind)
        }
    }
}

impl NetworkLayout {
    pub(crate) fn reading(&self, kind: Kind) -> Reading {
        Reading {
            directed: self.directed,
            repeats: self.repeats,
            ..self.layout.reading(kind)
        }
    }
}

impl BipartiteLayout {
    pub(crate) fn reading(&self) -> Reading {
        Reading {
            sides: self.sides,
            ..self.layout.reading(Kind::Bipartite)
        }
    }
}
