//! Branching in which prices bound each subproblem of k-means.

use planted_certify::check::kernel::ClusterNode;
use planted_certify::prices::PriceSearch;
use planted_certify::{Rejection, Step};
use planted_model::Clustering;

use super::links::{Context, Fork};
use super::node::checked;
use crate::engine::best_first::{Bound, Bounded};
use crate::tuning::prices::{BRANCH_REVIEW, BRANCHED_PRICING, LEAST_GAIN};

/// The bytes that a leaf keeps for each item, and for each of its columns.
const BYTES: [usize; 2] = [150, 10];

impl<'a> Fork<'a> for ((usize, usize), PriceSearch<'a>) {
    const METHOD: &'static str = "branch and price";

    fn pair(&self) -> (usize, usize) {
        self.0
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
        let mut search = self.1.child(node.clone());
        let (mut bound, mut answer) = (checked(node, Step::Trivial)?, None);
        let (mut gap_then, mut fork) = (f64::INFINITY, None);
        for round in (1..).take_while(|_| !clock.stopped()) {
            context.run.count(search.round(value));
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
            let goal = value * (1.0 - 0.995 * 0.99 * tolerance);
            let aim = (search.estimate() - 0.03 * tolerance * value).min(goal);
            if (aim == goal || round % (BRANCH_REVIEW / 3) == 0)
                && aim > -bound.score
                && let (Some(proposal), _) =
                    search.propose(aim, 8 * BRANCHED_PRICING, &|| clock.stopped())
                && proposal.bound > -bound.score
                && let Ok(score) = node.prices(&proposal.prices, &|_| clock.stopped())
            {
                bound = Bound::new(score, Step::Prices(proposal.prices.into()));
            }
            let gap = value * (1.0 - 0.99 * tolerance) + bound.score;
            if gap <= 0.0 {
                break;
            }
            if is_reviewed && gap > (1.0 - LEAST_GAIN) * std::mem::replace(&mut gap_then, gap) {
                fork = search.fork();
                break;
            }
        }
        Ok(Bounded {
            bound,
            fork: fork.map(|pair| (pair, search)),
            answer,
        })
    }
}
