//! The rows and columns that sum up the others.

use super::sample::Sample;
use super::vocabulary::{STATISTICS, names_ids, names_margin, names_total};
use crate::read::prelude::*;

/// The sum and the count of some numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum(f64, usize);

impl Sum {
    pub(super) fn add(self, value: f64) -> Self {
        if value.is_nan() {
            return self;
        }
        Self(self.0 + value, self.1 + 1)
    }

    /// The numbers that came after those of `earlier`.
    pub(super) fn since(self, earlier: Self) -> Self {
        Self(self.0 - earlier.0, self.1 - earlier.1)
    }

    /// Whether `value` is the very sum of several numbers.
    pub(super) fn is_exactly(self, value: f64) -> bool {
        (value - self.0).abs() < 1e-9 * value.abs() && self.1 > 2
    }

    /// Whether `cell`, up to its rounding, is the sum or the mean.
    pub(super) fn is_given_by(self, cell: &[u8], sample: &Sample) -> bool {
        let decimals = cell.iter().rev().position(|byte| b".,".contains(byte));
        let rounding = 0.5 * 0.1_f64.powi(decimals.unwrap_or(0).min(20) as i32);
        // Rounded to a whole number, any small number is near some mean.
        let is_near = |value: f64, target: f64| {
            (value - target).abs() <= rounding.min(0.05 * target.abs()) + 1e-3 * target.abs()
        };
        let fits = |value| is_near(value, self.0) || is_near(value, self.0 / self.1 as f64);
        self.1 > 0 && sample.notation.number(cell).is_some_and(fits)
    }
}

/// Whether `column` is called a total, and is one in every row.
pub(super) fn is_column(sample: &Sample, header: Option<&Row>, column: usize) -> bool {
    let Some(header) = header.filter(|header| is_called_so(header.get(column))) else {
        return false;
    };
    let is_part =
        |&other: &usize| !is_called_so(header.get(other)) && !names_ids(header.get(other));
    let parts: Vec<_> = sample.numeric_columns().filter(is_part).collect();
    let adds_up = |parts: &[usize]| {
        let fits = |row: &Row| {
            let values = parts.iter().filter_map(|&part| sample.number(row, part));
            let sum = values.fold(Sum::default(), Sum::add);
            sample.number(row, column).is_none() || sum.is_given_by(row.get(column), sample)
        };
        parts.len() > 1 && sample.rows.iter().all(fits)
    };
    // The first column may number the rows.
    adds_up(&parts) || (parts.first() == Some(&0) && adds_up(&parts[1..]))
}

/// The column of the cell by which `row` may be a total, unless that is an ordinary value there.
#[inline]
pub(super) fn label(sample: &Sample, row: &Row) -> Option<usize> {
    let is_label =
        |cell: &[u8]| cell.first().is_some_and(u8::is_ascii_alphabetic) && names_summary(cell);
    let column = row.cells().take(3).position(is_label)?;
    let is_value = sample.recurs(row, column) && !loosely(row.get(column)).contains("total");
    (!is_value).then_some(column)
}

fn is_called_so(name: &[u8]) -> bool {
    names_total(name) || names_margin(name)
}

fn names_summary(name: &[u8]) -> bool {
    is_called_so(name) || is_among(name, STATISTICS)
}

/// Takes off the last rows from a total on, since they say nothing about the columns.
pub(super) fn drop_last(sample: &mut Sample) {
    let may_close = |row: &&Row| names_summary(row.label()) || row.width() == 1;
    let last = sample.rows.iter().skip(3).rev().take_while(may_close);
    let totals = last.zip(1..).filter(|(row, _)| is_called_so(row.label()));
    if let Some((_, count)) = totals.last() {
        sample.rows.truncate(sample.rows.len() - count);
        let middle = sample.rows[(sample.rows.len() / 2).min(10)].line;
        sample.survey(|row| row.line >= middle);
    }
}
