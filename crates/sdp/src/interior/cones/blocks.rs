//! All the blocks of a program together. They work in parallel, and their results are added in a
//! fixed order, so a run does not depend on the number of threads.

use rayon::prelude::*;

use super::block::{Block, Column, Sides, starting_scales};
use super::matrix_block::MatrixBlock;
use super::operator::Scratch;
use super::vector_block::VectorBlock;
use super::vector_cone::VectorCone;
use crate::BlockValue;
use crate::StoppedBy;
use crate::split::Split;
use crate::watch::Watch;

pub(crate) struct Blocks {
    blocks: Vec<Box<dyn Block>>,
    /// For each row, the blocks that it touches and its index in each.
    pieces: Vec<Vec<(usize, usize)>>,
    /// The fewest blocks that are worth a task.
    batch: usize,
    /// The sum of the blocks' orders, in which a second-order cone counts 1 and a free variable 0.
    pub order: usize,
}

impl Blocks {
    /// A variable that is in more rows than `longest_column` is set apart from the Schur matrix.
    pub(crate) fn new(
        split: Split,
        longest_column: usize,
        b: &[f64],
        scales: Sides<f64>,
        watch: &Watch,
    ) -> Result<Self, StoppedBy> {
        const ORDER_PER_TASK: usize = 60;
        let Split {
            scalars,
            free,
            second_order,
            matrices,
            ..
        } = split;
        let matrix_order: usize = matrices.iter().map(|part| part.members.len()).sum();
        let order = scalars.members.len() + second_order.len() + matrix_order;
        let count = matrices.len() + second_order.len();
        let batch = (ORDER_PER_TASK * count / (matrix_order + second_order.len()).max(1)).max(1);
        let vectors = [(scalars, VectorCone::Nonnegative), (free, VectorCone::Free)]
            .into_iter()
            .chain(
                second_order
                    .into_iter()
                    .map(|part| (part, VectorCone::SecondOrder)),
            )
            .filter(|(part, _)| !part.members.is_empty());
        let mut blocks = Vec::from_iter(vectors.map(|(part, cone)| {
            let start = starting_scales(&part, b, scales);
            Box::new(VectorBlock::new(part, cone, start, longest_column)) as Box<dyn Block>
        }));
        let matrices = matrices.into_par_iter().with_min_len(batch);
        let build = |part| {
            watch.check()?;
            let start = starting_scales(&part, b, scales);
            Ok(Box::new(MatrixBlock::new(part, start)) as Box<dyn Block>)
        };
        blocks.extend(matrices.map(build).collect::<Result<Vec<_>, StoppedBy>>()?);
        let mut pieces = vec![Vec::new(); b.len()];
        for (number, block) in blocks.iter().enumerate() {
            block
                .rows()
                .iter()
                .enumerate()
                .for_each(|(index, &row)| pieces[row].push((number, index)));
        }
        Ok(Self {
            blocks,
            pieces,
            batch,
            order,
        })
    }

    /// The number of constraints.
    pub(crate) fn rows(&self) -> usize {
        self.pieces.len()
    }

    pub(crate) fn each<T: Send>(&mut self, work: impl Fn(&mut dyn Block) -> T + Sync) -> Vec<T> {
        self.blocks
            .par_iter_mut()
            .with_min_len(self.batch)
            .map(|block| work(block.as_mut()))
            .collect()
    }

    /// The sum of the images that the blocks hold.
    pub(crate) fn image(&self) -> Vec<f64> {
        let mut sum = vec![0.0; self.rows()];
        for block in &self.blocks {
            block
                .rows()
                .iter()
                .zip(block.image())
                .for_each(|(&row, value)| sum[row] += value);
        }
        sum
    }

    /// For each row, the size of the terms that may cancel in M's diagonal entry.
    pub(crate) fn schur_terms(&mut self) -> Vec<f64> {
        self.each(|block| block.measure_schur_terms());
        self.image()
    }

    /// Mv, computed without M.
    pub(crate) fn schur_product(&mut self, v: &[f64]) -> Vec<f64> {
        self.each(|block| block.schur_product(v));
        self.image()
    }

    /// Prepares for M at an iterate with this ⟨X, Z⟩, and objectives of this size.
    pub(crate) fn rescale(&mut self, complementarity: f64, objective: f64) {
        /// Below this gap, more weight on the free variables would only magnify rounding errors.
        const LEAST_GAP: f64 = 1e-4;
        let gap = complementarity.max(LEAST_GAP * (1.0 + objective.abs()));
        let mean_product = gap / self.order.max(1) as f64;
        self.each(|block| block.rescale(mean_product));
    }

    /// The terms of M that [`Blocks::add_schur_row`] leaves out.
    pub(crate) fn dense_columns(&self) -> Vec<Column> {
        self.blocks
            .iter()
            .flat_map(|block| block.dense_columns())
            .collect()
    }

    /// Adds row `i` of M, up to the diagonal.
    pub(crate) fn add_schur_row(&self, i: usize, row: &mut [f64], scratch: &mut Scratch) {
        for &(block, index) in &self.pieces[i] {
            self.blocks[block].add_schur_row(index, row, scratch);
        }
    }

    pub(crate) fn write_moved_x(&self, x: &mut [BlockValue]) {
        self.blocks.iter().for_each(|block| block.write_moved_x(x));
    }

    pub(crate) fn deliver(
        &mut self,
        scales: Sides<f64>,
        x: &mut [BlockValue],
        z: &mut [BlockValue],
    ) {
        self.blocks
            .iter_mut()
            .for_each(|block| block.deliver(scales, x, z));
    }
}
