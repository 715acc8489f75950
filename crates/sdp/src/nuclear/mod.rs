//! Nuclear-norm minimisation under affine constraints, (3.1.3) in Ames (2011):
//!
//! ```text
//! minimise ‖X‖* subject to 𝒜(X) = b        maximise bᵀy subject to ‖𝒜ᵀ(y)‖₂ ≤ 1
//! ```
//!
//! The method is ADMM: it alternates singular value thresholding with the projection onto the constraints, at one
//! partial eigendecomposition of the shorter side per iteration.
//!
//! # Example
//! Matrix completion (3.4.6) recovers a matrix of rank 2 from about 60% of its entries.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use ndarray::Array2;
//! use planted_sdp::nuclear::{Constraints, Settings, Status, minimize};
//!
//! let hidden = Array2::from_shape_fn((40, 30), |(i, j)| (i as f64 + 2.0 * j as f64).sin());
//! let mut constraints = Constraints::new(40, 30);
//! for ((i, j), &value) in hidden.indexed_iter() {
//!     if (i * 30 + j).pow(2) % 1201 < 720 {
//!         constraints.fix(i, j, value);
//!     }
//! }
//! let (status, last) = minimize(&constraints, &Settings::default(), |_| ControlFlow::Continue(()))?;
//! assert_eq!(status, Status::Converged);
//! assert!((last.x - hidden).iter().all(|error| error.abs() < 1e-4));
//! # Ok::<(), planted_sdp::nuclear::NuclearError>(())
//! ```

mod constraints;
mod shrink;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub use constraints::Constraints;
use constraints::Projection;
use ndarray::{Array2, Zip};
use planted_linalg::LinalgError;
use shrink::Shrinker;

/// Iterations between changes of the threshold, at first; each change lengthens the wait, so that it settles.
const FIRST_WAIT: usize = 4;
/// How far apart the two residuals may drift before the threshold changes.
const IMBALANCE: f64 = 3.0;

/// When to stop.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The relative primal and dual residual that counts as converged.
    pub tolerance: f64,
    /// The most iterations to take.
    pub max_iterations: usize,
    /// The time after which no new iteration starts.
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

/// Why there is no iterate.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NuclearError {
    /// A constraint names an entry outside the matrix, or holds NaN or an infinity.
    #[error("a constraint on entry ({row}, {column}) lies outside the matrix or is not finite")]
    BadEntry {
        /// The entry's row.
        row: usize,
        /// The entry's column.
        column: usize,
    },
    /// No matrix meets all the constraints.
    #[error("the constraints contradict each other")]
    Infeasible,
    /// The problem is past the limits stated at [`Constraints`].
    #[error("too many {what} for the nuclear-norm solver: {count}, and the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// An eigendecomposition failed.
    #[error(transparent)]
    Numerical(#[from] LinalgError),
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
    let mut admm = Admm::new(Projection::new(constraints)?);
    let status = loop {
        let now = &admm.now;
        if now.primal_residual.max(now.dual_residual) <= settings.tolerance {
            break Status::Converged;
        } else if now.iterations >= settings.max_iterations {
            break Status::IterationLimit;
        } else if settings
            .time_limit
            .is_some_and(|limit| start.elapsed() >= limit)
        {
            break Status::TimeLimit;
        } else if settings
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed))
        {
            break Status::Cancelled;
        }
        admm.step()?;
        if watch(&admm.now).is_break() {
            break Status::Cancelled;
        }
        admm.rebalance();
    };
    Ok((status, admm.now))
}

struct Admm<'a> {
    projection: Projection<'a>,
    shrinker: Shrinker,
    now: Iterate,
    /// The size of the data, by which every matrix is divided before its entries are squared.
    scale: f64,
    /// τ, the reciprocal of the penalty.
    threshold: f64,
    wait: usize,
    next_rebalance: usize,
    low_rank: Array2<f64>,
    work: Array2<f64>,
}

impl<'a> Admm<'a> {
    fn new(projection: Projection<'a>) -> Self {
        let zeros = Array2::zeros(projection.shape());
        let mut x = zeros.clone();
        projection.apply(&mut x);
        let scale = x.fold(0.0, |largest, entry| entry.abs().max(largest));
        // Where 0 is feasible, it is the solution.
        let residual = if scale == 0.0 { 0.0 } else { f64::INFINITY };
        Self {
            threshold: scale
                * x.fold(0.0, |sum, entry| sum + (entry / scale).powi(2))
                    .sqrt()
                / 4.0,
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
            scale,
            wait: FIRST_WAIT,
            next_rebalance: FIRST_WAIT,
            low_rank: zeros.clone(),
            work: zeros,
        }
    }

    fn step(&mut self) -> Result<(), LinalgError> {
        let Self {
            now,
            low_rank,
            work,
            threshold: tau,
            scale,
            ..
        } = self;
        let (tau, scale) = (*tau, *scale);
        // L ← shrink(X + τZ), in units of τ
        Zip::from(&mut *work)
            .and(&now.x)
            .and(&now.z)
            .for_each(|w, x, z| *w = x / tau + z);
        now.rank = self.shrinker.apply(work.view(), low_rank.view_mut())?;
        // X ← Π(L − τZ)
        Zip::from(&mut *work)
            .and(&*low_rank)
            .and(&now.z)
            .for_each(|w, l, z| *w = tau * (l - z));
        self.projection.apply(work);
        std::mem::swap(&mut now.x, work);
        // Z ← Z + (X − L)/τ
        let (mut apart, mut moved, mut x_size, mut z_size) = (0.0, 0.0, 0.0, 0.0);
        Zip::from(&mut now.z)
            .and(&now.x)
            .and(&*low_rank)
            .and(&*work)
            .for_each(|z, x, l, previous| {
                *z += x / tau - l;
                apart += ((x - tau * l) / scale).powi(2);
                x_size += (x / scale).powi(2);
                moved += ((x - previous) / tau).powi(2);
                z_size += *z * *z;
            });
        now.primal_residual = (apart / x_size).sqrt();
        now.dual_residual = (moved / f64::max(z_size, 1.0)).sqrt();
        now.iterations += 1;
        Ok(())
    }

    fn rebalance(&mut self) {
        let ratio = self.now.dual_residual / self.now.primal_residual;
        if self.now.iterations >= self.next_rebalance
            && !(1.0 / IMBALANCE..=IMBALANCE).contains(&ratio)
        {
            self.threshold *= if ratio > 1.0 { 2.0 } else { 0.5 };
            self.wait += 1;
            self.next_rebalance = self.now.iterations + self.wait;
        }
    }
}
