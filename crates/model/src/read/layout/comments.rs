//! Whether a line that starts with `#`, `%` or `//` is a comment, or a row such as `#rust,3`.

use super::sample::{Sample, is_sheet_error};
use crate::read::prelude::*;

/// What the first rows show of such marks.
pub(super) struct Marks {
    /// Whether names start with a mark in places where no comment can start.
    are_in_names: bool,
    /// The first and last line on which each name is the first or second cell.
    names: FxHashMap<Vec<u8>, [usize; 2]>,
}

impl Marks {
    /// Also measures the `sample`, by its lower rows, which are data whatever stands above them.
    pub(super) fn survey(sample: &mut Sample) -> Self {
        let (mut tagged, plain): (Vec<_>, Vec<_>) =
            sample.rows.iter().partition(|row| row.is_marked);
        tagged.retain(|row| is_tag(row.get(0)));
        // Below a header, every row may start with a tag.
        let are_all_tagged = plain.len() <= 1
            && tagged.len() > 1
            && plain.iter().all(|row| row.line < tagged[0].line);
        let are_in_names =
            are_all_tagged || tagged.iter().chain(&plain).any(|row| is_tag(row.get(1)));
        let mut names = FxHashMap::default();
        // The words of two comments vouch for nothing.
        let is_data = |row: &&Row| !row.is_marked || are_in_names;
        for row in sample.rows.iter().filter(is_data) {
            for name in row.cells().take(2).filter(|name| !name.is_empty()) {
                names.entry(name.to_vec()).or_insert([row.line; 2])[1] = row.line;
            }
        }
        let body = if are_all_tagged { tagged } else { plain };
        let middle = body.get((body.len() / 2).min(10)).map_or(0, |row| row.line);
        sample.survey(|row| row.line >= middle && row.is_marked == are_all_tagged);
        Self {
            are_in_names,
            names,
        }
    }

    /// A marked line is data if it fits the columns, and is not a row that was commented out.
    pub(super) fn is_data(
        &self,
        row: &Row,
        sample: &Sample,
        context: &mut Context,
    ) -> Result<bool> {
        let (first, is_error) = (row.get(0), is_sheet_error(row.get(0)));
        let is_word = |cell| sample.notation.cell(cell) == Cell::Text && !resembles_number(cell);
        let numeric = Vec::from_iter(sample.numeric_columns().filter(|&c| c > 0 || !is_error));
        let words = numeric.iter().filter(|&&column| is_word(row.get(column)));
        let is_doubled = first.starts_with(b"##") || first.starts_with(b"%%");
        let fits = (row.len() == sample.len || row.width() == sample.width)
            && (is_tag(first) || (sample.is_delimited && !is_doubled))
            && numeric.first() != Some(&0)
            && 2 * words.count() <= numeric.len();
        let has_numbers = numeric.iter().any(|&column| !row.get(column).is_empty());
        if !fits || is_error || (sample.is_delimited && (is_tag(first) || has_numbers)) {
            return Ok(fits);
        }
        let is_known = |name: &[u8]| self.names.get(name).is_some_and(|at| *at != [row.line; 2]);
        let fault =
            "may be a name or start a comment; put a name in quotes, or double a comment's mark";
        match first.get(1..).unwrap_or_default().trim_ascii() {
            _ if is_known(first) || (self.are_in_names && is_tag(first)) => Ok(true),
            unmarked if is_known(unmarked) => Ok(false),
            _ if has_numbers && sample.has_row_names() && sample.width > 2 => Ok(true),
            _ if !has_numbers && !is_known(row.get(1)) => Ok(false),
            _ => context
                .doubt(ambiguous!("{} {fault}", shown(first)).at(row.line))
                .map(|()| false),
        }
    }
}

/// Whether `cell` is a mark with a word right after it.
fn is_tag(cell: &[u8]) -> bool {
    matches!(cell, [b'#' | b'%', next, ..] if !b" \t#%".contains(next))
}
