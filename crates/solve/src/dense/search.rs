//! Good sets: the cores that peeling passes, and sets of a given size from growth and swaps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use planted_certify::check::Core;
use planted_model::Network;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::engine::run::Run;

/// A search looks among the vertices whose degree can reach this share of the ratio that is known.
const REACH: f64 = 0.6;
/// It ends after so many swaps that found nothing.
const PATIENCE: usize = 60;

/// What an edge of `v` adds to the weight of a set.
fn term(v: usize, (u, weight): (usize, f64)) -> f64 {
    if u == v { weight / 2.0 } else { weight }
}

/// Some vertices, and their weight.
#[derive(Clone, Default)]
pub(super) struct Set {
    pub(super) vertices: Vec<usize>,
    pub(super) weight: f64,
}

impl Set {
    pub(super) fn new(network: &Network, vertices: Vec<usize>) -> Self {
        let members = planted_model::bits::set_of(network.order(), vertices.iter().copied());
        let inner = |&v: &usize| {
            network
                .row(v)
                .filter(|edge| planted_model::bits::contains(&members, edge.0))
                .map(|edge| edge.1)
        };
        Self {
            weight: vertices.iter().flat_map(inner).sum::<f64>() / 2.0,
            vertices,
        }
    }

    pub(super) fn ratio(&self) -> f64 {
        self.weight / self.vertices.len().max(1) as f64
    }
}

/// The vertices in reverse of the order in which one of least degree is taken out, again and again.
pub(super) struct Peeling<'a> {
    network: &'a Network,
    order: Vec<u32>,
    /// The weight of the first so many, and the greatest degree with which any of the others went.
    pub(super) weights: Vec<f64>,
    levels: Vec<f64>,
    rng: ChaCha8Rng,
}

impl<'a> Peeling<'a> {
    pub(super) fn new(network: &'a Network, seed: u64) -> Self {
        let n = network.order();
        let mut degrees =
            Vec::from_iter((0..n).map(|v| network.row(v).map(|edge| term(v, edge)).sum::<f64>()));
        // Numbers that are not negative ascend with their bits.
        let key = |degree: f64, v: usize| {
            Reverse(u64::from((degree as f32).max(0.0).to_bits()) << 32 | v as u64)
        };
        let mut heap = BinaryHeap::from_iter((0..n).map(|v| key(degrees[v], v)));
        let (mut order, mut levels, mut last) =
            (Vec::with_capacity(n), vec![0.0_f64], Vec::with_capacity(n));
        while order.len() < n
            && let Some(Reverse(entry)) = heap.pop()
        {
            let v = entry as u32 as usize;
            let degree = std::mem::replace(&mut degrees[v], f64::NAN);
            if degree.is_nan() {
                continue;
            }
            levels.push(levels[order.len()].max(degree));
            order.push(v as u32);
            last.push(degree.max(0.0));
            for (u, weight) in network.row(v) {
                degrees[u] -= weight;
                heap.extend((!degrees[u].is_nan()).then(|| key(degrees[u], u)));
            }
        }
        order.reverse();
        levels.reverse();
        let sums = last.iter().rev().scan(0.0, |sum, degree| {
            *sum += degree;
            Some(*sum)
        });
        Self {
            network,
            order,
            weights: [0.0].into_iter().chain(sums).collect(),
            levels,
            rng: ChaCha8Rng::seed_from_u64(seed),
        }
    }

    /// The first `count`.
    pub(super) fn first(&self, count: usize) -> Set {
        Set {
            vertices: self.order[..count].iter().map(|&v| v as usize).collect(),
            weight: self.weights[count],
        }
    }

    fn ascending(&self, count: usize) -> Vec<u32> {
        let mut vertices = self.order[..count].to_vec();
        vertices.sort_unstable();
        vertices
    }

    /// The core at a `level`. It keeps any vertex that only rounding would take out.
    pub(super) fn core(&self, level: f64) -> Core {
        let count = self
            .levels
            .partition_point(|&needed| needed > level * (1.0 - 1e-7) && needed > 0.0);
        Core {
            level,
            kept: self.ascending(count),
        }
    }

