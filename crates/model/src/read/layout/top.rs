//! The lines above a table's data: a size, titles, the header and units.

use std::cmp::Reverse;

use super::header::{self, Verdict};
use super::sample::{Purpose, Sample};
use super::vocabulary::UNITS;
use crate::read::prelude::*;

/// How many rows at either end of the sample are searched for a known header or a full row.
const NEAR: usize = 10;
/// How far rows are read ahead to count them.
const COUNTED_ROWS: usize = 200_000;

#[derive(Default)]
pub(super) struct Top {
    pub(super) header: Vec<Row>,
    /// Whether the header starts above the second column.
    pub(super) is_indented: bool,
    /// A first row that gives the table's size.
    pub(super) size: Option<Row>,
    /// Titles and units.
    pub(super) remarks: Vec<Row>,
}

/// Takes everything above the data off `sample`. The last `comment` may be the header, if no row is.
pub(super) fn take(
    sample: &mut Sample,
    comment: Option<Row>,
    rows: &mut Rows,
    context: &mut Context,
) -> Result<Top> {
    let mut top = Top::default();
    if let Some(has_header) = rows.has_header {
        let count = sample.rows.len().min(has_header.into());
        top.header.extend(sample.rows.drain(..count));
        return Ok(top);
    }
    let (asked, levels) = (context.reading.header, context.reading.header_rows);
    let asked = levels.map(|levels| levels > 0).or(asked);
    top.size = starts_with_size(sample, rows, asked)?.then(|| sample.rows.remove(0));
    let (head, tail) = (sample.rows.iter(), sample.rows.iter().rev());
    let ends = head.take(NEAR).chain(tail.take(NEAR));
    let most = ends.fold(0, |most, row| sample.tally(row, 0).numbers.max(most));
    let start = first_full_row(sample, most);
    let worded = worded_header(sample, start, most).filter(|_| asked != Some(false));
    let first = worded.unwrap_or_else(|| titles(sample, 0, start, asked));

    // Above points, a size line is the header that a reading asks for.
    let is_settled =
        asked == Some(false) || (top.size.is_some() && sample.purpose == Purpose::Points);
    let names_columns =
        |row: &Row| header::is_commented(sample, &row.unmarked(sample.is_delimited));
    let comment = comment.filter(|row| asked != Some(false) && names_columns(row));
    let has_header = worded.is_some()
        || (!is_settled && heads(sample, first, comment.is_some(), asked, context)?);
    if !has_header {
        top.remarks.extend(sample.rows.drain(..first));
        top.header.extend(comment);
        return Ok(top);
    }
    let last = match levels {
        Some(levels) => first.saturating_add(levels).min(sample.rows.len()),
        None => first + count_levels(sample, first, context)?,
    };
    let names_index = last > first + 1
        && sample.width > 1
        && sample.rows.get(last).is_some_and(|row| row.width() == 1);
    let end = last + usize::from(names_index);
    let end = end + titles(sample, end, first_full_row(sample, most).max(start), None);
    top.remarks.extend(sample.rows.drain(..end));
    top.header.extend(top.remarks.drain(first..last));
    top.is_indented = header::lacks_corner(sample, &top.header[0], &sample.rows);
    Ok(top)
}

/// Whether row `index` is the header, although it is not a row of words above numbers.
fn heads(
    sample: &Sample,
    index: usize,
    has_comment: bool,
    asked: Option<bool>,
    context: &mut Context,
) -> Result<bool> {
    let Some((row, body)) = sample.rows[index..].split_first() else {
        return Ok(false);
    };
    let heads = match (header::judge(sample, row, body), asked) {
        (Verdict::Header, _) | (Verdict::Doubtful, Some(_)) => true,
        (Verdict::Doubtful, None) if !has_comment => {
            let doubt = ambiguous!("these numbers may be the names of the columns").at(row.line);
            let doubt = doubt.or(Choice::Header(true), "if so");
            context.doubt(doubt.or(Choice::Header(false), "if they are data"))?;
            false
        }
        // Above nothing but categories, a row of words that come nowhere else is their names.
        (Verdict::Data, None)
            if context.reading.mixed && sample.numeric_columns().next().is_none() =>
        {
            (0..row.len()).all(|column| !sample.recurs(row, column))
        }
        _ => asked.is_some() && !has_comment,
    };
    if heads {
        context.note(format!("line {} is taken to name the columns", row.line));
    }
    Ok(heads)
}

/// The number of rows in the header that starts with row `first`.
fn count_levels(sample: &Sample, first: usize, context: &mut Context) -> Result<usize> {
    let (mut header, mut levels) = (sample.rows[first].clone(), 1);
    while let Some((row, body)) = sample.rows[first + levels..].split_first() {
        match header::judge_next(sample, &header, row, body) {
            Verdict::Header if levels < NEAR => (header, levels) = (header.joined(row), levels + 1),
            Verdict::Doubtful => {
                let doubt = ambiguous!("these numbers may be a further row of the header");
                let doubt = doubt
                    .or(Choice::HeaderRows(levels + 1), "if so")
                    .at(row.line);
                context.doubt(doubt.or(Choice::HeaderRows(levels), "if they are data"))?;
                break;
            }
            _ => break,
        }
    }
    Ok(levels)
}

