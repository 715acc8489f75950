//! The matrices and numbers that all ways to multipliers share.

use planted_check::{Eta, Form, Packed, Spectral, Support};
use planted_linalg::rounding_shift;

/// The η whose entry for each pair j < i of `support` is `entry(i, j)`.
pub fn pack_eta(form: &Form, support: Support, entry: impl Fn(usize, usize) -> f64) -> Eta {
    let mut values = Vec::new();
    for i in 0..form.order() {
        match support {
            Support::All => values.extend((0..i).map(|j| entry(i, j))),
            Support::Forbidden => {
                let pairs =
                    planted_model::bits::ones(form.forbidden().row(i)).take_while(|&j| j < i);
                values.extend(pairs.map(|j| entry(i, j)));
            }
        }
    }
    Eta::Entries {
        support,
        values: Packed(values),
    }
}

/// Rounds to single precision, which halves a certificate, unless that would leave its range.
pub fn shorten(value: f64) -> f64 {
    if (value as f32).is_normal() {
        f64::from(value as f32)
    } else {
        value
    }
}

/// What μ must gain for the verified test to pass on a slack that is just semidefinite.
pub(super) fn rounding_margin(form: &Form, multipliers: &Spectral) -> f64 {
    // Room for another BLAS, or another thread count, to round otherwise.
    const HEADROOM: f64 = 4.0;
    let Ok(slack) = form.slack(multipliers) else {
        return 0.0;
    };
    let shift = rounding_shift(form.order(), slack.lower.diag().mapv(f64::abs).sum());
    let needs = slack
        .row_errors
        .iter()
        .zip(form.masses())
        .map(|(error, mass)| (shift + error.high()) / mass);
    let eigenvalue_error = form.order() as f64 * f64::EPSILON * multipliers.mu.abs();
    HEADROOM * needs.fold(eigenvalue_error, f64::max)
}

/// The square roots of the masses. Scaled by them on both sides, an answer's Y is a projector.
pub fn root_masses(form: &Form) -> ndarray::Array1<f64> {
    form.masses().iter().map(|mass| mass.sqrt()).collect()
}

/// The full matrix M of `multipliers` whose μ is 0 and whose B is empty, scaled.
pub(super) fn scaled_matrix(form: &Form, multipliers: &Spectral) -> Option<ndarray::Array2<f64>> {
    let mut matrix = form.slack(multipliers).ok()?.lower;
    let inverse = root_masses(form).mapv(f64::recip);
    for (mut row, own) in matrix.rows_mut().into_iter().zip(&inverse) {
        row.zip_mut_with(&inverse, |entry, other| *entry *= -own * other);
    }
    planted_linalg::mirror_lower(matrix.view_mut());
    Some(matrix)
}
