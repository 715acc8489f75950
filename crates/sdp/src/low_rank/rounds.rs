//! The main loop of the low-rank method.

use planted_linalg::vector::norm;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::assessment::{Assessment, Kept};
use super::escape::escape;
use super::factors::Shape;
use super::lagrangian::{Iterate, Lagrangian};
use super::model::Model;
use super::trust_region::{Limits, TrustRegion};
use crate::audit::Audit;
use crate::solution::largest;
use crate::split::Split;
use crate::standard::StandardForm;
use crate::{Method, Solution, SolveError, StoppedBy, check_memory};

/// The rounds without headway after which a run has stalled.
const PATIENCE: usize = 20;
/// A round lowers the gradient to this share of what it starts with.
const GRADIENT_SHARE: f64 = 0.2;
/// The time of judging the answer, in products with the Hessian.
const CLOSING_PRODUCTS: f64 = 100.0;

/// Solves a program whose blocks are all semidefinite or nonnegative. It gives up after the time of
/// `budget` multiplications.
pub(crate) fn solve(audit: &Audit, budget: f64) -> Result<Solution, SolveError> {
    let Audit { form, watch, .. } = *audit;
    let model = Model::new(form, &Split::new(form));
    let shape = Shape::first(&model);
    check_memory(bytes(&shape, form), watch.settings.memory_limit)?;
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let start = shape.random(&mut rng);
    let mut lagrangian = Lagrangian::new(shape);
    let point = lagrangian.at(start);
    let mut run = Run {
        audit: *audit,
        best: Kept {
            error: f64::INFINITY,
            shape: lagrangian.shape.clone(),
            r: point.r.clone(),
            y: vec![0.0; form.b.len()],
        },
        region: TrustRegion::around(&point),
        lagrangian,
        point,
        rng,
        rounds: 0,
    };
    let hurried = watch.reserving(CLOSING_PRODUCTS * run.lagrangian.product_work());
    let limits = |work: f64| {
        if work > budget {
            Err(StoppedBy::Method)
        } else {
            hurried.check()
        }
    };
    Ok(run
        .follow(&limits)
        .unwrap_or_else(|cause| run.judge(&run.best, cause)))
}

/// The memory for the iterations and for the answer.
fn bytes(shape: &Shape, form: &StandardForm) -> u64 {
    const THIN_MATRICES: usize = 10;
    const MATRICES_ON_PATTERNS: usize = 12;
    let order: usize = form.cones.iter().map(|cone| cone.order()).sum();
    let answer = order * (8 + shape.ranks.iter().max().unwrap_or(&0));
    8 * (THIN_MATRICES * shape.len() + MATRICES_ON_PATTERNS * shape.model.c.len() + answer) as u64
}

struct Run<'a> {
    audit: Audit<'a>,
    lagrangian: Lagrangian<'a>,
    region: TrustRegion,
    point: Iterate,
    best: Kept<'a>,
    rng: ChaCha8Rng,
    rounds: usize,
}

impl Run<'_> {
    /// Returns a solution if its errors are within the tolerance, and otherwise why the rounds ended.
    fn follow(&mut self, limits: Limits) -> Result<Solution, StoppedBy> {
        let (form, settings) = (self.audit.form, self.audit.watch.settings);
        let mut aim = settings.tolerance;
        let (mut record, mut idle_rounds) = (f64::INFINITY, 0);
        let mut last_infeasibility = f64::INFINITY;
        loop {
            let shape = &self.lagrangian.shape;
            let mut now = Assessment::new(form, shape, &self.point, self.rounds, aim);
            if let Some(progress) = &settings.progress {
                progress(&now.report);
            }
            if now.kept.error <= aim {
                let solution = self.judge(&now.kept, StoppedBy::Method);
                if solution.largest_error() <= settings.tolerance {
                    return Ok(solution);
                }
                now.correct(form, &solution.dimacs_errors);
                aim = aim.min(0.5 * now.kept.error * settings.tolerance / solution.largest_error());
            }
            idle_rounds += 1;
            if now.kept.error < 0.9 * record {
                (record, idle_rounds) = (now.kept.error, 0);
            }
            let error = now.kept.error;
            if error < self.best.error {
                self.best = now.kept.clone();
            }
            if idle_rounds > PATIENCE || !error.is_finite() {
                return Err(StoppedBy::Method);
            }
            if self.rounds >= settings.max_iterations {
                return Err(StoppedBy::IterationLimit);
            }
            limits(self.lagrangian.work)?;

            let at_saddle = self.rounds > 0 && self.is_at_saddle(&now.depths);
            if self.rounds > 0 {
                let factor = self.penalty_factor(&now, last_infeasibility, at_saddle);
                self.update_multipliers(factor);
                last_infeasibility = now.report.primal_infeasibility;
            }
            let goal = GRADIENT_SHARE * norm(&self.point.gradient);
            if at_saddle {
                let fits =
                    |shape: &Shape| check_memory(bytes(shape, form), settings.memory_limit).is_ok();
                self.point = escape(
                    &mut self.lagrangian,
                    &self.point,
                    &now.depths,
                    &mut self.rng,
                    fits,
                    limits,
                )?;
            }
            self.region
                .minimise(&mut self.lagrangian, &mut self.point, goal, limits)?;
            self.rounds += 1;
        }
    }

    /// The factor on σ: above 1 if the constraints lag behind Z's cone, and below if they are far
    /// ahead. At a saddle it may be the rank that holds them back, which a larger σ would not mend.
    fn penalty_factor(&self, now: &Assessment, last_infeasibility: f64, at_saddle: bool) -> f64 {
        let report = &now.report;
        let depth = largest(&now.depths);
        let excess = norm(&self.point.excess) / norm(&self.point.r);
        let is_slow = report.primal_infeasibility > 0.5 * last_infeasibility;
        if is_slow && excess > 10.0 * depth {
            4.0
        } else if is_slow && excess > 0.3 * depth && !at_saddle {
            2.0
        } else if excess < 0.01 * depth {
            0.5
        } else {
            1.0
        }
    }

    /// y ← y + σe, and then σ changes by this factor.
    fn update_multipliers(&mut self, factor: f64) {
        let lagrangian = &mut self.lagrangian;
        if lagrangian.y.is_empty() {
            return;
        }
        lagrangian.y.clone_from(&self.point.multipliers);
        lagrangian.penalty *= factor;
        self.point = lagrangian.at(std::mem::take(&mut self.point.r));
    }

    /// Whether ZR is so small that Z's negative part must lie outside the columns of R.
    fn is_at_saddle(&self, depths: &[f64]) -> bool {
        let mut blocks = self.lagrangian.shape.blocks().zip(depths);
        blocks.any(|((block, rank, place), depth)| {
            let column = (block.members.len() as f64 / rank as f64).sqrt();
            norm(&self.point.gradient[place]) < 2.0 * depth * column
        })
    }

    fn judge(&self, kept: &Kept, cause: StoppedBy) -> Solution {
        let point = kept.point(self.audit.form);
        self.audit.judge(point, Method::LowRank, self.rounds, cause)
    }
}
