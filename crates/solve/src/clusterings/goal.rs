//! The bound that would settle a clustering.

use planted_model::{Clustering, Interval};

/// The score of the best answer, and the bound at which a subproblem holds none that is better by
/// more than the gap tolerance.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    score: f64,
    /// The tolerance times the size of the answer's value, as a score.
    slack: f64,
    scale: f64,
}

impl Goal {
    pub(super) fn new(clustering: &Clustering, value: f64, tolerance: f64) -> Self {
        let score_of = |value: f64| clustering.score_of(Interval::of(value)).estimate();
        let (score, slack) = (score_of(value), tolerance * value.abs());
        Self {
            score,
            slack: if clustering.terms().is_harmonic {
                score_of(value - slack) - score
            } else {
                slack
            },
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
