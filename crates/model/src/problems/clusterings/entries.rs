//! The numbers that a clustering takes.

use ndarray::{ArrayBase, ArrayView2, CowRepr, Ix2};

use crate::{Input, ProblemError};

/// The most items of a clustering that needs every pair's score, as networks and k-means on points do not.
pub(super) const MAX_PAIRED_ITEMS: usize = 10_000;
/// Entries up to this size can be squared and summed without overflow.
pub(crate) const MAX_ENTRY: f64 = 1e100;

pub(crate) const OUT_OF_RANGE: &str = "is not a number from -1e100 to 1e100";

/// `CowArray` with its element type spelled out, which keeps it covariant in the lifetime.
pub(crate) type Table<'a> = ArrayBase<CowRepr<'a, f64>, Ix2, f64>;

/// Refuses the first entry for which `faulty(row, column, entry)` holds.
pub(crate) fn check_entries(
    matrix: ArrayView2<f64>,
    fault: &'static str,
    faulty: impl Fn(usize, usize, f64) -> bool,
) -> Result<(), ProblemError> {
    match matrix
        .indexed_iter()
        .find(|&((i, j), &entry)| faulty(i, j, entry))
    {
        Some(((row, column), _)) => Err(ProblemError::Entry { row, column, fault }),
        None => Ok(()),
    }
}

pub(crate) fn check_range(matrix: ArrayView2<f64>) -> Result<(), ProblemError> {
    check_entries(matrix, OUT_OF_RANGE, |_, _, entry| {
        !(-MAX_ENTRY..=MAX_ENTRY).contains(&entry)
    })
}

/// Refuses a weight that is out of range and, if that is a fault, one that is negative.
pub(crate) fn check_edges(
    input: Input,
    negative: Option<&'static str>,
) -> Result<(), ProblemError> {
    if let Input::Similarity(matrix) = input {
        check_matrix(matrix)?;
    }
    let mut first = None;
    input.visit_edges(|row, column, entry| {
        let out_of_range = (!(-MAX_ENTRY..=MAX_ENTRY).contains(&entry)).then_some(OUT_OF_RANGE);
        if let Some(fault) = out_of_range.or(negative.filter(|_| entry < 0.0)) {
            first.get_or_insert(ProblemError::Entry { row, column, fault });
        }
    });
    first.map_or(Ok(()), Err)
}

pub(super) fn check_matrix(matrix: ArrayView2<f64>) -> Result<(), ProblemError> {
    if !matrix.is_square() {
        return Err(ProblemError::Mismatch("the matrix is not square"));
    }
    check_range(matrix)?;
    check_entries(matrix, "differs from its mirror image", |i, j, entry| {
        j < i && entry != matrix[[j, i]]
    })
}
