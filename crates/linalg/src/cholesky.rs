use ndarray::ArrayViewMut2;

use crate::LinalgError;
use crate::layout::{LOWER, int, row_stride};
use crate::openblas::enter;

/// Overwrites the lower triangle of A with L, where A = LLᵀ. The rest is neither read nor written.
///
/// # Errors
/// [`LinalgError::NotPositiveDefinite`] at the first pivot that is not a positive number.
///
/// # Panics
/// If A is not square with contiguous rows.
pub fn cholesky(mut a: ArrayViewMut2<f64>) -> Result<(), LinalgError> {
    assert!(a.is_square());
    let stride = row_stride(&a.view()).expect("the matrix has contiguous rows");
    let mut info = 0;
    // SAFETY: the order and stride are those of the live view.
    enter(|| unsafe {
        lapack_sys::dpotrf_(&LOWER, &int(a.nrows()), a.as_mut_ptr(), &stride, &mut info)
    });
    // OpenBLAS runs past a NaN pivot without a word.
    let failed = match info {
        0 => a
            .diag()
            .iter()
            .position(|pivot| !(pivot.is_finite() && *pivot > 0.0)),
        _ => Some(info.unsigned_abs() as usize - 1),
    };
    failed.map_or(Ok(()), |pivot| {
        Err(LinalgError::NotPositiveDefinite { pivot })
    })
}
