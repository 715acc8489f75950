//! Tabu search for heavy cliques: the vertex that gains the most enters and pushes out the members
//! that it is not joined to, which may not return for a while (Zhou, Hao and Goëffon, 2017).

use planted_model::BitMatrix;
use planted_model::bits::accelerated;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::engine::graphs::strangers;

/// After a number of moves that is drawn from up to this, the search jumps to a random vertex.
const MOST_MOVES: u32 = 400;
const TENURE: u32 = 7;
/// What a member's gain is lowered by.
const MEMBER: i64 = 1 << 60;

pub(super) struct Push {
    weights: Vec<i64>,
    clique: Vec<usize>,
    weight: i64,
    /// For each vertex, its weight less that of the members that it is not joined to.
    gains: Vec<i64>,
    barred_until: Vec<u64>,
    now: u64,
    next_jump: u64,
    rng: ChaCha8Rng,
}

impl Push {
    pub(super) fn new(weights: &[u64], seed: u64) -> Self {
        let weights = Vec::from_iter(weights.iter().map(|&weight| weight as i64));
        Self {
            clique: Vec::new(),
            weight: 0,
            gains: weights.clone(),
            barred_until: vec![0; weights.len()],
            now: 0,
            next_jump: 0,
            rng: ChaCha8Rng::seed_from_u64(seed),
            weights,
        }
    }

    /// Goes on for `work`, and returns the heaviest clique seen if it weighs over `floor`.
    pub(super) fn run(
        &mut self,
        adjacency: &BitMatrix,
        floor: u64,
        work: u64,
    ) -> Option<Vec<usize>> {
        let (mut floor, mut best) = (floor as i64, None);
        accelerated(
            #[inline(always)]
            || {
                for _ in 0..work / (100 + 2 * self.weights.len() as u64) {
                    self.now += 1;
                    let v = match self.best_move().filter(|_| self.now < self.next_jump) {
                        Some(v) => v,
                        None => self.jump(adjacency),
                    };
                    self.push_in(adjacency, v);
                    if self.weight > floor {
                        (floor, best) = (self.weight, Some(self.clique.clone()));
                    }
                }
            },
        );
        best
    }

    #[inline(always)]
    fn best_move(&mut self) -> Option<usize> {
        let now = self.now;
        let allowed = |(&gain, &until): (&i64, &u64)| if until > now { -MEMBER } else { gain };
        let gains = self.gains.iter().zip(&self.barred_until).map(allowed);
        let most = gains.fold(i64::MIN, i64::max);
        // Ties fall to the first from a random place on.
        let start = self.rng.random_range(0..self.gains.len() as u32) as usize;
        let mut places = (start..self.gains.len()).chain(0..start);
        places.find(|&v| self.gains[v] == most && self.barred_until[v] <= now && most > -MEMBER / 2)
    }

    /// Empties the clique, and returns a vertex to begin again with.
    #[inline(always)]
    fn jump(&mut self, adjacency: &BitMatrix) -> usize {
        while let Some(u) = self.clique.pop() {
            self.count(adjacency, u, -1);
        }
        self.next_jump = self.now + 20 + u64::from(self.rng.random_range(0..MOST_MOVES));
        self.rng.random_range(0..self.weights.len() as u32) as usize
    }

    #[inline(always)]
    fn push_in(&mut self, adjacency: &BitMatrix, v: usize) {
        for u in strangers::push_in(adjacency, &mut self.clique, v) {
            self.count(adjacency, u, -1);
            self.barred_until[u] = self.now + u64::from(TENURE + self.rng.random_range(0..TENURE));
        }
        self.count(adjacency, v, 1);
    }

    /// Tells the vertices that `v` is not joined to that it has entered or left the clique.
    #[inline(always)]
    fn count(&mut self, adjacency: &BitMatrix, v: usize, sign: i64) {
        let change = sign * self.weights[v];
        self.weight += change;
        self.gains[v] -= sign * MEMBER;
        strangers::tell(adjacency, v, |u| self.gains[u] -= change);
    }
}
