//! Graphs given as matrices: adjacency matrices, and the 0/1 matrices of bipartite graphs.

use rustc_hash::FxHashSet;

use super::cells::whole;
use super::edge_set::{EdgeSet, Orientation};
use super::error::{Result, malformed, within};
use super::matrix_layout::{Layout, reordering};
use super::rows::{Row, Rows};
use super::{Context, Dataset};
use crate::{Kind, Names, limits};

pub(super) fn read(mut rows: Rows, mut context: Context) -> Result<Dataset> {
    if context.reading.header.is_none() && has_numbered_columns(&rows) {
        context.reading.header = Some(true);
    }
    let mut layout = Layout::settle(&mut rows, &mut context)?;
    if layout.words.is_empty() && has_numbered_rows(&rows) {
        context.note("the first column is taken to name the rows");
        layout.words.push(0);
    }
    let column_names = layout.column_names();
    let mut width = column_names.as_ref().map(Vec::len);
    let mut edges = EdgeSet::new(&context.reading);
    let (mut row, mut entries, mut row_names, mut height) =
        (Row::default(), Vec::new(), Vec::new(), 0);
    while rows.next(&mut row)? {
        row_names.extend(layout.split(&row, &mut entries)?);
        let width = *width.get_or_insert(entries.len());
        add_row(height, &entries, width, &mut edges).map_err(|error| error.at(row.line))?;
        height = within(height + 1, limits::VERTICES, "rows")?;
    }
    let width = width.unwrap_or(0);
    let named = |names: Option<Vec<String>>, count| {
        names
            .filter(|names| names.len() == count)
            .and_then(Names::distinct)
            .unwrap_or(Names::Counted(count))
    };
    if context.reading.kind == Kind::Bipartite {
        return edges.finish_sides(
            named(Some(row_names), height),
            named(column_names, width),
            context,
        );
    }
    if height != width {
        return Err(malformed(format!(
            "an adjacency matrix is square, but this has {height} rows and {width} columns; \
             for an edge list pass --format edges, and for two sides look for a biclique"
        )));
    }
    if let Some(order) = column_names
        .as_ref()
        .and_then(|names| reordering(&row_names, names))
    {
        edges
            .ends
            .iter_mut()
            .for_each(|[_, column]| *column = order[*column as usize] as u32);
    }
    let is_triangle =
        edges.ends.iter().all(|[i, j]| i <= j) || edges.ends.iter().all(|[i, j]| i >= j);
    let orientation = if is_triangle {
        Orientation::Unstated
    } else {
        Orientation::Directed
    };
    let names = named(
        if row_names.is_empty() {
            column_names
        } else {
            Some(row_names)
        },
        height,
    );
    edges.finish(names, orientation, context)
}

/// Whether the first row counts the columns, as pandas writes it, above entries of 0 and 1.
fn has_numbered_columns(rows: &Rows) -> bool {
    let numbers = |row: &Row| row.cells().filter_map(whole).collect::<Vec<_>>();
    let counts = |numbers: Vec<usize>| numbers.len() > 2 && numbers.is_sorted_by(|a, b| a < b);
    rows.sample.front().map(numbers).is_some_and(counts) && has_only_bits(rows, 1)
}

/// Whether the first column holds ids, beside entries of 0 and 1.
fn has_numbered_rows(rows: &Rows) -> bool {
    let ids: FxHashSet<_> = rows
        .sample
        .iter()
        .filter_map(|row| whole(row.get(0)))
        .collect();
    ids.len() > 2 && ids.len() == rows.sample.len() && has_only_bits(rows, 0)
}

/// Whether all numbers are 0 or 1, from the row `top` on and past the first column.
fn has_only_bits(rows: &Rows, top: usize) -> bool {
    let cells = rows
        .sample
        .iter()
        .skip(top)
        .flat_map(|row| row.cells().skip(1));
    cells
        .filter_map(|cell| rows.decimal.number(cell))
        .all(|entry| entry == 0.0 || entry == 1.0)
}

fn add_row(index: usize, entries: &[f64], width: usize, edges: &mut EdgeSet) -> Result<()> {
    if entries.len() > width {
        return Err(malformed(format!(
            "the row has {} entries, where the first has {width}",
            entries.len()
        )));
    }
    for column in 0..width {
        match entries.get(column).filter(|entry| !entry.is_nan()) {
            None => {
                return Err(malformed(format!(
                    "entry {} of {width} is missing; write 0 where there is no edge",
                    column + 1
                )));
            }
            Some(0.0) => {}
            Some(&weight) => drop(edges.push([index as u32, column as u32], Some(weight))?),
        }
    }
    Ok(())
}
