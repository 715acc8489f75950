//! What divides the cells of a table.

use crate::Decimal;
use crate::read::text::cells::{names, words};
use crate::read::text::numbers::PLAIN;

/// The separator that stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';

/// The mark that most of `lines` hold outside quotes and tuples, or else [`BLANKS`].
pub(super) fn detect(lines: &[&[u8]], decimal: Option<Decimal>) -> u8 {
    let tails = lines.iter().map(|line| split_dictionary(line));
    if let Some(before) = tails
        .map(|(head, tail)| tail.and(head.last()))
        .collect::<Option<Vec<_>>>()
    {
        return before.first().map_or(BLANKS, |&&mark| mark);
    }
    let has_quotes = lines.iter().any(|line| line.contains(&b'"'));
    let is_free = |&mark: &u8| mark != b',' || decimal != Some(Decimal::Comma) || has_quotes;
    let share = |mark| (lines.iter().filter(|line| holds(line, mark)).count(), mark);
    // The last of equals wins: beside tabs or semicolons, commas are decimal marks.
    let shares = [b'|', b',', b';', b'\t']
        .into_iter()
        .filter(is_free)
        .map(share);
    let best = shares.max_by_key(|&(share, _)| share);
    let mark = best.filter(|&(share, _)| share > 0 && 2 * share >= lines.len());
    // In `1,5 2,5` or `1 2<tab>x` the mark is not what divides the numbers.
    let divides_numbers = |&mark: &u8| {
        let crowded = |line: &&&[u8]| {
            line.split(|&byte| byte == mark)
                .any(starts_with_two_numbers)
        };
        mark == b';' || 2 * lines.iter().filter(crowded).count() < lines.len()
    };
    mark.map(|(_, mark)| mark)
        .filter(divides_numbers)
        .unwrap_or(BLANKS)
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
    words(cell)
        .take(2)
        .filter_map(|word| PLAIN.number(word))
        .count()
        == 2
}

/// Splits off the dictionary that NetworkX writes after an edge. The separator stays with the rest.
pub(super) fn split_dictionary(line: &[u8]) -> (&[u8], Option<&[u8]>) {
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
