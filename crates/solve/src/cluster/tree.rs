//! Branch and bound on must-link and cannot-link pairs, the weakest bound first.

use planted_certify::check::ClusterNode;
use planted_certify::{Proved, Step};
use planted_linalg::BlasThreads;
use planted_model::Clustering;
use rayon::prelude::*;

use super::bounding::{Bounder, Fork, Goal};
use super::guess::Guesser;
use crate::run::Run;

/// The most leaves divided at once. It does not follow the threads, so neither does the answer.
const MAX_BATCH: usize = 8;
/// The tree stops growing when its matrices hold about this many numbers, a gigabyte.
const MAX_STORED: usize = 120_000_000;

struct Tree<'a> {
    node: ClusterNode<'a>,
    /// The node's own bound; the root's is kept by the run.
    proved: Option<Proved>,
    /// The least of its own bound and its ancestors'.
    score: f64,
    fork: Option<Fork>,
    children: Option<(Step, Vec<Self>)>,
}

impl<'a> Tree<'a> {
    fn leaves<'b>(&'b mut self, leaves: &mut Vec<&'b mut Self>) {
        match self.children {
            None => leaves.push(self),
            Some((_, ref mut children)) => {
                children.iter_mut().for_each(|child| child.leaves(leaves))
            }
        }
    }

    /// The better of the node's own proof and that of its children.
    fn proof(&self) -> Option<Proved> {
        let joined = self.children.as_ref().and_then(|(step, children)| {
            self.node
                .join(
                    step.clone(),
                    children.iter().map(Self::proof).collect::<Option<_>>()?,
                )
                .ok()
        });
        let own = self.proved.as_ref();
        joined
            .filter(|joined| own.is_none_or(|own| joined.score() < own.score()))
            .or_else(|| own.cloned())
    }

    /// Bounds both children of a leaf, and returns the better answers that they found.
    fn divide(&mut self, bounder: &Bounder, goal: Goal) -> Vec<planted_model::Groups> {
        let Some(fork) = self.fork.take() else {
            return Vec::new();
        };
        let step = Step::Link(fork.pair.0 as u32, fork.pair.1 as u32);
        let Ok(nodes) = self.node.children(&step) else {
            return Vec::new();
        };
        let bound = |(place, node): (usize, ClusterNode<'a>)| {
            let outcome = bounder.bound(&node, Some((&fork, place == 0)), goal, |_| {});
            let score = outcome
                .proved
                .as_ref()
                .map_or(self.score, |proved| proved.score().min(self.score));
            (
                Self {
                    node,
                    proved: outcome.proved,
                    score,
                    fork: outcome.fork,
                    children: None,
                },
                outcome.better,
            )
        };
        let (children, answers): (Vec<_>, Vec<_>) =
            nodes.into_par_iter().enumerate().map(bound).unzip();
        self.children = Some((step, children));
        answers.into_iter().flatten().collect()
    }
}

/// Divides the whole instance, from the root's `fork`, until the gap closes or a limit is reached.
pub(super) fn search(clustering: &Clustering, guesser: &Guesser, fork: Fork, run: &mut Run) {
    let _threads = BlasThreads::limit(1);
    let bounder = Bounder {
        clustering,
        guesser: Some(guesser),
        clock: run.clock,
        max_iterations: usize::MAX,
    };
    let mut tree = Tree {
        node: ClusterNode::root(clustering),
        proved: None,
        score: run.certified_score(),
        fork: Some(fork),
        children: None,
    };
    let max_leaves = MAX_STORED / (2 * clustering.items().pow(2) + 1000);
    let mut published = 0;
    loop {
        let goal = Goal::of(clustering, run);
        let mut leaves = Vec::new();
        tree.leaves(&mut leaves);
        let count = leaves.len();
        leaves.retain(|leaf| leaf.fork.is_some() && leaf.score > goal.bound());
        let finished = leaves.is_empty() || count > max_leaves || !run.is_open();
        if !finished {
            leaves.sort_by(|a, b| b.score.total_cmp(&a.score));
            leaves.truncate((leaves.len() / 2).clamp(1, MAX_BATCH));
            let answers: Vec<_> = leaves
                .into_par_iter()
                .flat_map_iter(|leaf| leaf.divide(&bounder, goal))
                .collect();
            for groups in answers {
                run.offer(groups);
            }
        }
        // Joining copies the proofs, so it is done only as often as the tree grows by a tenth.
        if finished || 10 * count >= 11 * published {
            published = count;
            if let Some(proved) = tree.proof() {
                run.accept(proved, "branch and cut");
            }
        }
        if finished {
            return;
        }
    }
}
