//! Simulated annealing for independent sets: a vertex enters and pushes out its neighbours.
//!
//! A mesh's best sets are crystals, which only slow cooling grows. So each run is longer than the
//! last, and the best set takes over every region in which the run did better.

use planted_model::Graph;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A loss of the mean weight is accepted with the probability e^−β, for β rising between these.
const COLDNESS: [f64; 2] = [3.0, 9.0];
const FIRST_SWEEPS: usize = 30;
const GROWTH: f64 = 1.5;
const DRAWS: usize = 1 << 14;

pub(super) struct Annealing {
    starts: Vec<usize>,
    neighbours: Vec<u32>,
    weights: Vec<i64>,
    mean_weight: f64,
    chosen: Vec<bool>,
    /// For each vertex, what its entering would lose; a chosen one cannot enter.
    losses: Vec<i64>,
    best: Vec<bool>,
    /// Exponential variates, of which each sweep reads a random stretch.
    draws: Vec<f32>,
    rng: ChaCha8Rng,
    sweep: usize,
    sweeps: usize,
}

/// What a chosen vertex's loss is raised by.
const CHOSEN: i64 = 1 << 60;

impl Annealing {
    pub(super) fn new(graph: &Graph, set: &[usize], seed: u64) -> Self {
        let (order, mut rng) = (graph.order(), ChaCha8Rng::seed_from_u64(seed));
        let (mut starts, mut neighbours) = (vec![0], Vec::with_capacity(2 * graph.edge_count()));
        for v in 0..order {
            neighbours.extend(graph.neighbors(v).map(|u| u as u32));
            starts.push(neighbours.len());
        }
        let mut best = vec![false; order];
        set.iter().for_each(|&v| best[v] = true);
        let mut annealing = Self {
            starts,
            neighbours,
            weights: (0..order).map(|v| graph.weight(v) as i64).collect(),
            mean_weight: graph.weight_of(0..order) as f64 / order as f64,
            chosen: vec![false; order],
            losses: (0..order).map(|v| -(graph.weight(v) as i64)).collect(),
            best,
            draws: (0..order + DRAWS)
                .map(|_| -(1.0 - rng.random::<f32>()).ln())
                .collect(),
            rng,
            sweep: 0,
            sweeps: FIRST_SWEEPS,
        };
        set.iter().for_each(|&v| annealing.flip(v));
        annealing
    }

    /// Spends about `work`, and at least a sweep. Returns the work, and the best set if a run ended.
    pub(super) fn run(&mut self, work: u64) -> (u64, Option<Vec<usize>>) {
        let mut spent = 0;
        loop {
            let progress = self.sweep as f64 / self.sweeps as f64;
            let coldness = COLDNESS[0] + (COLDNESS[1] - COLDNESS[0]) * progress;
            spent += self.sweep_at((self.mean_weight / coldness) as f32);
            self.sweep += 1;
            if self.sweep >= self.sweeps {
                (self.sweep, self.sweeps) = (0, (GROWTH * self.sweeps as f64) as usize);
                spent += self.sweep_at(0.0);
                self.merge();
                return (
                    spent,
                    Some((0..self.best.len()).filter(|&v| self.best[v]).collect()),
                );
            }
            if spent >= work {
                return (spent, None);
            }
        }
    }

    fn sweep_at(&mut self, temperature: f32) -> u64 {
        let (order, mut work) = (self.chosen.len(), 0);
        let offset = self.rng.random_range(0..DRAWS as u32) as usize;
        for v in 0..order {
            // Less a little, so that an even trade is not always made.
            if self.losses[v] as f32 >= temperature * (self.draws[offset + v] - 0.5) {
                continue;
            }
            for place in self.starts[v]..self.starts[v + 1] {
                let u = self.neighbours[place] as usize;
                if self.chosen[u] {
                    self.flip(u);
                }
            }
            self.flip(v);
            work += 30 + 3 * (self.starts[v + 1] - self.starts[v]);
        }
        (20 + order + work) as u64
    }

    fn flip(&mut self, v: usize) {
        self.chosen[v] ^= true;
        let sign = if self.chosen[v] { 1 } else { -1 };
        self.losses[v] += sign * CHOSEN;
        for &u in &self.neighbours[self.starts[v]..self.starts[v + 1]] {
            self.losses[u as usize] += sign * self.weights[v];
        }
    }

    /// Where the two sets differ, no edge leads from one connected region to another, so the best
    /// set can take the better side of each.
    fn merge(&mut self) {
        let mut unseen = Vec::from_iter(self.best.iter().zip(&self.chosen).map(|(a, b)| a != b));
        for first in 0..unseen.len() {
            let mut region = Vec::from_iter(std::mem::take(&mut unseen[first]).then_some(first));
            let (mut next, mut gain) = (0, 0);
            while let Some(&v) = region.get(next) {
                gain += if self.chosen[v] {
                    self.weights[v]
                } else {
                    -self.weights[v]
                };
                let around = &self.neighbours[self.starts[v]..self.starts[v + 1]];
                let around = around.iter().map(|&u| u as usize);
                region.extend(around.filter(|&u| std::mem::take(&mut unseen[u])));
                next += 1;
            }
            if gain >= 0 {
                region.iter().for_each(|&v| self.best[v] = self.chosen[v]);
            }
        }
    }
}
