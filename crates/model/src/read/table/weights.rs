//! A table of `item,number`, with the items by name: weights or demands.

use super::body::Table;
use super::directory::Directory;
use crate::read::graph::vertex_weights::amount;
use crate::read::layout::sample::Purpose;
use crate::read::layout::survey::{Role, Survey};
use crate::read::layout::vocabulary::names_total;
use crate::read::prelude::*;

/// The numbers in `rows` for the items of `dataset`, and notes on them. The nouns are for an item and its number.
pub(crate) fn read(
    mut rows: Rows,
    dataset: &Dataset,
    [item, noun]: [&str; 2],
    mut context: Context,
) -> Result<(Vec<f64>, Vec<Note>)> {
    context.reading.decimal = context.reading.decimal.or(dataset.reading.decimal);
    let (survey, layout) = Survey::new(&mut rows, Purpose::Points, &mut context)?;
    let (vertices, [key, column]) = (Directory::new(dataset), columns(&survey, [item, noun])?);
    survey.note_unused(&[key, column], &mut context);
    let what = format!("the {item}'s {noun}");
    let mut table = Table::with(rows, layout, Some(survey));
    let (mut reals, mut row) = (vec![None; dataset.names.count()], Row::default());
    while table.next(&mut row, &mut context)? {
        let name = row.get(key);
        let fault = match vertices.find(&text(name)) {
            _ if row.width() > table.layout.width => {
                "the row has more cells than the others".into()
            }
            Ok(Some(v)) if reals[v].is_some() => format!("{} has a {noun} already", shown(name)),
            Ok(Some(v)) => {
                reals[v] = Some(amount(row.get(column), table.notation, &what).at(row.line)?);
                continue;
            }
            Ok(None) => continue,
            _ if names_total(name) => {
                table.layout.lines.insert(row.line, LineRole::Total);
                continue;
            }
            _ => format!("no {item} is called {}", shown(name)),
        };
        bail_at!(row.line, "{fault}");
    }
    if let Some(v) = reals.iter().position(Option::is_none) {
        let name = shown(&*dataset.names.get(v));
        bail!("the {item} {name} has no {noun}");
    }
    table.close(&mut context);
    (context.notes.iter_mut())
        .for_each(|note| note.message.insert_str(0, &format!("in the {noun}s, ")));
    Ok((reals.into_iter().flatten().collect(), context.notes))
}

/// The columns of the items and of their numbers.
fn columns(survey: &Survey, [item, noun]: [&str; 2]) -> Result<[usize; 2]> {
    let mut filled = survey.filled();
    if filled.len() > 2 {
        filled.retain(|&column| survey.roles[column] != Role::Index);
    }
    let named = (filled.iter()).position(|&column| {
        is_among(
            survey.name(column),
            &format!("{noun} {noun}s {}", String::from_iter(noun.chars().take(1))),
        )
    });
    match (named, &filled[..]) {
        (Some(0), &[column, key]) | (None, &[key, column]) => Ok([key, column]),
        (Some(place @ 1..), _) => Ok([filled[0], filled[place]]),
        (_, [] | [_]) => Err(malformed!("expected rows of each {item} and its {noun}")),
        _ => Err(ambiguous!(
            "the table has {} columns; put each {item} first, and call the one with the {noun}s `{noun}`",
            filled.len()
        )),
    }
}
