//! The k disjoint cliques that cover the most vertices: guesses, covers, and branch and bound.

mod cover;
mod guess;
mod search;
pub(crate) mod tabu;

use planted_certify::Step;
use planted_model::{Graph, Groups};

use crate::clique::{Core, every_vertex};
use crate::graphs::{REDUCTION, Reduced, Searcher, Transcript, conclude};
use crate::run::Run;
use cover::Covers;
use guess::Guesses;
pub(crate) use search::{Outcome, Search};

const COVER: &str = "cover by single cliques";
/// The first guess ends after this many trials in a row that gain nothing, or after the work below.
const PATIENCE: usize = 8;
const FIRST_WORK: u64 = 500_000_000;

pub(crate) struct Disjoint<'a> {
    graph: &'a Graph,
    k: usize,
    /// The whole graph in smallest-last order.
    ordered: Core,
    guesses: Guesses,
    /// The work that guesses have done beyond what they were given.
    overspent: u64,
    covers: Covers<'a>,
    /// The value of the answer that the covers are fitted to.
    fitted: usize,
    /// The tree, once the covers have nothing more to give.
    tree: Option<(Search, Transcript)>,
    too_deep: bool,
}

impl<'a> Disjoint<'a> {
    /// `k` is at most the number of vertices.
    pub(crate) fn new(graph: &'a Graph, k: usize, seed: u64) -> Self {
        let ordered = Core::new(graph, &every_vertex(graph), 0);
        Self {
            graph,
            k,
            guesses: Guesses::new(graph, &ordered, k, seed),
            ordered,
            overspent: 0,
            covers: Covers::new(graph, seed),
            fitted: 0,
            tree: None,
            too_deep: false,
        }
    }

    /// Offers at most k cliques. The missing ones are single vertices, uncovered if there are any.
    fn offer(&self, run: &mut Run, mut groups: Groups) -> bool {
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
        covered(&groups) as f64 > run.value() && run.offer(groups)
    }

    /// One trial of the local search. Returns its work, and whether it bettered the run's answer.
    fn trial(&mut self, run: &mut Run) -> (u64, bool) {
        let clock = run.clock;
        let work = self.guesses.trial(|| !clock.stopped());
        (work, self.offer(run, self.guesses.best()))
    }

    /// Tries `clique` in place of the group that then has the fewest vertices of its own.
    fn swap_in(&self, run: &mut Run, clique: &[usize]) {
        let mut groups = run.groups().clone();
        groups
            .iter_mut()
            .for_each(|group| group.retain(|v| !clique.contains(v)));
        if let Some(smallest) = groups.iter_mut().min_by_key(|group| group.len()) {
            *smallest = clique.to_vec();
        }
        self.offer(run, groups);
    }

    /// If k − 1 cliques cover at most u vertices, beating the answer takes cliques that are each
    /// larger than its value less u. So the tree is searched in that core.
    fn plant_tree(&self, value: usize) -> (Search, Transcript) {
        let (floor, others) = match self.covers.best() {
            Some(cover) => (
                value.saturating_sub(cover.bound(self.k - 1)),
                cover.steps.clone(),
            ),
            None => (0, Vec::new()),
        };
        let core = Core::new(self.graph, &every_vertex(self.graph), floor);
        let transcript = Transcript::new(core.steps(others));
        (Search::new(core, self.k), transcript)
    }
}

impl Searcher for Disjoint<'_> {
    fn first_guess(&mut self, run: &mut Run) {
        self.offer(run, self.guesses.best());
        let (mut spent, mut failures) = (0, 0);
        while run.is_open() && spent < FIRST_WORK && failures < PATIENCE {
            let (work, gained) = self.trial(run);
            spent += work;
            failures = if gained { 0 } else { failures + 1 };
        }
    }

    fn guess(&mut self, run: &mut Run, work: u64) {
        while self.overspent < work && run.is_open() {
            self.overspent += self.trial(run).0;
        }
        self.overspent = self.overspent.saturating_sub(work);
    }

    fn search(&mut self, run: &mut Run) -> Option<u64> {
        let (value, clock) = (run.value() as usize, run.clock);
        if self.fitted < value {
            self.covers.fit_to(run.groups());
            (self.fitted, self.tree) = (value, None);
        }
        if let Some((work, clique)) = self.covers.advance(|| !clock.stopped()) {
            if let Some(clique) = clique {
                self.swap_in(run, &clique);
            }
            let better =
                |cover: &&cover::Cover| (cover.bound(self.k) as f64) < run.certified_score();
            if let Some(cover) = self.covers.best().filter(better) {
                run.prove(cover.steps.clone(), COVER);
            }
            return Some(work);
        }
        if self.too_deep {
            return None;
        }
        let (mut search, mut transcript) =
            self.tree.take().unwrap_or_else(|| self.plant_tree(value));
        let (work, outcome) = search.run(value, &mut transcript);
        match outcome {
            Outcome::Paused => self.tree = Some((search, transcript)),
            Outcome::Found(groups) => _ = self.offer(run, groups),
            Outcome::Finished => conclude(run, transcript.take()),
            Outcome::TooDeep => self.too_deep = true,
        }
        Some(work)
    }

    fn bound_cheaply(&mut self, run: &mut Run) {
        run.prove(
            [self.ordered.steps(Vec::new()), vec![Step::Colouring]].concat(),
            REDUCTION,
        );
    }

    fn order(&self) -> usize {
        self.graph.order()
    }

    fn reduced(&self, _: &Run) -> Option<Reduced> {
        Reduced::cliques(
            self.graph,
            Vec::from_iter(0..self.order()),
            self.k,
            Vec::new(),
            Vec::new(),
        )
    }
}

fn covered(groups: &Groups) -> usize {
    groups.iter().map(Vec::len).sum()
}
