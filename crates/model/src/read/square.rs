//! Similarity and distance matrices: whole, as a triangle, or entry by entry.

use ndarray::Array2;

use super::error::{Result, malformed, shown, too_large, within};
use super::matrix_layout::{Layout, reordering};
use super::rows::{Row, Rows};
use super::{Context, Dataset};
use crate::{Data, Kind, Names, limits};

/// Mirror entries this close, relative to their size, differ by rounding (in single precision).
const ROUNDING: f64 = 1e-6;

struct MatrixRow {
    line: usize,
    name: Option<String>,
    entries: Vec<f64>,
}

pub(super) fn read(mut rows: Rows, mut context: Context) -> Result<Dataset> {
    let size_lines = usize::from(has_size_line(&rows));
    context.pass_over(&mut rows, size_lines);
    let layout = Layout::settle(&mut rows, &mut context)?;
    let mut body = read_body(&mut rows, &layout)?;
    let mut column_names = layout.column_names();
    if column_names.is_none() && context.reading.header.is_none() && starts_with_ids(&body) {
        let header = body.remove(0);
        context.note(format!("line {} is taken to name the columns", header.line));
        column_names = Some(header.entries.iter().map(f64::to_string).collect());
    }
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
    finish(
        matrix,
        names.unwrap_or(Names::Counted(order)),
        false,
        context,
    )
}

/// Whether the first line gives the size, as PHYLIP writes it, rather than the tip of a triangle.
fn has_size_line(rows: &Rows) -> bool {
    let sizes = rows.sample.front().and_then(Row::wholes);
    match (sizes.as_deref(), rows.sample.get(1)) {
        (Some(&[order]), Some(next)) => order > 1 && (next.len() != 2 || rows.is_text_column(0)),
        (Some(&[order, again]), Some(next)) => order == again && order > 2 && next.len() >= order,
        _ => false,
    }
}

/// The remaining rows, of which there is at least one.
fn read_body(rows: &mut Rows, layout: &Layout) -> Result<Vec<MatrixRow>> {
    let (mut row, mut body) = (Row::default(), Vec::new());
    while rows.next(&mut row)? {
        let (line, mut entries) = (row.line, Vec::with_capacity(row.len()));
        let name = layout.split(&row, &mut entries)?;
        let size = entries.len().max(body.len() + 1);
        within(size, limits::MATRIX_ORDER, "items in a matrix").map_err(|error| error.at(line))?;
        body.push(MatrixRow {
            line,
            name,
            entries,
        });
    }
    if body.is_empty() {
        return Err(malformed("the matrix has a header but no rows"));
    }
    Ok(body)
}

/// Whether there is one row too many, and the first counts the columns as pandas writes it.
fn starts_with_ids(body: &[MatrixRow]) -> bool {
    let first = &body[0].entries;
    let counts = first.iter().all(|id| id.fract() == 0.0) && first.is_sorted_by(|a, b| a < b);
    counts && body.len() > 2 && body.iter().all(|row| row.entries.len() + 1 == body.len())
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
        let message = format!(
            "the matrix is not square: it has {order} rows, and {width} entries in a row{}",
            list_advice(width)
        );
        return Err(if is_rectangle {
            malformed(message)
        } else {
            malformed(message).at(widest.line)
        });
    }
    let mut matrix = unfilled(order)?;
    for (i, row) in body.into_iter().enumerate() {
        for (j, entry) in row.entries.into_iter().enumerate() {
            matrix[[i, places.map_or(j, |places| places[j])]] = entry;
        }
    }
    Ok(matrix)
}

fn list_advice(width: usize) -> &'static str {
    if (2..=3).contains(&width) {
        "; if the rows are edges, pass --format edges"
    } else {
        ""
    }
}

fn unfilled(order: usize) -> Result<Array2<f64>> {
    within(order, limits::MATRIX_ORDER, "items in a matrix")?;
    let mut entries = Vec::new();
    entries
        .try_reserve_exact(order * order)
        .map_err(|_| too_large(format!("a matrix of {order} items does not fit in memory")))?;
    entries.resize(order * order, f64::NAN);
    Ok(Array2::from_shape_vec((order, order), entries).expect("the length is the order squared"))
}

