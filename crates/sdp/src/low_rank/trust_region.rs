//! Newton's method in a trust region on the spheres, with Steihaug's conjugate gradients.

use std::iter::zip;

use planted_linalg::vector::{axpy, dot, norm};
use planted_model::bits::accelerated;

use super::kernels::LANES;
use super::lagrangian::{Iterate, Lagrangian};
use crate::StoppedBy;

/// The most Newton steps of a round.
const MOST_STEPS: usize = 30;
/// The most products for one step.
const MOST_PRODUCTS: usize = 1000;
/// A step solves its equations to this share of the gradient, or to the second if nothing is penalised.
const RESIDUAL_SHARE: [f64; 2] = [0.1, 0.3];

/// Told of the work so far, it says whether the run must end.
pub(super) type Limits<'a> = &'a dyn Fn(f64) -> Result<(), StoppedBy>;

struct Step {
    direction: Vec<f64>,
    length: f64,
    /// The fall of L that the quadratic model expects.
    expected_fall: f64,
    reaches_boundary: bool,
}

pub(super) struct TrustRegion {
    radius: f64,
}

impl TrustRegion {
    pub(super) fn around(point: &Iterate) -> Self {
        Self {
            radius: norm(&point.r) / 4.0,
        }
    }

    /// Lowers L until its gradient is within `goal`, or the steps of a round are used up.
    pub(super) fn minimise(
        &mut self,
        lagrangian: &mut Lagrangian,
        point: &mut Iterate,
        goal: f64,
        limits: Limits,
    ) -> Result<(), StoppedBy> {
        let share = RESIDUAL_SHARE[usize::from(lagrangian.y.is_empty())];
        for _ in 0..MOST_STEPS {
            let slope = norm(&point.gradient);
            if slope <= goal || !slope.is_finite() {
                break;
            }
            let mut step = self.step(lagrangian, point, (share * slope).max(goal / 2.0), limits)?;
            axpy(1.0, &point.r, &mut step.direction);
            let next = lagrangian.at(step.direction);

            // Near a solution both falls drown in rounding, and the step is then trusted.
            let rounding = 1e-13 * (point.value.abs() + dot(&point.r, &point.r));
            let agreement = (point.value - next.value + rounding) / (step.expected_fall + rounding);
            if agreement > 0.75 && step.reaches_boundary {
                self.radius *= 2.0;
            } else if agreement < 0.25 || agreement.is_nan() {
                self.radius = step.length / 3.0;
            }
            if agreement > 0.05 {
                *point = next;
            }
        }
        Ok(())
    }

    /// Solves the Newton equations to a residual of `goal`, but stops at the region's boundary.
    fn step(
        &self,
        lagrangian: &mut Lagrangian,
        point: &Iterate,
        goal: f64,
        limits: Limits,
    ) -> Result<Step, StoppedBy> {
        let (weights, mut residual) = (
            lagrangian.shape.preconditioner(),
            Vec::from_iter(point.gradient.iter().map(|slope| -slope)),
        );
        let (mut search, mut image) = (
            Vec::from_iter(zip(&weights, &residual).map(|(&w, r)| f64::from(w) * r)),
            vec![0.0; residual.len()],
        );
        let mut step = Step {
            direction: image.clone(),
            length: 0.0,
            expected_fall: 0.0,
            reaches_boundary: false,
        };
        let mut weighted = dot(&search, &residual);
        // In the preconditioner's norm, the inner products of the step s and the search direction p follow from recurrences.
        let (mut ss, mut sp, mut pp) = (0.0, 0.0, weighted);
        for _ in 0..MOST_PRODUCTS {
            limits(lagrangian.work)?;
            lagrangian.hessian_product(point, &search, &mut image);
            let curvature = dot(&search, &image);
            let to_boundary = ((sp * sp + pp * (self.radius.powi(2) - ss)).sqrt() - sp) / pp;
            step.reaches_boundary = curvature * to_boundary <= weighted;
            let length = if step.reaches_boundary {
                to_boundary
            } else {
                weighted / curvature
            };
            step.expected_fall += length * (2.0 * weighted - length * curvature);
            ss += length * (2.0 * sp + length * pp);
            let [squares, next] = reduce(&mut residual, length, &image, &weights);
            let keep = next / std::mem::replace(&mut weighted, next);
            accelerated(
                #[inline(always)]
                || {
                    for ((s, p), (r, &w)) in zip(
                        zip(&mut step.direction, &mut search),
                        zip(&residual, &weights),
                    ) {
                        (*s, *p) = (*s + length * *p, f64::from(w) * r + keep * *p);
                    }
                },
            );
            if step.reaches_boundary || squares <= goal * goal || squares.is_nan() {
                break;
            }
            sp = keep * (sp + length * pp);
            pp = weighted + keep * keep * pp;
        }
        step.length = ss.sqrt();
        Ok(step)
    }
}

/// r ← r − αq. Returns Σr² and Σwr².
fn reduce(r: &mut [f64], alpha: f64, q: &[f64], weights: &[f32]) -> [f64; 2] {
    #[inline(always)]
    fn add(sums: &mut [[f64; LANES]; 2], r: &mut [f64], alpha: f64, q: &[f64], weights: &[f32]) {
        for lane in 0..r.len() {
            r[lane] -= alpha * q[lane];
            sums[0][lane] += r[lane] * r[lane];
            sums[1][lane] += f64::from(weights[lane]) * r[lane] * r[lane];
        }
    }
    let ((r, r_rest), (q, q_rest), (w, w_rest)) = (
        r.as_chunks_mut::<LANES>(),
        q.as_chunks::<LANES>(),
        weights.as_chunks::<LANES>(),
    );
    let mut sums = accelerated(
        #[inline(always)]
        || {
            let mut sums = [[0.0; LANES]; 2];
            for (r, (q, w)) in zip(r, zip(q, w)) {
                let mut own = *r;
                add(&mut sums, &mut own, alpha, q, w);
                *r = own;
            }
            std::hint::black_box(sums)
        },
    );
    add(&mut sums, r_rest, alpha, q_rest, w_rest);
    sums.map(|lanes| lanes.iter().sum())
}
