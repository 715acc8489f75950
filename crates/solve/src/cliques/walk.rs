//! Local search for cliques: add a vertex, else swap one in, else jump.
//!
//! No single rule for choosing among moves suits all graphs, so the walk takes turns between
//! three: at random, by high degree, and by how seldom a vertex was in a local optimum.

use planted_model::{BitMatrix, bits};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use planted_model::bits::{accelerated, remove, set_of};

use crate::engine::graphs::strangers;

/// A rule's turn lasts this many local optima at first, and this many more each time.
const OPTIMA_PER_TURN: usize = 40;
/// Strangers are counted if fewer than one pair in this many is no edge.
const COUNTED_ONE_IN: usize = 8;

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
    /// How many times the rule has changed, and the local optima since then.
    turn: usize,
    optima: usize,
    all: Vec<u64>,
    /// The vertices that have not been in the clique since the last jump.
    untried: Vec<u64>,
    /// The vertices outside the clique that are joined to all of it.
    additions: Vec<u64>,
    /// Those joined to all of it but one.
    swaps: Vec<u64>,
    /// In a graph with few non-edges: for each vertex, the members that it is not joined to, and
    /// two for being one itself. Elsewhere the two sets are cheaper to rebuild than to count for.
    strangers: Option<Vec<u32>>,
    swaps_in_a_row: usize,
    spent: u64,
}

impl Walk {
    pub(super) fn new(adjacency: &BitMatrix, seed: u64) -> Self {
        let order = adjacency.rows();
        let all = set_of(adjacency.rows(), 0..order);
        let degree = |v| bits::count(adjacency.row(v)) as u32;
        let degrees: Vec<_> = (0..order).map(degree).collect();
        let missing = order * order - degrees.iter().map(|&d| d as usize).sum::<usize>();
        Self {
            strangers: (missing * COUNTED_ONE_IN < order * order).then(|| vec![0; order]),
            rng: ChaCha8Rng::seed_from_u64(seed),
            clique: Vec::new(),
            degrees,
            uses: vec![0; order],
            turn: 0,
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
        [Rule::Random, Rule::SeldomUsed, Rule::HighDegree][self.turn % 3]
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
        remove(&mut self.untried, v);
        if self.strangers.is_some() {
            return self.count(adjacency, v, 1);
        }
        self.spent += 8 + self.all.len() as u64 / 2;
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
        self.keep(adjacency, |u| adjacency.get(v, u));
        self.add(adjacency, v);
    }

    /// Drops the members that do not stay.
    #[inline(always)]
    fn keep(&mut self, adjacency: &BitMatrix, stays: impl Fn(usize) -> bool) {
        let counted = self.strangers.is_some();
        if !counted {
            self.additions.copy_from_slice(&self.all);
            self.swaps.fill(0);
        }
        let room = Vec::with_capacity(self.clique.len() + 8);
        for u in std::mem::replace(&mut self.clique, room) {
            self.spent += 2;
            match (stays(u), counted) {
                (true, true) => self.clique.push(u),
                (true, false) => self.add(adjacency, u),
                (false, true) => self.count(adjacency, u, -1),
                (false, false) => {}
            }
        }
    }

    /// Tells the vertices that `v` is not joined to that it has entered or left the clique.
    #[inline(always)]
    fn count(&mut self, adjacency: &BitMatrix, v: usize, change: i32) {
        let Some(strangers) = &mut self.strangers else {
            return;
        };
        strangers[v] = strangers[v].wrapping_add_signed(change);
        for (word, touched) in strangers::words(adjacency, v) {
            let (mut none, mut one) = (0, 0);
            for bit in bits::ones(&[touched]) {
                let count = &mut strangers[word * 64 + bit];
                *count = count.wrapping_add_signed(change);
                none |= u64::from(*count == 0) << bit;
                one |= u64::from(*count == 1) << bit;
            }
            self.additions[word] = self.additions[word] & !touched | none;
            self.swaps[word] = self.swaps[word] & !touched | one;
            self.spent += 3 + 3 * u64::from(touched.count_ones());
        }
    }

    #[inline(always)]
    fn jump(&mut self, adjacency: &BitMatrix) {
        self.optima += 1;
        self.clique.iter().for_each(|&v| self.uses[v] += 1);
        if self.optima > OPTIMA_PER_TURN * (1 + self.turn / 3) {
            (self.turn, self.optima) = (self.turn + 1, 0);
            self.uses.iter_mut().for_each(|uses| *uses -= *uses / 32);
        }
        if self.rule() != Rule::Random {
            self.keep(adjacency, |_| false);
        }
        self.untried.copy_from_slice(&self.all);
        let v = self.rng.random_range(0..adjacency.rows() as u32);
        self.force_in(adjacency, v as usize);
        self.swaps_in_a_row = 0;
    }
}
