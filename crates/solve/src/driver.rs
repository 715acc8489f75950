//! Poses a problem, and hands it to the schedule or the method that the settings choose.

use planted_linalg::BlasThreads;
use planted_model::{Input, Instance, Problem, float_mode};
use planted_relax::{constraint_count, lower, relaxation};
use planted_sdp::Program;

use crate::clock::Clock;
use crate::error::SolveError;
use crate::incumbent::Incumbent;
use crate::run::Run;
use crate::settings::{Method, Settings};
use crate::solution::Solution;
use crate::view::FormView;
use crate::{cluster, graph, methods};

/// The most constraints of an exported program.
const MAX_EXPORTED_CONSTRAINTS: usize = 2_500_000;

/// Solves any problem. At a limit it returns the best answer and bound so far.
pub fn solve(input: Input, problem: &Problem, settings: &Settings) -> Result<Solution, SolveError> {
    with_incumbent(input, problem, settings, follow_method)
}

pub(crate) fn follow_method(best: &mut Incumbent) -> Result<(), SolveError> {
    match (best.run.settings.method, best.run.instance) {
        (Method::Auto, Instance::Clustering(clustering)) => cluster::solve(clustering, best),
        (Method::Auto, _) => graph::solve(best),
        (method, Instance::Clustering(clustering)) if clustering.constraints().bind() => {
            if method == Method::ShiMalik {
                return Err(SolveError::Settings(
                    "Shi and Malik's method takes no sizes or links".into(),
                ));
            }
            // A rounding seldom meets the constraints, so an answer is found first.
            if cluster::first_answer(clustering, best)? {
                methods::run(method, best)?;
            }
        }
        (method, _) => methods::run(method, best)?,
    }
    if let Some(most) = best.run.settings.list_optima {
        graph::list_optima(best, most);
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
    if settings.list_optima.is_some() {
        graph::admit_listing(problem)?;
    }
    on_threads(settings, || {
        let patience = &|work| clock.waits_for(work);
        let problem = cluster::with_defaults(input, problem, patience)?;
        let instance = Instance::with_patience(input, &problem, patience)?;
        admit_start(&instance, settings)?;
        let run = Run::new(&instance, &problem, settings, clock);
        match &instance {
            Instance::Clustering(clustering) => cluster::prepare(clustering)?,
            _ => graph::prepare(&instance)?,
        }
        let mut best = Incumbent::new(&run)?;
        work(&mut best)?;
        best.finish()
    })
}

fn admit_start(instance: &Instance, settings: &Settings) -> Result<(), SolveError> {
    let Some(start) = &settings.start else {
        return Ok(());
    };
    let shape = match instance {
        Instance::Clustering(clustering) => clustering
            .points()
            .map(|points| (clustering.k(), points.table().ncols())),
        _ => None,
    };
    let fits = shape == Some(start.dim()) && start.iter().all(|x| x.is_finite());
    let refusal = "a start must be k finite centres, for k-means on points with as many columns";
    fits.then_some(())
        .ok_or(SolveError::Settings(refusal.into()))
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
    let problem = cluster::with_defaults(input, problem, &|_| true)?;
    let whole = FormView::whole(&Instance::new(input, &problem)?)?;
    match constraint_count(&whole.form) {
        ..=MAX_EXPORTED_CONSTRAINTS => Ok(lower(&relaxation(&whole.form))),
        count => Err(SolveError::Settings(format!(
            "the relaxation has {count} constraints, and at most {MAX_EXPORTED_CONSTRAINTS} are exported"
        ))),
    }
}
