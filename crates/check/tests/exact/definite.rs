//! The test of definiteness on matrices that are exactly singular, at orders where OpenBLAS works
//! in blocks and on several threads.

use ndarray::Array2;
use planted_linalg::{cholesky, prove_positive_definite};
use rand::RngExt;

use crate::numbers::rng;

#[test]
fn a_singular_matrix_is_never_proved_definite() {
    let mut fooled = 0;
    for (seed, order) in (0..).zip([130, 257, 300, 385, 513, 600, 640, 700, 801, 900]) {
        let rng = &mut rng(seed);
        // Small whole numbers, so that the product is exact, and has rank one less than its order.
        let factor = Array2::from_shape_simple_fn((order, order - 1), || {
            f64::from(rng.random_range(-9..10))
        });
        let singular = factor.dot(&factor.t());
        for scale in [-900, 0, 900].map(|power| 2_f64.powi(power)) {
            let (mut scaled, exact) = (&singular * scale, vec![0.0; order]);
            fooled += usize::from(cholesky(scaled.clone().view_mut()).is_ok());
            assert!(!prove_positive_definite(scaled.clone().view_mut(), &exact));
            scaled
                .diag_mut()
                .mapv_inplace(|entry| entry + scale / 1024.0);
            assert!(prove_positive_definite(scaled.view_mut(), &exact));
        }
    }
    assert!(
        fooled > 0,
        "a plain Cholesky refused them all, so they test nothing"
    );
}
