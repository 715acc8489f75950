//! Numbered lines from a stream, whatever ends them, with a fast lane for pairs of numbers.

use std::io::Read;

use super::source::{Check, read_whole};
use crate::limits::{LINE_BYTES, WHOLE_FILE_BYTES};
use crate::read::prelude::*;

/// Bytes read at a time: few enough to stay in the cache, enough to show a file's format.
const CHUNK: usize = 1 << 18;

pub(crate) struct Lines<'a> {
    source: Box<dyn Read + 'a>,
    check: Option<Check>,
    buffer: Vec<u8>,
    start: usize,
    exhausted: bool,
    number: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(source: impl Read + 'a, check: Option<Check>) -> Result<Self> {
        let source = Box::new(source);
        let mut lines = Self {
            source,
            check,
            buffer: Vec::new(),
            start: 0,
            exhausted: false,
            number: 0,
        };
        lines.refill()?;
        Ok(lines)
    }

    fn refill(&mut self) -> Result<()> {
        self.buffer.drain(..self.start);
        self.start = 0;
        if self.buffer.len() > LINE_BYTES {
            let limit = LINE_BYTES >> 20;
            return Err(
                too_large!("the line is longer than the limit of {limit} MiB").at(self.number + 1),
            );
        }
        let wanted = CHUNK.max(self.buffer.len());
        self.buffer.reserve(wanted);
        let mut chunk = self.source.by_ref().take(wanted as u64);
        let count = chunk.read_to_end(&mut self.buffer)?;
        self.exhausted = count < wanted;
        Ok(())
    }

    /// The number of the last line that was consumed.
    pub(crate) fn number(&self) -> usize {
        self.number
    }

    /// The bytes that are in memory and not yet consumed.
    pub(crate) fn ahead(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// The lines of [`Self::ahead`] that are not blank, trimmed.
    pub(crate) fn preview(&self) -> impl Iterator<Item = &[u8]> + Clone {
        let lines = self.ahead().split(|byte| matches!(byte, b'\n' | b'\r'));
        (lines.map(<[u8]>::trim_ascii)).filter(|line| !line.is_empty())
    }

    /// The first line of [`Self::preview`] that is not a comment.
    pub(crate) fn first_content(&self) -> &[u8] {
        self.preview().find(|line| !is_comment(line)).unwrap_or(b"")
    }

    /// Everything not yet consumed, as bytes.
    pub(crate) fn into_bytes(mut self) -> impl Read + 'a {
        self.buffer.drain(..self.start);
        std::io::Cursor::new(self.buffer).chain(self.source)
    }

    /// The whole text at once.
    pub(crate) fn into_text(self) -> Result<Vec<u8>> {
        let check = self.check;
        let text = read_whole(self.into_bytes(), WHOLE_FILE_BYTES)?;
        let mut lines = text.split(|&byte| byte == b'\n');
        match check.and_then(|check| Some((check, lines.position(|line| !check.passes(line))?))) {
            Some((check, index)) => Err(check.refusal().at(index + 1)),
            None => Ok(text),
        }
    }

    /// The next line without its ending, and its number.
    pub(crate) fn next(&mut self) -> Result<Option<(usize, &[u8])>> {
        let (length, ending) = loop {
            let ahead = self.ahead();
            match memchr::memchr2(b'\n', b'\r', ahead) {
                Some(end) if end + 1 < ahead.len() || self.exhausted => {
                    break (end, 1 + usize::from(ahead[end..].starts_with(b"\r\n")));
                }
                None if self.exhausted && ahead.is_empty() => return Ok(None),
                None if self.exhausted => break (ahead.len(), 0),
                _ => self.refill()?,
            }
        };
        let line = &self.buffer[self.start..][..length];
        self.start += length + ending;
        self.number += 1;
        match self.check {
            Some(check) if !check.passes(line) => Err(check.refusal().at(self.number)),
            _ => Ok(Some((self.number, line))),
        }
    }

    /// Hands each line to `take`, and puts the line's number on its error.
    pub(crate) fn for_each(&mut self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        while let Some((number, line)) = self.next()? {
            take(line).at(number)?;
        }
        Ok(())
    }

    /// Consumes and counts lines `PREFIX number SEPARATOR number`, while `accept` takes them.
    ///
    /// It stops at any other line and near the end of the buffer; [`Self::next`] goes on from there.
    #[inline]
    pub(crate) fn take_pairs<const N: usize>(
        &mut self,
        prefix: &[u8; N],
        is_separator: impl Fn(u8) -> bool,
        mut accept: impl FnMut(u32, u32) -> bool,
    ) -> usize {
        let (mut start, mut number) = (self.start, self.number);
        while let Some(window) = self.buffer[start..].first_chunk::<32>() {
            let Some((first, second, length)) = plain_pair(window, prefix, &is_separator) else {
                break;
            };
            if !accept(first, second) {
                break;
            }
            start += length;
            number += 1;
        }
        self.start = start;
        number - std::mem::replace(&mut self.number, number)
    }
}

/// The two numbers of the line that starts `window`, and its length with its ending.
#[inline(always)]
fn plain_pair<const N: usize>(
    window: &[u8; 32],
    prefix: &[u8; N],
    is_separator: impl Fn(u8) -> bool,
) -> Option<(u32, u32, usize)> {
    if !window.starts_with(prefix) {
        return None;
    }
    let (first, end) = digits(window, N)?;
    if !is_separator(window[end]) {
        return None;
    }
    let (second, end) = digits(window, end + 1)?;
    match window[end..] {
        [b'\n', ..] => Some((first, second, end + 1)),
        [b'\r' | b' ', b'\n', ..] => Some((first, second, end + 2)),
        _ => None,
    }
}

/// The number that up to eight digits from `start` spell without a leading zero, and their end.
#[inline(always)]
fn digits(window: &[u8; 32], start: usize) -> Option<(u32, usize)> {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let values = u64::from_le_bytes(*window[start..].first_chunk()?) ^ (b'0' as u64 * EACH_BYTE);
    // A byte's top bit ends up set unless its value is 0 to 9.
    let others = (values.wrapping_add(0x76 * EACH_BYTE) | values) & (0x80 * EACH_BYTE);
    let count = others.trailing_zeros() as usize / 8;
    if count == 0 || (values as u8 == 0 && count > 1) {
        return None;
    }
    // Neighbouring digits merge into pairs, then fours, then all eight.
    let values = values << (64 - 8 * count);
    let pairs = (values.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    let number = (fours.wrapping_mul(1 + (10_000 << 32)) >> 32) as u32;
    Some((number, start + count))
}
