//! Sets as words of bits, and matrices of such rows. Member `v` is bit `v % 64` of word `v / 64`.

/// A matrix of bits, with each row a set of columns.
///
/// The bits past the last column are zero, and [`BitMatrix::row_mut`]'s callers must keep them so.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitMatrix {
    rows: usize,
    cols: usize,
    words_per_row: usize,
    words: Vec<u64>,
}

impl BitMatrix {
    /// A matrix of zeros.
    pub fn new(rows: usize, cols: usize) -> Self {
        let words_per_row = cols.div_ceil(64);
        let words = vec![0; rows * words_per_row];
        Self {
            rows,
            cols,
            words_per_row,
            words,
        }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The length of every row, in words.
    #[inline]
    pub fn words_per_row(&self) -> usize {
        self.words_per_row
    }

    /// The words of row `i`.
    #[inline]
    pub fn row(&self, i: usize) -> &[u64] {
        &self.words[i * self.words_per_row..][..self.words_per_row]
    }

    /// The words of row `i`, to change.
    #[inline]
    pub fn row_mut(&mut self, i: usize) -> &mut [u64] {
        &mut self.words[i * self.words_per_row..][..self.words_per_row]
    }

    /// Whether entry (`i`, `j`) is one.
    #[inline]
    pub fn get(&self, i: usize, j: usize) -> bool {
        contains(self.row(i), j)
    }

    /// Makes entry (`i`, `j`) one.
    #[inline]
    pub fn set(&mut self, i: usize, j: usize) {
        debug_assert!(j < self.cols);
        insert(self.row_mut(i), j);
    }

    /// Makes entry (`i`, `j`) zero.
    #[inline]
    pub fn clear(&mut self, i: usize, j: usize) {
        remove(self.row_mut(i), j);
    }

    /// The transposed matrix.
    pub fn transpose(&self) -> Self {
        let mut result = Self::new(self.cols, self.rows);
        let (bands, words) = (result.words_per_row, self.words_per_row);
        // Eight bands at a time fill whole cache lines of the result.
        for first in (0..bands).step_by(8) {
            let tile = |word| (first..bands.min(first + 8)).map(move |band| (band, word));
            for (band, word) in (0..words).flat_map(tile) {
                let mut block = [0; 64];
                for (slot, i) in block.iter_mut().zip(band * 64..self.rows) {
                    *slot = self.row(i)[word];
                }
                transpose_block(&mut block);
                for (bits, j) in block.into_iter().zip(word * 64..self.cols) {
                    result.row_mut(j)[band] = bits;
                }
            }
        }
        result
    }

    /// Replaces each word of a square matrix by `merge` of it and the transpose's word.
    pub(crate) fn merge_with_transpose(&mut self, merge: impl Fn(u64, u64) -> u64) {
        let transposed = self.transpose();
        for (word, mirror) in self.words.iter_mut().zip(transposed.words) {
            *word = merge(*word, mirror);
        }
    }

    /// Flips every entry.
    pub fn invert(&mut self) {
        let spare = self.words_per_row * 64 - self.cols;
        self.words.iter_mut().for_each(|word| *word = !*word);
        for i in 0..self.rows {
            if let Some(last) = self.row_mut(i).last_mut() {
                *last &= u64::MAX >> spare;
            }
        }
    }
}

/// Transposes 64 × 64 bits by swapping ever smaller off-diagonal quarters.
fn transpose_block(block: &mut [u64; 64]) {
    fn swap<const WIDTH: usize>(block: &mut [u64; 64]) {
        let mask = u64::MAX / ((1 << WIDTH) + 1);
        for rows in block.chunks_exact_mut(2 * WIDTH) {
            let (upper, lower) = rows.split_at_mut(WIDTH);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = ((*upper >> WIDTH) ^ *lower) & mask;
                *upper ^= difference << WIDTH;
                *lower ^= difference;
            }
        }
    }
    swap::<32>(block);
    swap::<16>(block);
    swap::<8>(block);
    swap::<4>(block);
    swap::<2>(block);
    swap::<1>(block);
}

/// The positions of the ones in `words`, ascending.
#[inline]
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> + Clone + '_ {
    let (mut rest, mut next_word) = (0u64, 0);
    std::iter::from_fn(move || {
        while rest == 0 {
            rest = *words.get(next_word)?;
            next_word += 1;
        }
        let position = (next_word - 1) * 64 + rest.trailing_zeros() as usize;
        rest &= rest - 1;
        Some(position)
    })
}

/// The number of ones in `words`.
#[inline(always)]
pub fn count(words: &[u64]) -> usize {
    common(words, words)
}

/// The size of the intersection.
#[inline(always)]
pub fn common(a: &[u64], b: &[u64]) -> usize {
    let mut count = 0;
    for (a, b) in a.iter().zip(b) {
        count += (a & b).count_ones() as usize;
    }
    count
}

/// The set of `members`, which are all below `limit`.
#[inline(always)]
pub fn set_of(limit: usize, members: impl IntoIterator<Item = usize>) -> Vec<u64> {
    let mut set = vec![0; limit.div_ceil(64)];
    for v in members {
        insert(&mut set, v);
    }
    set
}

/// Adds `v`.
#[inline(always)]
pub fn insert(set: &mut [u64], v: usize) {
    set[v / 64] |= 1 << (v % 64);
}

/// Takes `v` out.
#[inline(always)]
pub fn remove(set: &mut [u64], v: usize) {
    set[v / 64] &= !(1 << (v % 64));
}

/// Whether `v` is a member.
#[inline(always)]
pub fn contains(set: &[u64], v: usize) -> bool {
    set[v / 64] >> (v % 64) & 1 == 1
}

/// Keeps the members that `other` has too.
#[inline(always)]
pub fn intersect(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word &= other;
    }
}

/// Adds the members of `other`.
#[inline(always)]
pub fn unite(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word |= other;
    }
}

/// Takes the members of `other` out.
#[inline(always)]
pub fn subtract(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word &= !other;
    }
}

/// Whether there is no member.
#[inline(always)]
pub fn is_empty(set: &[u64]) -> bool {
    set.iter().fold(0, |any, word| any | word) == 0
}

/// The greatest member.
#[inline(always)]
pub fn last(set: &[u64]) -> Option<usize> {
    let word = set.iter().rposition(|&word| word != 0)?;
    Some(word * 64 + set[word].ilog2() as usize)
}

/// The intersection of two sets of a fixed width, which can stay in registers.
#[inline(always)]
pub fn both<const W: usize>(mut a: [u64; W], b: &[u64; W]) -> [u64; W] {
    intersect(&mut a, b);
    a
}

/// The members of `a` that `b` does not have, at a fixed width.
#[inline(always)]
pub fn without<const W: usize>(mut a: [u64; W], b: &[u64; W]) -> [u64; W] {
    subtract(&mut a, b);
    a
}

/// `set` at a fixed width that is at least its own.
#[inline(always)]
pub fn widened<const W: usize>(set: &[u64]) -> [u64; W] {
    let mut wide = [0; W];
    wide[..set.len()].copy_from_slice(set);
    wide
}

/// Runs `kernel` with the processor's bit counts and widest vectors. Only code inlined into the
/// closure gains, so the closure and all that it calls are marked `#[inline(always)]`.
#[inline(always)]
pub fn accelerated<R>(kernel: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(kernel)
}
