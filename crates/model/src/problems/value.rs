//! The value of an answer, and what a bound says about it.

use serde::{Deserialize, Serialize};

use super::Problem;
use crate::interval::Interval;

/// An answer's objective.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    /// The objective as computed.
    pub estimate: f64,
    /// How far the exact objective can be from `estimate`.
    pub error: f64,
}

impl Value {
    /// A value that has no error.
    pub fn exact(estimate: f64) -> Self {
        let error = 0.0;
        Self { estimate, error }
    }

    /// The exact objective.
    pub fn enclosure(self) -> Interval {
        let error = Interval::of(self.error);
        Interval::of(self.estimate) + error.hull(-error)
    }

    /// |bound − value| / |value|: 0 when they are equal, and `None` when only the value is 0.
    pub fn gap(self, bound: f64) -> Option<f64> {
        if bound == self.estimate {
            return Some(0.0);
        }
        Some((bound - self.estimate).abs() / self.estimate.abs()).filter(|gap| gap.is_finite())
    }
}

impl From<Interval> for Value {
    fn from(exact: Interval) -> Self {
        // Fifteen digits give 1 and 6.672 as people expect them, and not a neighbouring double.
        let short = format!("{:.14e}", exact.estimate()).parse().ok();
        let within = |x: &f64| (exact.low()..=exact.high()).contains(x);
        let estimate = short.filter(within).unwrap_or(exact.estimate());
        let error = (exact - Interval::of(estimate)).abs().high();
        Self { estimate, error }
    }
}

/// What is known about an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The bound equals the value (counts), or is within the gap tolerance (real objectives).
    Optimal,
    /// A better answer may exist, but none beyond the bound.
    Bounded,
    /// No answer exists.
    Infeasible,
}

impl Status {
    /// Judges a value against a proved bound. Where a count may have no answer, any answer is worth
    /// more than 0, so a bound of 0 means that none exists.
    pub fn of(problem: &Problem, value: Value, bound: f64, tolerance: f64) -> Self {
        let closed = if problem.counts() {
            if bound == 0.0 && !problem.description().is_always_feasible {
                return Self::Infeasible;
            }
            bound == value.estimate
        } else {
            let value = value.enclosure();
            let allowed = (Interval::of(tolerance) * value.abs()).positive_part();
            (Interval::of(bound) - value).abs().high() <= allowed.low()
        };
        if closed { Self::Optimal } else { Self::Bounded }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Optimal => "optimal",
            Self::Bounded => "bounded",
            Self::Infeasible => "infeasible",
        })
    }
}
