//! A semidefinite block. X is dense, and Z lives on the pattern of the data.

use ndarray::Array2;
use planted_linalg::vector::{axpy, dot, symmetric_product};
use planted_linalg::{mirror_lower, parallel};

use super::block::{Block, LEAST_ROOM, Measures, Sides};
use super::boundary::step_limit;
use super::operator::{CompactShare, Operator, Scratch};
use crate::BlockValue;
use crate::dense::{advance, combine, numbers, numbers_mut, product, symmetrize};
use crate::pattern::Pattern;
use crate::small::{self, SMALL};
use crate::split::Part;

pub(super) struct MatrixBlock {
    members: Vec<(usize, usize)>,
    rows: Vec<usize>,
    image: Vec<f64>,
    pattern: Pattern,
    operator: Operator,

    c: Vec<f64>,
    z: Vec<f64>,
    dz: Vec<f64>,
    /// ΔZ again, in two shares.
    dz_plain: Vec<f64>,
    dz_compact: CompactShare,
    kept_z: Vec<f64>,
    residual: Vec<f64>,
    has_residual: bool,
    sparse_term: Vec<f64>,

    x: Array2<f64>,
    dx: Array2<f64>,
    kept_x: Array2<f64>,
    x_factor: Array2<f64>,
    z_factor: Array2<f64>,
    z_inverse: Array2<f64>,
    /// What Z⁻¹ multiplies in the formulas; to be read as zero unless `has_term`.
    term: Array2<f64>,
    has_term: bool,
    spare: Array2<f64>,
}

impl MatrixBlock {
    pub(super) fn new(part: Part, start: Sides<f64>) -> Self {
        let n = part.members.len();
        let pattern = Pattern::new(n, part.entries().map(|entry| (entry.row, entry.column)));
        let operator = Operator::new(n, &part.a, &pattern);
        let sparse = || vec![0.0; pattern.len()];
        let (mut c, mut z) = (sparse(), sparse());
        for entry in &part.c {
            c[pattern.slot(entry.row, entry.column)] = entry.value;
            c[pattern.slot(entry.column, entry.row)] = entry.value;
        }
        (0..n).for_each(|i| z[pattern.slot(i, i)] = start.dual);
        let diagonal = |value| Array2::from_diag_elem(n, value);
        Self {
            members: part.members,
            rows: operator.rows(),
            image: vec![0.0; part.a.len()],
            operator,
            c,
            z,
            dz: sparse(),
            dz_plain: sparse(),
            dz_compact: Vec::new(),
            kept_z: sparse(),
            residual: sparse(),
            has_residual: true,
            sparse_term: sparse(),
            pattern,
            x: diagonal(start.primal),
            dx: Array2::zeros((n, n)),
            kept_x: Array2::zeros((n, n)),
            x_factor: diagonal(start.primal.sqrt()),
            z_factor: diagonal(start.dual.sqrt()),
            z_inverse: diagonal(1.0 / start.dual),
            term: Array2::zeros((n, n)),
            has_term: false,
            spare: Array2::zeros((0, 0)),
        }
    }

    /// term ← (𝒜ᵀv)X, added to the term if `add`. Of 𝒜ᵀv, the compact share is returned and the
    /// rest is left in `sparse_term`.
    fn multiply_adjoint(&mut self, v: &[f64], add: bool) -> CompactShare {
        let compact = self.operator.adjoint(v, &mut self.sparse_term);
        self.pattern
            .times_matrix(&self.sparse_term, &self.x, add, &mut self.term);
        self.operator
            .add_compact_product(&compact, &self.x, &mut self.term);
        compact
    }

    /// Adds a multiple of `values` to this block's places in its declared block.
    fn scatter(&self, values: &Array2<f64>, scale: f64, declared: &mut [BlockValue]) {
        let BlockValue::Matrix(declared) = &mut declared[self.members[0].0] else {
            unreachable!("only a semidefinite block has entries off its diagonal");
        };
        for (&(_, i), values) in self.members.iter().zip(values.rows()) {
            self.members
                .iter()
                .zip(values)
                .for_each(|(&(_, j), value)| declared[[i, j]] += scale * value);
        }
    }

    fn join_dz(&mut self) {
        self.dz.copy_from_slice(&self.dz_plain);
        self.operator.add_compact(&self.dz_compact, &mut self.dz);
    }

