//! Matrix products on views, transposed ones included, without copies.

use cblas_sys::{CBLAS_LAYOUT, CBLAS_TRANSPOSE, CBLAS_UPLO};
use ndarray::{ArrayView2, ArrayViewMut2};

use crate::layout::{int, row_stride};
use crate::openblas::enter;

fn operand(a: &ArrayView2<f64>) -> (CBLAS_TRANSPOSE, i32) {
    match row_stride(a) {
        Some(stride) => (CBLAS_TRANSPOSE::CblasNoTrans, stride),
        None => (
            CBLAS_TRANSPOSE::CblasTrans,
            row_stride(&a.t()).expect("an operand has contiguous rows or columns"),
        ),
    }
}

/// C ← αAB + βC.
///
/// # Panics
/// If the shapes disagree, C's rows are not contiguous, or neither the rows nor the columns of an
/// operand are.
pub fn gemm(
    alpha: f64,
    a: ArrayView2<f64>,
    b: ArrayView2<f64>,
    beta: f64,
    mut c: ArrayViewMut2<f64>,
) {
    assert_eq!(a.ncols(), b.nrows());
    assert_eq!(c.dim(), (a.nrows(), b.ncols()));
    let ((a_form, lda), (b_form, ldb)) = (operand(&a), operand(&b));
    let ldc = row_stride(&c.view()).expect("the product has contiguous rows");
    // SAFETY: the shapes and strides are those of the three live views.
    enter(|| unsafe {
        cblas_sys::cblas_dgemm(
            CBLAS_LAYOUT::CblasRowMajor,
            a_form,
            b_form,
            int(a.nrows()),
            int(b.ncols()),
            int(a.ncols()),
            alpha,
            a.as_ptr(),
            lda,
            b.as_ptr(),
            ldb,
            beta,
            c.as_mut_ptr(),
            ldc,
        );
    });
}

/// C ← αAAᵀ + βC on the lower triangle; the rest of C is untouched.
///
/// # Panics
/// As [`gemm`].
pub fn syrk(alpha: f64, a: ArrayView2<f64>, beta: f64, mut c: ArrayViewMut2<f64>) {
    assert_eq!(c.dim(), (a.nrows(), a.nrows()));
    let (form, lda) = operand(&a);
    let ldc = row_stride(&c.view()).expect("the product has contiguous rows");
    // SAFETY: the shapes and strides are those of the two live views.
    enter(|| unsafe {
        cblas_sys::cblas_dsyrk(
            CBLAS_LAYOUT::CblasRowMajor,
            CBLAS_UPLO::CblasLower,
            form,
            int(a.nrows()),
            int(a.ncols()),
            alpha,
            a.as_ptr(),
            lda,
            beta,
            c.as_mut_ptr(),
            ldc,
        );
    });
}

/// Copies the lower triangle of a square matrix onto the upper one.
///
/// # Panics
/// If the matrix is not square and contiguous.
pub fn mirror_lower(mut a: ArrayViewMut2<f64>) {
    // Tiles keep the strided side of the copy in cache.
    const TILE: usize = 16;
    assert!(a.is_square());
    let n = a.nrows();
    let entries = a.as_slice_mut().expect("the matrix is contiguous");
    for first in (0..n).step_by(TILE) {
        for i in first + 1..n {
            for j in first..i.min(first + TILE) {
                entries[j * n + i] = entries[i * n + j];
            }
        }
    }
}
