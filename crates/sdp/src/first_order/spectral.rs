//! The projection onto the spectral set: keep the eigenvectors, and shift and clip the eigenvalues.

use ndarray::{Array1, Array2, ArrayView2, s};
use planted_linalg::{LinalgError, PartialEigen, Spectrum, SymmetricEigen, deflate, gemm_on_cores};

use super::Relaxation;

/// Following a block of vectors pays while the order is at least this many times its width.
const ORDER_PER_VECTOR: usize = 7;
/// Calls after which a full decomposition looks for vectors that the block has missed.
const RESTART_INTERVAL: usize = 200;
/// Vectors followed beyond the rank, which show when it grows.
const SPARE: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct SpectralSet {
    full: SymmetricEigen,
    partial: Option<PartialEigen>,
    calls_since_restart: usize,
    /// The cost of the projections so far, in multiplications over the order squared.
    pub(super) work: usize,
}

impl SpectralSet {
    /// Writes the projection of `w`, found to about `tolerance`, to `x`. Overwrites `w`.
    #[inline(always)]
    pub(super) fn project(
        &mut self,
        relaxation: &Relaxation,
        w: &mut Array2<f64>,
        tolerance: f64,
        x: &mut Array2<f64>,
    ) -> Result<(), LinalgError> {
        let n = relaxation.order();
        let unit = relaxation
            .fixed_vector
            .as_ref()
            .map(|u| u / u.dot(u).sqrt());
        let trace = (relaxation.trace - usize::from(unit.is_some())) as f64;
        let cap = if relaxation.at_most_identity {
            1.0
        } else {
            trace
        };
        let norm = w
            .rows()
            .into_iter()
            .map(|row| row.dot(&row))
            .sum::<f64>()
            .sqrt();
        if let Some(unit) = &unit {
            deflate(w, unit, -norm - trace - 1.0);
        }
        if let Some(partial) = &mut self.partial
            && self.calls_since_restart < RESTART_INTERVAL
        {
            let width = partial.spectrum().values.len();
            // The iterates move slowly enough for one step to keep up.
            partial.refine(w.view(), width, tolerance, 1)?;
            self.work += 4 * width;
            self.calls_since_restart += 1;
            let weights = clip(partial.spectrum().values, trace, cap);
            if weights.len() < width {
                assemble(partial.spectrum().vectors, &weights, unit.as_ref(), x);
                if width > 2 * (weights.len() + SPARE) {
                    self.partial = follow(partial.spectrum(), weights.len());
                }
                return Ok(());
            }
        }
        let rough = 1e-6 * norm < tolerance && n > 64;
        let spectrum = if rough {
            self.full.decompose_roughly(w.view())?
        } else {
            self.full.decompose(w.view())?
        };
        let weights = clip(spectrum.values, trace, cap);
        assemble(spectrum.vectors, &weights, unit.as_ref(), x);
        (self.partial, self.calls_since_restart) = (follow(spectrum, weights.len()), 0);
        self.work += 2 * n;
        Ok(())
    }
}

/// A block that starts from the top of `spectrum`, if the rank is low enough for one.
fn follow(spectrum: Spectrum, rank: usize) -> Option<PartialEigen> {
    let width = rank + rank / 4 + SPARE;
    (width * ORDER_PER_VECTOR <= spectrum.vectors.ncols())
        .then(|| PartialEigen::new(spectrum.vectors.slice(s![..width, ..])))
}

/// The positive ones among clamp(value − θ, 0, cap), for the θ at which these sum to `trace`.
fn clip(values: &[f64], trace: f64, cap: f64) -> Vec<f64> {
    if trace == 0.0 {
        return Vec::new();
    }
    // The sum is piecewise linear in θ. Walk down its kinks: values enter, and later reach the cap.
    let (mut entered, mut capped, mut theta, mut sum) = (0, 0, values[0], 0.0);
    while capped < values.len() {
        let (enters, caps) = (
            values.get(entered).copied().unwrap_or(f64::NEG_INFINITY),
            values[capped] - cap,
        );
        let (kink, slope) = (enters.max(caps), (entered - capped) as f64);
        if slope > 0.0 && sum + slope * (theta - kink) >= trace {
            theta -= (trace - sum) / slope;
            break;
        }
        (sum, theta) = (sum + slope * (theta - kink), kink);
        if enters >= caps {
            entered += 1
        } else {
            capped += 1
        }
    }
    values
        .iter()
        .map(|value| (value - theta).min(cap))
        .take_while(|&weight| weight > 0.0)
        .collect()
}

/// x ← Σ weight·vvᵀ, plus `unit`·`unit`ᵀ.
fn assemble(
    vectors: ArrayView2<f64>,
    weights: &[f64],
    unit: Option<&Array1<f64>>,
    x: &mut Array2<f64>,
) {
    let mut factor = vectors.slice(s![..weights.len(), ..]).to_owned();
    for (mut vector, weight) in factor.rows_mut().into_iter().zip(weights) {
        vector *= weight.sqrt();
    }
    if let Some(unit) = unit {
        factor
            .push_row(unit.view())
            .expect("the vector has the matrix's order");
    }
    gemm_on_cores(1.0, factor.t(), factor.view(), 0.0, x.view_mut());
}
