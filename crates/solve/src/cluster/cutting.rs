//! First-order iterations on one subproblem, with rounds of cutting planes while they pay.

use planted_certify::check::Form;
use planted_model::Clustering;
use planted_relax::{Relaxed, Seed, most_fractional_pair};

use super::goal::Goal;
use crate::bound::{self, CONVERGED, Target};
use crate::tuning::clusters::ROUND;

/// The most cuts that a round adds, for each item.
const CUTS_PER_ITEM: usize = 16;
/// From this residual on, X is close enough to show which cuts it needs.
const CUTTING_RESIDUAL: f64 = 0.03;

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
            if gap <= 0.0 || done >= self.max_iterations || target.run().clock.stopped() {
                return None;
            }
            if done == 0 {
                return Some(ROUND);
            }
            let (form, residual) = (target.form(), relaxed.solver.residual());
            // What the iterate's own value leaves of the gap is the relaxation's, not the solver's.
            let inherent = (relaxed.solver.objective() - goal) / gap;
            cutting |= residual <= CONVERGED || (inherent > 0.0 && residual < CUTTING_RESIDUAL);
            let added = if cutting {
                relaxed.add_cuts(CUTS_PER_ITEM * form.order())
            } else {
                0
            };
            if (residual <= CONVERGED && added == 0) || pace.stalls(gap, inherent) {
                let pair = most_fractional_pair(form, relaxed.solver.x());
                fork = pair.map(|pair| Fork {
                    pair,
                    seed: relaxed.seed(),
                });
                return None;
            }
            Some(ROUND)
        });
        fork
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
