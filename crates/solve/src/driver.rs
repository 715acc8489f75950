//! Poses a problem, and hands it to the schedule or the method that the settings choose.

use planted_linalg::BlasThreads;
use planted_model::{Input, Instance, Problem, float_mode};
use planted_relax::{constraint_count, lower, relaxation};
use planted_sdp::Program;

use crate::clusterings::with_defaults;
use crate::engine::clock::Clock;
use crate::engine::graphs::optima;
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::error::SolveError;
use crate::families::family;
use crate::settings::{Method, Settings};
use crate::solution::Solution;
use crate::thesis::methods;

/// The most constraints of an exported program.
const MAX_EXPORTED_CONSTRAINTS: usize = 2_500_000;

/// Solves any problem. At a limit it returns the best answer and bound so far.
pub fn solve(input: Input, problem: &Problem, settings: &Settings) -> Result<Solution, SolveError> {
    with_incumbent(input, problem, settings, follow_method)
}

pub(crate) fn follow_method(best: &mut Incumbent) -> Result<(), SolveError> {
    let family = family(best.run.instance);
    match best.run.settings.method {
        // There is no answer.
        Method::Auto if best.run.problem.counts() && best.bound() == 0.0 => {}
        Method::Auto => family.solve(best),
        method => methods::run(method, best)?,
    }
    if let Some(count) = best.run.settings.top {
        optima::ranking::rank(best, count.max(1), |listing| family.list(listing));
    } else if let Some(most) = best.run.settings.list_optima {
        optima::list(best, most, |listing| family.list(listing));
    }
    Ok(())
}

/// Checks the settings, poses the problem, and lets `work` improve on it on the chosen threads.
pub(crate) fn with_incumbent(
    input: Input,
    problem: &Problem,
    settings: &Settings,
    work: impl FnOnce(&mut Incumbent) -> Result<(), SolveError> + Send,
) -> Result<Solution, SolveError> {
    let clock = Clock::start(settings);
    if !(0.0..1.0).contains(&settings.gap) {
        return Err(SolveError::Settings(format!(
            "the gap is {}, but must be at least 0 and below 1",
            settings.gap
        )));
    }
    if settings.lists() && !problem.description().lists_optima {
        let refusal = "answers are listed only for cliques, independent sets and bicliques";
        return Err(SolveError::Settings(refusal.into()));
    }
    on_threads(settings, || {
        let patience = &|work| clock.waits_for(work);
        let problem = with_defaults(input, problem, patience)?;
        let instance = Instance::with_patience(input, &problem, patience)?;
        let (family, run) = (
            family(&instance),
            Run::new(&instance, &problem, settings, clock),
        );
        SolveError::check_memory(family.bytes())?;
        let mut best = Incumbent::new(&run, family.prepare(&run)?)?;
        work(&mut best)?;
        family.finish(&mut best)?;
        best.finish()
    })
}

/// Does `work` on as many threads as the settings allow.
pub(crate) fn on_threads<T: Send>(
    settings: &Settings,
    work: impl FnOnce() -> Result<T, SolveError> + Send,
) -> Result<T, SolveError> {
    let on_pool = || {
        let _threads = BlasThreads::limit(rayon::current_num_threads());
        float_mode::ieee(work)
    };
    let Some(threads) = settings.threads else {
        return on_pool();
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.max(1))
        .start_handler(|_| float_mode::reset())
        .build();
    pool.map_err(|error| SolveError::Settings(format!("cannot start {threads} threads: {error}")))?
        .install(on_pool)
}

/// The semidefinite relaxation of a problem as a general program, to write as an SDPA file.
///
/// Its optimum bounds the vertices of cliques, the square root of a biclique's edges, the mean
/// weight, minus the sum of squares, or k minus the normalized cut.
pub fn export(input: Input, problem: &Problem) -> Result<Program, SolveError> {
    let problem = with_defaults(input, problem, &|_| true)?;
    let whole = family(&Instance::new(input, &problem)?).whole_form()?;
    match constraint_count(&whole.form) {
        ..=MAX_EXPORTED_CONSTRAINTS => Ok(lower(&relaxation(&whole.form))),
        count => Err(SolveError::Settings(format!(
            "the relaxation has {count} constraints, and at most {MAX_EXPORTED_CONSTRAINTS} are exported"
        ))),
    }
}
