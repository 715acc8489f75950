//! What a clustering's constraints say about the items of one subproblem.

use planted_model::{Constraints, Interval, Loads};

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
    /// The demand of each, if loads are limited.
    pub loads: Option<Loads>,
    /// The greatest count of what is left out.
    pub most_left_out: usize,
}

impl Limits {
    /// For `k` groups of the items that `members` make, as [`Constraints::blocks`] gives them.
    pub fn new(constraints: &Constraints, k: usize, members: &[(usize, usize)]) -> Self {
        let order = members.iter().map(|member| member.1 + 1).max().unwrap_or(0);
        let block = |item| members[members.partition_point(|member| member.0 < item)].1;
        let (mut counts, mut required) = (vec![0; order], vec![false; order]);
        members.iter().for_each(|member| counts[member.1] += 1);
        (constraints.together.iter().flatten()).for_each(|&item| required[block(item)] = true);
        let merged = |loads: &Loads| {
            let mut demands = vec![0; order];
            members
                .iter()
                .for_each(|&(item, block)| demands[block] += loads.demands[item]);
            Loads {
                demands,
                range: loads.range,
            }
        };
        Self {
            k,
            counts,
            required,
            apart: constraints
                .apart
                .iter()
                .map(|pair| pair.map(block))
                .collect(),
            sizes: constraints.limits_sizes.then_some(constraints.sizes),
            loads: constraints.loads.as_ref().map(merged),
            most_left_out: constraints.most_left_out,
        }
    }

    /// The loads and then the sizes, where they are limited, each narrowed by what the other groups leave.
    pub fn amounts(&self) -> impl Iterator<Item = Loads> {
        let narrowed = |loads: &Loads| {
            let ([least, most], total) = (loads.range, loads.demands.iter().sum::<u64>());
            let rest = |load: u64| total.saturating_sub(load.saturating_mul(self.k as u64 - 1));
            let needed = rest(most).saturating_sub(self.most_unserved());
            Loads {
                demands: loads.demands.clone(),
                range: [least.max(needed), most.min(rest(least))],
            }
        };
        let counted = |sizes: [usize; 2]| Loads {
            demands: self.counts.iter().map(|&count| count as u64).collect(),
            range: sizes.map(|size| size as u64),
        };
        (self.loads.iter().map(narrowed)).chain(self.implied_sizes().map(counted))
    }

    /// At least the demand that may be left out.
    pub fn most_unserved(&self) -> u64 {
        let demands = self
            .loads
            .iter()
            .flat_map(|loads| loads.demands.iter().zip(&self.required));
        let mut optional = Vec::from_iter(
            demands
                .filter(|it| !it.1 && self.most_left_out > 0)
                .map(|it| *it.0),
        );
        optional.sort_unstable();
        optional.iter().rev().take(self.most_left_out).sum()
    }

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
    pub(crate) fn most_over_left_out(&self, values: &[Interval]) -> Interval {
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
