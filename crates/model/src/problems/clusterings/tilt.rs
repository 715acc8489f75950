//! The same problem with a reward for departing from one answer.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::entries::MAX_PAIRED_ITEMS;
use super::objective::Objective;
use super::{Clustering, Scores};
use crate::float_mode::ieee;
use crate::{Interval, ProblemError, labels};

impl Clustering<'_> {
    /// The problem with the same answers whose value, which is maximised, is at least this one's score
    /// plus θ(D − N). N items are in the `groups`, and D is how far an answer departs from those.
    ///
    /// A group G keeps maxⱼ |G ∩ Cⱼ| items, which is at least Σⱼ |G ∩ Cⱼ|·w(G ∩ Cⱼ)/w(G). D is N, less
    /// what all groups keep, plus the items that only the other answer has in a group.
    pub fn tilted(
        &self,
        groups: &[Vec<usize>],
        theta: f64,
    ) -> Result<Clustering<'static>, ProblemError> {
        let n = self.items();
        ProblemError::check_size("items", n, MAX_PAIRED_ITEMS)?;
        let (labels, masses) = (
            labels(groups, n),
            Vec::from_iter((0..n).map(|item| self.mass(item))),
        );
        let halves = Vec::from_iter(
            masses
                .iter()
                .map(|&mass| Interval::of(theta) * Interval::of(0.5) * mass),
        );
        // What the item i adds for having j in its group.
        let reward = |i: usize, j: usize| match labels[i] {
            None => halves[j],
            own if own == labels[j] => -halves[j],
            _ => Interval::ZERO,
        };
        let row = |i: usize| {
            let mut row = Vec::with_capacity(i + 1);
            self.visit_scores(i, (0..=i).map(|j| (j, j)), |j, score| {
                row.push(score + reward(i, j) + reward(j, i))
            });
            row
        };
        let scores = Scores::Sums(
            (0..n)
                .into_par_iter()
                .with_min_len(64)
                .map(|i| ieee(|| row(i)))
                .collect(),
        );
        let (objective, constraints) = (Objective::MeanWeight, self.constraints.clone());
        let (stored, degrees, masses) = (OnceLock::new(), OnceLock::new(), Some(masses));
        Ok(Clustering {
            k: self.k,
            objective,
            terms: objective.terms(),
            scores,
            stored,
            masses,
            degrees,
            constraints,
        })
    }
}
