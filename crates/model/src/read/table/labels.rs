//! A clustering made elsewhere: one label for each item, in order or by name.

use super::body::Table;
use super::directory::Directory;
use crate::Groups;
use crate::read::layout::sample::{Purpose, are_distinct};
use crate::read::layout::survey::{Role, Survey};
use crate::read::layout::vocabulary::{GAPS, LABELS, names_total};
use crate::read::prelude::*;

/// A clustering as a file of labels gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels {
    /// The groups, in the order of their first items. An item labelled −1 or nothing is in none.
    pub groups: Groups,
    /// What the reader took for granted, in words for the file's owner.
    pub notes: Vec<Note>,
}

/// A label, with the line it is on and the name beside it.
#[derive(Clone)]
struct Entry {
    line: usize,
    key: Option<String>,
    label: String,
}

pub(crate) fn read(mut rows: Rows, dataset: &Dataset, mut context: Context) -> Result<Labels> {
    // What numpy prints has no header, although its brackets make words of numbers.
    let first = rows.peek(rows.preamble.len())?;
    if first.is_some_and(|row| row.get(0).starts_with(b"[")) {
        context.reading.header = Some(false);
    }
    let (survey, layout) = Survey::new(&mut rows, Purpose::Labels, &mut context)?;
    let items = Directory::new(dataset);
    let place = place(&survey, dataset.names.count(), &items)?;
    // The data's own table with a column of labels added need not start with names.
    let has_names = survey.sample.is_text(0) && matches!(dataset.names, Names::Texts(_));
    let may_be_unnamed = survey.sample.width > 2 && !has_names;
    let mut table = Table::with(rows, layout, Some(survey));
    let mut entries = entries(&mut table, place, &mut context)?;
    let empty = Vec::from_iter(table.empty.drain(..).map(|(_, line)| line));
    if table.header.is_none() && starts_with_header(&entries, dataset, empty.len(), &items) {
        let Entry { line, label, .. } = entries.remove(0);
        let label = shown(label);
        context.note(format!("{label} on line {line} is taken for the header"));
    }
    let has_keys = entries.iter().any(|entry| entry.key.is_some());
    let entries = match has_keys.then(|| by_name(&entries, dataset, &items)) {
        Some(Ok(entries)) => entries,
        None => in_order(entries, &empty, dataset)?,
        Some(Err(_)) if sort_by_position(&mut entries, dataset) => in_order(entries, &[], dataset)?,
        Some(Err(error)) if !may_be_unnamed => return Err(error),
        Some(Err(_)) => {
            context.note("the labels have no names beside them, so they go by order");
            in_order(entries, &empty, dataset)?
        }
    };
    table.close(&mut context);
    let cells = entries.into_iter().map(|entry| (entry.line, entry.label));
    let groups = of_column(cells, &mut context)?;
    let notes = context.notes;
    Ok(Labels { groups, notes })
}

/// Where a row has its labels.
enum Place {
    /// In every cell, as numpy prints them or `tofile` writes them.
    Along,
    /// In all its words together, like `Cluster 1`.
    Phrase,
    /// In the first of these columns, with any name in the second.
    Column(usize, Option<usize>),
}

fn place(survey: &Survey, count: usize, items: &Directory) -> Result<Place> {
    let (rows, width, filled) = (&survey.sample.rows, survey.sample.width, survey.filled());
    let is_item = |row: &Row, column| items.is_item(&text(row.get(column)));
    let is_along = |row: &Row| {
        (row.get(0).starts_with(b"[") && !is_item(row, 0)) || (rows.len() == 1 && count > 1)
    };
    let are_phrases = !survey.sample.is_delimited
        && rows.iter().any(|row| row.len() > 1)
        && !rows.iter().any(|row| row.is_quoted(0))
        && survey.header.iter().all(|header| header.filled() == 1)
        && 2 * rows.iter().filter(|row| is_item(row, 0)).count() <= rows.len()
        && (!are_distinct(rows, 0) || rows.iter().any(|row| row.len() != width));
    let named = (filled.iter()).rfind(|&&column| is_among(survey.name(column), LABELS));
    let column = match (named, &filled[..]) {
        _ if matches!(rows.first(), Some(row) if row.len() > 1 && is_along(row)) => {
            return Ok(Place::Along);
        }
        _ if are_phrases => return Ok(Place::Phrase),
        (Some(&column), _) | (None, &[column] | &[_, column]) => column,
        (None, []) => 0,
        (None, &[index, _, column]) if survey.roles[index] == Role::Index => column,
        _ => {
            return Err(ambiguous!(
                "the table has {width} columns; call the one with the labels `label`, `cluster` or `group`"
            ));
        }
    };
    // Beside an index, a column with the items' own names is the better key.
    let mut keys = filled.into_iter().filter(|&key| key != column);
    let names_items =
        |&key: &usize| survey.sample.is_text(key) && rows.iter().all(|row| is_item(row, key));
    let key = keys.clone().find(names_items).or(keys.next());
    Ok(Place::Column(column, key))
}

