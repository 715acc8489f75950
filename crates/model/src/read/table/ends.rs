//! Which columns of an edge list hold the ends and the weight.

use super::columns::{self, called};
use super::layout::{Role, Table};
use super::row::Row;
use super::vocabulary::{WEIGHTS, named_ends};
use crate::read::dataset::Context;
use crate::read::error::{Choice, Result, ambiguous, listed, malformed};
use crate::read::graph::ids::as_number;
use crate::read::text::cells::is_one_of;
use crate::{Format, Kind};

pub(super) struct Layout {
    pub(super) ends: [usize; 2],
    pub(super) weight: Option<usize>,
    /// The number of cells that a row should not exceed.
    pub(super) width: usize,
}

pub(super) fn find(table: &Table, is_konect: bool, context: &mut Context) -> Result<Layout> {
    let header = table.header.as_ref();
    let has_blanks = |row: &&Row| row.len() > 3 && row.has_dictionary();
    if let Some(row) = table
        .sample
        .rows
        .iter()
        .find(has_blanks)
        .filter(|_| !table.sample.is_delimited)
    {
        let message = "the names hold blanks, so the ends cannot be told apart; write the list with another separator";
        return Err(malformed(message).at(row.line));
    }
    let width = header.map_or(0, Row::width).max(table.sample.width).max(2);
    let named_weight = (0..width).find(|&column| {
        table
            .name(column)
            .is_some_and(|name| is_one_of(name, &WEIGHTS))
    });
    let (ends, weight) = match &context.reading.columns {
        Some(choice) => match columns::resolve(choice, header, width)?[..] {
            [first, second] => (
                [first, second],
                named_weight.filter(|&weight| weight != first && weight != second),
            ),
            [first, second, weight] => ([first, second], Some(weight)),
            _ => {
                return Err(malformed(
                    "the columns of an edge list are its two ends and, if wanted, its weight",
                ));
            }
        },
        None if is_konect => ([0, 1], (width > 2).then_some(2)),
        None => evident(table, width, named_weight, context)?,
    };
    let has_dictionaries = table.sample.rows.iter().any(Row::has_dictionary);
    if (width > 2 && !has_dictionaries) || header.is_some_and(|header| named_ends(header).is_none())
    {
        let [first, second] = ends.map(|end| called(end, header));
        let weights =
            weight.map(|weight| format!(", and the weight is column {}", called(weight, header)));
        context.note(format!(
            "the ends are columns {first} and {second}{}",
            weights.unwrap_or_default()
        ));
        table.note_unused(
            |column| column >= width || ends.contains(&column) || weight == Some(column),
            context,
        );
    }
    // KONECT leaves out weights of 1 and unknown times.
    let width = if is_konect { 4 } else { width };
    Ok(Layout {
        ends,
        weight,
        width,
    })
}

fn evident(
    table: &Table,
    width: usize,
    named_weight: Option<usize>,
    context: &mut Context,
) -> Result<([usize; 2], Option<usize>)> {
    let header = table.header.as_ref();
    let is_open =
        |&column: &usize| !matches!(table.roles.get(column), Some(Role::Index | Role::Empty));
    let open: Vec<_> = (0..width).filter(is_open).collect();
    let is_numeric =
        |column: &usize| matches!(table.roles.get(*column), Some(Role::Data | Role::Total));
    let doubt = |purpose| {
        let known = listed((0..width).map(|column| called(column, header)));
        ambiguous(format!("the table has the columns {known}")).or(Choice::EdgeColumns, purpose)
    };
    if let Some(ends) = header.and_then(named_ends) {
        let others: Vec<_> = open
            .iter()
            .copied()
            .filter(|column| !ends.contains(column) && is_numeric(column))
            .collect();
        let third = others
            .first()
            .copied()
            .filter(|&column| open.len() == 3 && column > open[0]);
        let weight = named_weight.or(third);
        let needs_weight = matches!(context.reading.kind, Kind::Similarity | Kind::Distances);
        if needs_weight && weight.is_none() && !others.is_empty() {
            context.doubt(doubt("to pick the weight"), |_| {})?;
        }
        return Ok((ends, weight));
    }
    // NetworkX follows each edge with a dictionary.
    let has_dictionaries = table.sample.rows.iter().all(Row::has_dictionary);
    match open[..] {
        [first, second] => Ok(([first, second], None)),
        _ if width == 2 || has_dictionaries => Ok(([0, 1], None)),
        [first, second, third]
            if is_numeric(&third)
                && named_weight.map_or_else(
                    || ends_in_weight(table, [first, second, third]),
                    |weight| weight == third,
                ) =>
        {
            Ok(([first, second], Some(third)))
        }
        _ => {
            Err(doubt("to pick an edge's ends")
                .or(Choice::Format(Format::Matrix), "if it is a matrix"))
        }
    }
}

/// Whether the third of three numeric columns is a weight, rather than an end after a column of ids.
fn ends_in_weight(table: &Table, [first, second, third]: [usize; 3]) -> bool {
    let has_fractions = table
        .sample
        .rows
        .iter()
        .any(|row| as_number(row.get(third)).is_none());
    // `gene1,gene2`, `node_a,node_b`, or the `0,1` of pandas
    let names_pair = |header: &Row| {
        let [one, other] =
            [first, second].map(|end| header.get(end).split_last().map(|(_, stem)| stem));
        one == other
            && (one.is_some_and(|stem| !stem.is_empty())
                || header.get(first) == b"0"
                || one.is_none())
    };
    has_fractions || table.sample.is_text(first) || table.header.as_ref().is_none_or(names_pair)
}
