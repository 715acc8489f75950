//! A proof of positive definiteness from one floating-point Cholesky (Rump, BIT 46, 2006).

use ndarray::{ArrayViewMut2, s};

use crate::cholesky;

/// u = 2⁻⁵³, the largest relative error of one rounding.
pub const UNIT_ROUNDOFF: f64 = f64::EPSILON / 2.0;

/// Rump's theorem is for the textbook recurrence. OpenBLAS multiplies by reciprocals, one more
/// rounding per entry, and the shift is itself computed in floating point; this covers both.
const SAFETY_FACTOR: f64 = 4.0;

/// The shift c such that, if Cholesky runs to the end on A − cI, then A ≻ 0, for A of this order
/// whose diagonal is positive and sums to at most `trace`.
pub fn rounding_shift(order: usize, trace: f64) -> f64 {
    let n = order as f64;
    let gamma = (n + 1.0) * UNIT_ROUNDOFF / (1.0 - (n + 1.0) * UNIT_ROUNDOFF);
    // The smallest normal number in place of 2⁻¹⁰⁷⁵ also covers kernels that flush to zero.
    let underflow = 4.0 * f64::MIN_POSITIVE * n * (2.0 * (n + 1.0) + trace);
    SAFETY_FACTOR * (gamma * trace + underflow)
}

/// Returns `true` only if A + E ≻ 0 in exact arithmetic for every symmetric E with
/// Σⱼ |Eᵢⱼ| ≤ `row_errors[i]`. Reads the lower triangle of A and overwrites it.
///
/// Such an E is at least −diag(`row_errors`) by Gershgorin's theorem, so that diagonal is taken off
/// along with [`rounding_shift`]. `false` proves nothing.
///
/// # Panics
/// If A is not square with contiguous rows, or `row_errors` has another length.
pub fn prove_positive_definite(mut a: ArrayViewMut2<f64>, row_errors: &[f64]) -> bool {
    let n = a.nrows();
    assert_eq!(row_errors.len(), n);
    let finite = |i: usize| {
        a.slice(s![i, ..=i])
            .fold(true, |all, x| all & x.is_finite())
    };
    if !(0..n).all(|i| finite(i) && a[[i, i]] > 0.0 && row_errors[i] >= 0.0) {
        return false;
    }
    let shift = rounding_shift(n, a.diag().sum());
    for (entry, error) in a.diag_mut().iter_mut().zip(row_errors) {
        *entry = (*entry - (shift + error).next_up()).next_down();
    }
    cholesky(a).is_ok()
}
