//! The weights of a graph's vertices, held exactly.

use serde::{Deserialize, Serialize};

/// Weights and their sums have at most this many digits, so that a double tells any two apart.
const DIGITS: u32 = 15;

/// A weight of at least 0 for each vertex, as a whole number of *units* of 10^−`decimals`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "Vec<f64>")]
pub struct Weights {
    units: Vec<u64>,
    decimals: u32,
}

/// Why some numbers cannot be weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightError {
    /// The weight of this vertex, from 0, is negative or not finite.
    #[error("the weight of vertex {} is negative or not finite", .0 + 1)]
    Range(usize),
    /// Sums would have to be rounded.
    #[error(
        "the weights cannot be added exactly, since their sum has more than {DIGITS} digits; round them, or scale them nearer to 1"
    )]
    Digits,
}

impl Weights {
    /// Whole weights, which must sum to less than 10¹⁵.
    pub fn whole(units: Vec<u64>) -> Result<Self, WeightError> {
        let total: u128 = units.iter().map(|&units| u128::from(units)).sum();
        let weights = Self { units, decimals: 0 };
        (total < 10_u128.pow(DIGITS))
            .then_some(weights)
            .ok_or(WeightError::Digits)
    }

    /// Takes each double for the shortest decimal that rounds to it, so that 0.1 + 0.2 is 0.3.
    /// With as many decimals as the longest has, the sum must have at most 15 digits.
    pub fn from_reals(reals: &[f64]) -> Result<Self, WeightError> {
        if let Some(v) = reals.iter().position(|x| !(0.0..f64::INFINITY).contains(x)) {
            return Err(WeightError::Range(v));
        }
        let in_units = |decimals: u32| {
            let scale = 10_u64.pow(decimals) as f64;
            let exactly = |&x: &f64| Some((x * scale).round()).filter(|units| units / scale == x);
            let units = reals.iter().map(|x| exactly(x).map(|units| units as u64));
            Some((units.collect::<Option<_>>()?, decimals))
        };
        let (units, decimals) = (0..=DIGITS).find_map(in_units).ok_or(WeightError::Digits)?;
        Ok(Self {
            decimals,
            ..Self::whole(units)?
        })
    }

    /// [`Self::from_reals`] or, where that has too many digits, each weight rounded up to as many
    /// decimals as fit, with a note that says so. A bound then holds for the given weights too.
    /// It fails if the last decimal would exceed a millionth of the mean weight.
    pub fn at_least(reals: &[f64]) -> Result<(Self, Option<String>), WeightError> {
        match Self::from_reals(reals) {
            Err(WeightError::Digits) => {}
            exact => return exact.map(|weights| (weights, None)),
        }
        let mean = reals.iter().sum::<f64>() / reals.len() as f64;
        let rounded = |decimals: u32| {
            let scale = 10_u64.pow(decimals) as f64;
            let up = |&x: &f64| {
                let nearest = (x * scale).round();
                (nearest + f64::from(nearest / scale < x)) as u64
            };
            let units = Self::whole(reals.iter().map(up).collect()).ok()?;
            // A decimal that is 0 throughout would change the units that a certificate's copy has.
            let rounded = Vec::from(Self { decimals, ..units });
            let weights = Self::from_reals(&rounded).ok();
            weights.filter(|_| mean * scale >= 1e6).zip(Some(decimals))
        };
        let (weights, decimals) = (0..=DIGITS)
            .rev()
            .find_map(rounded)
            .ok_or(WeightError::Digits)?;
        let note = format!(
            "the vertex weights were rounded up to {decimals} decimals, so that they add exactly"
        );
        Ok((weights, Some(note)))
    }

    /// Each weight, in units.
    #[inline]
    pub fn units(&self) -> &[u64] {
        &self.units
    }

    /// The digits after the decimal point.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// The double nearest to the weight of so many `units`.
    pub fn real(&self, units: f64) -> f64 {
        units / 10_u64.pow(self.decimals) as f64
    }

    /// The weights of distinct `vertices`, in their given order.
    pub(crate) fn of(&self, vertices: &[u32]) -> Self {
        Self {
            units: vertices.iter().map(|&v| self.units[v as usize]).collect(),
            decimals: self.decimals,
        }
    }
}

impl TryFrom<Vec<f64>> for Weights {
    type Error = WeightError;

    fn try_from(reals: Vec<f64>) -> Result<Self, WeightError> {
        Self::from_reals(&reals)
    }
}

impl From<Weights> for Vec<f64> {
    fn from(weights: Weights) -> Self {
        let real = |&units: &u64| weights.real(units as f64);
        weights.units.iter().map(real).collect()
    }
}
