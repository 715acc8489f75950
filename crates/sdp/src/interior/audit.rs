//! Judges a solution from the program's own data, with none of the solver's structures.

use ndarray::ArrayView1;
use planted_linalg::vector::{dot, norm};
use planted_linalg::{SymmetricEigen, parallel};
use rayon::prelude::*;

use super::dense::linked_part;
use super::point::zeros;
use crate::BlockValue;
use crate::standard::{Entry, StandardForm};

/// The objectives of the standard form, and the six DIMACS errors.
pub(super) struct Audit {
    pub primal_objective: f64,
    pub dual_objective: f64,
    pub errors: [f64; 6],
}

pub(super) fn audit(form: &StandardForm, x: &[BlockValue], y: &[f64], z: &[BlockValue]) -> Audit {
    let inner = |entries: &[Entry]| -> f64 {
        entries
            .iter()
            .map(|entry| {
                entry.multiplicity() * entry.value * x[entry.block].get(entry.row, entry.column)
            })
            .sum()
    };
    let (b_scale, c_scale) = form.error_scales();
    let (primal_objective, dual_objective) = (inner(&form.c), dot(&form.b, y));
    let gap_scale = 1.0 + primal_objective.abs() + dual_objective.abs();
    let excess: Vec<f64> = form
        .a
        .iter()
        .zip(&form.b)
        .map(|(entries, b)| inner(entries) - b)
        .collect();
    let complementarity: f64 = x
        .iter()
        .zip(z)
        .map(|(x, z)| dot(x.numbers(), z.numbers()))
        .sum();
    let errors = [
        norm(&excess) / b_scale,
        cone_violation(x) / b_scale,
        dual_residual(form, y, z) / c_scale,
        cone_violation(z) / c_scale,
        (dual_objective - primal_objective) / gap_scale,
        complementarity / gap_scale,
    ];
    Audit {
        primal_objective,
        dual_objective,
        errors,
    }
}

/// The largest size among `errors`; infinite if one is NaN.
pub(super) fn largest(errors: &[f64]) -> f64 {
    errors
        .iter()
        .map(|error| {
            if error.is_nan() {
                f64::INFINITY
            } else {
                error.abs()
            }
        })
        .fold(0.0, f64::max)
}

/// ‖Σ yᵢAᵢ − C − Z‖.
fn dual_residual(form: &StandardForm, y: &[f64], z: &[BlockValue]) -> f64 {
    let mut sum = zeros(form);
    for (entries, weight) in form
        .a
        .iter()
        .zip(y.iter().copied())
        .chain([(&form.c, -1.0)])
    {
        entries
            .iter()
            .for_each(|entry| sum[entry.block].add(entry.row, entry.column, weight * entry.value));
    }
    let pairs = sum
        .iter()
        .zip(z)
        .flat_map(|(sum, z)| sum.numbers().iter().zip(z.numbers()));
    pairs.map(|(sum, z)| (sum - z).powi(2)).sum::<f64>().sqrt()
}

/// max(0, −λmin) over all the blocks.
fn cone_violation(blocks: &[BlockValue]) -> f64 {
    let below_zero = |values: ArrayView1<f64>| values.fold(0.0, |worst, value| (-value).max(worst));
    let violation = |block: &BlockValue| match block {
        BlockValue::Vector(values) => below_zero(values.view()),
        BlockValue::Matrix(matrix) => {
            let rest = || linked_part(matrix);
            let of_rest = match parallel::cholesky(rest().view_mut()) {
                Ok(()) => 0.0,
                Err(_) => SymmetricEigen::default()
                    .values(rest().view())
                    .map_or(f64::INFINITY, |values| below_zero(values.into())),
            };
            of_rest.max(below_zero(matrix.diag()))
        }
    };
    blocks.par_iter().map(violation).reduce(|| 0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::sdpa;

    #[test]
    fn each_error_has_its_value_at_a_bad_point() {
        // Maximise 2X₁₂ subject to tr X = 3.
        let program = sdpa::parse("1\n1\n2\n3\n0 1 1 2 1\n1 1 1 1 1\n1 1 2 2 1\n").unwrap();
        let x = [BlockValue::Matrix(array![[1.0, 4.0], [4.0, 1.0]])];
        let z = [BlockValue::Matrix(array![[-1.0, 0.0], [0.0, 2.0]])];
        let found = audit(&StandardForm::new(&program).unwrap(), &x, &[2.0], &z).errors;
        let expected = [
            1.0 / 4.0,
            3.0 / 4.0,
            11f64.sqrt() / 2.0,
            1.0 / 2.0,
            -2.0 / 15.0,
            1.0 / 15.0,
        ];
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(found, expected)| (found - expected).abs() < 1e-14),
            "{found:?}"
        );
    }
}
