//! The nuclear-norm relaxations, alone.

use std::ops::ControlFlow;

use planted_certify::Step;
use planted_model::Instance;
use planted_relax::NuclearNorm;
use planted_sdp::nuclear::{Iterate, NuclearError, Settings};

use super::trim::clique_graph;
use crate::engine::bound::blas_threads;
use crate::engine::incumbent::Incumbent;
use crate::error::SolveError;

const METHOD: &str = "nuclear-norm relaxation";
/// Iterations between two looks at the answer and the bound, each of which costs about two.
const INTERVAL: usize = 10;

/// The nuclear-norm relaxation of `instance`, if it has one.
pub(crate) fn nuclear_relaxation(instance: &Instance) -> Result<NuclearNorm, SolveError> {
    Ok(match instance {
        Instance::Clique(_) | Instance::IndependentSet(_) => {
            NuclearNorm::clique(clique_graph(instance)?.as_ref())?
        }
        Instance::Biclique(posed) => NuclearNorm::biclique(posed.graph, posed.min_sides)?,
        _ => {
            return Err(SolveError::Settings(
                "the nuclear norm relaxes only cliques and bicliques".into(),
            ));
        }
    })
}

/// Iterates until the answer is optimal or the relaxation is solved.
pub(super) fn nuclear_norm(best: &mut Incumbent) -> Result<(), SolveError> {
    let relaxation = nuclear_relaxation(best.run.instance)?;
    best.enter("relaxing");
    let _threads = blas_threads(relaxation.form().order());
    let settings = Settings {
        time_limit: best.run.clock.time_left(),
        cancel: best.run.settings.cancel.clone(),
        ..Settings::default()
    };
    let solved = relaxation.solve(&settings, |iterate| {
        if iterate.iterations.is_multiple_of(INTERVAL) {
            harvest(best, &relaxation, iterate);
        }
        if best.is_open() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    match solved {
        Ok((_, last)) if last.iterations == 0 || !last.iterations.is_multiple_of(INTERVAL) => {
            harvest(best, &relaxation, &last)
        }
        // With no edge there is no answer, as the trivial bound already says.
        Ok(_) | Err(NuclearError::Infeasible) => {}
        Err(error) => return Err(error.into()),
    }
    best.credit(METHOD);
    Ok(())
}

fn harvest(best: &mut Incumbent, relaxation: &NuclearNorm, iterate: &Iterate) {
    best.offer(relaxation.round(iterate));
    let gains = |them: &_| relaxation.form().bound_if_definite(them) < best.score();
    if let Some(multipliers) = relaxation.multipliers(iterate).filter(gains) {
        best.prove_surely(vec![Step::Spectral(multipliers.into())], METHOD);
    }
}
