//! Runs the method, judges its result, and tries again where that may help.

use planted_linalg::vector::norm;

use super::cones::block::Sides;
use super::needs::{answer_bytes, closing_work, step_work, working_bytes};
use super::newton::layout::Layout;
use super::path::{Beginning, Ending, Path};
use super::presolve::face::Face;
use crate::audit::Audit;
use crate::point::Point;
use crate::split::Split;
use crate::standard::StandardForm;
use crate::units::Units;
use crate::{Method, Note, Solution, SolveError, Status, StoppedBy, check_memory};

/// Solutions from this many times the size of the data are worth a note.
const REMARKABLE_SIZE: f64 = 1e4;
/// With a larger error than this, such a solution is none, even to reduced accuracy.
const RUNAWAY_GAP: f64 = 1e-2;

/// A program is solved in its own units if equilibration would change none by more than this factor.
const BALANCED: f64 = 512.0;

/// One way to run the method.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    units: &'a Units,
    on_faces: bool,
    /// Factors on the starting X and Z.
    scales: Sides<f64>,
}

/// Solves a program, or refuses it for its size before any large matrix is allocated.
pub(crate) fn solve(audit: &Audit) -> Result<Solution, SolveError> {
    let Audit { form, units, watch } = *audit;
    check_memory(answer_bytes(&form.cones), watch.settings.memory_limit)?;
    let given = &Units::given(form);
    // The starting point suits the units that people choose, unless those are far from balanced.
    let is_balanced = units.furthest_from_one() <= BALANCED;
    let usual = if is_balanced { given } else { units };
    let from = |units, on_faces, primal, dual| Attempt {
        units,
        on_faces,
        scales: Sides { primal, dual },
    };
    let mut best = from(usual, true, 1.0, 1.0).run(audit, 0)?;
    let restart = match (best.status, best.stopped_by) {
        // A proof of infeasibility on a face need not be one for the program itself.
        (Status::PrimalInfeasible | Status::DualInfeasible, _) if lacks_interior(form) => {
            return from(usual, false, 1.0, 1.0).run(audit, best.iterations);
        }
        // The usual cause of an early stall is a solution far larger than the data suggest.
        (Status::Stopped, StoppedBy::Method) => Some(from(units, false, 1e6, 1.0)),
        // Where the best y are unbounded, y stays as large as it began, and costs the last digits.
        (Status::ReducedAccuracy, _) => (is_tiny(form) || has_needless_y(form, &best))
            .then(|| from(usual, true, 1.0, 1.0 / 30.0)),
        _ => return Ok(best),
    };
    // Equilibrating may itself have cost them.
    let unscaled = (best.status == Status::ReducedAccuracy && !is_balanced)
        .then(|| from(given, true, 1.0, 1.0));
    for attempt in restart.into_iter().chain(unscaled) {
        let Ok(next) = attempt.run(audit, best.iterations) else {
            break;
        };
        let (iterations, stopped_by) = (next.iterations, next.stopped_by);
        let has_interior = best.has_interior || next.has_interior;
        if next.is_better_than(&best) {
            best = next;
        }
        (best.iterations, best.has_interior) = (iterations, has_interior);
        if best.status == Status::Stopped {
            best.stopped_by = stopped_by;
        }
        if stopped_by != StoppedBy::Method {
            break;
        }
    }
    Ok(best)
}

/// Whether another attempt costs next to nothing.
fn is_tiny(form: &StandardForm) -> bool {
    form.b.len() + form.cones.iter().map(|cone| cone.order()).sum::<usize>() <= 100
}

/// Whether y is far larger than its objective calls for.
fn has_needless_y(form: &StandardForm, solution: &Solution) -> bool {
    norm(&form.b) * norm(&solution.y) > 100.0 * (1.0 + solution.dual_objective.abs())
}

/// Whether one constraint shows that no feasible X is definite.
pub(crate) fn lacks_interior(form: &StandardForm) -> bool {
    !Face::find(form).is_empty()
}

