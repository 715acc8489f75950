//! Equilibration: units for the constraints, the variables and the objective, found from the data.
//!
//! In these units the fourth roots of the nonzero entries have a mean of 1 in each row and each
//! column of [A b; C 0], where the entries of a row share a weight of 1. The scaled data do not
//! depend on the units that they came in (Sinkhorn). A mean of logarithms would be thrown by entries
//! that are next to zero, and a mean of squares would overlook small ones that matter.

use crate::point::Point;
use crate::standard::{Entry, StandardForm};
use crate::watch::Watch;
use crate::{BlockValue, Cone};

const MOST_SWEEPS: usize = 200;
/// The sweeps end once no factor changes by more than this share.
const SETTLED: f64 = 1e-3;
/// No unit is further than this factor from 1, so that their products stay in range.
const WIDEST: f64 = 1e60;

/// Each unit is a power of two, so that a change of units rounds nothing.
pub(crate) struct Units {
    /// The unit of each bᵢ.
    pub rows: Vec<f64>,
    /// The unit of ⟨C, X⟩.
    pub objective: f64,
    /// The unit of Xⱼₖ is the product of these for the [columns](Units::column) of j and k.
    pub roots: Vec<f64>,
    /// Each block's first column, and the step from one of its indices to the next.
    columns: Vec<(usize, usize)>,
}

impl Units {
    /// The units that the program came in.
    pub(crate) fn given(form: &StandardForm) -> Self {
        let mut count = 0;
        let columns = form.cones.iter().map(|cone| {
            let (width, step) = match cone {
                Cone::SecondOrder(_) => (1, 0),
                _ => (cone.order(), 1),
            };
            count += width;
            (count - width, step)
        });
        Self {
            columns: columns.collect(),
            rows: vec![1.0; form.b.len()],
            objective: 1.0,
            roots: vec![1.0; count],
        }
    }

    pub(crate) fn equilibrate(form: &StandardForm, watch: &Watch) -> Self {
        let mut units = Self::given(form);
        // b is one more column, which comes last. Until the end, each number is a fourth root.
        let last = units.roots.len();
        let constraints = form.a.iter().zip(form.b.iter().copied());
        let rows = constraints.chain([(&form.c, 0.0)]).map(|(entries, b)| {
            let places = entries
                .iter()
                .map(|entry| (units.place(entry), entry.value));
            let places = places.chain((b != 0.0).then_some(([last; 2], b)));
            Vec::from_iter(places.map(|(place, a)| (place, a.abs().sqrt().sqrt())))
        });
        let rows = Vec::from_iter(rows);
        let (mut roots, mut sizes) = (vec![1.0; last + 1], vec![1.0; rows.len()]);
        for _ in (0..MOST_SWEEPS).take_while(|_| watch.check().is_ok()) {
            let mut sums = vec![(0.0, 0.0); last + 1];
            let scaled = |&([j, k], a): &([usize; 2], f64)| a * roots[j] * roots[k];
            for (row, size) in rows
                .iter()
                .zip(&mut sizes)
                .filter(|(row, _)| !row.is_empty())
            {
                let total: f64 = row.iter().map(scaled).sum();
                let (weight, share) = (1.0 / row.len() as f64, 1.0 / total);
                *size = total * weight;
                for entry in row {
                    for j in entry.0 {
                        sums[j] = (sums[j].0 + weight, sums[j].1 + scaled(entry) * share);
                    }
                }
            }
            let mut is_settled = true;
            for (root, (weight, shares)) in roots.iter_mut().zip(sums) {
                let factor: f64 = (weight / shares).sqrt();
                if factor.is_normal() {
                    *root *= factor;
                    is_settled &= (factor - 1.0).abs() <= SETTLED;
                }
            }
            if is_settled {
                break;
            }
        }
        let rounded = |root: f64| {
            root.powi(4)
                .clamp(WIDEST.recip(), WIDEST)
                .log2()
                .round()
                .exp2()
        };
        let of_b = roots[last];
        units.roots = Vec::from_iter(roots[..last].iter().map(|root| rounded(root / of_b)));
        units.rows = Vec::from_iter(sizes.iter().map(|size| rounded(size / (of_b * of_b))));
        units.objective = units.rows.remove(form.b.len());
        units
    }

    /// The largest factor between 1 and the unit of a constraint, a variable or the objective.
    pub(crate) fn furthest_from_one(&self) -> f64 {
        let variables = self.roots.iter().map(|root| root * root);
        let all = variables
            .chain(self.rows.iter().copied())
            .chain([self.objective]);
        all.fold(1.0, |furthest, unit| unit.max(unit.recip()).max(furthest))
    }

    /// Each index of a block is a column, but a second-order cone is one as a whole.
    pub(crate) fn column(&self, block: usize, index: usize) -> usize {
        let (first, step) = self.columns[block];
        first + step * index
    }

    /// The columns of an entry's two indices.
    pub(crate) fn place(&self, entry: &Entry) -> [usize; 2] {
        [entry.row, entry.column].map(|index| self.column(entry.block, index))
    }

    /// The unit of the entry of X that `entry` multiplies.
    pub(crate) fn of_x(&self, entry: &Entry) -> f64 {
        self.place(entry).iter().map(|&j| self.roots[j]).product()
    }

    /// The program in these units.
    pub(crate) fn apply(&self, form: &StandardForm) -> StandardForm {
        let mut scaled = form.clone();
        let constraints = scaled.a.iter_mut().zip(&self.rows);
        for (entries, unit) in constraints.chain([(&mut scaled.c, &self.objective)]) {
            for entry in entries.iter_mut() {
                entry.value *= self.of_x(entry) / unit;
            }
            entries.retain(|entry| entry.value != 0.0);
        }
        for (b, unit) in scaled.b.iter_mut().zip(&self.rows) {
            *b /= unit;
        }
        scaled
    }

    /// Takes multipliers of the scaled program back to the program's own units.
    pub(crate) fn restore_y(&self, y: &mut [f64]) {
        for (y, unit) in y.iter_mut().zip(&self.rows) {
            *y *= self.objective / unit;
        }
    }

    /// The same for a whole point.
    pub(crate) fn restore(&self, point: &mut Point) {
        self.restore_y(&mut point.y);
        for (block, (x, z)) in point.x.iter_mut().zip(&mut point.z).enumerate() {
            let root = |index| self.roots[self.column(block, index)];
            x.scale(|j, k| root(j) * root(k));
            z.scale(|j, k| self.objective / (root(j) * root(k)));
        }
    }
}

impl BlockValue {
    /// Multiplies each entry by the factor for its row and column.
    pub(crate) fn scale(&mut self, factor: impl Fn(usize, usize) -> f64) {
        match self {
            Self::Matrix(matrix) => {
                for (j, mut row) in matrix.rows_mut().into_iter().enumerate() {
                    (row.iter_mut().zip(0..)).for_each(|(value, k)| *value *= factor(j, k));
                }
            }
            Self::Vector(vector) => {
                (vector.iter_mut().zip(0..)).for_each(|(value, j)| *value *= factor(j, j));
            }
            Self::Sparse { entries, .. } => {
                (entries.iter_mut()).for_each(|(j, k, value)| *value *= factor(*j, *k));
            }
            Self::Factor(_) => unreachable!("a factor is never scaled"),
        }
    }
}
