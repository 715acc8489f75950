//! The maximum clique: reductions, guesses and branch and bound.

mod guess;
pub(super) mod kernel;
mod recolour;
mod safe;
pub(super) mod search;
mod trace;
mod tree;
mod walk;

use planted_certify::Step;
use planted_model::Graph;

use super::core::{core, every_vertex};
use super::searcher::{REDUCTION, Searcher, TREE};
use crate::incumbent::Incumbent;
use crate::proof::after;
use crate::settings::Settings;
use crate::view::FormView;
use recolour::Recolouring;
use search::CliqueSearch;

pub(super) struct Clique<'a> {
    graph: &'a Graph,
    /// Vertices that some largest clique has, and those that are joined to them all.
    taken: Vec<u32>,
    rest: Vec<u32>,
    search: CliqueSearch,
    /// Whether the tree has ended, or cannot be begun.
    exhausted: bool,
    recolouring: Recolouring,
}

impl<'a> Clique<'a> {
    pub(super) fn new(graph: &'a Graph, settings: &Settings) -> Self {
        let (taken, rest) = match graph.as_bits() {
            Some(adjacency) => safe::take_safe_vertices(adjacency),
            None => (Vec::new(), every_vertex(graph)),
        };
        Self {
            graph,
            search: CliqueSearch::new(graph, &rest, 0, settings),
            taken,
            rest,
            exhausted: false,
            recolouring: Recolouring::new(settings.seed),
        }
    }

    /// Gives the better of the incumbent's and the search's clique to the other.
    fn exchange(&mut self, best: &mut Incumbent) {
        let size = self.taken.len() + self.search.best().len();
        if size as f64 > best.value() {
            best.offer(vec![
                self.taken()
                    .chain(self.search.best().iter().copied())
                    .collect(),
            ]);
        } else if (size as f64) < best.value() {
            let mut clique = best.groups().concat();
            clique.retain(|&v| self.rest.binary_search(&(v as u32)).is_ok());
            self.search.offer(clique);
        }
    }

    fn taken(&self) -> impl Iterator<Item = usize> {
        self.taken.iter().map(|&v| v as usize)
    }

    /// The steps that lead from the graph to the rest.
    fn taking(&self) -> Vec<Step> {
        Vec::from_iter((!self.taken.is_empty()).then(|| Step::Take(self.taken.as_slice().into())))
    }

    fn prove_on_core(&self, best: &mut Incumbent, steps: &[Step]) {
        best.prove_surely(
            [&self.taking(), &self.search.core().steps(), steps].concat(),
            REDUCTION,
        );
    }
}

impl Searcher for Clique<'_> {
    fn first_guess(&mut self, best: &mut Incumbent) {
        self.exchange(best);
    }

    fn guess(&mut self, best: &mut Incumbent, work: u64) {
        self.search.guess(work);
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
        let work = self.search.branch();
        self.exchange(best);
        let method = if self.search.has_branches() {
            TREE
        } else {
            REDUCTION
        };
        self.exhausted = work.is_none();
        if let Some(proof) = self.search.finish() {
            let bound = self.taken.len() + self.search.best().len();
            best.accept(bound as f64, after(self.taking(), proof), method);
            self.exhausted = true;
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
        let floor = self.search.best().len().saturating_sub(1);
        let vertices = Vec::from_iter(
            core(self.graph, &self.rest, floor)
                .into_iter()
                .map(|v| v as usize),
        );
        let opening = [
            self.taking(),
            vec![Step::Reduce(floor as u64), Step::Trivial],
        ]
        .concat();
        (1..=most)
            .contains(&vertices.len())
            .then(|| FormView::cliques(self.graph, vertices, 1, self.taken().collect(), opening))
    }
}
