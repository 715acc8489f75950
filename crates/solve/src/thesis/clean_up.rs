//! The clean-up of §6.4.2.

use planted_model::{Graph, Input, Instance, Problem};
use planted_relax::{Relaxed, relaxation, shared_pairs};

use crate::clusterings::guess::Guesser;
use crate::driver::{solve, with_incumbent};
use crate::engine::bound;
use crate::error::SolveError;
use crate::families::family;
use crate::settings::{Method, Settings};
use crate::solution::Solution;

/// The residual at which X's thresholded pattern has settled.
const SETTLED: f64 = 1e-5;
/// The gap at which an answer counts as a solution of the relaxation.
const TIGHT: f64 = 1e-6;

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
    with_incumbent(input, problem, settings, |best| {
        let (clock, clustering) = match best.run.instance {
            Instance::Clustering(clustering) if clustering.constraints().bind() => {
                return Err(SolveError::Settings(
                    "the clean-up takes no sizes, links or outliers".into(),
                ));
            }
            Instance::Clustering(clustering) if clustering.leaves_out() => {
                (best.run.clock, clustering)
            }
            _ => {
                return Err(SolveError::Settings(
                    "the clean-up leaves items out, so it needs the mean-weight objective".into(),
                ));
            }
        };
        let whole = family(best.run.instance).whole_form()?;
        bound::require_first_order_memory(&whole.form)?;
        best.enter("guessing");
        best.offer(Guesser::on_form(clustering, &whole.form, clock).first(settings.seed));
        if !bound::affords_first_order(&whole.target(best)) {
            best.run.note(
                "there was no time for the clean-up, so the groups are those of mean weight".into(),
            );
            return Ok(());
        }
        let mut relaxed = Relaxed::new(&whole.form, relaxation(&whole.form));
        let for_cliques = clock.time_left().map(|left| left / 4);
        best.enter("relaxing");
        bound::first_order(&mut whole.target(best), &mut relaxed, |_, relaxed| {
            let unsettled = relaxed.solver.iterations() == 0 || relaxed.solver.residual() > SETTLED;
            (unsettled && clock.time_left() >= for_cliques).then_some(20)
        });
        // Groups that solve the relaxation blur into nothing, even if X is a mean of many such.
        if best.bound() - best.value() <= TIGHT * best.value().abs() {
            return Ok(());
        }
        best.enter("cleaning up");
        let graph = Graph::from_bits(shared_pairs(&whole.form, relaxed.solver.x()));
        let inner = Settings {
            time_limit: for_cliques.min(clock.time_left()),
            method: Method::Auto,
            keep_proof: false,
            threads: None,
            progress: None,
            ..settings.clone()
        };
        let cliques = solve(
            Input::Graph(&graph),
            &Problem::DisjointCliques { k: clustering.k() },
            &inner,
        )?;
        best.replace(whole.blocks.spelled_out(cliques.groups))?;
        best.credit("first-order relaxation and clean-up");
        Ok(())
    })
}
