//! Products of a matrix on a pattern with thin dense ones, whose rows are contiguous.

use ndarray::{ArrayView2, ArrayViewMut2};
use planted_linalg::parallel;
use planted_model::bits::accelerated;
use rayon::prelude::*;

use crate::pattern::Pattern;

/// Rows whose length is a multiple of this are the fastest.
pub(super) const LANES: usize = 8;
/// The numbers of a thin matrix that are worth a task.
const TASK: usize = 1 << 14;

fn thin(values: &[f64], rank: usize) -> ArrayView2<'_, f64> {
    ArrayView2::from_shape((values.len() / rank, rank), values).expect("the rows fill the slice")
}

fn thin_mut(values: &mut [f64], rank: usize) -> ArrayViewMut2<'_, f64> {
    ArrayViewMut2::from_shape((values.len() / rank, rank), values).expect("the rows fill the slice")
}

/// out ← SU, or out + SU if `add`.
pub(super) fn multiply(
    pattern: &Pattern,
    s: &[f64],
    u: &[f64],
    rank: usize,
    add: bool,
    out: &mut [f64],
) {
    if let Some(s) = pattern.as_dense(s) {
        return parallel::gemm(1.0, s, thin(u, rank), f64::from(add), thin_mut(out, rank));
    }
    let height = TASK.div_ceil(rank);
    out.par_chunks_mut(height * rank)
        .enumerate()
        .for_each(|(task, rows)| {
            accelerated(
                #[inline(always)]
                || {
                    for (i, out) in (task * height..).zip(rows.chunks_exact_mut(rank)) {
                        let (slots, columns) = pattern.slots(i);
                        let row = (columns, &s[slots]);
                        let done = multiply_lanes::<{ 3 * LANES }>(row, u, 0, add, out);
                        let done = multiply_lanes::<{ 2 * LANES }>(row, u, done, add, out);
                        let done = multiply_lanes::<LANES>(row, u, done, add, out);
                        multiply_lanes::<1>(row, u, done, add, out);
                    }
                },
            );
        });
}

/// Fills a row of SU from `start` on, `WIDTH` numbers at a time, and returns how far that reaches.
#[inline(always)]
fn multiply_lanes<const WIDTH: usize>(
    (columns, values): (&[u32], &[f64]),
    u: &[f64],
    mut start: usize,
    add: bool,
    out: &mut [f64],
) -> usize {
    let rank = out.len();
    for out in out[start..].as_chunks_mut::<WIDTH>().0 {
        let mut sum = if add { *out } else { [0.0; WIDTH] };
        for (&j, value) in columns.iter().zip(values) {
            let u = &u[j as usize * rank + start..][..WIDTH];
            for lane in 0..WIDTH {
                sum[lane] = value.mul_add(u[lane], sum[lane]);
            }
        }
        *out = sum;
        start += WIDTH;
    }
    start
}

/// out ← UVᵀ on the pattern.
pub(super) fn sample(pattern: &Pattern, u: &[f64], v: &[f64], rank: usize, out: &mut [f64]) {
    if pattern.is_full() {
        let product = thin_mut(out, u.len() / rank);
        return parallel::gemm(1.0, thin(u, rank), thin(v, rank).t(), 0.0, product);
    }
    accelerated(
        #[inline(always)]
        || {
            for (i, u) in u.chunks_exact(rank).enumerate() {
                let (slots, columns) = pattern.slots(i);
                for (out, &j) in out[slots].iter_mut().zip(columns) {
                    *out = short_dot(u, &v[j as usize * rank..][..rank]);
                }
            }
        },
    );
}

/// aᵀb for vectors that are too short to be worth a call.
#[inline(always)]
pub(super) fn short_dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..4 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest = a_rest
        .iter()
        .zip(b_rest)
        .fold(0.0, |sum, (a, b)| sum + a * b);
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest
}
