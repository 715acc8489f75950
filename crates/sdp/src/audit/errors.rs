//! The errors of a point: the six of the DIMACS challenge, and those that decide its status.

use ndarray::ArrayView1;
use planted_linalg::sparse::SparseSymmetric;
use planted_linalg::vector::{dot, norm};
use planted_linalg::{SymmetricEigen, parallel};
use rayon::prelude::*;

use super::sizes::Sizes;
use crate::dense::linked_part;
use crate::point::Point;
use crate::solution::largest;
use crate::standard::{Entry, StandardForm, inner};
use crate::units::Units;
use crate::watch::Watch;
use crate::{BlockValue, Cone, spectrum};

pub(super) struct Errors {
    /// ⟨C, X⟩ and bᵀy.
    pub objectives: [f64; 2],
    pub dimacs: [f64; 6],
    /// The largest error of an equation or a cone, each divided by its own [size](Sizes).
    pub infeasibility: f64,
    /// The larger of ⟨X, Z⟩ and the gap between the objectives, divided by their size.
    pub gap: f64,
}

impl Errors {
    pub(super) fn new(form: &StandardForm, units: &Units, point: &Point, watch: &Watch) -> Self {
        let (Point { x, y, z }, sizes) = (point, Sizes::new(form, units, point));
        let (b_scale, c_scale) = form.error_scales();
        let (primal, dual) = (inner(&form.c, x), dot(&form.b, y));
        let rows = form.a.iter().zip(&form.b);
        let excess = Vec::from_iter(rows.map(|(entries, b)| inner(entries, x) - b));
        let complementarity: f64 = x
            .iter()
            .zip(z)
            .map(|(x, z)| match z {
                BlockValue::Sparse { entries, .. } => entries
                    .iter()
                    .map(|&(i, j, z)| multiplicity(i, j) * z * x.get(i, j))
                    .sum(),
                _ => dot(x.numbers(), z.numbers()),
            })
            .sum();

        let mut relative = Vec::from_iter(excess.iter().zip(&sizes.rows).map(|(e, size)| e / size));
        let (mut residual_squared, mut worst) = (0.0, 0.0);
        dual_residual(form, y, z, |entry| {
            let [j, k] = units.place(&entry).map(|j| sizes.z_roots[j]);
            residual_squared += entry.multiplicity() * entry.value * entry.value;
            worst = largest(&[worst, entry.value / (j * k)]);
        });
        let violations = |blocks: &[BlockValue], scale: f64, roots: &[f64]| {
            let each = blocks.par_iter().zip(&form.cones).enumerate();
            let each = each.map(|(number, (block, &cone))| {
                let root = |index| roots[units.column(number, index)];
                cone_errors(block, cone, scale, root, watch)
            });
            each.reduce(|| [0.0; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])])
        };
        let x_cone = violations(x, b_scale, &sizes.x_roots);
        let z_cone = violations(z, c_scale, &sizes.z_roots);
        relative.extend([worst, x_cone[1], z_cone[1]]);

        let objectives = primal.abs() + dual.abs();
        Self {
            objectives: [primal, dual],
            dimacs: [
                norm(&excess) / b_scale,
                x_cone[0],
                residual_squared.sqrt() / c_scale,
                z_cone[0],
                (dual - primal) / (1.0 + objectives),
                complementarity / (1.0 + objectives),
            ],
            infeasibility: largest(&relative),
            gap: largest(
                &[dual - primal, complementarity].map(|gap| gap / (sizes.objective + objectives)),
            ),
        }
    }
}

fn multiplicity(row: usize, column: usize) -> f64 {
    if row == column { 1.0 } else { 2.0 }
}

