//! Whether a line that starts with `#`, `%` or `//` is a comment, or a row such as `#rust,3`.

use rustc_hash::FxHashMap;

use super::row::Row;
use super::sample::Sample;
use crate::read::dataset::Context;
use crate::read::error::{Result, ambiguous, shown};
use crate::read::text::numbers::{Cell, resembles_number};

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
        let (marked, plain): (Vec<_>, Vec<_>) = sample.rows.iter().partition(|row| row.is_marked);
        let tagged: Vec<_> = marked
            .into_iter()
            .filter(|row| is_tag(row.get(0)))
            .collect();
        // Below a header, every row may start with a tag.
        let are_all_tagged = plain.len() <= 1
            && tagged.len() > 1
            && plain.iter().all(|row| row.line < tagged[0].line);
        let are_in_names =
            are_all_tagged || tagged.iter().chain(&plain).any(|row| is_tag(row.get(1)));
        let mut names = FxHashMap::default();
        for row in &sample.rows {
            // The words of two comments vouch for nothing.
            let is_telling =
                !row.is_marked || are_in_names || (sample.is_delimited && is_tag(row.get(0)));
            for name in row
                .cells()
                .take(2)
                .filter(|name| is_telling && !name.is_empty())
            {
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

    /// Moves the sample's comments to `lines`, and gives the last one above its rows without the mark.
    pub(super) fn sift(
        &self,
        sample: &mut Sample,
        lines: &mut Vec<usize>,
        context: &mut Context,
    ) -> Result<Option<Row>> {
        let mut last = None;
        for row in std::mem::take(&mut sample.rows) {
            if self.is_data(&row, sample, context)? {
                sample.rows.push(row);
                continue;
            }
            lines.push(row.line);
            if sample.rows.is_empty() {
                last = Some(without_mark(&row, sample.is_delimited));
            }
        }
        Ok(last)
    }

    /// A marked line is data if it fits the columns, and is not a row that was commented out.
    pub(super) fn is_data(
        &self,
        row: &Row,
        sample: &Sample,
        context: &mut Context,
    ) -> Result<bool> {
        if !row.is_marked {
            return Ok(true);
        }
        let first = row.get(0);
        let is_sheet_error =
            first == b"#N/A" || (is_tag(first) && matches!(first, [.., b'!' | b'?']));
        let is_number = |cell| sample.notation.cell(cell) != Cell::Text || resembles_number(cell);
        let mut numeric = sample
            .numeric_columns()
            .filter(|&column| column > 0 || !is_sheet_error);
        let words = numeric
            .clone()
            .filter(|&column| !is_number(row.get(column)))
            .count();
        let is_doubled = first.starts_with(b"##") || first.starts_with(b"%%");
        let fits = (row.len() == sample.len || row.width() == sample.width)
            && (is_tag(first) || (sample.is_delimited && !is_doubled))
            && numeric.clone().next() != Some(0)
            && 2 * words <= numeric.clone().count();
        let has_numbers = numeric.any(|column| !row.get(column).is_empty());
        if !fits || is_sheet_error || (sample.is_delimited && (is_tag(first) || has_numbers)) {
            return Ok(fits);
        }
        let is_known = |name: &[u8]| {
            self.names
                .get(name)
                .is_some_and(|lines| *lines != [row.line; 2])
        };
        if is_known(first) || (self.are_in_names && is_tag(first)) {
            return Ok(true);
        }
        if is_known(first.get(1..).unwrap_or_default().trim_ascii()) {
            return Ok(false);
        }
        if has_numbers && sample.has_row_names() && sample.width > 2 {
            return Ok(true);
        }
        if has_numbers || is_known(row.get(1)) {
            let message = format!(
                "{} may be a name or start a comment; put a name in quotes, or double a comment's mark",
                shown(first)
            );
            context.doubt(ambiguous(message).at(row.line), |_| {})?;
        }
        Ok(false)
    }
}

/// Whether `cell` is a mark with a word right after it.
fn is_tag(cell: &[u8]) -> bool {
    matches!(cell, [b'#' | b'%', next, ..] if !b" \t#%".contains(next))
}

fn without_mark(comment: &Row, is_delimited: bool) -> Row {
    let first = comment.get(0);
    let mark = first
        .iter()
        .take_while(|byte| b"#%/".contains(byte))
        .count();
    let first = Some(&first[mark..]).filter(|rest| is_delimited || !rest.is_empty());
    comment.with(first.into_iter().chain(comment.cells().skip(1)))
}
