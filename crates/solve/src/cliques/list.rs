//! The search for every clique that weighs more than a floor.

use planted_model::{Graph, Groups};

use super::partition::better_partition;
use super::tree::Tree;
use crate::engine::graphs::core::{Core, weighty_vertices};
use crate::engine::graphs::searcher::{Goal, Lister};
use crate::engine::proof::{Record, after};
use crate::tuning::graphs::{MAX_EXAMINED_ORDER, partition_work};

pub(crate) struct CliqueList {
    core: Core,
    tree: Tree,
    floor: u64,
    keep_proof: bool,
    is_examined: bool,
}

impl CliqueList {
    /// `None` if the graph is too large for a tree.
    pub(crate) fn new(graph: &Graph, floor: u64, keep_proof: bool) -> Option<Self> {
        let core = Core::new(graph, &weighty_vertices(graph), floor);
        Some(Self {
            tree: Tree::new(
                core.graph(),
                core.arrangement(),
                floor,
                Goal::Every,
                keep_proof,
            )?,
            core,
            floor,
            keep_proof,
            is_examined: false,
        })
    }
}

impl Lister for CliqueList {
    fn round(&mut self) -> Option<(u64, Vec<Groups>)> {
        let order = self.order();
        let is_due = order <= MAX_EXAMINED_ORDER && self.tree.spent() >= partition_work(order);
        if is_due
            && !std::mem::replace(&mut self.is_examined, true)
            && let Some(classes) = better_partition(self.core.graph(), self.floor)
        {
            self.core.arrange(&classes);
            let (graph, arrangement) = (self.core.graph(), self.core.arrangement());
            self.tree = Tree::new(graph, arrangement, self.floor, Goal::Every, self.keep_proof)
                .expect("the graph is small");
        }
        let before = self.tree.spent();
        let found = self.tree.round(self.core.graph());
        let named = found.iter().map(|clique| vec![self.core.named(clique)]);
        Some((self.tree.spent() - before, named.collect()))
    }

    fn is_finished(&self) -> bool {
        self.tree.is_finished()
    }

    fn order(&self) -> usize {
        self.core.graph().order()
    }

    fn into_proof(self) -> Record {
        after(self.core.steps(), self.tree.into_proof())
    }
}
