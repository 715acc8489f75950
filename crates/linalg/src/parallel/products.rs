//! General, symmetric and triangular products.

use cblas_sys::{CBLAS_DIAG, CBLAS_LAYOUT, CBLAS_SIDE, CBLAS_TRANSPOSE, CBLAS_UPLO};
use ndarray::{ArrayView2, ArrayViewMut2, Axis};

use super::tasks::{LEAF, SHARE, Stop, TASK, half, in_shares, lower_parts};
use crate::layout::{int, row_stride};
use crate::openblas::enter;

/// C ← αAB + βC.
///
/// # Panics
/// As [`gemm`](crate::gemm).
pub fn gemm(alpha: f64, a: ArrayView2<f64>, b: ArrayView2<f64>, beta: f64, c: ArrayViewMut2<f64>) {
    gemm_until(alpha, a, b, beta, c, &|| false);
}

fn gemm_until(
    alpha: f64,
    a: ArrayView2<f64>,
    b: ArrayView2<f64>,
    beta: f64,
    c: ArrayViewMut2<f64>,
    stop: Stop,
) {
    assert_eq!(a.nrows(), c.nrows());
    let work = c.len() * a.ncols();
    // Every task packs the operand that is not divided, so that should be the small one.
    if c.ncols() > 2 * c.nrows() {
        return in_shares(c, Axis(1), work, |first, share| {
            let columns = b.slice_axis(Axis(1), (first..first + share.ncols()).into());
            if !stop() {
                crate::gemm(alpha, a, columns, beta, share);
            }
        });
    }
    in_shares(c, Axis(0), work, |first, share| {
        let rows = a.slice_axis(Axis(0), (first..first + share.nrows()).into());
        if !stop() {
            crate::gemm(alpha, rows, b, beta, share);
        }
    });
}

/// C ← C + αAAᵀ on the lower triangle.
pub(super) fn add_syrk(alpha: f64, a: ArrayView2<f64>, c: ArrayViewMut2<f64>, stop: Stop) {
    let work = c.len() * a.ncols() / 2;
    if work < TASK || c.nrows() <= LEAF {
        return crate::syrk(alpha, a, 1.0, c);
    }
    if stop() {
        return;
    }
    let [first, below, last] = lower_parts(c);
    let (top, bottom) = a.split_at(Axis(0), first.nrows());
    if first.nrows() < SHARE {
        let diagonal = || {
            crate::syrk(alpha, top, 1.0, first);
            crate::syrk(alpha, bottom, 1.0, last);
        };
        rayon::join(diagonal, || crate::gemm(alpha, bottom, top.t(), 1.0, below));
    } else {
        let diagonal = || {
            rayon::join(
                || add_syrk(alpha, top, first, stop),
                || add_syrk(alpha, bottom, last, stop),
            )
        };
        rayon::join(diagonal, || {
            gemm_until(alpha, bottom, top.t(), 1.0, below, stop)
        });
    }
}

/// B ← BL⁻ᵀ on one thread.
pub(super) fn divide_by_transposed(factor: ArrayView2<f64>, b: ArrayViewMut2<f64>) {
    if factor.nrows() <= LEAF {
        let (side, form) = (CBLAS_SIDE::CblasRight, CBLAS_TRANSPOSE::CblasTrans);
        return triangular(cblas_sys::cblas_dtrsm, side, form, 1.0, factor, b);
    }
    let split = half(factor.nrows());
    let (top, bottom) = factor.split_at(Axis(0), split);
    let (below, last) = bottom.split_at(Axis(1), split);
    let (mut left, mut right) = b.split_at(Axis(1), split);
    divide_by_transposed(top.split_at(Axis(1), split).0, left.view_mut());
    crate::gemm(-1.0, left.view(), below.t(), 1.0, right.view_mut());
    divide_by_transposed(last, right);
}

/// `cblas_dtrsm` or `cblas_dtrmm`.
type TriangularKernel = unsafe extern "C" fn(
    CBLAS_LAYOUT,
    CBLAS_SIDE,
    CBLAS_UPLO,
    CBLAS_TRANSPOSE,
    CBLAS_DIAG,
    i32,
    i32,
    f64,
    *const f64,
    i32,
    *mut f64,
    i32,
);

pub(super) fn triangular(
    kernel: TriangularKernel,
    side: CBLAS_SIDE,
    form: CBLAS_TRANSPOSE,
    alpha: f64,
    factor: ArrayView2<f64>,
    mut b: ArrayViewMut2<f64>,
) {
    let order = if matches!(side, CBLAS_SIDE::CblasLeft) {
        b.nrows()
    } else {
        b.ncols()
    };
    assert_eq!(factor.dim(), (order, order));
    let lda = row_stride(&factor).expect("the factor has contiguous rows");
    let ldb = row_stride(&b.view()).expect("the matrix has contiguous rows");
    // SAFETY: the shapes and strides are those of the two live views.
    enter(|| unsafe {
        kernel(
            CBLAS_LAYOUT::CblasRowMajor,
            side,
            CBLAS_UPLO::CblasLower,
            form,
            CBLAS_DIAG::CblasNonUnit,
            int(b.nrows()),
            int(b.ncols()),
            alpha,
            factor.as_ptr(),
            lda,
            b.as_mut_ptr(),
            ldb,
        );
    });
}

/// B ← αLB or αLᵀB.
pub(super) fn multiply_from_left(
    form: CBLAS_TRANSPOSE,
    alpha: f64,
    factor: ArrayView2<f64>,
    b: ArrayViewMut2<f64>,
) {
    let work = b.len() * factor.nrows() / 2;
    in_shares(b, Axis(1), work, |_, share| {
        triangular(
            cblas_sys::cblas_dtrmm,
            CBLAS_SIDE::CblasLeft,
            form,
            alpha,
            factor,
            share,
        );
    });
}
