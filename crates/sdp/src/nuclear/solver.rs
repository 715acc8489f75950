//! The iteration, and when it stops.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use planted_linalg::LinalgError;

/// Iterations before the threshold may change. Later waits are longer, so that it settles.
const FIRST_REBALANCE: usize = 4;
/// How far apart the two sizes or travels may drift before the threshold changes.
const IMBALANCE: f64 = 2.0;

/// When to stop.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The relative primal and dual residual that counts as converged.
    pub tolerance: f64,
    /// The most iterations to take.
    pub max_iterations: usize,
    /// The time by which to end. An iteration that seems not to fit is not begun.
    pub time_limit: Option<Duration>,
    /// A flag that ends the run once it is set.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tolerance: 1e-7,
            max_iterations: 10_000,
            time_limit: None,
            cancel: None,
        }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Both residuals are within the tolerance.
    Converged,
    /// The iterations ran out.
    IterationLimit,
    /// The time ran out.
    TimeLimit,
    /// The cancel flag or the callback ended it.
    #[serde(rename = "interrupt")]
    Cancelled,
}

/// The state of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The iterations taken so far.
    pub iterations: usize,
    /// The rank of the last shrunk matrix or, for ℓ1, the number of its entries that are not 0.
    pub rank: usize,
    /// The distance from that to the primal point, relative to the point.
    pub primal_residual: f64,
    /// The distance from the dual point to a subgradient of the norm there, likewise.
    pub dual_residual: f64,
}

impl Progress {
    /// Before the first iteration. Where 0 is feasible, it is the solution.
    pub(super) fn first(is_solved: bool) -> Self {
        let residual = if is_solved { 0.0 } else { f64::INFINITY };
        Self {
            iterations: 0,
            rank: 0,
            primal_residual: residual,
            dual_residual: residual,
        }
    }

    /// After a step of this `length`, between a primal and a dual point of these `sizes`. All are in units of the threshold.
    pub(super) fn next(self, rank: usize, length: f64, [primal, dual]: [f64; 2]) -> Self {
        Self {
            iterations: self.iterations + 1,
            rank,
            primal_residual: length / primal.max(1e-3),
            dual_residual: length / dual.max(1.0),
        }
    }

    /// The same in a line.
    pub fn line(self) -> String {
        format!(
            "step {}: rank {}, residual {:.1e}",
            self.iterations,
            self.rank,
            self.residual()
        )
    }

    /// The larger residual.
    pub fn residual(self) -> f64 {
        self.primal_residual.max(self.dual_residual)
    }
}

/// How a run ended, and how good its answer is. The figures are numerical, and no certificate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    /// Why it ended.
    pub status: Status,
    /// Its last state.
    pub progress: Progress,
    /// The objective of a feasible point: the answer, or one within the residual of it.
    pub value: f64,
    /// What the dual point shows that no feasible point is below.
    pub bound: f64,
}

impl Figures {
    /// The bound is the `pairing` of the dual point with the data, over its dual `norm`.
    pub(super) fn new(
        (status, progress): (Status, Progress),
        value: f64,
        pairing: f64,
        norm: f64,
    ) -> Self {
        Self {
            status,
            progress,
            value,
            bound: if norm > 0.0 {
                (pairing / norm).max(0.0).min(value)
            } else {
                0.0
            },
        }
    }

    /// Each figure under the name that front ends give it.
    pub fn record(&self) -> impl serde::Serialize + use<> {
        #[derive(serde::Serialize)]
        struct Record {
            status: Status,
            value: f64,
            bound: f64,
            gap: f64,
            rank: usize,
            iterations: usize,
            residual: Option<f64>,
        }
        let Self {
            status,
            progress,
            value,
            bound,
        } = *self;
        Record {
            status,
            value,
            bound,
            gap: self.gap(),
            rank: progress.rank,
            iterations: progress.iterations,
            residual: Some(progress.residual()).filter(|it| it.is_finite()),
        }
    }

    /// (value − bound) / value.
    pub fn gap(&self) -> f64 {
        if self.value > 0.0 {
            1.0 - self.bound / self.value
        } else {
            0.0
        }
    }
}

/// Douglas–Rachford splitting of a norm and a fit to data, on V = X/τ − Z. In units of the threshold τ, no square
/// overflows whatever the data's scale.
pub(super) trait Splitting {
    /// The power of the travel by which the threshold changes.
    const HASTE: i32;

    fn progress(&self) -> Progress;
    /// Fits X to the data, and shrinks X/τ + Z.
    fn evaluate(&mut self) -> Result<(), LinalgError>;
    /// How far X/τ moved in the last iteration over how far Z did, if the threshold is to follow that.
    fn travel(&self) -> Option<f64>;
    /// Moves V by what the shrunk point differs from X/τ.
    fn advance(&mut self);
    /// In place of that, multiplies τ by `factor`, and rebuilds V around the shrunk point.
    fn rescale(&mut self, factor: f64);
}

/// Iterates until the `settings` or `watch` end the run, which began at `start`. The first iteration takes about `forecast`.
pub(super) fn run<S: Splitting>(
    splitting: &mut S,
    settings: &Settings,
    (start, mut forecast): (Instant, Duration),
    mut watch: impl FnMut(&S) -> ControlFlow<()>,
) -> Result<(Status, Progress), LinalgError> {
    let (mut next_rebalance, mut bias, mut travel) = (FIRST_REBALANCE, 1.0, 1.0_f64);
    let status = loop {
        let now = splitting.progress();
        if now.residual() <= settings.tolerance {
            break Status::Converged;
        } else if now.iterations >= settings.max_iterations {
            break Status::IterationLimit;
        } else if settings
            .time_limit
            .is_some_and(|limit| start.elapsed() + forecast >= limit)
        {
            break Status::TimeLimit;
        } else if settings
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed))
        {
            break Status::Cancelled;
        }
        // The threshold gives X/τ and Z the same size. But where only Z still moves, a lower one hurries it.
        let is_due = now.iterations >= next_rebalance;
        travel = travel.midpoint(
            splitting
                .travel()
                .filter(|_| now.rank > 0)
                .unwrap_or(1.0)
                .min(10.0),
        );
        if is_due && !(1.0 / IMBALANCE..=IMBALANCE).contains(&travel) {
            let change = std::mem::replace(&mut travel, 1.0)
                .clamp(1.0 / 3.0, 3.0)
                .powi(S::HASTE);
            bias = (bias * change).clamp(1e-8, 1.0);
        }
        let factor = bias * now.dual_residual / now.primal_residual;
        if is_due && !(1.0 / IMBALANCE..=IMBALANCE).contains(&factor) {
            splitting.rescale(factor);
            next_rebalance = now.iterations + FIRST_REBALANCE + now.iterations / 4;
        } else if now.iterations > 0 {
            splitting.advance();
        }
        let begun = Instant::now();
        splitting.evaluate()?;
        forecast = begun.elapsed();
        if watch(splitting).is_break() {
            break Status::Cancelled;
        }
    };
    Ok((status, splitting.progress()))
}
