//! The move that the local searches for cliques share: a vertex enters, and pushes out the members
//! that it is not joined to.

use planted_model::{BitMatrix, bits};

/// The vertices that `v` is not joined to, which it is one of, by words of bits.
#[inline(always)]
pub(crate) fn words(adjacency: &BitMatrix, v: usize) -> impl Iterator<Item = (usize, u64)> {
    let padding = move |word: usize| (64 * (word + 1)).saturating_sub(adjacency.rows());
    let words = adjacency.row(v).iter().enumerate();
    words.map(move |(word, joined)| (word, !joined & u64::MAX.unbounded_shr(padding(word) as u32)))
}

/// Tells each of those vertices that `v` has entered or left.
#[inline(always)]
pub(crate) fn tell(adjacency: &BitMatrix, v: usize, mut hear: impl FnMut(usize)) {
    for (word, strangers) in words(adjacency, v) {
        bits::ones(&[strangers]).for_each(|bit| hear(64 * word + bit));
    }
}

/// Puts `v` into `clique`, and returns the members that it pushed out.
#[inline(always)]
pub(crate) fn push_in(adjacency: &BitMatrix, clique: &mut Vec<usize>, v: usize) -> Vec<usize> {
    let pushed_out = clique
        .extract_if(.., |&mut u| !adjacency.get(v, u))
        .collect();
    clique.push(v);
    pushed_out
}