/// `n d` above points, PHYLIP's `n` or `n n` above a matrix, or `n` or `n n m` above pairs.
fn starts_with_size(sample: &Sample, rows: &mut Rows, asked: Option<bool>) -> Result<bool> {
    let ([first, next, ..], len) = (&sample.rows[..], sample.len) else {
        return Ok(false);
    };
    Ok(match (first.wholes().as_deref(), sample.purpose) {
        (Some(&[n]), Purpose::Square) => n > 1 && (next.len() != 2 || sample.is_text(0)),
        (Some(&[_]), Purpose::Graph) => len > 1,
        (Some(&[_]), Purpose::Points) => len > 1 && first.len() == 1,
        // Above two columns it may be a point, which only the number of rows can tell.
        (Some(&[n, 2]), Purpose::Points) if n > 1 && len == 2 && asked.is_none() => {
            let (mut count, mut index) = (0, 0);
            while count <= n.min(COUNTED_ROWS)
                && let Some(row) = rows.peek(index)?
            {
                count += usize::from(row.line > first.line && row.bytes() > 0 && !row.is_marked);
                index += 1;
            }
            count == n || (n > COUNTED_ROWS && count > COUNTED_ROWS)
        }
        (Some(&[n, d]), Purpose::Points) if n > 1 => {
            len > 1 && (d == len || (len > 2 && d == len - 1)) && asked != Some(false)
        }
        (Some(&[n, again]), Purpose::Square) => n == again && n > 2 && next.len() >= n,
        (Some(&[n, again, _]), Purpose::Square | Purpose::Graph) => {
            n == again && sample.width == 2 && !sample.is_ragged
        }
        _ => false,
    })
}

/// The first row that is plainly data, if a full row has `most` numbers. Sparser ones may precede it.
fn first_full_row(sample: &Sample, most: usize) -> usize {
    let is_full = |row: &Row| match sample.tally(row, 0) {
        // A blank inside a label makes its row wider than the others.
        _ if most == 0 && sample.purpose == Purpose::Labels && !sample.is_delimited => true,
        _ if most == 0 => (sample.width.min(2)..=sample.width).contains(&row.width()),
        tally => 2 * tally.numbers > most && tally.words < tally.numbers && !row.is_marked,
    };
    sample.rows.iter().position(is_full).unwrap_or(0)
}

/// The row that has a header's own words, or else the fullest row of words above numbers.
///
/// Of equals, it is the first one below a blank line.
fn worded_header(sample: &Sample, start: usize, most: usize) -> Option<usize> {
    let rows = &sample.rows;
    let merit = |index: usize| {
        let words = header::words_above_numbers(sample, &rows[index], &rows[start..]);
        let follows_gap = index > 0 && rows[index].line > rows[index - 1].line + 1;
        (words > 0 && 2 * words >= most).then_some((words, follows_gap, Reverse(index)))
    };
    // Below an edge, `v1 v2` is one more edge.
    let is_edge = |row: &Row| {
        sample.purpose.is_pairwise()
            && row.width() == sample.width
            && (sample.recurs(row, 0) || sample.recurs(row, 1))
    };
    let is_known = |row: &Row| header::has_known_names(sample, row);
    let near = rows.iter().take(NEAR);
    let mut near = near.take_while(|row| is_known(row) || !is_edge(row));
    let known = near.position(is_known);
    // One name may span all the columns, above the row that tells them apart.
    let spanning = || {
        let is_level = |&index: &usize| {
            header::judge_next(sample, &rows[index - 1], &rows[index], &rows[index + 1..])
                == Verdict::Header
        };
        let level = Some(start).filter(|&start| start > 0).filter(is_level)?;
        (header::words_above_numbers(sample, &rows[level - 1], &rows[level..]) > 0)
            .then_some(level - 1)
    };
    let fullest = || Some((0..start).filter_map(merit).max()?.2.0);
    known.or_else(fullest).or_else(spanning)
}

/// How many rows from `first` on, and above `start`, are titles or units.
fn titles(sample: &Sample, first: usize, start: usize, asked: Option<bool>) -> usize {
    let is_title = |&index: &usize| {
        let (row, next) = (&sample.rows[index], &sample.rows[index + 1]);
        let tally = sample.tally(row, 0);
        let (numbers, words, gaps) = (tally.numbers, tally.words, tally.gaps);
        let name = row.get(0);
        let is_unit = name.is_empty() || is_among(name, UNITS) || matches!(name, [b'(' | b'[', ..]);
        // pandas gives the index's name a row of its own, below a header that has several.
        let names_index = first > 1
            && sample.tally(&sample.rows[first - 2], 0).words > 0
            && sample.rows[first - 2].get(0).is_empty()
            && index == first
            && row.width() == 1;
        let is_data = match sample.purpose {
            _ if row.has_dictionary() => true,
            _ if first == 0 && header::lacks_corner(sample, row, &sample.rows[start..]) => {
                asked != Some(false)
            }
            // The first row of a triangle without a diagonal is a lone name.
            Purpose::Square if row.filled() == 1 => {
                sample.has_row_names() && sample.tally(next, 0).numbers == 1
            }
            Purpose::Labels => asked.is_some() || (first > 0 && !name.is_empty()),
            // Below the header, a row that has a name like its neighbours' is an item.
            _ if first > 0 && sample.has_row_names() && row.width() > 1 && !is_unit => true,
            Purpose::Points => first > 0 && words == 0 && !names_index,
            _ => {
                row.width() == sample.width
                    && sample.width <= 3
                    && (asked == Some(false) || sample.recurs(row, 0))
            }
        };
        let is_wide = row.width() > sample.len;
        let is_bare = numbers + gaps == 0 && (words > 0 || is_wide || row.filled() == 1);
        let has_no_units =
            first > 0 && row.cells().all(|cell| matches!(cell, b"" | b"-")) && name.is_empty();
        has_no_units || ((is_bare || (is_wide && words > numbers)) && !is_data)
    };
    (first..start).take_while(is_title).count()
}
