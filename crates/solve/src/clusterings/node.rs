//! A subproblem of a clustering as a target for bounds.

use planted_certify::check::kernel::ClusterNode;
use planted_certify::check::{Form, Spectral};
use planted_certify::{Rejection, Step};
use planted_model::{Clustering, Groups};

use super::guess::Guesser;
use crate::engine::best_first::Bound;
use crate::engine::blocks::Blocks;
use crate::engine::bound::Target;
use crate::engine::run::Run;

/// What the checker makes of one step.
pub(super) fn checked(node: &ClusterNode, step: Step) -> Result<Bound, Rejection> {
    Ok(Bound::new(node.check(std::slice::from_ref(&step))?, step))
}

pub(super) struct NodeTarget<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) clustering: &'a Clustering<'a>,
    pub(super) node: &'a ClusterNode<'a>,
    /// The node's own.
    pub(super) form: &'a Form,
    /// Improves roundings into answers; `None` where the node is only a part of the items.
    pub(super) guesser: Option<&'a Guesser<'a>>,
    /// The value to beat, and the answer that has beaten the one before.
    pub(super) value: f64,
    pub(super) better: Option<Groups>,
    pub(super) bound: Bound,
}

impl<'a> Target<'a> for NodeTarget<'a> {
    fn run(&self) -> &'a Run<'a> {
        self.run
    }

    fn form(&self) -> &'a Form {
        self.form
    }

    fn value(&self) -> f64 {
        self.value
    }

    fn score(&self) -> f64 {
        self.bound.score
    }

    fn offer(&mut self, groups: Groups) {
        let Some(guesser) = self.guesser.filter(|_| groups.len() == self.clustering.k()) else {
            return;
        };
        let groups = guesser.polish(&Blocks::of(self.node).spelled_out(groups));
        let sign = self.clustering.ceiling().map_or(1.0, |_| -1.0);
        if let Ok(value) = self.clustering.value(&groups)
            && sign * (value.estimate - self.value) > value.error
        {
            (self.value, self.better) = (value.estimate, Some(groups));
        }
    }

    fn prove(&mut self, multipliers: Spectral, _: &'static str) -> Result<(), Rejection> {
        let score = self.form.prove(&multipliers)?;
        if score < self.bound.score {
            self.bound = Bound::new(score, Step::Spectral(multipliers.into()));
        }
        Ok(())
    }
}
