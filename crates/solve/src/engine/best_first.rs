//! Branch and bound that divides the leaves with the weakest bounds first.

use planted_certify::{Proof, Rejection, Step};
use planted_linalg::BlasThreads;
use planted_model::Groups;
use rayon::prelude::*;

use super::incumbent::Incumbent;
use super::run::Run;

/// The tree stops growing when its leaves hold about this many bytes.
const MAX_STORED: usize = 1_000_000_000;

/// A way to divide subproblems, and to bound the parts.
pub(crate) trait Branching: Sync {
    /// A subproblem with where to branch, and what its children start from.
    type Fork: Send + Sync;
    const METHOD: &'static str;
    /// The most leaves divided at once. It does not follow the threads, so neither does the answer.
    const BATCH: usize = 8;

    /// The bytes that a leaf keeps, and those that bounding one takes meanwhile.
    fn bytes(&self) -> [usize; 2];
    /// The score up to which a subproblem holds nothing that beats `value` by more than the gap.
    fn goal(&self, value: f64) -> f64;
    /// The step that divides it, and its children in order. `value` is the one to beat.
    fn divide(&self, fork: Self::Fork, value: f64) -> Result<Divided<Self::Fork>, Rejection>;
}

pub(crate) type Divided<Fork> = (Step, Vec<Bounded<Fork>>);

/// A bound on a subproblem's score that the checker has accepted, with its steps.
#[derive(Clone)]
pub(crate) struct Bound {
    pub(crate) score: f64,
    pub(crate) proof: Proof,
}

impl Bound {
    pub(crate) fn new(score: f64, step: Step) -> Self {
        let proof = vec![step].into();
        Self { score, proof }
    }
}

/// What became of a subproblem.
pub(crate) struct Bounded<Fork> {
    pub(crate) bound: Bound,
    /// Where to go on, if a gap is left.
    pub(crate) fork: Option<Fork>,
    /// An answer that may beat the value.
    pub(crate) answer: Option<Groups>,
}

pub(crate) struct Tree<Fork> {
    own: Bound,
    /// The least of its own bound and its ancestors'.
    score: f64,
    fork: Option<Fork>,
    children: Option<(Step, Vec<Self>)>,
}

impl<Fork: Send> Tree<Fork> {
    /// The root's own proof of its `score` stays with the caller.
    pub(crate) fn new(fork: Fork, score: f64) -> Self {
        Self::leaf(Bound::new(f64::INFINITY, Step::Trivial), score, Some(fork))
    }

    fn leaf(own: Bound, above: f64, fork: Option<Fork>) -> Self {
        Self {
            score: own.score.min(above),
            own,
            fork,
            children: None,
        }
    }

    fn leaves<'b>(&'b mut self, leaves: &mut Vec<&'b mut Self>) {
        match self.children {
            None => leaves.push(self),
            Some((_, ref mut all)) => all.iter_mut().for_each(|child| child.leaves(leaves)),
        }
    }

    /// The better of the node's own bound and that of its children.
    pub(crate) fn bound(&self) -> Bound {
        let Some((step, children)) = &self.children else {
            return self.own.clone();
        };
        let mut all = Bound::new(f64::NEG_INFINITY, step.clone());
        for Bound { score, proof } in children.iter().map(Self::bound) {
            (all.score, all.proof) = (all.score.max(score), all.proof.then(proof));
        }
        match all.score < self.own.score {
            true => all,
            false => self.own.clone(),
        }
    }

    /// Bounds the children of a leaf, and returns the answers that they found.
    fn divide(
        &mut self,
        rule: &impl Branching<Fork = Fork>,
        value: f64,
    ) -> Result<Vec<Groups>, Rejection> {
        let fork = self.fork.take().expect("only forks are divided");
        let (step, parts) = rule.divide(fork, value)?;
        let child = |it: Bounded<Fork>| (Self::leaf(it.bound, self.score, it.fork), it.answer);
        let (children, answers): (_, Vec<_>) = parts.into_iter().map(child).unzip();
        self.children = Some((step, children));
        Ok(answers.into_iter().flatten().collect())
    }

    /// Divides the weakest leaves, and returns the answers that were found; or nothing, if none can be divided.
    pub(crate) fn grow<B: Branching<Fork = Fork>>(
        &mut self,
        rule: &B,
        value: f64,
        run: &Run,
    ) -> Option<Vec<Groups>> {
        let (mut leaves, goal, [kept, working]) = (Vec::new(), rule.goal(value), rule.bytes());
        self.leaves(&mut leaves);
        let is_full = leaves.len() * (kept + 8000) > MAX_STORED;
        leaves.retain(|leaf| leaf.fork.is_some() && leaf.score > goal);
        leaves.sort_by(|a, b| b.score.total_cmp(&a.score));
        leaves.truncate((leaves.len() / 2).clamp(1, B::BATCH));
        // Each thread may hold two solvers.
        let solvers = 2 * leaves.len().min(rayon::current_num_threads());
        let bytes = 2 * leaves.len() * kept + solvers * working;
        if is_full || leaves.is_empty() || !run.has_memory("further branching", bytes) {
            return None;
        }
        let divided: Vec<_> = leaves
            .into_par_iter()
            .map(|leaf| leaf.divide(rule, value))
            .collect();
        let answers = |divided: Result<_, _>| {
            divided
                .inspect_err(|rejection| run.refused(B::METHOD, rejection))
                .ok()
        };
        Some(divided.into_iter().filter_map(answers).flatten().collect())
    }
}

/// Divides the whole instance, from the root's `fork`, until the gap closes, a limit is reached or that no longer `gains`.
pub(crate) fn search<B: Branching>(
    rule: &B,
    fork: B::Fork,
    gains: impl Fn(&Incumbent) -> bool,
    best: &mut Incumbent,
) {
    let (_threads, mut tree) = (BlasThreads::limit(1), Tree::new(fork, best.score()));
    while best.is_open()
        && gains(best)
        && let Some(answers) = tree.grow(rule, best.value(), best.run)
    {
        answers
            .into_iter()
            .for_each(|groups| _ = best.offer(groups));
        let Bound { score, proof } = tree.bound();
        best.accept(score, Ok(proof), B::METHOD);
        best.review(1.0);
    }
}
