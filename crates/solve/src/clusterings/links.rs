//! Branching on whether two items share a group.

use planted_certify::check::kernel::ClusterNode;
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

    fn pair(&self) -> (usize, usize);
    /// As [`Branching::bytes`].
    fn bytes(clustering: &Clustering) -> [usize; 2];
    /// Bounds the child in which the pair is `merged` or not. `value` is the one to beat.
    fn bound(
        &self,
        context: Context,
        child: (&ClusterNode<'a>, bool),
        value: f64,
    ) -> Result<Bounded<Self>, Rejection>;
}

struct Links<'c, 'a, F>(
    Context<'c>,
    std::marker::PhantomData<fn(ClusterNode<'a>, F)>,
);

impl<'a, F: Fork<'a>> Branching for Links<'_, 'a, F> {
    type Fork = (ClusterNode<'a>, F);
    const METHOD: &'static str = F::METHOD;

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
        let child = |(node, merged)| {
            let (bound, fork, answer) = match feasibility::refutation(&node) {
                Some(step) => (checked(&node, step)?, None, None),
                None => (fork.bound(self.0, (&node, merged), value))
                    .map(|it| (it.bound, it.fork, it.answer))?,
            };
            let fork = fork.map(|fork| (node, fork));
            Ok(Bounded {
                bound,
                fork,
                answer,
            })
        };
        let (i, j) = fork.pair();
        let children = node.link(i, j)?.into_par_iter().zip([true, false]);
        let children: Result<_, Rejection> = children.map(child).collect();
        Ok((Step::Link(i as u32, j as u32), children?))
    }
}

/// Divides the whole instance from the root's `fork`.
pub(super) fn search<'a>(
    clustering: &'a Clustering<'a>,
    guesser: &Guesser,
    fork: impl Fork<'a>,
    best: &mut Incumbent,
) {
    let context = Context {
        run: best.run,
        clustering,
        guesser,
    };
    let root = (ClusterNode::root(clustering), fork);
    best_first::search(&Links(context, Default::default()), root, best);
}
