//! The nuclear-norm relaxations, alone.

use std::ops::ControlFlow;

use planted_certify::Step;
use planted_model::Instance;
use planted_relax::NuclearNorm;
use planted_sdp::nuclear::{Iterate, NuclearError, Settings};

use crate::SolveError;
use crate::run::Run;
use crate::stages::blas_threads;

const METHOD: &str = "nuclear-norm relaxation";
/// Iterations between two looks at the answer and the bound, each of which costs about two.
const INTERVAL: usize = 10;

/// Iterates until the answer is optimal or the relaxation is solved.
pub(crate) fn nuclear_norm(run: &mut Run) -> Result<(), SolveError> {
    let relaxation = match run.instance {
        Instance::Cliques { graph, k: 1 } => NuclearNorm::clique(graph),
        Instance::Biclique { graph, min_sides } => NuclearNorm::biclique(graph, *min_sides),
        _ => {
            return Err(SolveError::Settings(
                "the nuclear norm relaxes only cliques and bicliques".into(),
            ));
        }
    };
    let relaxation = relaxation.map_err(explain)?;
    run.enter("relaxing");
    let _threads = blas_threads(relaxation.form().order());
    let settings = Settings {
        time_limit: run.clock.time_left(),
        cancel: run.settings.cancel.clone(),
        ..Settings::default()
    };
    let solved = relaxation.solve(&settings, |iterate| {
        if iterate.iterations.is_multiple_of(INTERVAL) {
            harvest(run, &relaxation, iterate);
        }
        if run.is_open() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    match solved {
        Ok((_, last)) if last.iterations == 0 || !last.iterations.is_multiple_of(INTERVAL) => {
            harvest(run, &relaxation, &last)
        }
        // With no edge there is no answer, as the trivial bound already says.
        Ok(_) | Err(NuclearError::Infeasible) => {}
        Err(error) => return Err(explain(error)),
    }
    run.credit(METHOD);
    Ok(())
}

fn harvest(run: &mut Run, relaxation: &NuclearNorm, iterate: &Iterate) {
    run.offer(relaxation.round(iterate));
    let gains = |multipliers: &_| relaxation.form().promise(multipliers) < run.certified_score();
    if let Some(multipliers) = relaxation.multipliers(iterate).filter(gains) {
        run.prove(vec![Step::Spectral(multipliers.into())], METHOD);
    }
}

fn explain(error: NuclearError) -> SolveError {
    match error {
        NuclearError::Numerical(error) => error.into(),
        error => SolveError::Settings(format!("{error}; `--method auto` takes any size")),
    }
}
