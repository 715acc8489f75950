//! Sets of vertices as words of bits, and the switch to the processor's fastest instructions.

use planted_model::bits;

/// Runs `kernel` with POPCNT, BMI and AVX2 where the processor has them. Only code inlined into
/// the closure gains, so the closure and all that it calls are marked `#[inline(always)]`.
#[inline(always)]
pub(crate) fn accelerated<R>(kernel: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(kernel)
}

/// The set of `members`, in `words` words.
#[inline(always)]
pub(crate) fn set_of(words: usize, members: impl IntoIterator<Item = usize>) -> Vec<u64> {
    let mut set = vec![0; words];
    for v in members {
        insert(&mut set, v);
    }
    set
}

#[inline(always)]
pub(crate) fn insert(set: &mut [u64], v: usize) {
    set[v / 64] |= 1 << (v % 64);
}

#[inline(always)]
pub(crate) fn remove(set: &mut [u64], v: usize) {
    set[v / 64] &= !(1 << (v % 64));
}

#[inline(always)]
pub(crate) fn contains(set: &[u64], v: usize) -> bool {
    set[v / 64] >> (v % 64) & 1 == 1
}

#[inline(always)]
pub(crate) fn intersect(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word &= other;
    }
}

/// The size of the intersection.
#[inline(always)]
pub(crate) fn common(a: &[u64], b: &[u64]) -> usize {
    let mut count = 0;
    for (a, b) in a.iter().zip(b) {
        count += (a & b).count_ones() as usize;
    }
    count
}

/// Each member of `set` with its number of neighbours in `targets`, most first.
#[inline(always)]
pub(crate) fn ranked(
    rows: &planted_model::BitMatrix,
    set: &[u64],
    targets: &[u64],
) -> Vec<(usize, usize)> {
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
