//! Branch and bound for disjoint cliques, made of the checker's own steps.

use std::borrow::Cow;

use planted_certify::Step;
use planted_certify::check::CliqueNode;
use planted_model::Groups;

use super::covered;
use crate::clique::Core;
use crate::graphs::Transcript;

/// The work of one call of [`Search::run`].
const QUANTUM: u64 = 1_000_000;

/// Why [`Search::run`] returned. Only a paused search can go on.
pub(crate) enum Outcome {
    Paused,
    Found(Groups),
    Finished,
    /// The checker has no room for the tree.
    TooDeep,
}

pub(crate) struct Search {
    core: Core,
    k: usize,
    /// Each with the cliques that it has begun.
    pending: Vec<(CliqueNode<'static>, Groups)>,
}

impl Search {
    pub(crate) fn new(core: Core, k: usize) -> Self {
        let k = k.min(core.graph().order());
        let root = CliqueNode::root(Cow::Owned(core.graph().clone()), k);
        Self {
            core,
            k,
            pending: vec![(root, Vec::new())],
        }
    }

    /// Searches a little for cliques that cover more than `floor`, and returns the work too.
    pub(crate) fn run(&mut self, floor: usize, transcript: &mut Transcript) -> (u64, Outcome) {
        let mut work = 0;
        while work < QUANTUM {
            let Some((node, groups)) = self.pending.pop() else {
                return (work, Outcome::Finished);
            };
            if covered(&groups) > floor {
                let named = groups.iter().map(|group| self.core.named(group));
                return (work, Outcome::Found(named.collect()));
            }
            let each = if self.core.graph().as_bits().is_some() {
                20
            } else {
                200
            };
            work += (300 + node.candidates().len() * (each + 15 * groups.len())) as u64;
            // The last vertex has the fewest neighbours, so a clique that takes it is soon done.
            let last = node.candidates().last().copied();
            let Some(vertex) = last.filter(|_| node.colouring_bound() > floor) else {
                transcript.push(Step::Colouring);
                continue;
            };
            let Some(children) = node.branch(vertex) else {
                return (work, Outcome::TooDeep);
            };
            transcript.push(Step::Branch(vertex));
            let placements = self.placements(groups, vertex as usize);
            self.pending
                .extend(children.into_iter().zip(placements).rev());
        }
        (work, Outcome::Paused)
    }

    /// The cliques of a branch's children, in the checker's order.
    fn placements(&self, groups: Groups, v: usize) -> Vec<Groups> {
        let admits = |&i: &usize| groups[i].iter().all(|&u| self.core.graph().has_edge(u, v));
        let fresh = (groups.len() < self.k).then_some(groups.len());
        let grown = (0..groups.len()).filter(admits).chain(fresh).map(|i| {
            let mut grown = groups.clone();
            grown.resize(groups.len().max(i + 1), Vec::new());
            grown[i].push(v);
            grown
        });
        let mut placements: Vec<_> = grown.collect();
        placements.push(groups);
        placements
    }
}
