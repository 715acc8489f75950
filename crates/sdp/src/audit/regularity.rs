//! Tells a solution from a point that is nearly feasible only because it is huge.
//!
//! If one side has a point strictly inside its curved cones, the two optima agree, and the other
//! side's good points are bounded (Slater). Small errors then mean what they seem to. If neither
//! has, the errors may vanish at infinity although the optima differ or a side is infeasible.
//!
//! So each side is then solved once more, with a small price on its trace. That gives the other side
//! an interior, and makes running off too dear. A true solution is found again, with the same value.

use planted_linalg::vector::dot;

use super::verdict::Audit;
use crate::standard::{Entry, StandardForm, inner, merge};
use crate::{Cone, Method, Note, Settings, Solution, SolveError, Status, StoppedBy};

/// The tolerance of a priced program. The low-rank method may have a looser one, up to the second.
const TOLERANCE: f64 = 1e-7;
const LOOSEST_TOLERANCE: f64 = 1e-5;
/// In tolerances: the price of an equilibrated unit of trace, and the error of a solved program.
const PRICE: f64 = 100.0;
const SOLVED: f64 = 5.0;
/// The share by which the price may move an optimal value, and one of reduced accuracy.
const SAME_VALUE: f64 = 1e-4;
const NEAR_VALUE: f64 = 1e-2;

/// Runs a method, and lowers the status of a solution that cannot be trusted, with a note.
pub(crate) fn confirmed(
    audit: &Audit,
    solve: impl Fn(&Audit) -> Result<Solution, SolveError>,
) -> Result<Solution, SolveError> {
    let mut solution = solve(audit)?;
    let Audit { form, units, watch } = *audit;
    if solution.has_interior || has_bounded_trace(form) {
        return Ok(solution);
    }
    let usual_limit = Settings::default().max_iterations;
    let has_stalled = match solution.stopped_by {
        StoppedBy::IterationLimit => solution.iterations >= usual_limit,
        cause => cause == StoppedBy::Method,
    };
    if has_stalled && solution.method == Method::InteriorPoint {
        solution.notes.push(Note::NoInterior);
    }
    if !matches!(solution.status, Status::Optimal | Status::ReducedAccuracy) {
        return Ok(solution);
    }

    let tolerance = match solution.method {
        Method::LowRank => watch.settings.tolerance.clamp(TOLERANCE, LOOSEST_TOLERANCE),
        _ => TOLERANCE,
    };
    let settings = Settings {
        tolerance,
        max_iterations: watch.settings.max_iterations.max(usual_limit),
        progress: None,
        ..watch.settings.clone()
    };
    let value = form.sign * solution.dual_objective;
    let mut shift = 0.0;
    for prices_x in [true, false] {
        let again = solve(&Audit {
            form: &priced(audit, prices_x, PRICE * tolerance),
            units,
            watch: &watch.with(&settings),
        })?;
        if again.ran_out_of_time() {
            (solution.status, solution.stopped_by) = (Status::Stopped, again.stopped_by);
            return Ok(solution);
        }
        let found = match prices_x {
            true => inner(&form.c, &again.x),
            false => form.sign * dot(&form.b, &again.y),
        };
        let moved = (found - value).abs() / (units.objective + found.abs() + value.abs());
        if again.relative_error > SOLVED * tolerance {
            shift = 1.0;
            break;
        }
        shift = moved.max(shift);
    }
    if shift > SAME_VALUE.max(solution.relative_error) {
        solution.status = match shift <= NEAR_VALUE {
            true => Status::ReducedAccuracy,
            false => Status::Stopped,
        };
        solution.stopped_by = StoppedBy::Method;
        solution.relative_error = shift;
        solution.notes.retain(|&note| note != Note::NoInterior);
        solution.notes.push(Note::RunsOff);
    }
    Ok(solution)
}

/// The program with a price on the trace of X, or else of Z, in the curved cones.
fn priced(&Audit { form, units, .. }: &Audit, prices_x: bool, price: f64) -> StandardForm {
    let mut priced = form.clone();
    if prices_x {
        priced.c.extend(identity(form).map(|entry| Entry {
            value: -price * units.objective / units.of_x(&entry),
            ..entry
        }));
        merge(&mut priced.c);
    } else {
        for (entries, b) in form.a.iter().zip(&mut priced.b) {
            let traced = entries.iter().filter(|entry| is_in_trace(form, entry));
            *b += price
                * traced
                    .map(|entry| entry.value * units.of_x(entry))
                    .sum::<f64>();
        }
    }
    priced
}

fn is_in_trace(form: &StandardForm, entry: &Entry) -> bool {
    match form.cones[entry.block] {
        Cone::Semidefinite(_) => entry.row == entry.column,
        Cone::SecondOrder(_) => entry.row == 0,
        Cone::Nonnegative(_) | Cone::Free(_) => false,
    }
}

/// The entries whose sum is the trace.
fn identity(form: &StandardForm) -> impl Iterator<Item = Entry> {
    let diagonal = form.cones.iter().enumerate().flat_map(|(block, cone)| {
        (0..cone.order()).map(move |row| Entry {
            block,
            row,
            column: row,
            value: 1.0,
        })
    });
    diagonal.filter(|entry| is_in_trace(form, entry))
}

/// Whether each entry of the trace is in a constraint, or in an objective, that is a sum of
/// nonnegative terms. No X then runs off unnoticed.
fn has_bounded_trace(form: &StandardForm) -> bool {
    let is_nonnegative = |entry: &Entry| {
        is_in_trace(form, entry) || matches!(form.cones[entry.block], Cone::Nonnegative(_))
    };
    let is_sum = |entries: &[Entry], sign: f64| {
        (entries.iter()).all(|entry| is_nonnegative(entry) && sign * entry.value > 0.0)
    };
    let constraints = form.a.iter().filter(|a| is_sum(a, 1.0) || is_sum(a, -1.0));
    let objective = Some(&form.c).filter(|c| is_sum(c, -1.0));
    let mut is_bounded = Vec::from_iter(form.cones.iter().map(|cone| vec![false; cone.order()]));
    for entry in constraints.chain(objective).flatten() {
        is_bounded[entry.block][entry.row] = true;
    }
    identity(form).all(|entry| is_bounded[entry.block][entry.row])
}
