//! Trials whose answer is a vector or a matrix, and not groups.

use std::ops::ControlFlow;

use anyhow::Result;
use ndarray::{Array, Dimension};
use planted_sdp::nuclear::{self, Figures, Known, Matrix, Settings, Status};

use super::family::Family;
use super::grid::{Parameter, Point};
use super::measure::{Observation, Outcome, Quantity};

/// The relative error under which the hidden numbers count as recovered.
const RECOVERED: f64 = 1e-3;

/// Solves the instance of `seed`, in at most so many `iterations`.
pub(super) fn observe(
    family: Family,
    point: &Point,
    seed: u64,
    iterations: usize,
) -> Result<Observation> {
    let (settings, go_on) = (
        &Settings {
            max_iterations: iterations,
            ..Settings::default()
        },
        |_| ControlFlow::Continue(()),
    );
    if family == Family::SparseRecovery {
        let shape = [Parameter::Equations, Parameter::Unknowns].map(|side| point.count(side));
        let (a, hidden) =
            planted_synth::sparse_vector(shape, point.count(Parameter::Nonzeros), seed)?;
        let (figures, x) = nuclear::sparse_recovery(
            Matrix::Dense(a.view()),
            &a.dot(&hidden).to_vec(),
            0.0,
            settings,
            go_on,
        )?;
        return Ok(judged(figures, &x, &hidden));
    }
    let (shape, rank, observed) = (
        [point.count(Parameter::Side); 2],
        point.count(Parameter::Rank),
        point.number(Parameter::Observed),
    );
    let corrupted = if family == Family::RobustPca {
        point.number(Parameter::Corrupted)
    } else {
        0.0
    };
    let [seen, hidden] = planted_synth::low_rank(shape, rank, observed, corrupted, seed)?;
    let (figures, found) = match family {
        Family::RobustPca => nuclear::robust_pca(seen.view(), None, settings, go_on)
            .map(|it| (it.0, it.1.low_rank))?,
        _ => nuclear::complete(&Known::of(seen.view())?, 0.0, settings, go_on)
            .map(|it| (it.0, it.1.factors))?,
    };
    Ok(judged(figures, &found.matrix(), &hidden))
}

/// A run that has not converged might still land, unless its gap is far below its error.
fn judged<D: Dimension>(
    figures: Figures,
    found: &Array<f64, D>,
    hidden: &Array<f64, D>,
) -> Observation {
    let squares = |it: &Array<f64, D>| it.iter().map(|x| x * x).sum::<f64>();
    let error = (squares(&(found - hidden)) / squares(hidden).max(f64::MIN_POSITIVE)).sqrt();
    let is_decided =
        error < RECOVERED || figures.status == Status::Converged || figures.gap() < 0.01 * error;
    let outcome = if is_decided {
        (error < RECOVERED).into()
    } else {
        Outcome::Undecided
    };
    Observation::new(outcome)
        .with(Quantity::Error, error)
        .with(Quantity::Steps, figures.progress.iterations as f64)
}

/// The equations for each unknown that ℓ1 needs, where this `share` of the unknowns is not 0. It is the curve of Donoho and
/// Tanner, in the form of Amelunxen, Lotz, McCoy and Tropp (2014).
pub(super) fn needed_equations(share: f64) -> f64 {
    let at = |t: f64| {
        let density = (-t * t / 2.0).exp() / std::f64::consts::TAU.sqrt();
        let tail = (1.0 + t * t) * libm::erfc(t / std::f64::consts::SQRT_2) - 2.0 * t * density;
        share * (1.0 + t * t) + (1.0 - share) * tail
    };
    (0..500)
        .map(|step| at(f64::from(step) / 100.0))
        .fold(1.0, f64::min)
}

#[test]
fn the_curve_passes_its_published_point() {
    assert!((needed_equations(0.385 * 0.5) - 0.5).abs() < 1e-3);
}
