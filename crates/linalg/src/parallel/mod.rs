//! Products and factorisations that split into tasks on the current rayon pool.
//!
//! They are for callers that have parallel work of their own, with which OpenBLAS's spinning
//! threads would compete: hold a [`BlasThreads`](crate::BlasThreads) cap of one while they run.
//! The splits depend only on the shapes, so the result has the same bits on any number of threads.
//! All matrices have contiguous rows; only the operands of a product may be transposed views.

mod cholesky;
mod inverse;
mod products;
mod tasks;

pub use cholesky::{cholesky, cholesky_until, semidefinite_cholesky, semidefinite_cholesky_until};
pub use inverse::invert_factored;
pub use products::gemm;

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use ndarray::{Array2, ArrayView2};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::LinalgError;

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
    fn a_factorisation_that_is_stopped_has_no_verdict_and_skips_the_rest() {
        let a = gram(&random(900, 1000));
        let asked = AtomicUsize::new(0);
        let stop = || asked.fetch_add(1, Ordering::Relaxed) >= 10;
        let mut factor = a.clone();
        assert_eq!(cholesky_until(factor.view_mut(), stop), None);
        assert!(factor[[0, 0]] != a[[0, 0]] && factor.row(899) == a.row(899));
        assert_eq!(
            semidefinite_cholesky_until(factor.view_mut(), &[0.0; 900], stop),
            None
        );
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