fn entries(table: &mut Table, place: Place, context: &mut Context) -> Result<Vec<Entry>> {
    let (mut row, mut entries) = (Row::default(), Vec::new());
    while table.next(&mut row, context)? {
        let (line, cells) = (row.line, row.cells().map(text));
        let cell = |column| text(row.get(column));
        let mut add = |key, label| entries.push(Entry { line, key, label });
        match place {
            Place::Along => {
                let labels = cells.map(|cell| cell.replace(['[', ']'], ""));
                let labels = labels.filter(|label| !label.is_empty());
                labels.for_each(|label| add(None, label));
            }
            Place::Phrase => add(None, Vec::from_iter(cells).join(" ")),
            Place::Column(column, key) => add(key.map(cell), cell(column)),
        }
        within(entries.len(), limits::POINTS, "labels")?;
    }
    Ok(entries)
}

/// Whether the first entry is one too many, and a word of its own or the `0` of pandas.
fn starts_with_header(
    entries: &[Entry],
    dataset: &Dataset,
    empty: usize,
    items: &Directory,
) -> bool {
    let [first, others @ ..] = entries else {
        return false;
    };
    let counts = row_counts(dataset);
    let fits = |count| counts.contains(&count) || counts.contains(&(count + empty));
    let is_word = |cell: &str| PLAIN.number(cell.as_bytes()).is_none();
    let is_surplus = match &first.key {
        Some(key) => items.find(key).is_err() && is_word(key),
        None => !fits(entries.len()),
    };
    let is_unique = is_word(&first.label) && others.iter().all(|entry| entry.label != first.label);
    let is_alone = others.iter().all(|entry| entry.line > first.line);
    is_surplus && fits(others.len()) && is_alone && (first.label == "0" || is_unique)
}

/// How many labels there may be: for the items, for all rows, or for all rows but the totals.
fn row_counts(dataset: &Dataset) -> [usize; 3] {
    let (omitted, dropped) = (dataset.omitted.len(), dataset.reading.dropped_rows.len());
    [0, omitted, dropped.min(omitted)].map(|others| dataset.names.count() + others)
}

/// For each item, the entry with its name. Omitted rows may have entries too.
fn by_name(entries: &[Entry], dataset: &Dataset, items: &Directory) -> Result<Vec<Entry>> {
    let (found, count) = (entries.len(), dataset.names.count());
    let omitted =
        FxHashMap::from_iter(dataset.omitted.iter().map(|row| (&*row.name, row.position)));
    let mut labels = vec![None; count];
    for (position, entry) in entries.iter().enumerate() {
        let key = entry.key.as_deref().unwrap_or_default();
        // An omitted row may share its name with an item.
        let is_omitted =
            |&place: &usize| entry.label.is_empty() || (place == position && found > count);
        match items.find(key) {
            _ if omitted.get(key).is_some_and(is_omitted) => {}
            Ok(Some(item)) if labels[item].replace(entry).is_some() => {
                bail_at!(entry.line, "{} has a label already", shown(key))
            }
            Err(error) if !names_total(key.as_bytes()) => return Err(error.at(entry.line)),
            _ => {}
        }
    }
    if let Some(item) = labels.iter().position(Option::is_none) {
        let name = shown(&*dataset.names.get(item));
        bail!("there are {found} labels for {count} items: {name} has none");
    }
    Ok(labels.into_iter().flatten().cloned().collect())
}

