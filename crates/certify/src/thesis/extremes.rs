//! The two ends of a symmetric spectrum.

use ndarray::ArrayView2;
use planted_linalg::vector::symmetric_product;
use planted_linalg::{Lanczos, LinalgError, SymmetricEigen};

/// The largest order at which a full reduction is as quick as Lanczos's method.
const DIRECT: usize = 600;
const STEPS_PER_CHECK: usize = 16;
/// The movement between checks, relative to the spectrum's width, at which the ends count as found.
const SETTLED: f64 = 1e-5;
/// The share of the matrix's size that is put down to rounding.
const NEGLIGIBLE: f64 = 1e-12;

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

    fn lanczos(a: ArrayView2<f64>) -> Result<Self, LinalgError> {
        let start = (0..a.nrows()).map(|i| ((i * i + 1) as f64).sin());
        let mut lanczos = Lanczos::new(start.collect());
        let (mut scale, mut last) = (0.0, Self::default());
        for step in 1..=DIRECT {
            let length = lanczos.step(|x, image| symmetric_product(a, x, image));
            if !length.is_finite() {
                break;
            }
            scale = length.max(scale);
            let exhausted = length <= NEGLIGIBLE * scale;
            if exhausted || step % STEPS_PER_CHECK == 0 {
                let ends = Self {
                    min: lanczos.lowest(NEGLIGIBLE, scale),
                    max: lanczos.highest(NEGLIGIBLE, scale),
                };
                let moved = (ends.max - last.max).abs() + (ends.min - last.min).abs();
                if exhausted || moved <= SETTLED * (ends.max - ends.min) {
                    return Ok(ends);
                }
                last = ends;
            }
        }
        Self::direct(a)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use planted_synth::{Law, Weights, weighted};

    use super::*;

    #[test]
    fn lanczos_agrees_with_lapack() {
        let noise = weighted(&[1], 699, Weights::thesis(Law::Uniform), 1)
            .unwrap()
            .instance
            - 0.3;
        for a in [
            noise,
            Array2::zeros((700, 700)),
            Array2::ones((700, 700)),
            Array2::eye(700) * 0.3,
        ] {
            let (found, exact) = (
                Extremes::lanczos(a.view()).unwrap(),
                Extremes::direct(a.view()).unwrap(),
            );
            assert!((found.min - exact.min).abs() < 1e-4 && (found.max - exact.max).abs() < 1e-4);
        }
    }
}
