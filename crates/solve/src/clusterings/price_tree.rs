//! Branching in which prices bound each subproblem of k-means.

use planted_certify::check::kernel::ClusterNode;
use planted_certify::check::{CentreStep, Packed};
use planted_certify::prices::{Division, PriceSearch, Proposal};
use planted_certify::{Rejection, Step};
use planted_model::Clustering;

use super::node::checked;
use super::tree::{self, Context};
use crate::engine::best_first::{Bound, Bounded};
use crate::tuning::prices::{
    BRANCH_REVIEW, BRANCHED_PRICING, CLEAR_GAIN, CLOSING_ROUNDS, LEAST_GAIN, PRICING_SHARE, SETTLED,
};

/// The bytes that a leaf keeps for each item, and for each of its columns.
const BYTES: [usize; 2] = [150, 10];

pub(super) struct Fork<'a> {
    division: Division,
    search: PriceSearch<'a>,
    /// The sum of squares that is proved in its subproblem.
    proved: f64,
}

impl<'a> Fork<'a> {
    pub(super) fn new(search: PriceSearch<'a>, proved: f64) -> Option<Self> {
        Some(Self {
            division: search.fork()?,
            search,
            proved,
        })
    }
}

impl<'a> tree::Fork<'a> for Fork<'a> {
    const METHOD: &'static str = "branch and price";
    const BATCH: usize = 4;

    fn division(&self) -> Division {
        self.division.clone()
    }

    fn bytes(clustering: &Clustering) -> [usize; 2] {
        let kept = clustering.items() * (BYTES[0] + BYTES[1] * clustering.score_length());
        [kept, 10 * kept]
    }

    /// Improves the parent's prices, and proves them whenever they reach the goal or are reviewed.
    fn bound(
        &self,
        context: Context,
        (node, _): (&ClusterNode<'a>, bool),
        mut value: f64,
    ) -> Result<Bounded<Self>, Rejection> {
        let (clock, tolerance) = (context.run.clock, context.run.settings.gap);
        let mut search = self.search.child(node.clone());
        let (mut bound, mut answer) = (checked(node, Step::Trivial)?, None);
        let (mut gap_then, mut fork, mut credit) = (f64::INFINITY, None, 0.0);
        for round in (1..).take_while(|_| !clock.stopped()) {
            let work = search.round(value);
            context.run.count(work);
            credit += PRICING_SHARE * work as f64;
            let is_reviewed = round % BRANCH_REVIEW == 0;
            if is_reviewed
                && let Some(groups) = search
                    .answer()
                    .map(|groups| context.guesser.polish(&groups))
                && let Ok(found) = context.clustering.value(&groups)
                && found.estimate < value
            {
                (value, answer) = (found.estimate, Some(groups));
            }
            let (goal, estimate) = (value * (1.0 - 0.995 * 0.99 * tolerance), search.estimate());
            let aim =
                (estimate - (0.03 * tolerance * value).max(0.01 * (value - estimate))).min(goal);
            let is_due = (aim == goal || is_reviewed) && aim > -bound.score;
            // Other searches only find the peaks that climbing misses.
            if is_due || credit > 0.0 {
                let (proposal, work) =
                    search.propose(aim, 8 * BRANCHED_PRICING, &|| clock.stopped());
                context.run.count(work);
                credit -= work as f64;
                if let Some(Proposal { prices, tolls, .. }) =
                    proposal.filter(|it| is_due && it.bound > -bound.score)
                    && let Ok(score) = node.prices_with_tolls(&prices, &tolls, &|_| clock.stopped())
                {
                    let step = match tolls.is_empty() {
                        true => Step::Prices(prices.into()),
                        false => CentreStep::Prices(prices, Packed(tolls)).into(),
                    };
                    bound = Bound::new(score, step);
                }
            }
            let gap_at = |proved: f64| value * (1.0 - 0.99 * tolerance) - proved;
            let gap = gap_at(-bound.score);
            if gap <= 0.0 {
                break;
            }
            if !is_reviewed {
                continue;
            }
            let lasting = gap_at(search.promise());
            let is_enough = lasting > SETTLED * gap
                || (lasting > 0.0 && gap < (1.0 - CLEAR_GAIN) * gap_at(self.proved));
            let has_stalled = (round / BRANCH_REVIEW).is_power_of_two()
                && gap > (1.0 - LEAST_GAIN) * std::mem::replace(&mut gap_then, gap);
            if is_enough || (has_stalled && (lasting > 0.0 || round >= CLOSING_ROUNDS)) {
                fork = Self::new(search, self.proved.max(-bound.score));
                break;
            }
        }
        Ok(Bounded {
            bound,
            fork,
            answer,
        })
    }
}
