//! Hartigan's method: single points move while that lowers the sum of squares.
//!
//! A point x of weight w costs w·M/(M + w)·|x − c|² in a group of mass M and mean c that it joins,
//! and w·M/(M − w)·|x − c|² in its own. Every optimum of these moves is one of Lloyd's, and many of
//! Lloyd's are not optima here (Telgarsky and Vattani 2010).

use std::iter::zip;

use planted_model::bits::accelerated;

use super::meter::Meter;
use super::partition::{Centres, Partition};
use super::points::{LANES, Lanes, Points, square, squares};

/// A gain below this share of the terms that it comes from may be rounding, and could cycle.
pub(super) const NOISE: f64 = 1e-11;
/// The squared relative error that a mean may have gathered.
const MEAN_NOISE: f64 = 1e-28;
/// A guard against cycles that the two margins above let through.
const MAX_ROUNDS: usize = 1000;
/// One point in this many belongs to the frontier.
const FRONTIER_SHARE: usize = 6;
/// Fewer points than this are swept sooner than their frontier is gathered.
const FRONTIER_FROM: usize = 400;
/// The rounds on a frontier, which goes stale as the centres move.
const FRONTIER_ROUNDS: usize = 5;
/// A descent is given up if this many rounds like its last would not reach the cost to beat.
const HOPEFUL_ROUNDS: f64 = 6.0;

/// Moves points until none gains, or the clock stops.
pub(super) fn descend(points: &Points, partition: &mut Partition, meter: &mut Meter) {
    descend_below(points, partition, f64::INFINITY, meter);
}

/// As [`descend`], but gives up and returns false once a cost below `to_beat` looks out of reach.
pub(super) fn descend_below(
    points: &Points,
    partition: &mut Partition,
    to_beat: f64,
    meter: &mut Meter,
) -> bool {
    let mut descent = Descent::new(points, &mut partition.labels, &mut partition.centres);
    for _ in 0..MAX_ROUNDS {
        let Round { gain, cost } = descent.round(meter);
        if cost - HOPEFUL_ROUNDS * gain > to_beat {
            return false;
        }
        if gain == 0.0 || meter.stopped() {
            break;
        }
    }
    true
}

struct Round {
    gain: f64,
    /// The sum of squares of the points as the sweep met them.
    cost: f64,
}

/// The state of a descent on some or all of the points that make up the centres.
struct Descent<'a> {
    points: &'a Points,
    labels: &'a mut [u32],
    centres: &'a mut Centres,
    /// Each point's cost where it is, over its least cost elsewhere, as of the last sweep.
    unrest: Vec<[f32; LANES]>,
    /// Room for the coordinates of the point that moves.
    moving: Vec<f64>,
}

/// What the points of a block cost, for each unit of their weight.
struct Prices {
    /// The squared distance from their own mean.
    squares: Lanes,
    here: Lanes,
    elsewhere: Lanes,
    /// The group that offers `elsewhere`.
    rivals: Lanes,
}

impl<'a> Descent<'a> {
    fn new(points: &'a Points, labels: &'a mut [u32], centres: &'a mut Centres) -> Self {
        Self {
            points,
            labels,
            centres,
            unrest: vec![[0.0; LANES]; points.len().div_ceil(LANES)],
            moving: vec![0.0; points.dimension()],
        }
    }

    /// A sweep over all points, then several over those that are close to moving.
    fn round(&mut self, meter: &mut Meter) -> Round {
        let mut round = accelerated(
            #[inline(always)]
            || self.sweep(meter),
        );
        if round.gain > 0.0 && self.points.len() >= FRONTIER_FROM && !meter.stopped() {
            round.gain += self.settle_frontier(meter);
        }
        round
    }

    fn settle_frontier(&mut self, meter: &mut Meter) -> f64 {
        let items = self.frontier();
        let points = self.points.select(&items);
        meter.count_distances(2 * self.points.len(), 0);
        meter.count_pass(&points);
        let mut labels = Vec::from_iter(items.iter().map(|&item| self.labels[item]));
        let mut descent = Descent::new(&points, &mut labels, self.centres);
        let gain = (0..FRONTIER_ROUNDS)
            .map(|_| descent.round(meter).gain)
            .take_while(|&gain| gain > 0.0)
            .sum();
        zip(items, labels).for_each(|(item, label)| self.labels[item] = label);
        gain
    }

