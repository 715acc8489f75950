//! The projection onto the entries' ranges, Xu ≤ u and the rows.
//!
//! It is Z = range(V − λuᵀ − uλᵀ − Σ yA) for the best multipliers λ and y. These change little
//! between iterations, so a few sweeps of coordinate ascent from their last values are enough.

use std::iter::zip;

use ndarray::{Array1, Array2};
use planted_model::bits::accelerated;

use super::relaxation::{Entry, Relaxation};
use super::rows::{Rows, Slot};
use super::triangle::{Triangle, lower_row, place};

const MAX_ROW_SWEEPS: usize = 3;
const MAX_VECTOR_SWEEPS: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Polyhedron {
    rows: Rows,
    pub(super) lambda: Array1<f64>,
    pub(super) row_multipliers: Vec<f64>,
    /// V − Σ yA, in whole rows for the sweeps over λ. Empty without a bounded vector.
    shifted: Array2<f64>,
}

impl Polyhedron {
    pub(super) fn new(relaxation: &Relaxation) -> Self {
        let swept = relaxation.bounded_vector.as_ref().map_or(0, Array1::len);
        Self {
            rows: Rows::new(relaxation),
            lambda: Array1::zeros(relaxation.order()),
            row_multipliers: vec![0.0; relaxation.rows.len()],
            shifted: Array2::zeros((swept, swept)),
        }
    }

    /// Call after the rows change, with a multiplier for each.
    pub(super) fn replace_rows(&mut self, relaxation: &Relaxation, multipliers: Vec<f64>) {
        (self.rows, self.row_multipliers) = (Rows::new(relaxation), multipliers);
    }

    pub(super) fn scale_multipliers(&mut self, factor: f64) {
        self.lambda *= factor;
        self.row_multipliers.iter_mut().for_each(|y| *y *= factor);
    }

    /// Writes the projection of `v`, found to about `tolerance`, to `z`.
    pub(super) fn project(
        &mut self,
        relaxation: &Relaxation,
        v: &Triangle,
        tolerance: f64,
        z: &mut Triangle,
    ) {
        self.fit_multipliers(relaxation, v, tolerance);
        self.map_shifted(relaxation, v, z, Entry::nearest);
    }

    /// Improves y, and then λ. Leaves V − λuᵀ − uλᵀ − Σ yA in the rows' slots.
    fn fit_multipliers(&mut self, relaxation: &Relaxation, v: &Triangle, tolerance: f64) {
        let Self {
            rows,
            lambda,
            shifted,
            ..
        } = self;
        let u = relaxation.bounded_vector.as_ref();
        let pull = |lambda: &Array1<f64>, i: usize, j: usize| {
            u.map_or(0.0, |u| lambda[i] * u[j] + u[i] * lambda[j])
        };
        for (value, &Slot { i, j }) in zip(&mut rows.values, &rows.slots) {
            *value = v.entries[place(i, j)] - pull(lambda, i, j);
        }
        rows.project(&mut self.row_multipliers, tolerance, MAX_ROW_SWEEPS);
        let Some(u) = u else { return };
        v.write_to(shifted);
        for (value, &Slot { i, j }) in zip(&rows.values, &rows.slots) {
            shifted[[i, j]] = value + pull(lambda, i, j);
            shifted[[j, i]] = shifted[[i, j]];
        }
        for _ in 0..MAX_VECTOR_SWEEPS {
            let moved = accelerated(
                #[inline(always)]
                || fit_vector(shifted, &relaxation.entries, u, lambda),
            );
            if moved <= tolerance {
                break;
            }
        }
        for (value, &Slot { i, j }) in zip(&mut rows.values, &rows.slots) {
            *value = shifted[[i, j]] - pull(lambda, i, j);
        }
    }

