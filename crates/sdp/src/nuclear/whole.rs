//! The splitting with every entry stored. Each V splits into a fitted X and a dual Z, so it may be extrapolated freely.

use std::iter::zip;

use ndarray::{Array2, Zip};
use planted_linalg::LinalgError;
use planted_linalg::vector::{axpy, norm};

use super::anderson::Anderson;
use super::shrink::Shrink;
use super::solver::{Progress, Splitting};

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

impl Iterate {
    /// The same without the matrices.
    pub fn progress(&self) -> Progress {
        let Self {
            iterations,
            rank,
            primal_residual,
            dual_residual,
            ..
        } = *self;
        Progress {
            iterations,
            rank,
            primal_residual,
            dual_residual,
        }
    }
}

/// `fit(x, τ)` moves X to the data: onto a set, or by the proximal step of τ times a penalty.
pub(super) struct Whole<F, N> {
    fit: F,
    pub(super) norm: N,
    pub(super) now: Iterate,
    pub(super) threshold: f64,
    /// As [`Splitting::travel`].
    travel: Option<f64>,
    anderson: Anderson,
    v: Array2<f64>,
    reflected: Array2<f64>,
    step: Array2<f64>,
}

impl<F: Fn(&mut Array2<f64>, f64), N: Shrink> Whole<F, N> {
    /// From the least `x` that fits the data, with a threshold of this `share` of its size.
    pub(super) fn new(x: Array2<f64>, share: f64, fit: F, norm: N) -> Self {
        let (zeros, threshold) = (Array2::zeros(x.dim()), share * length(&x));
        let Progress {
            iterations,
            rank,
            primal_residual,
            dual_residual,
        } = Progress::first(threshold == 0.0);
        Self {
            v: &x / threshold,
            now: Iterate {
                iterations,
                x,
                z: zeros.clone(),
                rank,
                primal_residual,
                dual_residual,
            },
            fit,
            norm,
            travel: Some(1.0),
            anderson: Anderson::default(),
            threshold,
            reflected: zeros.clone(),
            step: zeros,
        }
    }

    /// The same with a threshold that follows the sizes alone, as suits affine constraints.
    pub(super) fn steady(self) -> Self {
        Self {
            travel: None,
            ..self
        }
    }

    /// The last shrunk point, in the data's units.
    pub(super) fn shrunk(&self) -> Array2<f64> {
        let tau = self.threshold;
        Zip::from(&self.step)
            .and(&self.now.x)
            .map_collect(|step, x| (step + x / tau.max(f64::MIN_POSITIVE)) * tau)
    }
}

impl<F: Fn(&mut Array2<f64>, f64), N: Shrink> Splitting for Whole<F, N> {
    const HASTE: i32 = 3;

    fn progress(&self) -> Progress {
        self.now.progress()
    }

    fn travel(&self) -> Option<f64> {
        self.travel
    }

    fn evaluate(&mut self) -> Result<(), LinalgError> {
        let Self {
            now,
            v,
            reflected,
            step,
            ..
        } = self;
        let tau = self.threshold;
        reflected.zip_mut_with(v, |x, v| *x = tau * v);
        (self.fit)(reflected, tau);
        let (unit, mut sums) = (tau.recip(), [0.0; 4]);
        for ((x, z), (reflected, v)) in zip(
            zip(flat(&mut now.x), flat(&mut now.z)),
            zip(flat(reflected), flat(v)),
        ) {
            let (scaled, moved) = (*reflected * unit, (*reflected - *x) * unit);
            for (sum, term) in zip(&mut sums, [scaled, scaled - *v, moved, scaled - *v - *z]) {
                *sum += term * term;
            }
            (*x, *z, *reflected) = (*reflected, scaled - *v, 2.0 * scaled - *v);
        }
        let [primal, dual, moved, turned] = sums.map(f64::sqrt);
        self.travel = self.travel.map(|_| (moved + 1e-30) / (turned + 1e-30));
        let rank = self.norm.shrink(reflected.view(), step.view_mut())?;
        axpy(-unit, flat(&mut now.x), flat(step));
        Progress {
            iterations: now.iterations,
            rank: now.rank,
            primal_residual: now.primal_residual,
            dual_residual: now.dual_residual,
        } = now.progress().next(rank, norm(flat(step)), [primal, dual]);
        Ok(())
    }

    fn advance(&mut self) {
        self.anderson
            .advance(flat(&mut self.v), flat(&mut self.step));
    }

    fn rescale(&mut self, factor: f64) {
        Zip::from(&mut self.v)
            .and(&self.now.z)
            .and(&self.step)
            .for_each(|v, z, step| *v = (*v + z + step) / factor - z);
        self.threshold *= factor;
        self.anderson = Anderson::default();
    }
}

pub(super) fn flat(matrix: &mut Array2<f64>) -> &mut [f64] {
    matrix.as_slice_mut().expect("the matrix is contiguous")
}

/// The Euclidean length of some numbers, of any scale.
pub(super) fn length<'a>(numbers: impl IntoIterator<Item = &'a f64> + Clone) -> f64 {
    let largest = numbers
        .clone()
        .into_iter()
        .fold(f64::MIN_POSITIVE, |largest, x| x.abs().max(largest));
    largest
        * numbers
            .into_iter()
            .map(|x| (x / largest).powi(2))
            .sum::<f64>()
            .sqrt()
}