    /// ΔX ← ΔX − sym(Z⁻¹ · term).
    fn subtract_term(&mut self) {
        product(-1.0, self.z_inverse.view(), &self.term, true, &mut self.dx);
        symmetrize(&mut self.dx);
    }

    /// image ← image + scale · 𝒜(Z⁻¹ · term).
    fn add_term_image(&mut self, scale: f64) {
        self.operator.add_product_image(
            scale,
            &self.z_inverse,
            &self.term,
            &mut self.spare,
            &mut self.image,
        );
    }
}

/// Does the work of both sides, at once if a block of this order is worth a task.
fn both_sides<T: Send>(
    order: usize,
    primal: impl FnOnce() -> T + Send,
    dual: impl FnOnce() -> T + Send,
) -> Sides<T> {
    let (primal, dual) = if order < 40 {
        (primal(), dual())
    } else {
        rayon::join(primal, dual)
    };
    Sides { primal, dual }
}

impl Block for MatrixBlock {
    fn rows(&self) -> &[usize] {
        &self.rows
    }

    fn image(&self) -> &[f64] {
        &self.image
    }

    fn measure(&mut self, y: &[f64], negligible: f64) -> Measures {
        let compact = self.operator.adjoint(y, &mut self.residual);
        self.operator.add_compact(&compact, &mut self.residual);
        axpy(-1.0, &self.z, &mut self.residual);
        let ray_squared = dot(&self.residual, &self.residual);
        axpy(-1.0, &self.c, &mut self.residual);
        let residual_squared = dot(&self.residual, &self.residual);
        self.has_residual = residual_squared > negligible * negligible;
        self.image.fill(0.0);
        self.operator.add_image(1.0, &self.x, &mut self.image);
        let (objective, complementarity) = (
            self.pattern.inner(&self.c, &self.x),
            self.pattern.inner(&self.z, &self.x),
        );
        Measures {
            objective,
            complementarity,
            residual_squared,
            ray_squared,
        }
    }

    fn add_schur_row(&self, index: usize, row: &mut [f64], scratch: &mut Scratch) {
        self.operator
            .add_schur_row(index, &self.x, &self.z_inverse, row, scratch);
    }

    fn measure_schur_terms(&mut self) {
        self.operator
            .schur_terms(&self.x, &self.z_inverse, &mut self.image);
    }

    fn schur_product(&mut self, v: &[f64]) {
        self.multiply_adjoint(v, false);
        self.image.fill(0.0);
        self.add_term_image(1.0);
    }

    fn start_direction(&mut self, target: Option<f64>) {
        self.image.fill(0.0);
        if let Some(target) = target {
            self.operator
                .add_image(target, &self.z_inverse, &mut self.image);
            self.pattern
                .times_matrix(&self.dz_plain, &self.dx, false, &mut self.term);
            self.operator
                .add_compact_product(&self.dz_compact, &self.dx, &mut self.term);
        }
        if self.has_residual {
            self.pattern
                .times_matrix(&self.residual, &self.x, target.is_some(), &mut self.term);
        }
        self.has_term = target.is_some() || self.has_residual;
        if self.has_term {
            self.add_term_image(-1.0);
        }
    }

    fn finish_direction(&mut self, target: f64, dy: &[f64]) {
        self.dz_compact = self.multiply_adjoint(dy, self.has_term);
        let share = f64::from(self.has_residual);
        combine(
            &self.sparse_term,
            &self.residual,
            &mut self.dz_plain,
            |step, residual| step + share * residual,
        );
        self.join_dz();
        combine(
            numbers(&self.z_inverse),
            numbers(&self.x),
            numbers_mut(&mut self.dx),
            |inverse, x| target * inverse - x,
        );
        self.subtract_term();
    }

    fn correct(&mut self, addition: &[f64]) {
        let compact = self.multiply_adjoint(addition, false);
        axpy(1.0, &compact, &mut self.dz_compact);
        axpy(1.0, &self.sparse_term, &mut self.dz_plain);
        self.join_dz();
        self.subtract_term();
    }

    fn measure_direction(&mut self) {
        self.image.fill(0.0);
        self.operator.add_image(1.0, &self.dx, &mut self.image);
    }

