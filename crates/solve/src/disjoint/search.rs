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

    pub(crate) fn is_finished(&self) -> bool {
        self.pending.is_empty()
    }

    /// Searches a little. Returns the work, and stops at cliques that cover more than `floor`.
    pub(crate) fn run(
        &mut self,
        floor: usize,
        transcript: &mut Transcript,
    ) -> (u64, Option<Groups>) {
        let mut work = 0;
        while let Some((node, groups)) = self.pending.pop_if(|_| work < QUANTUM) {
            if covered(&groups) > floor {
                return (
                    work,
                    Some(groups.iter().map(|group| self.core.named(group)).collect()),
                );
            }
            work += (300 + node.candidates().len() * (20 + 15 * groups.len())) as u64;
            // The last vertex has the fewest neighbours, so a clique that takes it is soon done.
            let last = node.candidates().last().copied();
            match last.filter(|_| node.colouring_bound() > floor) {
                None => transcript.push(Step::Colouring),
                Some(vertex) => {
                    transcript.push(Step::Branch(vertex));
                    let labels = self.placements(groups, vertex as usize);
                    let children = node.branch(vertex).expect("the vertex is a candidate");
                    self.pending.extend(children.into_iter().zip(labels).rev());
                }
            }
        }
        (work, None)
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
