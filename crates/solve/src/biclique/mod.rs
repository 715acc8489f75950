//! The biclique with the most edges: guesses, and branch and bound.

mod guess;
mod search;

use planted_certify::Step;
use planted_certify::check::BicliqueNode;
use planted_model::Bipartite;

use crate::graphs::{REDUCTION, Reduced, Searcher, Transcript, conclude};
use crate::run::Run;
use guess::Guesses;
pub(crate) use search::Search;

/// The first guess tries this many seeds on each side, unless they take more than the work below.
const FIRST_SEEDS: usize = 6;
const FIRST_WORK: u64 = 200_000_000;
/// The work of one call of the search.
const QUANTUM: u64 = 1_000_000;

/// The best left and right vertices so far.
#[derive(Default)]
pub(crate) struct Best([Vec<u32>; 2]);

impl Best {
    pub(crate) fn edges(&self) -> usize {
        self.0[0].len() * self.0[1].len()
    }

    fn offer(&mut self, sides: [Vec<u32>; 2]) {
        if sides[0].len() * sides[1].len() > self.edges() {
            self.0 = sides;
        }
    }
}

pub(crate) struct Biclique<'a> {
    graph: &'a Bipartite,
    root: BicliqueNode<'a>,
    best: Best,
    guesses: Guesses<'a>,
    /// The work that guesses have done beyond what they were given.
    overspent: u64,
    search: Search<'a>,
    transcript: Transcript,
    /// The vertices left by the first reduction.
    order: usize,
}

impl<'a> Biclique<'a> {
    pub(crate) fn new(graph: &'a Bipartite, minimum: [usize; 2]) -> Self {
        let root = BicliqueNode::root(graph, minimum);
        Self {
            graph,
            best: Best::default(),
            guesses: Guesses::new(graph, minimum),
            overspent: 0,
            search: Search::new(root.clone(), minimum),
            root,
            transcript: Transcript::new(Vec::new()),
            order: graph.left() + graph.right(),
        }
    }

    /// Gives the better of the run's and this biclique to the other.
    fn exchange(&mut self, run: &mut Run) {
        if self.best.edges() as f64 > run.value() {
            let sides = self.best.0.iter();
            run.offer(
                sides
                    .map(|side| side.iter().map(|&v| v as usize).collect())
                    .collect(),
            );
        } else if (self.best.edges() as f64) < run.value() {
            self.best
                .offer([0, 1].map(|side| run.groups()[side].iter().map(|&v| v as u32).collect()));
        }
    }

    /// The items that a biclique of more than `floor` edges can have.
    fn items(&self, floor: usize) -> Option<[Vec<usize>; 2]> {
        let mut node = self.root.clone();
        node.reduce(floor).map(|_| node.items())
    }
}

impl Searcher for Biclique<'_> {
    fn first_guess(&mut self, run: &mut Run) {
        let mut spent = 0;
        for _ in 0..FIRST_SEEDS {
            spent += self.guesses.advance(&mut self.best).unwrap_or(0);
            if spent > FIRST_WORK || run.clock.stopped() {
                break;
            }
        }
        self.exchange(run);
        self.order = self
            .items(self.best.edges())
            .map_or(0, |[left, right]| left.len() + right.len());
    }

    fn guess(&mut self, run: &mut Run, work: u64) {
        while self.overspent < work {
            self.overspent += self.guesses.advance(&mut self.best).unwrap_or(work);
        }
        self.overspent -= work;
        self.exchange(run);
    }

    fn search(&mut self, run: &mut Run) -> Option<u64> {
        self.exchange(run);
        let before = self.search.spent();
        while self.search.spent() - before < QUANTUM {
            let Some(step) = self.search.advance(&mut self.best) else {
                self.exchange(run);
                if !self.search.is_abandoned() {
                    conclude(run, self.transcript.take());
                }
                return None;
            };
            self.transcript.push(step);
        }
        self.exchange(run);
        Some(self.search.spent() - before)
    }

    fn bound_cheaply(&mut self, run: &mut Run) {
        let floor = self.best.edges();
        let rest = self.items(floor).map(|_| Step::Trivial);
        run.prove(
            [Step::Reduce(floor as u64)]
                .into_iter()
                .chain(rest)
                .collect(),
            REDUCTION,
        );
    }

    fn order(&self) -> usize {
        self.order
    }

    fn reduced(&self, run: &Run) -> Option<Reduced> {
        // One less than the best keeps the best biclique itself.
        let floor = (run.value() as usize).saturating_sub(1);
        Reduced::biclique(
            self.graph,
            self.items(floor)?,
            vec![Step::Reduce(floor as u64)],
        )
    }
}
