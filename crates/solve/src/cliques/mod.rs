//! The maximum clique: reductions, guesses and branch and bound.

mod blocks;
mod classes;
mod colouring;
pub(crate) mod family;
mod forest;
mod guess;
pub(super) mod kernel;
pub(super) mod list;
mod partition;
mod push;
mod recolour;
mod safe;
mod search;
mod symmetry;
mod trace;
mod transversal;
mod tree;
mod walk;

use planted_certify::{Proof, Step};
use planted_model::Graph;

use crate::engine::graphs::core::{core, every_vertex, weighty_vertices};
use crate::engine::graphs::order::Arrangement;
use crate::engine::graphs::searcher::{BLOCKS, REDUCTION, Searcher, TREE};
use crate::engine::incumbent::Incumbent;
use crate::engine::proof::{after, joined};
use crate::engine::view::FormView;
use crate::settings::Settings;
use crate::tuning::graphs::{BLOCKS_WORK, MAX_EXAMINED_ORDER, partition_work};
use recolour::Recolouring;
use search::CliqueSearch;

pub(super) struct Clique<'a> {
    graph: &'a Graph,
    /// Vertices that some heaviest clique has, and those that are joined to them all.
    taken: Vec<u32>,
    rest: Vec<u32>,
    search: CliqueSearch,
    /// Whether the tree has ended, or cannot be begun.
    exhausted: bool,
    has_tried_blocks: bool,
    /// The order of the core when its colouring was last tried.
    arrangement: Arrangement,
    recolouring: Recolouring,
}

impl<'a> Clique<'a> {
    pub(super) fn new(graph: &'a Graph, settings: &Settings) -> Self {
        let (taken, rest) = safe::take_safe_vertices(graph, weighty_vertices(graph));
        Self {
            graph,
            search: CliqueSearch::new(graph, &rest, settings),
            taken,
            rest,
            exhausted: false,
            has_tried_blocks: false,
            arrangement: Arrangement::SmallestLast,
            recolouring: Recolouring::new(settings.seed),
        }
    }

    /// Gives the better of the incumbent's and the search's clique to the other.
    fn exchange(&mut self, best: &mut Incumbent) {
        let weight = self.with_taken(self.search.floor());
        if weight > best.units() {
            best.offer(vec![
                self.taken()
                    .chain(self.search.best().iter().copied())
                    .collect(),
            ]);
        } else if weight < best.units() {
            let mut clique = best.groups().concat();
            clique.retain(|&v| self.rest.binary_search(&(v as u32)).is_ok());
            self.search.offer(self.graph, clique);
        }
    }

    fn taken(&self) -> impl Iterator<Item = usize> {
        self.taken.iter().map(|&v| v as usize)
    }

    fn with_taken(&self, weight: u64) -> u64 {
        self.graph.weight_of(self.taken()) + weight
    }

    /// Bounds the core by the sum over its blocks, if those are solved within `work`.
    fn bound_by_blocks(&self, best: &mut Incumbent, mut work: u64) -> Option<()> {
        let core = self.search.core();
        let (graph, labels) = (core.graph(), blocks::blocks(core.graph())?);
        let mut vertices = every_vertex(graph);
        vertices.sort_by_key(|&v| labels[v as usize]);
        let opening = [
            taking(&self.taken),
            core.steps(),
            vec![Step::Split(labels.as_slice().into())],
        ];
        let (mut proof, mut total, mut union) = (Ok(Proof::from(opening.concat())), 0, Vec::new());
        for block in vertices.chunk_by(|&a, &b| labels[a as usize] == labels[b as usize]) {
            let mut search = CliqueSearch::new(graph, block, best.run.settings);
            let steps = loop {
                work = work
                    .checked_sub(search.branch(graph)?)
                    .filter(|_| best.is_open())?;
                if let Some(steps) = search.finish() {
                    break steps;
                }
            };
            proof = joined(proof, steps);
            total += search.floor();
            union.extend(core.named(search.best()));
        }
        best.offer(vec![self.taken().chain(union).collect()]);
        best.accept(
            self.with_taken(total.max(self.search.floor())) as f64,
            proof,
            BLOCKS,
        );
        Some(())
    }

    fn prove_on_core(&self, best: &mut Incumbent, steps: &[Step]) {
        best.prove_surely(
            [&taking(&self.taken), &self.search.core().steps(), steps].concat(),
            REDUCTION,
        );
    }
}

impl Searcher for Clique<'_> {
    fn first_guess(&mut self, best: &mut Incumbent) {
        self.exchange(best);
    }

    fn guess(&mut self, best: &mut Incumbent, work: u64) {
        self.search.guess(self.graph, work);
        self.exchange(best);
        let (core, colours) = (self.search.core().graph(), self.search.best().len());
        if let Some(steps) = self.recolouring.credit(core, colours, work / 2) {
            self.prove_on_core(best, &steps);
        }
    }

    fn search(&mut self, best: &mut Incumbent) -> Option<u64> {
        if self.exhausted {
            return None;
        }
        self.exchange(best);
        let work = self.search.branch(self.graph);
        self.exchange(best);
        let method = if self.search.has_branches() {
            TREE
        } else {
            REDUCTION
        };
        self.exhausted = work.is_none();
        if let Some(proof) = self.search.finish() {
            let bound = self.with_taken(self.search.floor());
            best.accept(bound as f64, after(taking(&self.taken), proof), method);
            self.exhausted = true;
            return work;
        }
        let (order, arrangement) = (self.order(), self.search.core().arrangement());
        if std::mem::replace(&mut self.arrangement, arrangement) != arrangement {
            self.bound_cheaply(best);
        }
        let is_due = order <= MAX_EXAMINED_ORDER && self.search.spent() >= partition_work(order);
        if is_due && !std::mem::replace(&mut self.has_tried_blocks, true) {
            self.bound_by_blocks(best, BLOCKS_WORK);
        }
        work
    }

    fn work_left(&self) -> Option<u64> {
        Some(self.search.work_left())
    }

    fn bound_cheaply(&mut self, best: &mut Incumbent) {
        self.prove_on_core(best, &[Step::Colouring]);
    }

    fn order(&self) -> usize {
        self.search.core().graph().order()
    }

    fn view(&self, _: &Incumbent, most: usize) -> Option<FormView> {
        // One less than the search's floor keeps the best clique itself.
        let floor = self.search.floor().saturating_sub(1);
        view(self.graph, &self.rest, self.taken.clone(), floor, most)
    }
}

/// The steps that lead from a graph to the vertices that are joined to all the `taken`.
fn taking(taken: &[u32]) -> Vec<Step> {
    Vec::from_iter((!taken.is_empty()).then(|| Step::Take(taken.into())))
}

/// The cliques of the `rest` that weigh more than `floor` as a form, if it has from 1 to `most` items.
pub(super) fn view(
    graph: &Graph,
    rest: &[u32],
    taken: Vec<u32>,
    floor: u64,
    most: usize,
) -> Option<FormView> {
    let widened = |vertices: Vec<u32>| Vec::from_iter(vertices.into_iter().map(|v| v as usize));
    let vertices = widened(core(graph, rest, floor));
    let opening = [taking(&taken), vec![Step::Reduce(floor), Step::Trivial]].concat();
    (1..=most)
        .contains(&vertices.len())
        .then(|| FormView::cliques(graph, vertices, 1, widened(taken), opening))
}
