//! Tells a proof of infeasibility from an iterate that only shows the solutions to be large.
//!
//! A ray with a defect d and a gain g shows that every solution has a size of at least g/d, and no
//! more. In floating point d is rarely zero. So the part of it that lies within the rounding of its
//! own terms is forgiven, entry by entry, and what is left must be beyond any plausible solution.

use std::collections::HashMap;

use planted_linalg::parallel;
use planted_linalg::vector::norm;

use crate::dense::linked_part;
use crate::point::zeros;
use crate::standard::{Entry, StandardForm, frobenius};
use crate::{BlockValue, Cone};

/// The relative change in each number of the data that is put down to rounding.
pub(super) const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// A solution that is this many times larger than the data suggest counts as none.
pub(super) const BEYOND_REACH: f64 = 1e18;

/// A sum, with the sum of the sizes of its terms.
#[derive(Clone, Copy, Default)]
struct Sum {
    value: f64,
    size: f64,
}

impl Sum {
    fn of(terms: impl Iterator<Item = f64>) -> Self {
        terms.fold(Self::default(), Self::plus)
    }

    fn plus(self, term: f64) -> Self {
        Self {
            value: self.value + term,
            size: self.size + term.abs(),
        }
    }

    /// The value, moved towards zero by as much as rounding explains.
    fn beyond_rounding(self) -> f64 {
        let rounding = ROUNDING * self.size;
        if self.value.abs() <= rounding {
            0.0
        } else {
            self.value - rounding.copysign(self.value)
        }
    }
}

/// Whether Σ yᵢAᵢ ⪰ 0 and bᵀy < 0, so that no X meets the constraints. `y` has a multiplier for
/// each of `constraints`.
pub(super) fn excludes_primal(form: &StandardForm, constraints: &[usize], y: &[f64]) -> bool {
    let weighted = || constraints.iter().zip(y);
    let gain = -Sum::of(weighted().map(|(&index, y)| form.b[index] * y)).beyond_rounding();
    let defect = gain / (BEYOND_REACH * per_size(form, form.b.iter().copied()));
    let mut sums: HashMap<_, Sum> = HashMap::new();
    for (&index, y) in weighted() {
        for entry in &form.a[index] {
            let sum = sums
                .entry((entry.block, entry.row, entry.column))
                .or_default();
            *sum = sum.plus(y * entry.value);
        }
    }
    let mut blocks = zeros(form);
    for ((block, row, column), sum) in sums {
        let gains_by_rising = match form.cones[block] {
            Cone::Free(_) => false,
            Cone::SecondOrder(_) => row == 0,
            _ => row == column,
        };
        let favourable = if gains_by_rising {
            sum.value + ROUNDING * sum.size
        } else {
            sum.beyond_rounding()
        };
        blocks[block].add(row, column, favourable);
    }
    gain > 0.0
        && blocks
            .into_iter()
            .zip(&form.cones)
            .all(|(block, &cone)| match cone {
                Cone::Free(_) => block.numbers().iter().all(|value| value.abs() <= defect),
                _ => is_in_cone(block, cone, defect),
            })
}

/// Whether `block` lies in its cone once its diagonal is raised by `defect` and by a rounding.
fn is_in_cone(block: BlockValue, cone: Cone, defect: f64) -> bool {
    match (block, cone) {
        (_, Cone::Free(_)) => true,
        (BlockValue::Matrix(mut matrix), _) => {
            matrix
                .diag_mut()
                .mapv_inplace(|value| value + ROUNDING * value + defect);
            matrix.diag().iter().all(|&value| value >= 0.0)
                && parallel::cholesky(linked_part(&matrix).view_mut()).is_ok()
        }
        (block, Cone::SecondOrder(1..)) => {
            (1.0 + ROUNDING) * block.get(0, 0) + defect >= norm(&block.numbers()[1..])
        }
        (block, _) => block.numbers().iter().all(|value| value + defect >= 0.0),
    }
}

/// ⟨C, X⟩ if it is positive, 𝒜(X) = 0 and X ⪰ 0, so that no y meets the dual's constraint.
pub(super) fn excludes_dual(form: &StandardForm, x: Vec<BlockValue>) -> Option<f64> {
    let inner = |entries: &[Entry]| {
        let term = |entry: &Entry| {
            entry.multiplicity() * entry.value * x[entry.block].get(entry.row, entry.column)
        };
        Sum::of(entries.iter().map(term)).beyond_rounding()
    };
    let defect = per_size(form, form.a.iter().map(|entries| inner(entries)));
    let gain = inner(&form.c);
    let is_ray = BEYOND_REACH * defect * frobenius(&form.c) < gain
        && x.into_iter()
            .zip(&form.cones)
            .all(|(block, &cone)| is_in_cone(block, cone, 0.0));
    is_ray.then_some(gain)
}

/// The norm of one number for each constraint, each divided by its constraint's size, so that
/// scaling a constraint changes no verdict.
fn per_size(form: &StandardForm, values: impl Iterator<Item = f64>) -> f64 {
    let rows = form
        .a
        .iter()
        .zip(values)
        .filter(|(entries, _)| !entries.is_empty());
    norm(&Vec::from_iter(
        rows.map(|(entries, value)| value / frobenius(entries)),
    ))
}
