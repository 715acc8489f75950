//! Medoids without constraints on their groups: the best swap for each candidate in turn (Schubert and Rousseeuw, 2021),
//! and the best of two answers in each region.

use std::iter::zip;

use planted_certify::medoids::{LANES, Lanes, Tiles, total};
use planted_model::bits::accelerated;
use planted_model::components;

use crate::engine::clock::Clock;

const MAX_SWEEPS: usize = 30;
/// A recombination keeps count of up to so many medoids more or fewer.
const SURPLUS: usize = 16;

/// Some rows of the tiles as medoids. A block that none of them reaches costs its ceiling, in the group k.
#[derive(Clone)]
pub(super) struct Swaps<'t> {
    tiles: &'t Tiles,
    pub(super) rows: Vec<usize>,
    ceilings: Vec<Lanes>,
    /// Each block's costs with its nearest medoid and with the next.
    first: Vec<Lanes>,
    second: Vec<Lanes>,
    labels: Vec<[u32; LANES]>,
    /// What it would cost to do without each medoid.
    losses: Vec<f32>,
    total: f64,
}

impl<'t> Swaps<'t> {
    pub(super) fn new(tiles: &'t Tiles, rows: Vec<usize>) -> Self {
        let ceilings = tiles.layout.reach.clone();
        let mut this = Self {
            tiles,
            rows,
            ceilings,
            first: Vec::new(),
            second: Vec::new(),
            labels: Vec::new(),
            losses: Vec::new(),
            total: 0.0,
        };
        this.assign();
        this
    }

    fn assign(&mut self) {
        let (k, first, second, labels) = (
            self.rows.len(),
            &mut self.first,
            &mut self.second,
            &mut self.labels,
        );
        first.clone_from(&self.ceilings);
        second.clone_from(&self.ceilings);
        labels.clear();
        labels.resize(first.len(), [k as u32; LANES]);
        accelerated(
            #[inline(always)]
            || {
                for (label, &row) in (0..).zip(&self.rows) {
                    for (run, costs) in self.tiles.rows[row].runs() {
                        let (mut near, mut next, mut own) = (first[run], second[run], labels[run]);
                        for lane in 0..LANES {
                            let (cost, is_nearer) = (costs[lane], costs[lane] < near[lane]);
                            let beaten = if is_nearer { near[lane] } else { cost };
                            next[lane] = if beaten < next[lane] {
                                beaten
                            } else {
                                next[lane]
                            };
                            near[lane] = if is_nearer { cost } else { near[lane] };
                            own[lane] = if is_nearer { label } else { own[lane] };
                        }
                        (first[run], second[run], labels[run]) = (near, next, own);
                    }
                }
            },
        );
        (self.losses, self.total) = (vec![0.0; k + 1], 0.0);
        for ((near, next), &label) in zip(
            zip(self.first.as_flattened(), self.second.as_flattened()),
            self.labels.as_flattened(),
        ) {
            self.losses[label as usize] += next - near;
            self.total += f64::from(*near);
        }
    }

    /// The cost if so many of the dearest blocks are left out, and the least of theirs.
    pub(super) fn cost(&self, outliers: usize) -> (f64, f32) {
        if outliers == 0 {
            return (self.total, f32::MAX);
        }
        let mut costs = self.first.as_flattened().to_vec();
        let count = outliers.min(costs.len());
        let (dearer, &mut edge, _) = costs.select_nth_unstable_by(count - 1, |a, b| b.total_cmp(a));
        (
            self.total
                - dearer
                    .iter()
                    .chain([&edge])
                    .map(|&cost| f64::from(cost))
                    .sum::<f64>(),
            edge,
        )
    }

    /// Prices between each block's two costs, at which all the medoids gain about as much as the least useful ones.
    pub(super) fn prices(&self, outliers: usize) -> Vec<Lanes> {
        let (mut losses, mut prices, edge) = (
            self.losses[..self.rows.len()].to_vec(),
            self.first.clone(),
            self.cost(outliers).1,
        );
        let level = 0.7
            * *losses
                .select_nth_unstable_by(self.rows.len() / 10, f32::total_cmp)
                .1;
        for (price, (next, &label)) in zip(
            prices.as_flattened_mut(),
            zip(self.second.as_flattened(), self.labels.as_flattened()),
        ) {
            *price = (*price + (level / self.losses[label as usize]).min(1.0) * (next - *price))
                .min(edge);
        }
        prices
    }

    /// Swaps until no one of the `allowed` rows gains. With outliers, no block costs more than one of those does.
    pub(super) fn improved(mut self, allowed: &[usize], outliers: usize, clock: Clock) -> Self {
        if outliers == 0 {
            self.descend(allowed, clock);
            return self;
        }
        for _ in 0..MAX_SWEEPS {
            let ((cost, edge), mut capped) = (self.cost(outliers), self.clone());
            capped
                .ceilings
                .as_flattened_mut()
                .iter_mut()
                .for_each(|ceiling| *ceiling = ceiling.min(edge));
            capped.assign();
            capped.descend(allowed, clock);
            let next = Self::new(self.tiles, capped.rows);
            if next.cost(outliers).0 >= cost {
                break;
            }
            self = next;
        }
        self
    }

