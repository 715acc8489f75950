//! Sorted adjacency lists in one allocation (compressed sparse rows).

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::BitMatrix;

/// Below this many entries, waking other threads costs more than sorting does.
const PARALLEL_SORT_ENTRIES: usize = 1 << 18;

/// For each row, its distinct targets in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists {
    starts: Vec<usize>,
    targets: Vec<u32>,
}

impl Lists {
    /// Gathers `[row, target]` pairs, which may come in any order and more than once.
    pub(crate) fn from_pairs(rows: usize, pairs: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        let mut starts = vec![0; rows + 2];
        pairs
            .clone()
            .for_each(|[row, _]| starts[row as usize + 2] += 1);
        for row in 2..starts.len() {
            starts[row] += starts[row - 1];
        }
        // `starts[row + 1]` is the row's write cursor, and so ends up as the start of the next row.
        let mut targets = vec![0; starts[rows + 1]];
        pairs.for_each(|[row, target]| {
            let cursor = &mut starts[row as usize + 1];
            targets[*cursor] = target;
            *cursor += 1;
        });
        starts.pop();
        sort_rows(&starts, &mut targets);
        let mut lists = Self { starts, targets };
        lists.remove_repeats();
        lists
    }

    fn remove_repeats(&mut self) {
        let mut kept = 0;
        for row in 0..self.rows() {
            let entries = self.starts[row]..self.starts[row + 1];
            self.starts[row] = kept;
            let mut previous = None;
            for entry in entries {
                let target = self.targets[entry];
                self.targets[kept] = target;
                kept += usize::from(previous != Some(target));
                previous = Some(target);
            }
        }
        let rows = self.rows();
        self.starts[rows] = kept;
        self.targets.truncate(kept);
        self.targets.shrink_to_fit();
    }

    pub(crate) fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn entries(&self) -> usize {
        self.targets.len()
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u32] {
        &self.targets[self.starts[row]..self.starts[row + 1]]
    }

    #[inline]
    pub(crate) fn contains(&self, row: usize, target: usize) -> bool {
        u32::try_from(target).is_ok_and(|target| self.row(row).binary_search(&target).is_ok())
    }

    /// The entries in the given rows and (distinct) columns, in the given order.
    pub(crate) fn submatrix(&self, rows: &[usize], cols: &[usize]) -> BitMatrix {
        let position: FxHashMap<usize, usize> = cols.iter().copied().zip(0..).collect();
        let mut bits = BitMatrix::new(rows.len(), cols.len());
        for (i, &row) in rows.iter().enumerate() {
            // A hub's list is searched, not walked.
            if self.row(row).len() > 8 * cols.len() {
                let present = (0..cols.len()).filter(|&j| self.contains(row, cols[j]));
                present.for_each(|j| bits.set(i, j));
            } else {
                let targets = self.row(row).iter();
                let present = targets.filter_map(|&target| position.get(&(target as usize)));
                present.for_each(|&j| bits.set(i, j));
            }
        }
        bits
    }
}

/// Sorts each row of `targets`, which begins at offset `starts[0]` of the whole.
fn sort_rows(starts: &[usize], targets: &mut [u32]) {
    let base = starts[0];
    if targets.len() < PARALLEL_SORT_ENTRIES || starts.len() <= 2 {
        for row in starts.windows(2) {
            targets[row[0] - base..row[1] - base].sort_unstable();
        }
        return;
    }
    let middle = starts.len() / 2;
    let (low, high) = targets.split_at_mut(starts[middle] - base);
    [(&starts[..=middle], low), (&starts[middle..], high)]
        .into_par_iter()
        .for_each(|(starts, targets)| sort_rows(starts, targets));
}
