//! Leaves a local optimum by moving one centre elsewhere (Fränti 2018), and repairs only the groups
//! around the two places.

use std::iter::zip;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::descent::{NOISE, descend, descend_below};
use super::meter::Meter;
use super::partition::Partition;
use super::points::{Points, square};
use super::starts;

/// The groups that are repaired around each end of a swap.
const NEIGHBOURS: usize = 8;
/// The most candidates that are drawn for each end of a swap, of which the likeliest is taken.
const CANDIDATES: usize = 6;

/// Swaps end with the last trial, or once the meter reaches the work.
pub(super) struct Limits {
    pub(super) trials: usize,
    pub(super) work: u64,
}

/// A local optimum that is at least as good as the local optimum `partition`.
pub(super) fn improve(
    points: &Points,
    partition: Partition,
    limits: Limits,
    rng: &mut ChaCha8Rng,
    meter: &mut Meter,
) -> Partition {
    let k = partition.k();
    let mut swaps = Swaps {
        points,
        costs: partition.costs(points),
        partition,
    };
    let mut is_settled = true;
    for trial in 1..=limits.trials {
        if meter.work() >= limits.work || meter.stopped() {
            break;
        }
        is_settled &= !swaps.try_one(rng, meter);
        // A repair leaves the border of its region unsettled.
        if !is_settled && trial % k == 0 {
            descend(points, &mut swaps.partition, meter);
            (swaps.costs, is_settled) = (swaps.partition.costs(points), true);
        }
    }
    if !is_settled {
        descend(points, &mut swaps.partition, meter);
    }
    swaps.partition
}

struct Swaps<'a> {
    points: &'a Points,
    partition: Partition,
    /// Each group's sum of squares.
    costs: Vec<f64>,
}

impl Swaps<'_> {
    /// Returns whether the swap gained, and was kept.
    fn try_one(&mut self, rng: &mut ChaCha8Rng, meter: &mut Meter) -> bool {
        let (n, k) = (self.points.len(), self.partition.k());
        let item = self.costly_item(rng);
        let host = self.partition.labels[item] as usize;
        let mut region = self.neighbours(host);
        // Near swaps rearrange a region, and far ones change its number of groups.
        let moved = match rng.random() {
            true => region[rng.random_range(0..region.len())],
            false => self.spare_group(rng),
        };
        region.extend(self.neighbours(moved));
        region.push(moved);
        region.sort_unstable();
        region.dedup();
        meter.count_visits(CANDIDATES * k, self.points.dimension());

        // In many columns a point itself is far from all others, and would attract none.
        let (centres, reach) = (&self.partition.centres, rng.random_range(0.1..1.0));
        let place = zip(centres.mean(host), self.points.point(item));
        let place = Vec::from_iter(place.map(|(mean, x)| mean + reach * (x - mean)));
        let centre = |&group: &usize| match group == moved {
            true => &place[..],
            false => centres.mean(group),
        };
        let start = Vec::from_iter(region.iter().flat_map(centre).copied());

        let mut is_inside = vec![false; k];
        region.iter().for_each(|&group| is_inside[group] = true);
        let labels = &self.partition.labels;
        let items = Vec::from_iter((0..n).filter(|&item| is_inside[labels[item] as usize]));
        meter.count_distances(2 * n, 0);
        self.repair(&region, &items, &start, meter)
    }

    /// Clusters the `items` of a region's groups anew from the centres `start`, if that gains.
    fn repair(
        &mut self,
        region: &[usize],
        items: &[usize],
        start: &[f64],
        meter: &mut Meter,
    ) -> bool {
        let part = (items.len() < self.points.len()).then(|| self.points.select(items));
        part.iter().for_each(|part| meter.count_pass(part));
        let points = part.as_ref().unwrap_or(self.points);
        let to_beat = (1.0 - NOISE) * region.iter().map(|&group| self.costs[group]).sum::<f64>();
        let mut trial = starts::around(points, start, meter);
        if !descend_below(points, &mut trial, to_beat, meter) {
            return false;
        }
        meter.count_pass(points);
        let costs = trial.costs(points);
        if costs.iter().sum::<f64>() >= to_beat {
            return false;
        }
        let Partition { labels, centres } = &mut self.partition;
        for (&item, &label) in zip(items, &trial.labels) {
            labels[item] = region[label as usize] as u32;
        }
        for (place, &group) in region.iter().enumerate() {
            self.costs[group] = costs[place];
            centres.masses[group] = trial.centres.masses[place];
            let mean = trial.centres.mean(place);
            centres.mean_mut(group).copy_from_slice(mean);
        }
        true
    }

    /// An item that tends to be far from its centre.
    fn costly_item(&self, rng: &mut ChaCha8Rng) -> usize {
        least_of_few(self.points.len(), rng, |item| {
            -self.partition.item_cost(self.points, item)
        })
    }

    /// A group that tends to be cheap to merge with another.
    fn spare_group(&self, rng: &mut ChaCha8Rng) -> usize {
        let (k, centres) = (self.partition.k(), &self.partition.centres);
        let merger = |a: usize, b: usize| {
            let (m, n) = (centres.masses[a], centres.masses[b]);
            m * n / (m + n) * square(centres.mean(a), centres.mean(b))
        };
        least_of_few(k, rng, |group| {
            (0..k)
                .filter(|&other| other != group)
                .map(|other| merger(group, other))
                .fold(f64::INFINITY, f64::min)
        })
    }

    /// The groups whose centres are nearest to that of `group`; all, if there are few.
    fn neighbours(&self, group: usize) -> Vec<usize> {
        let (k, centres) = (self.partition.k(), &self.partition.centres);
        if k <= 2 * NEIGHBOURS {
            return Vec::from_iter(0..k);
        }
        let away = |other| (square(centres.mean(group), centres.mean(other)), other);
        let mut others = Vec::from_iter((0..k).map(away));
        others.select_nth_unstable_by(NEIGHBOURS, |a, b| a.0.total_cmp(&b.0));
        Vec::from_iter(others[..NEIGHBOURS].iter().map(|&(_, other)| other))
    }
}

/// Of a few random numbers below `count`, the one with the least `key`.
fn least_of_few(count: usize, rng: &mut ChaCha8Rng, key: impl Fn(usize) -> f64) -> usize {
    (0..rng.random_range(1..=CANDIDATES))
        .map(|_| rng.random_range(0..count))
        .map(|drawn| (key(drawn), drawn))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("at least one is drawn")
        .1
}
