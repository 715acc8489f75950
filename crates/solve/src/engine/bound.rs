//! The spectral bounds, which are the same for every problem once it is seen as a [`Form`].
//!
//! Each function asks first whether its memory and its time are there, and else does nothing.

use std::time::{Duration, Instant};

use planted_certify::Rejection;
use planted_certify::check::{Form, Spectral};
use planted_certify::multipliers::{self, Search};
use planted_linalg::{BlasThreads, LinalgError, SymmetricEigen, pace};
use planted_model::Groups;
use planted_model::ndarray::ArrayView2;
use planted_relax::{Relaxed, constraint_count, relaxation, round, solve_interior, standing_terms};

use super::run::Run;
use crate::error::SolveError;
use crate::settings::Method;
use crate::tuning::clusters::ROUND;
use crate::tuning::{THREADED_ORDER, bytes_per_pair};

pub(crate) const CLOSED_FORM: &str = "closed-form multipliers";
pub(crate) const SEARCH: &str = "multiplier search";
pub(crate) const FIRST_ORDER: &str = "first-order relaxation";
pub(crate) const CUTTING_PLANES: &str = "cutting planes";
pub(crate) const INTERIOR_POINT: &str = "interior-point relaxation";

/// The residual at which the first-order solver has nothing more to give.
pub(crate) const CONVERGED: f64 = 1e-11;
/// What the first-order solver holds for each term of an inequality.
const BYTES_PER_TERM: usize = 70;
/// The solver's multiplications in a nanosecond, and the nanoseconds that an iteration's cuts take for each item.
const PER_NANOSECOND: u64 = 15;
const ITERATION_WORK: u64 = 6000;
/// By this much a last bound may pass the time limit, which is better than none.
const GRACE: Duration = Duration::from_millis(150);

/// A form to bound, and where its answers and bounds go.
pub(crate) trait Target<'a> {
    fn run(&self) -> &'a Run<'a>;
    fn form(&self) -> &'a Form;
    /// The best answer's value.
    fn value(&self) -> f64;
    /// The bound on the score that is proved so far.
    fn score(&self) -> f64;
    /// Takes groups of the form's items, which may lead to a better answer.
    fn offer(&mut self, groups: Groups);
    /// Has the checker test `multipliers`, and takes their bound if it is the best.
    fn prove(&mut self, multipliers: Spectral, method: &'static str) -> Result<(), Rejection>;
    /// Whether more rounds on it still pay.
    fn pays(&mut self) -> bool {
        true
    }
}

/// The iterations up to the next bound, and the most cuts to add at a time on the way there.
pub(crate) struct Round {
    pub(crate) iterations: usize,
    pub(crate) cuts: usize,
}

impl From<usize> for Round {
    fn from(iterations: usize) -> Self {
        Self {
            iterations,
            cuts: 0,
        }
    }
}

/// Keeps BLAS to one thread while it lives, unless matrices of this order are worth more.
pub(crate) fn blas_threads(order: usize) -> BlasThreads {
    BlasThreads::limit(if order < THREADED_ORDER {
        1
    } else {
        usize::MAX
    })
}

/// Whether a stage fits that holds `bytes` for each pair, and cannot stop before it has done so
/// many eigendecompositions and a proof.
fn affords<'a>(target: &impl Target<'a>, stage: &str, bytes: usize, eigens: f64) -> bool {
    let (run, order) = (target.run(), target.form().order());
    run.has_time(stage, forecast(order, eigens).saturating_sub(GRACE))
        && run.has_memory(format_args!("the {stage}"), bytes * order * order)
}

/// So many eigendecompositions, and a proof: a Cholesky and a few passes over the pairs.
fn forecast(order: usize, eigens: f64) -> Duration {
    let passes = Duration::from_nanos(((8.0 + 30.0 * eigens) * (order * order) as f64) as u64);
    pace::eigen(order).mul_f64(eigens) + pace::cholesky(order) + passes
}

/// The search for multipliers that prove `groups` of the form's items, if they can be proved so.
pub(crate) fn multiplier_search<'a>(
    target: &impl Target<'a>,
    groups: &Groups,
    tolerance: f64,
) -> Option<Search<'a>> {
    let (_threads, clock) = (blas_threads(target.form().order()), target.run().clock);
    affords(target, CLOSED_FORM, bytes_per_pair::CLOSED_FORM, 0.0)
        .then(|| Search::until(target.form(), groups, tolerance, move || clock.stopped()))?
}

/// Tries multipliers that may well fail their test, for one Cholesky. Returns whether they hold.
pub(crate) fn attempt<'a>(
    target: &mut impl Target<'a>,
    multipliers: Spectral,
    method: &'static str,
) -> bool {
    let _threads = blas_threads(target.form().order());
    if !affords(target, method, bytes_per_pair::CLOSED_FORM, 0.0) {
        return false;
    }
    let proved = target.prove(multipliers, method);
    match &proved {
        Ok(()) | Err(Rejection::NotDefinite) => {}
        Err(rejection) => target.run().refused(method, rejection),
    }
    proved.is_ok()
}

/// Takes the bound of multipliers that are built to hold, if it is a better one.
pub(crate) fn improve<'a>(
    target: &mut impl Target<'a>,
    multipliers: Option<Spectral>,
    method: &'static str,
) {
    let gains =
        |multipliers: &Spectral| target.form().bound_if_definite(multipliers) < target.score();
    if let Some(Err(rejection)) = multipliers
        .filter(gains)
        .map(|them| target.prove(them, method))
    {
        target.run().refused(method, &rejection);
    }
}