    /// Writes `map(range, entry)` to `out` for each entry of V − λuᵀ − uλᵀ − Σ yA.
    fn map_shifted(
        &self,
        relaxation: &Relaxation,
        v: &Triangle,
        out: &mut Triangle,
        map: impl Fn(Entry, f64) -> f64 + Sync,
    ) {
        let contiguous = "the solver's arrays are contiguous";
        let lambda = self.lambda.as_slice().expect(contiguous);
        let u = relaxation.bounded_vector.as_ref();
        let u = u.map(|u| u.as_slice().expect(contiguous));
        out.in_bands(|band, rows| {
            accelerated(
                #[inline(always)]
                || {
                    for (i, row) in zip(band, rows) {
                        let entries = zip(row, zip(lower_row(&relaxation.entries, i), v.row(i)));
                        if let Some(u) = u {
                            let (own_lambda, own_u) = (lambda[i], u[i]);
                            for ((out, (&range, v)), (u, l)) in zip(entries, zip(u, lambda)) {
                                *out = map(range, v - own_lambda * u - own_u * l);
                            }
                        } else {
                            for (out, (&range, &v)) in entries {
                                *out = map(range, v);
                            }
                        }
                    }
                },
            );
        });
        for (&value, &Slot { i, j }) in zip(&self.rows.values, &self.rows.slots) {
            out.entries[place(i, j)] = map(relaxation.entries[[i, j]], value);
        }
    }

    /// What the ranges added to the last projection, which was of `v`: η, up to the penalty.
    pub(super) fn entry_multipliers(&self, relaxation: &Relaxation, v: &Triangle) -> Array2<f64> {
        let mut eta = Triangle::zeros(relaxation.order());
        self.map_shifted(relaxation, v, &mut eta, |range, x| range.nearest(x) - x);
        let mut eta = eta.to_square();
        // The sweeps leave out entries that are fixed at 0, so η must absorb the rows' terms there.
        for (row, y) in relaxation.rows.iter().zip(&self.row_multipliers) {
            for &(i, j, a) in row
                .terms
                .iter()
                .filter(|&&(i, j, _)| relaxation.entries[[i, j]] == Entry::Zero)
            {
                eta[[i, j]] += y * a / 2.0;
                eta[[j, i]] += y * a / 2.0;
            }
        }
        eta
    }
}

/// One Newton step on each λᵢ towards (Zu)ᵢ = uᵢ. Returns about how far that moved Z.
#[inline(always)]
fn fit_vector(
    t: &Array2<f64>,
    entries: &Array2<Entry>,
    u: &Array1<f64>,
    lambda: &mut Array1<f64>,
) -> f64 {
    // Separate partial sums let the compiler use vector instructions.
    const LANES: usize = 8;
    let contiguous = "the solver's arrays are contiguous";
    let (u, lambda) = (
        u.as_slice().expect(contiguous),
        lambda.as_slice_mut().expect(contiguous),
    );
    let mut moved = 0.0;
    for (i, (row, ranges)) in t.rows().into_iter().zip(entries.rows()).enumerate() {
        let (row, ranges) = (
            row.to_slice().expect(contiguous),
            ranges.to_slice().expect(contiguous),
        );
        let (own_lambda, own_u) = (lambda[i], u[i]);
        let (mut sums, mut slopes) = ([0.0; LANES], [0.0; LANES]);
        let mut add = |row: &[f64], ranges: &[Entry], u: &[f64], lambda: &[f64]| {
            for lane in 0..row.len() {
                let value = row[lane] - own_lambda * u[lane] - own_u * lambda[lane];
                let weight = if ranges[lane].admits(value) {
                    u[lane]
                } else {
                    0.0
                };
                sums[lane] += weight * value;
                slopes[lane] += weight * u[lane];
            }
        };
        let whole = row.len() - row.len() % LANES;
        for j in (0..whole).step_by(LANES) {
            add(
                &row[j..][..LANES],
                &ranges[j..][..LANES],
                &u[j..][..LANES],
                &lambda[j..][..LANES],
            );
        }
        add(
            &row[whole..],
            &ranges[whole..],
            &u[whole..],
            &lambda[whole..],
        );
        // λᵢ enters the diagonal entry twice.
        let slope = slopes.iter().sum::<f64>() + own_u * own_u;
        lambda[i] = (own_lambda + (sums.iter().sum::<f64>() - own_u) / slope).max(0.0);
        moved += 2.0 * slope * (lambda[i] - own_lambda).powi(2);
    }
    moved.sqrt()
}
