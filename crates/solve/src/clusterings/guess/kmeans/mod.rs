//! k-means on coordinates: many starts on a sketch of the table, improved by swaps of centres, of
//! which the best descend on the table itself.

mod cells;
mod crossover;
mod descent;
mod meter;
mod partition;
mod points;
mod sketch;
mod starts;
mod swaps;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::ops::{Range, RangeInclusive};

use planted_model::ndarray::Array2;
use planted_model::{Groups, labels};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::engine::clock::Clock;
use descent::{NOISE, descend};
use meter::Meter;
use partition::{Centres, Labels, Partition};
use points::Points;
use sketch::Sketch;

/// How long a search goes on. None of it follows the threads, so neither does the answer.
struct Effort {
    /// Independent runs of swaps.
    chains: u64,
    /// The swaps that a chain tries for each group.
    swaps: usize,
    /// A chain tries no more after the work of this many sweeps of the table, kept within `work`.
    sweeps: u64,
    work: RangeInclusive<u64>,
    /// Whether a tiny table gets only two chains, or four if those disagree.
    is_hasty: bool,
}

/// For the first answer.
const FIRST: Effort = Effort {
    chains: 8,
    swaps: 4,
    sweeps: 50,
    work: 15_000_000..=400_000_000,
    is_hasty: true,
};
/// For the fresh starts of a thorough search.
const AFRESH: Effort = Effort {
    chains: 4,
    swaps: 30,
    sweeps: 1000,
    work: 0..=350_000_000,
    is_hasty: false,
};
/// For its swaps from the given answer, which run on the table itself.
const ONWARD: Effort = Effort {
    chains: 2,
    swaps: 60,
    sweeps: 2000,
    work: 0..=700_000_000,
    is_hasty: false,
};
/// The most points of a tiny table, which may be one of thousands.
const TINY: usize = 300;
/// Past two, chains run only while one sweep for each comes to no more than this work.
const CHAINS_WORK: u64 = 100_000_000;
/// How many optima of a sketch descend on the table.
const FINALISTS: RangeInclusive<u64> = 2..=8;
/// As [`CHAINS_WORK`], for the finalists.
const FINALISTS_WORK: u64 = 400_000_000;

pub(super) struct KMeans<'a> {
    points: Points,
    sketch: Option<Sketch>,
    k: usize,
    clock: Clock<'a>,
}

impl<'a> KMeans<'a> {
    /// For at least `k` points about their middle, one to a row.
    pub(super) fn new(centred: Array2<f64>, k: usize, clock: Clock<'a>) -> Self {
        // At unit size no power of a coordinate that matters can overflow or vanish.
        let size = centred.fold(f64::MIN_POSITIVE, |size, x| x.abs().max(size));
        let scale = (-size.log2().ceil()).exp2();
        let mut points = Points::zeros(centred.nrows(), centred.ncols().max(1));
        for (item, row) in centred.rows().into_iter().enumerate() {
            points.set(item, row.iter().map(|x| x * scale), 1.0);
        }
        drop(centred);
        Self {
            sketch: Sketch::new(&points, k, clock),
            points,
            k,
            clock,
        }
    }

    pub(super) fn first(&self, seed: u64) -> Groups {
        if self.k == 1 || self.k == self.points.len() {
            return self.groups(&self.cut_up(&self.points).labels);
        }
        self.groups(&self.best_of(self.search_afresh(seed, &FIRST)).labels)
    }

    /// The best parts of searches from `groups` and, where those are cheap, from fresh starts.
    pub(super) fn thorough(&self, groups: &Groups, seed: u64) -> Groups {
        let start = self.settled(self.partition(groups));
        if self.clock.stopped() {
            return self.groups(&start.labels);
        }
        let onward = |index: u64| {
            let (rng, meter) = (&mut stream(seed, !index), &mut Meter::new(self.clock));
            swaps::improve(
                &self.points,
                start.clone(),
                self.limits(&ONWARD),
                rng,
                meter,
            )
        };
        let (mut found, fresh): (Vec<_>, _) = rayon::join(
            || (0..ONWARD.chains).into_par_iter().map(onward).collect(),
            || match AFRESH.chains * self.sweep_work(self.rough()) <= CHAINS_WORK {
                true => self.search_afresh(!seed, &AFRESH),
                false => Vec::new(),
            },
        );
        found.extend(fresh);
        self.groups(&self.best_of(found).labels)
    }

    pub(super) fn polish(&self, groups: &Groups) -> Groups {
        self.groups(&self.settled(self.partition(groups)).labels)
    }

    pub(super) fn combine(&self, a: &Groups, b: &Groups) -> Groups {
        let child = crossover::cross(&self.points, [&self.partition(a), &self.partition(b)]);
        self.groups(&self.settled(child).labels)
    }

