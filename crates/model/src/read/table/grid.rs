//! Tables that are matrices: of a graph, or of similarities and distances, whole or as a triangle.

use super::body::Table;
use crate::read::matrix::{self, Headings, Pattern, not_square};
use crate::read::prelude::*;
use crate::read::symmetric::{check_order, unfilled};

/// Hands each row's entries to `add`, with the number of columns that the header names.
fn read_rows(
    mut table: Table,
    context: &mut Context,
    mut add: impl FnMut(&[f64], Option<usize>) -> Result<()>,
) -> Result<Headings> {
    let (mut row, mut values, mut names, mut columns) =
        (Row::default(), Vec::new(), Vec::new(), None);
    let mut has_numbers = false;
    while table.next_values(&mut row, &mut values, context)? {
        if let (Some(header), None) = (&table.header, &columns) {
            let known = table.layout.values.iter().copied();
            let known = known.filter(|&column| column < header.width());
            let all = known.chain(table.layout.width..header.width());
            columns = Some(Vec::from_iter(all.map(|column| text(header.get(column)))));
        }
        let naming = table.layout.names.first();
        names.extend(naming.map(|&column| text(row.get(column))));
        has_numbers |= !values.is_empty();
        add(&values, columns.as_ref().map(Vec::len)).at(row.line)?;
    }
    table.close(context);
    match has_numbers {
        true => Ok([names, columns.unwrap_or_default()]),
        false => Err(malformed!("the table holds no numbers")),
    }
}

pub(crate) fn read_pattern(table: Table, mut context: Context) -> Result<Dataset> {
    let mut pattern = Pattern::new(0, &context);
    let headings = read_rows(table, &mut context, |values, named| {
        if pattern.shape[0] == 0 {
            pattern.shape[1] = named.unwrap_or(values.len());
        }
        pattern.push(values)
    })?;
    pattern.finish(headings, context)
}

pub(crate) fn read_square(table: Table, mut context: Context) -> Result<Dataset> {
    let mut rows = Vec::new();
    let mut headings = read_rows(table, &mut context, |values, _| {
        let size = check_order(values.len().max(rows.len() + 1))?;
        let mut entries = reserved(values.len(), format_args!("a matrix of {size} items"))?;
        entries.extend_from_slice(values);
        rows.push(entries);
        Ok(())
    })?;
    complete_triangle(&mut rows, &mut headings, &mut context);
    let (height, width) = (rows.len(), rows.iter().map(Vec::len).max().unwrap_or(0));
    let is_rectangle = rows.iter().all(|row| row.len() == width);
    if !is_rectangle && !(width..=width + 1).contains(&height) {
        return Err(not_square([height, width], &context));
    }
    let mut values = unfilled([height, if is_rectangle { width } else { height }])?;
    for (mut row, entries) in values.rows_mut().into_iter().zip(rows) {
        zip(&mut row, entries).for_each(|(cell, entry)| *cell = entry);
    }
    matrix::dense(values, headings, context)
}

/// Brings each way of writing a triangle to one row for each item, with entries in their columns.
fn complete_triangle(
    rows: &mut Vec<Vec<f64>>,
    [names, columns]: &mut Headings,
    context: &mut Context,
) {
    let (count, lengths) = (rows.len(), Vec::from_iter(rows.iter().map(Vec::len)));
    let rises = lengths.iter().copied().eq(1..=count);
    let falls = count > 1 && lengths.is_sorted_by(|a, b| *a == b + 1) && lengths[count - 1] <= 1;
    if rises || (falls && lengths[0] == count) {
        let on_diagonal = |row: &Vec<f64>| row[if rises { row.len() - 1 } else { 0 }];
        let diagonal = Vec::from_iter(rows.iter().map(on_diagonal));
        // The row that would be empty without a diagonal may have been left out.
        let lacks_row = match (names.first(), &columns[..]) {
            _ if columns.len() > count => true,
            (Some(name), [_, others @ ..]) => others.first() == Some(name),
            _ => {
                context.reading.kind == Kind::Distances
                    && diagonal.iter().any(|&entry| entry != 0.0)
            }
        };
        if lacks_row {
            let place = if rises { 0 } else { count };
            let name = if rises {
                columns.first()
            } else {
                columns.last()
            };
            rows.insert(place, Vec::new());
            name.filter(|_| !names.is_empty())
                .inspect(|&name| names.insert(place, name.clone()));
        } else if diagonal.iter().any(|&entry| entry != diagonal[0]) {
            context.note("the triangle is taken to include the diagonal");
        }
    }
    let order = rows.len();
    for row in rows.iter_mut().filter(|_| falls) {
        row.splice(..0, vec![f64::NAN; order.saturating_sub(row.len())]);
    }
}
