//! The combinatorial search for one largest clique: reduce, guess, and branch.

use planted_model::Graph;

use super::guess::Guesses;
use super::tree::Tree;
use crate::graph::core::{Core, core};
use crate::proof::{Record, after};
use crate::settings::Settings;

/// A sparse graph is first peeled to this degree, and then to a quarter of that until a clique that
/// large is known. Peeling deep is cheap, and most of a network is never ordered.
const FIRST_PROBE: usize = 128;
/// Graphs with bit rows get the greedy cliques too, up to this many edges a vertex.
const GREEDY_EDGES_PER_VERTEX: usize = 64;
/// How many seeds' worth of work the first guess gets, up to the work below.
const FIRST_SEEDS: u64 = 12;
const FIRST_WORK: u64 = 100_000_000;
/// After a better clique, a tree that has cost less than this is begun again.
const RESTART_WORK: u64 = 1_000_000_000;

/// A search for cliques of more than a floor, which rises with each one found.
pub(in crate::graph) struct CliqueSearch {
    floor: usize,
    best: Vec<usize>,
    core: Core,
    guesses: Guesses,
    /// Begun by the first round.
    tree: Option<Tree>,
    keep_proof: bool,
}

impl CliqueSearch {
    /// Reduces and guesses among the ascending `vertices`, for cliques of more than `floor`.
    pub(in crate::graph) fn new(
        graph: &Graph,
        vertices: &[u32],
        floor: usize,
        settings: &Settings,
    ) -> Self {
        let first = vertices.first().filter(|_| floor == 0);
        let mut best = Vec::from_iter(first.map(|&v| v as usize));
        let mut floor = floor.max(best.len());
        let mut probe = floor.max(if graph.as_bits().is_some() {
            0
        } else {
            FIRST_PROBE
        });
        let mut core = loop {
            let mut kept = core(graph, vertices, probe);
            let ends = |kept: &[u32]| {
                kept.iter()
                    .map(|&v| graph.degree(v as usize))
                    .sum::<usize>()
            };
            if probe > floor && ends(&kept) > 3 * graph.edge_count() / 2 {
                // A probe that keeps most of the graph saves nothing.
                (kept, probe) = (core(graph, vertices, floor), floor);
            }
            let core = Core::of(graph, &kept, probe);
            let inner = core.graph();
            if inner.as_bits().is_none()
                || inner.edge_count() <= GREEDY_EDGES_PER_VERTEX * inner.order()
            {
                for v in 0..inner.order() {
                    if let Some(clique) = core.greedy_clique(v, floor) {
                        (floor, best) = (clique.len(), core.named(&clique));
                    }
                }
            }
            if floor >= probe {
                break core;
            }
            probe = floor.max(probe / 4);
        };
        core.raise_floor(floor);
        let mut search = Self {
            floor,
            best,
            guesses: Guesses::new(&core, settings.seed),
            core,
            tree: None,
            keep_proof: settings.keep_proof,
        };
        search.guess((FIRST_SEEDS * search.guesses.seed_work()).min(FIRST_WORK));
        search
    }

    /// The largest clique found, which is empty if none beat the first floor.
    pub(in crate::graph) fn best(&self) -> &[usize] {
        &self.best
    }

    /// The vertices that are still in question.
    pub(in crate::graph) fn core(&self) -> &Core {
        &self.core
    }

    /// Takes a clique from anywhere, if it is better.
    pub(in crate::graph) fn offer(&mut self, clique: Vec<usize>) {
        if clique.len() <= self.floor {
            return;
        }
        (self.floor, self.best) = (clique.len(), clique);
        match &mut self.tree {
            Some(tree) if tree.spent() >= RESTART_WORK => tree.raise_floor(self.floor),
            _ => {
                self.tree = None;
                self.core.raise_floor(self.floor);
            }
        }
    }

    pub(in crate::graph) fn guess(&mut self, work: u64) {
        if let Some(clique) = self.guesses.run(self.floor, work) {
            self.offer(clique);
        }
    }

    /// Runs one round of the tree and returns its work, or `None` if the core is too large for one.
    pub(in crate::graph) fn branch(&mut self) -> Option<u64> {
        let tree = match &mut self.tree {
            Some(tree) => tree,
            none => none.insert(Tree::new(self.core.graph(), self.floor, self.keep_proof)?),
        };
        let before = tree.spent();
        let found = tree.round(self.core.graph());
        let work = tree.spent() - before;
        if let Some(clique) = found {
            self.offer(self.core.named(&clique));
        }
        Some(work)
    }

    /// Whether the reductions and one colouring left anything to branch on.
    pub(super) fn has_branches(&self) -> bool {
        self.tree.as_ref().is_some_and(Tree::has_branches)
    }

    /// A rough forecast of the tree's remaining work.
    pub(super) fn work_left(&self) -> u64 {
        self.tree.as_ref().map_or(u64::MAX, Tree::work_left)
    }

    /// Once the tree has shown that no clique beats the floor, hands over its proof of that.
    pub(in crate::graph) fn finish(&mut self) -> Option<Record> {
        let tree = self.tree.take_if(|tree| tree.is_finished())?;
        Some(after(self.core.steps(), tree.into_proof()))
    }
}
