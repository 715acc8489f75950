//! The semidefinite relaxation of the whole instance, by either solver.

use planted_relax::{Relaxed, relaxation, round};

use crate::engine::bound::{self, CONVERGED, FIRST_ORDER, INTERIOR_POINT, Target};
use crate::engine::incumbent::Incumbent;
use crate::error::SolveError;
use crate::families::family;

/// A relaxation on its own is solved to this residual, unless the gap closes first.
const SOLVED: f64 = 1e-7;

/// Iterates until the answer is optimal or the relaxation is solved: its bound is then within the
/// gap tolerance of its value, and X within that of being feasible.
pub(super) fn first_order(best: &mut Incumbent) -> Result<(), SolveError> {
    let whole = family(best.run.instance).whole_form()?;
    bound::require_first_order_memory(&whole.form)?;
    best.enter("relaxing");
    let tolerance = best.run.settings.gap;
    let (target, relaxed) = (
        &mut whole.target(best),
        &mut Relaxed::new(&whole.form, relaxation(&whole.form)),
    );
    bound::first_order(target, relaxed, |target, Relaxed { solver, .. }| {
        let (done, residual) = (solver.iterations(), solver.residual());
        let met = (target.score() - solver.objective()).abs()
            <= tolerance * target.best.bound().abs() / 2.0;
        let solved = residual <= (tolerance / 100.0).clamp(CONVERGED, SOLVED)
            || (met && residual <= tolerance * 10.0);
        (done == 0 || (!solved && target.best.is_open())).then_some((done / 4).clamp(10, 100))
    });
    if target.best.groups().is_empty() {
        target.offer(round(&whole.form, relaxed.solver.x()));
    }
    best.credit(FIRST_ORDER);
    Ok(())
}

pub(super) fn interior_point(best: &mut Incumbent) -> Result<(), SolveError> {
    best.enter("relaxing");
    bound::interior_point(&mut family(best.run.instance).whole_form()?.target(best))?;
    best.credit(INTERIOR_POINT);
    Ok(())
}
