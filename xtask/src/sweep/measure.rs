//! The questions that a trial asks, and the record of its answers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::experiment::Limits;
use super::grid::Point;
use super::instance::Family;

pub(super) const RECORD_VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Measure {
    Blind,
    ClosedForm,
    ClosedFormSdp,
    ClosedFormTable,
    NuclearNorm,
    FirstOrder,
    /// After the cold solves, whose findings can refute it.
    Tight,
    Spectral,
    TopDegrees,
}

impl Measure {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Blind => "found blind",
            Self::ClosedForm => "closed form",
            Self::ClosedFormSdp => "closed form of (6.1.2)",
            Self::ClosedFormTable => "closed form, μ = α − β",
            Self::NuclearNorm => "cold solve, nuclear norm",
            Self::FirstOrder => "cold solve, SDP",
            Self::Tight => "tight, by search",
            Self::Spectral => "Algorithm 4.1.1",
            Self::TopDegrees => "top degrees",
        }
    }

    pub(super) fn is_baseline(self) -> bool {
        matches!(self, Self::Spectral | Self::TopDegrees)
    }

    /// Whether it tries to recover the planted answer, rather than to prove it.
    pub(super) fn recovers(self) -> bool {
        self.is_baseline() || matches!(self, Self::Blind | Self::NuclearNorm | Self::FirstOrder)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Quantity {
    NormW,
    MinEigenvalue,
    MinLambda,
    MinEta,
    Error,
    Steps,
    Seconds,
}

impl Quantity {
    pub(super) const ALL: [Self; 7] = [
        Self::NormW,
        Self::MinEigenvalue,
        Self::MinLambda,
        Self::MinEta,
        Self::Error,
        Self::Steps,
        Self::Seconds,
    ];

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::NormW => "spectral norm of W",
            Self::MinEigenvalue => "least eigenvalue of S",
            Self::MinLambda => "least entry of λ",
            Self::MinEta => "least entry of η between groups",
            Self::Error => "relative error of X",
            Self::Steps => "iterations",
            Self::Seconds => "seconds on one core",
        }
    }

    /// The value at which a multiplier stops being feasible.
    pub(super) fn limit(self) -> Option<f64> {
        match self {
            Self::NormW => Some(1.0),
            Self::MinEigenvalue | Self::MinLambda | Self::MinEta => Some(0.0),
            Self::Error | Self::Steps | Self::Seconds => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Outcome {
    Yes,
    No,
    /// The work ran out with no evidence either way.
    Undecided,
}

impl From<bool> for Outcome {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Observation {
    pub(super) outcome: Outcome,
    #[serde(flatten)]
    pub(super) quantities: BTreeMap<Quantity, f64>,
}

impl Observation {
    pub(super) fn new(outcome: impl Into<Outcome>) -> Self {
        Self {
            outcome: outcome.into(),
            quantities: BTreeMap::new(),
        }
    }

    /// Adds a quantity, unless it is a minimum over nothing.
    pub(super) fn with(mut self, quantity: Quantity, value: f64) -> Self {
        self.quantities
            .extend(value.is_finite().then_some((quantity, value)));
        self
    }
}

/// A line of `trials.jsonl`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) version: u64,
    pub(super) problem: Family,
    pub(super) parameters: Point,
    pub(super) limits: Limits,
    pub(super) index: usize,
    pub(super) seed: u64,
    pub(super) measures: BTreeMap<Measure, Observation>,
}
