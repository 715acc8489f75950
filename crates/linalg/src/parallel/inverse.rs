//! The inverse of a factored matrix.

use cblas_sys::{CBLAS_SIDE, CBLAS_TRANSPOSE};
use ndarray::{ArrayViewMut2, Axis};

use super::products::{add_syrk, multiply_from_left, triangular};
use super::tasks::{LEAF, in_shares, join, lower_parts};
use crate::layout::{LOWER, int, row_stride};
use crate::openblas::enter;

/// Overwrites L, the lower triangle of `factor`, with that of (LLᵀ)⁻¹.
///
/// # Panics
/// If the factor is not square with contiguous rows.
pub fn invert_factored(mut factor: ArrayViewMut2<f64>) {
    assert!(factor.is_square());
    invert_triangle(factor.view_mut());
    square_triangle(factor);
}

/// L ← L⁻¹.
fn invert_triangle(mut a: ArrayViewMut2<f64>) {
    if a.nrows() <= LEAF {
        let stride = row_stride(&a.view()).expect("the factor has contiguous rows");
        let non_unit = b'N' as std::ffi::c_char;
        // SAFETY: the order and stride are those of the live view.
        return enter(|| unsafe {
            lapack_sys::dtrtri_(
                &LOWER,
                &non_unit,
                &int(a.nrows()),
                a.as_mut_ptr(),
                &stride,
                &mut 0,
            )
        });
    }
    let [mut first, mut below, mut last] = lower_parts(a);
    let work = below.len() * first.nrows() / 2;
    let plain = CBLAS_TRANSPOSE::CblasNoTrans;
    join(
        work,
        || invert_triangle(first.view_mut()),
        || invert_triangle(last.view_mut()),
    );
    in_shares(below.view_mut(), Axis(0), work, |_, share| {
        triangular(
            cblas_sys::cblas_dtrmm,
            CBLAS_SIDE::CblasRight,
            plain,
            1.0,
            first.view(),
            share,
        );
    });
    multiply_from_left(plain, -1.0, last.view(), below);
}

/// L ← the lower triangle of LᵀL.
fn square_triangle(mut a: ArrayViewMut2<f64>) {
    if a.nrows() <= LEAF {
        let stride = row_stride(&a.view()).expect("the factor has contiguous rows");
        // SAFETY: the order and stride are those of the live view.
        return enter(|| unsafe {
            lapack_sys::dlauum_(&LOWER, &int(a.nrows()), a.as_mut_ptr(), &stride, &mut 0)
        });
    }
    let [mut first, mut below, last] = lower_parts(a);
    square_triangle(first.view_mut());
    add_syrk(1.0, below.t(), first, &|| false);
    multiply_from_left(
        CBLAS_TRANSPOSE::CblasTrans,
        1.0,
        last.view(),
        below.view_mut(),
    );
    square_triangle(last);
}
