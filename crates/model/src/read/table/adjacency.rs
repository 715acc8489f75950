//! Graphs given as matrices: adjacency matrices, and the 0/1 matrices of bipartite graphs.

use super::entries::{Entries, reordering};
use super::layout::Table;
use crate::read::dataset::{Context, Dataset};
use crate::read::error::{Choice, Result, malformed, within};
use crate::read::graph::edge_set::{EdgeSet, Orientation};
use crate::{Format, Kind, Names, limits};

pub(crate) fn read(table: Table, mut context: Context) -> Result<Dataset> {
    let mut entries = Entries::of_matrix(table, &mut context);
    let column_names = entries.column_names();
    let mut width = column_names.as_ref().map(Vec::len);
    let mut edges = EdgeSet::new(&context.reading);
    let (mut row_names, mut height) = (Vec::new(), 0);
    while entries.next(&mut context)? {
        row_names.extend(entries.row_name());
        let width = *width.get_or_insert(entries.values.len());
        add_row(height, &entries.values, width, &mut edges)
            .map_err(|error| error.at(entries.row.line))?;
        height = within(height + 1, limits::VERTICES, "rows")?;
    }
    let width = width
        .filter(|&width| width > 0 && height > 0)
        .ok_or_else(|| malformed("the table holds no numbers"))?;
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
            "an adjacency matrix is square, but this has {height} rows and {width} columns"
        ))
        .or(Choice::Format(Format::Edges), "for an edge list")
        .or(
            Choice::Kind(Kind::Bipartite),
            "if its rows and columns are two sides",
        ));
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
