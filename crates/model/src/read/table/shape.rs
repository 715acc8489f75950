//! Whether a table lists edges or is a matrix.

use rustc_hash::FxHashSet;

use super::edge_list::Declared;
use super::layout::{Role, Table};
use super::row::Row;
use super::sample::{Purpose, are_whole};
use super::vocabulary::{named_ends, network_ends};
use crate::{Format, Kind, Reading};

pub(crate) fn of(table: &Table, reading: &Reading) -> Format {
    let is_list = match Purpose::of(reading.kind) {
        Purpose::Points => reading.columns.is_none() && is_network(table),
        _ if reading.columns.is_some() || announces_edges(table) => true,
        Purpose::Square => is_weighted_list(table),
        _ => !is_adjacency(table, reading.kind),
    };
    if is_list {
        Format::Edges
    } else {
        Format::Matrix
    }
}

fn has_dictionaries(table: &Table) -> bool {
    table.sample.rows.first().is_some_and(Row::has_dictionary)
}

/// Whether what was brought as points is two ends and at most a weight.
fn is_network(table: &Table) -> bool {
    let (rows, texts) = (
        &table.sample.rows,
        Vec::from_iter(table.columns(Role::Text)),
    );
    let numeric = table.columns(Role::Data);
    let is_end = |&end: &usize| table.sample.is_text(end) || are_whole(rows, end);
    let shares_names = |first: usize, second: usize| {
        let names: FxHashSet<_> = rows.iter().map(|row| row.get(first)).collect();
        rows.iter()
            .any(|row| row.get(first) != row.get(second) && names.contains(row.get(second)))
    };
    match (table.header.as_ref().and_then(network_ends), &texts[..]) {
        _ if Declared::of(table).is_known || has_dictionaries(table) => true,
        (Some(ends), _) => {
            ends.iter().all(is_end) && numeric.filter(|column| !ends.contains(column)).count() <= 1
        }
        (None, &[first, second]) => numeric.count() <= 1 && shares_names(first, second),
        _ => false,
    }
}

/// Whether the table's comments or header say that it lists edges.
fn announces_edges(table: &Table) -> bool {
    let (sample, rows) = (&table.sample, &table.sample.rows);
    let heads_edges = |header: &Row| {
        // A matrix may have columns called `u` and `v`, but then it has such rows too, or only bits.
        named_ends(header).is_some_and(|ends| {
            let are_numbers = ends.iter().all(|&end| !sample.is_text(end));
            let has_bits = (header.width() > 2 || network_ends(header).is_none() && rows.len() > 3)
                && are_numbers
                && sample.are_bits(rows, &ends);
            let is_generic = network_ends(header).is_none() && are_numbers && {
                let columns = Vec::from_iter(table.columns(Role::Data));
                (columns.len() > 3 && !are_whole(rows, ends[0]))
                    || columns.len() > 4
                    || (rows.len() > 2 && sample.are_mirrored(rows, &columns))
            };
            let names_row = rows.iter().any(|row| row.get(0) == header.get(ends[0]));
            !has_bits && !is_generic && !names_row
        })
    };
    Declared::of(table).is_konect
        || has_dictionaries(table)
        || table.header.as_ref().is_some_and(heads_edges)
}

fn is_adjacency(table: &Table, kind: Kind) -> bool {
    let (sample, rows) = (&table.sample, &table.sample.rows);
    let columns = Vec::from_iter(table.columns(Role::Data));
    let (width, texts) = (columns.len(), table.columns(Role::Text).count());
    let has_index = table.columns(Role::Index).next().is_some();
    let are_bits = sample.are_bits(rows, &columns);
    let has_even_diagonal =
        || (0..rows.len()).all(|i| rows[i].get(columns[i]) == rows[0].get(columns[0]));
    let is_symmetric = || {
        sample.are_mirrored(rows, &columns)
            && (table.header.is_some() && (has_index || texts == 1) || has_even_diagonal())
    };
    let has_named_rows = table
        .columns(Role::Index)
        .any(|column| sample.is_text(column));
    let has_repeats =
        || (1..rows.len()).any(|i| rows[..i].iter().any(|row| row.has_same_cells(&rows[i])));
    match (width, texts) {
        (0, _) => false,
        (_, 0) if has_named_rows => true,
        (1, _) => has_index && texts == 0 && are_bits,
        (_, 2..) => are_bits,
        (2, 1) => are_bits || (table.header.is_some() && is_symmetric()),
        (2, _) => {
            let is_long = rows.len() > 4 || table.header.is_some() || has_repeats();
            are_bits && (is_long || (kind == Kind::Graph && is_symmetric()))
        }
        // Three columns with ids in the first are as likely edges of weight 1.
        (3 | 4, _) => {
            are_bits
                || (table.id_column().is_some()
                    && (width == 4 || table.header.is_some())
                    && sample.are_bits(rows, &columns[1..]))
                || is_symmetric()
                || lists_rows(table)
        }
        _ => {
            sample.are_bits(rows, &columns[1..])
                || texts == 1
                || rows.len().abs_diff(width) <= 1
                || (!sample.is_all && width > rows.len())
        }
    }
}

/// Whether the header repeats the names in the first column.
fn lists_rows(table: &Table) -> bool {
    let mut rows = table.sample.rows.iter().zip(1..);
    table.sample.rows.len() + 1 == table.sample.width
        && rows.all(|(row, column)| table.name(column) == Some(row.get(0)))
}

fn is_weighted_list(table: &Table) -> bool {
    let (sample, rows) = (&table.sample, &table.sample.rows);
    let columns = Vec::from_iter(table.columns(Role::Data));
    let is_id = |row: &Row, column| {
        sample
            .number(row, column)
            .is_some_and(|id| id.fract() == 0.0)
    };
    match (table.columns(Role::Text).count(), &columns[..]) {
        (2.., _) => columns.len() <= 1 || columns.len() + 1 < rows.len().min(5),
        // As many rows as columns are a matrix.
        _ if rows.len() == columns.len() || sample.is_ragged || lists_rows(table) => false,
        (0, &[first, second] | &[first, second, _]) => rows
            .iter()
            .all(|row| is_id(row, first) && is_id(row, second)),
        _ => false,
    }
}
