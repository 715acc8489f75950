//! A clustering's constraints, as a local search asks about them.

use planted_certify::check::kernel::Limits;

/// The groups are numbered from 0, and what is left out counts as group k.
pub(crate) struct Rules {
    pub(crate) limits: Limits,
    /// For each item, those that it must be apart from.
    pub(crate) rivals: Vec<Vec<usize>>,
    /// The items that hold several or have rivals.
    pub(crate) linked: Vec<usize>,
    /// Whether any count can be too small or too large, but by an empty group.
    pub(crate) limits_sizes: bool,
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
            limits_sizes: limits.sizes.is_some() || (1..total).contains(&limits.most_left_out),
            rivals,
            limits,
        }
    }

    /// The least and the greatest count of a group, which is the sum of its items' counts.
    pub(crate) fn range(&self, group: usize) -> [usize; 2] {
        match group == self.limits.k {
            true => [0, self.limits.most_left_out],
            false => self.limits.sizes.unwrap_or([1, usize::MAX]),
        }
    }

    /// How far a `count` is outside the group's range.
    pub(crate) fn excess(&self, group: usize, count: usize) -> usize {
        let [least, most] = self.range(group);
        least.saturating_sub(count) + count.saturating_sub(most)
    }

    /// By about how many items' demands the groups' `loads` are outside their range. The last is what is left out.
    pub(crate) fn overload(&self, loads: &[u64]) -> usize {
        let Some([least, most]) = self.limits.loads.as_ref().map(|it| it.range) else {
            return 0;
        };
        let mean = 1 + loads.iter().sum::<u64>() / self.limits.counts.len() as u64;
        let excess =
            |&load: &u64| (least.saturating_sub(load) + load.saturating_sub(most)).div_ceil(mean);
        loads[..self.limits.k].iter().map(excess).sum::<u64>() as usize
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
