//! The best μ and B for given η, λ and cuts.

use ndarray::Array2;
use planted_linalg::{SymmetricEigen, deflate};

use super::entries::{root_masses, rounding_margin, scaled_matrix};
use planted_check::{Form, Packed, Spectral};

/// Turns any η, λ and cuts of the right signs into multipliers that pass the test, at the cost of
/// one partial eigendecomposition: μ is the k-th eigenvalue of M, and B carries what the larger
/// ones have above it. Where λ is free, it is first moved to its best value.
///
/// Returns `None` if the signs or sizes are wrong, or the numbers are not finite.
pub fn complete(
    form: &Form,
    mut multipliers: Spectral,
    eigen: &mut SymmetricEigen,
) -> Option<Spectral> {
    (multipliers.mu, multipliers.factor) = (0.0, Packed::default());
    let mut matrix = scaled_matrix(form, &multipliers)?;
    let roots = root_masses(form);
    let length = roots.dot(&roots).sqrt();
    let unit = &roots / length;
    let norm = matrix.fold(0.0, |squares, x| squares + x * x).sqrt();
    // With nothing left out, √w is an eigenvector of every answer, and k − 1 directions remain.
    let coupling = (!form.leaves_out()).then(|| deflate(&mut matrix, &unit, -2.0 * norm));
    let count = (form.k() - usize::from(coupling.is_some())).max(1);

    let top = eigen.largest(matrix.view(), count).ok()?;
    // The margin below builds another matrix of this size.
    drop(matrix);
    let (&mu, above) = top.values.split_last()?;
    let factor = Array2::from_shape_fn((form.order(), above.len()), |(i, c)| {
        roots[i] * top.vectors[[c, i]] * (above[c] - mu).sqrt()
    });
    if let Some(image) = coupling {
        let change = (&image - &unit * ((image.dot(&unit) + mu) / 2.0)) * &roots / length;
        multipliers.lambda.0.resize(form.order(), 0.0);
        multipliers
            .lambda
            .0
            .iter_mut()
            .zip(change)
            .for_each(|(lambda, change)| *lambda += change);
    }
    // Eigenvalues are only as accurate as the matrix is small.
    multipliers.mu = mu + 4.0 * (form.order() + 4) as f64 * f64::EPSILON * norm;
    multipliers.factor = Packed(factor.into_iter().collect());
    multipliers.mu += rounding_margin(form, &multipliers);
    Some(multipliers)
}
