//! The ways in: each finds out what a file is, and hands it to its parser.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ndarray::Array2;

use super::graph::{dimacs, gml, graph6, market, metis, neighbours, pajek, vertex_weights, xml};
use super::layout::format::{self, Container};
use super::layout::{decimals, separator, shape};
use super::prelude::*;
use super::table::body::Table;
use super::table::labels::{self, Labels};
use super::table::links::{self, Links};
use super::table::{array, edge_list, grid, points, weights, workbook};
use super::{matrix, picture, tsplib};

/// Reads the file at `path`. See [`read`].
pub fn read_path(path: impl AsRef<Path>, reading: &Reading) -> Result<Dataset> {
    let name = path.as_ref().display().to_string();
    let file = File::open(path).map_err(|error| ReadError::from(error).in_file(&name))?;
    read(file, &name, reading)
}

/// Reads `source`, gzipped or not, as the kind of data that `reading` asks for.
///
/// `name` is for messages. Its extension counts only for formats that do not announce themselves.
pub fn read(source: impl Read, name: &str, reading: &Reading) -> Result<Dataset> {
    read_with(source, name, Context::first(reading))
}

/// Reads `source` as a table of points or, if it proves to be a network, as similarities. The
/// reading that comes back says which.
pub fn read_points_or_network(source: impl Read, name: &str, reading: &Reading) -> Result<Dataset> {
    let mut context = Context::first(reading);
    (context.reading.kind, context.may_be_network) = (Kind::Points, true);
    read_with(source, name, context)
}

/// Reads labels for the items of `dataset`, as numpy, pandas, R or [`crate::write::labels`] write them.
pub fn read_labels(source: impl Read, name: &str, dataset: &Dataset) -> Result<Labels> {
    read_beside(source, dataset, labels::read).map_err(|error| error.in_file(name))
}

/// Reads rows `a,b,together` and `a,b,apart`, which name items of `dataset`.
pub fn read_links(source: impl Read, name: &str, dataset: &Dataset) -> Result<Links> {
    read_beside(source, dataset, links::read).map_err(|error| error.in_file(name))
}

/// Reads rows of `vertex,weight`, and returns `dataset` with those weights on its graph.
///
/// Its reading then lists them, so that a certificate can be checked without this file.
pub fn read_weights(source: impl Read, name: &str, mut dataset: Dataset) -> Result<Dataset> {
    let read = || {
        let (weights, notes) = read_beside(source, &dataset, |rows, dataset, context| {
            weights::read(rows, dataset, ["vertex", "weight"], context)
        })?;
        dataset.notes.extend(notes);
        let mut dataset = vertex_weights::attach_reals(&weights, dataset)?;
        let given = vertex_weights::exact(&weights)?.0;
        dataset.reading.vertex_weights = Some(VertexWeights::Given(given));
        Ok(dataset)
    };
    read().map_err(|error: ReadError| error.in_file(name))
}

/// Reads rows of `item,number` for the items of `dataset`, where a number is what `noun` says, such as `demand`.
pub fn read_amounts(
    source: impl Read,
    name: &str,
    dataset: &Dataset,
    noun: &str,
) -> Result<(Vec<f64>, Vec<Note>)> {
    let read = |rows: Rows, dataset: &Dataset, context| {
        weights::read(rows, dataset, ["item", noun], context)
    };
    read_beside(source, dataset, read).map_err(|error| error.in_file(name))
}

/// Hands the rows of a small table about the items of `dataset` to `read`.
fn read_beside<T>(
    source: impl Read,
    dataset: &Dataset,
    read: impl FnOnce(Rows, &Dataset, Context) -> Result<T>,
) -> Result<T> {
    let bytes = Source::new(source)?.into_vec(limits::WHOLE_FILE_BYTES)?;
    let mut context = Context::first(&Reading::default());
    // The table may come from the data's own program, or from one that writes UTF-8.
    if str::from_utf8(&bytes).is_err() {
        context.reading.encoding = dataset.reading.encoding.clone();
    }
    let rows = rows(Source::new(&bytes[..])?, None, &mut context);
    rows.and_then(|rows| read(rows, dataset, context))
        .map_err(|mut error| {
            // The other choices are about the file of the data.
            let applies = |choice: &Choice| matches!(choice, Choice::Decimal(_) | Choice::Encoding);
            error.remedies.retain(|remedy| applies(&remedy.choice));
            error
        })
}

/// The rows of a table in any container. Without a `separator`, that of a text is detected.
pub(super) fn rows<'a>(
    source: Source<'a>,
    separator: Option<Separator>,
    context: &mut Context,
) -> Result<Rows<'a>> {
    match format::container(source.start())? {
        Container::Text => Ok(split(text(source, context)?, separator, context)),
        Container::Workbook => workbook::rows(source, context),
        Container::Array => Ok(array::rows(array::read(source)?)),
        #[cfg(feature = "parquet")]
        Container::Parquet => super::table::parquet::rows(source),
        #[cfg(not(feature = "parquet"))]
        Container::Parquet => Err(malformed!(
            "Parquet is read only with the feature `parquet`"
        )),
    }
}

