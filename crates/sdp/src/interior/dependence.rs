//! Constraints that are combinations of others: redundant if their right-hand sides agree, and a
//! proof of infeasibility if not.

use planted_linalg::vector::{axpy, dot};

use super::blocks::Blocks;
use super::schur::Schur;
use super::{Halt, Watch};
use crate::standard::{StandardForm, frobenius};

/// Factors the first Schur matrix without the redundant rows. If rows contradict each other,
/// returns y with 𝒜ᵀy = 0 and bᵀy < 0 instead. `constraints` names the constraint in each row.
pub(super) fn find_contradiction(
    form: &StandardForm,
    constraints: &[usize],
    b: &[f64],
    tolerance: f64,
    blocks: &mut Blocks,
    schur: &mut Schur,
    watch: &Watch,
) -> Result<Option<Vec<f64>>, Halt> {
    let suspects = schur.factor_first(blocks, watch)?;
    for &row in &suspects {
        watch.check()?;
        // Projecting the unit vector onto the null space of M twice removes the first pass's error.
        let mut y = vec![0.0; b.len()];
        y[row] = 1.0;
        for _ in 0..2 {
            axpy(-1.0, &schur.solve(blocks.schur_product(&y)), &mut y);
        }
        if !cancels(form, constraints, &y) {
            continue;
        }
        let mismatch = dot(b, &y);
        let rounding = 1e-12 * b.iter().zip(&y).map(|(b, y)| (b * y).abs()).sum::<f64>();
        let weight = dot(&y, &y).sqrt();
        if mismatch.abs() > rounding + tolerance * form.error_scales().0 * weight {
            return Ok(Some(y.iter().map(|y| -y / mismatch).collect()));
        }
        schur.redundant.push(row);
    }
    if schur.redundant.len() < suspects.len() {
        schur.factor(blocks, watch)?;
    }
    Ok(None)
}

/// Whether Σ yᵢAᵢ is zero but for rounding.
fn cancels(form: &StandardForm, constraints: &[usize], y: &[f64]) -> bool {
    let mut sum = std::collections::BTreeMap::new();
    let sizes: Vec<f64> = constraints
        .iter()
        .zip(y)
        .map(|(&index, y)| y.abs() * frobenius(&form.a[index]))
        .collect();
    let rounding = 1e-13 * sizes.iter().sum::<f64>();
    for row in (0..y.len()).filter(|&row| sizes[row] * y.len() as f64 > rounding) {
        for entry in &form.a[constraints[row]] {
            *sum.entry((entry.block, entry.row, entry.column))
                .or_insert(0.0) += y[row] * entry.value;
        }
    }
    sum.values()
        .all(|value: &f64| value.abs() <= 2.0 * rounding)
}
