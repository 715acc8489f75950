//! The two ends of a symmetric spectrum.

use ndarray::{Array1, Array2, ArrayView2};
use planted_linalg::vector::symmetric_product;
use planted_linalg::{LinalgError, SymmetricEigen};

/// The largest order at which a full reduction is as quick as Lanczos's method.
const DIRECT: usize = 600;
const STEPS_PER_CHECK: usize = 16;
/// The movement between checks, relative to the spectrum's width, at which the ends count as found.
const SETTLED: f64 = 1e-5;

#[derive(Clone, Copy, Default)]
pub(super) struct Extremes {
    pub(super) min: f64,
    pub(super) max: f64,
}

impl Extremes {
    pub(super) fn of(a: ArrayView2<f64>) -> Result<Self, LinalgError> {
        if a.nrows() <= DIRECT {
            Self::direct(a)
        } else {
            Self::lanczos(a)
        }
    }

    pub(super) fn norm(self) -> f64 {
        self.max.max(-self.min)
    }

    fn direct(a: ArrayView2<f64>) -> Result<Self, LinalgError> {
        let mut eigen = SymmetricEigen::default();
        let values = eigen.values(a)?;
        Ok(Self {
            min: values[values.len() - 1],
            max: values[0],
        })
    }

    /// Lost orthogonality only repeats Ritz values, so the ends need no reorthogonalisation.
    fn lanczos(a: ArrayView2<f64>) -> Result<Self, LinalgError> {
        let mut current = Array1::from_shape_fn(a.nrows(), |i| ((i * i + 1) as f64).sin());
        current /= current.dot(&current).sqrt();
        let mut previous = Array1::zeros(a.nrows());
        let mut tridiagonal = Array2::zeros((DIRECT + 1, DIRECT));
        let (mut beta, mut last) = (0.0, Self::default());
        for step in 0..DIRECT {
            let mut next = vec![0.0; a.nrows()];
            symmetric_product(a, current.as_slice().expect("it is contiguous"), &mut next);
            let mut next = Array1::from(next);
            let alpha = next.dot(&current);
            next.scaled_add(-alpha, &current);
            next.scaled_add(-beta, &previous);
            let scale = alpha.abs() + beta;
            beta = next.dot(&next).sqrt();
            tridiagonal[[step, step]] = alpha;
            tridiagonal[[step + 1, step]] = beta;
            let exhausted = beta <= 1e-12 * scale;
            if exhausted || (step + 1) % STEPS_PER_CHECK == 0 {
                let ends = Self::direct(tridiagonal.slice(ndarray::s![..=step, ..=step]))?;
                let moved = (ends.max - last.max).abs() + (ends.min - last.min).abs();
                if exhausted || moved <= SETTLED * (ends.max - ends.min) {
                    return Ok(ends);
                }
                last = ends;
            }
            previous = std::mem::replace(&mut current, next / beta);
        }
        Self::direct(a)
    }
}

#[cfg(test)]
mod tests {
    use planted_synth::{Law, Weights, weighted};

    use super::*;

    #[test]
    fn lanczos_agrees_with_lapack() {
        let noise = weighted(&[1], 699, Weights::thesis(Law::Uniform), 1)
            .unwrap()
            .instance
            - 0.3;
        for a in [noise, Array2::zeros((700, 700)), Array2::ones((700, 700))] {
            let (found, exact) = (
                Extremes::lanczos(a.view()).unwrap(),
                Extremes::direct(a.view()).unwrap(),
            );
            assert!((found.min - exact.min).abs() < 1e-4 && (found.max - exact.max).abs() < 1e-4);
        }
    }
}
