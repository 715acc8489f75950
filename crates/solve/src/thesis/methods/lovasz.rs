//! Feige and Krauthgamer's two ways to read a clique from Lovász's ϑ, which also bounds it.

use planted_certify::check::Form;
use planted_model::Graph;
use planted_model::ndarray::{Array2, Axis};
use planted_relax::{Relaxed, theta};
use rayon::prelude::*;

use super::trim::{clique_graph, offer_trimmed, ranked};
use crate::engine::bound::{self, blas_threads};
use crate::engine::clock::Clock;
use crate::engine::incumbent::Incumbent;
use crate::engine::view::Viewed;
use crate::error::SolveError;
use crate::families::family;

/// A residual that leaves ϑ well within the 1/3 that the algorithms allow.
const RESIDUAL: f64 = 1e-5;
const MAX_ITERATIONS: usize = 5000;

/// Algorithm 4.1.2: the vertices without which ϑ falls by more than 1/2.
pub(super) fn basic_find(best: &mut Incumbent) -> Result<(), SolveError> {
    let graph = &*clique_graph(best.run.instance)?;
    let x = solve_and_prove(best, "BasicFind")?;
    let (shares, clock) = (x.sum_axis(Axis(1)).to_vec(), best.run.clock);
    let (total, _threads) = (x.sum(), blas_threads(0));
    let falls = |&v: &usize| {
        // X without v is still feasible once it is rescaled, which settles most vertices with no solve.
        let left = (total - 2.0 * shares[v] + x[[v, v]]) / (1.0 - x[[v, v]]);
        left < total - 0.5
            && !clock.stopped()
            && theta_without(graph, v, clock).is_some_and(|rest| rest < total - 0.5)
    };
    offer_trimmed(
        best,
        graph,
        ranked(&shares)
            .into_par_iter()
            .filter(falls)
            .collect::<Vec<_>>(),
    );
    Ok(())
}

/// Algorithm 4.1.3: the vertices with (dᵀuᵢ)² > 1/2 in (4.1.2). At the optimum that is the row sum of ϑ's X.
pub(super) fn improved_find(best: &mut Incumbent) -> Result<(), SolveError> {
    let graph = &*clique_graph(best.run.instance)?;
    let shares = solve_and_prove(best, "ImprovedBasicFind")?
        .sum_axis(Axis(1))
        .to_vec();
    offer_trimmed(
        best,
        graph,
        ranked(&shares).into_iter().take_while(|&v| shares[v] > 0.5),
    );
    Ok(())
}

/// The X of ϑ for the whole graph, whose bound goes to the incumbent.
fn solve_and_prove(best: &mut Incumbent, method: &'static str) -> Result<Array2<f64>, SolveError> {
    let whole = family(best.run.instance).whole_form()?;
    bound::require_first_order_memory(&whole.form)?;
    best.enter("relaxing");
    let mut relaxed = Relaxed::new(&whole.form, theta(&whole.form));
    // The rounding of X is no part of these methods.
    let target = &mut Viewed {
        polish: Some(&|_| Vec::new()),
        ..whole.target(best)
    };
    bound::first_order(target, &mut relaxed, |_, relaxed| {
        let (done, residual) = (relaxed.solver.iterations(), relaxed.solver.residual());
        (done == 0 || (residual > RESIDUAL && done < MAX_ITERATIONS)).then_some((done / 4).max(50))
    });
    best.credit(method);
    Ok(relaxed.solver.x().to_owned())
}

/// `None` if the run was stopped first.
fn theta_without(graph: &Graph, vertex: usize, clock: Clock) -> Option<f64> {
    let rest = Vec::from_iter((0..graph.order()).filter(|&v| v != vertex));
    if rest.is_empty() {
        return Some(0.0);
    }
    let form = Form::cliques(&graph.induced(&rest), 1);
    let mut solver = Relaxed::new(&form, theta(&form)).solver;
    solver
        .run(RESIDUAL, MAX_ITERATIONS, || clock.stopped())
        .ok()?;
    (!clock.stopped()).then(|| solver.objective())
}
