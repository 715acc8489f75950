//! The pairs that the relaxation stores: those that attract, and those that a star or a hub has.

use rayon::prelude::*;

use super::weights::PairWeights;

/// The number of a pair that is not stored.
pub(super) const ABSENT: u32 = u32::MAX;

/// What is known of a pair.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) weight: f32,
    /// Twice its entry of Z.
    pub(super) z: f32,
    /// How far the stars that have it as their last pair are violated.
    pub(super) pending: f32,
}

/// Each pair is in the row of its larger item, and the rows ascend.
#[derive(Clone, Default)]
pub(super) struct Pairs {
    starts: Vec<usize>,
    pub(super) ends: Vec<[u32; 2]>,
    pub(super) known: Vec<Pair>,
    /// The relaxation's solution, from 0 to 1.
    pub(super) x: Vec<f32>,
}

pub(super) fn descending(i: u32, j: u32) -> [u32; 2] {
    [i.max(j), i.min(j)]
}

impl Pairs {
    pub(super) fn new(order: usize) -> Self {
        Self {
            starts: vec![0; order + 1],
            ..Self::default()
        }
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn find(&self, [i, j]: [u32; 2]) -> u32 {
        let start = self.starts[i as usize];
        let row = &self.ends[start..self.starts[i as usize + 1]];
        match row.len() == i as usize {
            true => start as u32 + j,
            false => row
                .binary_search_by_key(&j, |ends| ends[1])
                .map_or(ABSENT, |place| (start + place) as u32),
        }
    }

    /// Keeps the pairs that are `used`, and adds those that are `new`. Returns the old ones' new numbers.
    pub(super) fn rebuild(
        &mut self,
        used: &[bool],
        mut new: Vec<[u32; 2]>,
        weights: &PairWeights,
    ) -> Vec<u32> {
        let key = |ends: &[u32; 2]| u64::from(ends[0]) << 32 | u64::from(ends[1]);
        new.par_sort_unstable_by_key(key);
        new.dedup();
        let count = new.len() + used.iter().filter(|&&is_used| is_used).count();
        let mut all = Self {
            ends: Vec::with_capacity(count),
            known: Vec::with_capacity(count),
            x: Vec::with_capacity(count),
            ..Self::new(weights.order())
        };
        let mut push = |ends: [u32; 2], pair: Pair, x: f32| {
            all.starts[ends[0] as usize + 1] += 1;
            all.ends.push(ends);
            all.known.push(pair);
            all.x.push(x);
            all.ends.len() as u32 - 1
        };
        let (mut new, mut numbers) = (new.into_iter().peekable(), vec![ABSENT; self.len()]);
        #[expect(clippy::needless_range_loop, reason = "it goes one past the end")]
        for old in 0..=self.len() {
            while let Some(ends) =
                new.next_if(|ends| self.ends.get(old).is_none_or(|next| key(ends) < key(next)))
            {
                let weight = weights.weight(ends);
                push(
                    ends,
                    Pair {
                        weight,
                        z: 0.0,
                        pending: 0.0,
                    },
                    f32::from(weight > 0.0),
                );
            }
            if used.get(old) == Some(&true) {
                numbers[old] = push(self.ends[old], self.known[old], self.x[old]);
            }
        }
        (1..all.starts.len()).for_each(|item| all.starts[item] += all.starts[item - 1]);
        *self = all;
        numbers
    }
}
