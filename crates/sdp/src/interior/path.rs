//! The main loop: follows the central path until an iterate is optimal or proves infeasibility.

use std::time::{Duration, Instant};

use planted_linalg::vector::{axpy, dot, norm};

use super::cones::block::{Measures, Sides};
use super::cones::blocks::Blocks;
use super::newton::dependence::find_contradiction;
use super::newton::layout::Layout;
use super::newton::schur::Schur;
use super::newton::step::{Newton, Start};
use super::polish::{Polish, affordable_products};
use super::rays;
use crate::point::{Point, zeros};
use crate::solution::largest;
use crate::split::Split;
use crate::standard::{StandardForm, frobenius};
use crate::watch::Watch;
use crate::{BlockValue, Iteration, StoppedBy};

/// An iterate is examined as a ray once any solution would have to be this many times the data's scale.
const RAY_RATIO: f64 = 1e8;
/// From this ratio on, it is remembered, and polished if the run comes to nothing.
const NEAR_RAY_RATIO: f64 = 1e3;
/// A side has an interior once its room in the cones is this many times its residual.
const AMPLE_ROOM: f64 = 1e4;
/// The steps without headway after which a run has stalled.
const PATIENCE: usize = 12;

/// Why the loop ended. The rays come with the factor that normalises them.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Converged,
    PrimalRay(f64),
    DualRay(f64),
    /// Some of the equations contradict each other.
    Contradiction,
    Halted(StoppedBy),
}

/// How an attempt begins.
#[derive(Clone, Copy)]
pub(super) struct Beginning {
    /// The steps that earlier attempts took.
    pub iterations: usize,
    /// Factors on the starting X and Z.
    pub scales: Sides<f64>,
    /// What an objective of 1 is in the program's own units.
    pub objective_unit: f64,
}

/// How good an iterate is.
struct Assessment {
    report: Iteration,
    sums: Measures,
    excess: Vec<f64>,
    /// The largest DIMACS error.
    error: f64,
    /// How far X, and y with Z, are from proving the other side infeasible; 0 is an exact proof.
    ray_errors: Sides<f64>,
}

pub(super) struct Path<'a> {
    form: &'a StandardForm,
    tolerance: f64,
    beginning: Beginning,
    constraints: Vec<usize>,
    /// ‖Aᵢ‖ for each row.
    sizes: Vec<f64>,
    newton: Newton,
    steps: Sides<f64>,
    kept_y: Vec<f64>,
    /// The first y that met the dual's equation.
    inner_y: Vec<f64>,
    /// The X and the y that came nearest to being rays, with their errors.
    near_x: (f64, Option<Vec<BlockValue>>),
    near_y: (f64, Option<Vec<f64>>),
    pub iterations: usize,
    /// How many times the size of the data any solution must be, by the iterates so far.
    pub least_size: f64,
    /// The error of the kept iterate.
    pub least_error: f64,
    /// Whether either side has been seen to have an interior.
    pub has_interior: bool,
}

impl<'a> Path<'a> {
    pub(super) fn new(
        form: &'a StandardForm,
        mut split: Split,
        layout: Layout,
        beginning: Beginning,
        watch: &Watch,
    ) -> Result<Self, StoppedBy> {
        let constraints = std::mem::take(&mut split.constraints);
        let b: Vec<f64> = constraints.iter().map(|&index| form.b[index]).collect();
        let sizes = constraints
            .iter()
            .map(|&index| frobenius(&form.a[index]))
            .collect();
        let newton = Newton {
            blocks: Blocks::new(split, layout.longest_column(), &b, beginning.scales, watch)?,
            schur: Schur::new(layout),
            y: vec![0.0; b.len()],
            b,
        };
        let near = affordable_products(form).map_or(0.0, |_| 1.0 / NEAR_RAY_RATIO);
        Ok(Self {
            form,
            tolerance: 0.0,
            beginning,
            constraints,
            sizes,
            newton,
            steps: Sides {
                primal: 0.0,
                dual: 0.0,
            },
            kept_y: Vec::new(),
            inner_y: Vec::new(),
            near_x: (near, None),
            near_y: (near, None),
            iterations: beginning.iterations,
            least_size: 0.0,
            least_error: f64::INFINITY,
            has_interior: false,
        })
    }

