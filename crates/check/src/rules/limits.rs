//! What a clustering's constraints say about the items of one subproblem.

use planted_model::Interval;

/// The constraints on a subproblem's items, each of which holds one or more of the instance's.
#[derive(Clone, Debug)]
pub struct Limits {
    /// The number of groups.
    pub k: usize,
    /// How many of the instance's items each holds.
    pub counts: Vec<usize>,
    /// Whether each must be in a group, even where others may be left out.
    pub required: Vec<bool>,
    /// The pairs that may not share a group. An item that is paired with itself has no answer.
    pub apart: Vec<[usize; 2]>,
    /// The least and the greatest count of a group, if they rule out any.
    pub sizes: Option<[usize; 2]>,
    /// The greatest count of what is left out.
    pub most_left_out: usize,
}

impl Limits {
    /// The sizes, narrowed by what the other k − 1 groups leave. A group holds at most what they
    /// need not, and at least what neither they nor the outliers can.
    pub fn implied_sizes(&self) -> Option<[usize; 2]> {
        let ([least, most], total) = (self.sizes?, self.counts.iter().sum::<usize>());
        let rest = |size: usize| total.saturating_sub((self.k - 1).saturating_mul(size));
        let needed = rest(most).saturating_sub(self.most_left_out);
        Some([least.max(needed), most.min(rest(least))])
    }

    /// At least the sum of `values` over any items that may be left out together.
    ///
    /// For any θ ≥ 0, a value is at most θ times its item's count plus its excess over that, and
    /// the counts sum to at most Z. The best θ is the ratio at which Z runs out.
    pub(super) fn most_over_left_out(&self, values: &[Interval]) -> Interval {
        if self.most_left_out == 0 {
            return Interval::ZERO;
        }
        let optional = || (0..values.len()).filter(|&i| !self.required[i]);
        let ratio = |i: usize| (values[i].high() / self.counts[i] as f64, self.counts[i]);
        let mut ratios = Vec::from_iter(optional().map(ratio));
        ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut taken = 0;
        let last = ratios.into_iter().find(|&(_, count)| {
            taken += count;
            taken > self.most_left_out
        });
        let theta = Interval::of(last.map_or(0.0, |last| last.0)).positive_part();
        let excess =
            |i: usize| (values[i] - theta * Interval::count(self.counts[i])).positive_part();
        theta * Interval::count(self.most_left_out) + optional().map(excess).sum()
    }
}
