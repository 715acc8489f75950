//! The Schur matrix M and the equations MΔy = r.

use ndarray::Array2;
use planted_linalg::parallel;
use planted_linalg::vector::{axpy, dot, norm, solve_lower, solve_lower_transposed};
use rayon::prelude::*;

use crate::interior::cones::blocks::Blocks;
use crate::interior::cones::operator::Scratch;
use crate::interior::dense::numbers_mut;
use crate::interior::watch::{Halt, Watch};

/// A pivot this far below its diagonal entry, at the starting point, suggests a dependent row.
const SUSPECT_PIVOT: f64 = 1e-11;
/// A diagonal entry that takes its row out of the equations.
const LEFT_OUT: f64 = 1e200;

pub(crate) struct Schur {
    factor: Array2<f64>,
    /// Rows that repeat what earlier ones say. Their multipliers stay at zero.
    pub redundant: Vec<usize>,
    /// The relative addition to the diagonal that the last factorisation needed.
    shift: f64,
}

impl Schur {
    pub(crate) fn new(rows: usize) -> Self {
        Self {
            factor: Array2::zeros((rows, rows)),
            redundant: Vec::new(),
            shift: 0.0,
        }
    }

    fn assemble(&mut self, blocks: &Blocks, watch: &Watch) -> Result<(), Halt> {
        const ROWS_PER_TASK: usize = 8;
        let m = blocks.rows().max(1);
        // The last rows cost the most, so tasks must be small even where the pool has no idle thread yet.
        let tasks = numbers_mut(&mut self.factor)
            .par_chunks_mut(m * ROWS_PER_TASK)
            .enumerate()
            .with_max_len(m.div_ceil(256));
        tasks.try_for_each_init(Scratch::default, |scratch, (task, rows)| {
            for (offset, row) in rows.chunks_mut(m).enumerate() {
                blocks.schur_row(task * ROWS_PER_TASK + offset, row, scratch);
            }
            watch.check()
        })
    }

    /// Factors M at the starting point, where it is a Gram matrix of the constraints, and returns
    /// the rows that seem to depend on earlier ones. They are left out of this factor.
    pub(crate) fn factor_first(
        &mut self,
        blocks: &Blocks,
        watch: &Watch,
    ) -> Result<Vec<usize>, Halt> {
        self.assemble(blocks, watch)?;
        let floors: Vec<f64> = self
            .factor
            .diag()
            .iter()
            .map(|entry| SUSPECT_PIVOT * entry)
            .collect();
        parallel::semidefinite_cholesky_until(self.factor.view_mut(), &floors, || {
            watch.check().is_err()
        })
        .ok_or(Halt::Limit)
    }

    /// Factors M. Near a solution rounding may leave it indefinite; then its diagonal is raised as
    /// little as will do, and [`Schur::solve_closely`] makes up for that.
    pub(crate) fn factor(&mut self, blocks: &Blocks, watch: &Watch) -> Result<(), Halt> {
        self.shift = if self.shift > 1e-14 {
            self.shift / 10.0
        } else {
            self.shift
        };
        while self.shift < 1e-4 {
            self.assemble(blocks, watch)?;
            self.factor
                .diag_mut()
                .mapv_inplace(|entry| entry + self.shift * entry);
            self.redundant
                .iter()
                .for_each(|&row| self.factor[[row, row]] = LEFT_OUT);
            let factored =
                parallel::cholesky_until(self.factor.view_mut(), || watch.check().is_err());
            if factored.ok_or(Halt::Limit)?.is_ok() {
                return Ok(());
            }
            self.shift = (10.0 * self.shift).max(1e-15);
        }
        Err(Halt::Stalled)
    }

    /// M⁻¹r by the factor.
    pub(crate) fn solve(&self, mut r: Vec<f64>) -> Vec<f64> {
        solve_lower(self.factor.view(), &mut r);
        solve_lower_transposed(self.factor.view(), &mut r);
        r
    }

    /// M⁻¹r by generalised conjugate residuals on the operators themselves, with the factor as
    /// preconditioner, until the residual is within `goal` or stops falling.
    pub(crate) fn solve_closely(
        &self,
        blocks: &mut Blocks,
        mut r: Vec<f64>,
        goal: f64,
        watch: &Watch,
    ) -> Result<Vec<f64>, Halt> {
        const MOST_DIRECTIONS: usize = 8;
        let mut solution = vec![0.0; r.len()];
        let mut basis: Vec<(Vec<f64>, Vec<f64>)> = Vec::new();
        while basis.len() < MOST_DIRECTIONS && norm(&r) > goal {
            watch.check()?;
            let mut direction = self.solve(r.clone());
            let mut image = blocks.schur_product(&direction);
            for (earlier, earlier_image) in &basis {
                let overlap = dot(&image, earlier_image) / dot(earlier_image, earlier_image);
                axpy(-overlap, earlier, &mut direction);
                axpy(-overlap, earlier_image, &mut image);
            }
            let length = dot(&r, &image) / dot(&image, &image);
            if !length.is_normal() {
                break;
            }
            axpy(length, &direction, &mut solution);
            axpy(-length, &image, &mut r);
            basis.push((direction, image));
        }
        Ok(solution)
    }
}
