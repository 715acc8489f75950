//! The factors R of all the blocks, one after another in a vector, and the spheres that they lie on.

use std::iter::{repeat_n, zip};
use std::ops::Range;

use ndarray::{Array1, Array2};
use planted_model::bits::accelerated;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::kernels::{self, LANES, short_dot};
use super::model::{Block, Model};
use crate::standard::StandardForm;
use crate::{BlockValue, Cone};

/// How a vector holds a thin matrix for each block.
#[derive(Clone)]
pub(super) struct Shape<'a> {
    pub model: &'a Model,
    pub ranks: Vec<usize>,
}

/// The next width that the kernels like, and that a block has use for.
pub(super) fn padded(rank: usize, block: &Block) -> usize {
    match block.is_diagonal {
        true => 1,
        false => rank.next_multiple_of(LANES).min(block.members.len()),
    }
}

impl<'a> Shape<'a> {
    /// Solutions often have a rank that grows as the logarithm of the order.
    pub(super) fn first(model: &'a Model) -> Self {
        let rank = |block: &Block| padded(block.members.len().ilog2() as usize + 1, block);
        Self {
            model,
            ranks: model.blocks.iter().map(rank).collect(),
        }
    }

    /// Each block, with its rank and its place in the vector.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (&'a Block, usize, Range<usize>)> {
        let mut end = 0;
        self.model
            .blocks
            .iter()
            .zip(&self.ranks)
            .map(move |(block, &rank)| {
                let start = end;
                end += block.members.len() * rank;
                (block, rank, start..end)
            })
    }

    pub(super) fn len(&self) -> usize {
        self.blocks().last().map_or(0, |(_, _, place)| place.end)
    }

    /// A weight for each entry, near the inverse of the Hessian's diagonal. Where each row has a sphere of its own and nothing is
    /// penalised, that is about the size of the row's ties in C. Elsewhere all weights are 1.
    pub(super) fn preconditioner(&self) -> Vec<f32> {
        let model = self.model;
        let ties = |block: &'a Block| {
            (0..block.members.len()).map(move |i| {
                let others = block
                    .pattern
                    .row(i, &model.c[block.slots.clone()])
                    .filter(|entry| entry.0 != i);
                others.map(|entry| entry.1.abs()).sum::<f64>()
            })
        };
        let all = Vec::from_iter(model.blocks.iter().flat_map(ties));
        let mean = all.iter().sum::<f64>() / all.len() as f64;
        let suits = model.b.is_empty() && model.spheres.len() == all.len() && mean > 0.0;
        let ranks = self
            .blocks()
            .flat_map(|(block, rank, _)| repeat_n(rank, block.members.len()));
        let weight = |ties: f64| {
            if suits {
                (mean / ties.max(1e-3 * mean)) as f32
            } else {
                1.0
            }
        };
        zip(all, ranks)
            .flat_map(|(ties, rank)| repeat_n(weight(ties), rank))
            .collect()
    }

    /// Rows of about unit length, in random directions.
    pub(super) fn random(&self, rng: &mut ChaCha8Rng) -> Vec<f64> {
        let spreads = self
            .blocks()
            .flat_map(|(_, rank, place)| place.map(move |_| (3.0 / rank as f64).sqrt()));
        spreads
            .map(|spread| rng.random_range(-spread..spread))
            .collect()
    }

    /// out ← SU, or out + SU if `add`, for an S on the patterns.
    pub(super) fn multiply(&self, s: &[f64], u: &[f64], add: bool, out: &mut [f64]) {
        for (block, rank, place) in self.blocks() {
            let s = &s[block.slots.clone()];
            kernels::multiply(
                &block.pattern,
                s,
                &u[place.clone()],
                rank,
                add,
                &mut out[place],
            );
        }
    }

    /// out ← UVᵀ on the patterns.
    pub(super) fn sample(&self, u: &[f64], v: &[f64], out: &mut [f64]) {
        for (block, rank, place) in self.blocks() {
            let out = &mut out[block.slots.clone()];
            kernels::sample(&block.pattern, &u[place.clone()], &v[place], rank, out);
        }
    }

    /// Calls `visit` with the sphere and the place of each row that lies on one.
    #[inline(always)]
    fn on_spheres(&self, mut visit: impl FnMut(usize, Range<usize>)) {
        accelerated(
            #[inline(always)]
            || {
                for (block, rank, place) in self.blocks() {
                    for (start, sphere) in place.step_by(rank).zip(&block.spheres) {
                        if let Some(sphere) = sphere {
                            visit(*sphere, start..start + rank);
                        }
                    }
                }
            },
        );
    }

    /// For each sphere, the mean over its rows of UᵢᵀVᵢ.
    fn overlaps(&self, u: &[f64], v: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.model.spheres.len()];
        self.on_spheres(
            #[inline(always)]
            |sphere, row| sums[sphere] += short_dot(&u[row.clone()], &v[row]),
        );
        sums.iter_mut()
            .zip(&self.model.spheres)
            .for_each(|(sum, sphere)| *sum /= sphere.count);
        sums
    }

    /// Makes U tangent to the spheres at R. Returns the multiple of R that each one lost.
    pub(super) fn project(&self, r: &[f64], u: &mut [f64]) -> Vec<f64> {
        let overlaps = self.overlaps(r, u);
        self.on_spheres(
            #[inline(always)]
            |sphere, row| {
                let overlap = overlaps[sphere];
                u[row.clone()]
                    .iter_mut()
                    .zip(&r[row])
                    .for_each(|(u, r)| *u -= overlap * r);
            },
        );
        overlaps
    }

    /// Scales R back onto the spheres.
    pub(super) fn retract(&self, r: &mut [f64]) {
        let factors = Vec::from_iter(self.overlaps(r, r).iter().map(|mean| mean.sqrt().recip()));
        self.on_spheres(|sphere, row| r[row].iter_mut().for_each(|r| *r *= factors[sphere]));
    }

    /// X in the declared blocks. The parts of one share its columns, since no data link them.
    pub(super) fn declared(&self, form: &StandardForm, r: &[f64]) -> Vec<BlockValue> {
        let mut widths = vec![0; form.cones.len()];
        for (block, rank, _) in self.blocks() {
            block
                .members
                .iter()
                .for_each(|&(declared, _)| widths[declared] = rank.max(widths[declared]));
        }
        let zeros = form
            .cones
            .iter()
            .zip(widths)
            .map(|(&cone, width)| match cone {
                Cone::Semidefinite(order) => BlockValue::Factor(Array2::zeros((order, width))),
                _ => BlockValue::Vector(Array1::zeros(cone.order())),
            });
        let mut x = Vec::from_iter(zeros);
        for (block, rank, place) in self.blocks() {
            let rows = r[place].chunks(rank).zip(&block.scales);
            for (&(declared, i), (row, scale)) in block.members.iter().zip(rows) {
                match &mut x[declared] {
                    BlockValue::Factor(factor) => {
                        factor
                            .row_mut(i)
                            .iter_mut()
                            .zip(row)
                            .for_each(|(out, r)| *out = scale * r);
                    }
                    vector => vector.add(i, i, (scale * row[0]).powi(2)),
                }
            }
        }
        x
    }
}
