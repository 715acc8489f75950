//! Branching on whether two items share a group, or on how many means lie in a ball.

use planted_certify::check::CentreStep;
use planted_certify::check::kernel::ClusterNode;
use planted_certify::prices::Division;
use planted_certify::{Rejection, Step};
use planted_model::Clustering;
use rayon::prelude::*;

use super::feasibility;
use super::goal::Goal;
use super::guess::Guesser;
use super::node::checked;
use crate::engine::best_first::{self, Bounded, Branching, Divided};
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;

/// What bounding any subproblem needs.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) clustering: &'a Clustering<'a>,
    pub(super) guesser: &'a Guesser<'a>,
}

/// Where to branch, and what both children start from.
pub(super) trait Fork<'a>: Sized + Send + Sync {
    const METHOD: &'static str;
    /// As [`Branching::BATCH`].
    const BATCH: usize;

    fn division(&self) -> Division;
    /// As [`Branching::bytes`].
    fn bytes(clustering: &Clustering) -> [usize; 2];
    /// Bounds a child, which is the first or not. `value` is the one to beat.
    fn bound(
        &self,
        context: Context,
        child: (&ClusterNode<'a>, bool),
        value: f64,
    ) -> Result<Bounded<Self>, Rejection>;
}

struct Divisions<'c, 'a, F>(
    Context<'c>,
    std::marker::PhantomData<fn(ClusterNode<'a>, F)>,
);

impl<'a, F: Fork<'a>> Branching for Divisions<'_, 'a, F> {
    type Fork = (ClusterNode<'a>, F);
    const METHOD: &'static str = F::METHOD;
    const BATCH: usize = F::BATCH;

    fn bytes(&self) -> [usize; 2] {
        F::bytes(self.0.clustering)
    }

    fn goal(&self, value: f64) -> f64 {
        Goal::new(self.0.clustering, value, self.0.run.settings.gap).bound()
    }

    fn divide(
        &self,
        (node, fork): Self::Fork,
        value: f64,
    ) -> Result<Divided<Self::Fork>, Rejection> {
        let child = |(node, is_first)| {
            let (bound, fork, answer) = match feasibility::refutation(&node) {
                Some(step) => (checked(&node, step)?, None, None),
                None => (fork.bound(self.0, (&node, is_first), value))
                    .map(|it| (it.bound, it.fork, it.answer))?,
            };
            let fork = fork.map(|fork| (node, fork));
            Ok(Bounded {
                bound,
                fork,
                answer,
            })
        };
        let (children, step) = match fork.division() {
            Division::Link(i, j) => (node.link(i, j)?, Step::Link(i as u32, j as u32)),
            Division::Count(ball, most) => (
                node.count(&ball, most)?,
                CentreStep::Count(ball, most).into(),
            ),
        };
        let children = children.into_par_iter().zip([true, false]);
        Ok((step, children.map(child).collect::<Result<_, Rejection>>()?))
    }
}

/// Divides the whole instance from the root's `fork`, for as long as that `gains`.
pub(super) fn search<'a>(
    clustering: &'a Clustering<'a>,
    guesser: &Guesser,
    fork: impl Fork<'a>,
    gains: impl Fn(&Incumbent) -> bool,
    best: &mut Incumbent,
) {
    let context = Context {
        run: best.run,
        clustering,
        guesser,
    };
    let root = (ClusterNode::root(clustering), fork);
    best_first::search(&Divisions(context, Default::default()), root, gains, best);
}
