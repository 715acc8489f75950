//! The maximum clique: reductions, guesses and branch and bound.

mod guess;
mod hunt;
pub(crate) mod kernel;
pub(crate) mod narrow;
mod order;
mod recolour;
mod reduction;
mod tree;
mod walk;

use planted_certify::Step;
use planted_certify::check::core;
use planted_model::Graph;

pub(crate) use guess::DENSEST_PART;
pub(crate) use hunt::Hunt;
pub(crate) use reduction::{Core, every_vertex};

use crate::graphs::{REDUCTION, Reduced, Searcher, conclude};
use crate::run::Run;
use recolour::Recolouring;

pub(crate) struct Clique<'a> {
    graph: &'a Graph,
    /// Vertices that some largest clique has, and those that are joined to them all.
    taken: Vec<u32>,
    rest: Vec<u32>,
    hunt: Hunt,
    /// Whether the tree has ended, or cannot be begun.
    exhausted: bool,
    recolouring: Recolouring,
}

impl<'a> Clique<'a> {
    pub(crate) fn new(graph: &'a Graph, seed: u64) -> Self {
        let (taken, rest) = match graph.as_bits() {
            Some(adjacency) => reduction::take_safe_vertices(adjacency),
            None => (Vec::new(), every_vertex(graph)),
        };
        Self {
            graph,
            hunt: Hunt::new(graph, &rest, 0, seed),
            taken,
            rest,
            exhausted: false,
            recolouring: Recolouring::new(seed),
        }
    }

    /// Gives the better of the run's and the hunt's clique to the other.
    fn exchange(&mut self, run: &mut Run) {
        let size = self.taken.len() + self.hunt.best().len();
        if size as f64 > run.value() {
            run.offer(vec![
                self.taken()
                    .chain(self.hunt.best().iter().copied())
                    .collect(),
            ]);
        } else if (size as f64) < run.value() {
            let mut clique = run.groups().concat();
            clique.retain(|&v| self.rest.binary_search(&(v as u32)).is_ok());
            self.hunt.offer(clique);
        }
    }

    fn taken(&self) -> impl Iterator<Item = usize> {
        self.taken.iter().map(|&v| v as usize)
    }

    /// A proof about the rest, made into one about the graph.
    fn after_taking(&self, mut steps: Vec<Step>) -> Vec<Step> {
        if !self.taken.is_empty() {
            steps.insert(0, Step::Take(self.taken.as_slice().into()));
        }
        steps
    }

    fn prove_on_core(&self, run: &mut Run, steps: &[Step]) {
        let steps = [&self.hunt.core().steps(vec![Step::Trivial]), steps].concat();
        run.prove(self.after_taking(steps), REDUCTION);
    }
}

impl Searcher for Clique<'_> {
    fn first_guess(&mut self, run: &mut Run) {
        self.exchange(run);
    }

    fn guess(&mut self, run: &mut Run, work: u64) {
        self.hunt.guess(work);
        self.exchange(run);
        let (core, colours) = (self.hunt.core().graph(), self.hunt.best().len());
        if let Some(steps) = self.recolouring.credit(core, colours, work / 2) {
            self.prove_on_core(run, &steps);
        }
    }

    fn search(&mut self, run: &mut Run) -> Option<u64> {
        if self.exhausted {
            return None;
        }
        self.exchange(run);
        let work = self.hunt.branch();
        self.exchange(run);
        self.exhausted = work.is_none() || self.hunt.is_finished();
        if self.hunt.is_finished() {
            let clock = run.clock;
            let proof = self.hunt.take_proof(|| !clock.stopped());
            conclude(run, proof.map(|steps| self.after_taking(steps)));
        }
        work
    }

    fn work_left(&self) -> Option<u64> {
        Some(self.hunt.work_left())
    }

    fn bound_cheaply(&mut self, run: &mut Run) {
        self.prove_on_core(run, &[Step::Colouring]);
    }

    fn order(&self) -> usize {
        self.hunt.core().graph().order()
    }

    fn reduced(&self, _: &Run) -> Option<Reduced> {
        // One less than the hunt's floor keeps the best clique itself.
        let floor = self.hunt.best().len().saturating_sub(1);
        let vertices = core(self.graph, &self.rest, floor)
            .into_iter()
            .map(|v| v as usize);
        let opening = self.after_taking(vec![Step::Reduce(floor as u64), Step::Trivial]);
        Reduced::cliques(
            self.graph,
            vertices.collect(),
            1,
            self.taken().collect(),
            opening,
        )
    }
}
