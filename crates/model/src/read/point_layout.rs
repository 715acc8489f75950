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
    let gives_size = |row: &mut Row| matches!(row.wholes().as_deref(), Some(&[count, dimension]) if count > 1 && (dimension == width || dimension + 1 == width && width > 2));
    let may_have_header = context.reading.header != Some(false);
    let size_line = if may_have_header && rows.sample.len() > 1 {
        rows.sample.pop_front_if(gives_size)
    } else {
        None
    };

    let is_text: Vec<_> = (0..width)
        .map(|column| rows.is_text_column(column))
        .collect();
    let tallies: Vec<_> = rows
        .sample
        .iter()
        .map(|row| tally(row, &is_text, rows))
        .collect();
    let most = tallies.iter().map(|tally| tally.numbers).max().unwrap_or(0);
    if most == 0 {
        return Err(malformed("the table has no rows of numbers"));
    }
    let is_data = |tally: &Tally| 2 * tally.numbers > most && tally.words < tally.numbers;
    let first_data = tallies.iter().position(is_data).unwrap_or(0);

    // The header is the fullest row of words above the data; of equals, the one nearest a blank line.
    let follows_gap =
        |index: usize| index > 0 && rows.sample[index].line > rows.sample[index - 1].line + 1;
    let could_head = |&index: &usize| {
        tallies[index].numbers == 0
            && tallies[index].words > 0
            && (width - 1..=width + 1).contains(&rows.sample[index].len())
    };
    let named = (0..first_data)
        .rev()
        .filter(could_head)
        .max_by_key(|&index| (tallies[index].words, follows_gap(index)));
    let mut header = None;
    if let Some(index) = named.filter(|&index| may_have_header && 2 * tallies[index].words >= most)
    {
        let units = tallies[index + 1..first_data]
            .iter()
            .take_while(|tally| tally.numbers == 0 && tally.words > 0)
            .count();
        context.pass_over(rows, index);
        header = rows.sample.pop_front();
        context.pass_over(rows, units);
    } else {
        let is_title = |index: &usize| {
            size_line.is_none() && tallies[*index].numbers == 0 && !tallies[*index].marks_missing
        };
        let lone_count = usize::from(
            size_line.is_none()
                && width > 1
                && rows.sample[0]
                    .wholes()
                    .is_some_and(|numbers| numbers.len() == 1)
                && rows.sample[0].len() == 1,
        );
        context.pass_over(
            rows,
            (0..first_data).take_while(is_title).count().max(lone_count),
        );
        let has_header = match context.reading.header {
            _ if size_line.is_some() => false,
            Some(choice) => choice,
            None => has_numeric_header(rows, &is_text)?,
        };
        header = if has_header {
            rows.sample.pop_front()
        } else {
            header
        };
    }
    if let Some(header) = header.as_mut().filter(|header| header.len() + 1 == width) {
        header.indent();
    }
    let filled = rows
        .sample
        .iter()
        .map(Row::width)
        .max()
        .unwrap_or(0)
        .clamp(1, width);
    let fewest_cells = filled - usize::from(is_text[filled - 1]);
    Ok(Layout {
        header,
        is_text,
        fewest_cells,
        size_line,
    })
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
    let filled = |row: &Row| row.cells().filter(|cell| !cell.is_empty()).count();
    let width = rows.usual(filled);
    if rows.sample.iter().all(|row| filled(row) == width)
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
    let has_empty_corner =
        first.get(0).is_empty() && rows.sample.iter().skip(1).all(|row| !row.get(0).is_empty());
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
        let message = "these numbers may be the names of the columns; pass --header yes if so, or --header no if they are a point";
        return Err(ambiguous(message).at(first.line));
    }
    Ok(has_empty_corner)
}
