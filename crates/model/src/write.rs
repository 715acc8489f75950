//! Writers. What they write, [`read`](crate::read()) reads back exactly.
//!
//! Each buffers its output and flushes it before returning.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use ndarray::ArrayView2;

use crate::{Bipartite, Graph, Image, Input};

/// Writes data in the usual format of its kind: DIMACS, a KONECT edge list, CSV, Matrix Market
/// or PNG. The weights of points are a last column, called `weight`.
pub fn data(input: Input, out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    match input {
        Input::Graph(graph) => dimacs(graph, &mut out),
        Input::Bipartite(graph) => konect(graph, &mut out),
        Input::Points(points) => {
            let header: Vec<_> = (1..=points.ncols()).map(|j| format!("x{j}")).collect();
            writeln!(out, "{}", header.join(","))?;
            numbers(points, &mut out)
        }
        Input::Similarity(matrix) | Input::Distances(matrix) => numbers(matrix, &mut out),
        Input::WeightedPoints(points, weights) => {
            (1..=points.ncols()).try_for_each(|j| write!(out, "x{j},"))?;
            writeln!(out, "weight")?;
            let mut table = points.to_owned();
            table
                .push_column(weights.into())
                .map_err(io::Error::other)?;
            numbers(table.view(), &mut out)
        }
        Input::Network(network) => market("symmetric", network.order(), network.edges(), &mut out),
        Input::Digraph(network) => market("general", network.order(), network.arcs(), &mut out),
        Input::Image(image) => png(image, &mut out),
    }?;
    out.flush()
}

fn dimacs(graph: &Graph, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "p edge {} {}", graph.order(), graph.edge_count())?;
    if let Some(weights) = graph.weights() {
        for (v, &units) in (1..).zip(weights.units()) {
            writeln!(out, "n {v} {}", weights.real(units as f64))?;
        }
    }
    pairs("e ", graph.edges(), out)
}

/// The size line keeps the isolated vertices.
fn konect(graph: &Bipartite, out: &mut impl Write) -> io::Result<()> {
    let (edges, left, right) = (graph.edge_count(), graph.left(), graph.right());
    writeln!(out, "% bip unweighted\n% {edges} {left} {right}")?;
    pairs("", graph.edges(), out)
}

fn market(
    symmetry: &str,
    order: usize,
    mut entries: impl Iterator<Item = (usize, usize, f64)> + Clone,
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out, "%%MatrixMarket matrix coordinate real {symmetry}")?;
    writeln!(out, "{order} {order} {}", entries.clone().count())?;
    entries.try_for_each(|(i, j, weight)| writeln!(out, "{} {} {weight:e}", i + 1, j + 1))
}

fn pairs(
    prefix: &str,
    edges: impl Iterator<Item = (usize, usize)>,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut first, mut second) = (itoa::Buffer::new(), itoa::Buffer::new());
    for (u, v) in edges {
        for part in [prefix, first.format(u + 1), " ", second.format(v + 1), "\n"] {
            out.write_all(part.as_bytes())?;
        }
    }
    Ok(())
}

fn numbers(matrix: ArrayView2<f64>, out: impl Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    for row in matrix.rows() {
        table.serialize(row.to_vec())?;
    }
    table.flush()
}

fn png(image: &Image, out: impl Write) -> io::Result<()> {
    let colour = if image.channels == 1 {
        ExtendedColorType::L8
    } else {
        ExtendedColorType::Rgb8
    };
    PngEncoder::new(out)
        .write_image(
            &image.samples,
            image.width as u32,
            image.height as u32,
            colour,
        )
        .map_err(io::Error::other)
}

/// Writes a CSV with the header `item,group`.
///
/// A name that a spreadsheet would run as a formula gets a leading apostrophe, which
/// [`read_labels`](crate::read_labels) takes off again. One that starts like a comment is quoted.
pub fn labels(
    items: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    out: impl Write,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    writeln!(out, "item,group")?;
    for (item, group) in items {
        let [item, group] = [item.as_ref(), group.as_ref()].map(cell);
        writeln!(out, "{item},{group}")?;
    }
    out.flush()
}

/// A name as a cell of a CSV, which no spreadsheet runs and no reader splits.
pub fn cell(name: &str) -> Cow<'_, str> {
    quoted(as_text(name))
}

/// Also quotes the separators of other tables, which could else be taken for this one's.
fn quoted(cell: Cow<str>) -> Cow<str> {
    let needs_quotes = cell.contains([',', ';', '|', '\t', '"', '\n', '\r'])
        || cell.starts_with(['#', '%', '/', '`']);
    if needs_quotes {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell
    }
}

fn as_text(cell: &str) -> Cow<'_, str> {
    let is_number = cell.parse::<f64>().is_ok_and(f64::is_finite);
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}