impl Attempt<'_> {
    /// Follows the path until the audit is content, or the path ends. Earlier attempts took so many
    /// `iterations`.
    fn run(self, audit: &Audit, iterations: usize) -> Result<Solution, SolveError> {
        let (units, watch) = (self.units, audit.watch);
        // Units far from balanced are not trusted to show a ray or an interior.
        let is_trusted =
            audit.units.furthest_from_one() <= BALANCED || std::ptr::eq(units, audit.units);
        let judge = |point, ending, iterations| {
            let cause = match ending {
                Ending::Halted(cause) => cause,
                _ => StoppedBy::Method,
            };
            let solution = audit.judge(point, Method::InteriorPoint, iterations, cause);
            let status = match ending {
                Ending::DualRay(_) | Ending::Contradiction => Status::PrimalInfeasible,
                Ending::PrimalRay(_) => Status::DualInfeasible,
                Ending::Converged | Ending::Halted(_) => return solution,
            };
            if !is_trusted {
                return solution;
            }
            Solution {
                status,
                stopped_by: StoppedBy::Proof,
                ..solution
            }
        };
        let halted = |cause| judge(Point::origin(audit.form), Ending::Halted(cause), iterations);

        let scaled = units.apply(audit.form);
        let faces = if self.on_faces {
            Face::find(&scaled)
        } else {
            Vec::new()
        };
        let restricted = (!faces.is_empty()).then(|| Face::restrict(&faces, &scaled));
        let form = restricted.as_ref().unwrap_or(&scaled);
        if let Some(row) =
            (0..form.b.len()).find(|&row| form.a[row].is_empty() && form.b[row] != 0.0)
        {
            let mut point = Point::origin(form);
            point.y[row] = -1.0 / audit.form.b[row];
            return Ok(judge(point, Ending::Contradiction, iterations));
        }
        let split = Split::new(form);
        let layout = match Layout::choose(&split, watch) {
            Ok(layout) => layout,
            Err(cause) => return Ok(halted(cause)),
        };
        check_memory(
            working_bytes(&split, layout.bytes()),
            watch.settings.memory_limit,
        )?;
        let watch = &watch.reserving(closing_work(&split, &form.cones, !faces.is_empty()));
        let first_step = watch.forecast(step_work(&split, &layout));
        let beginning = Beginning {
            iterations,
            scales: self.scales,
            objective_unit: units.objective,
        };
        let begun = watch
            .check_ahead(first_step)
            .and_then(|()| Path::new(form, split, layout, beginning, watch));
        let mut path = match begun {
            Ok(path) => path,
            Err(cause) => return Ok(halted(cause)),
        };

        // The shares of the tolerance leave room for lifting, and for the audit to round differently.
        let tolerance = watch.settings.tolerance;
        let mut aim = tolerance * if faces.is_empty() { 0.95 } else { 0.6 };
        let mut solution = loop {
            let ending = path
                .follow(aim, watch, first_step)
                .unwrap_or_else(Ending::Halted);
            let mut point = path.deliver(ending);
            Face::lift(&faces, &scaled, &mut point, aim / 2.0);
            units.restore(&mut point);
            let solution = judge(point, ending, path.iterations);
            let shortfall = solution.largest_error() / tolerance;
            if !matches!(ending, Ending::Converged) || shortfall <= 1.0 || path.least_error == 0.0 {
                break solution;
            }
            aim = path.least_error / (2.0 * shortfall.min(1e3));
        };
        // What is inside a face is not inside the cone.
        solution.has_interior = is_trusted && faces.is_empty() && path.has_interior;
        if solution.status == Status::Stopped
            && faces.is_empty()
            && let Some((mut ray, ending)) = path.polished_ray(watch)
        {
            units.restore(&mut ray);
            return Ok(judge(ray, ending, path.iterations));
        }
        if faces.is_empty() {
            solution.inner_y = path.inner_y();
            units.restore_y(&mut solution.inner_y);
        }
        // Objectives that grow without end may keep within a few percent of each other.
        let is_far =
            solution.status == Status::ReducedAccuracy && solution.relative_error > RUNAWAY_GAP;
        if (is_far || solution.status == Status::Stopped) && path.least_size >= REMARKABLE_SIZE {
            solution.status = Status::Stopped;
            solution.notes.push(Note::LargeSolution(path.least_size));
        }
        Ok(solution)
    }
}
