//! The stages that see a whole clustering as one form: multipliers, the relaxation, and branching.

use std::time::Duration;

use planted_certify::check::kernel::ClusterNode;
use planted_model::{Clustering, Groups};
use planted_relax::{Relaxed, ambiguous, constraint_count, relaxation, standing_terms};

use super::cutting::{Cutting, Fork};
use super::describe::details;
use super::goal::Goal;
use super::guess::Guesser;
use super::tree;
use crate::engine::bound::{self, CLOSED_FORM};
use crate::engine::clock::pair_pass;
use crate::engine::incumbent::Incumbent;
use crate::engine::view::{FormView, Viewed};
use crate::tuning::clusters::SEARCH_STEPS;
use crate::tuning::{INTERIOR_CONSTRAINTS_PER_ITEM, MAX_RELAXED_ORDER};

/// The whole instance as a form, if the memory and the time for that and a guess on it are there.
pub(super) fn pair_up(clustering: &Clustering, best: &Incumbent) -> Option<FormView> {
    const STAGE: &str = "the table of all pairs";
    let (run, n) = (best.run, clustering.constraints().count());
    // The masses, the form, and the value of the first answer, with a few passes over the form.
    let passes = if clustering.terms().is_cut { 2 } else { 1 };
    let forecast = pair_pass(clustering) * passes + Duration::from_nanos(15 * (n * n) as u64);
    let is_short = forecast < Duration::from_millis(20);
    let fits = (is_short || run.has_time(STAGE, forecast)) && run.has_memory(STAGE, 9 * n * n);
    let form = fits.then(|| FormView::clustering(&ClusterNode::root(clustering)))?;
    form.inspect_err(|rejection| run.refused(STAGE, rejection))
        .ok()
}

/// Tries to prove the first answer optimal, and then one from a longer search.
pub(super) fn certify(
    clustering: &Clustering,
    whole: &FormView,
    guesser: &Guesser,
    best: &mut Incumbent,
) {
    let seed = best.run.settings.seed;
    try_multipliers(clustering, whole, best);
    if best.is_open() && best.offer(guesser.thorough(best.groups(), seed)) && best.is_open() {
        try_multipliers(clustering, whole, best);
    }
}

/// The closed form and the multiplier search, on the best answer.
fn try_multipliers(clustering: &Clustering, whole: &FormView, best: &mut Incumbent) {
    // These multipliers would ignore sizes and outliers, and so could hardly meet the answer.
    if standing_terms(&whole.form) > 0 {
        return;
    }
    let allowance = Goal::new(clustering, best.value(), best.run.settings.gap).allowance();
    let target = &mut whole.target(best);
    let groups = whole.items(target.best.groups());
    let Some(mut search) = bound::multiplier_search(target, &groups, allowance) else {
        return;
    };
    let proved = bound::attempt(target, search.closed_form(), CLOSED_FORM);
    if proved || whole.form.order() > MAX_RELAXED_ORDER || !target.best.is_open() {
        return;
    }
    // The steps that follow may use up the time, and prove nothing until they succeed.
    bound::complete(target, search.closed_form(), CLOSED_FORM);
    for _ in 0..SEARCH_STEPS {
        if !target.best.is_open() || !bound::search_step(target, &mut search) {
            return;
        }
    }
}

pub(super) fn relax_and_branch(
    clustering: &Clustering,
    whole: &FormView,
    guesser: &Guesser,
    best: &mut Incumbent,
) {
    if whole.form.order() <= MAX_RELAXED_ORDER
        && best.goes_on_to("relaxing")
        && let Some(fork) = relax(clustering, whole, guesser, best)
        && best.goes_on_to("branching")
    {
        tree::search(clustering, guesser, fork, |_| true, best);
    }
}

/// Returns where to branch, if the relaxation leaves a gap.
fn relax(
    clustering: &Clustering,
    whole: &FormView,
    guesser: &Guesser,
    best: &mut Incumbent,
) -> Option<Fork> {
    let (form, tolerance) = (&whole.form, best.run.settings.gap);
    let polish = |groups: &Groups| guesser.polish(groups);
    let target = &mut Viewed {
        polish: Some(&polish),
        ..whole.target(best)
    };
    if constraint_count(form) <= INTERIOR_CONSTRAINTS_PER_ITEM * form.order()
        && let Err(error) = bound::interior_point(target)
    {
        log::info!("the interior-point solver gave up: {error}");
    }
    if !target.best.is_open() || !bound::affords_first_order(target) {
        return None;
    }
    let mut relaxed = Relaxed::new(form, relaxation(form));
    let cutting = Cutting {
        clustering,
        tolerance,

        max_iterations: usize::MAX,
        at_once: false,
    };
    let fork = cutting.tighten(target, &mut relaxed);
    if relaxed.solver.iterations() > 0 {
        let doubtful = ambiguous(form, relaxed.solver.x(), &whole.items(best.groups()));
        let each = doubtful.into_iter().map(|item| vec![item]).collect();
        details(best).ambiguous = whole.blocks.spelled_out(each).concat();
    }
    fork
}
