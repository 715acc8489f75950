//! Local search on blocks: a few are planted afresh from one row, and then single rows and columns move.

use std::iter::zip;

use planted_model::Groups;
use planted_model::ndarray::{Array1, Array2};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// Side 0 is the rows and side 1 the columns. The label k stands for no block.
#[derive(Clone)]
pub(super) struct Blocks<'a> {
    /// W and its transpose.
    weights: &'a [Array2<f64>; 2],
    labels: [Vec<usize>; 2],
    /// For each block, each item's weight with the block's other side.
    ties: [Array2<f64>; 2],
    /// Each block's weight, and its two sizes.
    totals: Vec<(f64, [f64; 2])>,
    /// The numbers that were read so far.
    pub(super) work: usize,
}

fn score((weight, [rows, columns]): (f64, [f64; 2])) -> f64 {
    weight / (rows * columns).max(1.0).sqrt()
}

impl<'a> Blocks<'a> {
    /// With k empty blocks.
    pub(super) fn new(weights: &'a [Array2<f64>; 2], k: usize) -> Self {
        let shape = weights.each_ref().map(Array2::nrows);
        Self {
            weights,
            labels: shape.map(|count| vec![k; count]),
            ties: shape.map(|count| Array2::zeros((k, count))),
            totals: vec![(0.0, [0.0; 2]); k],
            work: 0,
        }
    }

    fn k(&self) -> usize {
        self.totals.len()
    }

    pub(super) fn score(&self) -> f64 {
        self.totals.iter().copied().map(score).sum()
    }

    /// The rows and the columns of each block, from the best block down.
    pub(super) fn groups(&self) -> Groups {
        let mut blocks = Vec::from_iter(0..self.k());
        blocks.sort_by(|&a, &b| score(self.totals[b]).total_cmp(&score(self.totals[a])));
        let members = |block: usize| {
            self.labels.each_ref().map(|labels| {
                (0..labels.len())
                    .filter(|&item| labels[item] == block)
                    .collect()
            })
        };
        blocks.into_iter().flat_map(members).collect()
    }

    /// The totals of `block` once an item has joined it, or with the `sign` −1 has left it.
    fn changed(&self, block: usize, (side, item): (usize, usize), sign: f64) -> (f64, [f64; 2]) {
        let (weight, mut sizes) = self.totals[block];
        sizes[side] += sign;
        (weight + sign * self.ties[side][[block, item]], sizes)
    }

    pub(super) fn place(&mut self, side: usize, item: usize, to: usize) {
        let from = std::mem::replace(&mut self.labels[side][item], to);
        for (block, sign) in [(from, -1.0), (to, 1.0)] {
            if from != to && block < self.k() {
                self.totals[block] = self.changed(block, (side, item), sign);
                self.ties[1 - side]
                    .row_mut(block)
                    .scaled_add(sign, &self.weights[side].row(item));
                self.work += self.weights[side].ncols();
            }
        }
    }

    fn is_spare(&self, side: usize, item: usize) -> bool {
        self.totals
            .get(self.labels[side][item])
            .is_none_or(|it| it.1[side] > 1.0)
    }

    /// Takes everything out of a block.
    pub(super) fn clear(&mut self, block: usize) {
        let k = self.k();
        for side in 0..2 {
            self.labels[side]
                .iter_mut()
                .filter(|label| **label == block)
                .for_each(|label| *label = k);
            self.ties[side].row_mut(block).fill(0.0);
        }
        self.totals[block] = (0.0, [0.0; 2]);
    }

    /// Gives each block that lacks a side the best items there, beginning from a random one if it has none. Then descends.
    pub(super) fn complete(&mut self, rng: &mut ChaCha8Rng) {
        for block in 0..self.k() {
            if !self.totals[block].1.contains(&0.0) {
                continue;
            }
            let (first, mut ties) = match self.totals[block].1.iter().position(|&size| size > 0.0) {
                Some(side) => (1 - side, self.ties[1 - side].row(block).to_owned()),
                None => {
                    let side = rng.random_range(0..2);
                    let free = self.takeable(1 - side, rng.random());
                    (
                        side,
                        self.weights[1 - side]
                            .row(free[rng.random_range(0..free.len())])
                            .to_owned(),
                    )
                }
            };
            self.clear(block);
            let (mut members, steals) = ([Vec::new(), Vec::new()], rng.random_bool(0.25));
            for side in [first, 1 - first].repeat(2) {
                members[side] = self.best_prefix(side, &ties, steals);
                ties = Array1::zeros(self.labels[1 - side].len());
                members[side]
                    .iter()
                    .for_each(|&item| ties += &self.weights[side].row(item));
                self.work += (members[side].len() + 30) * ties.len();
            }
            for (side, items) in members.into_iter().enumerate() {
                items.into_iter().for_each(|item| {
                    if self.is_spare(side, item) {
                        self.place(side, item, block)
                    }
                });
            }
        }
        while self.sweep() {}
    }

    /// The items in no block or, if there are none or it `steals`, all that their blocks can spare.
    fn takeable(&self, side: usize, steals: bool) -> Vec<usize> {
        let labels = &self.labels[side];
        let steals = steals || !labels.contains(&self.k());
        (0..labels.len())
            .filter(|&item| labels[item] == self.k() || (steals && self.is_spare(side, item)))
            .collect()
    }

    /// The items with the greatest sum of `ties` over the root of their number.
    fn best_prefix(&self, side: usize, ties: &Array1<f64>, steals: bool) -> Vec<usize> {
        let mut items = self.takeable(side, steals);
        items.sort_unstable_by(|&a, &b| ties[b].total_cmp(&ties[a]).then(a.cmp(&b)));
        let scores = zip(&items, 1..).scan(0.0, |sum, (&item, count)| {
            *sum += ties[item];
            Some((*sum / (count as f64).sqrt(), count))
        });
        items.truncate(
            scores
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(0, |best| best.1),
        );
        items
    }

    /// Moves each item to where it gains most. Returns whether any did.
    fn sweep(&mut self) -> bool {
        let (k, mut has_moved) = (self.k(), false);
        let noise = 1e-11 * self.totals.iter().map(|&it| score(it).abs()).sum::<f64>() + 1e-290;
        for side in 0..2 {
            self.work += 20 * k * self.labels[side].len();
            for item in 0..self.labels[side].len() {
                let rise = |block: usize, sign: f64| match block < k {
                    true => {
                        score(self.changed(block, (side, item), sign)) - score(self.totals[block])
                    }
                    false => 0.0,
                };
                let own = self.labels[side][item];
                let gains = (0..=k)
                    .filter(|&block| block != own)
                    .map(|block| (rise(block, 1.0), block));
                let (gain, to) = gains
                    .max_by(|a, b| a.0.total_cmp(&b.0))
                    .expect("there is another place");
                if self.is_spare(side, item) && gain + rise(own, -1.0) > noise {
                    self.place(side, item, to);
                    has_moved = true;
                }
            }
        }
        has_moved
    }
}
