//! Finds a hidden clique by passing degrees around the neighbourhood of a seed.
//!
//! A clique of n among N vertices lifts its members' degrees by about n/√N deviations. Inside a
//! member's neighbourhood the clique is whole and the noise is thinner, and every round that drops
//! the lowest degrees thins it again. This is the power method with a hard threshold, on bits.

use planted_model::{BitMatrix, bits};

use crate::bitset::{accelerated, common, contains, insert, intersect, ranked, remove, set_of};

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
                set = set_of(set.len(), elected.iter().copied());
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
    let mut shortlist = set_of(allowed.len(), []);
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
