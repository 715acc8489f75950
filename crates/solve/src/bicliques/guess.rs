//! Finds a large biclique around a seed, by passing degrees back and forth between the sides.
//!
//! Rounds that drop the lowest degrees concentrate on a dense block, as they do for cliques. After
//! each round, the vertices best joined to the block are tried as one side of a biclique.

use std::cmp::Reverse;

use planted_model::{Bipartite, BitMatrix, bits};

use super::best::Best;
use crate::engine::graphs::narrow::ranked;
use planted_model::bits::{accelerated, common, intersect, remove, set_of};

/// Each round drops one vertex in this many.
const DROPPED_ONE_IN: usize = 5;
/// The neighbourhood of a seed is cut down to this many pairs of vertices.
const MAX_PAIRS: usize = 1 << 25;

/// Tries seeds in turn, from both sides, the highest degrees first.
pub(super) struct Guesses<'a> {
    graph: &'a Bipartite,
    minimum: [usize; 2],
    seeds: [std::vec::IntoIter<u32>; 2],
}

impl<'a> Guesses<'a> {
    pub(super) fn new(graph: &'a Bipartite, minimum: [usize; 2]) -> Self {
        let seeds = [(0, graph.left()), (1, graph.right())].map(|(side, size)| {
            let degree = |v: &u32| graph.neighbors(side, *v as usize).len();
            let mut seeds: Vec<_> = (0..size as u32).collect();
            seeds.retain(|v| degree(v) >= minimum[1 - side]);
            seeds.sort_by_key(|v| Reverse(degree(v)));
            seeds.into_iter()
        });
        Self {
            graph,
            minimum,
            seeds,
        }
    }

    /// Tries the next seed of each side. Returns the work done, or `None` when no seed is left.
    pub(super) fn advance(&mut self, best: &mut Best) -> Option<u64> {
        let mut work = None;
        for side in 0..2 {
            if let Some(seed) = self.seeds[side].next() {
                let block = Block::around(self.graph, side, seed, self.minimum);
                let local = accelerated(
                    #[inline(always)]
                    || block.search(),
                );
                let named = |s: usize| local[s].iter().map(|&v| block.vertices[s][v]).collect();
                best.offer([named(side), named(1 - side)]);
                *work.get_or_insert(0) += block.work;
            }
        }
        work
    }
}

/// The seed's neighbours (side 1), and the vertices that share them (side 0).
struct Block {
    vertices: [Vec<u32>; 2],
    rows: [BitMatrix; 2],
    minimum: [usize; 2],
    work: u64,
}

impl Block {
    fn around(graph: &Bipartite, side: usize, seed: u32, minimum: [usize; 2]) -> Self {
        let columns = graph.neighbors(side, seed as usize);
        let mut shared = vec![0u32; [graph.left(), graph.right()][side]];
        let (mut members, mut edges) = (Vec::new(), 0);
        for &w in columns
            .iter()
            .flat_map(|&u| graph.neighbors(1 - side, u as usize))
        {
            if shared[w as usize] == 0 {
                members.push(w);
            }
            shared[w as usize] += 1;
            edges += 1;
        }
        members.sort_by_key(|&w| Reverse(shared[w as usize]));
        members.truncate((MAX_PAIRS / columns.len()).max(1));

        let mut places = shared;
        places.fill(u32::MAX);
        for (place, &w) in members.iter().enumerate() {
            places[w as usize] = place as u32;
        }
        let mut transposed = BitMatrix::new(columns.len(), members.len());
        for (j, &u) in columns.iter().enumerate() {
            let joined = graph.neighbors(1 - side, u as usize).iter();
            let joined = joined
                .map(|&w| places[w as usize])
                .filter(|&i| i != u32::MAX);
            joined.for_each(|i| transposed.set(j, i as usize));
        }
        let (height, width) = (members.len(), columns.len());
        Self {
            work: (places.len() / 4 + 6 * edges + 200 * (height + width) + height * width / 4)
                as u64,
            vertices: [members, columns.to_vec()],
            rows: [transposed.transpose(), transposed],
            minimum: [minimum[side], minimum[1 - side]],
        }
    }

    #[inline(always)]
    fn search(&self) -> [Vec<usize>; 2] {
        let all = [0, 1].map(|side| self.set(side, 0..self.vertices[side].len()));
        let mut block = all.clone();
        let mut best = Default::default();
        while block.iter().all(|set| bits::ones(set).next().is_some()) {
            for side in 0..2 {
                let members = ranked(&self.rows[side], &block[side], &block[1 - side]);
                self.try_prefixes(side, &members, &all, &mut best);
                let dropped = members.len().div_ceil(DROPPED_ONE_IN);
                for &(v, _) in &members[members.len() - dropped..] {
                    remove(&mut block[side], v);
                }
            }
        }
        // One side of the best biclique elects the other anew, for as long as that gains.
        loop {
            let before = edges(&best);
            for side in 0..2 {
                let voters = self.set(1 - side, best[1 - side].iter().copied());
                let members = ranked(&self.rows[side], &all[side], &voters);
                self.try_prefixes(side, &members, &all, &mut best);
            }
            if edges(&best) == before {
                return best;
            }
        }
    }

    /// Tries the first few `members` of `side` with all their common neighbours.
    #[inline(always)]
    fn try_prefixes(
        &self,
        side: usize,
        members: &[(usize, usize)],
        all: &[Vec<u64>; 2],
        best: &mut [Vec<usize>; 2],
    ) {
        let mut shared = all[1 - side].clone();
        let (mut most, mut length) = (edges(best), 0);
        for (before, &(v, _)) in members.iter().enumerate() {
            intersect(&mut shared, self.rows[side].row(v));
            let others = common(&shared, &shared);
            if others < self.minimum[1 - side] {
                break;
            }
            if before + 1 >= self.minimum[side] && (before + 1) * others > most {
                (most, length) = ((before + 1) * others, before + 1);
                best[1 - side] = bits::ones(&shared).collect();
            }
        }
        if length > 0 {
            best[side] = members[..length].iter().map(|member| member.0).collect();
        }
    }

    fn set(&self, side: usize, members: impl IntoIterator<Item = usize>) -> Vec<u64> {
        set_of(self.vertices[side].len(), members)
    }
}

fn edges(sides: &[Vec<usize>; 2]) -> usize {
    sides[0].len() * sides[1].len()
}
