//! A clustering made elsewhere: one label for each item, in order or by name.

use std::io::Read;

use rustc_hash::FxHashMap;

use super::cells::{Cell, Decimal, is_one_of, text};
use super::error::{Result, ambiguous, malformed, shown, within};
use super::ids::as_number;
use super::lines::Lines;
use super::rows::{Row, Rows};
use super::separator::BLANKS;
use super::{Dataset, content};
use crate::{Groups, Names, limits};

/// What headers call the column of labels.
const LABEL_NAMES: [&str; 8] = [
    "group",
    "label",
    "labels",
    "cluster",
    "clusters",
    "class",
    "cluster_id",
    "assignment",
];

/// The header is among this many first rows.
const HEADER_ROWS: usize = 5;

/// A clustering as a file of labels gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels {
    /// The groups, in the order of their first items. An item labelled −1 or nothing is in none.
    pub groups: Groups,
    /// What the reader took for granted, in words for the file's owner.
    pub notes: Vec<String>,
}

/// Reads labels for the items of `dataset`, as numpy, pandas, R or [`crate::write::labels`] write them.
pub fn read_labels(source: impl Read, name: &str, dataset: &Dataset) -> Result<Labels> {
    read(source, dataset).map_err(|error| error.in_file(name))
}

/// A label, with the line it is on and the name beside it.
struct Entry {
    line: usize,
    key: Option<String>,
    label: Vec<u8>,
}

impl Entry {
    fn is_word(&self) -> bool {
        Decimal::Point.cell(&self.label) == Cell::Text
    }
}

fn read(source: impl Read, dataset: &Dataset) -> Result<Labels> {
    let mut rows = Rows::new(Lines::new(content(source)?)?)?;
    let mut notes = Vec::new();
    // The data's own table with a column of labels added need not start with names.
    let may_be_unnamed = rows.usual(Row::width) > 2
        && !(rows.is_text_column(0) && matches!(dataset.names, Names::Texts(_)));
    let mut top = rows.sample.iter().take(HEADER_ROWS).enumerate();
    let header = top.find_map(|(index, row)| Some((index, label_column(row)?)));
    let mut entries = match header {
        None if is_list(&rows, dataset.names.count()) => list(&mut rows)?,
        _ => table(&mut rows, header)?,
    };
    if header.is_none() && starts_with_header(&entries, dataset) {
        let Entry { line, label, .. } = entries.remove(0);
        notes.push(format!(
            "{} on line {line} is taken for the labels' header",
            shown(label)
        ));
    }
    let mut words = entries.iter().filter(|entry| entry.is_word());
    if let (true, Some(word)) = (2 * words.clone().count() < entries.len(), words.next()) {
        let (label, line) = (shown(&word.label), word.line);
        notes.push(format!(
            "most labels are numbers, but {label} on line {line} is not, and names a group"
        ));
    }
    let labels = match by_name(&entries, dataset) {
        Ok(labels) => labels,
        Err(_)
            if entries.iter().all(|entry| entry.key.is_none())
                || sort_by_position(&mut entries) =>
        {
            in_order(&entries, dataset)?
        }
        Err(_) if may_be_unnamed => {
            notes.push("the labels have no names beside them, so they go by order".to_owned());
            entries.sort_by_key(|entry| entry.line);
            in_order(&entries, dataset)?
        }
        Err(error) => return Err(error),
    };
    Ok(Labels {
        groups: groups(labels.into_iter().map(|index| &entries[index].label[..])),
        notes,
    })
}

/// Whether the first entry is a word above numbers, or one too many and a word or pandas' `0`.
fn starts_with_header(entries: &[Entry], dataset: &Dataset) -> bool {
    let [first, others @ ..] = entries else {
        return false;
    };

    let (kept, dropped) = (dataset.names.count(), dataset.reading.dropped_rows.len());
    let fits = |count| count == kept || count == kept + dropped;
    let is_surplus = fits(others.len()) && !fits(entries.len());
    if first.is_word() {
        let is_unique = others.iter().all(|entry| entry.label != first.label);
        return !others.iter().any(Entry::is_word) || (is_surplus && is_unique);
    }
    let has_own_line = others.iter().all(|entry| entry.line > first.line);
    is_surplus
        && has_own_line
        && first.label == b"0"
        && first.key.as_deref().is_none_or(str::is_empty)
}

/// Whether the labels run along the lines, as numpy prints them or `tofile` writes them.
fn is_list(rows: &Rows, items: usize) -> bool {
    let is_bracketed = rows
        .sample
        .front()
        .is_some_and(|row| row.get(0).starts_with(b"["));
    is_bracketed || (rows.sample.len() == 1 && items > 1)
}

fn list(rows: &mut Rows) -> Result<Vec<Entry>> {
    let (mut row, mut entries) = (Row::default(), Vec::new());
    while rows.next(&mut row)? {
        let cells = row.cells().map(|cell| {
            cell.iter()
                .copied()
                .filter(|byte| !b"[]".contains(byte))
                .collect::<Vec<_>>()
        });
        entries.extend(cells.filter(|label| !label.is_empty()).map(|label| Entry {
            line: row.line,
            key: None,
            label,
        }));
        within(entries.len(), limits::POINTS, "labels")?;
    }
    Ok(entries)
}