    /// The points of most unrest.
    fn frontier(&self) -> Vec<usize> {
        const SAMPLE: usize = 128;
        let unrest = &self.unrest.as_flattened()[..self.points.len()];
        let mut sample: [f32; SAMPLE] =
            std::array::from_fn(|place| unrest[place * unrest.len() / SAMPLE]);
        let (_, &mut least, _) =
            sample.select_nth_unstable_by(SAMPLE / FRONTIER_SHARE, |a, b| b.total_cmp(a));
        // The cap makes frontiers shrink whatever the sample; the loop has no branch to mispredict.
        let (most, mut count) = (unrest.len() / 2, 0);
        let mut items = vec![0; most + 1];
        for (item, &own) in unrest.iter().enumerate() {
            items[count.min(most)] = item;
            count += usize::from(own > least);
        }
        items.truncate(count.min(most));
        items
    }

    #[inline(always)]
    fn sweep(&mut self, meter: &mut Meter) -> Round {
        let (n, dimension) = (self.points.len(), self.points.dimension());
        let (mut gain, mut costs) = (0.0, [0.0; LANES]);
        for block in 0..self.unrest.len() {
            if meter.stopped() {
                break;
            }
            meter.count_distances(LANES * (self.centres.len() + 2), dimension);
            let (prices, (_, weights)) = (self.price(block), self.points.block(block));
            let (unrest, mut restless) = (&mut self.unrest[block], 0_u32);
            for lane in 0..LANES {
                costs[lane] += weights[lane] * prices.squares[lane];
                unrest[lane] = (prices.here[lane] / prices.elsewhere[lane]) as f32;
                restless |= u32::from(prices.elsewhere[lane] < prices.here[lane]) << lane;
            }
            while restless != 0 {
                let lane = restless.trailing_zeros() as usize;
                restless &= restless - 1;
                if block * LANES + lane < n {
                    gain += self.try_move(block * LANES + lane, prices.rivals[lane] as usize);
                    meter.count_visits(4, dimension / 2 + 4);
                }
            }
        }
        let cost = costs.iter().sum();
        Round { gain, cost }
    }

    #[inline(always)]
    fn price(&self, block: usize) -> Prices {
        let (columns, weights) = self.points.block(block);
        // Groups are numbered by floats here, so that all lanes have one width.
        let mut own = [0.0; LANES];
        zip(&mut own, &self.labels[block * LANES..]).for_each(|(to, &from)| *to = f64::from(from));
        let (mut own_squares, mut own_masses) = ([0.0; LANES], [0.0; LANES]);
        let (mut elsewhere, mut rivals) = ([f64::INFINITY; LANES], [0.0; LANES]);
        for (group, &mass) in self.centres.masses.iter().enumerate() {
            let (squares, group) = (squares(columns, self.centres.mean(group)), group as f64);
            for lane in 0..LANES {
                let price = squares[lane] * (mass / (mass + weights[lane]));
                let is_own = own[lane] == group;
                let is_best = !is_own & (price < elsewhere[lane]);
                own_squares[lane] = pick(is_own, squares[lane], own_squares[lane]);
                own_masses[lane] = pick(is_own, mass, own_masses[lane]);
                elsewhere[lane] = pick(is_best, price, elsewhere[lane]);
                rivals[lane] = pick(is_best, group, rivals[lane]);
            }
        }
        let mut here = [0.0; LANES];
        for lane in 0..LANES {
            let rest = own_masses[lane] - weights[lane];
            here[lane] = pick(rest > 0.0, own_squares[lane] * own_masses[lane] / rest, 0.0);
        }
        Prices {
            squares: own_squares,
            here,
            elsewhere,
            rivals,
        }
    }

    /// Moves `item` if that still gains after the moves before it in its block. Returns the gain.
    #[inline(always)]
    fn try_move(&mut self, item: usize, to: usize) -> f64 {
        let (from, weight) = (self.labels[item] as usize, self.points.weight(item));
        let (centres, point) = (&mut *self.centres, &mut self.moving[..]);
        let (from_mass, to_mass) = (centres.masses[from], centres.masses[to]);
        if from_mass <= weight {
            return 0.0;
        }
        let mut largest = 0.0_f64;
        for (slot, x) in zip(&mut *point, self.points.point(item)) {
            (*slot, largest) = (x, pick(x * x > largest, x * x, largest));
        }
        let here = square(point, centres.mean(from)) * from_mass / (from_mass - weight);
        let there = square(point, centres.mean(to)) * to_mass / (to_mass + weight);
        if here - there <= NOISE * here + MEAN_NOISE * largest {
            return 0.0;
        }
        centres.add(from, point, -weight);
        centres.add(to, point, weight);
        self.labels[item] = to as u32;
        weight * (here - there)
    }
}

/// A choice between values that are both at hand, which compiles to a blend of lanes.
#[inline(always)]
pub(super) fn pick(condition: bool, yes: f64, no: f64) -> f64 {
    std::hint::select_unpredictable(condition, yes, no)
}
