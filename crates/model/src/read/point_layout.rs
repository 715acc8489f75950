//! Where a table of points starts, and what its header is.

use super::Context;
use super::cells::{Cell, whole};
use super::error::{Result, ambiguous, malformed};
use super::rows::{Row, Rows};

pub(super) struct Layout {
    pub(super) header: Option<Row>,
    /// For each column, whether it holds words.
    pub(super) is_text: Vec<bool>,
    /// What is left of a row without a trailing separator or a last word.
    pub(super) fewest_cells: usize,
    /// A first row `n d`, which gives the table's size if `n` rows follow it.
    pub(super) size_line: Option<Row>,
}

/// How many numbers and words a row has in the numeric columns.
#[derive(Clone, Copy)]
struct Tally {
    numbers: usize,
    words: usize,
    marks_missing: bool,
}

/// Takes titles, the header and units off `rows`.
pub(super) fn settle(rows: &mut Rows, context: &mut Context) -> Result<Layout> {
    if rows.separator == b'\t' {
        close_doubled_tabs(rows);
    }
    let width = rows.usual(Row::len);
    let may_have_header = context.reading.header != Some(false) && rows.sample.len() > 1;
    let size_line = rows
        .sample
        .pop_front_if(|row| may_have_header && gives_size(row, width));
    let is_text: Vec<_> = (0..width)
        .map(|column| rows.is_text_column(column))
        .collect();
    let top = Top::of(rows, &is_text)?;

    let mut header = None;
    if let Some(index) = top.header(rows, width).filter(|_| may_have_header) {
        let below = top.tallies[index + 1..].iter();
        let units = below.take_while(|tally| tally.is_wordy()).count();
        context.pass_over(rows, index);
        header = rows.sample.pop_front();
        context.pass_over(rows, units);
    } else if size_line.is_none() {
        let titles = top.titles(rows, width);
        context.pass_over(rows, titles);
        let has_header = context
            .reading
            .header
            .map_or_else(|| has_numeric_header(rows, &is_text), Ok)?;
        header = rows.sample.pop_front_if(|_| has_header);
    }
    if let Some(header) = header.as_mut().filter(|header| header.len() + 1 == width) {
        header.indent();
    }
    let filled = rows.widest().clamp(1, width);
    let fewest_cells = filled - usize::from(is_text[filled - 1]);
    Ok(Layout {
        header,
        is_text,
        fewest_cells,
        size_line,
    })
}

/// Whether `row` may be the `n d` of a table this wide, with or without a column of labels.
fn gives_size(row: &Row, width: usize) -> bool {
    let Some(&[count, dimension]) = row.wholes().as_deref() else {
        return false;
    };
    count > 1 && (dimension == width || (width > 2 && dimension == width - 1))
}

/// The rows above the first that is plainly a point.
struct Top {
    tallies: Vec<Tally>,
    /// The numbers in a full row.
    numbers: usize,
}

impl Top {
    fn of(rows: &Rows, is_text: &[bool]) -> Result<Self> {
        let mut tallies: Vec<_> = rows
            .sample
            .iter()
            .map(|row| tally(row, is_text, rows))
            .collect();
        let numbers = tallies.iter().map(|tally| tally.numbers).max().unwrap_or(0);
        if numbers == 0 {
            return Err(malformed("the table has no rows of numbers"));
        }
        let is_point = |tally: &Tally| 2 * tally.numbers > numbers && tally.words < tally.numbers;
        tallies.truncate(tallies.iter().position(is_point).unwrap_or(0));
        Ok(Self { tallies, numbers })
    }

    /// The fullest row of words; of equals, the first one below a blank line.
    fn header(&self, rows: &Rows, width: usize) -> Option<usize> {
        let sample = &rows.sample;
        let could_head = |&index: &usize| {
            let tally = self.tallies[index];
            tally.is_wordy()
                && 2 * tally.words >= self.numbers
                && sample[index].len().abs_diff(width) <= 1
        };
        let follows_gap =
            |index: usize| index > 0 && sample[index].line > sample[index - 1].line + 1;
        let candidates = (0..self.tallies.len()).rev().filter(could_head);
        candidates.max_by_key(|&index| (self.tallies[index].words, follows_gap(index)))
    }

    /// How many first rows are titles, or a lone count of the points.
    fn titles(&self, rows: &Rows, width: usize) -> usize {
        let is_title = |tally: &&Tally| tally.numbers == 0 && !tally.marks_missing;
        let first = &rows.sample[0];
        let is_count = width > 1 && first.len() == 1 && first.wholes().is_some();
        self.tallies
            .iter()
            .take_while(is_title)
            .count()
            .max(is_count.into())
    }
}

impl Tally {
    fn is_wordy(self) -> bool {
        self.numbers == 0 && self.words > 0
    }
}

fn tally(row: &Row, is_text: &[bool], rows: &Rows) -> Tally {
    // A header that lacks its corner cell sits one column to the left.
    let shift = usize::from(row.len() + 1 == is_text.len() && is_text[0]);
    let numeric = (shift..is_text.len())
        .filter(|&column| !is_text[column])
        .map(|column| row.get(column - shift));
    let mut tally = Tally {
        numbers: 0,
        words: 0,
        marks_missing: false,
    };
    for cell in numeric {
        match rows.decimal.cell(cell) {
            Cell::Number(_) => tally.numbers += 1,
            Cell::Text if super::cells::resembles_number(cell) => tally.numbers += 1,
            Cell::Text => tally.words += 1,
            Cell::Missing => tally.marks_missing |= !cell.is_empty(),
        }
    }
    tally
}

/// Closes the gaps in the sample's rows that are wider than the others only by empty cells.
fn close_doubled_tabs(rows: &mut Rows) {
    let width = rows.usual(Row::filled);
    if rows.sample.iter().all(|row| row.filled() == width)
        && rows
            .sample
            .iter()
            .any(|row| row.len() != rows.sample[0].len())
    {
        rows.sample.iter_mut().for_each(Row::close_gaps);
    }
}

/// Whether a first row of numbers is a header: years, or the 0, 1, 2 of pandas.
fn has_numeric_header(rows: &Rows, is_text: &[bool]) -> Result<bool> {
    let Some(first) = rows.sample.front() else {
        return Ok(false);
    };
    let has_empty_corner = rows.has_empty_corner();
    let numeric = || {
        (usize::from(has_empty_corner)..first.width().min(is_text.len()))
            .filter(|&column| !is_text[column])
    };
    let Some(names) = numeric()
        .map(|column| whole(first.get(column)))
        .collect::<Option<Vec<_>>>()
    else {
        return Ok(false);
    };
    if names.len() < 2
        || names
            .windows(2)
            .any(|pair| pair[0].saturating_add(1) != pair[1])
    {
        return Ok(false);
    }
    let others = || {
        rows.sample
            .iter()
            .skip(1)
            .flat_map(|row| numeric().map(|column| row.get(column)))
    };
    let mostly_fractions =
        2 * others().filter(|cell| whole(cell).is_none()).count() > others().count();
    let is_years = (1900..2100).contains(&names[0]);
    if !has_empty_corner && (is_years || (mostly_fractions && (names[0] == 0 || names.len() > 2))) {
        let message = "these numbers may be the names of the columns; \
                       pass --header yes if so, or --header no if they are a point";
        return Err(ambiguous(message).at(first.line));
    }
    Ok(has_empty_corner)
}