fn split<'a>(lines: Lines<'a>, separator: Option<Separator>, context: &Context) -> Rows<'a> {
    let separator = separator.unwrap_or_else(|| separator::detect(&lines, context.reading.decimal));
    Rows::of_text(lines, separator)
}

fn text<'a>(source: Source<'a>, context: &Context) -> Result<Lines<'a>> {
    let declared = || xml::declared_encoding(source.start());
    let label = context.reading.encoding.clone().or_else(declared);
    let (bytes, check) = source.decoded(label.as_deref())?;
    // A certificate's digest vouches for the bytes of names, whatever their encoding.
    let is_checked = context.is_first || context.reading.encoding.is_some();
    Lines::new(bytes, is_checked.then_some(check))
}

pub(super) fn read_with(source: impl Read, name: &str, context: Context) -> Result<Dataset> {
    let complete = |dataset: Dataset| match &dataset.reading.vertex_weights {
        _ if dataset.reading.label_column.is_some() && dataset.labels.is_none() => Err(malformed!(
            "only a table of points, or the vertices of GML, GraphML, GEXF and Pajek, hold labels",
        )),
        _ if (dataset.reading.weight_column.as_ref())
            .or(dataset.reading.demand_column.as_ref())
            .is_some()
            && dataset.reading.kind != Kind::Points =>
        {
            Err(malformed!(
                "only a table of points has a column of weights or demands"
            ))
        }
        _ if dataset.reading.edge_weight.is_some()
            && !matches!(
                dataset.reading.format,
                Some(Format::Gml | Format::Graphml | Format::Gexf)
            ) =>
        {
            bail!("only the edges of GML, GraphML and GEXF have attributes")
        }
        Some(VertexWeights::Given(weights)) => vertex_weights::attach(weights.clone(), dataset),
        _ => Ok(dataset),
    };
    let dataset = read_any(source, name, context).and_then(complete);
    dataset.map_err(|error| error.in_file(name))
}

fn read_any(source: impl Read, name: &str, mut context: Context) -> Result<Dataset> {
    let source = Source::new(source)?;
    if context.reading.kind == Kind::Image {
        return picture::read(source, context);
    }
    let container = format::container(source.start())?;
    if context.reading.sheet.is_some() && container != Container::Workbook {
        bail!("this is not a workbook, so it has no sheets");
    }
    match (&context.reading.layout, container) {
        (Some(Layout::Table(layout)), _) => {
            let separator = layout.separator.or(Some(Separator::Comma));
            read_table(rows(source, separator, &mut context)?, context)
        }
        (_, Container::Text) => read_text(text(source, &context)?, name, context),
        (_, Container::Array) => read_array(array::read(source)?, context),
        _ => read_table(rows(source, None, &mut context)?, context),
    }
}

fn read_text(lines: Lines, name: &str, mut context: Context) -> Result<Dataset> {
    if context.reading.layout.is_none() {
        context.reading.format = format::of_text(&lines, name, &context.reading)?;
    }
    if context.is_first && context.reading.format == Some(Format::Pajek) {
        context.reading.decimal = context.reading.decimal.or(decimals::of_pajek(&lines));
    }
    let parse: fn(Lines, Context) -> Result<Dataset> = match context.reading.format {
        None | Some(Format::Matrix | Format::Edges) => {
            return read_table(split(lines, None, &context), context);
        }
        Some(Format::Tsplib) => return tsplib::read(lines, context),
        Some(Format::MatrixMarket) => return market::read(lines, context),
        Some(Format::Dimacs) => dimacs::read_text,
        Some(Format::DimacsBinary) => dimacs::read_binary,
        Some(Format::Metis) => metis::read,
        Some(Format::Gml) => gml::read,
        Some(Format::Graphml | Format::Gexf) => xml::read,
        Some(Format::Graph6) => graph6::read,
        Some(Format::Pajek) => pajek::read,
        Some(Format::AdjacencyList) => neighbours::read_networkx,
        Some(Format::Lgl) => neighbours::read_lgl,
    };
    context.expect_network()?;
    parse(lines, context)
}

fn read_array(values: Array2<f64>, mut context: Context) -> Result<Dataset> {
    if context.reading.layout.is_none() && shape::may_list_edges(&values, &context.reading) {
        return read_table(array::rows(values), context);
    }
    context.reading.format = Some(Format::Matrix);
    matrix::dense(values, Default::default(), context)
}

fn read_table(rows: Rows, mut context: Context) -> Result<Dataset> {
    let table = Table::new(rows, &mut context)?;
    match (context.reading.format, context.reading.kind) {
        (Some(Format::Edges), _) => edge_list::read(table, context),
        (_, Kind::Points) => points::read(table, context),
        (_, Kind::Graph | Kind::Bipartite) => grid::read_pattern(table, context),
        _ => grid::read_square(table, context),
    }
}
