//! The way through, which all four problems take.

use planted_linalg::BlasThreads;
use planted_model::{Input, Instance, Problem};

use crate::run::{Clock, Run};
use crate::{Method, Settings, Solution, SolveError, alone, cluster, graphs};

/// One problem's part in each stage. A stage costs more than the one before, and is entered only
/// while a gap and time are left.
pub(crate) trait Way {
    /// Offers a good answer, cheaply. It always runs, so it must offer one even when time is up.
    fn guess(&mut self, run: &mut Run);
    /// Tries to prove that answer optimal.
    fn certify(&mut self, run: &mut Run);
    /// Solves a relaxation, for bounds and new answers.
    fn relax(&mut self, run: &mut Run);
    /// Divides the problem until the gap is closed.
    fn branch(&mut self, run: &mut Run);
}

pub(crate) fn drive<W: Way>(mut way: W, run: &mut Run) {
    run.enter("guessing");
    way.guess(run);
    let names = ["certifying", "relaxing", "branching"];
    let stages: [fn(&mut W, &mut Run); 3] = [W::certify, W::relax, W::branch];
    for (name, stage) in names.into_iter().zip(stages) {
        if run.is_open() && !run.settings.guess_only {
            run.enter(name);
            stage(&mut way, run);
        }
    }
}

/// Solves any problem. At a limit it returns the best answer and bound so far.
pub fn solve(input: Input, problem: &Problem, settings: &Settings) -> Result<Solution, SolveError> {
    with_run(input, problem, settings, follow_method)
}

pub(crate) fn follow_method(run: &mut Run) -> Result<(), SolveError> {
    match (run.settings.method, run.instance) {
        (Method::Auto, Instance::Clustering(clustering)) => {
            drive(cluster::Clusters::new(clustering), run)
        }
        (Method::Auto, _) => graphs::solve(run),
        (method, _) => alone::run(method, run)?,
    }
    Ok(())
}

/// Checks the settings, poses the problem, and lets `work` improve a run on the chosen threads.
pub(crate) fn with_run(
    input: Input,
    problem: &Problem,
    settings: &Settings,
    work: impl FnOnce(&mut Run) -> Result<(), SolveError> + Send,
) -> Result<Solution, SolveError> {
    let clock = Clock::start(settings);
    if !(0.0..1.0).contains(&settings.gap) {
        return Err(SolveError::Settings(format!(
            "the gap is {}, but must be at least 0 and below 1",
            settings.gap
        )));
    }
    let on_pool = || {
        let _threads = BlasThreads::limit(rayon::current_num_threads());
        let problem = cluster::with_defaults(input, problem)?;
        let instance = Instance::new(input, &problem)?;
        let mut run = Run::new(&instance, &problem, clock)?;
        work(&mut run)?;
        run.finish()
    };
    let Some(threads) = settings.threads else {
        return on_pool();
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.max(1))
        .build();
    pool.map_err(|error| SolveError::Settings(format!("cannot start {threads} threads: {error}")))?
        .install(on_pool)
}
