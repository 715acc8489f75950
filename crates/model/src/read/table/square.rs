//! Tables of similarities and distances: whole, or as a triangle.

use ndarray::Array2;

use super::entries::{Entries, reordering};
use super::layout::Table;
use crate::read::dataset::{Context, Dataset};
use crate::read::error::{Choice, Result, malformed, reserved, within};
use crate::read::symmetric;
use crate::{Format, Kind, Names, limits};

struct MatrixRow {
    line: usize,
    name: Option<String>,
    entries: Vec<f64>,
}

pub(crate) fn read(table: Table, mut context: Context) -> Result<Dataset> {
    let mut entries = Entries::of_matrix(table, &mut context);
    let mut body = read_body(&mut entries, &mut context)?;
    let column_names = entries.column_names();
    complete_triangle(&mut body, column_names.as_deref(), &mut context);

    let order = body.len();
    let row_names: Option<Vec<_>> = body.iter().map(|row| row.name.clone()).collect();
    let both = row_names.as_ref().zip(column_names.as_ref());
    let places = both.and_then(|(rows, columns)| reordering(rows, columns));
    let matrix = assemble(body, places.as_deref())?;
    let lists = [row_names, column_names].into_iter().flatten();
    let names = lists
        .filter(|names| names.len() == order)
        .find_map(Names::distinct);
    symmetric::finish(
        matrix,
        names.unwrap_or(Names::Counted(order)),
        false,
        context,
    )
}

/// The rows, of which there is at least one.
fn read_body(source: &mut Entries, context: &mut Context) -> Result<Vec<MatrixRow>> {
    let mut body = Vec::new();
    while source.next(context)? {
        let (line, name) = (source.row.line, source.row_name());
        let size = source.values.len().max(body.len() + 1);
        within(size, limits::MATRIX_ORDER, "items in a matrix").map_err(|error| error.at(line))?;
        let mut entries = reserved(
            source.values.len(),
            format_args!("a matrix of {size} items"),
        )?;
        entries.extend_from_slice(&source.values);
        body.push(MatrixRow {
            line,
            name,
            entries,
        });
    }
    if body.iter().all(|row| row.entries.is_empty()) {
        return Err(malformed("the table holds no numbers"));
    }
    Ok(body)
}

/// Brings each way of writing a triangle to one row for each item, with entries in their columns.
fn complete_triangle(
    body: &mut Vec<MatrixRow>,
    column_names: Option<&[String]>,
    context: &mut Context,
) {
    let lengths: Vec<_> = body.iter().map(|row| row.entries.len()).collect();
    let rises = lengths.iter().copied().eq(1..=body.len());
    let falls = body.len() > 1
        && lengths.windows(2).all(|pair| pair[0] == pair[1] + 1)
        && lengths[body.len() - 1] <= 1;
    if rises || (falls && lengths[0] == body.len()) {
        // The row that would be empty without a diagonal may have been left out.
        let diagonal = |row: &MatrixRow| row.entries[if rises { row.entries.len() - 1 } else { 0 }];
        let first_name = column_names.and_then(|names| names.first());
        let lacks_row = match (&body[0].name, column_names) {
            (_, Some(names)) if names.len() > body.len() => true,
            (Some(name), Some(names)) => names.get(1) == Some(name),
            _ => {
                context.reading.kind == Kind::Distances
                    && body.iter().any(|row| diagonal(row) != 0.0)
            }
        };
        if lacks_row {
            let name = if rises {
                first_name
            } else {
                column_names.and_then(|names| names.last())
            };
            let empty = MatrixRow {
                line: body[0].line,
                name: name.cloned(),
                entries: Vec::new(),
            };
            body.insert(if rises { 0 } else { body.len() }, empty);
        } else if body.iter().any(|row| diagonal(row) != diagonal(&body[0])) {
            context.note("the triangle is taken to include the diagonal");
        }
    }
    if falls {
        let order = body.len();
        for row in body {
            row.entries
                .splice(..0, vec![f64::NAN; order.saturating_sub(row.entries.len())]);
        }
    }
}

fn assemble(body: Vec<MatrixRow>, places: Option<&[usize]>) -> Result<Array2<f64>> {
    let order = body.len();
    let widest = body
        .iter()
        .max_by_key(|row| row.entries.len())
        .expect("there are rows");
    let width = widest.entries.len();
    let is_rectangle = body.iter().all(|row| row.entries.len() == width);
    if width > order || width + 1 < order || (is_rectangle && width != order) {
        let mut error = malformed(format!(
            "the matrix is not square: it has {order} rows, and {width} entries in a row"
        ));
        if (2..=3).contains(&width) {
            error = error.or(Choice::Format(Format::Edges), "if the rows are edges");
        }
        return Err(if is_rectangle {
            error
        } else {
            error.at(widest.line)
        });
    }
    let mut matrix = symmetric::unfilled(order)?;
    for (i, row) in body.into_iter().enumerate() {
        for (j, entry) in row.entries.into_iter().enumerate() {
            matrix[[i, places.map_or(j, |places| places[j])]] = entry;
        }
    }
    Ok(matrix)
}
