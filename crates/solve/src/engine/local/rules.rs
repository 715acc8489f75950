//! A clustering's constraints, as a local search asks about them.

use planted_certify::check::kernel::Limits;

/// The groups are numbered from 0, and what is left out counts as group k.
pub(crate) struct Rules {
    pub(crate) limits: Limits,
    /// For each item, those that it must be apart from.
    pub(crate) rivals: Vec<Vec<usize>>,
    /// The items that hold several or have rivals.
    pub(crate) linked: Vec<usize>,
    /// Whether any load can be too small or too large, but by an empty group.
    pub(crate) limits_loads: bool,
}

impl Rules {
    pub(crate) fn new(limits: Limits) -> Self {
        let (n, total) = (limits.counts.len(), limits.counts.iter().sum());
        let mut rivals = vec![Vec::new(); n];
        for &[i, j] in limits.apart.iter().filter(|[i, j]| i != j) {
            rivals[i].push(j);
            rivals[j].push(i);
        }
        let is_linked = |&item: &usize| limits.counts[item] > 1 || !rivals[item].is_empty();
        Self {
            linked: (0..n).filter(is_linked).collect(),
            limits_loads: limits.sizes.is_some() || (1..total).contains(&limits.most_left_out),
            rivals,
            limits,
        }
    }

    /// The least and the greatest load of a group, which is the sum of its items' counts.
    pub(crate) fn range(&self, group: usize) -> [usize; 2] {
        match group == self.limits.k {
            true => [0, self.limits.most_left_out],
            false => self.limits.sizes.unwrap_or([1, usize::MAX]),
        }
    }

    /// How far a `load` is outside the group's range.
    pub(crate) fn excess(&self, group: usize, load: usize) -> usize {
        let [least, most] = self.range(group);
        least.saturating_sub(load) + load.saturating_sub(most)
    }

    /// How many links an item would break in `group`.
    pub(crate) fn clashes(&self, item: usize, group: usize, labels: &[usize]) -> usize {
        match group == self.limits.k {
            true => usize::from(self.limits.required[item]),
            false => self.rivals[item]
                .iter()
                .filter(|&&rival| labels[rival] == group)
                .count(),
        }
    }
}
