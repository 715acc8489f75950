//! Rounds of the relaxation on one subproblem: when they have paid, and when they have stopped paying.

use std::time::Duration;

use planted_certify::check::kernel::CommunityNode;
use planted_certify::check::{CommunityStep, Stars};
use planted_certify::stars::{PairWeights, StarRelaxation};
use planted_model::components;

use super::leiden::Leiden;
use crate::engine::best_first::Bound;
use crate::engine::run::Run;

pub(super) const METHOD: &str = "stars";
/// The relaxation stops growing at this many bytes.
const MOST_BYTES: usize = 1_500_000_000;
/// About how long it takes to write down and check multipliers, for each byte of the relaxation.
const CHECK_NANOS: f64 = 2.0;

pub(super) struct Rounds {
    pub(super) relaxation: StarRelaxation,
    /// The least bound on the score so far, after each round.
    bounds: Vec<f64>,
}

/// The score below which a bound rounds down to `goal`.
pub(super) fn target(node: &CommunityNode, goal: f64) -> f64 {
    goal.max(node.grid().round_down(goal) + 0.999 * node.grid().step())
}

impl Rounds {
    pub(super) fn new(relaxation: StarRelaxation) -> Self {
        Self {
            relaxation,
            bounds: Vec::new(),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.bounds.len()
    }

    /// Whether there is time for more than checking what there is.
    pub(super) fn has_time(&self, run: &Run) -> bool {
        run.has_time(METHOD, self.check_time())
    }

    pub(super) fn check_time(&self) -> Duration {
        Duration::from_nanos((CHECK_NANOS * self.relaxation.bytes() as f64) as u64)
    }

    /// Runs one, and gives about the bound that its multipliers prove.
    pub(super) fn next(&mut self, node: &CommunityNode, run: &Run) -> f64 {
        let (bytes, reserve) = (self.relaxation.bytes(), self.check_time());
        let may_grow =
            bytes < 20_000_000 || (bytes < MOST_BYTES && run.has_memory("more stars", bytes));
        self.relaxation
            .round(may_grow, || run.clock.allows(reserve));
        let bound = node.constant().estimate() + self.relaxation.bound();
        self.bounds
            .push(self.bounds.last().map_or(bound, |last| last.min(bound)));
        bound
    }

    /// How far the bound is above `target`, as a share of that so many `rounds` ago; 0 before then.
    pub(super) fn share_left(&self, rounds: usize, target: f64) -> f64 {
        match self.bounds.len().checked_sub(rounds + 1) {
            Some(then) if self.bounds[then] > target => {
                (self.bounds[then + rounds] - target) / (self.bounds[then] - target)
            }
            Some(_) => 1.0,
            None => 0.0,
        }
    }

    /// What the checker makes of the multipliers.
    pub(super) fn prove(node: &CommunityNode, stars: Stars, run: &Run) -> Option<Bound> {
        let score = node
            .prove(&stars)
            .inspect_err(|rejection| run.refused(METHOD, rejection));
        Some(Bound::new(score.ok()?, CommunityStep::Stars(stars).into()))
    }

    /// An answer near the fractional solution.
    pub(super) fn rounded(&self, weights: &PairWeights, search: &mut Leiden) -> Vec<u32> {
        let pairs = self
            .relaxation
            .fractions(0.7)
            .into_iter()
            .map(|pair| pair.0.map(|item| item as usize));
        let start = components(weights.order(), pairs)
            .into_iter()
            .map(|label| label as u32);
        search.settle(weights, start.collect(), 2)
    }
}
