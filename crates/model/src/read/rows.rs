//! The rows of a delimited table, with its first rows open to inspection.

use std::collections::VecDeque;

use csv_core::ReadFieldResult;

use super::cells::{self, Cell, Decimal};
use super::error::{Result, malformed, within};
use super::lines::Lines;
use super::separator::{self, BLANKS};
use crate::limits::{COLUMNS, LINE_BYTES};

/// How much of a table settles its layout.
const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 4 << 20;

/// The cells of one row, unquoted and trimmed.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub(super) line: usize,
    text: Vec<u8>,
    ends: Vec<u32>,
}

impl Row {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The number of cells up to the last one that is not empty.
    pub(super) fn width(&self) -> usize {
        (0..self.len())
            .rfind(|&column| !self.get(column).is_empty())
            .map_or(0, |last| last + 1)
    }

    /// The cell in `column`, which is empty past the end of the row.
    #[inline]
    pub(super) fn get(&self, column: usize) -> &[u8] {
        let Some(&end) = self.ends.get(column) else {
            return b"";
        };
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..end as usize]
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|column| self.get(column))
    }

    /// The number of cells that are not empty.
    pub(super) fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// The cells, if all are whole numbers.
    pub(super) fn wholes(&self) -> Option<Vec<usize>> {
        self.cells().take(self.width()).map(cells::whole).collect()
    }

    /// Gives a header the empty cell that R and aligned text leave out above the row names.
    pub(super) fn indent(&mut self) {
        self.ends.insert(0, 0);
    }

    /// Drops the empty cells, as doubled tabs leave them.
    pub(super) fn close_gaps(&mut self) {
        self.ends.dedup();
        self.ends.retain(|&end| end > 0);
    }

    fn spell_booleans_as_bits(&mut self) {
        let mut spelled = Self {
            line: self.line,
            ..Self::default()
        };
        for cell in self.cells() {
            spelled.push(boolean(cell).map_or(cell, |truth| if truth { b"1" } else { b"0" }));
        }
        *self = spelled;
    }

    #[inline]
    fn push(&mut self, cell: &[u8]) {
        self.text.extend_from_slice(cell.trim_ascii());
        self.ends.push(self.text.len() as u32);
    }
}

pub(super) struct Rows<'a> {
    pub(super) lines: Lines<'a>,
    pub(super) separator: u8,
    pub(super) decimal: Decimal,
    /// The first rows, which [`Self::next`] hands out before it reads on.
    pub(super) sample: VecDeque<Row>,
    /// Whether the sample holds the last row.
    pub(super) sample_is_all: bool,
    /// The comment lines above the first row.
    pub(super) comments: Vec<Vec<u8>>,
    /// Whether this is a table of `True` and `False`, which are handed out as 1 and 0.
    is_boolean: bool,
    quoted: csv_core::Reader,
}

impl<'a> Rows<'a> {
    pub(super) fn new(lines: Lines<'a>) -> Result<Self> {
        let comments = lines.preview().take_while(|line| is_comment(line));
        let comments = comments.map(<[u8]>::to_vec).collect();
        let content = lines.preview().filter(|line| !is_comment(line));
        let separator = separator::detect(&content.take(SAMPLE_ROWS).collect::<Vec<_>>());
        let mut rows = Self {
            lines,
            separator,
            decimal: Decimal::Point,
            sample: VecDeque::new(),
            sample_is_all: false,
            comments,
            is_boolean: false,
            quoted: csv_core::ReaderBuilder::new().delimiter(separator).build(),
        };
        let mut bytes = 0;
        while !rows.sample_is_all && rows.sample.len() < SAMPLE_ROWS && bytes < SAMPLE_BYTES {
            let mut row = Row::default();
            rows.sample_is_all = !rows.read(&mut row)?;
            bytes += row.text.len();
            rows.sample.extend((!rows.sample_is_all).then_some(row));
        }
        let cells = rows.sample.iter().flat_map(Row::cells);
        rows.decimal = Decimal::of(cells.clone());
        rows.is_boolean = 2 * cells.clone().filter_map(boolean).count() > cells.count();
        if rows.is_boolean {
            rows.sample.iter_mut().for_each(Row::spell_booleans_as_bits);
        }
        Ok(rows)
    }

    /// Puts the next row into `row`, or says that there is none. Empty rows are passed over.
    #[inline]
    pub(super) fn next(&mut self, row: &mut Row) -> Result<bool> {
        match self.sample.pop_front() {
            Some(sampled) => *row = sampled,
            None => return self.read(row),
        }
        Ok(true)
    }

