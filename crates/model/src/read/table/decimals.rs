//! The tables whose points or commas can be read in two ways.

use super::row::Row;
use super::sample::{Purpose, Sample};
use crate::Decimal;
use crate::read::dataset::Context;
use crate::read::error::{ReadError, Result, ambiguous, shown};
use crate::read::text::cells::whole;
use crate::read::text::numbers::{PLAIN, either_mark, has_thousands};

/// Stops unless the `sample` shows which mark is the decimal one, or it makes no difference.
pub(super) fn question(
    sample: &Sample,
    header: Option<&Row>,
    separator: u8,
    context: &mut Context,
) -> Result<()> {
    let doubt = match separator {
        b',' if sample.purpose == Purpose::Points => split_fractions(&sample.rows, header),
        b',' => None,
        _ => dotted_thousands(sample, separator),
    };
    doubt.map_or(Ok(()), |doubt| {
        context.doubt(either_mark(doubt), |reading| {
            reading.decimal = Some(Decimal::Point)
        })
    })
}

/// Every point has three digits after it, and semicolons or a `950` among them suggest thousands.
fn dotted_thousands(sample: &Sample, separator: u8) -> Option<ReadError> {
    let cells = |column| {
        sample
            .rows
            .iter()
            .map(move |row| (row.line, row.get(column)))
    };
    let has_point = |(_, cell): &(usize, &[u8])| cell.contains(&b'.');
    let mut dotted = sample.numeric_columns().flat_map(cells).filter(has_point);
    let (line, example) = dotted.clone().next()?;
    let is_mixed = |column| {
        cells(column).any(|cell| has_point(&cell))
            && cells(column).any(|(_, cell)| cell.len() == 3 && whole(cell).is_some())
    };
    let is_doubtful = sample.notation == PLAIN
        && dotted.all(|(_, cell)| has_thousands(cell, b'.'))
        && (separator == b';' || sample.numeric_columns().any(is_mixed));
    is_doubtful.then(|| {
        let example = shown(example);
        ambiguous(format!(
            "the point in {example} may be a thousands separator or a decimal mark"
        ))
        .at(line)
    })
}

/// Two columns of digits, of which the second looks like the fractions of the first.
fn split_fractions(rows: &[Row], header: Option<&Row>) -> Option<ReadError> {
    let is_split = |row: &Row| {
        let whole_part = row.get(0).strip_prefix(b"-").unwrap_or(row.get(0));
        whole(whole_part).is_some()
            && row.len() <= 2
            && row.cells().skip(1).all(|cell| whole(cell).is_some())
    };
    let first = rows.iter().find(|row| row.len() == 2)?;
    let digits = first.get(1).len();
    let is_fixed = digits > 1
        && rows.iter().all(|row| row.get(1).len() == digits)
        && rows.iter().any(|row| row.get(0).len() != digits);
    let is_telling = match header {
        Some(header) => header.len() == 1,
        None => {
            is_fixed
                || rows
                    .iter()
                    .any(|row| row.len() == 1 || matches!(row.get(1), [b'0', _, ..]))
        }
    };
    (is_telling && rows.iter().all(is_split)).then(|| {
        ambiguous("the comma may separate two columns, or be the decimal mark of one column")
            .at(first.line)
    })
}
