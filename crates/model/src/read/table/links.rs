//! Pairs of items that must share a group, or must not.

use super::directory::Directory;
use crate::read::prelude::*;

/// The words for the two kinds of link, by their letters alone.
const KINDS: [[&str; 4]; 2] = [
    ["together", "mustlink", "ml", "same"],
    ["apart", "cannotlink", "cl", "different"],
];

/// What a header calls the column of those words.
const HEADINGS: &str = "link type kind constraint relation rule";

/// The pairs in a file of links.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Links {
    /// Those that must share a group.
    pub together: Vec<[usize; 2]>,
    /// Those that must not.
    pub apart: Vec<[usize; 2]>,
    /// What the reader passed over, in words for the file's owner.
    pub notes: Vec<Note>,
}

pub(crate) fn read(mut rows: Rows, dataset: &Dataset, mut context: Context) -> Result<Links> {
    let (names, mut links) = (Directory::new(dataset), Links::default());
    let (mut row, mut passed, mut dropped) = (Row::default(), Vec::new(), Vec::new());
    while rows.next(&mut row)? {
        let cells = Vec::from_iter(row.cells().map(text).filter(|cell| !cell.is_empty()));
        let count = links.together.len() + links.apart.len() + dropped.len();
        let Some((ends, is_together)) = parse(&cells, count) else {
            let is_header =
                cells == ["0", "1", "2"] || row.cells().any(|cell| is_among(cell, HEADINGS));
            if cells.is_empty() || (count == 0 && is_header) {
                continue;
            }
            // A title comes before the links, and names no item.
            if row.is_marked || (count == 0 && cells.iter().all(|cell| names.find(cell).is_err())) {
                passed.push(row.line);
                continue;
            }
            bail_at!(
                row.line,
                "expected two items and then `together` or `apart`"
            );
        };
        let [a, b] = ends.map(|end| names.find(end).at(row.line));
        if row.is_marked && a.is_err() {
            passed.push(row.line);
            continue;
        }
        match (a?, b?, is_together) {
            (Some(a), Some(b), true) if a == b => dropped.push(row.line),
            (Some(a), Some(b), false) if a == b => {
                bail_at!(row.line, "{} cannot be apart from itself", shown(ends[0]))
            }
            (Some(a), Some(b), true) => links.together.push([a, b]),
            (Some(a), Some(b), false) => links.apart.push([a, b]),
            _ => dropped.push(row.line),
        }
    }
    if links.together.len() + links.apart.len() + dropped.len() == 0 {
        bail!("no row has two items and then `together` or `apart`");
    }
    let why = "passed over as linking a row that was left out, or an item with itself";
    context.pass_lines("passed over as not being links", &passed);
    context.pass_lines(why, &dropped);
    links.notes = context.notes;
    Ok(links)
}

/// The two ends, and whether they belong together. Remarks may follow, and an index may come first,
/// as pandas and R write it. `count` links came before.
fn parse(cells: &[String], count: usize) -> Option<([&str; 2], bool)> {
    let kind = |cell: &str| {
        let letters = cell.replace(['-', '_', ' '], "").to_lowercase();
        let place = KINDS.iter().position(|words| words.contains(&&*letters))?;
        Some(place == 0)
    };
    let is_index = |cell: &str| matches!(cell.parse(), Ok(n) if (count..count + 2).contains(&n));
    match cells {
        [a, b, word, ..] if let Some(kind) = kind(word) => Some(([a, b], kind)),
        [index, a, b, word, ..] if is_index(index) => Some(([a, b], kind(word)?)),
        [first, a, b, ..] => Some(([a, b], kind(first)?)),
        _ => None,
    }
}