/// Takes whatever bound the η and λ of `multipliers` give, for part of an eigendecomposition.
pub(crate) fn complete<'a>(
    target: &mut impl Target<'a>,
    multipliers: Spectral,
    method: &'static str,
) {
    let _threads = blas_threads(target.form().order());
    if affords(target, "eigenvalue bound", bytes_per_pair::COMPLETION, 0.6) {
        let completed =
            multipliers::complete(target.form(), multipliers, &mut SymmetricEigen::default());
        improve(target, completed, method);
    }
}

/// Takes a step of the multiplier search. Returns whether another could help.
pub(crate) fn search_step<'a>(target: &mut impl Target<'a>, search: &mut Search) -> bool {
    let _threads = blas_threads(target.form().order());
    let bytes = if search.has_begun() {
        0
    } else {
        bytes_per_pair::SEARCH
    };
    !target.run().clock.stopped()
        && affords(target, SEARCH, bytes, 0.8)
        && search
            .step()
            .is_some_and(|multipliers| !attempt(target, multipliers, SEARCH))
}

/// Whether the first-order solver fits, up to its first bound.
pub(crate) fn affords_first_order<'a>(target: &impl Target<'a>) -> bool {
    let _threads = blas_threads(target.form().order());
    let form = target.form();
    let for_rows = BYTES_PER_TERM * standing_terms(form) / form.order().pow(2).max(1);
    affords(
        target,
        FIRST_ORDER,
        bytes_per_pair::FIRST_ORDER + for_rows,
        2.0,
    )
}

/// Refuses a form whose first-order solver does not fit in memory.
pub(crate) fn require_first_order_memory(form: &Form) -> Result<(), SolveError> {
    let needed = (bytes_per_pair::FIRST_ORDER * form.order().pow(2)) as u64;
    let refusal = || SolveError::too_large(SolveError::Memory { needed });
    planted_linalg::memory::fits(needed)
        .then_some(())
        .ok_or_else(refusal)
}

/// Solves `relaxed` in rounds, and takes an answer and a bound from the end of each.
///
/// `plan` is asked before every round, and gives its iterations, or `None` to end. It may add cuts,
/// or do other work meanwhile.
pub(crate) fn first_order<'a, T: Target<'a>, R: Into<Round>>(
    target: &mut T,
    relaxed: &mut Relaxed,
    mut plan: impl FnMut(&mut T, &mut Relaxed) -> Option<R>,
) {
    let (run, order) = (target.run(), target.form().order());
    let mut closing = None;
    while let Some(round) = plan(target, relaxed) {
        let _threads = blas_threads(order);
        // Any iteration may be a full decomposition, and the bound must still follow it.
        let reserve = closing.unwrap_or_else(|| forecast(order, 0.6)) + pace::eigen(order);
        let late = || !run.has_time(FIRST_ORDER, reserve.saturating_sub(GRACE));
        let (before, work_before) = (relaxed.solver.iterations(), relaxed.solver.work());
        if let Err(error) = iterate(relaxed, round.into(), late) {
            return run.note(format!("the {FIRST_ORDER} broke down: {error}"));
        }
        if relaxed.solver.iterations() == before || (run.clock.is_cancelled() && reserve > GRACE) {
            return;
        }
        run.count(
            (relaxed.solver.work() - work_before) / PER_NANOSECOND
                + ITERATION_WORK * (relaxed.solver.iterations() - before) as u64 * order as u64,
        );
        let started = Instant::now();
        let multipliers = relaxed.multipliers();
        let with_cuts = multipliers
            .as_ref()
            .is_some_and(|them| !them.cuts.is_empty());
        let method = if with_cuts {
            CUTTING_PLANES
        } else {
            FIRST_ORDER
        };
        harvest(target, relaxed.solver.x(), multipliers, method);
        closing = Some(started.elapsed());
    }
}

/// No cuts come in the last iterations of a round, since the multipliers need those to settle.
fn iterate(
    relaxed: &mut Relaxed,
    Round {
        mut iterations,
        cuts,
    }: Round,
    late: impl Fn() -> bool,
) -> Result<bool, LinalgError> {
    while cuts > 0 && iterations > ROUND && !late() {
        relaxed.solver.run(CONVERGED, ROUND / 2, &late)?;
        iterations -= ROUND / 2;
        if !late() {
            relaxed.add_cuts(cuts);
        }
    }
    relaxed.solver.run(CONVERGED, iterations, late)
}

/// Solves the relaxation by the interior-point method, and takes an answer and a bound from it.
pub(crate) fn interior_point<'a>(target: &mut impl Target<'a>) -> Result<(), SolveError> {
    let (run, form) = (target.run(), target.form());
    let refuse = |error: planted_sdp::SolveError| SolveError::TooLarge {
        reason: error.to_string(),
        instead: Method::FirstOrder,
    };
    let bytes = planted_sdp::memory_estimate(constraint_count(form), &[form.order()]);
    planted_sdp::check_memory(bytes, None).map_err(refuse)?;
    let settings = planted_sdp::Settings {
        tolerance: (run.settings.gap / 100.0).clamp(1e-10, 1e-7),
        time_limit: run.clock.time_left(),
        cancel: run.settings.cancel.clone(),
        ..planted_sdp::Settings::default()
    };
    let _threads = blas_threads(form.order());
    let solution = solve_interior(form, &relaxation(form), &settings).map_err(refuse)?;
    harvest(
        target,
        solution.x.view(),
        solution.multipliers,
        INTERIOR_POINT,
    );
    Ok(())
}

fn harvest<'a>(
    target: &mut impl Target<'a>,
    x: ArrayView2<f64>,
    multipliers: Option<Spectral>,
    method: &'static str,
) {
    target.offer(round(target.form(), x));
    improve(target, multipliers, method);
}
