//! Branch and bound on must-link and cannot-link pairs, the weakest bound first.

use planted_certify::check::ClusterNode;
use planted_certify::{Proof, Rejection, Step};
use planted_linalg::BlasThreads;
use planted_model::{Clustering, Groups};
use rayon::prelude::*;

use super::cutting::{Cutting, Fork};
use super::goal::Goal;
use super::guess::Guesser;
use super::node::{Bound, NodeTarget};
use crate::bound::Target;
use crate::incumbent::Incumbent;
use crate::run::Run;
use crate::tuning::bytes_per_pair;

const METHOD: &str = "branch and cut";
/// The most leaves divided at once. It does not follow the threads, so neither does the answer.
const MAX_BATCH: usize = 8;
/// The tree stops growing when its matrices hold about this many numbers, a gigabyte.
const MAX_STORED: usize = 120_000_000;

struct Tree<'a> {
    node: ClusterNode<'a>,
    own: Bound,
    /// The least of its own bound and its ancestors'.
    score: f64,
    fork: Option<Fork>,
    children: Option<(Step, Vec<Self>)>,
}

/// What all the nodes are bounded with.
struct Shared<'a> {
    run: &'a Run<'a>,
    clustering: &'a Clustering<'a>,
    guesser: &'a Guesser<'a>,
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

    /// The better of the node's own bound and that of its children.
    fn bound(&self) -> Bound {
        let joined = self.children.as_ref().map(|(step, children)| {
            let opening = Bound {
                score: f64::NEG_INFINITY,
                proof: Proof::from(vec![step.clone()]),
            };
            children
                .iter()
                .map(Self::bound)
                .fold(opening, |all, child| Bound {
                    score: all.score.max(child.score),
                    proof: all.proof.then(child.proof),
                })
        });
        joined
            .filter(|joined| joined.score < self.own.score)
            .unwrap_or_else(|| self.own.clone())
    }

    /// Bounds both children of a leaf, and returns the answers that they found above `value`.
    fn divide(&mut self, shared: &Shared, value: f64) -> Result<Vec<Groups>, Rejection> {
        let Some(fork) = self.fork.take() else {
            return Ok(Vec::new());
        };
        let (i, j) = fork.pair;
        let child = |(node, merged)| self.child(node, (&fork, merged), shared, value);
        let children = self
            .node
            .link(i, j)?
            .into_par_iter()
            .zip([true, false])
            .map(child);
        let (children, answers): (Vec<_>, Vec<_>) = children.collect::<Result<_, _>>()?;
        self.children = Some((Step::Link(i as u32, j as u32), children));
        Ok(answers.into_iter().flatten().collect())
    }

    fn child(
        &self,
        node: ClusterNode<'a>,
        (parent, merged): (&Fork, bool),
        &Shared {
            run,
            clustering,
            guesser,
        }: &Shared,
        value: f64,
    ) -> Result<(Self, Option<Groups>), Rejection> {
        let (form, bound) = (&node.form()?, Bound::trivial(&node)?);
        let mut target = NodeTarget {
            run,
            clustering,
            node: &node,
            form,
            guesser: Some(guesser),
            value,
            better: None,
            bound,
        };
        let mut fork = None;
        if form.order() <= form.k() {
            target.offer((0..form.order()).map(|item| vec![item]).collect());
        } else if !run.clock.stopped() {
            let tolerance = run.settings.gap;
            let cutting = Cutting {
                clustering,
                tolerance,
                max_iterations: usize::MAX,
                at_once: true,
            };
            fork = cutting.tighten(&mut target, &mut parent.resume(form, merged));
        }
        let NodeTarget {
            bound: own, better, ..
        } = target;
        Ok((
            Self {
                score: own.score.min(self.score),
                node,
                own,
                fork,
                children: None,
            },
            better,
        ))
    }
}

/// Divides the whole instance, from the root's `fork`, until the gap closes or a limit is reached.
pub(super) fn search(clustering: &Clustering, guesser: &Guesser, fork: Fork, best: &mut Incumbent) {
    let (_threads, run) = (BlasThreads::limit(1), best.run);
    let (shared, pairs) = (
        Shared {
            run,
            clustering,
            guesser,
        },
        clustering.items().pow(2),
    );
    let mut tree = Tree {
        node: ClusterNode::root(clustering),
        // The root's own proof stays with the incumbent.
        own: Bound {
            score: f64::INFINITY,
            proof: Proof::default(),
        },
        score: best.score(),
        fork: Some(fork),
        children: None,
    };
    while best.is_open() {
        let (value, mut leaves) = (best.value(), Vec::new());
        tree.leaves(&mut leaves);
        if leaves.len() * (2 * pairs + 1000) > MAX_STORED {
            return;
        }
        let goal = Goal::new(clustering, value, run.settings.gap).bound();
        leaves.retain(|leaf| leaf.fork.is_some() && leaf.score > goal);
        leaves.sort_by(|a, b| b.score.total_cmp(&a.score));
        leaves.truncate((leaves.len() / 2).clamp(1, MAX_BATCH));
        // Each child keeps a seed and a proof, and each thread may hold two solvers.
        let solvers = 2 * leaves.len().min(rayon::current_num_threads());
        let bytes = (32 * leaves.len() + solvers * bytes_per_pair::FIRST_ORDER) * pairs;
        if leaves.is_empty() || !run.has_memory("further branching", bytes) {
            return;
        }
        let answers: Vec<_> = leaves
            .into_par_iter()
            .map(|leaf| leaf.divide(&shared, value))
            .collect();
        for answers in answers {
            match answers {
                Ok(answers) => answers
                    .into_iter()
                    .for_each(|groups| _ = best.offer(groups)),
                Err(rejection) => run.refused(METHOD, &rejection),
            }
        }
        let Bound { score, proof } = tree.bound();
        best.accept(score, Ok(proof), METHOD);
    }
}
