//! The value of an answer, and what a bound says about it.

use serde::{Deserialize, Serialize};

use crate::Problem;

/// An answer's objective.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    /// The objective as computed.
    pub estimate: f64,
    /// How far the exact objective can be from `estimate`.
    pub error: f64,
}

impl Value {
    /// A number of vertices or edges.
    pub fn count(count: usize) -> Self {
        Self {
            estimate: count as f64,
            error: 0.0,
        }
    }

    /// |bound − value| / |value|: 0 when they are equal, and `None` when only the value is 0.
    pub fn gap(self, bound: f64) -> Option<f64> {
        if bound == self.estimate {
            return Some(0.0);
        }
        Some((bound - self.estimate).abs() / self.estimate.abs()).filter(|gap| gap.is_finite())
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
    /// Judges a value against a proved bound. Every answer to a counting problem is worth at
    /// least 1, so a bound of 0 there means that none exists.
    pub fn of(problem: &Problem, value: Value, bound: f64, tolerance: f64) -> Self {
        let closed = if problem.counts() {
            if bound == 0.0 {
                return Self::Infeasible;
            }
            bound == value.estimate
        } else {
            (bound - value.estimate).abs() + value.error <= tolerance * value.estimate.abs()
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
