//! What a clustering's constraints say about the items of one subproblem.

use planted_model::Interval;

use crate::rejection::{Rejection, require};

/// The most items that a step may list for placing.
pub const MAX_PLACED: usize = 2000;
/// The most partial placements of such a step.
const MAX_PLACEMENTS: usize = 20_000_000;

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

    /// Tries every way to put `items`, in that order, in the groups or (as group k) in none. Returns
    /// one that meets the constraints if all other items were single and free.
    ///
    /// Such items can fill any gap. So they fit if they are enough for the groups that are still
    /// too small, and if all the items are at most what k full groups and Z can hold.
    pub fn place(&self, items: &[u32]) -> Result<Option<Vec<usize>>, Rejection> {
        let (n, total) = (self.counts.len(), self.counts.iter().sum());
        require(items.len() <= MAX_PLACED, "too many items are to be placed")?;
        let mut places = vec![None; n];
        for (place, &item) in items.iter().enumerate() {
            let slot = places.get_mut(item as usize);
            let is_new = slot.is_some_and(|slot| slot.replace(place).is_none());
            require(is_new, "the items to be placed are not distinct items")?;
        }
        let [least, most] = self.sizes.unwrap_or([1, total]);
        if n < self.k
            || least > most
            || self.k * most + self.most_left_out < total
            || self.apart.iter().any(|[i, j]| i == j)
        {
            return Ok(None);
        }
        let mut earlier = vec![Vec::new(); items.len()];
        for (a, b) in (self.apart.iter()).filter_map(|&[i, j]| places[i].zip(places[j])) {
            earlier[a.max(b)].push(a.min(b));
        }
        let mut placing = Placing {
            limits: self,
            items,
            earlier,
            sizes: [least, most],
            groups: Vec::new(),
            loads: vec![0; self.k + 1],
            tries: 0,
        };
        let found = placing.extend(total, self.k * least)?;
        Ok(found.then_some(placing.groups))
    }
}

struct Placing<'a> {
    limits: &'a Limits,
    items: &'a [u32],
    /// For each place in the list, the earlier places that it must be apart from.
    earlier: Vec<Vec<usize>>,
    sizes: [usize; 2],
    /// The group of each place so far, and the count in each group.
    groups: Vec<usize>,
    loads: Vec<usize>,
    tries: usize,
}

impl Placing<'_> {
    /// Whether the rest can be placed, when `left` are unplaced and the groups `lack` so many.
    fn extend(&mut self, left: usize, lack: usize) -> Result<bool, Rejection> {
        self.tries += 1;
        require(
            self.tries <= MAX_PLACEMENTS,
            "there are too many placements",
        )?;
        let (place, limits, [least, most]) = (self.groups.len(), self.limits, self.sizes);
        let Some(&item) = self.items.get(place).filter(|_| lack <= left) else {
            return Ok(lack <= left);
        };
        let (k, count) = (limits.k, limits.counts[item as usize]);
        // Empty groups are all alike, so only the first is tried.
        let begun = self.loads[..k].partition_point(|&load| load > 0);
        let out = (!limits.required[item as usize]).then_some(k);
        for group in (0..k.min(begun + 1)).chain(out) {
            let (room, filled) = match group == k {
                true => (limits.most_left_out, 0),
                false => (most, count.min(least.saturating_sub(self.loads[group]))),
            };
            let clashes = |&other: &usize| group < k && self.groups[other] == group;
            if self.loads[group] + count > room || self.earlier[place].iter().any(clashes) {
                continue;
            }
            self.groups.push(group);
            self.loads[group] += count;
            if self.extend(left - count, lack - filled)? {
                return Ok(true);
            }
            self.groups.pop();
            self.loads[group] -= count;
        }
        Ok(false)
    }
}
