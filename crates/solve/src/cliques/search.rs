//! The combinatorial search for one heaviest clique: reduce, guess, and branch.

use planted_model::Graph;

use super::forest::Forest;
use super::guess::Guesses;
use super::partition::better_partition;
use super::transversal::Transversal;
use crate::engine::graphs::core::{Core, core};
use crate::engine::proof::{Record, after};
use crate::settings::Settings;
use crate::tuning::graphs::{MAX_EXAMINED_ORDER, TRANSVERSAL_SHARE, partition_work};

/// A sparse graph is first peeled to this degree, and then to a quarter of that until a clique that
/// large is known. Peeling deep is cheap, and most of a network is never ordered.
const FIRST_PROBE: u64 = 128;
/// Graphs with bit rows get the greedy cliques too, up to this many edges a vertex.
const GREEDY_EDGES_PER_VERTEX: usize = 64;
/// How many seeds' worth of work the first guess gets, up to the work below.
const FIRST_SEEDS: u64 = 12;
const FIRST_WORK: u64 = 100_000_000;
/// After a better clique, a tree that has cost less than this is begun again.
const RESTART_WORK: u64 = 1_000_000_000;

/// A search for cliques that weigh more than a floor, which rises with each one found.
pub(super) struct CliqueSearch {
    floor: u64,
    best: Vec<usize>,
    core: Core,
    guesses: Guesses,
    /// Begun by the first round.
    tree: Option<Forest>,
    /// The work of all its trees, and whether a better order has been sought.
    spent: u64,
    is_examined: bool,
    transversal: Option<Transversal>,
    keep_proof: bool,
}

impl CliqueSearch {
    /// Reduces and guesses among the ascending `vertices`.
    pub(super) fn new(graph: &Graph, vertices: &[u32], settings: &Settings) -> Self {
        let all = vertices.iter().map(|&v| v as usize);
        let mut best = Vec::from_iter(all.clone().min_by_key(|&v| !graph.weight(v)));
        let mut floor = graph.weight_of(best.iter().copied());
        let mut probe = floor.max(if graph.as_bits().is_some() {
            0
        } else {
            FIRST_PROBE * (graph.weight_of(all) / vertices.len().max(1) as u64)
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
                        (floor, best) =
                            (inner.weight_of(clique.iter().copied()), core.named(&clique));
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
            spent: 0,
            is_examined: false,
            transversal: None,
            keep_proof: settings.keep_proof,
        };
        search.guess(
            graph,
            (FIRST_SEEDS * search.guesses.seed_work()).min(FIRST_WORK),
        );
        search
    }

    /// The weight of [`Self::best`].
    pub(super) fn floor(&self) -> u64 {
        self.floor
    }

    /// The work of its trees so far.
    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    /// The heaviest clique found.
    pub(super) fn best(&self) -> &[usize] {
        &self.best
    }

    /// The vertices that are still in question.
    pub(super) fn core(&self) -> &Core {
        &self.core
    }

    /// Takes a clique of the outer `graph` from anywhere, if it is better.
    pub(super) fn offer(&mut self, graph: &Graph, clique: Vec<usize>) {
        let weight = graph.weight_of(clique.iter().copied());
        if weight <= self.floor {
            return;
        }
        (self.floor, self.best) = (weight, clique);
        match &mut self.tree {
            Some(tree) if tree.spent() >= RESTART_WORK => tree.raise_floor(self.floor),
            _ => {
                self.tree = None;
                self.core.raise_floor(self.floor);
            }
        }
    }

    pub(super) fn guess(&mut self, graph: &Graph, work: u64) {
        if let Some(clique) = self.guesses.run(self.floor, work) {
            self.offer(graph, clique);
        }
    }

    /// Runs one round of the tree and returns its work, or `None` if the core is too large for one.
    pub(super) fn branch(&mut self, graph: &Graph) -> Option<u64> {
        let order = self.core.graph().order();
        let is_due = order <= MAX_EXAMINED_ORDER && self.spent >= partition_work(order);
        if is_due && !std::mem::replace(&mut self.is_examined, true) {
            self.rearrange();
        }
        let (core, floor) = (&self.core, self.floor);
        let tree = match &mut self.tree {
            Some(tree) => tree,
            none => none.insert(Forest::new(
                core.graph(),
                core.arrangement(),
                floor,
                self.keep_proof,
            )?),
        };
        let before = tree.spent();
        let found = tree.round();
        let mut work = tree.spent() - before;
        if let Some(clique) = found {
            self.offer(graph, self.core.named(&clique));
        }
        if let Some(transversal) = &mut self.transversal {
            let found = transversal.run(TRANSVERSAL_SHARE * work);
            work += TRANSVERSAL_SHARE * work;
            self.transversal
                .take_if(|it| found.is_some() || it.is_exhausted());
            found
                .into_iter()
                .for_each(|clique| self.offer(graph, clique));
        }
        self.spent += work;
        Some(work)
    }

    /// Begins again in the order of a partition, if the core has a good one.
    fn rearrange(&mut self) {
        let inner = self.core.graph();
        if let Some(classes) = better_partition(inner, self.floor) {
            let names = self.core.named(&Vec::from_iter(0..inner.order()));
            self.transversal = Some(Transversal::new(inner, &classes, &names));
            self.core.arrange(&classes);
            self.tree = None;
        }
    }

    /// Whether the reductions and one colouring left anything to branch on.
    pub(super) fn has_branches(&self) -> bool {
        self.tree.as_ref().is_some_and(Forest::has_branches)
    }

    /// A rough forecast of the tree's remaining work.
    pub(super) fn work_left(&self) -> u64 {
        self.tree.as_ref().map_or(u64::MAX, Forest::work_left)
    }

    /// Once the tree has shown that no clique beats the floor, hands over its proof of that.
    pub(super) fn finish(&mut self) -> Option<Record> {
        let tree = self.tree.take_if(|tree| tree.is_finished())?;
        Some(after(self.core.steps(), tree.into_proof()))
    }
}
