//! What was read, in words that any front end can show.

use super::prelude::*;
use crate::words::counted;

impl Dataset {
    /// What was read, in a phrase: `150 rows, columns 1-4 (a, b, c, d)`.
    pub fn describe(&self) -> String {
        let count = self.names.count();
        let vertices = counted(count, "vertex", "vertices");
        let items = counted(count, "item", "items");
        let edges = |count| counted(count, "edge", "edges");
        let size = match &self.data {
            Data::Graph(graph) if graph.weights().is_some() => {
                let vertices = counted(count, "weighted vertex", "weighted vertices");
                format!("{vertices} and {}", edges(graph.edge_count()))
            }
            Data::Graph(graph) => format!("{vertices} and {}", edges(graph.edge_count())),
            Data::Bipartite(graph) => {
                let (right, edges) = (graph.right(), edges(graph.edge_count()));
                format!("{count} left and {right} right vertices and {edges}")
            }
            Data::Points(points) | Data::WeightedPoints(points, _) => {
                let plural = if points.ncols() == 1 { "" } else { "s" };
                let numbers = self.reading.columns.as_deref().unwrap_or_default();
                let is_named =
                    |names: &[String]| names.len() <= 6 && !names[0].starts_with("column ");
                let names = match &self.column_names {
                    Some(Names::Texts(names)) if is_named(names) => {
                        format!(" ({})", names.join(", "))
                    }
                    _ => String::new(),
                };
                let rows = counted(count, "row", "rows");
                format!("{rows}, column{plural} {numbers}{names}")
            }
            Data::Similarity(_) => format!("the similarities of {items}"),
            Data::Network(all) => {
                format!("a network of {vertices} and {}", edges(all.edges().count()))
            }
            Data::Digraph(all) => format!(
                "a network of {vertices} and {}",
                counted(all.arcs().len(), "arc", "arcs")
            ),
            Data::Distances(_) => format!("the distances of {items}"),
            Data::Image(image) => format!("{} × {} pixels", image.width, image.height),
        };
        // These formats do not announce themselves, so the owner is told which one was taken.
        size + match (self.reading.kind, self.reading.format) {
            (Kind::Graph | Kind::Bipartite, Some(Format::Matrix)) => " in a matrix",
            (_, Some(Format::Edges)) => " in an edge list",
            (_, Some(Format::Metis)) => " in METIS format",
            (_, Some(Format::AdjacencyList)) => " in an adjacency list",
            (_, Some(Format::Lgl)) => " in LGL format",
            _ => "",
        }
    }

    /// A phrase for each choice that narrows or alters the data, beyond what [`Self::describe`]
    /// and the notes say.
    ///
    /// Whoever writes a certificate picks its reading, so its reader must be shown all of these.
    pub fn selections(&self) -> Vec<String> {
        // Without `..`, a new field cannot be forgotten here. The layout shows what those in the
        // first line came to, and `describe` or a note tells of those in the second.
        #[rustfmt::skip]
        let Reading {
            columns: _, header: _, header_rows: _, totals: _, label_column: _, categorical: _,
            kind, format: _, drop_missing: _, repeats: _, keeps_arcs: _, mixed: _, demand_column,
            weight_column, edge_weight, encoding, sheet, decimal, dropped_rows, keep_na, directed,
            matching, sides, min_weight, vertex_weights, levels, layout,
        } = &self.reading;
        let dropped = counted(dropped_rows.len(), "row", "rows");
        let (table, decimal) = match layout {
            Some(Layout::Table(table)) => (
                laid_out(table, *kind),
                (table.thousands || table.decimal == Decimal::Comma).then_some(table.decimal),
            ),
            _ => (Vec::new(), *decimal),
        };
        let quoted =
            |words: &str, name: &Option<String>| Some(format!("{words} {}", shown(name.as_ref()?)));
        let fixed = [
            decimal.map(|mark| match mark {
                Decimal::Point => "with a point as the decimal mark",
                Decimal::Comma => "with a comma as the decimal mark",
            }),
            keep_na.then_some("with NA read as a name"),
            directed.map(|directed| match directed {
                Directed::Either => "with an edge for an arc in either direction",
                Directed::Mutual => "with an edge only for mutual arcs",
                Directed::Add => "with the two directions added",
                Directed::Keep => "with the directions kept",
                Directed::Average => "with the mean of the two directions",
            }),
            matching.map(|matching| match matching {
                Matching::Names => "with an item for every name of a row or a column",
                Matching::Position => "with each column matched to the row in its place",
            }),
            sides.map(|sides| match sides {
                Sides::Columns => "with a side for each column",
                Sides::Shared => "with every vertex free to stand on either side",
                Sides::Components => "with the sides that its marks and its edges give",
            }),
            matches!(vertex_weights, Some(VertexWeights::Given(_)))
                .then_some("with vertex weights from outside the file"),
        ];
        let worded = [
            quoted("on the sheet", sheet),
            quoted("decoded as", encoding),
            quoted("weighted by the attribute", edge_weight),
            (weight_column.as_ref()).map(|at| format!("weighted by column {at}")),
            (demand_column.as_ref()).map(|at| format!("with the demands in column {at}")),
            (!dropped_rows.is_empty()).then(|| format!("without {dropped} with missing values")),
            min_weight.map(|least| format!("without the edges that weigh less than {least}")),
            levels.map(|[black, white]| format!("with {black} as black and {white} as white")),
        ];
        let fixed = fixed.map(|phrase| phrase.map(String::from));
        let doubts = self.doubts.iter();
        let doubts = doubts.map(|doubt| format!("in spite of a doubt ({doubt})"));
        let choices = worded.into_iter().chain(fixed).flatten();
        table.into_iter().chain(choices).chain(doubts).collect()
    }
}

/// Where a table has its data. Its notes give the lines that were passed over.
fn laid_out(table: &TableLayout, kind: Kind) -> Vec<String> {
    let (values, ends, weights) = (&table.values, &table.ends, &table.weights);
    let (header, width) = (table.lines_of(LineRole::Header), &table.width);
    let columns = counted(*width, "column", "columns");
    let split = table.separator.map_or("", |separator| match separator {
        Separator::Comma => " split at commas",
        Separator::Semicolon => " split at semicolons",
        Separator::Bar => " split at bars",
        Separator::Tab => " split at tabs",
        Separator::Blanks => " split at blanks",
    });
    let first_row = match kind {
        _ if !ends.is_empty() => "an edge",
        Kind::Points => "a point",
        _ => "data",
    };
    let uses = match weights.first().filter(|&column| column < width) {
        _ if kind == Kind::Points => None,
        _ if ends.is_empty() => Some(format!("with the entries in columns {values}")),
        Some(_) => Some(format!(
            "with the ends in columns {ends} and the weights in column {weights}"
        )),
        None if weights.is_empty() => {
            Some(format!("with the ends in columns {ends} and no weights"))
        }
        None => Some(format!("with the ends in columns {ends}")),
    };
    let top = match header.is_empty() {
        true => format!("with the first row read as {first_row}, not as a header"),
        false => format!("below a header on {}", named("line", header)),
    };
    let parts = [Some(format!("from {columns}{split}")), uses, Some(top)];
    parts.into_iter().flatten().collect()
}
