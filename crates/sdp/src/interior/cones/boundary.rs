//! The longest step that stays in the semidefinite cone.

use ndarray::ArrayView2;
use planted_linalg::Lanczos;
use planted_linalg::vector::{solve_lower, solve_lower_transposed};

const MOST_STEPS: usize = 60;
const STEPS_PER_CHECK: usize = 3;
/// An eigenvalue smaller than this allows a full step, so its digits do not matter.
const SCALE: f64 = 0.5;

/// Estimates the largest α with LLᵀ + αD ⪰ 0, which is −1/λmin(L⁻¹DL⁻ᵀ), or infinity.
///
/// `direction` multiplies by D. The estimate may be too long, so the caller confirms its step with
/// the Cholesky factorisation that it needs anyway.
pub(super) fn step_limit(
    factor: ArrayView2<f64>,
    tolerance: f64,
    direction: impl Fn(&[f64], &mut [f64]),
) -> f64 {
    let n = factor.nrows();
    // A fixed start that shares no symmetry with a structured problem.
    let start = (1..=n).map(|i| (i * i % 1009 * 389 % 1009) as f64 / 1009.0 - 0.45);
    let mut lanczos = Lanczos::new(start.collect());
    let mut lifted = vec![0.0; n];
    let mut lowest = f64::INFINITY;
    for step in 1..=MOST_STEPS {
        let length = lanczos.step(|q, image| {
            lifted.copy_from_slice(q);
            solve_lower_transposed(factor, &mut lifted);
            direction(&lifted, image);
            solve_lower(factor, image);
        });
        let exhausted = length < 1e-6 || length.is_nan();
        if exhausted || step % STEPS_PER_CHECK == 0 {
            let before = std::mem::replace(&mut lowest, lanczos.lowest(tolerance / 8.0, SCALE));
            if exhausted || before - lowest <= tolerance * lowest.abs().max(SCALE) {
                break;
            }
        }
    }
    if lowest < 0.0 {
        -1.0 / lowest
    } else {
        f64::INFINITY
    }
}
