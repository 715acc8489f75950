//! The entry to the methods, and the choice between them.

use planted_linalg::{BlasThreads, openblas};

use crate::audit::{Audit, confirmed};
use crate::split::Split;
use crate::standard::StandardForm;
use crate::units::Units;
use crate::watch::Watch;
use crate::{
    Method, Note, Program, Settings, Solution, SolveError, Status, StoppedBy, check_memory,
    first_order, interior, low_rank,
};

/// The steps that the interior-point method usually takes.
const USUAL_STEPS: f64 = 15.0;
/// The tolerance that penalised constraints usually reach in good time.
const LOOSE_TOLERANCE: f64 = 1e-6;
/// The multiplications of the interior-point method from which the low-rank one is usually the faster
/// on SDPLIB: if it has nothing to penalise, if the tolerance is loose, and in any case.
const SMALL_WORK: f64 = 1e9;
const MODERATE_WORK: f64 = 5e9;
const LARGE_WORK: f64 = 3e10;
/// Below this order, a factor is hardly thinner than its block.
const LARGE_BLOCK: usize = 50;

/// Solves a program by [`Settings::method`].
///
/// It runs on the current rayon pool, with OpenBLAS capped at one thread meanwhile, and gives the
/// same result on any number of threads.
///
/// # Errors
/// If the program or the tolerance is invalid, the method does not take one of the cones, or the run
/// would not fit in memory. All are found before any large matrix is allocated.
pub fn solve(program: &Program, settings: &Settings) -> Result<Solution, SolveError> {
    const BYTES_PER_INDEX: u64 = 128;
    let watch = Watch::start(settings);
    if !(settings.tolerance > 0.0 && settings.tolerance < 1.0) {
        return Err(SolveError::Tolerance(settings.tolerance));
    }
    let form = StandardForm::new(program)?;
    let orders = form.cones.iter().map(|cone| cone.order() as u64);
    let needed = orders
        .fold(0, u64::saturating_add)
        .saturating_mul(BYTES_PER_INDEX);
    check_memory(needed, settings.memory_limit)?;
    openblas::reserve_buffers().map_err(|_| SolveError::TooLarge {
        needed,
        available: None,
    })?;

    let mut solution = solve_form(&form, settings.method, &watch)?;
    solution.x.truncate(program.cones.len());
    solution.z.truncate(program.cones.len());
    Ok(solution)
}

pub(crate) fn solve_form(
    form: &StandardForm,
    method: Method,
    watch: &Watch,
) -> Result<Solution, SolveError> {
    let _one_thread = BlasThreads::limit(1);
    let has_factors = form.cones.iter().all(|cone| cone.is_matrix());
    if method == Method::LowRank && !has_factors {
        return Err(SolveError::UnsupportedCone);
    }
    let units = &Units::equilibrate(form, watch);
    let audit = &Audit { form, units, watch };
    // On a thread of the pool, handing out a task costs far less than from outside.
    rayon::scope(|_| match method {
        Method::Auto if has_factors => by_either(audit),
        Method::LowRank => by_low_rank(audit, f64::INFINITY),
        Method::FirstOrder => confirmed(audit, first_order::general::solve),
        Method::Auto | Method::InteriorPoint => confirmed(audit, interior::solve),
    })
}

fn by_low_rank(audit: &Audit, budget: f64) -> Result<Solution, SolveError> {
    confirmed(audit, |audit| low_rank::solve(audit, budget))
}

/// Gives the low-rank method a share of the work that the interior-point method would take, and
/// turns to that one if the share is not enough.
fn by_either(audit: &Audit) -> Result<Solution, SolveError> {
    let budget = low_rank_budget(audit.form, audit.watch);
    let first = (budget > 0.0).then(|| by_low_rank(audit, budget).ok());
    let first = match first.flatten() {
        Some(first) if first.status == Status::Optimal || first.ran_out_of_time() => {
            return Ok(first);
        }
        first => first,
    };
    match (confirmed(audit, interior::solve), first) {
        (Err(SolveError::TooLarge { .. }), _) => {
            let mut solution = by_low_rank(audit, f64::INFINITY)?;
            solution.notes.push(Note::InteriorPointTooLarge);
            if solution.status != Status::Optimal && solution.stopped_by == StoppedBy::Method {
                solution.stopped_by = StoppedBy::Memory;
            }
            Ok(solution)
        }
        (Ok(second), Some(first))
            if second.status == Status::Stopped && first.is_better_than(&second) =>
        {
            Ok(Solution {
                status: Status::Stopped,
                stopped_by: second.stopped_by,
                notes: second.notes,
                ..first
            })
        }
        (Ok(mut second), Some(_)) => {
            second.notes.push(Note::LowRankGaveWay);
            Ok(second)
        }
        (outcome, _) => outcome,
    }
}

/// The multiplications that the low-rank method is worth before the interior-point method starts.
fn low_rank_budget(form: &StandardForm, watch: &Watch) -> f64 {
    let split = &Split::new(form);
    let work = USUAL_STEPS * interior::least_step_work(split);
    let has_large_block = split
        .matrices
        .iter()
        .any(|part| part.members.len() >= LARGE_BLOCK);
    if work < SMALL_WORK || !has_large_block || !interior::may_fit(form, split, watch) {
        return 0.0;
    }
    let spheres = low_rank::count_spheres(form, split);
    let is_loose = watch.settings.tolerance >= LOOSE_TOLERANCE;
    let share = match work >= LARGE_WORK {
        true if watch.check_ahead(watch.forecast(work)).is_err() => f64::INFINITY,
        _ if spheres == split.constraints.len() => 1.0,
        _ if is_loose && work >= MODERATE_WORK => 0.5,
        true if spheres > 0 => 0.5,
        true => 0.1,
        false => 0.0,
    };
    share * work
}
