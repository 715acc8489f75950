//! The search over boxes for the centres that gain most. It ignores rounding, and proves nothing.

use std::array::from_fn;
use std::sync::Arc;

use planted_model::bits::accelerated;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::points::{LANES, Lanes, Peak, PointSet, Reach, larger, range};
use super::zones::Zones;

/// The stacks of boxes that are searched side by side. Between slices of work they share their
/// floor and their boxes. Their number does not follow the threads, so neither does the result.
const STACKS: usize = 8;
/// A slice of work grows from the first figure to the second.
const SLICES: [u64; 2] = [20_000, 4_000_000];
/// A forecast follows this many boxes of each depth, if they hold at most so many numbers.
const FOLLOWED: usize = 128;
const FOLLOWED_NUMBERS: usize = 30_000_000;
/// Narrower boxes are not halved. The typical distance from a centre is 1.
const NARROWEST: f64 = 1e-9;

/// What a search found.
#[derive(Default)]
pub(super) struct Peaks {
    /// The peaks above the floor that it began with.
    pub(super) peaks: Vec<Peak>,
    /// No centre gains more than this, if the search ended.
    pub(super) ceiling: Option<f64>,
    pub(super) boxes: u64,
    /// About a nanosecond each.
    pub(super) work: u64,
}

/// The points that may or may not reach a box, in blocks of prices, weights and coordinates, and
/// the sums over those that reach all of it.
struct Reaching {
    blocks: Vec<Lanes>,
    /// Σw, Σw(λ − ‖x − o‖²), and Σw(x − o) on each axis.
    sums: Vec<f64>,
    /// That o, which is near those points, so that the sums lose no digits in a far group.
    origin: Vec<f64>,
}

impl Reaching {
    /// On one axis, Σw(x − y) and what moving the origin to `y` adds to the second sum.
    #[inline(always)]
    fn about(&self, axis: usize, y: f64) -> (f64, f64) {
        let (moment, step) = (self.sums[2 + axis], y - self.origin[axis]);
        let moved = moment - self.sums[0] * step;
        (moved, step * (moment + moved))
    }
}

struct Region {
    sides: Vec<[f64; 2]>,
    reaching: Arc<Reaching>,
}

pub(super) struct Pricer<'a> {
    pub(super) points: &'a PointSet,
    pub(super) prices: &'a Reach<'a>,
    pub(super) zones: &'a Zones,
    /// A peak raises the floor to its gain and this much more.
    pub(super) tolerance: f64,
    pub(super) stop: &'a (dyn Fn() -> bool + Sync),
}

/// One thread's state.
struct Descent<'a> {
    pricer: &'a Pricer<'a>,
    floor: f64,
    found: Peaks,
    /// How far the bound of the last box was above the floor.
    excess: f64,
    /// For each undecided point, its least and greatest gain in the box at hand.
    ranges: Vec<[Lanes; 2]>,
    moments: Vec<Lanes>,
}

