//! Notices when another thread writes to an array that is being read in place.

use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};

use ndarray::ArrayView2;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// Does `work` on `matrix`. If that changes meanwhile, neither a result nor a failure means anything.
pub(crate) fn guarding<T>(
    matrix: ArrayView2<f64>,
    work: impl FnOnce() -> PyResult<T>,
) -> PyResult<T> {
    let before = checksum(matrix);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    if checksum(black_box(matrix)) != before {
        return Err(PyRuntimeError::new_err(
            "the array changed during the call; pass a copy if another thread writes to it",
        ));
    }
    outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))
}

/// Each place has an odd factor of its own, so that a change of one entry always shows.
fn checksum(matrix: ArrayView2<f64>) -> u64 {
    const STEP: u64 = 0x9e37_79b9_7f4a_7c16;
    let add = |(sum, factor): (u64, u64), x: &f64| {
        let term = (x.to_bits() ^ (x.to_bits() >> 32)).wrapping_mul(factor);
        (sum.wrapping_add(term), factor.wrapping_add(STEP))
    };
    matrix.fold((0, 1), add).0
}
