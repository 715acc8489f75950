//! Runs the method, judges its result, and tries once more where that may help.

use planted_linalg::{BlasThreads, openblas};

use super::audit;
use super::needs::{answer_bytes, closing_work, step_work, working_bytes};
use super::path::{Beginning, Ending, Path};
use super::point::Point;
use super::presolve::face::Face;
use super::presolve::split::Split;
use super::watch::{Halt, Watch};
use crate::standard::StandardForm;
use crate::{Program, Settings, Solution, SolveError, Status, check_memory};

/// A stalled run whose best iterate has a larger error than this has not solved the program.
const LARGEST_REDUCED_ERROR: f64 = 0.05;

/// Solves a program by the interior-point method.
///
/// It runs on the current rayon pool, with OpenBLAS capped at one thread meanwhile, and gives the
/// same result on any number of threads.
///
/// # Errors
/// If the program or the tolerance is invalid, or the run would not fit in memory. All three are
/// found before any large matrix is allocated.
pub fn solve(program: &Program, settings: &Settings) -> Result<Solution, SolveError> {
    let watch = Watch::start(settings);
    if !(settings.tolerance > 0.0 && settings.tolerance < 1.0) {
        return Err(SolveError::Tolerance(settings.tolerance));
    }
    let form = StandardForm::new(program)?;
    let needed = answer_bytes(&form.cones);
    check_memory(needed, settings.memory_limit)?;
    openblas::reserve_buffers().map_err(|_| SolveError::TooLarge {
        needed,
        available: None,
    })?;

    let _one_thread = BlasThreads::limit(1);
    // On a thread of the pool, handing out a task costs far less than from outside.
    let mut solution = rayon::scope(|_| solve_form(&form, &watch))?;
    solution.x.truncate(program.cones.len());
    solution.z.truncate(program.cones.len());
    Ok(solution)
}

fn solve_form(form: &StandardForm, watch: &Watch) -> Result<Solution, SolveError> {
    let faces = Face::find(form);
    let (first, ending) = attempt(
        form,
        &faces,
        Beginning {
            iterations: 0,
            x_scale: 1.0,
        },
        watch,
    )?;
    let iterations = first.iterations;
    match first.status {
        // A proof of infeasibility on a face need not be one for the program itself.
        Status::PrimalInfeasible | Status::DualInfeasible if !faces.is_empty() => attempt(
            form,
            &[],
            Beginning {
                iterations,
                x_scale: 1.0,
            },
            watch,
        )
        .map(|(second, _)| second),
        // The usual cause of an early stall is a solution far larger than the data suggest.
        Status::Stopped if matches!(ending, Ending::Halted(Halt::Stalled)) => {
            let (second, _) = attempt(
                form,
                &[],
                Beginning {
                    iterations,
                    x_scale: 1e6,
                },
                watch,
            )?;
            let worse =
                audit::largest(&second.dimacs_errors) > audit::largest(&first.dimacs_errors);
            Ok(if second.status == Status::Stopped && worse {
                Solution {
                    iterations: second.iterations,
                    ..first
                }
            } else {
                second
            })
        }
        _ => Ok(first),
    }
}

/// Runs the method on `faces`, and judges its result on `form`.
fn attempt(
    form: &StandardForm,
    faces: &[Face],
    beginning: Beginning,
    watch: &Watch,
) -> Result<(Solution, Ending), SolveError> {
    let tolerance = watch.settings.tolerance;
    // The shares of the tolerance leave room for lifting, and for the audit to round differently.
    let (ending, iterations, mut point) = match faces {
        [] => run(form, false, 0.95 * tolerance, beginning, watch)?,
        _ => run(
            &Face::restrict(faces, form),
            true,
            0.6 * tolerance,
            beginning,
            watch,
        )?,
    };
    Face::lift(faces, form, &mut point, 0.3 * tolerance);

    let Point { x, mut y, z } = point;
    let audit = audit::audit(form, &x, &y, &z);
    let error = audit::largest(&audit.errors);
    let status = match ending {
        Ending::DualRay(_) | Ending::Contradiction => Status::PrimalInfeasible,
        Ending::PrimalRay(_) => Status::DualInfeasible,
        _ if error <= tolerance => Status::Optimal,
        Ending::Converged | Ending::Halted(Halt::Stalled) if error <= LARGEST_REDUCED_ERROR => {
            Status::ReducedAccuracy
        }
        _ => Status::Stopped,
    };
    y.iter_mut().for_each(|y| *y *= form.sign);
    // Adding zero turns −0 into 0.
    let [primal_objective, dual_objective] =
        [audit.primal_objective, audit.dual_objective].map(|value| form.sign * value + 0.0);
    Ok((
        Solution {
            status,
            primal_objective,
            dual_objective,
            dimacs_errors: audit.errors,
            iterations,
            x,
            y,
            z,
        },
        ending,
    ))
}

/// How the method ended, after how many iterations in all, and where.
fn run(
    form: &StandardForm,
    on_faces: bool,
    tolerance: f64,
    beginning: Beginning,
    watch: &Watch,
) -> Result<(Ending, usize, Point), SolveError> {
    if let Some(impossible) =
        (0..form.b.len()).find(|&index| form.a[index].is_empty() && form.b[index] != 0.0)
    {
        let mut point = Point::origin(form);
        point.y[impossible] = -1.0 / form.b[impossible];
        return Ok((Ending::Contradiction, beginning.iterations, point));
    }
    let split = Split::new(form);
    check_memory(working_bytes(&split), watch.settings.memory_limit)?;
    let watch = watch.reserving(closing_work(&split, &form.cones, on_faces));
    let first_step = watch.forecast(step_work(&split));
    let begun = watch
        .check_ahead(first_step)
        .and_then(|()| Path::new(form, split, tolerance, beginning, &watch));
    let mut path = match begun {
        Ok(path) => path,
        Err(halt) => {
            return Ok((
                Ending::Halted(halt),
                beginning.iterations,
                Point::origin(form),
            ));
        }
    };
    let ending = path
        .follow(&watch, first_step)
        .unwrap_or_else(Ending::Halted);
    Ok((ending, path.iterations, path.deliver(ending)))
}
