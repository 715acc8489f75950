//! Sampling built on ChaCha8's raw words alone, because `rand`'s ranges and shuffles change between releases.

use planted_model::Groups;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) struct Random(ChaCha8Rng);

/// Items dealt into groups, in random order.
pub(crate) struct Deal {
    pub(crate) groups: Groups,
    pub(crate) outliers: Vec<usize>,
    group_of: Vec<Option<usize>>,
}

impl Deal {
    pub(crate) fn together(&self, i: usize, j: usize) -> bool {
        self.group_of[i].is_some() && self.group_of[i] == self.group_of[j]
    }

    pub(crate) fn is_planted(&self, item: usize) -> bool {
        self.group_of[item].is_some()
    }
}

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Uniform on [0, 1).
    pub(crate) fn uniform(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        self.uniform() < probability
    }

    /// Uniform on `0..count`, to within count / 2⁶⁴.
    fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// A standard normal, by Box and Muller; `libm` rounds alike on every platform.
    pub(crate) fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.uniform())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.uniform())
    }

    pub(crate) fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut items: Vec<usize> = (0..count).collect();
        for last in (1..count).rev() {
            items.swap(last, self.below(last + 1));
        }
        items
    }

    pub(crate) fn deal(&mut self, sizes: &[usize], count: usize) -> Deal {
        let mut deck = self.permutation(count).into_iter();
        let groups: Groups = sizes
            .iter()
            .map(|&size| deck.by_ref().take(size).collect())
            .collect();
        let mut group_of = vec![None; count];
        for (index, group) in groups.iter().enumerate() {
            group.iter().for_each(|&item| group_of[item] = Some(index));
        }
        Deal {
            groups,
            outliers: deck.collect(),
            group_of,
        }
    }
}
