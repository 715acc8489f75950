//! The bound that would settle a clustering.

use planted_model::Clustering;

/// The score of the best answer, and the bound at which a subproblem holds none that is better by
/// more than the gap tolerance.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    score: f64,
    /// The tolerance times the size of the answer's value.
    slack: f64,
    scale: f64,
}

impl Goal {
    pub(super) fn new(clustering: &Clustering, value: f64, tolerance: f64) -> Self {
        let score = (clustering.ceiling()).map_or(value, |ceiling| ceiling.estimate() - value);
        Self {
            score,
            slack: tolerance * value.abs(),
            scale: value.abs(),
        }
    }

    /// A little under the tolerance, which also has to cover the value's own rounding.
    pub(super) fn bound(self) -> f64 {
        self.score + 0.99 * self.slack
    }

    /// What multipliers that are tight at the answer may add to its score, to absorb their errors.
    pub(super) fn allowance(self) -> f64 {
        (self.slack / 4.0).min(1e-9 * self.scale)
    }
}