/// Visits the upper triangle of Σ yᵢAᵢ − C − Z.
fn dual_residual(form: &StandardForm, y: &[f64], z: &[BlockValue], mut visit: impl FnMut(Entry)) {
    let empty = |(z, &cone): (&BlockValue, &Cone)| match *z {
        BlockValue::Sparse { order, .. } => BlockValue::Sparse {
            order,
            entries: Vec::new(),
        },
        _ => BlockValue::zeros(cone),
    };
    let mut sums: Vec<_> = z.iter().zip(&form.cones).map(empty).collect();
    for (entries, weight) in form.weighted(y) {
        for entry in entries {
            let term = weight * entry.value;
            match &mut sums[entry.block] {
                BlockValue::Sparse { entries, .. } => entries.push((entry.row, entry.column, term)),
                sum => sum.add(entry.row, entry.column, term),
            }
        }
    }
    for (block, pair) in sums.iter().zip(z).enumerate() {
        let mut visit = |(row, column, value)| {
            visit(Entry {
                block,
                row,
                column,
                value,
            })
        };
        match pair {
            (BlockValue::Sparse { entries: terms, .. }, BlockValue::Sparse { order, entries }) => {
                let less_z = entries.iter().map(|&(i, j, z)| (i, j, -z));
                SparseSymmetric::from_entries(*order, terms.iter().copied().chain(less_z))
                    .entries()
                    .for_each(visit);
            }
            (sum, z) => {
                let (order, is_matrix) = (z.order(), matches!(z, BlockValue::Matrix(_)));
                for i in 0..order {
                    for j in i..if is_matrix { order } else { i + 1 } {
                        visit((i, j, sum.get(i, j) - z.get(i, j)));
                    }
                }
            }
        }
    }
}

/// How far a block is outside its cone: divided by `scale`, and with each entry divided by the
/// `root`s of its two indices.
fn cone_errors(
    block: &BlockValue,
    cone: Cone,
    scale: f64,
    root: impl Fn(usize) -> f64,
    watch: &Watch,
) -> [f64; 2] {
    let tolerance = watch.settings.tolerance;
    let depth = cone_violation(block, cone, tolerance * scale, watch);
    let least_root = (0..cone.order()).map(&root).fold(f64::INFINITY, f64::min);
    let mut relative = depth / least_root.powi(2);
    // That is an upper bound, which saves a second factorisation if it is good enough.
    if relative > tolerance || (depth > 0.0 && matches!(block, BlockValue::Matrix(_))) {
        let mut scaled = block.clone();
        scaled.scale(|j, k| 1.0 / (root(j) * root(k)));
        relative = cone_violation(&scaled, cone, tolerance, watch);
    }
    [depth / scale, relative]
}

/// max(0, −λmin). Whether that exceeds what is `allowed` is settled with the most care. The Z of
/// free variables is always zero, so that their equations show in its residual.
fn cone_violation(block: &BlockValue, cone: Cone, allowed: f64, watch: &Watch) -> f64 {
    let below_zero = |values: ArrayView1<f64>| values.fold(0.0, |worst, value| (-value).max(worst));
    match (block, cone) {
        (BlockValue::Factor(_), _) | (_, Cone::Free(_)) => 0.0,
        (_, Cone::SecondOrder(1..)) => (norm(&block.numbers()[1..]) - block.get(0, 0)).max(0.0),
        (BlockValue::Vector(values), _) => below_zero(values.view()),
        (BlockValue::Sparse { order, entries }, _) => {
            let matrix = SparseSymmetric::from_entries(*order, entries.iter().copied());
            spectrum::depth_below_zero(matrix, allowed, watch)
        }
        (BlockValue::Matrix(matrix), _) => {
            let rest = || linked_part(matrix);
            let of_rest = match parallel::cholesky(rest().view_mut()) {
                Ok(()) => 0.0,
                Err(_) => SymmetricEigen::default()
                    .values(rest().view())
                    .map_or(f64::INFINITY, |values| below_zero(values.into()))
                    .max(f64::MIN_POSITIVE),
            };
            of_rest.max(below_zero(matrix.diag()))
        }
    }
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
        let x = vec![BlockValue::Matrix(array![[1.0, 4.0], [4.0, 1.0]])];
        let z = vec![BlockValue::Matrix(array![[-1.0, 0.0], [0.0, 2.0]])];
        let (form, point) = (
            StandardForm::new(&program).unwrap(),
            Point { x, y: vec![2.0], z },
        );
        let units = Units::given(&form);
        let found = Errors::new(&form, &units, &point, &Watch::start(&Default::default())).dimacs;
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
