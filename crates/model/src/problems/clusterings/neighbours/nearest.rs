//! The exact rule: the distance, and which items are the nearest.

use std::array::from_fn;
use std::collections::BinaryHeap;
use std::iter::zip;

/// A squared distance is summed in this many interleaved parts.
const LANES: usize = 8;

/// The nearest items so far. A distance that is not negative sorts as its bits do, and of two
/// items at one distance the earlier is the nearer.
pub(super) struct Nearest {
    found: BinaryHeap<(u64, usize)>,
    wanted: usize,
}

impl Nearest {
    pub(super) fn new(wanted: usize) -> Self {
        Self {
            found: BinaryHeap::with_capacity(wanted),
            wanted,
        }
    }

    /// The distance and the item that any other must come before, once there are enough.
    #[inline]
    pub(super) fn last(&self) -> (f64, usize) {
        let furthest = self
            .found
            .peek()
            .filter(|_| self.found.len() == self.wanted);
        furthest.map_or((f64::INFINITY, usize::MAX), |&(bits, item)| {
            (f64::from_bits(bits), item)
        })
    }

    #[inline]
    pub(super) fn offer(&mut self, distance: f64, item: usize) {
        let entry = ((distance + 0.0).to_bits(), item);
        if self.found.len() < self.wanted {
            self.found.push(entry);
        } else if let Some(mut furthest) =
            self.found.peek_mut().filter(|furthest| entry < **furthest)
        {
            *furthest = entry;
        }
    }

    pub(super) fn items(&self) -> impl Iterator<Item = usize> + Clone {
        self.found.iter().map(|entry| entry.1)
    }
}

#[inline(always)]
pub(super) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    let ((wide_a, rest_a), (wide_b, rest_b)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (x, y) in zip(wide_a, wide_b) {
        sums = from_fn(|lane| sums[lane] + (x[lane] - y[lane]) * (x[lane] - y[lane]));
    }
    for (sum, (x, y)) in zip(&mut sums, zip(rest_a, rest_b)) {
        *sum += (x - y) * (x - y);
    }
    sums.iter().sum()
}
