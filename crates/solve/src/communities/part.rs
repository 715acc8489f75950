//! A set of items that nothing outside attracts, with an answer and a bound of its own.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use planted_certify::Step;
use planted_certify::check::Stars;
use planted_certify::check::kernel::CommunityNode;
use planted_certify::stars::{PairWeights, StarRelaxation, Ties};

use super::branching::{Fork, Links};
use super::evolve::descent_work;
use super::groups_of;
use super::leiden::{Leiden, compact};
use super::rounds::{METHOD, Rounds, target};
use crate::engine::best_first::{Bound, Branching, Tree};
use crate::engine::run::Run;

/// A larger part gains nothing by branching, nor by the semidefinite term.
const MOST_BRANCHED: usize = 1000;
const MOST_HUBS: usize = 450;
/// The semidefinite term is tried only while the gap is this share of the bound.
const WIDE_GAP: f64 = 0.004;
/// The work for better answers, as a share of that for the bound.
const SEARCH_SHARE: f64 = 0.3;
/// Once the bound is final, the search ends after so many turns that found nothing.
const PATIENCE: u32 = 4;
/// The rounds over which progress is judged.
const SPAN: usize = 8;

enum Stage {
    Fresh,
    /// With the round from which the semidefinite term was tried.
    Root(Box<Rounds>, Option<usize>),
    Tree(Box<Tree<Fork>>),
    Done,
}

pub(super) struct Part<'a> {
    run: &'a Run<'a>,
    node: CommunityNode,
    weights: Arc<PairWeights>,
    search: Leiden<'a>,
    /// The turns that found no better answer since the bound became final.
    idle_turns: u32,
    stage: Stage,
    pub(super) labels: Vec<u32>,
    pub(super) value: f64,
    pub(super) bound: Bound,
    pub(super) method: &'static str,
}

impl<'a> Part<'a> {
    /// With a first answer, and the trivial bound.
    pub(super) fn new(node: CommunityNode, run: &'a Run<'a>) -> Self {
        let (weights, mut search) = (
            PairWeights::from(&node),
            Leiden::new(run.settings.seed, run.clock),
        );
        let trivial = || node.prove(&Stars::default()).unwrap_or(f64::INFINITY);
        let (labels, trivial) = rayon::join(|| search.first(&weights), trivial);
        let (value, bound) = (score(&node, &labels), Bound::new(trivial, Step::Trivial));
        Self {
            run,
            node,
            weights: weights.into(),
            search,
            idle_turns: 0,
            stage: Stage::Fresh,
            labels,
            value,
            bound,
            method: "trivial bound",
        }
    }

    pub(super) fn gap(&self) -> f64 {
        (self.bound.score - self.value - 1e-12 * self.bound.score.abs()).max(0.0)
    }

    pub(super) fn can_advance(&self) -> bool {
        self.gap() > 0.0 && (!matches!(self.stage, Stage::Done) || self.idle_turns < PATIENCE)
    }

    pub(super) fn has_branched(&self) -> bool {
        self.method == Links::METHOD
    }

    /// Recombines its answer with one from elsewhere.
    pub(super) fn learn(&mut self, labels: impl Iterator<Item = u32>) {
        let mut names = HashMap::new();
        let labels = (0..)
            .zip(labels)
            .map(|(item, label)| *names.entry(label).or_insert(item));
        self.recombine(labels.collect());
    }

    fn recombine(&mut self, labels: Vec<u32>) {
        let labels = self
            .search
            .recombine(&self.weights, &[self.labels.clone(), labels], 0);
        self.offer(labels);
    }

    fn offer(&mut self, labels: Vec<u32>) {
        let value = score(&self.node, &labels);
        if value >= self.value {
            (self.labels, self.value) = (labels, value);
        }
    }

    fn accept(&mut self, bound: Option<Bound>, method: &'static str) {
        if let Some(bound) = bound.filter(|bound| bound.score < self.bound.score) {
            (self.bound, self.method) = (bound, method);
        }
    }

    /// Spends about so much `work`, or less once the gap is within `tolerance`.
    pub(super) fn advance(&mut self, work: u64, tolerance: f64) {
        let (mut labels, mut search) = (self.labels.clone(), self.search.offspring(1).remove(0));
        let (weights, effort) = (
            Arc::clone(&self.weights),
            (SEARCH_SHARE * work as f64) as u64,
        );
        // The bound leaves a core idle now and then.
        rayon::join(
            || {
                self.stage = match std::mem::replace(&mut self.stage, Stage::Done) {
                    Stage::Fresh => {
                        let relaxation =
                            StarRelaxation::new(&self.weights, self.neighbourly_order());
                        self.relax(Rounds::new(relaxation).into(), None, work, tolerance)
                    }
                    Stage::Root(rounds, tried) => self.relax(rounds, tried, work, tolerance),
                    Stage::Tree(tree) => self.branch(tree, work, tolerance),
                    Stage::Done => Stage::Done,
                }
            },
            || {
                search.evolve(
                    &weights,
                    &mut labels,
                    effort.min(20_000 * descent_work(&weights)),
                )
            },
        );
        let before = self.value;
        self.recombine(labels);
        let is_idle =
            matches!(self.stage, Stage::Done) && self.value <= before + 1e-12 * before.abs();
        self.idle_turns = if is_idle { self.idle_turns + 1 } else { 0 };
    }

