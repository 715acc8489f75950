//! The search through every way to put some items in the groups, or in none.

use planted_model::Interval;

use crate::budget::Meter;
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

/// Counts the work of placing `items`.
pub(super) fn metered(items: &[u32], meter: &Meter) -> impl Fn(usize) -> Result<(), Rejection> {
    move |tries| meter.allow((tries * (50 + items.len())) as f64)
}

impl Limits {
    /// The bound of an `Unplaceable` step.
    pub(crate) fn refute(&self, items: &[u32], meter: &Meter) -> Result<f64, Rejection> {
        let placement = self.search(items, None, &metered(items, meter))?;
        require(placement.is_none(), "the items can be placed").map(|()| f64::NEG_INFINITY)
    }

    /// Tries every way to put `items`, in that order, in the groups or (as group k) in none. Returns
    /// one that meets the constraints if all other items were single and free.
    ///
    /// Such items can fill any gap. So they fit if they are enough for the groups that are still
    /// too small, and if all the items are at most what k full groups and Z can hold. Their demands are
    /// taken to be divisible.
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
        let (demand, [lightest, heaviest]) =
            (self.loads.as_ref()).map_or((0, [0; 2]), |it| (it.demands.iter().sum(), it.range));
        let of_all = |load: u64| load.saturating_mul(self.k as u64);
        if self.counts.len() < self.k
            || lightest > heaviest
            || of_all(heaviest) < demand - self.most_unserved()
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
            counts: vec![0; self.k + 1],
            range: [lightest, heaviest],
            loads: vec![0; self.k + 1],
            sums: vec![Sums::EMPTY; self.k + 1],
            tries: 0,
        };
        let found = placing.extend([total, self.k * least], [demand, of_all(lightest)])?;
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
    range: [u64; 2],
    /// The group of each place so far, and the count, the load and the sums of each group.
    groups: Placement,
    counts: Vec<usize>,
    loads: Vec<u64>,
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
    /// Whether the rest can be placed, when `left` are unplaced and the groups `lack` so many, and likewise for the demand.
    fn extend(
        &mut self,
        [left, lack]: [usize; 2],
        [unserved, short]: [u64; 2],
    ) -> Result<bool, Rejection> {
        self.tries += 1;
        require(
            self.tries <= MAX_PLACEMENTS,
            "there are too many placements",
        )?;
        if self.tries.is_multiple_of(1024) {
            (self.watch)(self.tries)?;
        }
        let (place, limits, [least, most]) = (self.groups.len(), self.limits, self.sizes);
        let suffices = lack <= left && short <= unserved;
        let Some(&item) = self.items.get(place).filter(|_| suffices) else {
            return Ok(suffices);
        };
        let (k, count) = (limits.k, limits.counts[item as usize]);
        let demand = (limits.loads.as_ref()).map_or(0, |loads| loads.demands[item as usize]);
        // Empty groups are all alike, so only the first is tried.
        let begun = self.counts[..k].partition_point(|&count| count > 0);
        let out = (!limits.required[item as usize]).then_some(k);
        for group in (0..k.min(begun + 1)).chain(out) {
            let (room, filled, capacity, loaded) = match group == k {
                true => (limits.most_left_out, 0, u64::MAX, 0),
                false => (
                    most,
                    count.min(least.saturating_sub(self.counts[group])),
                    self.range[1],
                    demand.min(self.range[0].saturating_sub(self.loads[group])),
                ),
            };
            let clashes = |&other: &usize| group < k && self.groups[other] == group;
            if self.counts[group] + count > room
                || self.loads[group] + demand > capacity
                || self.earlier[place].iter().any(clashes)
            {
                continue;
            }
            let before = self.sums[group];
            if group == k || self.affords(group, begun) {
                self.groups.push(group);
                self.counts[group] += count;
                self.loads[group] += demand;
                if self.extend(
                    [left - count, lack - filled],
                    [unserved - demand, short - loaded],
                )? {
                    return Ok(true);
                }
                self.groups.pop();
                self.counts[group] -= count;
                self.loads[group] -= demand;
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