    /// A heavy set of this `size`: from `start`, and then from single vertices for about so much `work`, or until one weighs `enough`.
    pub(super) fn search(
        &mut self,
        start: &Set,
        size: usize,
        (work, enough): (usize, f64),
        run: &Run,
    ) -> Set {
        let level = REACH * self.weights[size] / size as f64;
        let count = self
            .levels
            .partition_point(|&needed| needed > level)
            .max(2 * size + 50)
            .min(self.order.len());
        let mut names = self.ascending(count);
        names.extend(start.vertices.iter().map(|&v| v as u32));
        names.sort_unstable();
        names.dedup();
        let network = &self.network.among(&names);
        let place = |v: usize| names.partition_point(|&name| (name as usize) < v);
        let (mut best, mut spent) = (Set::default(), 0);
        for attempt in 0..10 * count {
            let seeds = match attempt {
                0 => start.vertices.clone(),
                1 => self.first(size).vertices,
                // The inner cores are tried most.
                _ => vec![
                    self.order[(count as f64 * self.rng.random::<f64>().powi(2)) as usize] as usize,
                ],
            };
            let mut walk = Walk::new(network);
            seeds.into_iter().for_each(|v| walk.flip(place(v)));
            let found = walk.swapped(size, &mut self.rng, run);
            best = if attempt == 0 || found.weight > best.weight {
                found
            } else {
                best
            };
            spent += (walk.steps + 3) * names.len();
            if (attempt > 0 && spent >= work) || best.weight >= enough || run.clock.stopped() {
                break;
            }
        }
        best.vertices
            .iter_mut()
            .for_each(|v| *v = names[*v] as usize);
        best
    }
}

/// A set that changes vertex by vertex.
struct Walk<'a> {
    network: &'a Network,
    set: Set,
    /// What each vertex adds to the weight, or would add.
    ties: Vec<f64>,
    /// The step before which each may not join, which is never for a member, and that before which it may not leave.
    joins_from: Vec<usize>,
    leaves_from: Vec<usize>,
    steps: usize,
}

impl<'a> Walk<'a> {
    fn new(network: &'a Network) -> Self {
        let n = network.order();
        Self {
            network,
            set: Set::default(),
            ties: (0..n).map(|v| network.get(v, v) / 2.0).collect(),
            joins_from: vec![0; n],
            leaves_from: vec![0; n],
            steps: 0,
        }
    }

    fn flip(&mut self, v: usize) {
        let joins = self.joins_from[v] < usize::MAX;
        let sign = if joins { 1.0 } else { -1.0 };
        match joins {
            true => self.set.vertices.push(v),
            false => self.set.vertices.retain(|&u| u != v),
        }
        (self.set.weight, self.joins_from[v]) = (
            self.set.weight + sign * self.ties[v],
            if joins { usize::MAX } else { 0 },
        );
        self.network
            .row(v)
            .filter(|edge| edge.0 != v)
            .for_each(|(u, weight)| self.ties[u] += sign * weight);
    }

    /// Adds the vertex with most ties. The search begins anywhere, so that chance decides between equals.
    fn grow(&mut self, rng: &mut ChaCha8Rng) -> Option<usize> {
        let (first, mut best) = (rng.random_range(0..self.ties.len()), (f64::MIN, None));
        self.steps += 1;
        for part in [first..self.ties.len(), 0..first] {
            for v in part {
                if self.ties[v] > best.0 && self.joins_from[v] <= self.steps {
                    best = (self.ties[v], Some(v));
                }
            }
        }
        best.1.inspect(|&v| self.flip(v))
    }

    fn shrink(&mut self) -> Option<usize> {
        let free = self
            .set
            .vertices
            .iter()
            .copied()
            .filter(|&v| self.leaves_from[v] <= self.steps);
        free.min_by(|&a, &b| self.ties[a].total_cmp(&self.ties[b]))
            .inspect(|&v| self.flip(v))
    }

    /// The best set of this `size` that a tabu search meets.
    fn swapped(&mut self, size: usize, rng: &mut ChaCha8Rng, run: &Run) -> Set {
        while self.set.vertices.len() < size && self.grow(rng).is_some() {}
        while self.set.vertices.len() > size && self.shrink().is_some() {}
        let (mut best, mut found_at) = (self.set.clone(), self.steps);
        while self.steps < found_at + PATIENCE
            && (!self.steps.is_multiple_of(64) || !run.clock.stopped())
            && let Some(new) = self.grow(rng)
        {
            self.leaves_from[new] = self.steps + 1 + rng.random_range(0..=size / 3).min(5);
            let Some(old) = self.shrink() else { break };
            self.joins_from[old] = self.steps + rng.random_range(3..12);
            if self.set.weight > best.weight * (1.0 + 1e-12) {
                (best, found_at) = (self.set.clone(), self.steps);
            }
        }
        best
    }
}
