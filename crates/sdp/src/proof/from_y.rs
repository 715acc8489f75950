//! Finds a y whose slack Σ yᵢAᵢ − C is provably semidefinite.

use planted_check::program::Rejection;
use planted_linalg::vector::{axpy, dot};

use super::search::{Accepted, FIRST_COST, PointSearch, accepted, by_growing_nudges, lacks_room};
use crate::Solution;
use crate::standard::{Entry, merge};

/// Tries the solver's y, and then moves it: so as to add a multiple of the identity to its slack, or
/// else towards an earlier iterate. Last comes the y of a program that asks for such a multiple.
pub(super) fn feasible_y(
    search: &PointSearch,
    check: impl Fn(&[f64]) -> Result<f64, Rejection>,
) -> Accepted<Vec<f64>> {
    let (form, solution) = (search.form, search.solution);
    let multipliers =
        |solution: &Solution| Vec::from_iter(solution.y.iter().map(|y| form.sign * y));
    let attempt = |y: Vec<f64>| {
        let verdict = check(&y);
        accepted(y, verdict)
    };
    let as_it_is = attempt(multipliers(solution));
    if !lacks_room(&as_it_is) {
        return as_it_is;
    }

    let identity = search.identity();
    // The errors of a ray are measured against a C that it does not answer to.
    let [_, _, residual, depth, ..] = solution.dimacs_errors;
    let shortfall = if form.c.is_empty() {
        0.0
    } else {
        (residual + depth) * form.error_scales().1
    };
    let affordable =
        |unit_cost: f64| FIRST_COST * search.objective_scale() / unit_cost.max(FIRST_COST);
    if let Some(inward) = towards_identity(search, identity.len()) {
        let first = 1.1 * shortfall + affordable(dot(&form.b, &inward));
        let nudged = by_growing_nudges(first, f64::MAX, |length| {
            let mut y = multipliers(solution);
            axpy(length, &inward, &mut y);
            attempt(y)
        });
        if !lacks_room(&nudged) {
            return nudged;
        }
    }

    if solution.inner_y.len() == solution.y.len() {
        let cost = (dot(&form.b, &solution.inner_y) - solution.dual_objective).abs();
        let mixed = by_growing_nudges(affordable(cost).min(1e-3), 1.0, |share| {
            let pairs = solution.y.iter().zip(&solution.inner_y);
            attempt(
                pairs
                    .map(|(y, inner)| form.sign * (y + share * (inner - y)))
                    .collect(),
            )
        });
        if !lacks_room(&mixed) {
            return mixed;
        }
    }

    let trace_of_x = solution.x.iter().map(|block| block.trace()).sum();
    let tightened = |margin: f64| {
        let mut form = form.clone();
        form.c.extend(identity.iter().map(|&entry| Entry {
            value: margin,
            ..entry
        }));
        merge(&mut form.c);
        form
    };
    let margin = 2.0 * shortfall + affordable(trace_of_x);
    search.by_solving_again(margin, tightened, |solution, _| {
        attempt(multipliers(solution))
    })
}

/// A d with Σ dᵢAᵢ close to the identity on so many rows, as there is if the constraints fix tr X.
fn towards_identity(search: &PointSearch, rows: usize) -> Option<Vec<f64>> {
    let traces = search.traces();
    let direction = search.equations.ok()?.solve(traces.clone());
    let squared_distance = rows as f64 - dot(&traces, &direction);
    (squared_distance < 0.5).then_some(direction)
}
