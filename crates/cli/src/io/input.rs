//! Reads an input, and says what was read.

use std::path::Path;

use anyhow::Result;
use planted_model::{Data, Dataset, Format, Kind, Names, Reading};

use crate::io::files;
use crate::io::terminal::counted;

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

/// The choices by which a statement can be about less than the whole file.
pub(crate) fn selections(dataset: &Dataset) -> String {
    let reading = &dataset.reading;
    let dropped = reading.dropped_rows.len();
    let choices = [
        reading
            .columns
            .as_ref()
            .filter(|_| reading.kind != Kind::Points)
            .map(|columns| format!("from columns {columns}")),
        reading
            .header
            .filter(|&header| header)
            .map(|_| "below a header".to_owned()),
        (dropped > 0).then(|| {
            format!(
                "without {} with missing values",
                counted(dropped, "row", "rows")
            )
        }),
        reading
            .directed
            .map(|choice| format!("--directed {}", format!("{choice:?}").to_lowercase())),
        reading
            .min_weight
            .map(|least| format!("--min-weight {least}")),
    ];
    choices
        .into_iter()
        .flatten()
        .map(|choice| format!(", {choice}"))
        .collect()
}
