//! The spectral stages, which are the same for every problem once it is seen as a [`Form`].

use planted_certify::Step;
use planted_certify::check::{Form, Spectral};
use planted_certify::multipliers::Search;
use planted_linalg::BlasThreads;
use planted_model::Groups;
use planted_model::ndarray::ArrayView2;
use planted_relax::{Relaxed, constraint_count, relaxation, round, solve_interior};

use crate::SolveError;
use crate::run::Run;

pub(crate) const CLOSED_FORM: &str = "closed-form multipliers";
pub(crate) const SEARCH: &str = "multiplier search";
pub(crate) const FIRST_ORDER: &str = "first-order relaxation";
pub(crate) const INTERIOR_POINT: &str = "interior-point relaxation";

/// Below this order a second BLAS thread gains little, and stalls badly beside a busy process.
const THREADED_ORDER: usize = 950;
/// The residual at which the first-order solver has nothing more to give.
pub(crate) const CONVERGED: f64 = 1e-11;

/// An instance, or what a reduction leaves of it, seen as a form.
pub(crate) trait Lens {
    fn form(&self) -> &Form;

    /// The answer of the instance that rounded groups of the form's items lead to.
    fn lift(&self, groups: Groups) -> Groups;

    /// The proof about the whole instance in which `multipliers` bound the form.
    fn steps(&self, multipliers: Spectral) -> Vec<Step> {
        vec![Step::Spectral(multipliers.into())]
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

/// Tries the closed form, for one Cholesky. Returns whether it holds.
pub(crate) fn closed_form(run: &mut Run, lens: &impl Lens, search: &Search) -> bool {
    let _threads = blas_threads(lens.form().order());
    run.prove(lens.steps(search.closed_form()), CLOSED_FORM)
}

/// Takes whatever bound the η and λ of `multipliers` give, for one eigendecomposition.
pub(crate) fn complete(
    run: &mut Run,
    lens: &impl Lens,
    multipliers: Spectral,
    method: &'static str,
) {
    let _threads = blas_threads(lens.form().order());
    let eigen = &mut planted_linalg::SymmetricEigen::default();
    if let Some(multipliers) =
        planted_certify::multipliers::complete(lens.form(), multipliers, eigen)
    {
        run.prove(lens.steps(multipliers), method);
    }
}

/// Takes up to `steps` steps of the multiplier search, each an eigendecomposition and a Cholesky.
/// Returns whether more of them could help.
pub(crate) fn search(run: &mut Run, lens: &impl Lens, search: &mut Search, steps: usize) -> bool {
    let _threads = blas_threads(lens.form().order());
    (0..steps).all(|_| {
        !run.clock.stopped()
            && search
                .step()
                .is_some_and(|multipliers| !run.prove(lens.steps(multipliers), SEARCH))
    })
}

/// Takes up to `iterations` first-order iterations, then an answer and a bound from the iterate.
/// Returns whether more of them could help.
pub(crate) fn first_order(
    run: &mut Run,
    lens: &impl Lens,
    relaxed: &mut Relaxed,
    iterations: usize,
) -> bool {
    let (_threads, clock) = (blas_threads(lens.form().order()), run.clock);
    let converged = relaxed
        .solver
        .run(CONVERGED, iterations, || clock.stopped());
    let multipliers = if relaxed.solver.iterations() > 0 {
        relaxed.multipliers()
    } else {
        None
    };
    harvest(run, lens, relaxed.solver.x(), multipliers, FIRST_ORDER);
    converged == Ok(false)
}

/// Whether the interior-point solver is the faster one on `form`. Its twenty or so iterations
/// each factor a matrix with a row for each constraint; the other's hundreds are on the items.
pub(crate) fn suits_interior_point(form: &Form) -> bool {
    constraint_count(form) <= 8 * form.order()
}

/// Solves the relaxation by the interior-point method, and takes an answer and a bound from it.
pub(crate) fn interior_point(run: &mut Run, lens: &impl Lens) -> Result<(), SolveError> {
    let form = lens.form();
    let refuse = |error| {
        SolveError::Settings(format!(
            "{error}; `--method first-order` solves the same relaxation"
        ))
    };
    planted_sdp::check_memory(
        planted_sdp::memory_estimate(constraint_count(form), &[form.order()]),
        None,
    )
    .map_err(refuse)?;
    let settings = planted_sdp::Settings {
        tolerance: (run.settings.gap / 100.0).clamp(1e-10, 1e-7),
        time_limit: run.clock.time_left(),
        cancel: run.settings.cancel.clone(),
        ..planted_sdp::Settings::default()
    };
    let _threads = blas_threads(form.order());
    let solution = solve_interior(form, &relaxation(form), &settings).map_err(refuse)?;
    harvest(
        run,
        lens,
        solution.x.view(),
        solution.multipliers,
        INTERIOR_POINT,
    );
    Ok(())
}

fn harvest(
    run: &mut Run,
    lens: &impl Lens,
    x: ArrayView2<f64>,
    multipliers: Option<Spectral>,
    method: &'static str,
) {
    run.offer(lens.lift(round(lens.form(), x)));
    if let Some(multipliers) =
        multipliers.filter(|multipliers| lens.form().promise(multipliers) < run.certified_score())
    {
        run.prove(lens.steps(multipliers), method);
    }
}
