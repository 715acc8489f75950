//! What one cell or word of a file says.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::read::prelude::*;

/// Whether `line` is a comment or a Markdown fence.
pub(crate) fn is_comment(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    matches!(line, [b'#' | b'%', ..] | [b'/', b'/', ..]) || line.starts_with(b"```")
}

/// Whether `cell` is one of the blank-separated `words`, in any letter case.
#[inline]
pub(crate) fn is_among(cell: &[u8], words: &str) -> bool {
    let mut words = words.as_bytes().split(|&byte| byte == b' ');
    words.any(|word| cell.eq_ignore_ascii_case(word))
}

/// A number of digits alone. One too large for `usize` saturates, to be refused by a limit.
#[inline]
pub(crate) fn whole(cell: &[u8]) -> Option<usize> {
    let append = |sum: usize, byte: &u8| {
        byte.is_ascii_digit()
            .then(|| sum.saturating_mul(10).saturating_add((byte - b'0').into()))
    };
    cell.iter().try_fold(0, append).filter(|_| !cell.is_empty())
}

/// The index from 0 of the vertex that `word` numbers from 1.
pub(crate) fn vertex(word: &[u8], order: usize) -> Result<u32> {
    match whole(word) {
        Some(number) if (1..=order).contains(&number) => Ok(number as u32 - 1),
        _ if word.is_empty() => Err(malformed!("an edge needs two ends")),
        _ => bail!(
            "{} is not a vertex: they are numbered 1 to {order}",
            shown(word)
        ),
    }
}

/// The blank-separated words of a line.
pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// All the words of a line, if all are whole numbers.
pub(crate) fn wholes(line: &[u8]) -> Option<Vec<usize>> {
    words(line).map(whole).collect()
}

/// The one spelling of a name whose accents or spaces can be stored in two ways.
pub(crate) fn composed(name: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(name) {
        Ok(text) if !text.is_ascii() => {
            let plain_space = |c| if c == '\u{a0}' { ' ' } else { c };
            let letters = text.trim().nfc().map(plain_space);
            letters.collect::<String>().into_bytes().into()
        }
        _ => name.into(),
    }
}

pub(crate) fn text(cell: &[u8]) -> String {
    String::from_utf8_lossy(&composed(cell)).into_owned()
}

/// A name without its letter case, spaces and punctuation.
pub(crate) fn loosely(name: &[u8]) -> String {
    (text(name).to_lowercase()).replace(|c: char| !c.is_alphanumeric(), "")
}

/// As [`words`], but a Python tuple such as `(0, 1)` is one name.
pub(crate) fn names(mut line: &[u8]) -> impl Iterator<Item = &[u8]> {
    const LONGEST_TUPLE: usize = 200;
    std::iter::from_fn(move || {
        line = line.trim_ascii_start();
        let mut depth = 0;
        let closes = |&byte: &u8| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        };
        let tuple = line.iter().take(LONGEST_TUPLE).position(closes);
        let tuple = tuple.unwrap_or(0);
        let blank = line[tuple..].iter().position(u8::is_ascii_whitespace);
        let name = line.split_off(..blank.map_or(line.len(), |blank| tuple + blank))?;
        (!name.is_empty()).then_some(name)
    })
}
