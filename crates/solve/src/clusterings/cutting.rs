//! First-order iterations on one subproblem, with rounds of cutting planes while they pay.

use planted_certify::check::Form;
use planted_model::Clustering;
use planted_relax::{Relaxed, Seed, closest_pair, most_fractional_pair};

use super::goal::Goal;
use crate::engine::bound::{self, CONVERGED, Round, Target};
use crate::tuning::clusters::ROUND;

/// The most cuts that a round adds, for each item.
const CUTS_PER_ITEM: usize = 16;
/// From this residual on, X is close enough to show which cuts it needs.
pub(super) const CUTTING_RESIDUAL: f64 = 0.03;
/// From this order on, a bound costs about as much as a round's iterations. So rounds are longer,
/// with cuts on the way, and this many for each item at once.
const LARGE_ORDER: usize = 600;
const LARGE_CUTS_PER_ITEM: usize = 40;

/// Where to branch, and the iterate that both children start from.
pub(super) struct Fork {
    pub(super) pair: (usize, usize),
    seed: Seed,
}

impl Fork {
    /// The warm start of the child in which the pair is `merged`, or kept apart.
    pub(super) fn resume<'a>(&self, form: &'a Form, merged: bool) -> Relaxed<'a> {
        let (i, j) = self.pair;
        Relaxed::resume(form, &self.seed, |item| match merged {
            true if item == j => i,
            true => item - usize::from(item > j),
            false => item,
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cutting<'a> {
    pub(super) clustering: &'a Clustering<'a>,
    pub(super) tolerance: f64,
    pub(super) max_iterations: usize,
    /// Whether cuts are added from the first round, as suits a warm start.
    pub(super) at_once: bool,
}

impl Cutting<'_> {
    /// Works until the bound meets the answer or stops gaining. Returns a fork in the second case.
    pub(super) fn tighten<'t>(
        self,
        target: &mut impl Target<'t>,
        relaxed: &mut Relaxed,
    ) -> Option<Fork> {
        let (mut pace, mut cutting, mut fork) = (Pace::default(), self.at_once, None);
        bound::first_order(target, relaxed, |target, relaxed| {
            let goal = Goal::new(self.clustering, target.value(), self.tolerance).bound();
            let (gap, done) = (target.score() - goal, relaxed.solver.iterations());
            if gap <= 0.0
                || done >= self.max_iterations
                || target.run().clock.stopped()
                || !target.pays()
            {
                return None;
            }
            if done == 0 {
                return Some(ROUND.into());
            }
            let (form, residual) = (target.form(), relaxed.solver.residual());
            // What the iterate's own value leaves of the gap is the relaxation's, not the solver's.
            let inherent = (relaxed.solver.objective() - goal) / gap;
            cutting |= residual <= CONVERGED || (inherent > 0.0 && residual < CUTTING_RESIDUAL);
            let added = if cutting {
                relaxed.add_cuts(most_cuts(form.order()))
            } else {
                0
            };
            if (residual <= CONVERGED && added == 0) || pace.stalls(gap, inherent) {
                // Where X is an answer's, a harmonic score may still fall short of it.
                let tied = || {
                    closest_pair(form, relaxed.solver.x())
                        .filter(|_| self.clustering.terms().is_harmonic)
                };
                let pair = most_fractional_pair(form, relaxed.solver.x()).or_else(tied);
                fork = pair.map(|pair| Fork {
                    pair,
                    seed: relaxed.seed(),
                });
                return None;
            }
            Some(
                match added > 0 && form.order() >= LARGE_ORDER && done + ROUND < self.max_iterations
                {
                    true => Round {
                        iterations: 2 * ROUND,
                        cuts: most_cuts(form.order()),
                    },
                    false => ROUND.into(),
                },
            )
        });
        fork
    }
}

pub(super) fn most_cuts(order: usize) -> usize {
    if order < LARGE_ORDER {
        CUTS_PER_ITEM * order
    } else {
        LARGE_CUTS_PER_ITEM * order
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
