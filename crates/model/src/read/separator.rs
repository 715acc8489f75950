//! What divides the cells of a table.

use super::cells::{Decimal, words};

/// The separator that stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';

/// The mark that most of `lines` hold outside quotes, or else [`BLANKS`].
pub(super) fn detect(lines: &[&[u8]]) -> u8 {
    let holds = |line: &[u8], mark| {
        line.split(|&byte| byte == b'"')
            .step_by(2)
            .any(|unquoted| unquoted.contains(&mark))
    };
    let share = |mark| lines.iter().filter(|line| holds(line, mark)).count();
    // The last of equals wins: beside tabs or semicolons, commas are decimal marks.
    let mark = [b'|', b',', b';', b'\t']
        .into_iter()
        .max_by_key(|&mark| share(mark));
    let mark = mark.filter(|&mark| 2 * share(mark) >= lines.len() && share(mark) > 0);
    // In `1,5 2,5` or `1 2<tab>x` the mark is not what divides the numbers.
    let divides_numbers = |&mark: &u8| {
        let crowded = |line: &&&[u8]| {
            line.split(|&byte| byte == mark)
                .any(starts_with_two_numbers)
        };
        mark == b';' || 2 * lines.iter().filter(crowded).count() < lines.len()
    };
    mark.filter(divides_numbers).unwrap_or(BLANKS)
}

fn starts_with_two_numbers(cell: &[u8]) -> bool {
    words(cell)
        .take(2)
        .filter_map(|word| Decimal::Point.number(word))
        .count()
        == 2
}
