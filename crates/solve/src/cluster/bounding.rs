//! Bounds one subproblem: first-order iterations, with rounds of cutting planes while they pay.

use std::sync::Arc;

use planted_certify::check::{ClusterNode, Form};
use planted_certify::{Proved, Step};
use planted_model::ndarray::Array2;
use planted_model::{Clustering, Groups};
use planted_relax::{Relaxed, Seed, most_fractional_pair, relaxation, round};

use super::guess::Guesser;
use super::score_of;
use crate::run::{Clock, Run};
use crate::stages::{CONVERGED, FIRST_ORDER};

/// Iterations between two bounds. Cuts that come often beat a solver that converges between them.
const ROUND: usize = 40;
/// The most cuts that a round adds, for each item.
const CUTS_PER_ITEM: usize = 16;
/// From this residual on, X is close enough to show which cuts it needs.
const CUTTING_RESIDUAL: f64 = 0.03;

/// From this many items on, one last bound would overrun a time limit noticeably.
const SLOW_ORDER: usize = 1200;

/// The score of the best answer, and the bound at which a subproblem holds none that is better by
/// more than the gap tolerance.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    score: f64,
    tolerance: f64,
    /// The size of the answer's value, which the tolerance is relative to.
    scale: f64,
}

impl Goal {
    pub(super) fn new(clustering: &Clustering, value: f64, tolerance: f64) -> Self {
        Self {
            score: score_of(clustering, value),
            tolerance,
            scale: value.abs(),
        }
    }

    pub(super) fn of(clustering: &Clustering, run: &Run) -> Self {
        Self::new(clustering, run.value(), run.settings.gap)
    }

    /// A little under the tolerance, which also has to cover the value's own rounding.
    pub(super) fn bound(self) -> f64 {
        self.score + 0.99 * self.tolerance * self.scale
    }

    /// What multipliers that are tight at the answer may add to its score, to absorb their errors.
    pub(super) fn allowance(self) -> f64 {
        (self.tolerance / 4.0).min(1e-9) * self.scale
    }
}

/// Where to branch, and the iterate that both children start from.
pub(super) struct Fork {
    pub(super) pair: (usize, usize),
    pub(super) seed: Arc<Seed>,
}

/// What is known about a subproblem.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) proved: Option<Proved>,
    /// An answer of the instance that beats the goal's.
    pub(super) better: Option<Groups>,
    /// Present if a gap is left that branching could close.
    pub(super) fork: Option<Fork>,
    /// The last iterate.
    pub(super) x: Option<Array2<f64>>,
    with_cuts: bool,
}

impl Outcome {
    /// Hands what is known about the whole instance to the run.
    pub(super) fn publish(&self, run: &mut Run) {
        if let Some(groups) = &self.better {
            run.offer(groups.clone());
        }
        if let Some(proved) = self
            .proved
            .as_ref()
            .filter(|proved| proved.score() < run.certified_score())
        {
            run.accept(
                proved.clone(),
                if self.with_cuts {
                    "cutting planes"
                } else {
                    FIRST_ORDER
                },
            );
        }
    }

    fn score(&self) -> f64 {
        self.proved.as_ref().map_or(f64::INFINITY, Proved::score)
    }
}

pub(super) struct Bounder<'a> {
    pub(super) clustering: &'a Clustering<'a>,
    /// Improves roundings into answers; `None` where subproblems are only parts of the items.
    pub(super) guesser: Option<&'a Guesser<'a>>,
    pub(super) clock: Clock<'a>,
    pub(super) max_iterations: usize,
}