    fn descend(&mut self, allowed: &[usize], clock: Clock) {
        let (mut idle, mut losses, mut is_medoid) =
            (0, Vec::new(), vec![false; self.tiles.rows.len()]);
        self.rows.iter().for_each(|&row| is_medoid[row] = true);
        for (step, &row) in allowed
            .iter()
            .cycle()
            .take(MAX_SWEEPS * allowed.len())
            .enumerate()
        {
            idle += 1;
            if idle > allowed.len() || (step % 256 == 0 && clock.stopped()) {
                return;
            }
            let Some(label) = (!is_medoid[row])
                .then(|| self.best_swap(row, &mut losses))
                .flatten()
            else {
                continue;
            };
            let (old, total) = (std::mem::replace(&mut self.rows[label], row), self.total);
            self.assign();
            if self.total < total {
                (is_medoid[old], is_medoid[row], idle) = (false, true, 0);
            } else {
                self.rows[label] = old;
                self.assign();
            }
        }
    }

    /// The medoid that `row` should replace, if any.
    fn best_swap(&self, row: usize, losses: &mut Vec<f32>) -> Option<usize> {
        losses.clone_from(&self.losses);
        accelerated(
            #[inline(always)]
            || {
                let mut gains = [0.0; LANES];
                for (run, costs) in self.tiles.rows[row].runs() {
                    let (near, next, labels) =
                        (&self.first[run], &self.second[run], &self.labels[run]);
                    let (mut savings, mut lanes) = ([0.0; LANES], 0_u32);
                    for lane in 0..LANES {
                        let further = if costs[lane] > near[lane] {
                            costs[lane]
                        } else {
                            near[lane]
                        };
                        gains[lane] += further - costs[lane];
                        savings[lane] = next[lane] - further;
                        lanes |= u32::from(savings[lane] > 0.0) << lane;
                    }
                    while lanes != 0 {
                        let lane = lanes.trailing_zeros() as usize % LANES;
                        losses[labels[lane] as usize] -= savings[lane];
                        lanes &= lanes - 1;
                    }
                }
                let (gain, losses) = (total(gains), &losses[..self.rows.len()]);
                let gains = |loss: f32| gain - loss > 1e-6 * (gain + loss.abs());
                losses
                    .iter()
                    .fold(false, |any, &loss| any | gains(loss))
                    .then_some(())?;
                (0..losses.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b]))
            },
        )
    }

    /// The medoids that only one of the two has fall into regions that share no block. This takes in each region those of
    /// the one that costs less there, as far as the count stays k.
    pub(super) fn recombined(&self, other: &Self) -> Self {
        let (k, mut homes) = (self.rows.len(), vec![0_u8; self.tiles.rows.len()]);
        self.rows
            .iter()
            .chain(&other.rows)
            .for_each(|&row| homes[row] += 1);
        let node = |side: usize, label: u32| {
            let row = *[self, other][side].rows.get(label as usize)?;
            (homes[row] == 1).then_some(side * k + label as usize)
        };
        let nodes = || {
            zip(self.labels.as_flattened(), other.labels.as_flattened())
                .map(|(&a, &b)| [node(0, a), node(1, b)])
        };
        let regions = components(2 * k, nodes().filter_map(|[a, b]| Some([a?, b?])));
        // For each region, what the other's medoids change in the cost and in the count.
        let mut changes = vec![(0.0, 0); 2 * k];
        for ([a, b], (own, theirs)) in zip(
            nodes(),
            zip(self.first.as_flattened(), other.first.as_flattened()),
        ) {
            a.or(b)
                .into_iter()
                .for_each(|node| changes[regions[node]].0 += f64::from(theirs - own));
        }
        for (side, label) in (0..2).flat_map(|side| (0..k as u32).map(move |label| (side, label))) {
            node(side, label)
                .into_iter()
                .for_each(|node| changes[regions[node]].1 += [-1, 1][side]);
        }
        let mut best = vec![None; 2 * SURPLUS + 1];
        best[SURPLUS] = Some((0.0, Vec::new()));
        for (region, &(cost, count)) in changes.iter().enumerate().filter(|it| *it.1 != (0.0, 0)) {
            for (surplus, (sum, taken)) in best
                .clone()
                .into_iter()
                .enumerate()
                .filter_map(|(surplus, it)| Some((surplus, it?)))
            {
                if let Some(slot) = surplus
                    .checked_add_signed(count)
                    .and_then(|surplus| best.get_mut(surplus))
                    && slot
                        .as_ref()
                        .is_none_or(|it: &(f64, Vec<usize>)| sum + cost < it.0)
                {
                    *slot = Some((sum + cost, [&taken[..], &[region]].concat()));
                }
            }
        }
        let taken = best.swap_remove(SURPLUS).unwrap_or_default().1;
        let is_taken = |side: usize, label: usize| {
            node(side, label as u32).is_some_and(|node| taken.binary_search(&regions[node]).is_ok())
        };
        let kept = (0..k)
            .filter(|&label| !is_taken(0, label))
            .map(|label| self.rows[label]);
        Self::new(
            self.tiles,
            kept.chain(
                (0..k)
                    .filter(|&label| is_taken(1, label))
                    .map(|label| other.rows[label]),
            )
            .collect(),
        )
    }
}
