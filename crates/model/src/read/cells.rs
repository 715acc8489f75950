//! What one cell or word of a file says.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::error::{Result, malformed, shown};

/// What spreadsheets, R, pandas and the UCI repository put in place of a number.
const MISSING: [&str; 12] = [
    "", "na", "n/a", "nan", "null", "none", "?", "*", ".", "-", "#n/a", "<na>",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    Number(f64),
    Missing,
    Text,
}

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// A comma if one of `cells` can mean nothing else (`1,234` can), and none needs a point.
    pub(super) fn of<'a>(mut cells: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let needs_point = |cell: &[u8]| cell.contains(&b'.') && Self::Point.number(cell).is_some();
        let needs_comma = |cell: &[u8]| {
            let Some(comma) = memchr::memchr(b',', cell) else {
                return false;
            };
            let whole = cell[..comma].strip_prefix(b"-").unwrap_or(&cell[..comma]);
            let thousands = cell.len() - comma == 4 && whole.len() <= 3 && whole != b"0";
            !thousands && Self::Comma.number(cell).is_some()
        };
        if cells.clone().any(needs_comma) && !cells.any(needs_point) {
            Self::Comma
        } else {
            Self::Point
        }
    }

    /// The double nearest to `cell`, if that is a finite number.
    #[inline]
    pub(super) fn number(self, cell: &[u8]) -> Option<f64> {
        let number: f64 = match (self, cell) {
            (_, &[digit @ b'0'..=b'9']) => f64::from(digit - b'0'),
            (Self::Point, _) => fast_float2::parse(cell).ok()?,
            (Self::Comma, _) if cell.contains(&b'.') || cell.ends_with(b",") => return None,
            (Self::Comma, _) => {
                let pointed = cell
                    .iter()
                    .map(|&byte| if byte == b',' { b'.' } else { byte });
                fast_float2::parse(pointed.collect::<Vec<_>>()).ok()?
            }
        };
        number.is_finite().then_some(number)
    }

    #[inline]
    pub(super) fn cell(self, cell: &[u8]) -> Cell {
        match self.number(cell) {
            Some(number) => Cell::Number(number),
            None if is_one_of(cell, &MISSING) => Cell::Missing,
            None => Cell::Text,
        }
    }

    /// A number that must be there; `what` names it in the message.
    pub(super) fn required(self, cell: &[u8], what: &str) -> Result<f64> {
        self.number(cell)
            .ok_or_else(|| malformed(format!("{what} {}", not_a_number(cell))))
    }
}

/// The end of a sentence that says why `cell` is refused.
pub(super) fn not_a_number(cell: &[u8]) -> String {
    if cell.is_empty() {
        return "is missing".to_owned();
    }
    let advice = if resembles_number(cell) && fast_float2::parse::<f64, _>(cell).is_err() {
        "; write it plainly, like -1234.5, with one kind of decimal mark and no thousands separators or units"
    } else {
        ""
    };
    format!("is {}, which is not a finite number{advice}", shown(cell))
}

/// Whether `cell` is a number, if only in dress: `1,234.5`, `$3`, `12%`, `(4)`, `−2`, `inf`.
pub(super) fn resembles_number(cell: &[u8]) -> bool {
    if fast_float2::parse::<f64, _>(cell).is_ok() {
        return true;
    }
    let text = String::from_utf8_lossy(cell);
    let core = text.trim_matches(|c| "$€£¥%()+-−– \u{a0}".contains(c));
    let is_mark = |c| ".,'\u{a0}\u{202f}".contains(c);
    let is_date =
        core.matches('.').count() > 1 && core.split('.').skip(1).any(|part| part.len() < 3);
    core.chars().any(char::is_numeric)
        && core.chars().all(|c| c.is_numeric() || is_mark(c))
        && !is_date
}

pub(super) fn is_one_of(cell: &[u8], words: &[&str]) -> bool {
    words
        .iter()
        .any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// A number of digits alone. One too large for `usize` saturates, to be refused by a limit.
#[inline]
pub(super) fn whole(cell: &[u8]) -> Option<usize> {
    let append = |sum: usize, byte: &u8| {
        byte.is_ascii_digit()
            .then(|| sum.saturating_mul(10).saturating_add((byte - b'0').into()))
    };
    cell.iter().try_fold(0, append).filter(|_| !cell.is_empty())
}

/// The index from 0 of the vertex that `word` numbers from 1.
pub(super) fn vertex(word: &[u8], order: usize) -> Result<u32> {
    match whole(word) {
        Some(number) if (1..=order).contains(&number) => Ok(number as u32 - 1),
        _ if word.is_empty() => Err(malformed("an edge needs two ends")),
        _ => Err(malformed(format!(
            "{} is not a vertex: they are numbered 1 to {order}",
            shown(word)
        ))),
    }
}

/// The blank-separated words of a line.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// All the words of a line, if all are whole numbers.
pub(super) fn wholes(line: &[u8]) -> Option<Vec<usize>> {
    words(line).map(whole).collect()
}

/// The one spelling of a name whose accents or spaces can be stored in two ways.
pub(super) fn composed(name: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(name) {
        Ok(text) if !text.is_ascii() => {
            let letters = text
                .trim()
                .nfc()
                .map(|c| if c == '\u{a0}' { ' ' } else { c });
            letters.collect::<String>().into_bytes().into()
        }
        _ => name.into(),
    }
}

pub(super) fn text(cell: &[u8]) -> String {
    String::from_utf8_lossy(&composed(cell)).into_owned()
}
