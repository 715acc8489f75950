//! Builds a certificate from a solution, and verifies one.

use planted_check::Packed;
use planted_check::program::{self as check, Certificate, Evidence, Verdict};
use planted_linalg::BlasThreads;

use super::equations::Equations;
use super::from_x::feasible_x;
use super::from_y::feasible_y;
use super::outcome::{Bounds, Proof, ProofError};
use super::search::PointSearch;
use super::statement::statement;
use crate::standard::StandardForm;
use crate::watch::Watch;
use crate::{Program, Sense, Settings, Solution, Status};

/// Proves what it can from a solution of any status: bounds on the optimum, or else the
/// infeasibility that the solver found.
///
/// It may solve slightly changed programs, by the solution's method and with these settings. Their
/// time limit counts from this call, and no progress is reported.
///
/// # Errors
/// If the program is invalid or has a cone that the checker does not take, or the solution belongs
/// to another program. A bound that cannot be proved is no error.
pub fn prove(
    program: &Program,
    solution: &Solution,
    settings: &Settings,
) -> Result<Proof, ProofError> {
    let settings = Settings {
        progress: None,
        // A changed program that takes much longer than the first has usually lost its solutions.
        max_iterations: settings.max_iterations.min(solution.iterations * 3 / 2 + 5),
        ..settings.clone()
    };
    let watch = Watch::start(&settings);
    let mut form = StandardForm::new(program)?;
    let stated = statement(program)?;
    let orders = program.cones.iter().map(|cone| cone.order());
    if solution.y.len() != form.b.len() || !solution.x.iter().map(|block| block.order()).eq(orders)
    {
        return Err(ProofError::OtherProgram);
    }
    match solution.status {
        Status::PrimalInfeasible => form.c.clear(),
        Status::DualInfeasible => form.b.fill(0.0),
        _ => {}
    }

    let _one_thread = BlasThreads::limit(1);
    let equations = Equations::new(&form, &watch);
    let search = PointSearch {
        form: &form,
        equations: equations.as_ref().map_err(|&obstacle| obstacle),
        solution,
        watch: &watch,
    };
    let patience = &|multiplications| watch.check_ahead(watch.forecast(multiplications)).is_ok();
    let (mut claim, mut evidence) = (Verdict::default(), Evidence::default());
    let (mut no_lower, mut no_upper, mut no_ray) = (None, None, None);
    // The checker has SDPA's names, in which our y is x and our X is Y.
    match solution.status {
        Status::PrimalInfeasible => {
            match feasible_y(&search, |y| {
                check::refute_dual(&stated, y, patience).map(|()| 0.0)
            }) {
                Ok((y, _)) => (evidence.x_ray, claim.dual_infeasible) = (Some(Packed(y)), true),
                Err(obstacle) => no_ray = Some(obstacle),
            }
        }
        Status::DualInfeasible => {
            match feasible_x(&search, |x| {
                check::refute_primal(&stated, x, patience).map(|()| 0.0)
            }) {
                Ok((x, _)) => (evidence.y_ray, claim.primal_infeasible) = (Some(x), true),
                Err(obstacle) => no_ray = Some(obstacle),
            }
        }
        _ => {
            match feasible_y(&search, |y| check::upper_bound(&stated, y, patience)) {
                Ok((y, bound)) => (evidence.x, claim.upper) = (Some(Packed(y)), Some(bound)),
                Err(obstacle) => no_upper = Some(obstacle),
            }
            match feasible_x(&search, |x| check::lower_bound(&stated, x, patience)) {
                Ok((x, bound)) => (evidence.y, claim.lower) = (Some(x), Some(bound)),
                Err(obstacle) => no_lower = Some(obstacle),
            }
        }
    }
    if program.sense == Sense::Minimize {
        std::mem::swap(&mut no_lower, &mut no_upper);
    }
    Ok(Proof {
        bounds: Bounds::new(claim, program.sense),
        certificate: Certificate {
            digest: stated.digest().into(),
            claim,
            evidence,
        },
        no_lower,
        no_upper,
        no_ray,
    })
}

/// What a certificate proves about a program. No solver is run.
///
/// # Errors
/// If the program is invalid or has a cone that the checker does not take, or the certificate is
/// rejected.
pub fn verify(program: &Program, certificate: &Certificate) -> Result<Bounds, ProofError> {
    StandardForm::new(program)?;
    let _one_thread = BlasThreads::limit(1);
    let verdict = check::verify(&statement(program)?, certificate)?;
    Ok(Bounds::new(verdict, program.sense))
}