    /// The items group by group, each group after those that it has most ties with.
    fn neighbourly_order(&self) -> Vec<u32> {
        let mut labels = self.labels.clone();
        let count = compact(&mut labels, self.node.order());
        let (mut groups, coarse) = (
            groups_of(labels.iter().copied()),
            self.weights.merged(&labels, count),
        );
        if count <= 2000 {
            let (mut ties, mut left, mut sorted) =
                (Ties::new(count), Vec::from_iter(0..count), Vec::new());
            while let Some(place) = (0..left.len()).max_by(|&a, &b| {
                let pull = |group: usize| ties.get(group as u32) / groups[group].len() as f32;
                pull(left[a]).total_cmp(&pull(left[b]))
            }) {
                let next = left.swap_remove(place);
                coarse
                    .row(next)
                    .iter()
                    .for_each(|&(group, a)| ties.add(group, a));
                sorted.push(groups[next].clone());
            }
            groups = sorted;
        }
        groups
            .into_iter()
            .flatten()
            .map(|item| item as u32)
            .collect()
    }

    /// Rounds at the root. When they slow down, the semidefinite term is tried, and kept if it pays.
    fn relax(
        &mut self,
        mut rounds: Box<Rounds>,
        mut tried: Option<usize>,
        work: u64,
        tolerance: f64,
    ) -> Stage {
        // A turn is long beside the check that ends it.
        let until = rounds.relaxation.work + work.max(8 * rounds.check_time().as_nanos() as u64);
        let (target, is_small, mut is_stalled) = (
            target(&self.node, self.value + tolerance),
            self.node.order() <= MOST_BRANCHED,
            false,
        );
        while !is_stalled && rounds.relaxation.work < until && rounds.has_time(self.run) {
            let bound = rounds.next(&self.node, self.run);
            let (left, age) = (
                rounds.share_left(SPAN, target),
                tried.map(|round| rounds.count() - round),
            );
            match age {
                _ if bound <= target => {
                    // A goal that only the checker's rounding misses, again and again, is out of reach.
                    is_stalled = rounds.share_left(2, target) == 1.0;
                    break;
                }
                None if is_small && bound - target > WIDE_GAP * bound && left > 0.75 => {
                    rounds.relaxation.choose_hubs(MOST_HUBS);
                    tried = Some(rounds.count());
                }
                Some(SPAN) if left > 0.8 => rounds.relaxation.choose_hubs(0),
                Some(..=SPAN) => {}
                _ => {
                    is_stalled =
                        rounds.share_left(2 * SPAN, target) > if is_small { 0.95 } else { 0.999 }
                }
            }
            if rounds.count().is_multiple_of(SPAN / 2) && left > if is_small { 0.6 } else { 0.9 } {
                rounds.relaxation.widen();
            }
        }
        let stars = rounds.relaxation.stars();
        let fork = (is_stalled && is_small)
            .then(|| Fork::new(&self.node, Vec::new(), &rounds.relaxation, stars.clone()));
        self.accept(Rounds::prove(&self.node, stars, self.run), METHOD);
        if self.gap() > tolerance && !self.run.clock.stopped() {
            let rounded = rounds.rounded(&self.weights, &mut self.search);
            self.recombine(rounded);
        }
        match fork.flatten() {
            Some(fork) => Stage::Tree(Tree::new(fork, self.bound.score).into()),
            None if is_stalled || !rounds.has_time(self.run) => Stage::Done,
            None => Stage::Root(rounds, tried),
        }
    }

    fn branch(&mut self, mut tree: Box<Tree<Fork>>, work: u64, tolerance: f64) -> Stage {
        let (root, mut can_grow) = (self.node.clone(), true);
        let mut links = Links {
            root: &root,
            run: self.run,
            tolerance,
            work: AtomicU64::new(0),
        };
        while can_grow && *links.work.get_mut() < work && !self.run.clock.stopped() {
            let answers = tree.grow(&links, self.value, self.run);
            can_grow = answers.is_some();
            for groups in answers.into_iter().flatten() {
                let labels = planted_model::labels(&groups, root.order())
                    .into_iter()
                    .flatten();
                self.offer(labels.map(|label| label as u32).collect());
            }
        }
        self.accept(Some(tree.bound()), Links::METHOD);
        if can_grow || self.gap() <= tolerance {
            Stage::Tree(tree)
        } else {
            Stage::Done
        }
    }
}

/// The score of an answer in double precision; −∞ if it breaks a link.
fn score(node: &CommunityNode, labels: &[u32]) -> f64 {
    let shares = |[i, j]: &[u32; 2]| labels[*i as usize] == labels[*j as usize];
    let edges = node.edges().iter().filter(|edge| shares(&edge.0));
    let (mut sum, mut totals) = (
        edges.map(|edge| edge.1.estimate()).sum::<f64>(),
        vec![[0.0; 2]; labels.len()],
    );
    for (&label, mass) in labels.iter().zip(node.masses()) {
        let ([p, q], total) = (mass.map(|it| it.estimate()), &mut totals[label as usize]);
        (sum, *total) = (
            sum - PairWeights::chance([p, q], *total),
            [total[0] + p, total[1] + q],
        );
    }
    if node.apart().iter().any(shares) {
        f64::NEG_INFINITY
    } else {
        sum
    }
}
