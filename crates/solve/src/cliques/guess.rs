//! Guesses at a large clique in the densest part of a core: narrowing from seeds, and local search.

use planted_model::BitMatrix;

use super::push::Push;
use super::walk::Walk;
use crate::engine::graphs::core::{Core, DENSEST_PART};
use crate::engine::graphs::narrow;
use crate::engine::graphs::narrow::ranked;
use planted_model::bits::set_of;

pub(super) struct Guesses {
    adjacency: BitMatrix,
    /// The outer graph's vertex for each row.
    names: Vec<usize>,
    weights: Vec<u64>,
    all: Vec<u64>,
    /// The seeds not yet tried, the highest degree last.
    seeds: Vec<usize>,
    local: Local,
}

enum Local {
    Counting(Walk),
    Weighing(Push),
}

impl Guesses {
    pub(super) fn new(core: &Core, seed: u64) -> Self {
        let graph = core.graph();
        let adjacency = match graph.as_bits() {
            Some(adjacency) => adjacency.clone(),
            None => graph.induced(&Vec::from_iter(0..DENSEST_PART.min(graph.order()))),
        };
        let rows = Vec::from_iter(0..adjacency.rows());
        let all = set_of(adjacency.rows(), rows.iter().copied());
        let by_degree = ranked(&adjacency, &all, &all);
        let weights = Vec::from_iter(rows.iter().map(|&v| graph.weight(v)));
        Self {
            names: core.named(&rows),
            seeds: by_degree.into_iter().rev().map(|(v, _)| v).collect(),
            local: match graph.weights() {
                Some(_) => Local::Weighing(Push::new(&weights, seed)),
                None => Local::Counting(Walk::new(&adjacency, seed)),
            },
            weights,
            adjacency,
            all,
        }
    }

    /// What one seed costs.
    pub(super) fn seed_work(&self) -> u64 {
        narrow::work(&self.adjacency, self.adjacency.rows())
    }

    /// Spends about `work`, and returns the best clique that it met, if that weighs over `floor`.
    pub(super) fn run(&mut self, mut floor: u64, work: u64) -> Option<Vec<usize>> {
        if self.weights.iter().sum::<u64>() <= floor {
            return None;
        }
        let (mut best, mut spent) = (None, 0);
        while let Some(seed) = self.seeds.pop_if(|_| spent <= work / 2) {
            let clique = narrow::around(&self.adjacency, &self.all, seed);
            spent += self.seed_work();
            let weight = clique.iter().map(|&v| self.weights[v]).sum();
            if weight > floor {
                floor = weight;
                best = Some(clique);
            }
        }
        let left = work.saturating_sub(spent);
        let walked = match &mut self.local {
            Local::Counting(walk) => walk.run(&self.adjacency, floor as usize, left),
            Local::Weighing(push) => push.run(&self.adjacency, floor, left),
        };
        Some(
            walked
                .or(best)?
                .into_iter()
                .map(|v| self.names[v])
                .collect(),
        )
    }
}
