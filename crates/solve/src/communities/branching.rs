//! Branching on whether two items share a group.

use std::sync::atomic::{AtomicU64, Ordering};

use planted_certify::check::Stars;
use planted_certify::check::kernel::CommunityNode;
use planted_certify::stars::{Fractions, PairWeights, StarRelaxation};
use planted_certify::{Rejection, Step};

use super::groups_of;
use super::leiden::Leiden;
use super::rounds::{Rounds, target};
use crate::engine::best_first::{Bound, Bounded, Branching, Divided};
use crate::engine::run::Run;

/// An open subproblem. It is kept as the links that lead to it, which take less room.
pub(super) struct Fork {
    /// Each pair in the numbers of its own time, and whether it is apart.
    path: Vec<([usize; 2], bool)>,
    pair: [usize; 2],
    stars: Stars,
    solution: Fractions,
}

impl Fork {
    /// `None` if no pair is left to decide.
    pub(super) fn new(
        node: &CommunityNode,
        path: Vec<([usize; 2], bool)>,
        relaxation: &StarRelaxation,
        stars: Stars,
    ) -> Option<Self> {
        let pair = relaxation
            .most_doubtful()
            .or_else(|| node.attractions().next())?;
        Some(Self {
            path,
            pair,
            stars,
            solution: relaxation.fractions(0.0),
        })
    }
}

pub(super) struct Links<'a> {
    pub(super) root: &'a CommunityNode,
    pub(super) run: &'a Run<'a>,
    /// By how much a subproblem's bound may pass the best answer.
    pub(super) tolerance: f64,
    pub(super) work: AtomicU64,
}

impl Links<'_> {
    /// The subproblem at the end of `path`, and its item for each of the root's.
    fn follow(
        &self,
        path: &[([usize; 2], bool)],
    ) -> Result<(CommunityNode, Vec<usize>), Rejection> {
        let (mut node, mut items) = (self.root.clone(), Vec::from_iter(0..self.root.order()));
        for &(pair, is_apart) in path {
            node = node.linked(pair, is_apart)?;
            items
                .iter_mut()
                .for_each(|item| *item = renumbered(*item, pair, is_apart));
        }
        Ok((node, items))
    }

    fn bound(&self, parent: &Fork, is_apart: bool, value: f64) -> Result<Bounded<Fork>, Rejection> {
        let path = [&parent.path[..], &[(parent.pair, is_apart)]].concat();
        let (node, items) = self.follow(&path)?;
        let (weights, goal) = (PairWeights::from(&node), self.goal(value));
        let new =
            Vec::from_iter((0..=node.order()).map(|item| renumbered(item, parent.pair, is_apart)));
        let mut rounds = Rounds::new(StarRelaxation::resume(
            &weights,
            &parent.stars,
            &parent.solution,
            &new,
        ));
        let target = target(&node, goal);
        while rounds.next(&node, self.run) > target
            && rounds.share_left(4, target) < 0.85
            && rounds.has_time(self.run)
        {}
        self.work
            .fetch_add(rounds.relaxation.work, Ordering::Relaxed);
        let (stars, trivial) = (
            rounds.relaxation.stars(),
            Bound::new(node.prove(&Stars::default())?, Step::Trivial),
        );
        let bound = Rounds::prove(&node, stars.clone(), self.run)
            .filter(|it| it.score < trivial.score)
            .unwrap_or(trivial);
        let labels = rounds.rounded(
            &weights,
            &mut Leiden::new(path.len() as u64, self.run.clock),
        );
        let answer = groups_of(items.iter().map(|&item| labels[item]));
        let fork = (bound.score > goal)
            .then(|| Fork::new(&node, path, &rounds.relaxation, stars))
            .flatten();
        Ok(Bounded {
            bound,
            fork,
            answer: Some(answer),
        })
    }
}

/// The larger of two merged items takes the smaller one's number.
fn renumbered(item: usize, [i, j]: [usize; 2], is_apart: bool) -> usize {
    match item {
        _ if is_apart => item,
        _ if item == i.max(j) => i.min(j),
        _ => item - usize::from(item > i.max(j)),
    }
}

impl Branching for Links<'_> {
    type Fork = Fork;
    const METHOD: &'static str = "stars and branching";

    fn bytes(&self) -> [usize; 2] {
        [15, 400].map(|per_pair| per_pair * self.root.order().pow(2))
    }

    fn goal(&self, value: f64) -> f64 {
        value + self.tolerance
    }

    fn divide(&self, fork: Fork, value: f64) -> Result<Divided<Fork>, Rejection> {
        let (together, apart) = rayon::join(
            || self.bound(&fork, false, value),
            || self.bound(&fork, true, value),
        );
        Ok((
            Step::Link(fork.pair[0] as u32, fork.pair[1] as u32),
            vec![together?, apart?],
        ))
    }
}
