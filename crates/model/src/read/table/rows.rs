//! Splits a table into rows of cells. What a row is for is left to the layout.

use std::collections::VecDeque;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::limits::{COLUMNS, LINE_BYTES};
use crate::read::prelude::*;
use crate::read::text::cells::names;

pub(crate) struct Rows<'a> {
    source: Source<'a>,
    /// The rows that were read ahead.
    pending: VecDeque<Row>,
    /// A text has one.
    pub(crate) separator: Option<Separator>,
    /// Whether the first row is a header, in a format that says so.
    pub(crate) has_header: Option<bool>,
    /// The comment lines above the first row of a text.
    pub(crate) preamble: Vec<Vec<u8>>,
}

/// Puts the next row into its argument, or says that there is none.
type Next = dyn FnMut(&mut Row) -> Result<bool>;

enum Source<'a> {
    Text(Box<Text<'a>>),
    Cells(Box<Next>),
}

impl<'a> Rows<'a> {
    pub(crate) fn of_text(lines: Lines<'a>, separator: Separator) -> Self {
        let preamble = lines.preview().take_while(|line| is_comment(line));
        let quoted = ReaderBuilder::new().delimiter(separator as u8).build();
        Self {
            preamble: preamble.map(<[u8]>::to_vec).collect(),
            source: Source::Text(Box::new(Text {
                lines,
                separator,
                quoted,
            })),
            pending: VecDeque::new(),
            separator: Some(separator),
            has_header: None,
        }
    }

    pub(super) fn of_cells(next: Box<Next>, has_header: Option<bool>) -> Self {
        Self {
            source: Source::Cells(next),
            pending: VecDeque::new(),
            separator: None,
            has_header,
            preamble: Vec::new(),
        }
    }

    /// Puts the next row into `row`, or says that there is none.
    #[inline]
    pub(crate) fn next(&mut self, row: &mut Row) -> Result<bool> {
        match self.pending.pop_front() {
            Some(pending) => *row = pending,
            None => return self.fetch(row),
        }
        Ok(true)
    }

    /// The row that comes after `index` others, which all stay to be read.
    pub(crate) fn peek(&mut self, index: usize) -> Result<Option<&Row>> {
        let mut row = Row::default();
        while self.pending.len() <= index && self.fetch(&mut row)? {
            self.pending.push_back(row.clone());
        }
        Ok(self.pending.get(index))
    }

    /// The lines of a text, unless a row was read ahead of them.
    pub(super) fn lines(&mut self) -> Option<&mut Lines<'a>> {
        match &mut self.source {
            Source::Text(text) if self.pending.is_empty() => Some(&mut text.lines),
            _ => None,
        }
    }

    #[inline]
    fn fetch(&mut self, row: &mut Row) -> Result<bool> {
        match &mut self.source {
            Source::Text(text) => text.read(row),
            Source::Cells(next) => next(row),
        }
    }
}

struct Text<'a> {
    lines: Lines<'a>,
    separator: Separator,
    quoted: csv_core::Reader,
}

impl Text<'_> {
    /// Puts the next line that is not blank into `row`, or says that there is none.
    fn read(&mut self, row: &mut Row) -> Result<bool> {
        while let Some((number, line)) = self.lines.next()? {
            row.start(number, is_marked(line));
            let (line, dictionary) = match split_dictionary(line) {
                (head, Some(tail)) => (&head[..head.len() - 1], Some(tail.to_vec())),
                _ => (line, None),
            };
            // Among tabs, a row of numbers may have been typed with spaces.
            let is_spaced = || {
                self.separator == Separator::Tab
                    && line.first().is_some_and(u8::is_ascii_digit)
                    && !line.contains(&b'\t')
            };
            let special = memchr::memchr2(b'"', b'(', line).is_some();
            // A stray quote in a comment must not swallow the lines below.
            let quotes = special.then(|| memchr::memchr_iter(b'"', line).count());
            let quotes = quotes.unwrap_or(0);
            if quotes > 0 && !(row.is_marked && quotes % 2 == 1) {
                let line = line.to_vec();
                self.split_quoted(line, row).at(number)?;
            } else if self.separator == Separator::Blanks && special {
                names(line).for_each(|name| row.push(name));
            } else if self.separator == Separator::Blanks || is_spaced() {
                words(line).for_each(|word| row.push(word));
            } else {
                line.split(|&byte| byte == self.separator as u8)
                    .for_each(|cell| row.push(cell));
            }
            dictionary.into_iter().for_each(|cell| row.push(&cell));
            within(row.len(), COLUMNS, "columns").at(number)?;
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
            if self.separator == Separator::Blanks {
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
                _ => bail!("a quote opens here and is never closed"),
            }
        }
    }
}

/// Whether `line` starts like a comment, or is Excel's hint at the separator.
pub(crate) fn is_marked(line: &[u8]) -> bool {
    is_comment(line) || (line.starts_with(b"sep=") && line.trim_ascii().len() <= 5)
}

/// Turns the tabs of a blank-separated line into spaces, and R's `\"` into CSV's `""`.
fn as_csv(line: &mut [u8]) {
    for at in 0..line.len() {
        match line[at..] {
            [b'\t', ..] => line[at] = b' ',
            [b'\\', b'"', _, ..] => line[at] = b'"',
            _ => {}
        }
    }
}

/// Splits off the dictionary that NetworkX writes after an edge. The separator stays with the rest.
pub(crate) fn split_dictionary(line: &[u8]) -> (&[u8], Option<&[u8]>) {
    let opens = |&at: &usize| {
        matches!(line[..=at], [.., b' ' | b'\t' | b',' | b';' | b'|', _])
            && matches!(line[at + 1], b'\'' | b'}')
    };
    if line.trim_ascii_end().ends_with(b"}")
        && let Some(at) = memchr::memchr_iter(b'{', line).find(opens)
    {
        return (&line[..at], Some(&line[at..]));
    }
    (line, None)
}