/// The matrix of a weighted edge list, in which a pair that is not listed has similarity 0.
pub(super) fn from_entries(
    places: &[[u32; 2]],
    weights: &[f64],
    names: Names,
    context: Context,
) -> Result<Dataset> {
    let mut matrix = unfilled(names.count())?;
    for (&[i, j], &weight) in places.iter().zip(weights) {
        let (i, j) = (i as usize, j as usize);
        let earlier = std::mem::replace(&mut matrix[[i, j]], weight);
        if !earlier.is_nan() && earlier != weight {
            return Err(malformed(format!(
                "{} is given twice, as {earlier} and as {weight}",
                entry(&names, i, j)
            )));
        }
    }
    finish(matrix, names, true, context)
}

fn entry(names: &Names, i: usize, j: usize) -> String {
    format!(
        "the entry ({}, {})",
        shown(&*names.get(i)),
        shown(&*names.get(j))
    )
}

/// Whether two mirror entries differ by no more than rounding, in a matrix with this `largest` entry.
pub(super) fn agree(a: f64, b: f64, largest: f64) -> bool {
    (a - b).abs() <= ROUNDING * a.abs().max(b.abs()).max(ROUNDING * largest)
}

/// Fills in the missing entries (NaN) from their mirrors, and makes the matrix exactly symmetric.
fn finish(
    mut matrix: Array2<f64>,
    names: Names,
    is_listed: bool,
    mut context: Context,
) -> Result<Dataset> {
    let is_distances = context.reading.kind == Kind::Distances;
    let order = matrix.nrows();
    let largest = matrix.fold(0.0, |largest, entry| entry.abs().max(largest));
    let below = || (0..order).flat_map(|i| (0..i).map(move |j| (i, j)));
    // numpy's `triu` and `tril` leave zeros in the other half.
    let is_zero = [
        below().all(|(i, j)| matrix[[i, j]] == 0.0),
        below().all(|(i, j)| matrix[[j, i]] == 0.0),
    ];
    let is_padded = order > 2 && is_zero[0] != is_zero[1];
    if is_padded {
        context.note("one half of the matrix is all zeros, so the other half is mirrored");
    }
    for (i, j) in below() {
        let (low, high) = (matrix[[i, j]], matrix[[j, i]]);
        let value = match (low.is_nan(), high.is_nan()) {
            (true, true) if is_listed && !is_distances => 0.0,
            (true, true) => return Err(malformed(format!("{} is missing", entry(&names, i, j)))),
            (true, false) => high,
            (false, true) => low,
            _ if is_padded => low + high,
            _ if agree(low, high, largest) => low.midpoint(high),
            _ => {
                let (one, other) = (entry(&names, j, i), entry(&names, i, j));
                return Err(malformed(format!(
                    "the matrix is not symmetric: {one} is {high}, but {other} is {low}{}",
                    if is_listed { "" } else { list_advice(order) }
                )));
            }
        };
        if is_distances && value < 0.0 {
            return Err(malformed(format!(
                "{} is {value}, but a distance is not negative",
                entry(&names, i, j)
            )));
        }
        (matrix[[i, j]], matrix[[j, i]]) = (value, value);
    }
    let gaps: Vec<_> = (0..order).filter(|&i| matrix[[i, i]].is_nan()).collect();
    if !is_listed && !is_distances && (1..order).contains(&gaps.len()) {
        return Err(malformed(format!(
            "{} is missing",
            entry(&names, gaps[0], gaps[0])
        )));
    }
    settle_diagonal(&mut matrix, &names, largest, &mut context)?;
    context.finish(
        if is_distances {
            Data::Distances(matrix)
        } else {
            Data::Similarity(matrix)
        },
        names,
        None,
    )
}

fn settle_diagonal(
    matrix: &mut Array2<f64>,
    names: &Names,
    largest: f64,
    context: &mut Context,
) -> Result<()> {
    let mut diagonal = matrix.diag_mut();
    if context.reading.kind == Kind::Distances {
        if let Some(i) = diagonal
            .iter()
            .position(|own| own.abs() > ROUNDING * largest)
        {
            let (entry, own) = (entry(names, i, i), diagonal[i]);
            return Err(malformed(format!(
                "{entry} is {own}, but an item is at distance 0 from itself; for similarities pass --similarity"
            )));
        }
        diagonal.fill(0.0);
    } else if let Some(i) = diagonal.iter().position(|own| own.is_nan()) {
        context.note(format!(
            "{} is not given; such entries of the diagonal count as 0",
            entry(names, i, i)
        ));
        diagonal.mapv_inplace(|own| if own.is_nan() { 0.0 } else { own });
    }
    Ok(())
}
