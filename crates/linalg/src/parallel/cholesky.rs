//! Cholesky factorisations.

use ndarray::{ArrayViewMut2, Axis};

use super::products::{add_syrk, divide_by_transposed};
use super::tasks::{LEAF, Stop, in_shares, lower_parts};
use crate::LinalgError;

/// The recursion of both factorisations. `leaf` gets a diagonal block and its offset, and may fail
/// with the row of a pivot. After `stop`, neither the matrix nor the result means anything.
fn factor_with(
    a: ArrayViewMut2<f64>,
    offset: usize,
    stop: Stop,
    leaf: &mut impl FnMut(ArrayViewMut2<f64>, usize) -> Result<(), usize>,
) -> Result<(), usize> {
    if a.nrows() <= LEAF {
        return leaf(a, offset);
    }
    if stop() {
        return Ok(());
    }
    let [mut first, mut below, mut last] = lower_parts(a);
    factor_with(first.view_mut(), offset, stop, leaf)?;
    let work = below.len() * first.nrows() / 2;
    in_shares(below.view_mut(), Axis(0), work, |_, share| {
        if !stop() {
            divide_by_transposed(first.view(), share);
        }
    });
    add_syrk(-1.0, below.view(), last.view_mut(), stop);
    factor_with(last, offset + first.nrows(), stop, leaf)
}

/// Overwrites the lower triangle of A with L, where A = LLᵀ. The rest is neither read nor written.
///
/// # Errors
/// [`LinalgError::NotPositiveDefinite`] at the first pivot that is not a positive number.
///
/// # Panics
/// If A is not square with contiguous rows.
pub fn cholesky(a: ArrayViewMut2<f64>) -> Result<(), LinalgError> {
    cholesky_until(a, || false).expect("nothing stops it")
}

/// [`cholesky`], which asks `stop` between its tasks. Once `stop` has said `true` it must go on
/// saying so; the result is then `None`, and the matrix holds nothing of use.
pub fn cholesky_until(
    a: ArrayViewMut2<f64>,
    stop: impl Fn() -> bool + Sync,
) -> Option<Result<(), LinalgError>> {
    assert!(a.is_square());
    let outcome = factor_with(
        a,
        0,
        &stop,
        &mut |block, offset| match crate::cholesky(block) {
            Err(LinalgError::NotPositiveDefinite { pivot }) => Err(offset + pivot),
            _ => Ok(()),
        },
    );
    (!stop()).then_some(outcome.map_err(|pivot| LinalgError::NotPositiveDefinite { pivot }))
}

/// As [`cholesky`], for a matrix that may be singular. Row i is left out if its pivot is at most
/// `floors[i]`: its diagonal entry in L becomes so large that solves give it zero. Returns those rows.
///
/// # Panics
/// If the shapes disagree or A's rows are not contiguous.
pub fn semidefinite_cholesky(a: ArrayViewMut2<f64>, floors: &[f64]) -> Vec<usize> {
    semidefinite_cholesky_until(a, floors, || false).expect("nothing stops it")
}

/// [`semidefinite_cholesky`], which stops as [`cholesky_until`] does.
pub fn semidefinite_cholesky_until(
    a: ArrayViewMut2<f64>,
    floors: &[f64],
    stop: impl Fn() -> bool + Sync,
) -> Option<Vec<usize>> {
    const LEFT_OUT: f64 = 1e100;
    assert_eq!(a.dim(), (floors.len(), floors.len()));
    let mut left_out = Vec::new();
    let outcome = factor_with(a, 0, &stop, &mut |mut block, offset| {
        for j in 0..block.nrows() {
            let (mut upper, mut lower) = block.view_mut().split_at(Axis(0), j + 1);
            let row = upper
                .row_mut(j)
                .into_slice()
                .expect("the matrix has contiguous rows");
            let pivot = row[j] - crate::vector::dot(&row[..j], &row[..j]);
            if pivot > floors[offset + j] {
                row[j] = pivot.sqrt();
            } else {
                row[j] = LEFT_OUT;
                left_out.push(offset + j);
            }
            for other in lower.rows_mut() {
                let other = other.into_slice().expect("the matrix has contiguous rows");
                other[j] = (other[j] - crate::vector::dot(&other[..j], &row[..j])) / row[j];
            }
        }
        Ok(())
    });
    debug_assert!(outcome.is_ok());
    (!stop()).then_some(left_out)
}
