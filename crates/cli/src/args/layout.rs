//! The options that say how to read a file.

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use planted_model::{Directed, Format, Kind, Reading};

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
    /// The format of a file that does not announce its own
    #[arg(long, ignore_case = true)]
    format: Option<FormatName>,
}

#[derive(Args)]
pub(crate) struct GraphLayout {
    #[command(flatten)]
    layout: Layout,
    /// In a directed graph, whether an arc either way makes an edge, or only arcs both ways
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["either", "mutual"]).map(directed))]
    directed: Option<Directed>,
    /// Keep only the edges that weigh at least W
    #[arg(long, value_name = "W", allow_negative_numbers = true, value_parser = values::finite)]
    min_weight: Option<f64>,
}

fn directed(name: String) -> Directed {
    if name.eq_ignore_ascii_case("either") {
        Directed::Either
    } else {
        Directed::Mutual
    }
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
            FormatName::Tsplib => Format::Tsplib,
        });
        Reading {
            kind,
            format,
            columns: self.columns.clone(),
            header: self.header,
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
