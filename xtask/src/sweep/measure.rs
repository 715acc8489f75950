//! The questions that a trial asks, and their answers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::names::{OwnName, name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(
    rename_all = "kebab-case",
    expecting = "expected the name of a measure or of a method"
)]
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
    Auto,
    Recovered,
    /// An outside command.
    #[serde(untagged)]
    Own(OwnName),
}

impl Measure {
    pub(super) fn label(self) -> String {
        let label = match self {
            Self::Blind => "found blind",
            Self::ClosedForm => "closed form",
            Self::ClosedFormSdp => "closed form of (6.1.2)",
            Self::ClosedFormTable => "closed form, μ = α − β",
            Self::NuclearNorm => "cold solve, nuclear norm",
            Self::FirstOrder => "cold solve, SDP",
            Self::Tight => "tight, by search",
            Self::Spectral => "Algorithm 4.1.1",
            Self::TopDegrees => "top degrees",
            Self::Auto => "found and proved",
            Self::Recovered => "recovered",
            Self::Own(_) => return name(self),
        };
        label.to_owned()
    }

    pub(super) fn is_own(self) -> bool {
        matches!(self, Self::Own(_))
    }

    /// Whether it runs against the experiment's time limit, and apart from the other measures.
    pub(super) fn is_timed(self) -> bool {
        self == Self::Auto || self.is_own()
    }

    pub(super) fn is_baseline(self) -> bool {
        matches!(self, Self::Spectral | Self::TopDegrees)
    }

    /// Whether it tries to recover the planted answer, rather than to prove it.
    pub(super) fn recovers(self) -> bool {
        self.is_baseline()
            || self.is_own()
            || matches!(self, Self::Blind | Self::NuclearNorm | Self::FirstOrder)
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Outcome {
    Yes,
    No,
    /// The work ran out with no evidence either way.
    Undecided,
    /// An outside command broke down, or printed no answer that can be read.
    Failed,
}

impl From<bool> for Outcome {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Observation {
    pub(super) outcome: Outcome,
    /// Why an outside command gave no answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) reason: Option<String>,
    #[serde(flatten)]
    pub(super) quantities: BTreeMap<Quantity, f64>,
}

impl Observation {
    pub(super) fn new(outcome: impl Into<Outcome>) -> Self {
        Self {
            outcome: outcome.into(),
            reason: None,
            quantities: BTreeMap::new(),
        }
    }

    pub(super) fn because(outcome: Outcome, reason: String) -> Self {
        Self {
            reason: Some(reason),
            ..Self::new(outcome)
        }
    }

    /// Adds a quantity, if there is one.
    pub(super) fn with(mut self, quantity: Quantity, value: impl Into<Option<f64>>) -> Self {
        let value = value.into().filter(|value| value.is_finite());
        self.quantities.extend(value.map(|value| (quantity, value)));
        self
    }
}
