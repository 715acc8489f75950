//! The tables whose points or commas can be read in two ways.

use super::sample::{Purpose, Sample};
use crate::read::prelude::*;
use crate::read::text::numbers::{either_mark, has_thousands};

/// Stops unless the `sample` shows which mark is the decimal one, or it makes no difference.
pub(super) fn question(sample: &Sample, header: Option<&Row>, separator: Separator) -> Result<()> {
    let doubt = match (separator, sample.purpose) {
        (Separator::Comma, Purpose::Points) => split_fractions(&sample.rows, header),
        (Separator::Comma, _) | (_, Purpose::Labels) => None,
        _ => dotted_thousands(sample, separator),
    };
    doubt.map(either_mark).map_or(Ok(()), Err)
}

/// A decimal comma, if the weights of a Pajek file can mean nothing else.
pub(crate) fn of_pajek(lines: &Lines) -> Option<Decimal> {
    let edges = lines.preview().filter(|line| !line.contains(&b'"'));
    let mark = Notation::of(edges.filter_map(|line| words(line).nth(2))).mark;
    (mark == Decimal::Comma).then_some(mark)
}

/// Every point has three digits after it, and semicolons or a `950` among them suggest thousands.
fn dotted_thousands(sample: &Sample, separator: Separator) -> Option<ReadError> {
    let cells = |column| sample.rows.iter().map(move |row| (row, row.get(column)));
    let has_point = |(_, cell): &(_, &[u8])| cell.contains(&b'.');
    let mut dotted = sample.numeric_columns().flat_map(cells).filter(has_point);
    let (row, example) = dotted.clone().next()?;
    let is_mixed = |column| {
        cells(column).any(|cell| has_point(&cell))
            && cells(column).any(|(_, cell)| cell.len() == 3 && whole(cell).is_some())
    };
    let is_doubtful = sample.notation == PLAIN
        && dotted.all(|(_, cell)| has_thousands(cell, b'.'))
        && (separator == Separator::Semicolon || sample.numeric_columns().any(is_mixed));
    let cell = shown(example);
    let doubt = ambiguous!("the point in {cell} may be a thousands separator or a decimal mark");
    is_doubtful.then(|| doubt.at(row.line))
}

/// Two columns of digits, of which the second looks like the fractions of the first.
fn split_fractions(rows: &[Row], header: Option<&Row>) -> Option<ReadError> {
    let is_split = |row: &Row| {
        let whole_part = row.get(0).strip_prefix(b"-").unwrap_or(row.get(0));
        let fraction = whole(row.get(1)).filter(|_| row.len() == 2);
        whole(whole_part).is_some() && (row.len() == 1 || fraction.is_some())
    };
    let first = rows.iter().find(|row| row.len() == 2)?;
    let digits = first.get(1).len();
    let is_fixed = digits > 1
        && rows.iter().all(|row| row.get(1).len() == digits)
        && rows.iter().any(|row| row.get(0).len() != digits);
    let is_odd = |row: &Row| row.len() == 1 || matches!(row.get(1), [b'0', _, ..]);
    let is_telling = header.map_or(is_fixed || rows.iter().any(is_odd), |row| row.len() == 1);
    let doubt = ambiguous!("the comma may separate two columns, or be the decimal mark of one");
    (is_telling && rows.iter().all(is_split)).then(|| doubt.at(first.line))
}
