//! Matrices of bits, packed by rows.

/// A matrix of bits. Column `j` of a row is bit `j % 64` of its word `j / 64`.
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
        self.row(i)[j / 64] >> (j % 64) & 1 == 1
    }

    /// Makes entry (`i`, `j`) one.
    #[inline]
    pub fn set(&mut self, i: usize, j: usize) {
        debug_assert!(j < self.cols);
        self.row_mut(i)[j / 64] |= 1 << (j % 64);
    }

    /// Makes entry (`i`, `j`) zero.
    #[inline]
    pub fn clear(&mut self, i: usize, j: usize) {
        self.row_mut(i)[j / 64] &= !(1 << (j % 64));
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
    pub(crate) fn invert(&mut self) {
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
    let mut mask = u64::MAX;
    for width in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << width;
        for i in (0..64).filter(|i| i & width == 0) {
            let difference = ((block[i] >> width) ^ block[i + width]) & mask;
            block[i] ^= difference << width;
            block[i + width] ^= difference;
        }
    }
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
#[inline]
pub fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}