    /// It may be called again, with a lower tolerance.
    ///
    /// A step that cannot end in time is not begun. `first_step` is the forecast for the first.
    pub(super) fn follow(
        &mut self,
        tolerance: f64,
        watch: &Watch,
        first_step: Duration,
    ) -> Result<Ending, StoppedBy> {
        self.tolerance = tolerance;
        let mut is_reported = !self.kept_y.is_empty();
        let mut headway = Headway::default();
        let mut last_step = first_step;
        loop {
            let now = self.assess();
            let first = self.iterations == self.beginning.iterations;
            if !std::mem::take(&mut is_reported)
                && let Some(progress) = &watch.settings.progress
            {
                progress(&now.report);
            }
            let size = 1.0 / now.ray_errors.primal.min(now.ray_errors.dual);
            if size.is_finite() {
                self.least_size = self.least_size.max(size);
            }
            if self.inner_y.is_empty() && now.report.dual_infeasibility <= tolerance {
                self.inner_y.clone_from(&self.newton.y);
            }
            self.has_interior = self.has_interior || self.shows_interior(&now);
            self.remember_near_rays(now.ray_errors);
            let ending = self.ending(&now);
            if now.error < self.least_error || ending.is_some() || first {
                self.least_error = now.error;
                self.newton.blocks.each(|block| block.keep());
                self.kept_y.clone_from(&self.newton.y);
            }
            if let Some(ending) = ending {
                return Ok(ending);
            }
            if headway.has_ended(&now, self.least_error) {
                return Err(StoppedBy::Method);
            }
            if self.iterations >= watch.settings.max_iterations {
                return Err(StoppedBy::IterationLimit);
            }

            watch.check_ahead(last_step)?;
            let started = Instant::now();

            let Newton {
                blocks, schur, b, ..
            } = &mut self.newton;
            blocks.rescale(now.sums.complementarity, now.sums.objective);
            if !first {
                schur.factor(blocks, watch)?;
                // X itself has 𝒜(X) = b, and is a ray only once b is lost in the rounding.
                if self.suggests_primal_ray(&now) {
                    self.newton.project_to_null_space(&now.excess, watch)?;
                    if let Some(ending) = self.keep_if_ray() {
                        return Ok(ending);
                    }
                }
            } else if let Some(y) = find_contradiction(
                self.form,
                &self.constraints,
                b,
                tolerance,
                blocks,
                schur,
                watch,
            )? {
                self.kept_y = y;
                return Ok(Ending::Contradiction);
            }
            watch.check()?;
            let start = Start {
                complementarity: now.sums.complementarity,
                enough: 0.3 * tolerance * now.sums.complementarity / now.report.complementarity,
                excess: &now.excess,
                allowance: self.allowance(&now),
                last_steps: self.steps,
            };
            self.steps = self.newton.step(&start, watch)?;
            self.iterations += 1;
            last_step = started.elapsed();
        }
    }

    fn assess(&mut self) -> Assessment {
        let Newton { blocks, b, y, .. } = &mut self.newton;
        let (b_scale, c_scale) = self.form.error_scales();
        let negligible = 1e-6 * self.tolerance * c_scale;
        let mut sums = Measures::default();
        for share in blocks.each(|block| block.measure(y, negligible)) {
            sums.objective += share.objective;
            sums.complementarity += share.complementarity;
            sums.residual_squared += share.residual_squared;
            sums.ray_squared += share.ray_squared;
        }
        let mut excess = blocks.image();
        let dual_objective = dot(b, y);

        // Each row is divided by its size, so that scaling the data changes neither verdict.
        let per_size = |values: &[f64]| {
            norm(
                &values
                    .iter()
                    .zip(&self.sizes)
                    .map(|(value, size)| value / size)
                    .collect::<Vec<_>>(),
            )
        };
        let ratio = |error: f64, gain: f64| {
            if gain > 0.0 {
                error / gain
            } else {
                f64::INFINITY
            }
        };
        let ray_errors = Sides {
            primal: ratio(per_size(&excess) * frobenius(&self.form.c), sums.objective),
            dual: ratio(sums.ray_squared.sqrt() * per_size(b), -dual_objective),
        };

        axpy(-1.0, b, &mut excess);
        let gap_scale = 1.0 + sums.objective.abs() + dual_objective.abs();
        let unit = self.form.sign * self.beginning.objective_unit;
        let report = Iteration {
            number: self.iterations,
            primal_objective: unit * sums.objective,
            dual_objective: unit * dual_objective,
            primal_infeasibility: norm(&excess) / b_scale,
            dual_infeasibility: sums.residual_squared.sqrt() / c_scale,
            complementarity: sums.complementarity / gap_scale,
            primal_step: self.steps.primal,
            dual_step: self.steps.dual,
            rank: None,
        };
        let gap = (dual_objective - sums.objective) / gap_scale;
        let error = largest(&[
            report.primal_infeasibility,
            report.dual_infeasibility,
            report.complementarity,
            gap,
        ]);
        Assessment {
            report,
            sums,
            excess,
            error,
            ray_errors,
        }
    }

    /// Whether X or Z would stay inside the curved cones if its equations were met exactly.
    fn shows_interior(&mut self, now: &Assessment) -> bool {
        let room = Sides {
            primal: AMPLE_ROOM * norm(&now.excess),
            dual: AMPLE_ROOM * now.sums.residual_squared.sqrt(),
        };
        let blocks = self.newton.blocks.each(|block| block.has_room(room));
        blocks.iter().all(|inside| inside.primal) || blocks.iter().all(|inside| inside.dual)
    }

    fn remember_near_rays(&mut self, errors: Sides<f64>) {
        if errors.primal < self.near_x.0 {
            let mut x = zeros(self.form);
            self.newton.blocks.each(|block| block.clear_direction());
            self.newton.blocks.write_moved_x(&mut x);
            self.near_x = (errors.primal, Some(x));
        }
        if errors.dual < self.near_y.0 {
            self.near_y = (errors.dual, Some(self.in_given_order(&self.newton.y, 1.0)));
        }
    }

