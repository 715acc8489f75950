//! ℓ1 minimisation, (3.3.2) in Ames (2011).

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ndarray::{Array1, Array2};

use super::constraints::{CONTRADICTION, Constraints};
use super::equations::{Equations, Matrix};
use super::error::{NuclearError, radius};
use super::shrink::Absolute;
use super::solver::{Figures, Progress, Settings, Splitting, Status, run};
use super::whole::{Whole, flat, length};

/// An entry within this many tolerances of 0 was still on its way there.
const STRAY: f64 = 3.0;

/// Minimises ‖x‖₁ subject to ‖Ax − b‖ ≤ ε, where ε = `noise`·√m for m equations. `watch` may end the run.
///
/// Once it has converged, the entries of x outside its support are exactly 0.
///
/// # The bound
/// Any y has ‖Aᵀy‖∞‖x‖₁ ≥ yᵀAx ≥ bᵀy − ε‖y‖ for every feasible x.
pub fn sparse_recovery(
    a: Matrix,
    b: &[f64],
    noise: f64,
    settings: &Settings,
    mut watch: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<(Figures, Array1<f64>), NuclearError> {
    let (start, [rows, columns]) = (Instant::now(), a.shape());
    Constraints::check_shape(1, columns)?;
    a.check()?;
    let by_rows = match &a {
        Matrix::Dense(dense) => Some(dense.as_standard_layout()),
        Matrix::Sparse(..) => None,
    };
    let a = by_rows
        .as_ref()
        .map_or(a, |dense| Matrix::Dense(dense.view()));
    if b.len() != rows || rows * columns == 0 || !b.iter().all(|total| total.is_finite()) {
        return Err(NuclearError::Parameter(
            "A must not be empty, and b must have a finite number for each of its rows",
        ));
    }
    let radius = radius(noise, rows)?;
    let equations = Equations::new(a, b, radius, settings.time_limit)?;
    let fit = |x: &mut Array2<f64>, _| equations.project(a, flat(x));
    let mut x = Array2::zeros((1, columns));
    fit(&mut x, 0.0);
    if length(&equations.residuals(a, flat(&mut x))) > radius + 10.0 * CONTRADICTION * length(b) {
        return Err(NuclearError::Infeasible);
    }
    let mut whole = Whole::new(x, (columns as f64).sqrt().recip(), fit, Absolute);
    let ending = run(&mut whole, settings, (start, Duration::ZERO), |whole| {
        watch(whole.progress())
    })?;
    let (x, z) = (&whole.now.x, &whole.now.z);
    // Z is normal to the feasible set at X, so no feasible point pairs with it to less.
    let mut figures = Figures::new(
        ending,
        x.abs().sum(),
        (x * z).sum(),
        z.fold(0.0, |most, z| z.abs().max(most)),
    );
    if figures.status != Status::Converged {
        return Ok((figures, whole.now.x.row(0).to_owned()));
    }
    let noise = STRAY * settings.tolerance * length(&whole.now.x);
    let x = whole
        .shrunk()
        .row(0)
        .mapv(|x| if x.abs() > noise { x } else { 0.0 });
    figures.progress.rank = x.iter().filter(|&&x| x != 0.0).count();
    Ok((figures, x))
}
