//! Sparse plus low rank, (3.4.9) in Ames (2011), which is also called robust PCA.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ndarray::{Array2, ArrayView2, Zip};

use super::constraints::Constraints;
use super::error::NuclearError;
use super::shrink::{Factors, Nuclear, Operator, soft};
use super::solver::{Figures, Progress, Settings, Splitting, run};
use super::whole::Whole;

/// A matrix as the sum of two.
#[derive(Clone, Debug)]
pub struct Split {
    /// L, which fills in the missing entries too.
    pub low_rank: Factors,
    /// S, which is 0 at the missing entries.
    pub sparse: Array2<f64>,
}

/// Minimises ‖L‖* + λ‖S‖₁ subject to L + S = M on the entries of M that are not NaN. `watch` may end the run.
///
/// λ is `weight`, by default 1/√(p·max(m, n)) where a share p of the entries is known (Candès, Li, Ma and Wright, 2011).
///
/// # The bound
/// Any Y on the known entries has ⟨M, Y⟩ ≤ ‖Y‖₂‖L‖* + ‖Y‖∞‖S‖₁.
pub fn robust_pca(
    m: ArrayView2<f64>,
    weight: Option<f64>,
    settings: &Settings,
    mut watch: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<(Figures, Split), NuclearError> {
    let (start, shape) = (Instant::now(), <[usize; 2]>::from(m.dim()));
    Constraints::check_shape(shape[0], shape[1])?;
    if let Some(((row, column), _)) = m.indexed_iter().find(|entry| entry.1.is_infinite()) {
        return Err(NuclearError::BadEntry { row, column });
    }
    let (m, known) = (
        m.as_standard_layout(),
        m.iter().filter(|entry| !entry.is_nan()).count(),
    );
    let lambda = weight.unwrap_or((shape[0].min(shape[1]) as f64 / known as f64).sqrt());
    if known == 0 || !(1e-100..=1e100).contains(&lambda) {
        return Err(NuclearError::Parameter(
            "the matrix needs a known entry, and the weight must be above 0",
        ));
    }
    let or_zero = |x: f64| if x.is_nan() { 0.0 } else { x };
    let fit = |x: &mut Array2<f64>, tau: f64| {
        x.zip_mut_with(&m, |x, &m| {
            *x = if m.is_nan() {
                *x
            } else {
                m - soft(m - *x, tau * lambda)
            }
        })
    };
    let mut whole = Whole::new(m.mapv(or_zero), 0.25, fit, Nuclear::new(shape, true));
    let ending = run(&mut whole, settings, (start, Duration::ZERO), |whole| {
        watch(whole.progress())
    })?;
    let (mut low_rank, z) = (whole.norm.factors, &whole.now.z);
    low_rank.values *= whole.threshold;
    let sum = Zip::from(&m)
        .and(&low_rank.matrix())
        .fold(0.0, |sum, m, l| sum + or_zero(m - l).abs());
    let pairing = Zip::from(&m)
        .and(z)
        .fold(0.0, |sum, &m, z| sum + or_zero(m) * z);
    let norm = z.fold(z.view().norm(), |most, z| most.max(z.abs() / lambda));
    let figures = Figures::new(ending, low_rank.values.sum() + lambda * sum, pairing, norm);
    let sparse = Zip::from(&m)
        .and(&whole.now.x)
        .map_collect(|m, x| or_zero(m - x));
    Ok((figures, Split { low_rank, sparse }))
}
