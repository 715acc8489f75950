//! What divides the cells of a table.

use super::sample::SAMPLE_ROWS;
use crate::Separator::{Bar, Blanks, Comma, Semicolon, Tab};
use crate::read::prelude::*;
use crate::read::table::rows::{is_marked, split_dictionary};
use crate::read::text::cells::names;

/// The last of equals wins: beside tabs or semicolons, commas are decimal marks.
const MARKS: [Separator; 4] = [Bar, Comma, Semicolon, Tab];

/// The mark that most of the first lines hold outside quotes and tuples, or else blanks.
pub(crate) fn detect(text: &Lines, decimal: Option<Decimal>) -> Separator {
    let content = text.preview().filter(|line| !is_marked(line));
    let mut lines = Vec::from_iter(content.take(SAMPLE_ROWS));
    if lines.is_empty() {
        lines.extend(text.preview().take(SAMPLE_ROWS));
    }
    if lines.iter().all(|line| split_dictionary(line).1.is_some()) {
        let before = (lines.first()).and_then(|line| split_dictionary(line).0.last());
        let is_before = |&mark: &Separator| before == Some(&(mark as u8));
        let mark = MARKS.into_iter().find(is_before);
        return mark.unwrap_or(Blanks);
    }
    let count = |test: &dyn Fn(&[u8]) -> bool| lines.iter().filter(|line| test(line)).count();
    let is_decimal = decimal == Some(Decimal::Comma) && count(&|line| line.contains(&b'"')) == 0;
    let marks = (MARKS.into_iter()).filter(|&mark| mark != Comma || !is_decimal);
    let shares = marks.map(|mark| (count(&|line| holds(line, mark as u8)), mark));
    // In `1,5 2,5` or `1 2<tab>x` the mark is not what divides the numbers.
    let divides = |&(share, mark): &(usize, Separator)| {
        let cuts = |&byte: &u8| byte == mark as u8;
        let crowded = count(&|line| line.split(cuts).any(starts_with_two_numbers));
        2 * share >= lines.len() && (mark == Semicolon || 2 * crowded < lines.len())
    };
    let best = shares.max_by_key(|&(share, _)| share).filter(divides);
    best.map_or(Blanks, |(_, mark)| mark)
}

fn holds(line: &[u8], mark: u8) -> bool {
    let is_tuple =
        |name: &[u8]| name.starts_with(b"(") && name.ends_with(b")") && name.contains(&b' ');
    let mut unquoted = line.split(|&byte| byte == b'"').step_by(2);
    unquoted.any(|part| match mark {
        b',' => names(part).any(|name| name.contains(&mark) && !is_tuple(name)),
        _ => memchr::memchr(mark, part).is_some(),
    })
}

fn starts_with_two_numbers(cell: &[u8]) -> bool {
    let numbers = words(cell).take(2).filter_map(|word| PLAIN.number(word));
    numbers.count() == 2
}