    fn step_limits(&self, tolerance: f64) -> Sides<f64> {
        let order = self.members.len();
        if order <= SMALL {
            return Sides {
                primal: small::step_limit(order, numbers(&self.x), numbers(&self.dx), tolerance),
                dual: small::step_limit(order, &self.z, &self.dz, tolerance),
            };
        }
        both_sides(
            order,
            || {
                step_limit(self.x_factor.view(), tolerance, |v, out| {
                    symmetric_product(self.dx.view(), v, out)
                })
            },
            || {
                step_limit(self.z_factor.view(), tolerance, |v, out| {
                    self.pattern.times_vector(&self.dz, v, out)
                })
            },
        )
    }

    fn has_room(&self, room: Sides<f64>) -> Sides<bool> {
        // The least eigenvalue of Z is at least 1/tr Z⁻¹.
        let z_diagonal = (0..self.members.len()).map(|i| self.z[self.pattern.slot(i, i)]);
        let z_room = room.dual + LEAST_ROOM * z_diagonal.sum::<f64>();
        let x_room = room.primal + LEAST_ROOM * self.x.diag().sum();
        Sides {
            primal: self.x.diag().iter().all(|&x| x > x_room) && {
                let mut lowered = self.x.clone();
                lowered.diag_mut().mapv_inplace(|x| x - x_room);
                parallel::cholesky(lowered.view_mut()).is_ok()
            },
            dual: z_room * self.z_inverse.diag().sum() < 1.0,
        }
    }

    fn complementarity_after(&self, steps: Sides<f64>) -> f64 {
        let with_z =
            |x| self.pattern.inner(&self.z, x) + steps.dual * self.pattern.inner(&self.dz, x);
        with_z(&self.x) + steps.primal * with_z(&self.dx)
    }

    fn try_steps(&mut self, steps: Sides<f64>) -> Sides<bool> {
        let order = self.members.len();
        if order <= SMALL {
            let x_factor =
                small::Factor::new(order, numbers(&self.x), steps.primal, numbers(&self.dx));
            let z_factor = small::Factor::new(order, &self.z, steps.dual, &self.dz);
            return Sides {
                primal: x_factor.is_some(),
                dual: z_factor
                    .map(|factor| factor.invert(numbers_mut(&mut self.z_inverse)))
                    .is_some(),
            };
        }
        let primal = || {
            combine(
                numbers(&self.x),
                numbers(&self.dx),
                numbers_mut(&mut self.x_factor),
                |x, dx| x + steps.primal * dx,
            );
            parallel::cholesky(self.x_factor.view_mut()).is_ok()
        };
        let dual = || {
            combine(&self.z, &self.dz, &mut self.sparse_term, |z, dz| {
                z + steps.dual * dz
            });
            self.pattern.expand(&self.sparse_term, &mut self.z_factor);
            let inside = parallel::cholesky(self.z_factor.view_mut()).is_ok();
            if inside {
                self.z_inverse.assign(&self.z_factor);
                parallel::invert_factored(self.z_inverse.view_mut());
                mirror_lower(self.z_inverse.view_mut());
            }
            inside
        };
        both_sides(order, primal, dual)
    }

    fn take_steps(&mut self, steps: Sides<f64>) {
        advance(numbers_mut(&mut self.x), steps.primal, numbers(&self.dx));
        advance(&mut self.z, steps.dual, &self.dz);
    }

    fn clear_direction(&mut self) {
        self.dx.fill(0.0);
    }

    fn write_moved_x(&self, x: &mut [BlockValue]) {
        self.scatter(&self.x, 1.0, x);
        self.scatter(&self.dx, 1.0, x);
    }

    fn keep(&mut self) {
        self.kept_x.assign(&self.x);
        self.kept_z.copy_from_slice(&self.z);
    }

    fn deliver(&mut self, scales: Sides<f64>, x: &mut [BlockValue], z: &mut [BlockValue]) {
        self.pattern.expand(&self.kept_z, &mut self.term);
        self.scatter(&self.kept_x, scales.primal, x);
        self.scatter(&self.term, scales.dual, z);
        // Fresh zeros take no memory until they are written to, which leaves it to the audit.
        for scratch in [&mut self.dx, &mut self.term] {
            *scratch = Array2::zeros(self.x.dim());
        }
    }
}