impl Bounder<'_> {
    /// Works on `node` until it meets `goal` or stops gaining, and shows each round to `watch`.
    /// A child starts from its parent's fork, merged if it is the first child.
    pub(super) fn bound(
        &self,
        node: &ClusterNode,
        start: Option<(&Fork, bool)>,
        mut goal: Goal,
        mut watch: impl FnMut(&Outcome),
    ) -> Outcome {
        let mut outcome = Outcome {
            proved: node.check(vec![Step::Trivial]).ok(),
            ..Outcome::default()
        };
        let Ok(form) = node.form() else {
            return outcome;
        };
        if form.order() <= form.k() {
            let alone = (0..form.order()).map(|item| vec![item]).collect();
            self.improve(node, alone, &mut goal, &mut outcome);
            return outcome;
        }
        let mut relaxed = begin(&form, start);
        let mut pace = Pace::default();
        let mut cutting = start.is_some();
        while outcome.score() > goal.bound()
            && relaxed.solver.iterations() < self.max_iterations
            && !self.clock.stopped()
        {
            let Ok(converged) = relaxed
                .solver
                .run(CONVERGED, ROUND, || self.clock.stopped())
            else {
                break;
            };
            if self.clock.stopped()
                && form.order() > SLOW_ORDER
                && relaxed.solver.iterations() > ROUND
            {
                break;
            }
            self.improve(
                node,
                round(&form, relaxed.solver.x()),
                &mut goal,
                &mut outcome,
            );
            let multipliers = relaxed
                .multipliers()
                .filter(|multipliers| form.promise(multipliers) < outcome.score());
            if let Some(multipliers) = multipliers {
                let with_cuts = !multipliers.cuts.is_empty();
                if let Ok(proved) = node.check(vec![Step::Spectral(multipliers.into())]) {
                    (outcome.proved, outcome.with_cuts) = (Some(proved), with_cuts);
                }
            }
            watch(&outcome);
            let gap = outcome.score() - goal.bound();
            if gap <= 0.0 || self.clock.stopped() {
                break;
            }
            // What the iterate's own value leaves of the gap is the relaxation's, not the solver's.
            let inherent = (relaxed.solver.objective() - goal.bound()) / gap;
            cutting |=
                converged || (inherent > 0.0 && relaxed.solver.residual() < CUTTING_RESIDUAL);
            let added = if cutting {
                relaxed.add_cuts(CUTS_PER_ITEM * form.order())
            } else {
                0
            };
            if (converged && added == 0) || pace.stalls(gap, inherent) {
                let pair = most_fractional_pair(&form, relaxed.solver.x());
                outcome.fork = pair.map(|pair| Fork {
                    pair,
                    seed: Arc::new(relaxed.seed()),
                });
                break;
            }
        }
        outcome.x = Some(relaxed.solver.x().to_owned());
        outcome
    }

    /// Polishes groups of the subproblem's items, and keeps them if they beat the goal's answer.
    fn improve(&self, node: &ClusterNode, groups: Groups, goal: &mut Goal, outcome: &mut Outcome) {
        let Some(guesser) = self.guesser.filter(|_| groups.len() == self.clustering.k()) else {
            return;
        };
        let members = |group: &Vec<usize>| {
            let inside = node
                .members()
                .iter()
                .filter(|(_, item)| group.binary_search(item).is_ok());
            inside.map(|&(member, _)| member).collect()
        };
        let groups = guesser.polish(&groups.iter().map(members).collect::<Groups>());
        let Ok(value) = self.clustering.value(&groups) else {
            return;
        };
        let raised = Goal::new(self.clustering, value.estimate, goal.tolerance);
        if raised.score > goal.score + value.error {
            (*goal, outcome.better) = (raised, Some(groups));
        }
    }
}

fn begin<'a>(form: &'a Form, start: Option<(&Fork, bool)>) -> Relaxed<'a> {
    match start {
        None => Relaxed::new(form, relaxation(form)),
        Some((fork, false)) => Relaxed::resume(form, &fork.seed, |item| item),
        Some((
            &Fork {
                pair: (i, j),
                ref seed,
            },
            true,
        )) => Relaxed::resume(form, seed, |item| {
            if item == j {
                i
            } else {
                item - usize::from(item > j)
            }
        }),
    }
}

/// The gap after each round.
#[derive(Default)]
struct Pace(Vec<f64>);

impl Pace {
    /// Whether the gap has stopped shrinking. While the `inherent` share of it is small, iterating
    /// may still close it and branching would not help, so there is more patience.
    fn stalls(&mut self, gap: f64, inherent: f64) -> bool {
        self.0.push(gap);
        let rounds = if inherent > 0.5 { 4 } else { 30 };
        self.0
            .len()
            .checked_sub(rounds + 1)
            .is_some_and(|then| gap > 0.8 * self.0[then])
    }
}