impl Pricer<'_> {
    /// Looks for gains above `floor`, for about `budget` work.
    pub(super) fn price(&self, floor: f64, budget: u64) -> Peaks {
        let mut stacks = Vec::from_iter((0..STACKS).map(|_| (self.descent(floor), Vec::new())));
        stacks[0].1.push(self.root());
        let (mut whole, mut ceiling, mut slice) = (Peaks::default(), floor, SLICES[0]);
        while stacks.iter().any(|(_, open)| !open.is_empty()) {
            if whole.work > budget || (self.stop)() {
                return whole;
            }
            stacks
                .par_iter_mut()
                .with_max_len(1)
                .for_each(|(descent, open)| {
                    descent.floor = ceiling;
                    while let Some(region) = open.pop_if(|_| descent.found.work < slice) {
                        open.extend(descent.halves(region).into_iter().flatten());
                    }
                });
            for place in 0..STACKS {
                let found = std::mem::take(&mut stacks[place].0.found);
                whole.peaks.extend(found.peaks);
                (whole.boxes, whole.work) = (whole.boxes + found.boxes, whole.work + found.work);
                ceiling = ceiling.max(stacks[place].0.floor);
                let fullest = (0..STACKS)
                    .max_by_key(|&other| stacks[other].1.len())
                    .unwrap_or(0);
                if stacks[place].1.is_empty() && stacks[fullest].1.len() > 1 {
                    let largest = stacks[fullest].1.remove(0);
                    stacks[place].1.push(largest);
                }
            }
            slice = (slice + slice / 4).min(SLICES[1]);
        }
        Peaks {
            ceiling: Some(ceiling),
            ..whole
        }
    }

    /// About the work of a whole search, from a random few of the boxes of each depth (Knuth's
    /// estimate, with a population). It gives up past `limit`. It also reports the peaks that it meets.
    pub(super) fn forecast(&self, mut floor: f64, limit: u64, rng: &mut ChaCha8Rng) -> Peaks {
        let numbers = self.points.weights.len() * (self.points.axes + 2);
        let followed = (FOLLOWED_NUMBERS / numbers).clamp(12, FOLLOWED) as f64;
        // Each box comes with the number of boxes that it stands for.
        let (mut level, mut total) = (vec![(self.root(), 1.0)], 0.0);
        let mut peaks = Vec::new();
        while !level.is_empty() && total <= limit as f64 && !(self.stop)() {
            let halve = |(region, count)| {
                let mut descent = self.descent(floor);
                (descent.halves(region), count, descent)
            };
            let halved: Vec<_> = level.into_par_iter().map(halve).collect();
            let mut next = Vec::new();
            for (halves, count, descent) in halved {
                (total, floor) = (
                    total + count * descent.found.work as f64,
                    floor.max(descent.floor),
                );
                // The boxes whose bound is far above the floor have the large subtrees.
                let promise = count * descent.excess.powi(2);
                peaks.extend(descent.found.peaks);
                next.extend(
                    halves
                        .into_iter()
                        .flatten()
                        .map(|half| (half, count, promise)),
                );
            }
            let unit = next.iter().map(|half| half.2).sum::<f64>() / followed;
            let follow = |(half, count, promise): (Region, f64, f64)| {
                let chance = (promise / unit).min(1.0);
                (rng.random::<f64>() < chance).then(|| (half, count / chance))
            };
            level = next.into_iter().filter_map(follow).collect();
        }
        Peaks {
            peaks,
            work: total as u64,
            ..Peaks::default()
        }
    }

    /// The bounding box, which holds every mean.
    fn root(&self) -> Region {
        let (points, mut blocks) = (self.points, Vec::new());
        for first in (0..points.weights.len()).step_by(LANES) {
            blocks.extend(
                [self.prices.radii, &points.weights]
                    .map(|column| from_fn(|lane| column[first + lane])),
            );
            blocks.extend(
                (0..points.axes).map(|axis| from_fn(|lane| points.coordinate(first + lane, axis))),
            );
        }
        let side =
            |axis| range((0..points.weights.len()).map(|place| points.coordinate(place, axis)));
        let reaching = Reaching {
            blocks,
            sums: vec![0.0; points.axes + 2],
            origin: vec![0.0; points.axes],
        }
        .into();
        Region {
            sides: (0..points.axes).map(side).collect(),
            reaching,
        }
    }

    fn descent(&self, floor: f64) -> Descent<'_> {
        Descent {
            pricer: self,
            floor,
            found: Peaks::default(),
            excess: 0.0,
            ranges: Vec::new(),
            moments: vec![[0.0; LANES]; self.points.axes],
        }
    }
}

