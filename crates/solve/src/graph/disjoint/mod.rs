//! The k disjoint cliques that cover the most vertices: guesses, covers, and branch and bound.

mod cover;
mod guess;
pub(super) mod tree;

use planted_certify::Step;
use planted_model::{Graph, Groups};

use super::core::{Core, every_vertex};
use super::searcher::{REDUCTION, Searcher, TREE};
use crate::incumbent::Incumbent;
use crate::proof::{Record, Transcript, after};
use crate::settings::Settings;
use crate::view::FormView;
use cover::Covers;
use guess::{Guesses, covered};
use tree::{Outcome, Tree};

const COVER: &str = "cover by single cliques";
/// The first guess ends after this many trials in a row that gain nothing, or after the work below.
const PATIENCE: usize = 8;
const FIRST_WORK: u64 = 500_000_000;

/// A tree, the steps that lead to its root, and its own steps.
struct GrowingTree {
    tree: Tree,
    opening: Record,
    transcript: Transcript,
}

pub(super) struct Disjoint<'a> {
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
    tree: Option<GrowingTree>,
    too_deep: bool,
}

impl<'a> Disjoint<'a> {
    /// `k` is at most the number of vertices.
    pub(super) fn new(graph: &'a Graph, k: usize, settings: &'a Settings) -> Self {
        let ordered = Core::new(graph, &every_vertex(graph), 0);
        Self {
            graph,
            k,
            guesses: Guesses::new(graph, &ordered, k, settings.seed),
            ordered,
            overspent: 0,
            covers: Covers::new(graph, settings),
            fitted: 0,
            tree: None,
            too_deep: false,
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

    /// Tries `clique` in place of the group that then has the fewest vertices of its own.
    fn swap_in(&self, best: &mut Incumbent, clique: &[usize]) {
        let mut groups = best.groups().clone();
        groups
            .iter_mut()
            .for_each(|group| group.retain(|v| !clique.contains(v)));
        if let Some(smallest) = groups.iter_mut().min_by_key(|group| group.len()) {
            *smallest = clique.to_vec();
        }
        self.offer(best, groups);
    }

    /// If k − 1 cliques cover at most u vertices, beating the answer takes cliques that are each
    /// larger than its value less u. So the tree is searched in that core.
    fn begin_tree(&self, value: usize, keep_proof: bool) -> GrowingTree {
        let cover = self.covers.best();
        let floor = cover.map_or(0, |cover| value.saturating_sub(cover.bound(self.k - 1)));
        let core = Core::new(self.graph, &every_vertex(self.graph), floor);
        let opening = match cover.filter(|_| floor > 0) {
            Some(cover) => after(vec![Step::Reduce(floor as u64)], cover.proof.clone()),
            None => Ok(Vec::new().into()),
        };
        GrowingTree {
            opening: opening.map(|opening| opening.then(vec![core.renaming()])),
            tree: Tree::new(core, self.k),
            transcript: Transcript::new(keep_proof),
        }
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
        let value = best.value() as usize;
        if self.fitted < value {
            self.covers.fit_to(best.groups());
            (self.fitted, self.tree) = (value, None);
        }
        if let Some((work, clique)) = self.covers.advance() {
            if let Some(clique) = clique {
                self.swap_in(best, &clique);
            }
            if let Some(cover) = self.covers.best() {
                best.accept(cover.bound(self.k) as f64, cover.proof.clone(), COVER);
            }
            return Some(work);
        }
        if self.too_deep {
            return None;
        }
        let keep_proof = best.run.settings.keep_proof;
        let mut growing = self
            .tree
            .take()
            .unwrap_or_else(|| self.begin_tree(value, keep_proof));
        let (work, outcome) = growing.tree.grow(value, &mut growing.transcript);
        match outcome {
            Outcome::Paused => self.tree = Some(growing),
            Outcome::Found(groups) => _ = self.offer(best, groups),
            Outcome::Finished => {
                let steps = growing.transcript.finish();
                let proof = growing.opening.and_then(|opening| Ok(opening.then(steps?)));
                best.accept(value as f64, proof, TREE);
            }
            Outcome::TooDeep => self.too_deep = true,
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
