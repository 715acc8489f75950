//! Branch and bound for disjoint cliques: each vertex in turn joins a clique, or none.

use planted_certify::Step;
use planted_model::Groups;

use crate::graph::colouring::colour_classes;
use crate::graph::core::Core;
use crate::proof::Transcript;

/// The work of one call of [`Tree::grow`].
const QUANTUM: u64 = 1_000_000;
/// The most vertices that all waiting nodes may list, which the checker has room for too.
const MAX_LISTED: usize = 1 << 25;

/// Why [`Tree::grow`] returned. Only a paused tree can go on.
pub(in crate::graph) enum Outcome {
    Paused,
    Found(Groups),
    Finished,
    TooDeep,
}

/// A clique with its first members, and the candidates that can still join it.
#[derive(Clone)]
struct Begun {
    members: Vec<usize>,
    joinable: Vec<u32>,
}

#[derive(Clone)]
struct Node {
    candidates: Vec<u32>,
    begun: Vec<Begun>,
}

impl Node {
    fn listed(&self) -> usize {
        let lists = self
            .begun
            .iter()
            .map(|clique| 12 + 2 * clique.members.len() + clique.joinable.len());
        self.candidates.len() + lists.sum::<usize>()
    }
}

pub(in crate::graph) struct Tree {
    core: Core,
    k: usize,
    pending: Vec<Node>,
    listed: usize,
}

impl Tree {
    pub(in crate::graph) fn new(core: Core, k: usize) -> Self {
        let root = Node {
            candidates: (0..core.graph().order() as u32).collect(),
            begun: Vec::new(),
        };
        Self {
            core,
            k,
            listed: root.listed(),
            pending: vec![root],
        }
    }

    /// Searches a little for cliques that cover more than `floor`, and returns the work too.
    pub(in crate::graph) fn grow(
        &mut self,
        floor: usize,
        transcript: &mut Transcript,
    ) -> (u64, Outcome) {
        let each = if self.core.graph().as_bits().is_some() {
            20
        } else {
            200
        };
        let mut work = 0;
        while work < QUANTUM {
            let Some(mut node) = self.pending.pop() else {
                return (work, Outcome::Finished);
            };
            self.listed -= node.listed();
            let covered: usize = node.begun.iter().map(|clique| clique.members.len()).sum();
            if covered > floor {
                let named = node
                    .begun
                    .iter()
                    .map(|clique| self.core.named(&clique.members));
                return (work, Outcome::Found(named.collect()));
            }
            work += (300 + node.candidates.len() * (each + 15 * node.begun.len())) as u64;
            // The last vertex has the fewest neighbours, so a clique that takes it is soon done.
            let hopeful = covered + self.coverable(&node) > floor;
            let Some(vertex) = node.candidates.pop_if(|_| hopeful) else {
                transcript.push(Step::Colouring);
                continue;
            };
            if self.listed + (node.begun.len() + 3) * node.listed() > MAX_LISTED {
                return (work, Outcome::TooDeep);
            }
            transcript.push(Step::Branch(vertex));
            let children = self.children(node, vertex);
            self.listed += children.iter().map(Node::listed).sum::<usize>();
            self.pending.extend(children.into_iter().rev());
        }
        (work, Outcome::Paused)
    }

    /// At most one vertex of each colour for each clique that can take any of that colour.
    fn coverable(&self, node: &Node) -> usize {
        let mut total = 0;
        colour_classes(self.core.graph(), &node.candidates, |class| {
            let shut = |clique: &&Begun| {
                class
                    .iter()
                    .all(|v| clique.joinable.binary_search(v).is_err())
            };
            total += class
                .len()
                .min(self.k - node.begun.iter().filter(shut).count());
        });
        total
    }

    /// The children of a `Branch` step on `vertex`, which was the last candidate of `node`.
    fn children(&self, mut node: Node, vertex: u32) -> Vec<Node> {
        let (count, graph) = (node.begun.len(), self.core.graph());
        let admits = |i: &usize| {
            node.begun[*i]
                .joinable
                .pop_if(|last| *last == vertex)
                .is_some()
        };
        let mut takers = Vec::from_iter((0..count).filter(admits));
        takers.extend((count < self.k).then_some(count));
        let with = |taker: usize| {
            let mut child = node.clone();
            if taker == count {
                child.begun.push(Begun {
                    members: Vec::new(),
                    joinable: node.candidates.clone(),
                });
            }
            let clique = &mut child.begun[taker];
            clique.members.push(vertex as usize);
            clique
                .joinable
                .retain(|&u| graph.has_edge(vertex as usize, u as usize));
            if child.begun.len() == self.k {
                let cliques = &child.begun;
                child.candidates.retain(|u| {
                    cliques
                        .iter()
                        .any(|clique| clique.joinable.binary_search(u).is_ok())
                });
            }
            child
        };
        let mut children = Vec::from_iter(takers.into_iter().map(with));
        children.push(node);
        children
    }
}
