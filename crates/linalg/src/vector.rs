//! Kernels on vectors, which OpenBLAS runs with the widest instructions that the processor has.

use cblas_sys::{CBLAS_DIAG, CBLAS_LAYOUT, CBLAS_TRANSPOSE, CBLAS_UPLO};
use ndarray::{ArrayView2, aview1};

use crate::layout::{int, row_stride};
use crate::openblas::{enter, enter_for_vectors};

/// xᵀy.
///
/// # Panics
/// If the lengths differ.
#[inline]
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    assert_eq!(x.len(), y.len());
    enter_for_vectors(
        (x, y),
        // SAFETY: both slices have the stated length.
        |(x, y)| unsafe { cblas_sys::cblas_ddot(int(x.len()), x.as_ptr(), 1, y.as_ptr(), 1) },
        |(x, y)| aview1(x).dot(&aview1(y)),
    )
}

/// ‖x‖₂, without protection against overflow.
pub fn norm(x: &[f64]) -> f64 {
    dot(x, x).sqrt()
}

/// y ← y + αx.
///
/// # Panics
/// If the lengths differ.
#[inline]
pub fn axpy(alpha: f64, x: &[f64], y: &mut [f64]) {
    assert_eq!(x.len(), y.len());
    enter_for_vectors(
        (alpha, x, y),
        // SAFETY: both slices have the stated length.
        |(alpha, x, y)| unsafe {
            cblas_sys::cblas_daxpy(int(x.len()), alpha, x.as_ptr(), 1, y.as_mut_ptr(), 1)
        },
        |(alpha, x, y)| y.iter_mut().zip(x).for_each(|(y, x)| *y += alpha * x),
    );
}

/// y ← Ax for a symmetric A, of which the lower triangle is read.
///
/// # Panics
/// If the shapes disagree or A's rows are not contiguous.
pub fn symmetric_product(a: ArrayView2<f64>, x: &[f64], y: &mut [f64]) {
    assert!(a.is_square() && a.nrows() == x.len() && x.len() == y.len());
    let stride = row_stride(&a).expect("the matrix has contiguous rows");
    let (layout, lower) = (CBLAS_LAYOUT::CblasRowMajor, CBLAS_UPLO::CblasLower);
    // SAFETY: the order and stride are those of the live view and slices.
    enter(|| unsafe {
        cblas_sys::cblas_dsymv(
            layout,
            lower,
            int(x.len()),
            1.0,
            a.as_ptr(),
            stride,
            x.as_ptr(),
            1,
            0.0,
            y.as_mut_ptr(),
            1,
        );
    });
}

/// x ← L⁻¹x, where L is the lower triangle of `factor`.
///
/// # Panics
/// If the shapes disagree or the factor's rows are not contiguous.
pub fn solve_lower(factor: ArrayView2<f64>, x: &mut [f64]) {
    substitute(factor, CBLAS_TRANSPOSE::CblasNoTrans, x);
}

/// x ← L⁻ᵀx, where L is the lower triangle of `factor`.
///
/// # Panics
/// As [`solve_lower`].
pub fn solve_lower_transposed(factor: ArrayView2<f64>, x: &mut [f64]) {
    substitute(factor, CBLAS_TRANSPOSE::CblasTrans, x);
}

fn substitute(factor: ArrayView2<f64>, form: CBLAS_TRANSPOSE, x: &mut [f64]) {
    assert!(factor.is_square() && factor.nrows() == x.len());
    let stride = row_stride(&factor).expect("the factor has contiguous rows");
    let (layout, lower) = (CBLAS_LAYOUT::CblasRowMajor, CBLAS_UPLO::CblasLower);
    // SAFETY: the order and stride are those of the live view and slice.
    enter(|| unsafe {
        cblas_sys::cblas_dtrsv(
            layout,
            lower,
            form,
            CBLAS_DIAG::CblasNonUnit,
            int(x.len()),
            factor.as_ptr(),
            stride,
            x.as_mut_ptr(),
            1,
        );
    });
}
