//! Whether the numeric columns of a table are all measurements.

use ndarray::{ArrayView1, ArrayView2};

use super::cells::text;
use super::columns::{called, notation};
use super::error::{Result, ambiguous, listed};
use super::rows::Row;
use super::square::agree;

/// The last words of the names that tables give to ids and to classes.
const ID_WORDS: [&str; 7] = ["id", "idx", "index", "no", "nr", "row", "key"];
const CLASS_WORDS: [&str; 9] = [
    "class", "label", "cluster", "group", "target", "category", "type", "species", "code",
];

/// With fewer rows, a pattern in the values is no evidence.
const TELLING_ROWS: usize = 10;
const MOST_CLASSES: usize = 20;

/// Stops at a table that is probably not points, or not only. `columns` locates those of `values`.
pub(super) fn check(
    values: ArrayView2<f64>,
    columns: &[usize],
    header: Option<&Row>,
) -> Result<()> {
    if is_symmetric(values) {
        return Err(ambiguous(
            "the table is square and symmetric; pass --similarity or --distances if it is such a matrix, \
             or --columns all if its rows are points",
        ));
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
    Err(ambiguous(format!(
        "{}, not a measurement; pass --columns {} to do without, or --columns all to use every numeric column",
        listed(suspects.collect::<Vec<_>>().into_iter()),
        notation(&kept)
    )))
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

/// Whether a column with this name holds ids: `id`, `patient_id`, `userId`, or pandas' index.
pub(super) fn names_ids(name: &[u8]) -> bool {
    matches!(name, b"" | b"#")
        || name.starts_with(b"Unnamed:")
        || name.ends_with(b"Id")
        || name.ends_with(b"ID") && !name.iter().all(u8::is_ascii_uppercase)
        || ends_in(name, &ID_WORDS)
}

fn ends_in(name: &[u8], words: &[&str]) -> bool {
    let name = text(name).to_lowercase();
    name.split(|c: char| !c.is_alphanumeric())
        .rfind(|word| !word.is_empty())
        .is_some_and(|last| words.contains(&last))
}

/// What a column seems to be, if not a measurement.
fn role(values: ArrayView2<f64>, index: usize, name: Option<&[u8]>) -> Option<&'static str> {
    let column = values.column(index);
    if !is_whole(column) {
        return None;
    }
    if name.is_some_and(names_ids) {
        return Some("an id");
    }
    if name.is_some_and(|name| ends_in(name, &CLASS_WORDS)) {
        return Some("a class");
    }
    if name.is_some_and(|name| ends_in(name, &["date", "timestamp"])) {
        return Some("a date");
    }
    let (rows, distinct) = (column.len(), count_distinct(column));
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
    let is_serial = index == 0 && distinct == rows && low >= 1000.0 && !others().all(is_whole);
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
