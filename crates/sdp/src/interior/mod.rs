//! An infeasible primal-dual interior-point method with Mehrotra's predictor and corrector.

mod audit;
mod block;
mod blocks;
mod dense;
mod dependence;
mod face;
mod lanczos;
mod matrix_block;
mod newton;
mod operator;
mod outer;
mod path;
mod pattern;
mod scalar_block;
mod schur;
mod split;

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use planted_linalg::BlasThreads;

use self::face::Face;
use self::path::{Ending, Path};
use self::split::Split;
use crate::memory::dense_bytes;
use crate::standard::StandardForm;
use crate::{
    BlockValue, Cone, Program, Settings, Solution, SolveError, Status, check_memory,
    memory_estimate,
};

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
    let watch = Watch {
        settings,
        started: Instant::now(),
    };
    if !(settings.tolerance > 0.0 && settings.tolerance < 1.0) {
        return Err(SolveError::Tolerance(settings.tolerance));
    }
    let form = StandardForm::new(program)?;
    check_memory(answer_bytes(&form.cones), settings.memory_limit)?;

    let _one_thread = BlasThreads::limit(1);
    // On a thread of the pool, handing out a task costs far less than from outside.
    let mut solution = rayon::scope(|_| solve_form(&form, &watch))?;
    solution.x.truncate(program.cones.len());
    solution.z.truncate(program.cones.len());
    Ok(solution)
}

/// Where an attempt begins.
#[derive(Clone, Copy)]
struct Outset {
    /// The steps that earlier attempts took.
    iterations: usize,
    /// A factor on the starting X.
    reach: f64,
}

fn solve_form(form: &StandardForm, watch: &Watch) -> Result<Solution, SolveError> {
    let faces = Face::find(form);
    let (first, ending) = attempt(
        form,
        &faces,
        Outset {
            iterations: 0,
            reach: 1.0,
        },
        watch,
    )?;
    let iterations = first.iterations;
    match first.status {
        // A proof of infeasibility on a face need not be one for the program itself.
        Status::PrimalInfeasible | Status::DualInfeasible if !faces.is_empty() => attempt(
            form,
            &[],
            Outset {
                iterations,
                reach: 1.0,
            },
            watch,
        )
        .map(|(second, _)| second),
        // The usual cause of an early stall is a solution far larger than the data suggest.
        Status::Stopped if matches!(ending, Ending::Halted(Halt::Stalled)) => {
            let (second, _) = attempt(
                form,
                &[],
                Outset {
                    iterations,
                    reach: 1e6,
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
    outset: Outset,
    watch: &Watch,
) -> Result<(Solution, Ending), SolveError> {
    let tolerance = watch.settings.tolerance;
    // The shares of the tolerance leave room for lifting, and for the audit to round differently.
    let (ending, iterations, mut point) = match faces {
        [] => run(form, 0.95 * tolerance, outset, watch)?,
        _ => run(&Face::restrict(faces, form), 0.6 * tolerance, outset, watch)?,
    };
    faces
        .iter()
        .for_each(|face| face.lift(form, &mut point, 0.3 * tolerance / faces.len() as f64));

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
    tolerance: f64,
    outset: Outset,
    watch: &Watch,
) -> Result<(Ending, usize, Point), SolveError> {
    if let Some(impossible) =
        (0..form.b.len()).find(|&index| form.a[index].is_empty() && form.b[index] != 0.0)
    {
        let mut point = Point::origin(form);
        point.y[impossible] = -1.0 / form.b[impossible];
        return Ok((Ending::Contradiction, outset.iterations, point));
    }
    let split = Split::new(form);
    check_memory(working_bytes(&split), watch.settings.memory_limit)?;
    let mut path = Path::new(form, split, tolerance, outset);
    let ending = path.follow(watch).unwrap_or_else(Ending::Halted);
    Ok((ending, path.iterations, path.deliver(ending)))
}

/// X, y and Z in the blocks and rows of a standard form.
struct Point {
    x: Vec<BlockValue>,
    y: Vec<f64>,
    z: Vec<BlockValue>,
}

impl Point {
    fn origin(form: &StandardForm) -> Self {
        let zeros = || {
            form.cones
                .iter()
                .map(|&cone| BlockValue::zeros(cone))
                .collect()
        };
        Self {
            x: zeros(),
            y: vec![0.0; form.b.len()],
            z: zeros(),
        }
    }
}

/// The memory for the iterations.
fn working_bytes(split: &Split) -> u64 {
    /// C, Z, their steps and so on, where the data are dense.
    const MATRICES_ON_PATTERN: u64 = 8;
    let orders: Vec<usize> = split
        .matrices
        .iter()
        .map(|part| part.members.len())
        .collect();
    let dense = split
        .matrices
        .iter()
        .filter(|part| pattern::is_crowded(2 * part.entries().count(), part.members.len()));
    memory_estimate(split.constraints.len(), &orders).saturating_add(dense_bytes(
        MATRICES_ON_PATTERN,
        dense.map(|part| part.members.len()),
    ))
}

/// The memory for X and Z in the declared blocks, for checking them, and for splitting the blocks.
fn answer_bytes(cones: &[Cone]) -> u64 {
    const BYTES_PER_INDEX: u64 = 64;
    const BYTES_PER_BLOCK: u64 = 512;
    let bytes = |&cone: &Cone| match cone {
        Cone::Semidefinite(order) => dense_bytes(3, [order]),
        Cone::Nonnegative(length) => BYTES_PER_INDEX.saturating_mul(length as u64),
    };
    cones
        .iter()
        .map(bytes)
        .fold(BYTES_PER_BLOCK * cones.len() as u64, u64::saturating_add)
}

/// Why a run ends before it has an answer.
#[derive(Clone, Copy)]
enum Halt {
    Limit,
    Stalled,
}

/// Watches the clock and the cancel flag.
struct Watch<'a> {
    settings: &'a Settings,
    started: Instant,
}

impl Watch<'_> {
    fn check(&self) -> Result<(), Halt> {
        self.check_ahead(Duration::ZERO)
    }

    /// Also halts if work of this length would end past the limit.
    fn check_ahead(&self, work: Duration) -> Result<(), Halt> {
        let cancelled = self
            .settings
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed));
        let late = self
            .settings
            .time_limit
            .is_some_and(|limit| self.started.elapsed() + work >= limit);
        if cancelled || late {
            Err(Halt::Limit)
        } else {
            Ok(())
        }
    }
}
