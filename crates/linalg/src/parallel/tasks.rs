//! How a matrix is divided among tasks.

use ndarray::{ArrayViewMut2, Axis};
use rayon::prelude::*;

/// Asked before each task. Once it has said `true` it must go on saying so, and the rest is skipped.
pub(super) type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Triangles up to this order go to OpenBLAS whole; larger ones are faster as products.
pub(super) const LEAF: usize = 48;
/// Multiplications below which a second task costs more than it saves.
pub(super) const TASK: usize = 1 << 19;
/// A task's share of a matrix is not halved below this width, since each task packs its operands.
pub(super) const SHARE: usize = 384;

/// A split point that keeps the first part a multiple of the kernels' tile.
pub(super) fn half(n: usize) -> usize {
    (n / 2).next_multiple_of(8).min(n)
}

/// Runs `task` on consecutive shares of `matrix` along `axis`, with the offset of each.
pub(super) fn in_shares(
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

pub(super) fn join<A: Send, B: Send>(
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
pub(super) fn lower_parts(a: ArrayViewMut2<f64>) -> [ArrayViewMut2<f64>; 3] {
    let split = half(a.nrows());
    let (top, bottom) = a.split_at(Axis(0), split);
    let (below, last) = bottom.split_at(Axis(1), split);
    [top.split_at(Axis(1), split).0, below, last]
}
