//! The choice between OpenBLAS's threads and rayon's.

use ndarray::{ArrayView2, ArrayViewMut2};

use crate::openblas::BlasThreads;
use crate::parallel;
use crate::products::gemm;

/// [`gemm`] on as many cores as pay: BLAS's own threads if it may use them, and otherwise, for a
/// large product, rayon's. Panics as [`gemm`] does.
pub fn gemm_on_cores(
    alpha: f64,
    a: ArrayView2<f64>,
    b: ArrayView2<f64>,
    beta: f64,
    c: ArrayViewMut2<f64>,
) {
    // About a fifth of a millisecond, which is well above the cost of waking a thread.
    const LARGE: usize = 1 << 22;
    if c.len() * a.ncols() >= LARGE && BlasThreads::current() == 1 {
        parallel::gemm(alpha, a, b, beta, c);
    } else {
        gemm(alpha, a, b, beta, c);
    }
}
