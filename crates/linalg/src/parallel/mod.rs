//! Products and factorisations that split into tasks on the current rayon pool.
//!
//! They are for callers that have parallel work of their own, with which OpenBLAS's spinning
//! threads would compete: hold a [`BlasThreads`](crate::BlasThreads) cap of one while they run.
//! The splits depend only on the shapes, so the result has the same bits on any number of threads.
//! All matrices have contiguous rows; only the operands of a product may be transposed views.

use cblas_sys::{CBLAS_DIAG, CBLAS_LAYOUT, CBLAS_SIDE, CBLAS_TRANSPOSE, CBLAS_UPLO};
use ndarray::{ArrayView2, ArrayViewMut2, Axis};
use rayon::prelude::*;

use crate::LinalgError;
use crate::layout::{LOWER, int, row_stride};
use crate::openblas::enter;

/// Triangles up to this order go to OpenBLAS whole; larger ones are faster as products.
const LEAF: usize = 48;
/// Multiplications below which a second task costs more than it saves.
const TASK: usize = 1 << 19;
/// A task's share of a matrix is not halved below this width, since each task packs its operands.
const SHARE: usize = 384;

/// A split point that keeps the first part a multiple of the kernels' tile.
fn half(n: usize) -> usize {
    (n / 2).next_multiple_of(8).min(n)
}

/// Runs `task` on consecutive shares of `matrix` along `axis`, with the offset of each.
fn in_shares(
    mut matrix: ArrayViewMut2<f64>,
    axis: Axis,
    work: usize,
    task: impl Fn(usize, ArrayViewMut2<f64>) + Sync,
) {
    let length = matrix.len_of(axis);
    if work < TASK {
        return task(0, matrix);
    }
    let width = length
        .div_ceil(2 * (length / (2 * SHARE)).max(1))
        .next_multiple_of(8);
    let shares: Vec<_> = matrix.axis_chunks_iter_mut(axis, width).collect();
    shares
        .into_par_iter()
        .enumerate()
        .for_each(|(index, share)| task(index * width, share));
}

fn join<A: Send, B: Send>(
    work: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if work < TASK {
        (a(), b())
    } else {
        rayon::join(a, b)
    }
}

/// The top left, bottom left and bottom right parts of a square matrix.
fn lower_parts(a: ArrayViewMut2<f64>) -> [ArrayViewMut2<f64>; 3] {
    let split = half(a.nrows());
    let (top, bottom) = a.split_at(Axis(0), split);
    let (below, last) = bottom.split_at(Axis(1), split);
    [top.split_at(Axis(1), split).0, below, last]
}

/// C ← αAB + βC.
///
/// # Panics
/// As [`gemm`](crate::gemm).
pub fn gemm(alpha: f64, a: ArrayView2<f64>, b: ArrayView2<f64>, beta: f64, c: ArrayViewMut2<f64>) {
    assert_eq!(a.nrows(), c.nrows());
    let work = c.len() * a.ncols();
    // Every task packs the operand that is not divided, so that should be the small one.
    if c.ncols() > 2 * c.nrows() {
        return in_shares(c, Axis(1), work, |first, share| {
            let columns = b.slice_axis(Axis(1), (first..first + share.ncols()).into());
            crate::gemm(alpha, a, columns, beta, share);
        });
    }
    in_shares(c, Axis(0), work, |first, share| {
        let rows = a.slice_axis(Axis(0), (first..first + share.nrows()).into());
        crate::gemm(alpha, rows, b, beta, share);
    });
}

/// C ← C + αAAᵀ on the lower triangle.
fn add_syrk(alpha: f64, a: ArrayView2<f64>, c: ArrayViewMut2<f64>) {
    let work = c.len() * a.ncols() / 2;
    if work < TASK || c.nrows() <= LEAF {
        return crate::syrk(alpha, a, 1.0, c);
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
                || add_syrk(alpha, top, first),
                || add_syrk(alpha, bottom, last),
            )
        };
        rayon::join(diagonal, || gemm(alpha, bottom, top.t(), 1.0, below));
    }
}

