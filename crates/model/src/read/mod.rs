//! Readers. `docs/formats.md` is their manual.
//!
//! [`detect`] settles the format, and one module reads each. The formats that list edges share
//! [`edge_set`], and the tables share [`rows`].

mod adjacency;
mod cells;
mod columns;
mod detect;
mod dimacs;
mod edge_layout;
mod edge_list;
mod edge_set;
mod error;
mod features;
mod gml;
mod ids;
mod labels;
mod lines;
mod market;
mod matrix_layout;
mod metis;
mod picture;
mod point_layout;
mod points;
mod rows;
mod separator;
mod source;
mod square;
mod tsplib;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use error::{ReadError, ReadErrorKind};
use error::{Result, malformed};
pub use labels::{Labels, read_labels};
use lines::Lines;
use rows::Rows;
pub use source::content;

use crate::{Data, Format, Kind, Names, Reading};

/// Everything that reading a file gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    /// The data.
    pub data: Data,
    /// The names of the vertices (the left ones, if there are two sides), rows or pixels.
    pub names: Names,
    /// The names of a bipartite graph's right vertices, or of the coordinates of points.
    pub column_names: Option<Names>,
    /// The choices made, with which the file reads the same way again.
    pub reading: Reading,
    /// What the reader passed over or took for granted, in words for the file's owner.
    pub notes: Vec<String>,
}

/// Reads the file at `path`. See [`read`].
pub fn read_path(path: impl AsRef<Path>, reading: &Reading) -> Result<Dataset> {
    let name = path.as_ref().display().to_string();
    let file = File::open(path).map_err(|error| ReadError::from(error).in_file(&name))?;
    read(file, &name, reading)
}

/// Reads `source`, gzipped or not, as the kind of data that `reading` asks for.
///
/// `name` is for messages. Its extension counts only for METIS, which does not announce itself.
pub fn read(source: impl Read, name: &str, reading: &Reading) -> Result<Dataset> {
    let reading = Reading {
        dropped_rows: Vec::new(),
        ..reading.clone()
    };
    let context = Context {
        reading,
        notes: Vec::new(),
    };
    read_any(source, name, context).map_err(|error| error.in_file(name))
}

fn read_any(source: impl Read, name: &str, mut context: Context) -> Result<Dataset> {
    let kind = context.reading.kind;
    if kind == Kind::Image {
        return picture::read(source, context);
    }
    let lines = Lines::new(content(source)?)?;
    let format = detect::from_text(&lines, name, &context.reading)?;
    context.reading.format = format;
    match (format, kind) {
        (Some(Format::Tsplib), Kind::Points) => tsplib::read(lines, context),
        (None | Some(Format::Matrix | Format::Edges), _) => read_table(Rows::new(lines)?, context),
        (Some(Format::Tsplib), _) => Err(malformed(
            "a TSPLIB file holds points, not a graph or a matrix",
        )),
        (_, Kind::Points) => Err(malformed(
            "this is a graph or a matrix, not a table of points; pass --similarity or --distances",
        )),
        (Some(Format::Dimacs), _) => dimacs::read_text(lines, context),
        (Some(Format::DimacsBinary), _) => dimacs::read_binary(lines, context),
        (Some(Format::MatrixMarket), _) => market::read(lines, context),
        (Some(Format::Metis), _) => metis::read(lines, context),
        (Some(Format::Gml), _) => gml::read(lines, context),
    }
}

fn read_table(rows: Rows, mut context: Context) -> Result<Dataset> {
    let format = context
        .reading
        .format
        .unwrap_or_else(|| detect::from_rows(&rows, &context.reading));
    context.reading.format = Some(format);
    match (format, context.reading.kind) {
        (Format::Edges, Kind::Points) => Err(malformed(
            "an edge list holds no points; pass --similarity or --distances",
        )),
        (Format::Edges, _) => edge_list::read(rows, context),
        (_, Kind::Points) => points::read(rows, context),
        (_, Kind::Graph | Kind::Bipartite) => adjacency::read(rows, context),
        _ => square::read(rows, context),
    }
}

/// The choices and the notes of a reading under way.
struct Context {
    reading: Reading,
    notes: Vec<String>,
}

impl Context {
    fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Takes the first `count` rows off a table, as being neither its header nor its data.
    fn pass_over(&mut self, rows: &mut Rows, count: usize) {
        let lines = rows.sample.drain(..count).map(|row| row.line.to_string());
        match (count, error::listed(lines)) {
            (0, _) => {}
            (1, line) => self.note(format!("passed over line {line}, which is not data")),
            (_, lines) => self.note(format!("passed over lines {lines}, which are not data")),
        }
    }

    fn finish(self, data: Data, names: Names, column_names: Option<Names>) -> Result<Dataset> {
        Ok(Dataset {
            data,
            names,
            column_names,
            reading: self.reading,
            notes: self.notes,
        })
    }
}
