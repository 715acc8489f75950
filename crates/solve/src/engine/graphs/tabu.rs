//! Tabu search for disjoint cliques: an uncovered vertex joins a clique and pushes out the members
//! that it is not joined to, which may not return for a while.

use planted_model::{BitMatrix, Groups, bits};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use planted_model::bits::{accelerated, insert, remove, set_of};

use super::strangers;

/// The most pairs of a vertex and a clique that the search keeps a table for.
const MAX_PAIRS: usize = 1 << 22;

#[derive(Clone, Copy, Default)]
struct Pair {
    /// The members of the clique that the vertex is not joined to.
    strangers: u32,
    barred_until: u32,
}

struct State<'a> {
    adjacency: &'a BitMatrix,
    groups: Groups,
    uncovered: Vec<u64>,
    /// A row for each vertex, with an entry for each clique.
    pairs: Vec<Pair>,
    work: u64,
}

/// Replaces the disjoint cliques `groups`, some of which may be empty, by the best that about
/// `work` finds. Stops early if they cover the graph.
pub(crate) fn improve(adjacency: &BitMatrix, groups: &mut Groups, rng: &mut ChaCha8Rng, work: u64) {
    let (order, k) = (adjacency.rows(), groups.len());
    if order * k > MAX_PAIRS {
        return;
    }
    accelerated(
        #[inline(always)]
        || {
            let mut state = State::new(adjacency, groups);
            let mut left = bits::count(&state.uncovered);
            let (mut fewest_left, mut now) = (left, 0);
            while state.work < work && left > 0 {
                now += 1;
                let Some((v, group)) = state.best_move(now, rng) else {
                    continue;
                };
                let tenure = 2 + rng.random_range(0..10) + 3 * left.min(k) as u32 / 5;
                left = left + state.push_in(v, group, now + tenure) - 1;
                if left < fewest_left {
                    fewest_left = left;
                    groups.clone_from(&state.groups);
                }
            }
        },
    );
}

impl<'a> State<'a> {
    #[inline(always)]
    fn new(adjacency: &'a BitMatrix, groups: &Groups) -> Self {
        let mut state = Self {
            adjacency,
            groups: groups.clone(),
            uncovered: set_of(adjacency.rows(), 0..adjacency.rows()),
            pairs: vec![Pair::default(); adjacency.rows() * groups.len()],
            work: 0,
        };
        for (group, members) in groups.iter().enumerate() {
            for &v in members {
                remove(&mut state.uncovered, v);
                state.count_stranger(v, group, 1);
            }
        }
        state.work = 0;
        state
    }

    /// The move that is not barred and pushes out the fewest; ties fall at random.
    #[inline(always)]
    fn best_move(&mut self, now: u32, rng: &mut ChaCha8Rng) -> Option<(usize, usize)> {
        let k = self.groups.len();
        let (mut fewest, mut ties, mut best) = (u32::MAX, 0u32, None);
        for v in bits::ones(&self.uncovered) {
            self.work += 3 + k as u64;
            for (group, pair) in self.pairs[v * k..][..k].iter().enumerate() {
                if pair.strangers > fewest || (pair.barred_until > now && pair.strangers > 0) {
                    continue;
                }
                ties = if pair.strangers < fewest { 1 } else { ties + 1 };
                fewest = pair.strangers;
                if rng.random_range(0..ties) == 0 {
                    best = Some((v, group));
                }
            }
        }
        best
    }

    /// Returns how many members `v` pushed out.
    #[inline(always)]
    fn push_in(&mut self, v: usize, group: usize, barred_until: u32) -> usize {
        let pushed_out = strangers::push_in(self.adjacency, &mut self.groups[group], v);
        for &u in &pushed_out {
            insert(&mut self.uncovered, u);
            self.count_stranger(u, group, -1);
            self.pairs[u * self.groups.len() + group].barred_until = barred_until;
        }
        remove(&mut self.uncovered, v);
        self.count_stranger(v, group, 1);
        pushed_out.len()
    }

    /// Tells the vertices that `v` is not joined to that it has entered or left `group`.
    #[inline(always)]
    fn count_stranger(&mut self, v: usize, group: usize, change: i32) {
        let k = self.groups.len();
        self.work += 100;
        strangers::tell(self.adjacency, v, |u| {
            let strangers = &mut self.pairs[u * k + group].strangers;
            *strangers = strangers.wrapping_add_signed(change);
            self.work += 2;
        });
    }
}