    /// Local optima of the table, the likely best first. There is at least one.
    fn search_afresh(&self, seed: u64, effort: &Effort) -> Vec<Partition> {
        let mut finalists = self.rough_optima(seed, effort);
        let Some(sketch) = &self.sketch else {
            return finalists;
        };
        let affordable = FINALISTS_WORK / self.sweep_work(&self.points);
        finalists.truncate(within(affordable, &FINALISTS) as usize);
        let refine = |(place, rough): (usize, &Partition)| {
            let lifted = || Partition::new(&self.points, self.k, sketch.lift(&rough.labels));
            (place == 0 || !self.clock.stopped()).then(|| self.settled(lifted()))
        };
        finalists
            .par_iter()
            .enumerate()
            .filter_map(refine)
            .collect()
    }

    /// The distinct local optima of the rough points at both ends of each chain, best first. Those
    /// before the swaps count too, since a sketch may rank close rivals wrongly.
    fn rough_optima(&self, seed: u64, effort: &Effort) -> Vec<Partition> {
        let points = self.rough();
        let chain = |index| {
            let (rng, meter) = (&mut stream(seed, index), &mut Meter::new(self.clock));
            let mut start = match index {
                0 => self.cut_up(points),
                _ => starts::seeded(points, self.k, rng, meter)?,
            };
            descend(points, &mut start, meter);
            let end = swaps::improve(points, start.clone(), self.limits(effort), rng, meter);
            Some([end, start].map(|found| (found.cost(points), found)))
        };
        let count = within(CHAINS_WORK / self.sweep_work(points), &(2..=effort.chains));
        let run = |indices: Range<u64>| -> Vec<_> {
            indices
                .into_par_iter()
                .filter_map(chain)
                .flatten_iter()
                .collect()
        };
        let is_tiny = effort.is_hasty && self.points.len() <= TINY;
        let mut found = run(0..if is_tiny { 2 } else { count });
        if let [(first, _), _, (second, _), _] = found[..]
            && is_tiny
            && (first - second).abs() > NOISE * first
        {
            found.extend(run(2..count.min(4)));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.dedup_by(|later, earlier| later.0 <= (1.0 + NOISE) * earlier.0);
        found.into_iter().map(|(_, found)| found).collect()
    }

    fn limits(&self, effort: &Effort) -> swaps::Limits {
        swaps::Limits {
            trials: effort.swaps * (self.k - 1),
            work: within(
                self.sweep_work(&self.points).saturating_mul(effort.sweeps),
                &effort.work,
            ),
        }
    }

    fn sweep_work(&self, points: &Points) -> u64 {
        meter::work_of(points.len() * self.k, points.dimension())
    }

    /// The points on which chains run: the sketch, or a table that is too small to have one.
    fn rough(&self) -> &Points {
        self.sketch
            .as_ref()
            .map_or(&self.points, |sketch| &sketch.points)
    }

    /// A local optimum that is as good as each of `found`, or as the first if the clock stops.
    fn best_of(&self, found: Vec<Partition>) -> Partition {
        let cross = |best, next| match self.clock.stopped() {
            true => best,
            false => crossover::cross(&self.points, [&best, &next]),
        };
        self.settled(
            found
                .into_iter()
                .reduce(cross)
                .expect("one chain always runs"),
        )
    }

    /// A start that takes no distances, and so is there however late it is.
    fn cut_up(&self, points: &Points) -> Partition {
        let (labels, _) = cells::divide(points, self.k..=self.k, self.clock);
        Partition::new(points, self.k, labels)
    }

    fn settled(&self, mut partition: Partition) -> Partition {
        descend(&self.points, &mut partition, &mut Meter::new(self.clock));
        partition
    }

    /// The partition in which each item that `groups` miss joins the nearest, while time is left.
    fn partition(&self, groups: &Groups) -> Partition {
        let (points, k) = (&self.points, self.k);
        let given = labels(groups, points.len());
        let placed = given.iter().enumerate();
        let placed = placed.filter_map(|(item, &label)| Some((item, label? as u32)));
        let centres = LazyCell::new(|| Centres::of(points, k, placed));
        let nearest = |item: usize| {
            if self.clock.stopped() {
                return item % k;
            }
            let away = |group| (points.square(item, centres.mean(group)), group);
            let nearest = (0..k).map(away).min_by(|a, b| a.0.total_cmp(&b.0));
            nearest.expect("there is a group").1
        };
        let label = |item: usize| given[item].unwrap_or_else(|| nearest(item)) as u32;
        Partition::new(points, k, (0..points.len()).map(label).collect())
    }

    fn groups(&self, labels: &Labels) -> Groups {
        let mut groups = vec![Vec::new(); self.k];
        for (item, &label) in labels.iter().enumerate() {
            groups[label as usize].push(item);
        }
        groups
    }
}

fn within(value: u64, range: &RangeInclusive<u64>) -> u64 {
    value.clamp(*range.start(), *range.end())
}

fn stream(seed: u64, index: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(index);
    rng
}
