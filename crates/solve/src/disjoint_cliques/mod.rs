//! The k disjoint cliques that cover the most vertices: guesses, and branch and price.

mod family;
mod guess;
mod pool;
mod pricing;
mod program;
pub(super) mod tree;

use planted_certify::Step;
use planted_model::{Graph, Groups};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::engine::graphs::core::{Core, every_vertex};
use crate::engine::graphs::searcher::{REDUCTION, Searcher};
use crate::engine::incumbent::Incumbent;
use crate::engine::view::FormView;
use crate::settings::Settings;
use crate::tuning::graphs::DIVE_ONE_IN;
use guess::{Guesses, covered};
use program::Program;
use tree::{Event, Tree};

const PRICES: &str = "branch and price";
/// The first guess ends after this many trials in a row that gain nothing, or after the work below.
const PATIENCE: usize = 8;
const FIRST_WORK: u64 = 500_000_000;
/// The iterations between two choices of a dive.
const DIVE_ITERATIONS: usize = 60;

pub(super) struct Disjoint<'a> {
    graph: &'a Graph,
    k: usize,
    /// The whole graph in smallest-last order.
    ordered: Core,
    guesses: Guesses,
    /// The work that guesses have done beyond what they were given.
    overspent: u64,
    /// Begun from the first answer.
    tree: Option<Tree<'a>>,
    is_stuck: bool,
    /// The root's program, on its way to whole shares.
    dive: Option<Program>,
    /// The work that dives have earned and not yet done.
    dive_credit: i64,
    rng: ChaCha8Rng,
}

impl<'a> Disjoint<'a> {
    /// `k` is at most the number of vertices.
    pub(super) fn new(graph: &'a Graph, k: usize, settings: &Settings) -> Self {
        let ordered = Core::new(graph, &every_vertex(graph), 0);
        Self {
            graph,
            k,
            guesses: Guesses::new(graph, &ordered, k, settings.seed),
            ordered,
            overspent: 0,
            tree: None,
            is_stuck: false,
            dive: None,
            dive_credit: 0,
            rng: ChaCha8Rng::seed_from_u64(settings.seed),
        }
    }

    /// Offers at most k cliques. The missing ones are single vertices, uncovered if there are any.
    fn offer(&self, best: &mut Incumbent, mut groups: Groups) -> bool {
        groups.retain(|group| !group.is_empty());
        let missing = self.k - groups.len();
        if missing > 0 {
            let mut taken = vec![false; self.graph.order()];
            groups.iter().flatten().for_each(|&v| taken[v] = true);
            let uncovered = (0..taken.len()).filter(|&v| !taken[v]);
            let spare = groups
                .iter_mut()
                .flat_map(|group| std::iter::from_fn(|| (group.len() > 1).then(|| group.pop())?));
            let singles: Groups = uncovered
                .chain(spare)
                .take(missing)
                .map(|v| vec![v])
                .collect();
            groups.extend(singles);
        }
        covered(&groups) as f64 > best.value() && best.offer(groups)
    }

    /// One trial of the local search. Returns its work, and whether it bettered the incumbent's answer.
    fn trial(&mut self, best: &mut Incumbent) -> (u64, bool) {
        let clock = best.run.clock;
        let work = self.guesses.trial(|| !clock.stopped());
        (work, self.offer(best, self.guesses.best()))
    }

    /// Solves the dive's program a little further, rounds it, and has it insist on one more clique.
    fn dive(&mut self, best: &mut Incumbent) -> Option<u64> {
        let tree = self.tree.as_ref()?;
        let begin = || Program::new(&tree.pool, tree.root.clone(), self.k);
        let mut program = self.dive.take().unwrap_or_else(begin);
        program.covering.run(DIVE_ITERATIONS);
        self.offer(best, program.rounded(&tree.pool));
        let work = (DIVE_ITERATIONS as u64 + 20) * program.covering.work();
        self.dive = program.insist(&mut self.rng).then_some(program);
        Some(work)
    }
}

impl Searcher for Disjoint<'_> {
    fn first_guess(&mut self, best: &mut Incumbent) {
        self.offer(best, self.guesses.best());
        let (mut spent, mut failures) = (0, 0);
        while best.is_open() && spent < FIRST_WORK && failures < PATIENCE {
            let (work, gained) = self.trial(best);
            spent += work;
            failures = if gained { 0 } else { failures + 1 };
        }
    }

    fn guess(&mut self, best: &mut Incumbent, work: u64) {
        while self.overspent < work && best.is_open() {
            self.overspent += self.trial(best).0;
        }
        self.overspent = self.overspent.saturating_sub(work);
    }

    fn search(&mut self, best: &mut Incumbent) -> Option<u64> {
        if self.is_stuck {
            return None;
        }
        let begin = || Tree::new(self.graph, best.groups(), best.run.settings.keep_proof);
        let tree = self.tree.get_or_insert_with(begin);
        let (work, event) = tree.advance(best.units() as usize, best.score() as usize, || {
            best.is_open()
        });
        match event {
            Some(Event::Rounded(groups)) => _ = self.offer(best, groups),
            Some(Event::Proved(bound, proof)) => best.accept(bound as f64, proof, PRICES),
            Some(Event::Stuck) => self.is_stuck = true,
            None => {}
        }
        self.dive_credit += (work / DIVE_ONE_IN) as i64;
        while self.dive_credit > 0 && best.is_open() {
            self.dive_credit -= self.dive(best)? as i64;
        }
        Some(work)
    }

    fn bound_cheaply(&mut self, best: &mut Incumbent) {
        best.prove_surely(vec![self.ordered.renaming(), Step::Colouring], REDUCTION);
    }

    fn order(&self) -> usize {
        self.graph.order()
    }

    fn view(&self, _: &Incumbent, most: usize) -> Option<FormView> {
        let all = || Vec::from_iter(0..self.order());
        (self.order() <= most)
            .then(|| FormView::cliques(self.graph, all(), self.k, Vec::new(), Vec::new()))
    }
}
