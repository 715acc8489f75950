//! The options that say how to read a file, and reading it.

use std::path::Path;

use anyhow::Result;
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use planted_model::{Data, Dataset, Directed, Format, Kind, Names, Reading};

use crate::terminal::counted;
use crate::{files, values};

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

pub(crate) fn read(path: &Path, reading: &Reading) -> Result<Dataset> {
    Ok(planted_model::read(
        files::open(path)?,
        &files::input_name(path),
        reading,
    )?)
}

/// What was read, in a phrase: `150 rows, columns 1-4 (a, b, c, d)`.
pub(crate) fn describe(dataset: &Dataset) -> String {
    let items = dataset.names.count();
    // A small table of numbers can be either, so the owner is told which it was taken for.
    let layout = match (dataset.reading.kind, dataset.reading.format) {
        (Kind::Graph | Kind::Bipartite, Some(Format::Matrix)) => " in a matrix",
        (_, Some(Format::Edges)) => " in an edge list",
        _ => "",
    };
    let size = match &dataset.data {
        Data::Graph(graph) => format!(
            "{} and {}",
            counted(items, "vertex", "vertices"),
            counted(graph.edge_count(), "edge", "edges")
        ),
        Data::Bipartite(graph) => format!(
            "{items} left and {} right vertices and {}",
            graph.right(),
            counted(graph.edge_count(), "edge", "edges")
        ),
        Data::Points(points) => {
            let columns = if points.ncols() == 1 {
                "column"
            } else {
                "columns"
            };
            let numbers = dataset.reading.columns.as_deref().unwrap_or_default();
            let names = match &dataset.column_names {
                Some(Names::Texts(names))
                    if names.len() <= 6 && !names[0].starts_with("column ") =>
                {
                    format!(" ({})", names.join(", "))
                }
                _ => String::new(),
            };
            format!(
                "{}, {columns} {numbers}{names}",
                counted(items, "row", "rows")
            )
        }
        Data::Similarity(_) => format!("the similarities of {}", counted(items, "item", "items")),
        Data::Distances(_) => format!("the distances of {}", counted(items, "item", "items")),
        Data::Image(image) => format!("{} × {} pixels", image.width, image.height),
    };
    size + layout
}