/// B ← BL⁻ᵀ on one thread.
fn divide_by_transposed(factor: ArrayView2<f64>, b: ArrayViewMut2<f64>) {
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

fn triangular(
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
fn multiply_from_left(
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

/// The recursion of both factorisations. `leaf` gets a diagonal block and its offset, and may fail
/// with the row of a pivot.
fn factor_with(
    a: ArrayViewMut2<f64>,
    offset: usize,
    leaf: &mut impl FnMut(ArrayViewMut2<f64>, usize) -> Result<(), usize>,
) -> Result<(), usize> {
    if a.nrows() <= LEAF {
        return leaf(a, offset);
    }
    let [mut first, mut below, mut last] = lower_parts(a);
    factor_with(first.view_mut(), offset, leaf)?;
    let work = below.len() * first.nrows() / 2;
    in_shares(below.view_mut(), Axis(0), work, |_, share| {
        divide_by_transposed(first.view(), share)
    });
    add_syrk(-1.0, below.view(), last.view_mut());
    factor_with(last, offset + first.nrows(), leaf)
}

/// Overwrites the lower triangle of A with L, where A = LLᵀ. The rest is neither read nor written.
///
/// # Errors
/// [`LinalgError::NotPositiveDefinite`] at the first pivot that is not a positive number.
///
/// # Panics
/// If A is not square with contiguous rows.
pub fn cholesky(a: ArrayViewMut2<f64>) -> Result<(), LinalgError> {
    assert!(a.is_square());
    factor_with(a, 0, &mut |block, offset| match crate::cholesky(block) {
        Err(LinalgError::NotPositiveDefinite { pivot }) => Err(offset + pivot),
        _ => Ok(()),
    })
    .map_err(|pivot| LinalgError::NotPositiveDefinite { pivot })
}

/// As [`cholesky`], for a matrix that may be singular. Row i is left out if its pivot is at most
/// `floors[i]`: its diagonal entry in L becomes so large that solves give it zero. Returns those rows.
///
/// # Panics
/// If the shapes disagree or A's rows are not contiguous.
pub fn semidefinite_cholesky(a: ArrayViewMut2<f64>, floors: &[f64]) -> Vec<usize> {
    const LEFT_OUT: f64 = 1e100;
    assert_eq!(a.dim(), (floors.len(), floors.len()));
    let mut left_out = Vec::new();
    let outcome = factor_with(a, 0, &mut |mut block, offset| {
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
    left_out
}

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
    add_syrk(1.0, below.t(), first);
    multiply_from_left(
        CBLAS_TRANSPOSE::CblasTrans,
        1.0,
        last.view(),
        below.view_mut(),
    );
    square_triangle(last);
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn gram(rows: &Array2<f64>) -> Array2<f64> {
        product(rows.view(), rows.t())
    }

    fn product(a: ArrayView2<f64>, b: ArrayView2<f64>) -> Array2<f64> {
        let mut c = Array2::zeros((a.nrows(), b.ncols()));
        crate::gemm(1.0, a, b, 0.0, c.view_mut());
        c
    }

    fn random(rows: usize, columns: usize) -> Array2<f64> {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(rows as u64);
        Array2::from_shape_simple_fn((rows, columns), || rng.random_range(-1.0..1.0))
    }

    #[test]
    fn the_inverse_times_the_matrix_is_the_identity() {
        for n in [1, 7, 49, 130, 801] {
            let a = gram(&random(n, 2 * n));
            let mut inverse = a.clone();
            cholesky(inverse.view_mut()).unwrap();
            invert_factored(inverse.view_mut());
            crate::mirror_lower(inverse.view_mut());
            let mut error = Array2::eye(n);
            gemm(-1.0, a.view(), inverse.view(), 1.0, error.view_mut());
            assert!(
                error.iter().all(|entry| entry.abs() < 1e-13 * n as f64),
                "order {n}"
            );
        }
    }

    #[test]
    fn a_failed_pivot_is_named() {
        let mut a = gram(&random(200, 400));
        a[[150, 150]] = -1.0;
        assert!(matches!(
            cholesky(a.view_mut()),
            Err(LinalgError::NotPositiveDefinite { pivot: 150 })
        ));
    }

    #[test]
    fn dependent_rows_are_left_out() {
        let mut rows = random(150, 300);
        for row in [20, 149] {
            let sum = &rows.row(3) + &rows.row(row - 1);
            rows.row_mut(row).assign(&sum);
        }
        assert_eq!(
            semidefinite_cholesky(gram(&rows).view_mut(), &[1e-9; 150]),
            [20, 149]
        );
    }
}
