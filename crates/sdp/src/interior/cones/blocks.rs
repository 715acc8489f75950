//! All the blocks of a program together. They work in parallel, and their results are added in a
//! fixed order, so a run does not depend on the number of threads.

use rayon::prelude::*;

use super::block::{Block, Sides, starting_scales};
use super::matrix_block::MatrixBlock;
use super::operator::Scratch;
use super::scalar_block::ScalarBlock;
use crate::BlockValue;
use crate::interior::presolve::split::Part;
use crate::interior::watch::{Halt, Watch};

pub(crate) struct Blocks {
    blocks: Vec<Box<dyn Block>>,
    /// For each row, the blocks that it touches and its index in each.
    pieces: Vec<Vec<(usize, usize)>>,
    /// The fewest blocks that are worth a task.
    batch: usize,
    /// The sum of the blocks' orders.
    pub order: usize,
}

impl Blocks {
    pub(crate) fn new(
        scalars: Part,
        matrices: Vec<Part>,
        b: &[f64],
        x_scale: f64,
        watch: &Watch,
    ) -> Result<Self, Halt> {
        const ORDER_PER_TASK: usize = 60;
        let matrix_order: usize = matrices.iter().map(|part| part.members.len()).sum();
        let order = scalars.members.len() + matrix_order;
        let batch = (ORDER_PER_TASK * matrices.len() / matrix_order.max(1)).max(1);
        let start = starting_scales(&scalars, b, x_scale);
        let mut blocks: Vec<Box<dyn Block>> = vec![Box::new(ScalarBlock::new(scalars, start))];
        let matrices = matrices.into_par_iter().with_min_len(batch);
        let build = |part| {
            watch.check()?;
            let start = starting_scales(&part, b, x_scale);
            Ok(Box::new(MatrixBlock::new(part, start)) as Box<dyn Block>)
        };
        blocks.extend(matrices.map(build).collect::<Result<Vec<_>, Halt>>()?);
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

    /// Mv, computed without M.
    pub(crate) fn schur_product(&mut self, v: &[f64]) -> Vec<f64> {
        self.each(|block| block.schur_product(v));
        self.image()
    }

    /// Fills row `i` of M up to the diagonal.
    pub(crate) fn schur_row(&self, i: usize, row: &mut [f64], scratch: &mut Scratch) {
        row[..=i].fill(0.0);
        for &(block, index) in &self.pieces[i] {
            self.blocks[block].add_schur_row(index, row, scratch);
        }
    }

    pub(crate) fn write_moved_x(&self, x: &mut [BlockValue]) {
        self.blocks.iter().for_each(|block| block.write_moved_x(x));
    }

    pub(crate) fn deliver(self, scales: Sides<f64>, x: &mut [BlockValue], z: &mut [BlockValue]) {
        self.blocks
            .into_iter()
            .for_each(|block| block.deliver(scales, x, z));
    }
}