    /// A ray in the boundary of the cones, which the iterates could only approach.
    pub(super) fn polished_ray(&self, watch: &Watch) -> Option<(Point, Ending)> {
        let gain = 1.0 / self.beginning.objective_unit;
        let polish = || Polish::new(self.form, watch);
        let of_y = (self.near_y.1.as_ref()).and_then(|y| polish()?.dual_ray(y, gain));
        of_y.map(|ray| (ray, Ending::DualRay(1.0))).or_else(|| {
            let x = self.near_x.1.as_ref()?;
            Some((polish()?.primal_ray(x, gain)?, Ending::PrimalRay(1.0)))
        })
    }

    fn ending(&mut self, now: &Assessment) -> Option<Ending> {
        let tolerance = self.tolerance;
        if now.error <= tolerance {
            Some(Ending::Converged)
        } else if now.ray_errors.dual * RAY_RATIO < 1.0
            && now.report.primal_infeasibility > tolerance
            && rays::excludes_primal(self.form, &self.constraints, &self.newton.y)
        {
            Some(Ending::DualRay(1.0 / now.report.dual_objective.abs()))
        } else if self.suggests_primal_ray(now) {
            self.newton.blocks.each(|block| block.clear_direction());
            self.keep_if_ray()
        } else {
            None
        }
    }

    fn suggests_primal_ray(&self, now: &Assessment) -> bool {
        now.ray_errors.primal * RAY_RATIO < 1.0 && now.report.dual_infeasibility > self.tolerance
    }

    /// Keeps X + ΔX if it is a ray that excludes the dual.
    fn keep_if_ray(&mut self) -> Option<Ending> {
        let mut ray = zeros(self.form);
        self.newton.blocks.write_moved_x(&mut ray);
        let objective = rays::excludes_dual(self.form, ray)?;
        self.newton.blocks.each(|block| {
            block.take_steps(Sides {
                primal: 1.0,
                dual: 0.0,
            });
            block.keep();
        });
        Some(Ending::PrimalRay(
            1.0 / (objective * self.beginning.objective_unit),
        ))
    }

    /// The error in 𝒜(X) = b that does no harm: small beside the present one or the tolerance. It
    /// also moves the gap between the objectives by up to ‖y‖ times itself.
    fn allowance(&self, now: &Assessment) -> f64 {
        let within_tolerance = self.tolerance * self.form.error_scales().0;
        let within_gap = now.sums.complementarity / norm(&self.newton.y);
        0.1 * norm(&now.excess).max(within_tolerance.min(within_gap))
    }

    /// [`Solution::inner_y`](crate::Solution::inner_y).
    pub(super) fn inner_y(&self) -> Vec<f64> {
        match self.inner_y.is_empty() {
            true => Vec::new(),
            false => self.in_given_order(&self.inner_y, self.form.sign),
        }
    }

    /// A multiple of these multipliers, in the constraints' own order.
    fn in_given_order(&self, by_row: &[f64], factor: f64) -> Vec<f64> {
        let mut y = vec![0.0; self.form.b.len()];
        for (&index, value) in self.constraints.iter().zip(by_row) {
            y[index] = factor * value;
        }
        y
    }

    /// X, y and Z of the kept iterate, in the declared blocks and the constraints' own order.
    pub(super) fn deliver(&mut self, ending: Ending) -> Point {
        let (primal, multipliers, dual) = match ending {
            Ending::Converged | Ending::Halted(_) => (1.0, 1.0, 1.0),
            Ending::PrimalRay(scale) => (scale, 0.0, 0.0),
            Ending::DualRay(scale) => (0.0, scale, scale),
            Ending::Contradiction => (0.0, 1.0 / self.beginning.objective_unit, 0.0),
        };
        let (mut x, mut z) = (zeros(self.form), zeros(self.form));
        self.newton
            .blocks
            .deliver(Sides { primal, dual }, &mut x, &mut z);
        let y = self.in_given_order(&self.kept_y, multipliers);
        Point { x, y, z }
    }
}

/// Notices when no measure of the iterates falls any more.
#[derive(Default)]
struct Headway {
    records: Option<[f64; 6]>,
    idle_steps: usize,
}

impl Headway {
    fn has_ended(&mut self, now: &Assessment, least_error: f64) -> bool {
        let (report, rays) = (&now.report, now.ray_errors);
        let measures = [
            now.error,
            report.primal_infeasibility,
            report.dual_infeasibility,
            now.sums.complementarity,
            rays.primal,
            rays.dual,
        ];
        // Close to a solution, only the error itself counts, and more steps rarely help.
        let (counted, patience) = if least_error < 1e-4 {
            (1, PATIENCE / 2)
        } else {
            (measures.len(), PATIENCE)
        };
        self.idle_steps += 1;
        for (record, measure) in self
            .records
            .get_or_insert(measures)
            .iter_mut()
            .zip(measures)
            .take(counted)
        {
            if measure < 0.9 * *record {
                (*record, self.idle_steps) = (measure, 0);
            }
        }
        self.idle_steps > patience || !now.error.is_finite()
    }
}
