//! The clean-up of §6.4.2.

use planted_model::{Graph, Input, Instance, Problem};
use planted_relax::{Relaxed, relaxation, shared_pairs};

use crate::alone::Whole;
use crate::driver::with_run;
use crate::stages::{self, Lens};
use crate::{Method, Settings, Solution, SolveError, disjoint_cliques};

/// The residual at which X's thresholded pattern has settled.
const SETTLED: f64 = 1e-5;

/// Tight groups for data whose clusters blur into each other (§6.4.2): solves the mean-weight
/// relaxation, joins the pairs that its X keeps together, and returns the k disjoint cliques that
/// cover the most of that graph. The items that fit no such clique are left out.
///
/// The value and the bound are those of mean weight, which these groups need not maximise.
pub fn clean_up(
    input: Input,
    problem: &Problem,
    settings: &Settings,
) -> Result<Solution, SolveError> {
    with_run(input, problem, settings, |run| {
        let k = match run.instance {
            Instance::Clustering(clustering) if clustering.leaves_out() => clustering.k(),
            _ => {
                return Err(SolveError::Settings(
                    "the clean-up leaves items out, so it needs the mean-weight objective".into(),
                ));
            }
        };
        let whole = Whole::new(run.instance)?;
        let mut relaxed = Relaxed::new(whole.form(), relaxation(whole.form()));
        let for_cliques = run.clock.time_left().map(|left| left / 4);
        run.enter("relaxing");
        while stages::first_order(run, &whole, &mut relaxed, 20)
            && relaxed.solver.residual() > SETTLED
            && !run.clock.stopped()
            && run.clock.time_left() >= for_cliques
        {}
        run.enter("cleaning up");
        let graph = Graph::from_bits(shared_pairs(whole.form(), relaxed.solver.x()));
        let time_limit = for_cliques.min(run.clock.time_left());
        let inner = Settings {
            time_limit,
            method: Method::Auto,
            threads: None,
            progress: None,
            ..settings.clone()
        };
        let groups = disjoint_cliques(&graph, k, &inner)?.groups;
        let value = run
            .instance
            .value(&groups)
            .map_err(|error| SolveError::Numerical(error.to_string()))?;
        run.replace(groups, value);
        run.credit("first-order relaxation and clean-up");
        Ok(())
    })
}
