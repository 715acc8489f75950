//! Finds a hidden clique by passing degrees around the neighbourhood of a seed.
//!
//! A clique of n among N vertices lifts its members' degrees by about n/√N deviations. Inside a
//! member's neighbourhood the clique is whole and the noise is thinner, and every round that drops
//! the lowest degrees thins it again. This is the power method with a hard threshold, on bits.

use planted_model::{BitMatrix, bits};

use planted_model::bits::{accelerated, common, contains, insert, intersect, remove, set_of};

/// Each round drops one vertex in this many.
const DROPPED_ONE_IN: usize = 5;

/// A maximal clique among the `allowed` vertices, sought around the allowed vertex `seed`.
pub(crate) fn around(adjacency: &BitMatrix, allowed: &[u64], seed: usize) -> Vec<usize> {
    accelerated(
        #[inline(always)]
        || {
            let mut set = allowed.to_vec();
            intersect(&mut set, adjacency.row(seed));
            shrink_to_clique(adjacency, &mut set);
            insert(&mut set, seed);
            // The clique may be part of a larger one that the seed is not in, so members vote.
            let mut clique = Vec::new();
            loop {
                let elected = elect(adjacency, allowed, &set);
                if elected.len() <= clique.len() {
                    return clique;
                }
                set = set_of(adjacency.rows(), elected.iter().copied());
                clique = elected;
            }
        },
    )
}

/// About what [`around`] costs among `allowed` vertices.
pub(crate) fn work(adjacency: &BitMatrix, allowed: usize) -> u64 {
    (allowed * (100 + 3 * adjacency.words_per_row())) as u64
}

#[inline(always)]
fn shrink_to_clique(adjacency: &BitMatrix, set: &mut [u64]) {
    loop {
        let members = ranked(adjacency, set, set);
        let incomplete = members.iter().rev().filter(|m| m.1 + 1 < members.len());
        if incomplete.clone().next().is_none() {
            return;
        }
        for &(v, _) in incomplete.take(members.len().div_ceil(DROPPED_ONE_IN)) {
            remove(set, v);
        }
    }
}

/// Builds a clique greedily from the allowed vertices with the most neighbours among `voters`.
#[inline(always)]
fn elect(adjacency: &BitMatrix, allowed: &[u64], voters: &[u64]) -> Vec<usize> {
    let mut shortlist = set_of(adjacency.rows(), []);
    let quorum = common(voters, voters).saturating_sub(2);
    for v in bits::ones(allowed) {
        if common(adjacency.row(v), voters) >= quorum {
            insert(&mut shortlist, v);
        }
    }
    let mut fitting = allowed.to_vec();
    let mut clique = Vec::new();
    for (v, _) in ranked(adjacency, &shortlist, &shortlist) {
        if contains(&fitting, v) {
            clique.push(v);
            intersect(&mut fitting, adjacency.row(v));
        }
    }
    while let Some(v) = { bits::ones(&fitting).next() } {
        clique.push(v);
        intersect(&mut fitting, adjacency.row(v));
    }
    clique
}

/// Each member of `set` with its number of neighbours in `targets`, most first.
#[inline(always)]
pub(crate) fn ranked(rows: &BitMatrix, set: &[u64], targets: &[u64]) -> Vec<(usize, usize)> {
    // One integer per member sorts several times faster than pairs do.
    let mut keys = Vec::with_capacity(common(set, set));
    for v in bits::ones(set) {
        let neighbours = common(rows.row(v), targets) as u32;
        keys.push(u64::from(!neighbours) << 32 | v as u64);
    }
    keys.sort_unstable();
    let unpack = |key: u64| (key as u32 as usize, !(key >> 32) as u32 as usize);
    keys.into_iter().map(unpack).collect()
}
