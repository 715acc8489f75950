//! Runs a list of steps. Bounds here are on a score that is maximised.

use std::borrow::Cow;

use planted_model::Instance;

use super::{BicliqueNode, CliqueNode, ClusterNode, Rejection, Step, outward, require};

/// The most subproblems that may wait for their proofs.
const MAX_PENDING: usize = 100_000;

/// What a step makes of a subproblem.
pub(super) enum Outcome<S> {
    /// Every answer scores at most the number, or is an answer of a child.
    Max(f64, Vec<S>),
    /// The best score is at most the sum of the children's.
    Sum(Vec<S>),
}

impl<S> Outcome<S> {
    pub(super) fn closed(bound: f64) -> Self {
        Self::Max(bound, Vec::new())
    }
}

/// A set of answers that steps can bound.
pub(super) trait Subproblem: Sized {
    /// Applies a step, or says why it does not apply.
    fn apply(self, step: &Step) -> Result<Outcome<Self>, Rejection>;
}

/// The bound on the score that `steps` prove for all of `instance`.
pub(super) fn run(instance: &Instance, steps: &[Step]) -> Result<f64, Rejection> {
    match instance {
        Instance::Cliques { graph, k } => run_on(CliqueNode::root(Cow::Borrowed(graph), *k), steps),
        Instance::Biclique { graph, min_sides } => {
            run_on(BicliqueNode::root(graph, *min_sides), steps)
        }
        Instance::Clustering(clustering) => run_on(ClusterNode::root(clustering), steps),
    }
}

pub(super) fn run_on(root: impl Subproblem, steps: &[Step]) -> Result<f64, Rejection> {
    let mut steps = steps.iter();
    let bound = subtree(root, &mut steps)?;
    require(steps.next().is_none(), "steps are left over")?;
    Ok(bound)
}

fn subtree<S: Subproblem>(root: S, steps: &mut std::slice::Iter<Step>) -> Result<f64, Rejection> {
    let mut pending = vec![root];
    let mut bound = f64::NEG_INFINITY;
    while let Some(subproblem) = pending.pop() {
        let step = steps
            .next()
            .ok_or(Rejection::Invalid("the steps end too soon"))?;
        let here = match subproblem.apply(step)? {
            // A part is never split again, so this recursion is one level deep.
            Outcome::Sum(parts) => {
                let bounds = parts.into_iter().map(|part| subtree(part, steps));
                outward::sum(bounds.collect::<Result<Vec<_>, _>>()?)
            }
            Outcome::Max(rest, children) => {
                pending.extend(children.into_iter().rev());
                require(
                    pending.len() <= MAX_PENDING,
                    "too many subproblems are open",
                )?;
                rest
            }
        };
        require(!here.is_nan(), "a bound is not a number")?;
        bound = bound.max(here);
    }
    Ok(bound)
}

pub(super) fn bound_from_score(instance: &Instance, score: f64) -> f64 {
    match instance {
        Instance::Clustering(clustering) => clustering.bound_from_score(score),
        _ if score > 0.0 => score,
        _ => 0.0,
    }
}

/// A bound together with its proof. Only the checker makes one.
#[derive(Clone, Debug)]
pub struct Proved {
    pub(super) score: f64,
    pub(super) steps: Vec<Step>,
    /// Names the subproblem that it is about: 0 for the whole instance.
    pub(super) subject: u64,
}

impl Proved {
    /// Checks `steps` as a proof about all of `instance`.
    pub fn check(instance: &Instance, steps: Vec<Step>) -> Result<Self, Rejection> {
        Ok(Self {
            score: run(instance, &steps)?,
            steps,
            subject: 0,
        })
    }

    /// The bound on what is maximised: vertices, edges, or a clustering's ⟨S, Y⟩.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The bound on the objective of the `instance` that it was checked on.
    ///
    /// # Panics
    /// If it is about a subproblem only.
    pub fn bound(&self, instance: &Instance) -> f64 {
        assert_eq!(self.subject, 0, "the proof is about a subproblem");
        bound_from_score(instance, self.score)
    }

    /// The proof.
    pub fn into_steps(self) -> Vec<Step> {
        self.steps
    }
}
