//! Demands and the limits on their sums, as whole numbers.

use super::options::ClusterOptions;
use crate::{ProblemError, Weights};

/// Each item's demand, and the least and the greatest load of a group, in one unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loads {
    /// The demands. They sum to less than 2⁵².
    pub demands: Vec<u64>,
    /// The limits. Neither is above that sum by more than 1.
    pub range: [u64; 2],
}

impl Loads {
    /// `None` if no load is limited.
    pub(super) fn new(
        options: &ClusterOptions,
        items: usize,
    ) -> Result<Option<Self>, ProblemError> {
        let is_usable = |x: &f64| *x == 0.0 || (1e-100..=1e100).contains(x);
        if ![0, items].contains(&options.demands.len()) {
            return Err(ProblemError::Mismatch(
                "the demands are not one for each item",
            ));
        } else if let Some(row) = options.demands.iter().position(|x| !is_usable(x)) {
            let fault = "has a demand that is neither 0 nor from 1e-100 to 1e100";
            return Err(ProblemError::Row { row, fault });
        }
        let limits = [
            ("the least load", options.min_load),
            ("the capacity", options.capacity),
        ];
        if let Some(&(name, Some(value))) = limits
            .iter()
            .find(|it| it.1.is_some_and(|x| !is_usable(&x)))
        {
            return Err(ProblemError::Parameter { name, value });
        }
        let limits = [
            options.min_load.unwrap_or(0.0),
            options.capacity.unwrap_or(1e200),
        ];
        let loads = || match options.demands.is_empty() {
            true => Self::in_units(&vec![1.0; items], limits),
            false => Self::in_units(&options.demands, limits),
        };
        Ok(options.min_load.or(options.capacity).map(|_| loads()))
    }

    /// Short decimals are exact. Others are rounded, and the limits are widened by what that can add up to.
    fn in_units(reals: &[f64], [least, most]: [f64; 2]) -> Self {
        let (demands, [least, most]) = match Weights::from_reals(reals) {
            Ok(exact) => {
                let nearest = |x: f64| (x * 10_u64.pow(exact.decimals()) as f64).round();
                let [low, high] = [least, most].map(nearest);
                let limits = [
                    low + f64::from(exact.real(low) < least),
                    high - f64::from(exact.real(high) > most),
                ];
                (exact.units().to_vec(), limits)
            }
            Err(_) => {
                let unit = libm::ldexp(1.0, libm::ilogb(reals.iter().sum()) - 50);
                let (units, slack) = (
                    reals.iter().map(|x| (x / unit).round() as u64),
                    reals.len() as f64,
                );
                (
                    units.collect(),
                    [(least / unit).ceil() - slack, (most / unit).floor() + slack],
                )
            }
        };
        let total: u64 = demands.iter().sum();
        Self {
            demands,
            range: [(least as u64).min(total + 1), (most as u64).min(total)],
        }
    }

    /// The load of a group.
    pub fn of(&self, group: &[usize]) -> u64 {
        group.iter().map(|&item| self.demands[item]).sum()
    }
}