impl Descent<'_> {
    /// The two halves of a region, unless it holds no centre above the floor.
    fn halves(&mut self, region: Region) -> Option<[Region; 2]> {
        let Region {
            sides,
            mut reaching,
        } = region;
        self.found.boxes += 1;
        let blocks = reaching.blocks.len() / reaching.sums.len();
        self.found.work += (400 + blocks * (70 + 11 * sides.len())) as u64;
        let (toll, is_crossed) = self.pricer.zones.within(&sides);
        let open = accelerated(
            #[inline(always)]
            || {
                let undecided = self.undecided(&sides, &reaching, toll)?;
                if 4 * undecided < 3 * LANES * self.ranges.len() {
                    reaching = self.decide(&sides, &reaching, undecided).into();
                }
                (is_crossed || may_hold_its_mean(&sides, &reaching)).then_some(())
            },
        );
        open?;
        let width = |axis: &usize| sides[*axis][1] - sides[*axis][0];
        let axis = (0..sides.len())
            .rev()
            .max_by(|a, b| width(a).total_cmp(&width(b)))?;
        let middle = sides[axis][0].midpoint(sides[axis][1]);
        if width(&axis) < NARROWEST || sides[axis].contains(&middle) {
            return None;
        }
        let mut halves = [
            Region {
                sides: sides.clone(),
                reaching: reaching.clone(),
            },
            Region { sides, reaching },
        ];
        (halves[0].sides[axis][1], halves[1].sides[axis][0]) = (middle, middle);
        Some(halves)
    }

    /// Bounds the gain by each hinge's chord, less the least `toll`. If that is above the floor, returns how many points
    /// are undecided, and climbs from the box's middle if that is above it too.
    #[inline(always)]
    fn undecided(&mut self, sides: &[[f64; 2]], reaching: &Reaching, toll: f64) -> Option<usize> {
        let [mut weight, mut constant, mut at_middle, mut count] = [[0.0; LANES]; 4];
        self.moments.fill([0.0; LANES]);
        self.ranges.clear();
        for block in reaching.blocks.chunks_exact(sides.len() + 2) {
            let (price, w, columns) = (block[0], block[1], &block[2..]);
            let (mut least, mut most, mut middle) = (price, price, price);
            for (x, &[low, high]) in columns.iter().zip(sides) {
                let (centre, half) = (0.5 * (low + high), 0.5 * (high - low));
                let offset: Lanes = from_fn(|lane| (x[lane] - centre).abs());
                least = from_fn(|lane| least[lane] - (offset[lane] + half).powi(2));
                most = from_fn(|lane| most[lane] - larger(offset[lane] - half, 0.0).powi(2));
                middle = from_fn(|lane| middle[lane] - offset[lane].powi(2));
            }
            let (fall, rise): (Lanes, Lanes) = (
                from_fn(|lane| larger(-least[lane], 0.0)),
                from_fn(|lane| larger(most[lane], 0.0)),
            );
            let slope: Lanes =
                from_fn(|lane| w[lane] * rise[lane] / (rise[lane] + fall[lane] + 1e-300));
            weight = from_fn(|lane| weight[lane] + slope[lane]);
            constant = from_fn(|lane| constant[lane] + slope[lane] * (middle[lane] + fall[lane]));
            at_middle = from_fn(|lane| at_middle[lane] + w[lane] * larger(middle[lane], 0.0));
            count =
                from_fn(|lane| count[lane] + f64::from(w[lane] * rise[lane] * fall[lane] > 0.0));
            for (moment, x) in self.moments.iter_mut().zip(columns) {
                *moment = from_fn(|lane| moment[lane] + slope[lane] * x[lane]);
            }
            self.ranges.push([least, most]);
        }
        let total = |lanes: Lanes| lanes.iter().sum::<f64>();
        let (weight, mut folded, mut rise) =
            (total(weight) + reaching.sums[0], reaching.sums[1], 0.0);
        for (axis, (&[low, high], &moment)) in sides.iter().zip(&self.moments).enumerate() {
            let (centre, half) = (0.5 * (low + high), 0.5 * (high - low));
            let (sum, gain) = reaching.about(axis, centre);
            let pull = total(moment) - (weight - reaching.sums[0]) * centre + sum;
            let step = (pull / (weight + 1e-300)).clamp(-half, half);
            folded += gain;
            rise += step * (2.0 * pull - weight * step);
        }
        let (
            Pricer {
                points,
                prices,
                zones,
                ..
            },
            gain,
        ) = (self.pricer, folded + total(at_middle));
        if gain - toll > self.floor
            && let middle = Vec::from_iter(sides.iter().map(|&[low, high]| low.midpoint(high)))
            && gain - zones.toll(&middle) > self.floor
        {
            let peak = points.climb(middle, prices, zones);
            self.floor = peak.gain.max(self.floor) + self.pricer.tolerance;
            self.found.peaks.push(peak);
        }
        self.excess = folded + total(constant) + rise - toll - self.floor;
        (self.excess > 0.0).then_some(total(count) as usize)
    }

    /// Drops the points that reach none of the box, and sums those that reach all of it.
    #[inline(always)]
    fn decide(&self, sides: &[[f64; 2]], reaching: &Reaching, undecided: usize) -> Reaching {
        let stride = reaching.sums.len();
        let mut next = Reaching {
            blocks: vec![[0.0; LANES]; undecided.div_ceil(LANES) * stride],
            sums: reaching.sums.clone(),
            origin: sides
                .iter()
                .map(|&[low, high]| low.midpoint(high))
                .collect(),
        };
        for (axis, &y) in next.origin.iter().enumerate() {
            let (moment, gain) = reaching.about(axis, y);
            (next.sums[1], next.sums[2 + axis]) = (next.sums[1] + gain, moment);
        }
        let mut kept = 0;
        for (block, [least, most]) in reaching.blocks.chunks_exact(stride).zip(&self.ranges) {
            let mask = |holds: &dyn Fn(usize) -> bool| {
                (0..LANES).fold(0_u32, |mask, lane| mask | u32::from(holds(lane)) << lane)
            };
            let mut lanes = mask(&|lane| (most[lane] > 0.0) & (block[1][lane] > 0.0));
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                lanes &= lanes - 1;
                let w = block[1][lane];
                if w * most[lane] * -least[lane] > 0.0 {
                    let target = &mut next.blocks[kept / LANES * stride..][..stride];
                    target
                        .iter_mut()
                        .zip(block)
                        .for_each(|(to, from)| to[kept % LANES] = from[lane]);
                    kept += 1;
                    continue;
                }
                let mut constant = block[0][lane];
                for ((sum, x), y) in next.sums[2..].iter_mut().zip(&block[2..]).zip(&next.origin) {
                    let offset = x[lane] - y;
                    *sum += w * offset;
                    constant -= offset * offset;
                }
                next.sums[0] += w;
                next.sums[1] += w * constant;
            }
        }
        next
    }
}

/// The best centre is the mean of its points. Whether some choice of the undecided ones brings
/// that mean inside the box on every axis.
#[inline(always)]
fn may_hold_its_mean(sides: &[[f64; 2]], reaching: &Reaching) -> bool {
    for (axis, &[low, high]) in sides.iter().enumerate() {
        let (short, over) = (-reaching.about(axis, low).0, reaching.about(axis, high).0);
        let (lack, edge, sign) = if short > over {
            (short, low, 1.0)
        } else {
            (over, high, -1.0)
        };
        if lack <= 0.0 {
            continue;
        }
        let mut pull = [0.0; LANES];
        for block in reaching.blocks.chunks_exact(sides.len() + 2) {
            let (w, x) = (block[1], block[2 + axis]);
            pull = from_fn(|lane| pull[lane] + w[lane] * larger(sign * (x[lane] - edge), 0.0));
        }
        if pull.iter().sum::<f64>() < lack {
            return false;
        }
    }
    true
}