    /// The commonest value of `measure` in the sample; of equally common ones, the largest.
    pub(super) fn usual(&self, measure: impl Fn(&Row) -> usize) -> usize {
        let mut values: Vec<_> = self.sample.iter().map(measure).collect();
        values.sort_unstable();
        values
            .chunk_by(usize::eq)
            .max_by_key(|run| run.len())
            .map_or(0, |run| run[0])
    }

    /// The width of the sample's widest row.
    pub(super) fn widest(&self) -> usize {
        self.sample.iter().map(Row::width).max().unwrap_or(0)
    }

    /// Whether only the first row starts with an empty cell, as a header above row names does.
    pub(super) fn has_empty_corner(&self) -> bool {
        let mut starts_empty = self.sample.iter().map(|row| row.get(0).is_empty());
        starts_empty.next() == Some(true) && !starts_empty.any(|empty| empty)
    }

    /// Whether the sample shows `column` to hold words rather than numbers.
    pub(super) fn is_text_column(&self, column: usize) -> bool {
        // The first row is left out where it can be, since it may be a header.
        let body = self.sample.iter().skip(usize::from(self.sample.len() > 1));
        let cells = body.map(|row| row.get(column));
        let present = cells.filter(|cell| self.decimal.cell(cell) != Cell::Missing);
        present
            .map(|cell| if cells::resembles_number(cell) { -1 } else { 1 })
            .sum::<i32>()
            > 0
    }

    fn read(&mut self, row: &mut Row) -> Result<bool> {
        while let Some((number, line)) = self.lines.next()? {
            row.line = number;
            row.text.clear();
            row.ends.clear();
            if is_comment_among(line, self.separator) {
                continue;
            }
            let typed_with_spaces =
                || line.first().is_some_and(u8::is_ascii_digit) && !line.contains(&b'\t');
            if line.contains(&b'"') {
                let line = line.to_vec();
                self.split_quoted(line, row)
                    .map_err(|error| error.at(number))?;
            } else if self.separator == BLANKS || (self.separator == b'\t' && typed_with_spaces()) {
                cells::words(line).for_each(|word| row.push(word));
            } else {
                line.split(|&byte| byte == self.separator)
                    .for_each(|cell| row.push(cell));
            }
            within(row.len(), COLUMNS, "columns").map_err(|error| error.at(number))?;
            if self.is_boolean {
                row.spell_booleans_as_bits();
            }
            if !row.text.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Splits a row that holds quotes, and so may run on over further lines.
    fn split_quoted(&mut self, mut line: Vec<u8>, row: &mut Row) -> Result<()> {
        self.quoted.reset();
        let (mut cell, mut filled) = (Vec::new(), 0);
        loop {
            if self.separator == BLANKS {
                line.iter_mut()
                    .filter(|byte| **byte == b'\t')
                    .for_each(|byte| *byte = BLANKS);
            }
            line.truncate(line.len() - line.iter().rev().take_while(|&&byte| byte == b' ').count());
            line.push(b'\n');
            cell.resize(filled + line.len(), 0);
            let mut rest = &line[..];
            while !rest.is_empty() {
                // A quote opens a cell only as its first byte, so the padding must go.
                while let (0, [b' ', tail @ ..]) = (filled, rest) {
                    rest = tail;
                }
                let (result, read, written) = self.quoted.read_field(rest, &mut cell[filled..]);
                (rest, filled) = (&rest[read..], filled + written);
                if let ReadFieldResult::Field { record_end } = result {
                    row.push(&cell[..std::mem::take(&mut filled)]);
                    if record_end {
                        return Ok(());
                    }
                }
            }
            match self.lines.next()? {
                Some((_, next)) if row.text.len() + filled < LINE_BYTES => line = next.to_vec(),
                _ => return Err(malformed("a quote opens here and is never closed")),
            }
        }
    }
}

fn boolean(cell: &[u8]) -> Option<bool> {
    cells::is_one_of(cell, &["true", "false"]).then(|| cell.eq_ignore_ascii_case(b"true"))
}

/// Whether `line` is a comment, a Markdown fence or Excel's hint at the separator.
pub(super) fn is_comment(line: &[u8]) -> bool {
    match line.trim_ascii_start() {
        [b'#' | b'%', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => true,
        other => other.starts_with(b"sep="),
    }
}

/// As [`is_comment`], but `#rust,3` or `#N/A,3` in a delimited table is a row.
fn is_comment_among(line: &[u8], separator: u8) -> bool {
    let starts_cell = match line {
        [b'#' | b'%', next, ..] => !b" \t#%".contains(next) && line.contains(&separator),
        _ => false,
    };
    is_comment(line) && (separator == BLANKS || !starts_cell)
}
