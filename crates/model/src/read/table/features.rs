//! Whether the numeric columns of a table are all measurements.

use ndarray::{ArrayView1, ArrayView2};

use super::columns::{called, notation};
use super::row::Row;
use super::vocabulary::{CLASSES, DATES, ends_in, loosely, names_ids};
use crate::Kind;
use crate::read::error::{Choice, Result, ambiguous, listed};
use crate::read::symmetric::agree;

/// With fewer rows, a pattern in the values is no evidence.
const TELLING_ROWS: usize = 10;
const MOST_CLASSES: usize = 20;

/// Stops at a table that is probably not points, or not only. `columns` locates those of `values`.
pub(super) fn check(
    values: ArrayView2<f64>,
    columns: &[usize],
    header: Option<&Row>,
) -> Result<()> {
    let all = || Choice::Columns("all".to_owned());
    if is_symmetric(values) {
        return Err(ambiguous("the table is square and symmetric")
            .or(Choice::Kind(Kind::Similarity), "if it holds similarities")
            .or(Choice::Kind(Kind::Distances), "if it holds distances")
            .or(all(), "if its rows are points"));
    }
    let name = |index: usize| header.map(|header| header.get(columns[index]));
    let roles: Vec<_> = (0..columns.len())
        .map(|index| role(values, index, name(index)))
        .collect();
    let kept: Vec<_> = columns
        .iter()
        .zip(&roles)
        .filter(|(_, role)| role.is_none())
        .map(|(&column, _)| column)
        .collect();
    if kept.len() == columns.len() || kept.is_empty() {
        return Ok(());
    }
    let suspects = columns.iter().zip(roles).filter_map(|(&column, role)| {
        Some(format!(
            "column {} looks like {}",
            called(column, header),
            role?
        ))
    });
    let suspects = listed(suspects.collect::<Vec<_>>().into_iter());
    Err(ambiguous(format!("{suspects}, not a measurement"))
        .or(Choice::Columns(notation(&kept)), "to do without")
        .or(all(), "to use every numeric column"))
}

/// Whether the values are a symmetric matrix or, with NaN for the rest, a triangle.
fn is_symmetric(values: ArrayView2<f64>) -> bool {
    let mirrors = |i, j| {
        let (a, b): (f64, f64) = (values[[i, j]], values[[j, i]]);
        a.is_nan() != b.is_nan() || agree(a, b, 0.0)
    };
    values.is_square()
        && values.nrows() > 1
        && (0..values.nrows()).all(|i| (0..i).all(|j| mirrors(i, j)))
}

/// What a column seems to be, if not a measurement.
fn role(values: ArrayView2<f64>, index: usize, name: Option<&[u8]>) -> Option<&'static str> {
    let column = values.column(index);
    if index == 0 && name == Some(b"") {
        return Some("an index");
    }
    if !is_whole(column) {
        return None;
    }
    if name.is_some_and(names_ids) {
        return Some("an id");
    }
    if name.is_some_and(|name| ends_in(name, &CLASSES)) {
        return Some("a class");
    }
    if name.is_some_and(|name| ends_in(name, &DATES)) {
        return Some("a date");
    }
    let (rows, distinct) = (column.len(), count_distinct(column));
    // `customerid` is one and `acid` is not, which only the values can tell.
    let may_name_ids = |name| {
        ["id", "number", "num"]
            .iter()
            .any(|end| loosely(name).ends_with(end))
    };
    if distinct == rows && name.is_some_and(may_name_ids) {
        return Some("an id");
    }
    if rows < TELLING_ROWS || (index > 0 && index + 1 < values.ncols()) {
        return None;
    }
    let others = || {
        (0..values.ncols())
            .filter(|&other| other != index)
            .map(|other| values.column(other))
    };
    let (low, high) = column.fold((f64::MAX, f64::MIN), |(low, high), &value| {
        (low.min(value), high.max(value))
    });
    let counts_rows = distinct == rows && high - low + 1.0 == rows as f64;
    let is_serial = index == 0
        && distinct == rows
        && (low >= 1000.0 || column.iter().is_sorted())
        && !others().all(is_whole);
    let is_few = (2..=MOST_CLASSES.min(rows / 3)).contains(&distinct)
        && high - low < 2.0 * distinct as f64 + 1.0;
    if counts_rows || is_serial {
        Some("an id")
    } else if is_few
        && others().any(|other| !is_whole(other) || count_distinct(other) > 3 * distinct)
    {
        Some("a class")
    } else {
        None
    }
}

fn is_whole(column: ArrayView1<f64>) -> bool {
    column
        .iter()
        .all(|value| value.is_nan() || value.fract() == 0.0)
}

fn count_distinct(column: ArrayView1<f64>) -> usize {
    let mut values: Vec<_> = column.iter().filter(|value| !value.is_nan()).collect();
    values.sort_unstable_by(|a, b| a.total_cmp(b));
    values.dedup();
    values.len()
}
