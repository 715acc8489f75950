//! Coordinates along the leading principal axes, by subspace iteration on a sample.
//!
//! The products are plain loops, since BLAS may round differently on another number of threads.

use std::iter::zip;

use planted_model::bits::accelerated;
use rayon::prelude::*;

use super::points::Points;
use crate::clock::Clock;

pub(super) const AXES: usize = 40;
const SAMPLE: usize = 2000;
const ITERATIONS: usize = 2;
/// The points that one task projects.
const PIECE: usize = 256;

/// One number for each axis. A basis has one such row for each column of the points.
type Row = [f64; AXES];

/// The projections of centred `points`, unless the clock stops.
pub(super) fn project(points: &Points, clock: Clock) -> Option<Points> {
    let (n, count) = (points.len(), SAMPLE.min(points.len()));
    let sample = Vec::from_iter((0..count).map(|place| place * n / count));
    let mut basis = vec![[0.0; AXES]; points.dimension()];
    for (axis, items) in sample.chunks(count.div_ceil(AXES)).enumerate() {
        zip(&mut basis, points.point(items[0])).for_each(|(row, x)| row[axis] = x);
    }
    for _ in 0..ITERATIONS {
        orthonormalize(&mut basis);
        basis = scatter_times(points, &sample, &basis, clock)?;
    }
    orthonormalize(&mut basis);
    let row = |item| {
        (!clock.stopped()).then(|| {
            accelerated(
                #[inline(always)]
                || coordinates(points, item, &basis),
            )
        })
    };
    let rows: Option<Vec<Row>> = (0..n)
        .into_par_iter()
        .with_min_len(PIECE)
        .map(row)
        .collect();
    let mut projected = Points::zeros(n, AXES);
    for (item, row) in rows?.into_iter().enumerate() {
        projected.set(item, row.into_iter(), points.weight(item));
    }
    Some(projected)
}

#[inline(always)]
fn coordinates(points: &Points, item: usize, basis: &[Row]) -> Row {
    let mut sums = [0.0; AXES];
    for (x, row) in zip(points.point(item), basis) {
        add_multiple(&mut sums, x, row);
    }
    sums
}

#[inline(always)]
fn add_multiple(sums: &mut Row, factor: f64, row: &Row) {
    for axis in 0..AXES {
        sums[axis] += factor * row[axis];
    }
}

/// XᵀXB, for the sample X and the basis B.
fn scatter_times(
    points: &Points,
    sample: &[usize],
    basis: &[Row],
    clock: Clock,
) -> Option<Vec<Row>> {
    let of_piece = |items: &[usize]| {
        let mut product = vec![[0.0; AXES]; basis.len()];
        for &item in items {
            if clock.stopped() {
                return None;
            }
            accelerated(
                #[inline(always)]
                || {
                    let along = coordinates(points, item, basis);
                    for (row, x) in zip(&mut product, points.point(item)) {
                        add_multiple(row, x, &along);
                    }
                },
            );
        }
        Some(product)
    };
    let pieces: Option<Vec<_>> = sample.par_chunks(PIECE).map(of_piece).collect();
    pieces?.into_iter().reduce(|mut total, piece| {
        zip(&mut total, &piece).for_each(|(sums, row)| add_multiple(sums, 1.0, row));
        total
    })
}

/// Gram and Schmidt's process. An axis that depends on the earlier ones becomes zero.
fn orthonormalize(basis: &mut [Row]) {
    const DEPENDENT: f64 = 1e-20;
    let products = |basis: &[Row], axis: usize| {
        let mut sums = [0.0; AXES];
        for row in basis {
            add_multiple(&mut sums, row[axis], row);
        }
        sums
    };
    let at_first: Row = std::array::from_fn(|axis| basis.iter().map(|row| row[axis].powi(2)).sum());
    for axis in 0..AXES {
        let products = products(basis, axis);
        let is_new = products[axis] > DEPENDENT * at_first[axis];
        let scale = if is_new {
            products[axis].sqrt().recip()
        } else {
            0.0
        };
        for row in &mut *basis {
            row[axis] *= scale;
            for later in axis + 1..AXES {
                row[later] -= row[axis] * scale * products[later];
            }
        }
    }
}
