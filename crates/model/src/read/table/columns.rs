//! The notation for a choice of columns: `all`, or names, numbers from 1 and ranges.

use super::row::Row;
use super::vocabulary::loosely;
use crate::read::error::{Choice, Result, listed, malformed, shown};
use crate::read::text::cells::whole;

pub(super) fn means_all(choice: &str) -> bool {
    choice.trim().eq_ignore_ascii_case("all")
}

/// The columns that `choice` picks from a table of this `width`, from 0 and in the order given.
pub(super) fn resolve(choice: &str, header: Option<&Row>, width: usize) -> Result<Vec<usize>> {
    let mut columns = Vec::new();
    for part in choice.split(',').map(str::trim) {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let named = || by_name(part, header);
        match (
            whole(first.trim().as_bytes()),
            whole(last.trim().as_bytes()),
        ) {
            (Some(first), Some(last)) if 1 <= first && first <= last && last <= width => {
                columns.extend(first - 1..last);
            }
            (Some(_), Some(_)) => columns.push(named().map_err(|_| {
                malformed(format!(
                    "{} is asked for, but the columns are 1 to {width}",
                    shown(part)
                ))
            })?),
            _ => columns.push(named()?),
        }
    }
    if let Some(&beyond) = columns.iter().find(|&&column| column >= width) {
        return Err(malformed(format!(
            "the rows have no column {}",
            called(beyond, header)
        )));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    match columns.iter().find(|&column| !seen.insert(column)) {
        Some(twice) => Err(malformed(format!(
            "column {} is asked for twice",
            twice + 1
        ))),
        None => Ok(columns),
    }
}

fn by_name(name: &str, header: Option<&Row>) -> Result<usize> {
    let Some(header) = header else {
        let message = format!(
            "the column {} is asked for, but no header was found",
            shown(name)
        );
        return Err(malformed(message).or(Choice::Header(true), "if the first row is one"));
    };
    let exact = header.cells().position(|cell| cell == name.as_bytes());
    let wanted = loosely(name.as_bytes());
    exact
        .or_else(|| header.cells().position(|cell| loosely(cell) == wanted))
        .ok_or_else(|| {
            let known = listed((0..header.width()).map(|column| shown(header.get(column))));
            malformed(format!(
                "no column is called {}; the header has {known}",
                shown(name)
            ))
        })
}

/// The inverse of [`resolve`], in numbers and ranges.
pub(super) fn notation(columns: &[usize]) -> String {
    let runs = columns.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{}-{}", first + 1, last + 1),
        _ => (run[0] + 1).to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

/// A column as a message calls it: its number, and its name if it has one.
pub(super) fn called(column: usize, header: Option<&Row>) -> String {
    match header
        .map(|header| header.get(column))
        .filter(|name| !name.is_empty())
    {
        Some(name) => format!("{} ({})", column + 1, shown(name)),
        None => (column + 1).to_string(),
    }
}
