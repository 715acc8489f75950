//! Splits lines into cells. What a row is for is left to the layout.

use std::io::Cursor;

use csv_core::ReadFieldResult;

use super::row::Row;
use super::separator::{self, BLANKS, split_dictionary};
use crate::Reading;
use crate::limits::{COLUMNS, LINE_BYTES};
use crate::read::error::{Result, malformed, within};
use crate::read::text::cells::{is_comment, names, words};
use crate::read::text::lines::Lines;

/// How many rows settle a table's layout.
pub(super) const SAMPLE_ROWS: usize = 200;

pub(crate) struct Rows<'a> {
    pub(super) lines: Lines<'a>,
    pub(super) separator: u8,
    /// Whether the cells come from a workbook or an array, whose numbers need no notation.
    pub(super) is_typed: bool,
    /// The comment lines above the first row.
    pub(super) preamble: Vec<Vec<u8>>,
    quoted: csv_core::Reader,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(lines: Lines<'a>, reading: &Reading) -> Self {
        let content = lines.preview().filter(|line| !is_marked(line));
        let mut content: Vec<_> = content.take(SAMPLE_ROWS).collect();
        if content.is_empty() {
            content.extend(lines.preview().take(SAMPLE_ROWS));
        }
        let separator = separator::detect(&content, reading.decimal);
        Self::with(lines, separator, false)
    }

    /// The rows of a workbook or an array, written out as CSV with a line to each.
    pub(super) fn typed(csv: Vec<u8>) -> Result<Self> {
        Ok(Self::with(Lines::new(Cursor::new(csv), None)?, b',', true))
    }

    fn with(lines: Lines<'a>, separator: u8, is_typed: bool) -> Self {
        let preamble = lines.preview().take_while(|line| is_comment(line));
        Self {
            preamble: preamble.map(<[u8]>::to_vec).collect(),
            lines,
            separator,
            is_typed,
            quoted: csv_core::ReaderBuilder::new().delimiter(separator).build(),
        }
    }

    /// Puts the next line that is not blank into `row`, or says that there is none.
    pub(super) fn read(&mut self, row: &mut Row) -> Result<bool> {
        while let Some((number, line)) = self.lines.next()? {
            row.start(number, is_marked(line));
            let (line, dictionary) = match split_dictionary(line) {
                (head, Some(tail)) => (&head[..head.len() - 1], Some(tail.to_vec())),
                _ => (line, None),
            };
            let typed_with_spaces =
                || line.first().is_some_and(u8::is_ascii_digit) && !line.contains(&b'\t');
            let special = memchr::memchr2(b'"', b'(', line).is_some();
            // A stray quote in a comment must not swallow the lines below.
            let quotes = if special {
                memchr::memchr_iter(b'"', line).count()
            } else {
                0
            };
            if quotes > 0 && !(row.is_marked && quotes % 2 == 1) {
                let line = line.to_vec();
                self.split_quoted(line, row)
                    .map_err(|error| error.at(number))?;
            } else if self.separator == BLANKS && special {
                names(line).for_each(|name| row.push(name));
            } else if self.separator == BLANKS || (self.separator == b'\t' && typed_with_spaces()) {
                words(line).for_each(|word| row.push(word));
            } else {
                line.split(|&byte| byte == self.separator)
                    .for_each(|cell| row.push(cell));
            }
            dictionary.into_iter().for_each(|cell| row.push(&cell));
            within(row.len(), COLUMNS, "columns").map_err(|error| error.at(number))?;
            if row.bytes() > 0 || row.len() > 1 || quotes > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Splits a row that holds quotes, and so may run on over further lines.
    fn split_quoted(&mut self, mut line: Vec<u8>, row: &mut Row) -> Result<()> {
        self.quoted.reset();
        let (mut cell, mut filled, mut is_quoted) = (Vec::new(), 0, false);
        loop {
            if self.separator == BLANKS {
                as_csv(&mut line);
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
                is_quoted |= filled == 0 && rest.starts_with(b"\"");
                let (result, read, written) = self.quoted.read_field(rest, &mut cell[filled..]);
                (rest, filled) = (&rest[read..], filled + written);
                if let ReadFieldResult::Field { record_end } = result {
                    let cell = &cell[..std::mem::take(&mut filled)];
                    match std::mem::take(&mut is_quoted) {
                        true => row.push_quoted(cell),
                        false => row.push(cell),
                    }
                    if record_end {
                        return Ok(());
                    }
                }
            }
            match self.lines.next()? {
                Some((_, next)) if row.bytes() + filled < LINE_BYTES => line = next.to_vec(),
                _ => return Err(malformed("a quote opens here and is never closed")),
            }
        }
    }
}

/// Whether `line` starts like a comment, or is Excel's hint at the separator.
fn is_marked(line: &[u8]) -> bool {
    is_comment(line) || (line.starts_with(b"sep=") && line.trim_ascii().len() <= 5)
}

/// Turns the tabs of a blank-separated line into spaces, and R's `\"` into CSV's `""`.
fn as_csv(line: &mut [u8]) {
    for at in 0..line.len() {
        match line[at..] {
            [b'\t', ..] => line[at] = BLANKS,
            [b'\\', b'"', _, ..] => line[at] = b'"',
            _ => {}
        }
    }
}
