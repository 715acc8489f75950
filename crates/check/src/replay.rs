//! Takes the steps of a proof tree in preorder, and keeps only the subproblems that are open.
//!
//! Bounds here are from above, on a *score*: vertices, edges, or a clustering's ⟨S, Y⟩. A subproblem
//! with no answer has the bound −∞.

use std::borrow::Borrow;

use planted_model::{Interval, float_mode};
use rayon::prelude::*;

use crate::budget::{Held, Meter};
use crate::rejection::{Rejection, require};
use crate::steps::Step;

/// Each split within a part of another is a level of recursion.
const MAX_NESTED_SPLITS: usize = 4;
/// Searches wait until they cost this much together, and then run side by side.
const BATCH_COST: usize = 4_000_000;

/// What a step makes of a subproblem.
pub(crate) enum Outcome<'a, S> {
    /// Every answer scores at most the number, or at most the best answer of some child.
    Max(f64, Vec<S>),
    /// The best score is at most the sum of the children's, which are made one at a time.
    Sum(Box<dyn Iterator<Item = S> + 'a>),
    /// Every answer scores at most the number, provided that the search succeeds.
    Searched(f64, Deferred<'a>),
}

impl<'a, S: 'a> Outcome<'a, S> {
    pub(crate) fn closed(bound: f64) -> Self {
        Self::Max(bound, Vec::new())
    }

    pub(crate) fn children(children: Vec<S>) -> Self {
        Self::Max(f64::NEG_INFINITY, children)
    }

    /// The same, with each child in another guise.
    pub(crate) fn map<T: 'a>(self, guise: fn(S) -> T) -> Outcome<'a, T> {
        match self {
            Self::Max(bound, children) => {
                Outcome::Max(bound, children.into_iter().map(guise).collect())
            }
            Self::Sum(parts) => Outcome::Sum(Box::new(parts.map(guise))),
            Self::Searched(bound, search) => Outcome::Searched(bound, search),
        }
    }
}

/// A search that a step leaves to the checker.
pub(crate) struct Deferred<'a> {
    /// Its branchings, and something for the memory that it holds.
    pub(crate) cost: usize,
    pub(crate) run: Box<dyn FnOnce() -> Result<(), Rejection> + Send + 'a>,
}

/// A set of answers that steps can bound.
pub(crate) trait Subproblem<'a>: Sized + 'a {
    /// Applies the step's rule, or says why it does not apply.
    fn apply(self, step: &Step, meter: &Meter) -> Result<Outcome<'a, Self>, Rejection>;
    /// About how much memory it holds, but for what it shares, which is [`Held`] by itself.
    fn bytes(&self) -> usize;
}

/// The bound that `steps` prove for `root`.
pub(crate) fn replay<'a>(
    root: impl Subproblem<'a>,
    steps: impl IntoIterator<Item = Result<impl Borrow<Step>, Rejection>>,
    mut meter: Meter,
) -> Result<f64, Rejection> {
    if !float_mode::is_ieee() {
        return Err(Rejection::FloatMode);
    }
    meter.fit_to_root(root.bytes());
    let mut replay = Replay {
        steps: steps.into_iter(),
        meter,
        searches: Vec::new(),
        cost: 0,
    };
    let bound = replay.subtree(root, 0)?;
    replay.run_searches()?;
    require(
        replay.steps.next().transpose()?.is_none(),
        "steps are left over",
    )?;
    Ok(bound)
}

struct Replay<'a, I> {
    steps: I,
    meter: Meter,
    searches: Vec<Held<Deferred<'a>>>,
    cost: usize,
}

impl<'a, B: Borrow<Step>, I: Iterator<Item = Result<B, Rejection>>> Replay<'a, I> {
    fn subtree<S: Subproblem<'a>>(&mut self, root: S, splits: usize) -> Result<f64, Rejection> {
        let mut open = vec![self.hold(root)?];
        let mut bound = f64::NEG_INFINITY;
        while let Some(Held(subproblem, charge)) = open.pop() {
            let step = self
                .steps
                .next()
                .ok_or(Rejection::Invalid("the steps end too soon"))??;
            let here = match subproblem.apply(step.borrow(), &self.meter)? {
                Outcome::Max(rest, children) => {
                    drop(charge);
                    for child in children.into_iter().rev() {
                        open.push(self.hold(child)?);
                    }
                    rest
                }
                Outcome::Sum(parts) => {
                    require(splits < MAX_NESTED_SPLITS, "splits nest too deeply")?;
                    let bounds = parts.map(|part| self.subtree(part, splits + 1).map(Interval::of));
                    bounds.sum::<Result<Interval, _>>()?.high()
                }
                Outcome::Searched(bound, search) => {
                    self.cost += search.cost;
                    self.searches.push(Held(search, charge));
                    if self.cost >= BATCH_COST || self.meter.is_half_full() {
                        self.run_searches()?;
                    }
                    bound
                }
            };
            require(here < f64::INFINITY, "a bound overflows")?;
            bound = bound.max(here);
        }
        Ok(bound)
    }

    fn hold<S: Subproblem<'a>>(&self, subproblem: S) -> Result<Held<S>, Rejection> {
        // The list of open subproblems has room for up to twice as many.
        let bytes = 2 * size_of::<Held<S>>() + subproblem.bytes();
        self.meter.allow(bytes as f64)?;
        self.meter.hold(bytes, subproblem)
    }

    fn run_searches(&mut self) -> Result<(), Rejection> {
        self.cost = 0;
        self.searches
            .par_drain(..)
            .try_for_each(|search| (search.0.run)())
    }
}
