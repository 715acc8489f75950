//! The iteration, and when it stops.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ndarray::{Array2, Zip};
use planted_linalg::{LinalgError, pace};

use super::anderson::Anderson;
use super::constraints::{Constraints, Projection};
use super::error::NuclearError;
use super::shrink::Shrinker;

/// Iterations before the threshold may change. Later waits are longer, so that it settles.
const FIRST_REBALANCE: usize = 4;
/// How far apart the two residuals may drift before the threshold changes.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Both residuals are within the tolerance.
    Converged,
    /// The iterations ran out.
    IterationLimit,
    /// The time ran out.
    TimeLimit,
    /// The cancel flag or the callback ended it.
    Cancelled,
}

/// A primal and a dual point. Both meet their affine constraints at every iteration.
#[derive(Clone, Debug)]
pub struct Iterate {
    /// The iterations taken so far.
    pub iterations: usize,
    /// A matrix with 𝒜(X) = b.
    pub x: Array2<f64>,
    /// The multipliers as the matrix Z = 𝒜ᵀ(y). The minimum is at least ⟨Z, X⟩/‖Z‖₂, and ‖Z‖₂ tends to 1.
    pub z: Array2<f64>,
    /// The rank of the last thresholded matrix, which X approaches.
    pub rank: usize,
    /// The distance from that matrix to X, relative to X.
    pub primal_residual: f64,
    /// The distance from Z to a subgradient of the nuclear norm there, relative to Z.
    pub dual_residual: f64,
}

/// Minimises the nuclear norm, and shows each iterate to `watch`, which may end the run.
pub fn minimize(
    constraints: &Constraints,
    settings: &Settings,
    mut watch: impl FnMut(&Iterate) -> ControlFlow<()>,
) -> Result<(Status, Iterate), NuclearError> {
    let start = Instant::now();
    let mut splitting = Splitting::new(Projection::new(constraints, settings.time_limit)?);
    let (rows, columns) = splitting.projection.shape();
    let mut next_iteration = settings
        .time_limit
        .map_or(Duration::ZERO, |_| pace::eigen(rows.min(columns)));
    let status = loop {
        let now = &splitting.now;
        if now.primal_residual.max(now.dual_residual) <= settings.tolerance {
            break Status::Converged;
        } else if now.iterations >= settings.max_iterations {
            break Status::IterationLimit;
        } else if settings
            .time_limit
            .is_some_and(|limit| start.elapsed() + next_iteration >= limit)
        {
            break Status::TimeLimit;
        } else if settings
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed))
        {
            break Status::Cancelled;
        }
        let begun = Instant::now();
        splitting.evaluate()?;
        next_iteration = begun.elapsed();
        if watch(&splitting.now).is_break() {
            break Status::Cancelled;
        }
        splitting.advance();
    };
    Ok((status, splitting.now))
}

/// Douglas–Rachford on V = X/τ − Z. Every V splits into a feasible X and a Z in the range of 𝒜ᵀ, so it may be
/// extrapolated freely. In units of the threshold τ, no square overflows whatever the data's scale.
struct Splitting<'a> {
    projection: Projection<'a>,
    shrinker: Shrinker,
    anderson: Anderson,
    now: Iterate,
    threshold: f64,
    next_rebalance: usize,
    v: Array2<f64>,
    reflected: Array2<f64>,
    step: Array2<f64>,
}

impl<'a> Splitting<'a> {
    fn new(projection: Projection<'a>) -> Self {
        let zeros = Array2::zeros(projection.shape());
        let mut x = zeros.clone();
        projection.apply(&mut x);
        let largest = x.fold(0.0, |largest, entry| entry.abs().max(largest));
        let threshold = largest * size(&x, largest) / 4.0;
        // Where 0 is feasible, it is the solution.
        let residual = if largest == 0.0 { 0.0 } else { f64::INFINITY };
        Self {
            v: &x / threshold,
            now: Iterate {
                iterations: 0,
                x,
                z: zeros.clone(),
                rank: 0,
                primal_residual: residual,
                dual_residual: residual,
            },
            projection,
            shrinker: Shrinker::default(),
            anderson: Anderson::default(),
            threshold,
            next_rebalance: FIRST_REBALANCE,
            reflected: zeros.clone(),
            step: zeros,
        }
    }

    fn evaluate(&mut self) -> Result<(), LinalgError> {
        let Self {
            now,
            v,
            reflected,
            step,
            threshold: tau,
            ..
        } = self;
        let tau = *tau;
        // X ← Π(τV),  Z ← X/τ − V
        now.x.zip_mut_with(v, |x, v| *x = tau * v);
        self.projection.apply(&mut now.x);
        Zip::from(&mut now.z)
            .and(&now.x)
            .and(&*v)
            .for_each(|z, x, v| *z = x / tau - v);
        // step ← shrink(X/τ + Z) − X/τ
        Zip::from(&mut *reflected)
            .and(&now.z)
            .and(&*v)
            .for_each(|r, z, v| *r = 2.0 * z + v);
        now.rank = self.shrinker.apply(reflected.view(), step.view_mut())?;
        step.zip_mut_with(&now.x, |step, x| *step -= x / tau);

        let length = size(step, 1.0);
        now.primal_residual = length / size(&now.x, tau);
        now.dual_residual = length / size(&now.z, 1.0).max(1.0);
        now.iterations += 1;
        Ok(())
    }

    fn advance(&mut self) {
        let Self { now, v, step, .. } = self;
        let factor = now.dual_residual / now.primal_residual;
        if now.iterations >= self.next_rebalance && !(1.0 / IMBALANCE..=IMBALANCE).contains(&factor)
        {
            // The threshold that gives X/τ and Z the same size; V is rebuilt around the thresholded matrix.
            Zip::from(v)
                .and(&now.z)
                .and(&*step)
                .for_each(|v, z, step| *v = (*v + z + step) / factor - z);
            self.threshold *= factor;
            self.anderson = Anderson::default();
            self.next_rebalance = now.iterations + FIRST_REBALANCE + now.iterations / 4;
        } else {
            let contiguous = "the matrices are contiguous";
            self.anderson.advance(
                v.as_slice_mut().expect(contiguous),
                step.as_slice().expect(contiguous),
            );
        }
    }
}

/// The Frobenius norm, in units of `unit`.
fn size(matrix: &Array2<f64>, unit: f64) -> f64 {
    matrix
        .fold(0.0, |sum, entry| sum + (entry / unit).powi(2))
        .sqrt()
}