fn label_column(header: &Row) -> Option<usize> {
    // In `Cluster 1`, the word is part of a label.
    let is_wordy = header
        .cells()
        .all(|cell| Decimal::Point.number(cell).is_none());
    (0..header.len()).rfind(|&column| is_wordy && is_one_of(header.get(column), &LABEL_NAMES))
}

/// Whether each row is one label with a blank in it, like `Cluster 1`, and not a name and a label.
fn has_phrases(rows: &Rows) -> bool {
    let Some(last) = rows.sample.back().filter(|last| last.width() > 1) else {
        return false;
    };
    let start_alike = rows
        .sample
        .iter()
        .filter(|row| row.get(0) == last.get(0))
        .count();
    rows.separator == BLANKS && rows.sample.len() > 2 && 2 * start_alike > rows.sample.len()
}

/// `header` gives the row and the column in which the labels are named.
fn table(rows: &mut Rows, header: Option<(usize, usize)>) -> Result<Vec<Entry>> {
    // Where most items are outliers, most rows end in an empty cell.
    let width = rows.usual(Row::len).min(rows.widest());
    let is_phrase = has_phrases(rows);
    let column = match header {
        _ if is_phrase => 0,
        Some((index, column)) => {
            let is_indented = rows.sample[index].len() < width;
            rows.sample.drain(..=index);
            column + usize::from(is_indented)
        }
        None if width <= 2 => width.saturating_sub(1),
        None => {
            return Err(ambiguous(format!(
                "the table has {width} columns; call the one with the labels `label`, `cluster` or `group`"
            )));
        }
    };
    let key_column = (width > 1 && !is_phrase).then_some(usize::from(column == 0));
    let (mut row, mut entries) = (Row::default(), Vec::new());
    while rows.next(&mut row)? {
        let label = if is_phrase {
            row.cells().collect::<Vec<_>>().join(&b' ')
        } else {
            row.get(column).to_vec()
        };
        entries.push(Entry {
            line: row.line,
            key: key_column.map(|key| text(row.get(key))),
            label,
        });
        within(entries.len(), limits::POINTS, "labels")?;
    }
    Ok(entries)
}

/// For each item, the index of the entry with its name.
fn by_name(entries: &[Entry], dataset: &Dataset) -> Result<Vec<usize>> {
    let names = &dataset.names;
    let items: FxHashMap<_, _> = (0..names.count())
        .map(|item| (names.get(item), item))
        .collect();
    let mut labels = vec![None; names.count()];
    // The rows that were dropped for missing values may have labels too.
    let mut strangers_allowed = dataset.reading.dropped_rows.len();
    for (index, entry) in entries.iter().enumerate() {
        let key = entry.key.as_deref().unwrap_or_default();
        match items
            .get(key)
            .or_else(|| items.get(key.strip_prefix('\'')?))
        {
            Some(&item) if labels[item].is_none() => labels[item] = Some(index),
            Some(_) => {
                return Err(malformed(format!("{} has a label already", shown(key))).at(entry.line));
            }
            None if strangers_allowed > 0 && key != "0" => strangers_allowed -= 1,
            None => {
                return Err(malformed(format!("no item is called {}", shown(key))).at(entry.line));
            }
        }
    }
    let lacking = |item| {
        malformed(format!(
            "there are {} labels for {} items: {} has none",
            entries.len(),
            names.count(),
            shown(&*names.get(item))
        ))
    };
    labels
        .into_iter()
        .enumerate()
        .map(|(item, label)| label.ok_or_else(|| lacking(item)))
        .collect()
}

/// Sorts entries whose names are row numbers from 0 or 1, or says that they are not.
fn sort_by_position(entries: &mut [Entry]) -> bool {
    let position = |entry: &Entry| as_number(entry.key.as_deref()?.as_bytes());
    entries.sort_by_key(position);
    let counts_from = |first: u32| {
        entries
            .iter()
            .map(position)
            .eq((first..).map(Some).take(entries.len()))
    };
    counts_from(0) || counts_from(1)
}

/// For each item, the index of the entry in its place.
fn in_order(entries: &[Entry], dataset: &Dataset) -> Result<Vec<usize>> {
    let (count, dropped) = (dataset.names.count(), &dataset.reading.dropped_rows);
    if entries.len() != count && entries.len() != count + dropped.len() {
        return Err(malformed(format!(
            "there are {} labels for {count} items",
            entries.len()
        )));
    }
    let is_kept =
        |index: &usize| entries.len() == count || dropped.binary_search(&(index + 1)).is_err();
    Ok((0..entries.len()).filter(is_kept).collect())
}

fn groups<'a>(labels: impl Iterator<Item = &'a [u8]>) -> Groups {
    let (mut indices, mut groups) = (FxHashMap::default(), Groups::new());
    for (item, label) in labels.enumerate() {
        let key = match Decimal::Point.cell(label) {
            Cell::Missing | Cell::Number(-1.0) => continue,
            Cell::Number(number) => (number + 0.0).to_string(),
            Cell::Text => text(label),
        };
        let index = *indices.entry(key).or_insert(groups.len());
        groups.resize(indices.len(), Vec::new());
        groups[index].push(item);
    }
    groups
}
