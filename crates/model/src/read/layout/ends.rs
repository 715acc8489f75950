//! Which columns of an edge list hold the ends and the weight.

use super::survey::{Role, Survey};
use super::vocabulary::{WEIGHTS, named_ends, names_ids, names_pair};
use crate::read::graph::ids::as_number;
use crate::read::prelude::*;
use crate::read::table::columns;
use crate::read::table::preamble::Declared;

pub(super) fn find(
    survey: &Survey,
    declared: &Declared,
    layout: &mut TableLayout,
    context: &mut Context,
) -> Result<()> {
    let (header, rows) = (survey.header.as_ref(), &survey.sample.rows);
    let has_blanks =
        |row: &&Row| row.len() > 3 && row.has_dictionary() && !survey.sample.is_delimited;
    if let Some(row) = rows.iter().find(has_blanks) {
        bail_at!(
            row.line,
            "the names hold blanks, so the ends cannot be told apart; write the list with another separator"
        );
    }
    if !rows.is_empty() && rows.iter().all(|row| row.get(0).ends_with(b":")) {
        bail!("lists of neighbours after a colon are not read; write one edge to a line");
    }
    let width = header.map_or(0, Row::width).max(survey.sample.width).max(2);
    let has_dictionaries = rows.iter().any(Row::has_dictionary);
    let named = (0..width).find(|&column| is_among(survey.name(column), WEIGHTS));
    let choice = context.reading.columns.as_deref();
    let chosen = choice.map(|choice| columns::resolve(choice, header, width));
    let (ends, weight) = match chosen.transpose()?.as_deref() {
        Some(&[u, v]) => ([u, v], named.filter(|&weight| weight != u && weight != v)),
        Some(&[u, v, weight]) => ([u, v], Some(weight)),
        Some(_) => bail!("the columns of an edge list are its two ends and, if wanted, its weight"),
        None if declared.is_konect => ([0, 1], (width > 2).then_some(2)),
        None => evident(survey, width, named, context)?,
    };
    if (width > 2 && !has_dictionaries) || header.is_some_and(|header| named_ends(header).is_none())
    {
        let [first, second] = ends.map(|end| called(end, header));
        let weights =
            weight.map(|weight| format!(", and the weight is column {}", called(weight, header)));
        context.note(format!(
            "the ends are columns {first} and {second}{}",
            weights.unwrap_or_default()
        ));
        survey.note_unused(&Vec::from_iter(ends.into_iter().chain(weight)), context);
    }
    // Among plain edges, a row may have a weight or a dictionary.
    let weight = weight.or((width == 2 || (width == 3 && has_dictionaries)).then_some(2));
    layout.width = width;
    (layout.ends, layout.weights) = (Columns::from_iter(ends), Columns::from_iter(weight));
    if context.reading.kind == Kind::Bipartite
        && declared.orientation == Orientation::Undirected
        && context.is_first
    {
        context.reading.sides.get_or_insert(Sides::Shared);
    }
    Ok(())
}

fn evident(
    survey: &Survey,
    width: usize,
    named: Option<usize>,
    context: &mut Context,
) -> Result<([usize; 2], Option<usize>)> {
    let (header, sample) = (survey.header.as_ref(), &survey.sample);
    let role = |column: usize| survey.roles.get(column);
    let is_open = |&column: &usize| !matches!(role(column), Some(Role::Index | Role::Empty));
    let open = Vec::from_iter((0..width).filter(is_open));
    let is_numeric = |column| matches!(role(column), Some(Role::Data | Role::Total));
    let doubt = |purpose| {
        let known = listed((0..width).map(|column| called(column, header)));
        ambiguous!("the table has the columns {known}").or(Choice::EdgeColumns, purpose)
    };
    if let Some(ends) = header.and_then(named_ends) {
        let may_weigh =
            |&c: &usize| !ends.contains(&c) && is_numeric(c) && !names_ids(survey.name(c));
        let other = open.iter().copied().find(may_weigh);
        let weight = named.or(other.filter(|&column| open.len() == 3 && column > open[0]));
        let needs_weight = matches!(context.reading.kind, Kind::Similarity | Kind::Distances);
        return match (weight, other) {
            (None, Some(_)) if needs_weight => context
                .doubt(doubt("to pick the weight"))
                .map(|()| (ends, None)),
            _ => Ok((ends, weight)),
        };
    }
    // The third of three numeric columns may be a weight, or an end after a column of ids.
    let ends_in_weight = |u, v, third| {
        (sample.rows.iter()).any(|row| as_number(row.get(third)).is_none())
            || sample.is_text(u)
            || names_pair(survey.name(u), survey.name(v))
    };
    match open[..] {
        [u, v] => Ok(([u, v], None)),
        // NetworkX follows each edge with a dictionary.
        _ if width == 2 || sample.rows.iter().all(Row::has_dictionary) => Ok(([0, 1], None)),
        [u, v, third]
            if is_numeric(third) && named.map_or(ends_in_weight(u, v, third), |w| w == third) =>
        {
            Ok(([u, v], Some(third)))
        }
        _ => {
            Err(doubt("to pick an edge's ends")
                .or(Choice::Format(Format::Matrix), "if it is a matrix"))
        }
    }
}
