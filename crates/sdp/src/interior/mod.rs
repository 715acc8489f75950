//! An infeasible primal-dual interior-point method with Mehrotra's predictor and corrector.

mod audit;
mod block;
mod blocks;
mod dense;
mod dependence;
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
use std::time::Instant;

use planted_linalg::BlasThreads;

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
    let answer = answer_bytes(&form.cones);
    check_memory(answer, settings.memory_limit)?;
    let split = Split::new(&form);
    let orders: Vec<usize> = split
        .matrices
        .iter()
        .map(|part| part.members.len())
        .collect();
    check_memory(
        memory_estimate(split.constraints.len(), &orders).max(answer),
        settings.memory_limit,
    )?;

    let _one_thread = BlasThreads::limit(1);
    // On a thread of the pool, handing out a task costs far less than from outside.
    let mut solution = rayon::scope(|_| solve_split(&form, split, &watch));
    solution.x.truncate(program.cones.len());
    solution.z.truncate(program.cones.len());
    Ok(solution)
}

fn solve_split(form: &StandardForm, split: Split, watch: &Watch) -> Solution {
    let (ending, iterations, (x, mut y, z)) =
        match (0..form.b.len()).find(|&index| form.a[index].is_empty() && form.b[index] != 0.0) {
            Some(impossible) => {
                let mut point = origin(form);
                point.1[impossible] = -1.0 / form.b[impossible];
                (Ending::Contradiction, 0, point)
            }
            None => {
                let mut path = Path::new(form, split, watch.settings);
                let ending = path.follow(watch).unwrap_or_else(Ending::Halted);
                (ending, path.iterations, path.deliver(ending))
            }
        };
    let audit = audit::audit(form, &x, &y, &z);
    let error = audit::largest(&audit.errors);
    let status = match ending {
        Ending::DualRay(_) | Ending::Contradiction => Status::PrimalInfeasible,
        Ending::PrimalRay(_) => Status::DualInfeasible,
        _ if error <= watch.settings.tolerance => Status::Optimal,
        Ending::Converged | Ending::Halted(Halt::Stalled) if error <= LARGEST_REDUCED_ERROR => {
            Status::ReducedAccuracy
        }
        _ => Status::Stopped,
    };
    y.iter_mut().for_each(|y| *y *= form.sign);
    // Adding zero turns −0 into 0.
    let [primal_objective, dual_objective] =
        [audit.primal_objective, audit.dual_objective].map(|value| form.sign * value + 0.0);
    Solution {
        status,
        primal_objective,
        dual_objective,
        dimacs_errors: audit.errors,
        iterations,
        x,
        y,
        z,
    }
}

/// X, y and Z, all zero.
fn origin(form: &StandardForm) -> (Vec<BlockValue>, Vec<f64>, Vec<BlockValue>) {
    let zeros = || {
        form.cones
            .iter()
            .map(|&cone| BlockValue::zeros(cone))
            .collect()
    };
    (zeros(), vec![0.0; form.b.len()], zeros())
}

/// The memory for X and Z in the declared blocks, for checking them, and for splitting the blocks.
fn answer_bytes(cones: &[Cone]) -> u64 {
    const BYTES_PER_INDEX: u64 = 64;
    let bytes = |&cone: &Cone| match cone {
        Cone::Semidefinite(order) => dense_bytes(3, [order]),
        Cone::Nonnegative(length) => BYTES_PER_INDEX.saturating_mul(length as u64),
    };
    cones.iter().map(bytes).fold(0, u64::saturating_add)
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
        let cancelled = self
            .settings
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed));
        let late = self
            .settings
            .time_limit
            .is_some_and(|limit| self.started.elapsed() >= limit);
        if cancelled || late {
            Err(Halt::Limit)
        } else {
            Ok(())
        }
    }
}
