//! The outliers' part of a round: the Z highest fees are not paid, with that choice smoothed.

use super::points::PointSet;
use super::rules::Rules;

const BISECTIONS: usize = 30;

/// A place whose fee may be among the highest.
struct Candidate {
    place: usize,
    rows: f64,
    /// Its weight and its fee for each row, and half the width over which its hinge is rounded.
    weight: f64,
    fee: f64,
    width: f64,
}

pub(super) struct Outliers {
    candidates: Vec<Candidate>,
    most: f64,
}

impl Outliers {
    /// `width` and `slack` are in `typical` gains. No price rises by more than the slack in a round.
    pub(super) fn new(
        (points, rules): (&PointSet, &Rules),
        (prices, typical): (&[f64], &[f64]),
        width: f64,
        slack: f64,
    ) -> Self {
        let lowered = (0..prices.len())
            .map(|place| points.weights[place] * (prices[place] - slack * typical[place]));
        let (floor, _) = rules.highest(lowered, rules.outliers);
        let candidate = |(place, &rows): (usize, &f64)| {
            let weight = points.weights[place] / rows;
            let (fee, unit) = (weight * prices[place], weight * typical[place]);
            (rows > 0.0 && fee + slack * unit > floor).then_some(Candidate {
                place,
                rows,
                weight,
                fee,
                width: width * unit,
            })
        };
        Self {
            candidates: rules
                .optional
                .iter()
                .enumerate()
                .filter_map(candidate)
                .collect(),
            most: rules.outliers,
        }
    }

    /// Adds to `covered` how much of each place is left out, once the prices have had `changes`.
    pub(super) fn cover(&self, changes: &[f32], covered: &mut [f32]) {
        let fee = |c: &Candidate| c.fee + c.weight * f64::from(changes[c.place]);
        let share =
            |c: &Candidate, level: f64| (0.5 + 0.5 * (fee(c) - level) / c.width).clamp(0.0, 1.0);
        let highest = self.candidates.iter().map(|c| fee(c) + c.width);
        let mut bracket = [0.0, highest.fold(0.0, f64::max)];
        for _ in 0..BISECTIONS {
            let level = f64::midpoint(bracket[0], bracket[1]);
            let rows: f64 = self
                .candidates
                .iter()
                .map(|c| c.rows * share(c, level))
                .sum();
            bracket[usize::from(rows <= self.most)] = level;
        }
        for candidate in &self.candidates {
            covered[candidate.place] += share(candidate, bracket[1]) as f32;
        }
    }
}
