//! The longest step that stays in the semidefinite cone.

use ndarray::ArrayView2;
use planted_linalg::vector::{axpy, dot, norm, solve_lower, solve_lower_transposed};

const MOST_STEPS: usize = 60;
const STEPS_PER_CHECK: usize = 3;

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
    let mut q: Vec<f64> = (1..=n)
        .map(|i| (i * i % 1009 * 389 % 1009) as f64 / 1009.0 - 0.45)
        .collect();
    let mut length = norm(&q);
    let [mut previous, mut lifted, mut next] = [(); 3].map(|()| vec![0.0; n]);
    let mut rows = Vec::with_capacity(MOST_STEPS);
    let mut lowest = f64::INFINITY;
    for step in 1..=MOST_STEPS {
        q.iter_mut().for_each(|entry| *entry /= length);
        lifted.copy_from_slice(&q);
        solve_lower_transposed(factor, &mut lifted);
        direction(&lifted, &mut next);
        solve_lower(factor, &mut next);
        axpy(-length, &previous, &mut next);
        let diagonal = dot(&q, &next);
        axpy(-diagonal, &q, &mut next);
        rows.push((diagonal, if step == 1 { 0.0 } else { length }));
        length = norm(&next);
        std::mem::swap(&mut previous, &mut q);
        std::mem::swap(&mut q, &mut next);

        let exhausted = length < 1e-6 || length.is_nan();
        if exhausted || step % STEPS_PER_CHECK == 0 {
            let before = std::mem::replace(&mut lowest, lowest_eigenvalue(&rows, tolerance / 8.0));
            if exhausted || before - lowest <= tolerance * lowest.abs().max(0.5) {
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

/// From below, by bisection. A row of the tridiagonal matrix is its diagonal entry and the one to the left.
fn lowest_eigenvalue(rows: &[(f64, f64)], tolerance: f64) -> f64 {
    let all_above = |shift: f64| {
        let mut pivot = 1.0;
        rows.iter().all(|&(diagonal, left)| {
            pivot = diagonal - shift - left * left / pivot;
            pivot > 0.0
        })
    };
    let mut high = rows.iter().fold(f64::INFINITY, |high, row| row.0.min(high));
    let mut low = high - 2.0 * rows.iter().fold(0.0, |widest, row| row.1.max(widest));
    while high - low > tolerance * high.abs().max(0.5) {
        let middle = (low + high) / 2.0;
        *(if all_above(middle) {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    low
}