/// Puts the entries in the order of their names if those are row numbers from 0 or 1, and says so.
fn sort_by_position(entries: &mut [Entry], dataset: &Dataset) -> bool {
    let number = |entry: &Entry| {
        let key = PLAIN.number(entry.key.as_deref()?.as_bytes())?;
        (key.fract() == 0.0 && key >= 0.0).then_some(key as usize)
    };
    let mut numbers = Vec::from_iter(entries.iter().map(number));
    numbers.sort_unstable();
    let counts_from = |first: usize| {
        // pandas and R keep the old numbers when they drop rows.
        let kept = zip(dataset.rows(), first..).filter(|((_, item), _)| item.is_some());
        let numbers = || numbers.iter().copied();
        numbers().eq((first..first + entries.len()).map(Some))
            || numbers().eq(kept.map(|(_, n)| Some(n)))
    };
    let are_positions = counts_from(0) || counts_from(1);
    if are_positions {
        entries.sort_by_cached_key(number);
    }
    are_positions
}

/// For each item, the entry in its place. The rows on the `empty` lines count if the number needs them.
fn in_order(mut entries: Vec<Entry>, empty: &[usize], dataset: &Dataset) -> Result<Vec<Entry>> {
    let counts @ [items, rows, _] = row_counts(dataset);
    if counts.contains(&(entries.len() + empty.len())) && !empty.is_empty() {
        entries.extend(empty.iter().map(|&line| Entry {
            line,
            key: None,
            label: String::new(),
        }));
        entries.sort_by_key(|entry| entry.line);
    }
    let found = entries.len();
    let dropped = FxHashSet::from_iter(&dataset.reading.dropped_rows);
    if !counts.contains(&found) {
        bail!("there are {found} labels for {items} items");
    }
    let has_entry = |number: usize| found == rows || (found != items && dropped.contains(&number));
    let rows = zip(dataset.rows().map(|(_, item)| item), 1..);
    let listed = rows.filter(|&(item, number)| item.is_some() || has_entry(number));
    let of_items = zip(listed, entries).filter(|((item, _), _)| item.is_some());
    Ok(of_items.map(|(_, entry)| entry).collect())
}

/// The groups of a graph's vertices, by an attribute.
pub(crate) fn of_vertices(labels: Vec<String>, context: &mut Context) -> Result<Groups> {
    of_column((1..).zip(labels), context).map_err(|error| ambiguous!("{}", error.message))
}

/// The groups of a column of labels, each after its line.
pub(crate) fn of_column(
    cells: impl Iterator<Item = (usize, String)>,
    context: &mut Context,
) -> Result<Groups> {
    let cells =
        Vec::from_iter(cells.map(|(line, label)| (PLAIN.cell(label.as_bytes()), line, label)));
    let words = Vec::from_iter(cells.iter().filter(|(cell, ..)| *cell == Cell::Text));
    let is_number = |(cell, ..): &&(Cell, _, _)| matches!(cell, Cell::Number(_));
    let numbers = cells.iter().filter(is_number).count();
    if let Some((.., word)) = words.first().filter(|_| words.len() < numbers) {
        let word = shown(word);
        context.note(format!("most labels are numbers, but {word} names a group"));
    }
    let (mut indices, mut groups) = (FxHashMap::default(), Groups::new());
    for (item, (cell, line, label)) in cells.iter().enumerate() {
        // Among words, `None` is one too.
        let is_word = words.len() > numbers
            && label.starts_with(char::is_alphabetic)
            && !GAPS.contains(&label.as_bytes());
        let key = match cell {
            Cell::Missing if !is_word => continue,
            Cell::Number(-1.0) => continue,
            Cell::Number(number) => (number + 0.0).to_string(),
            _ if label.chars().count() == 1 => label.clone(),
            _ => label.to_lowercase(),
        };
        let (index, first) = *indices.entry(key).or_insert((groups.len(), label));
        if first != label && !matches!(cell, Cell::Number(_)) {
            let (one, other) = (shown(first), shown(label));
            return Err(ambiguous!(
                "{other} and {one} may be one group or two; spell them alike, or further apart"
            )
            .at(*line));
        }
        groups.resize(indices.len(), Vec::new());
        groups[index].push(item);
    }
    Ok(groups)
}
