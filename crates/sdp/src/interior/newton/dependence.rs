//! Constraints that are combinations of others: redundant if their right-hand sides agree, and a
//! proof of infeasibility if not.

use planted_linalg::vector::{axpy, dot, norm};

use super::schur::Schur;
use crate::interior::cones::blocks::Blocks;
use crate::interior::watch::{Halt, Watch};
use crate::standard::{StandardForm, frobenius};

/// Factors the first Schur matrix without the redundant rows. If rows contradict each other,
/// returns y with 𝒜ᵀy = 0 and bᵀy < 0 instead. `constraints` names the constraint in each row.
pub(crate) fn find_contradiction(
    form: &StandardForm,
    constraints: &[usize],
    b: &[f64],
    tolerance: f64,
    blocks: &mut Blocks,
    schur: &mut Schur,
    watch: &Watch,
) -> Result<Option<Vec<f64>>, Halt> {
    let suspects = schur.factor_first(blocks, watch)?;
    // An arbitrary mixture of suspects cancels only if each does, so one test can clear them all.
    let mut groups = Vec::from_iter((!suspects.is_empty()).then_some(&suspects[..]));
    while let Some(group) = groups.pop() {
        watch.check()?;
        let mut y = vec![0.0; b.len()];
        for &row in group {
            y[row] = (2.0 + (row as f64).powi(2).sin()) / frobenius(&form.a[constraints[row]]);
        }
        // A second projection onto the null space of M removes the first one's error.
        for _ in 0..2 {
            axpy(-1.0, &schur.solve(blocks.schur_product(&y)), &mut y);
        }
        if !cancels(form, constraints, &y) {
            if group.len() > 1 {
                groups.extend(group.chunks(group.len().div_ceil(2)));
            }
            continue;
        }
        let mismatch = dot(b, &y);
        let rounding = 1e-12 * b.iter().zip(&y).map(|(b, y)| (b * y).abs()).sum::<f64>();
        if mismatch.abs() > rounding + tolerance * form.error_scales().0 * norm(&y) {
            return Ok(Some(y.iter().map(|y| -y / mismatch).collect()));
        }
        schur.redundant.extend(group);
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
