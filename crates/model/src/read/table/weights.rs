//! A table of `vertex,weight`, with the vertices by name.

use super::body::Table;
use super::directory::Directory;
use crate::read::graph::vertex_weights::weight;
use crate::read::layout::sample::Purpose;
use crate::read::layout::survey::{Role, Survey};
use crate::read::layout::vocabulary::names_total;
use crate::read::prelude::*;

/// The weights in `rows` for the vertices of `dataset`, and notes on them.
pub(crate) fn read(
    mut rows: Rows,
    dataset: &Dataset,
    mut context: Context,
) -> Result<(Vec<f64>, Vec<Note>)> {
    context.reading.decimal = context.reading.decimal.or(dataset.reading.decimal);
    let (survey, layout) = Survey::new(&mut rows, Purpose::Points, &mut context)?;
    let (vertices, [key, column]) = (Directory::new(dataset), columns(&survey)?);
    survey.note_unused(&[key, column], &mut context);
    let mut table = Table::with(rows, layout, Some(survey));
    let (mut reals, mut row) = (vec![None; dataset.names.count()], Row::default());
    while table.next(&mut row, &mut context)? {
        let name = row.get(key);
        let fault = match vertices.find(&text(name)) {
            _ if row.width() > table.layout.width => {
                "the row has more cells than the others".into()
            }
            Ok(Some(v)) if reals[v].is_some() => format!("{} has a weight already", shown(name)),
            Ok(Some(v)) => {
                reals[v] = Some(weight(row.get(column), table.notation).at(row.line)?);
                continue;
            }
            _ if names_total(name) => {
                table.layout.lines.insert(row.line, LineRole::Total);
                continue;
            }
            _ => format!("the graph has no vertex called {}", shown(name)),
        };
        bail_at!(row.line, "{fault}");
    }
    if let Some(v) = reals.iter().position(Option::is_none) {
        let name = shown(&*dataset.names.get(v));
        bail!("the vertex {name} has no weight");
    }
    table.close(&mut context);
    (context.notes.iter_mut()).for_each(|note| note.message.insert_str(0, "in the weights, "));
    Ok((reals.into_iter().flatten().collect(), context.notes))
}

/// The columns of the vertices and of the weights.
fn columns(survey: &Survey) -> Result<[usize; 2]> {
    let mut filled = survey.filled();
    if filled.len() > 2 {
        filled.retain(|&column| survey.roles[column] != Role::Index);
    }
    let named =
        (filled.iter()).position(|&column| is_among(survey.name(column), "weight weights w"));
    match (named, &filled[..]) {
        (Some(0), &[column, key]) | (None, &[key, column]) => Ok([key, column]),
        (Some(place @ 1..), _) => Ok([filled[0], filled[place]]),
        (_, [] | [_]) => Err(malformed!("expected rows of a vertex and its weight")),
        _ => Err(ambiguous!(
            "the table has {} columns; put the vertices first, and call the one with the weights `weight`",
            filled.len()
        )),
    }
}
