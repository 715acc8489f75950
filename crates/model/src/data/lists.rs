//! Sorted adjacency lists in one allocation (compressed sparse rows).

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::BitMatrix;

/// Rows whose entries are sorted together, within the cache.
const BAND_ROWS: usize = 4096;

/// For each row, its distinct targets in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists {
    starts: Vec<usize>,
    targets: Vec<u32>,
}

impl Lists {
    /// Gathers `[row, target]` pairs, which may come in any order and more than once.
    pub(crate) fn from_pairs(rows: usize, pairs: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        // Dealing the pairs straight to their rows would miss the cache every time, so they go to
        // bands of rows first.
        let mut sizes = vec![0; rows.div_ceil(BAND_ROWS)];
        pairs
            .clone()
            .for_each(|[row, _]| sizes[row as usize / BAND_ROWS] += 1);
        let mut cursors = offsets(&sizes);
        let total = sizes.iter().sum();
        let (mut places, mut targets) = (vec![0; total], vec![0; total]);
        pairs.for_each(|[row, target]| {
            let cursor = &mut cursors[row as usize / BAND_ROWS];
            (places[*cursor], targets[*cursor]) = ((row as usize % BAND_ROWS) as u16, target);
            *cursor += 1;
        });

        let (mut places_left, mut targets_left) = (&places[..], &mut targets[..]);
        let band = |&size: &usize| {
            places_left
                .split_off(..size)
                .zip(targets_left.split_off_mut(..size))
        };
        let bands: Vec<_> = sizes.iter().filter_map(band).collect();
        let bands = bands.into_par_iter().with_min_len(2);
        let lengths: Vec<_> = bands
            .map(|(places, targets)| sort_band(rows.min(BAND_ROWS), places, targets))
            .collect();

        let mut starts = vec![0];
        for (lengths, start) in lengths.iter().zip(offsets(&sizes)) {
            let end = starts[starts.len() - 1];
            targets.copy_within(start..start + lengths.iter().sum::<usize>(), end);
            starts.extend(offsets(lengths)[1..].iter().map(|offset| end + offset));
        }
        starts.truncate(rows + 1);
        targets.truncate(starts[rows]);
        targets.shrink_to_fit();
        Self { starts, targets }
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

/// Where each of some consecutive runs starts, and where the last one ends.
fn offsets(lengths: &[usize]) -> Vec<usize> {
    let ends = lengths.iter().scan(0, |end, length| {
        *end += length;
        Some(*end)
    });
    std::iter::once(0).chain(ends).collect()
}

/// Orders a band's targets by row and within rows, drops the repeats, and gives the rows' lengths.
fn sort_band(rows: usize, places: &[u16], targets: &mut [u32]) -> Vec<usize> {
    let mut lengths = vec![0; rows];
    places
        .iter()
        .for_each(|&place| lengths[usize::from(place)] += 1);
    let mut cursors = offsets(&lengths);
    let mut dealt = vec![0; targets.len()];
    for (&place, &target) in places.iter().zip(&*targets) {
        dealt[cursors[usize::from(place)]] = target;
        cursors[usize::from(place)] += 1;
    }
    let mut kept = 0;
    for (length, end) in lengths.iter_mut().zip(cursors) {
        let row = &mut dealt[end - *length..end];
        row.sort_unstable();
        let first = kept;
        for repeats in row.chunk_by(u32::eq) {
            targets[kept] = repeats[0];
            kept += 1;
        }
        *length = kept - first;
    }
    lengths
}
