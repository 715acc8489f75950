//! The combinatorial search for one largest clique: reduce, guess, and branch.

use planted_certify::Step;
use planted_certify::check::core;
use planted_model::Graph;

use super::guess::Guesses;
use super::reduction::Core;
use super::tree::Tree;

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
pub(crate) struct Hunt {
    floor: usize,
    best: Vec<usize>,
    core: Core,
    guesses: Guesses,
    /// Begun by the first round.
    tree: Option<Tree>,
}

impl Hunt {
    /// Reduces and guesses among the ascending `vertices`, for cliques of more than `floor`.
    pub(crate) fn new(graph: &Graph, vertices: &[u32], floor: usize, seed: u64) -> Self {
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
        let mut hunt = Self {
            floor,
            best,
            guesses: Guesses::new(&core, seed),
            core,
            tree: None,
        };
        hunt.guess((FIRST_SEEDS * hunt.guesses.seed_work()).min(FIRST_WORK));
        hunt
    }

    /// The largest clique found, which is empty if none beat the first floor.
    pub(crate) fn best(&self) -> &[usize] {
        &self.best
    }

    /// The vertices that are still in question.
    pub(crate) fn core(&self) -> &Core {
        &self.core
    }

    /// Takes a clique from anywhere, if it is better.
    pub(crate) fn offer(&mut self, clique: Vec<usize>) {
        if clique.len() <= self.floor {
            return;
        }
        (self.floor, self.best) = (clique.len(), clique);
        match &mut self.tree {
            Some(tree) if tree.spent() >= RESTART_WORK => tree.raise_floor(self.floor),
            _ => self.restart(),
        }
    }

    fn restart(&mut self) {
        self.tree = None;
        self.core.raise_floor(self.floor);
    }

    pub(crate) fn guess(&mut self, work: u64) {
        if let Some(clique) = self.guesses.run(self.floor, work) {
            self.offer(clique);
        }
    }

    /// Runs one round of the tree and returns its work, or `None` if the core is too large for one.
    pub(crate) fn branch(&mut self) -> Option<u64> {
        let tree = match &mut self.tree {
            Some(tree) => tree,
            none => none.insert(Tree::new(self.core.graph(), self.floor)?),
        };
        let before = tree.spent();
        let found = tree.round(self.core.graph());
        let work = tree.spent() - before;
        if let Some(clique) = found {
            self.offer(self.core.named(&clique));
        }
        Some(work)
    }

    /// Whether the tree has shown that no clique beats the floor.
    pub(crate) fn is_finished(&self) -> bool {
        self.tree.as_ref().is_some_and(Tree::is_finished)
    }

    /// A rough forecast of the tree's remaining work.
    pub(super) fn work_left(&self) -> u64 {
        self.tree.as_ref().map_or(u64::MAX, Tree::work_left)
    }

    /// The proof of a finished search, unless it is too large. A tree that grew under a lower
    /// floor is searched once more for that, as long as `go_on` says so.
    pub(crate) fn take_proof(&mut self, go_on: impl Fn() -> bool) -> Option<Vec<Step>> {
        if self.tree.as_ref()?.is_stale() {
            self.restart();
            while !self.is_finished() && self.tree.as_ref().is_none_or(Tree::is_written) && go_on()
            {
                self.branch()?;
            }
        }
        let tree = self
            .tree
            .take()
            .filter(|tree| tree.is_finished() && tree.is_written())?;
        let mut steps = self.core.steps(vec![Step::Trivial]);
        tree.write(&mut steps);
        Some(steps)
    }
}
