//! Guesses at disjoint cliques: build them one by one, then dissolve and rebuild a few at a time.

use std::collections::BinaryHeap;

use planted_model::{BitMatrix, Graph, Groups};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::engine::graphs::core::{Core, DENSEST_PART};
use crate::engine::graphs::narrow::ranked;
use crate::engine::graphs::{narrow, tabu};
use planted_model::bits::{accelerated, remove, set_of};

/// Each new clique is the best from this many seeds.
const SEEDS_PER_CLIQUE: usize = 4;

/// What a trial counts for when there is nothing to try.
const IDLE_WORK: u64 = 1_000_000_000;

/// Local search in the part of the graph that matters, which is all of a dense one.
pub(super) struct Guesses {
    adjacency: BitMatrix,
    /// The graph's vertex for each row, ascending.
    names: Vec<usize>,
    /// In rows. They may be empty, and fewer than the answer's if the part is too small for all.
    groups: Groups,
    /// The answer's other cliques.
    outside: Groups,
    rng: ChaCha8Rng,
    trials: u64,
}

impl Guesses {
    /// `core` is all of `graph`.
    pub(super) fn new(graph: &Graph, core: &Core, k: usize, seed: u64) -> Self {
        let (mut inside, mut outside) = (greedy_packing(core, k), Vec::new());
        let mut names = Vec::from_iter(0..graph.order());
        if graph.as_bits().is_none() {
            // The smallest cliques are the likeliest to be bettered.
            let mut room = DENSEST_PART;
            let mut fits = |group: &mut Vec<usize>| {
                room.checked_sub(group.len().max(1))
                    .map(|left| room = left)
                    .is_some()
            };
            outside = std::mem::take(&mut inside);
            while let Some(group) = outside.pop_if(&mut fits) {
                inside.push(group);
            }
            let mut kept_out = vec![false; graph.order()];
            outside.iter().flatten().for_each(|&v| kept_out[v] = true);
            names.truncate(DENSEST_PART);
            names = core.named(&names);
            names.retain(|&v| !kept_out[v]);
            names.extend(inside.iter().flatten());
            names.sort_unstable();
            names.dedup();
        }
        let row = |v: &usize| names.partition_point(|name| name < v);
        Self {
            adjacency: graph.induced(&names),
            groups: inside
                .iter()
                .map(|group| group.iter().map(row).collect())
                .collect(),
            names,
            outside,
            rng: ChaCha8Rng::seed_from_u64(seed),
            trials: 0,
        }
    }

    /// The best k disjoint cliques so far, of which some may be empty.
    pub(super) fn best(&self) -> Groups {
        let named = |group: &Vec<usize>| group.iter().map(|&v| self.names[v]).collect();
        self.groups
            .iter()
            .map(named)
            .chain(self.outside.iter().cloned())
            .collect()
    }

    /// Dissolves some cliques, builds others and lets tabu search shift vertices. Keeps the result
    /// unless it is worse, and returns the work done.
    pub(super) fn trial(&mut self, go_on: impl Fn() -> bool) -> u64 {
        let (order, k) = (self.adjacency.rows(), self.groups.len());
        if k == 0 {
            return IDLE_WORK;
        }
        let mut groups = self.groups.clone();
        groups.sort_by_key(Vec::len);
        // Now and then everything, starting with the first trial; else the smallest and one more.
        if self.trials.is_power_of_two() || self.trials == 0 {
            groups.iter_mut().for_each(Vec::clear);
        }
        groups[0].clear();
        groups[self.rng.random_range(0..k as u32) as usize].clear();
        self.trials += 1;

        let mut free = set_of(self.adjacency.rows(), 0..order);
        groups.iter().flatten().for_each(|&v| remove(&mut free, v));
        let mut work = (order * (k + covered(&groups))) as u64;
        for group in groups
            .iter_mut()
            .filter(|group| group.is_empty() && go_on())
        {
            work += self.build(group, &free);
            group.iter().for_each(|&v| remove(&mut free, v));
        }
        let tabu_work = (self.trials * 20_000).min(20_000_000);
        tabu::improve(&self.adjacency, &mut groups, &mut self.rng, tabu_work);
        if covered(&groups) >= covered(&self.groups) {
            self.groups = groups;
        }
        work + tabu_work
    }

    /// Fills `group` with a clique of `free` vertices, from seeds that lean to high degrees.
    fn build(&mut self, group: &mut Vec<usize>, free: &[u64]) -> u64 {
        let seeds = accelerated(
            #[inline(always)]
            || ranked(&self.adjacency, free, free),
        );
        for _ in 0..SEEDS_PER_CLIQUE.min(seeds.len()) {
            let draw: f64 = self.rng.random();
            let (seed, _) = seeds[(draw * draw * draw * seeds.len() as f64) as usize];
            let clique = narrow::around(&self.adjacency, free, seed);
            if clique.len() > group.len() {
                *group = clique;
            }
        }
        SEEDS_PER_CLIQUE as u64 * narrow::work(&self.adjacency, seeds.len())
    }
}

/// Takes k times the greedy clique with the most uncovered vertices. The largest come first.
fn greedy_packing(core: &Core, k: usize) -> Groups {
    let order = core.graph().order();
    // In a large dense graph each greedy clique costs much and says little.
    let starts = core.graph().as_bits().map_or(order, |_| order.min(256));
    let cliques = (0..starts).filter_map(|v| core.greedy_clique(v, 0));
    let mut queue: BinaryHeap<_> = cliques.map(|clique| (clique.len(), clique)).collect();
    let (mut taken, mut groups) = (vec![false; order], Vec::new());
    while let Some((size, mut clique)) = queue.pop().filter(|_| groups.len() < k) {
        clique.retain(|&v| !taken[v]);
        if clique.len() < size {
            queue.push((clique.len(), clique));
        } else {
            clique.iter().for_each(|&v| taken[v] = true);
            groups.push(core.named(&clique));
        }
    }
    groups.resize(k, Vec::new());
    groups
}

/// The vertices in all the groups.
pub(super) fn covered(groups: &Groups) -> usize {
    groups.iter().map(Vec::len).sum()
}
