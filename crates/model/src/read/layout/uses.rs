//! Puts the columns of a surveyed table to their uses, which completes its layout.

use super::sample::{Purpose, are_distinct};
use super::survey::{Role, Survey};
use super::vocabulary::names_ids;
use super::{ends, shape};
use crate::read::prelude::*;
use crate::read::table::columns;
use crate::read::table::preamble::Declared;

/// The layout of the table that `rows` start. The reading gets its format, and its kind if that is open.
pub(crate) fn detect(rows: &mut Rows, context: &mut Context) -> Result<(Survey, TableLayout)> {
    let (declared, notes) = (Declared::of(rows), context.notes.len());
    if context.reading.format == Some(Format::Edges)
        || (declared.is_known
            && context.reading.columns.is_none()
            && context.reading.format.is_none())
    {
        context.expect_network()?;
    }
    let (survey, mut layout) = Survey::new(rows, Purpose::of(context.reading.kind), context)?;
    let format = match context.reading.format {
        Some(Format::Edges) => Format::Edges,
        None if shape::is_list(&survey, &declared, &context.reading)? => Format::Edges,
        _ => Format::Matrix,
    };
    context.reading.format = Some(format);
    match (format, context.reading.kind) {
        // The lines above a list of edges follow other rules than those above points.
        (Format::Edges, Kind::Points) => {
            context.notes.truncate(notes);
            return detect(rows, context);
        }
        (Format::Edges, _) => ends::find(&survey, &declared, &mut layout, context)?,
        (_, Kind::Points) => points(&survey, &mut layout, context)?,
        _ => matrix(&survey, &mut layout, context),
    }
    let is_used = |column: &usize| {
        layout.values.contains(column)
            || layout.ends.contains(column)
            || layout.weights.contains(column)
            || layout.demands.contains(column)
    };
    let may_be_meant =
        |(column, _): &&(usize, usize)| is_used(column) || context.reading.columns.is_none();
    if let Some(&(column, line)) = context.uncalculated.iter().find(may_be_meant) {
        let column = called(column, survey.header.as_ref());
        context.doubt(malformed!(
            "the formula in column {column} was never calculated; open the workbook in a spreadsheet and save it"
        ).at(line).or_if(context.reading.kind == Kind::Points, Choice::AnyColumns, "to do without this column"))?;
    }
    Ok((survey, layout))
}

fn points(survey: &Survey, layout: &mut TableLayout, context: &mut Context) -> Result<()> {
    let (sample, header) = (&survey.sample, survey.header.as_ref());
    if sample.rows.is_empty() {
        bail!("the table has no rows of numbers");
    }
    let is_numeric = |&column: &usize| matches!(survey.roles[column], Role::Data | Role::Empty);
    // Words that all differ are names, and no categories.
    let is_category =
        |&column: &usize| survey.roles[column] == Role::Text && !are_distinct(&sample.rows, column);
    let is_mixed = context.reading.mixed;
    let usual =
        (0..sample.len).filter(|column| is_numeric(column) || (is_mixed && is_category(column)));
    let named;
    [
        layout.values,
        layout.weights,
        layout.demands,
        layout.labels,
        named,
    ] = columns::of_points(&context.reading, header, sample.len, usual.collect())?;
    let has_words = |&column: &usize| {
        is_mixed && (named.contains(&column) || survey.roles[column] == Role::Text)
    };
    layout.categories = layout.values.iter().copied().filter(has_words).collect();
    // A row may lack its last word.
    layout.shortest = sample.width - usize::from(sample.is_text(sample.width - 1));
    let used = [
        &layout.values[..],
        &layout.weights,
        &layout.demands,
        &layout.labels,
    ]
    .concat();
    let is_unused = |column: &usize| *column < sample.len && !used.contains(column);
    let unused = |role| survey.columns(role).into_iter().filter(is_unused);
    let ids = unused(Role::Data).find(|&column| header.is_some() && names_ids(survey.name(column)));
    let (index, texts) = (unused(Role::Index).take(1), unused(Role::Text).take(3));
    let mut names = Vec::from_iter(index.chain(texts).chain(ids));
    // Words name a row better than dates or numbers do.
    let first = &sample.rows[0];
    names.sort_by_key(|&column| !first.get(column).iter().any(u8::is_ascii_alphabetic));
    layout.names = Columns::from_iter(names);
    if header.is_some_and(|header| !header.is_marked) || survey.size.is_some() {
        context.reading.header = Some(true);
    }
    Ok(())
}

/// A matrix may be a triangle, and so have empty columns or grow wider.
fn matrix(survey: &Survey, layout: &mut TableLayout, context: &mut Context) {
    let ids = survey.id_column();
    if ids.is_some() {
        context.note("the first column is taken to name the rows");
    }
    let first = |role| survey.columns(role).first().copied();
    let names = first(Role::Index).or(ids).or(first(Role::Text));
    let is_entry = |&column: &usize| match survey.roles[column] {
        Role::Data => Some(column) != ids,
        Role::Empty => survey.header.is_none() && Some(column) > names,
        _ => false,
    };
    layout.width = survey.roles.len();
    layout.values = (0..layout.width).filter(is_entry).collect();
    layout.names = Columns::from_iter(names);
    survey.note_unused(&[&layout.values[..], &layout.names].concat(), context);
}
