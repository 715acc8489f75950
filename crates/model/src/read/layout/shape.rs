//! Whether a table lists edges or is a matrix.

use ndarray::Array2;

use super::sample::{Purpose, are_whole};
use super::survey::{Role, Survey};
use super::vocabulary::{named_ends, names_ids, network_ends};
use crate::read::prelude::*;
use crate::read::table::preamble::Declared;

pub(super) fn is_list(table: &Survey, declared: &Declared, reading: &Reading) -> Result<bool> {
    let has_dictionaries = table.sample.rows.first().is_some_and(Row::has_dictionary);
    Ok(match Purpose::of(reading.kind) {
        Purpose::Points => {
            reading.columns.is_none() && !reading.mixed && (has_dictionaries || is_network(table)?)
        }
        _ if reading.columns.is_some() || declared.is_konect || has_dictionaries => true,
        _ if matches!(&table.header, Some(header) if heads_edges(table, header)) => true,
        Purpose::Square => is_weighted_list(table),
        _ => !is_adjacency(table, reading.kind),
    })
}

/// Whether an array needs the rules of a table to tell what it is.
pub(crate) fn may_list_edges(array: &Array2<f64>, reading: &Reading) -> bool {
    match (reading.format, Purpose::of(reading.kind)) {
        (Some(format), _) => format == Format::Edges,
        (_, Purpose::Points) => false,
        (_, Purpose::Square) => reading.columns.is_some() || !array.is_square(),
        _ => reading.columns.is_some() || array.ncols() <= 4,
    }
}

/// Whether what was brought as points is two ends and at most a weight.
fn is_network(table: &Survey) -> Result<bool> {
    let (rows, mut numeric) = (&table.sample.rows, table.columns(Role::Data));
    let is_end = |&end: &usize| table.sample.is_text(end) || are_whole(rows, end);
    let named = table.header.as_ref().and_then(network_ends);
    if let Some(ends) = named.filter(|ends| ends.iter().all(is_end)) {
        numeric.retain(|&column| !ends.contains(&column) && !names_ids(table.name(column)));
        if numeric.len() <= 1 {
            return Ok(true);
        }
        return Err(ambiguous!("the header names the ends of edges")
            .or(Choice::Format(Format::Edges), "if the file is a network")
            .or(Choice::Format(Format::Matrix), "if its rows are points"));
    }
    let shares_names = |first: usize, second: usize| {
        let names: FxHashSet<_> = rows.iter().map(|row| row.get(first)).collect();
        let is_shared =
            |row: &Row| row.get(first) != row.get(second) && names.contains(row.get(second));
        rows.iter().any(is_shared)
    };
    Ok(match table.columns(Role::Text)[..] {
        // Without numbers below it, a header is not known for one.
        _ if numeric.is_empty() && rows.first().and_then(network_ends).is_some() => true,
        [first, second] => numeric.len() <= 1 && shares_names(first, second),
        _ => false,
    })
}

/// Whether the `header` says that the table lists edges.
fn heads_edges(table: &Survey, header: &Row) -> bool {
    let (sample, rows, columns) = (&table.sample, &table.sample.rows, table.columns(Role::Data));
    let Some(ends) = named_ends(header) else {
        return false;
    };
    // A matrix may have columns called `u` and `v`, but then it has such rows too, or only bits.
    let are_numbers = !ends.iter().any(|&end| sample.is_text(end));
    let is_generic = network_ends(header).is_none();
    let has_bits =
        (header.width() > 2 || is_generic && rows.len() > 3) && sample.are_bits(rows, &ends);
    let is_wide = columns.len() > 4 || (columns.len() > 3 && !are_whole(rows, ends[0]));
    let is_matrix = has_bits
        || (is_generic && (is_wide || (rows.len() > 2 && sample.are_mirrored(rows, &columns))));
    let is_repeated = rows.iter().any(|row| row.get(0) == header.get(ends[0]));
    !(is_repeated || are_numbers && is_matrix)
}

fn is_adjacency(table: &Survey, kind: Kind) -> bool {
    let (sample, rows, columns) = (&table.sample, &table.sample.rows, table.columns(Role::Data));
    let (texts, indices) = (table.columns(Role::Text).len(), table.columns(Role::Index));
    let (are_bits, has_header) = (sample.are_bits(rows, &columns), table.header.is_some());
    let has_even_diagonal =
        || (0..rows.len()).all(|i| rows[i].get(columns[i]) == rows[0].get(columns[0]));
    let is_named = has_header && (!indices.is_empty() || texts == 1);
    let is_symmetric = || sample.are_mirrored(rows, &columns) && (is_named || has_even_diagonal());
    let has_repeats =
        || (1..rows.len()).any(|i| rows[..i].iter().any(|row| row.has_same_cells(&rows[i])));
    let ends_in_bits = || sample.are_bits(rows, &columns[1..]);
    match (columns.len(), texts) {
        (0, _) => false,
        (_, 0) if indices.iter().any(|&column| sample.is_text(column)) => true,
        (1, _) => !indices.is_empty() && texts == 0 && are_bits,
        (_, 2..) => are_bits,
        (2, 1) => are_bits || (has_header && is_symmetric()),
        (2, _) if !are_bits => false,
        (2, _) => {
            rows.len() > 4 || has_header || has_repeats() || (kind == Kind::Graph && is_symmetric())
        }
        // Three columns with ids in the first are as likely edges of weight 1.
        (width @ (3 | 4), _) => {
            let has_ids = table.id_column().is_some() && (width == 4 || has_header);
            are_bits || (has_ids && ends_in_bits()) || is_symmetric() || lists_rows(table)
        }
        (width, _) => {
            ends_in_bits()
                || texts == 1
                || rows.len().abs_diff(width) <= 1
                || (!sample.is_all && width > rows.len())
        }
    }
}

/// Whether the header repeats the names in the first column.
fn lists_rows(table: &Survey) -> bool {
    let mut rows = table.sample.rows.iter().zip(1..);
    table.header.is_some()
        && table.sample.rows.len() + 1 == table.sample.width
        && rows.all(|(row, column)| table.name(column) == row.get(0))
}

fn is_weighted_list(table: &Survey) -> bool {
    let (sample, rows, columns) = (&table.sample, &table.sample.rows, table.columns(Role::Data));
    let is_id = |row, column| matches!(sample.number(row, column), Some(id) if id.fract() == 0.0);
    match (table.columns(Role::Text).len(), &columns[..]) {
        (2.., _) => columns.len() <= 1 || columns.len() + 1 < rows.len().min(5),
        // As many rows as columns are a matrix.
        _ if rows.len() == columns.len() || sample.is_ragged || lists_rows(table) => false,
        (0, &[u, v] | &[u, v, _]) => rows.iter().all(|row| is_id(row, u) && is_id(row, v)),
        _ => false,
    }
}
