//! The search through every way to put some items in the groups, or in none.

use planted_model::Interval;

use crate::rejection::{Rejection, require};
use crate::rules::limits::Limits;

/// The most items that a step may list for placing.
pub const MAX_PLACED: usize = 2000;
/// The most partial placements of such a step.
const MAX_PLACEMENTS: usize = 20_000_000;

/// The group of each listed item, or k for one that is left out.
pub(super) type Placement = Vec<usize>;
/// Is told the number of partial placements now and then, and may end the search.
pub(super) type Watch<'a> = &'a dyn Fn(usize) -> Result<(), Rejection>;

/// Rules out the placements in which the listed items' sum of squares is `ceiling` or more.
///
/// A group's sum of squares is the sum of its pairs' costs over its mass. No further item lowers
/// it, so a partial placement that reaches the ceiling need not be extended.
pub(super) struct Squares {
    pub(super) ceiling: f64,
    /// For each place in the list, its item's costs with those before it, and last with itself.
    pub(super) costs: Vec<Vec<Interval>>,
    pub(super) masses: Vec<Interval>,
}

impl Limits {
    /// Tries every way to put `items`, in that order, in the groups or (as group k) in none. Returns
    /// one that meets the constraints if all other items were single and free.
    ///
    /// Such items can fill any gap. So they fit if they are enough for the groups that are still
    /// too small, and if all the items are at most what k full groups and Z can hold.
    pub fn place(&self, items: &[u32]) -> Result<Option<Placement>, Rejection> {
        self.search(items, None, &|_| Ok(()))
    }

    /// The place of each item in the list `items`.
    pub(super) fn places(&self, items: &[u32]) -> Result<Vec<Option<usize>>, Rejection> {
        require(items.len() <= MAX_PLACED, "too many items are to be placed")?;
        let mut places = vec![None; self.counts.len()];
        for (place, &item) in items.iter().enumerate() {
            let slot = places.get_mut(item as usize);
            let is_new = slot.is_some_and(|slot| slot.replace(place).is_none());
            require(is_new, "the items to be placed are not distinct items")?;
        }
        Ok(places)
    }

    /// [`Self::place`], among the placements that `squares` leave.
    pub(super) fn search(
        &self,
        items: &[u32],
        squares: Option<&Squares>,
        watch: Watch,
    ) -> Result<Option<Placement>, Rejection> {
        let (places, total) = (self.places(items)?, self.counts.iter().sum());
        let [least, most] = self.sizes.unwrap_or([1, total]);
        if self.counts.len() < self.k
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
            squares,
            watch,
            earlier,
            sizes: [least, most],
            groups: Vec::new(),
            loads: vec![0; self.k + 1],
            sums: vec![Sums::EMPTY; self.k + 1],
            tries: 0,
        };
        let found = placing.extend(total, self.k * least)?;
        Ok(found.then_some(placing.groups))
    }
}

struct Placing<'a> {
    limits: &'a Limits,
    items: &'a [u32],
    squares: Option<&'a Squares>,
    watch: Watch<'a>,
    /// For each place in the list, the earlier places that it must be apart from.
    earlier: Vec<Vec<usize>>,
    sizes: [usize; 2],
    /// The group of each place so far, and the count and the sums of each group.
    groups: Placement,
    loads: Vec<usize>,
    sums: Vec<Sums>,
    tries: usize,
}

/// The cost of a group's pairs, its mass, and their ratio.
#[derive(Clone, Copy)]
struct Sums {
    cost: Interval,
    mass: Interval,
    squares: Interval,
}

impl Sums {
    const EMPTY: Self = Self {
        cost: Interval::ZERO,
        mass: Interval::ZERO,
        squares: Interval::ZERO,
    };
}

impl Placing<'_> {
    /// Whether the rest can be placed, when `left` are unplaced and the groups `lack` so many.
    fn extend(&mut self, left: usize, lack: usize) -> Result<bool, Rejection> {
        self.tries += 1;
        require(
            self.tries <= MAX_PLACEMENTS,
            "there are too many placements",
        )?;
        if self.tries.is_multiple_of(1024) {
            (self.watch)(self.tries)?;
        }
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
            let before = self.sums[group];
            if group == k || self.affords(group, begun) {
                self.groups.push(group);
                self.loads[group] += count;
                if self.extend(left - count, lack - filled)? {
                    return Ok(true);
                }
                self.groups.pop();
                self.loads[group] -= count;
            }
            self.sums[group] = before;
        }
        Ok(false)
    }

    /// Adds the next item to the sums of `group`. Returns whether they may stay below the ceiling.
    fn affords(&mut self, group: usize, begun: usize) -> bool {
        let Some(squares) = self.squares else {
            return true;
        };
        let (place, sums) = (self.groups.len(), &mut self.sums[group]);
        let mates = (0..place).filter(|&other| self.groups[other] == group);
        let costs = &squares.costs[place];
        sums.cost += mates.chain([place]).map(|other| costs[other]).sum();
        sums.mass += squares.masses[place];
        sums.squares = sums.cost / sums.mass;
        let total: Interval = self.sums[..=begun].iter().map(|sums| sums.squares).sum();
        total.low() < squares.ceiling
    }
}
