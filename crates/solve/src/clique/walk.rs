//! Local search for cliques: add a vertex, else swap one in, else jump.
//!
//! No single rule for choosing among moves suits all graphs, so the walk takes turns between
//! three: at random, by high degree, and by how seldom a vertex was in a local optimum.

use planted_model::{BitMatrix, bits};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::bitset::{accelerated, remove, set_of};

/// How many local optima the walk visits before it changes its rule.
const OPTIMA_PER_RULE: u64 = 40;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Random,
    SeldomUsed,
    HighDegree,
}

pub(super) struct Walk {
    rng: ChaCha8Rng,
    clique: Vec<usize>,
    degrees: Vec<u32>,
    /// How many local optima each vertex was in, fading with time.
    uses: Vec<u32>,
    optima: u64,
    all: Vec<u64>,
    /// The vertices that have not been in the clique since the last jump.
    untried: Vec<u64>,
    /// The vertices outside the clique that are joined to all of it.
    additions: Vec<u64>,
    /// Those joined to all of it but one.
    swaps: Vec<u64>,
    swaps_in_a_row: usize,
    spent: u64,
}

impl Walk {
    pub(super) fn new(adjacency: &BitMatrix, seed: u64) -> Self {
        let order = adjacency.rows();
        let all = set_of(adjacency.words_per_row(), 0..order);
        let degree = |v| bits::count(adjacency.row(v)) as u32;
        Self {
            rng: ChaCha8Rng::seed_from_u64(seed),
            clique: Vec::new(),
            degrees: (0..order).map(degree).collect(),
            uses: vec![0; order],
            optima: 0,
            untried: all.clone(),
            additions: all.clone(),
            swaps: vec![0; all.len()],
            all,
            swaps_in_a_row: 0,
            spent: 0,
        }
    }

    /// Walks on for `work`, and returns the largest clique seen if it has over `floor` vertices.
    pub(super) fn run(
        &mut self,
        adjacency: &BitMatrix,
        mut floor: usize,
        work: u64,
    ) -> Option<Vec<usize>> {
        accelerated(
            #[inline(always)]
            || {
                let (mut best, end) = (None, self.spent + work);
                while self.spent < end {
                    if let Some(v) = self.choose(false) {
                        self.add(adjacency, v);
                        self.swaps_in_a_row = 0;
                        continue;
                    }
                    if self.clique.len() > floor {
                        floor = self.clique.len();
                        best = Some(self.clique.clone());
                    }
                    let level = self.swaps_in_a_row < self.clique.len();
                    match if level { self.choose(true) } else { None } {
                        Some(v) => self.force_in(adjacency, v),
                        None => self.jump(adjacency),
                    }
                }
                best
            },
        )
    }

    #[inline(always)]
    fn rule(&self) -> Rule {
        [Rule::Random, Rule::SeldomUsed, Rule::HighDegree]
            [(self.optima / OPTIMA_PER_RULE % 3) as usize]
    }

    /// The rule's favourite among the additions or the untried swaps; ties fall at random.
    #[inline(always)]
    fn choose(&mut self, swap: bool) -> Option<usize> {
        let rule = self.rule();
        let (moves, permitted) = match swap {
            true => (&self.swaps, &self.untried),
            false => (&self.additions, &self.all),
        };
        let salt: u32 = self.rng.random::<u32>() | 1;
        self.spent += 20 + 2 * moves.len() as u64;
        let mut favourite = (u64::MAX, None);
        for (word, (moves, permitted)) in moves.iter().zip(permitted).enumerate() {
            for bit in bits::ones(&[moves & permitted]) {
                let v = word * 64 + bit;
                self.spent += 3;
                let dislike = match rule {
                    Rule::Random => 0,
                    Rule::SeldomUsed => self.uses[v],
                    Rule::HighDegree => !self.degrees[v],
                };
                let lot = (v as u32 ^ salt.rotate_left(16)).wrapping_mul(salt);
                let key = u64::from(dislike) << 32 | u64::from(lot);
                if key <= favourite.0 {
                    favourite = (key, Some(v));
                }
            }
        }
        favourite.1
    }

    #[inline(always)]
    fn add(&mut self, adjacency: &BitMatrix, v: usize) {
        self.clique.push(v);
        self.spent += 8 + self.all.len() as u64 / 2;
        remove(&mut self.untried, v);
        let sets = self.additions.iter_mut().zip(&mut self.swaps);
        for ((additions, swaps), joined) in sets.zip(adjacency.row(v)) {
            *swaps = (*swaps & joined) | (*additions & !joined);
            *additions &= joined;
        }
        remove(&mut self.swaps, v);
    }

    /// Adds `v` and drops the members that are not joined to it.
    #[inline(always)]
    fn force_in(&mut self, adjacency: &BitMatrix, v: usize) {
        self.swaps_in_a_row += 1;
        self.additions.copy_from_slice(&self.all);
        self.swaps.fill(0);
        let mut members = std::mem::take(&mut self.clique);
        members.retain(|&u| adjacency.get(v, u));
        self.clique.reserve(members.len() + 8);
        for u in members {
            self.add(adjacency, u);
        }
        self.add(adjacency, v);
    }

    #[inline(always)]
    fn jump(&mut self, adjacency: &BitMatrix) {
        self.optima += 1;
        self.clique.iter().for_each(|&v| self.uses[v] += 1);
        if self.optima.is_multiple_of(32 * OPTIMA_PER_RULE) {
            self.uses.iter_mut().for_each(|uses| *uses /= 2);
        }
        if self.rule() != Rule::Random {
            self.clique.clear();
        }
        self.untried.copy_from_slice(&self.all);
        let v = self.rng.random_range(0..adjacency.rows() as u32);
        self.force_in(adjacency, v as usize);
        self.swaps_in_a_row = 0;
    }
}
