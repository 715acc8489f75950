//! Prices on one point set, and the pool of centres that they are fitted against.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::measure::{self, Atom};
use super::points::{Peak, PointSet, Reach, squared_distance};
use super::pool::{Pool, Smoothing};
use super::rules::Rules;

// These were chosen together, on public tables of 666 to 135,000 points with k from 2 to 100.
const EFFORT: Effort = Effort {
    steps: 40,
    stride: 20.0,
    starts: 1,
    first_rounds: 32,
};
/// Tolls raise peaks along the borders, which shorter rounds and more climbs keep up with.
const EFFORT_WITH_TOLLS: Effort = Effort {
    steps: 20,
    stride: 8.0,
    starts: 3,
    first_rounds: CHILD_ROUNDS,
};
/// ρ, over the first μ.
const PENALTY: f64 = 250.0;
/// A centre leaves the pool after this many rounds without mass, or half of those past the first.
/// Otherwise the same centres leave and return for ever, and the prices swing with them.
const IDLE_ROUNDS: usize = 3;
/// At first an outlier's price is at most so many typical costs above that of any other point.
const OUTLYING: f64 = 3.0;
/// A subproblem starts as finely as after this many rounds, since its prices are nearly right.
const CHILD_ROUNDS: usize = 64;
/// A peak enters the pool if its gain is within this share of the level,
const NEAR_THE_LEVEL: f64 = 0.02;
/// unless a member falls short of it by less than this share of the accuracy that is sought.
const TOO_CLOSE: f64 = 0.2;
/// The last round's share in a centre's mean mass.
const FRESHNESS: f64 = 0.3;
/// The pool holds about this many pairs of a point and a centre at most, in 300 MB.
const MAX_PAIRS: f64 = 30e6;

struct Effort {
    /// The steps of L-BFGS in a round.
    steps: usize,
    /// τ, over the width of a hinge's corner.
    stride: f64,
    /// The climbs from random points, in units of about 2k.
    starts: usize,
    /// See [`IDLE_ROUNDS`].
    first_rounds: usize,
}

#[derive(Clone)]
pub(super) struct Member {
    pub(super) peak: Peak,
    /// Its share z of the measure, whose total is k.
    pub(super) mass: f64,
    /// That over the last few rounds, in which it swings.
    pub(super) mean_mass: f64,
    idle: usize,
}

#[derive(Clone)]
pub(super) struct Master {
    pub(super) points: PointSet,
    pub(super) rules: Rules,
    pub(super) prices: Vec<f64>,
    /// The highest gain that is known at these prices.
    pub(super) top: f64,
    pub(super) k: usize,
    /// What each point typically gains, which is its scale for every smoothing.
    typical: Vec<f64>,
    pub(super) members: Vec<Member>,
    first_level: f64,
    level: f64,
    /// The bound if every centre gained just the level.
    pub(super) promise: f64,
    rounds: usize,
    /// The relative accuracy that is sought at present.
    accuracy: f64,
}

impl Master {
    /// Prices each point at its squared distance from its centre, plus a share of μ in proportion
    /// to its margin over the next centre. `None` if a centre has no margin at all, unless sizes
    /// explain that, as they do where they divide equal points.
    pub(super) fn new(
        points: PointSet,
        rules: Rules,
        centres: &[Vec<f64>],
        handicaps: &[f64],
    ) -> Option<Self> {
        let (mut nearest, k) = (points.nearest(centres, handicaps), centres.len());
        if rules.outliers > 0.0 {
            // Being left out is one more centre, a little further off than the last point that is kept.
            let fees = || {
                nearest
                    .iter()
                    .zip(&points.weights)
                    .map(|(near, w)| near.1 * w)
            };
            let [kept, left] =
                [1.0, 0.0].map(|more| rules.highest(fees(), rules.outliers + more).0);
            let rate = left.min(kept + OUTLYING);
            for (near, (rows, w)) in nearest
                .iter_mut()
                .zip(rules.optional.iter().zip(&points.weights))
            {
                let cap = if *rows > 0.0 {
                    rate * rows / w
                } else {
                    f64::INFINITY
                };
                (near.1, near.2) = (near.1.min(cap), near.2.min(cap));
            }
        }
        let handicap = |label: usize| handicaps.get(label).copied().unwrap_or(0.0);
        let ([mut margins, mut sizes, mut loads], mut cost) = ([(); 3].map(|()| vec![0.0; k]), 0.0);
        for ((&(label, first, second), w), rate) in
            nearest.iter().zip(&points.weights).zip(&points.rates)
        {
            margins[label] += w * (second - first);
            sizes[label] += w;
            loads[label] += w * rate;
            cost += w * (first - handicap(label) * rate);
        }
        // μ lies below what the least useful centre saves, and near what a further one would.
        let least = margins
            .iter()
            .fold(f64::INFINITY, |least, margin| margin.min(least));
        let mu = (0.7 * least)
            .max(0.1 * cost / k as f64)
            .min(2.0 * cost / k as f64);
        let limits = rules.sizes;
        let share = |label: usize| match limits {
            Some(_) if margins[label] == 0.0 => 0.0,
            Some(_) => ((mu - handicap(label) * loads[label]) / margins[label]).clamp(0.0, 1.0),
            None => mu / margins[label],
        };
        let member = |(centre, &weight): (&Vec<f64>, &f64)| Member {
            peak: Peak {
                centre: centre.clone(),
                gain: mu,
                weight,
                barred: Vec::new(),
            },
            mass: 1.0,
            mean_mass: 1.0,
            idle: 0,
        };
        ((least > 0.0 || limits.is_some()) && mu > 0.0).then(|| Self {
            prices: nearest
                .iter()
                .map(|&(label, first, second)| first + (second - first) * share(label))
                .collect(),
            // A shift of the prices moves each by its rate.
            typical: nearest
                .iter()
                .zip(&points.rates)
                .map(|(&(label, ..), rate)| mu / sizes[label] * rate.midpoint(1.0))
                .collect(),
            members: centres.iter().zip(&sizes).map(member).collect(),
            points,
            rules,
            k,
            top: mu,
            first_level: mu,
            level: mu,
            promise: 0.0,
            rounds: 0,
            accuracy: 1.0,
        })
    }

    /// Takes over from the master problem of the point set coarsened by `length`. A point's price lies as far
    /// between its two nearest `centres` as that of the run which it belongs to.
    pub(super) fn extend(&mut self, coarse: Self, length: usize, centres: &[Vec<f64>]) {
        let between = coarse
            .points
            .nearest(centres, &[])
            .into_iter()
            .zip(&coarse.prices);
        let shares = Vec::from_iter(between.map(|((_, first, second), price)| {
            ((price - first) / (second - first + 1e-12)).clamp(0.0, 1.0)
        }));
        for (place, (_, first, second)) in self.points.nearest(centres, &[]).into_iter().enumerate()
        {
            self.prices[place] = first + shares[place / length] * (second - first);
        }
        (self.members, self.level) = (coarse.members, coarse.level);
    }

    /// The master problem of a subproblem, to whose point set each of `moves` takes some weight from an old
    /// place to a new one.
    pub(super) fn child(
        &self,
        points: PointSet,
        mut rules: Rules,
        moves: &[(usize, usize, f64)],
    ) -> Self {
        let (mut prices, mut typical) = (
            vec![0.0; points.weights.len()],
            vec![0.0; points.weights.len()],
        );
        let mut places = vec![Vec::new(); self.prices.len()];
        for &(old, new, weight) in moves {
            let (share, away) = (
                weight / points.weights[new],
                squared_distance(&self.points.point(old), &points.point(new)),
            );
            prices[new] += share * (self.prices[old] - away);
            typical[new] += share * self.typical[old];
            places[old].push(new);
        }
        typical
            .iter_mut()
            .filter(|m| **m == 0.0)
            .for_each(|m| *m = 1.0);
        for (zone, above) in rules.zones.0.iter_mut().zip(&self.rules.zones.0) {
            zone.toll = above.toll;
        }
        let mut members = self.members.clone();
        members.retain(|member| member.idle <= IDLE_ROUNDS);
        for Member { peak, .. } in &mut members {
            peak.barred = peak
                .barred
                .iter()
                .flat_map(|&old| places[old].clone())
                .collect();
            peak.barred.sort_unstable();
        }
        Self {
            points,
            rules,
            prices,
            typical,
            members,
            rounds: CHILD_ROUNDS,
            ..*self
        }
    }

    /// Σwλ, less that of the outliers and the tolls.
    pub(super) fn total(&self) -> f64 {
        let fees = self
            .prices
            .iter()
            .zip(&self.points.weights)
            .map(|(price, w)| price * w);
        fees.clone().sum::<f64>()
            - self.rules.highest(fees, self.rules.outliers).1
            - self.rules.zones.total()
    }

    /// The bound, if no centre gains more than is known.
    pub(super) fn estimate(&self) -> f64 {
        self.total() - self.k as f64 * self.top
    }

    fn effort(&self) -> Effort {
        match self.rules.zones.0.is_empty() {
            true => EFFORT,
            false => EFFORT_WITH_TOLLS,
        }
    }

    /// Fits the prices to the pool, more finely as the relative `gap` shrinks. Returns the work.
    pub(super) fn fit(&mut self, gap: f64, stop: &dyn Fn() -> bool) -> u64 {
        self.rounds += 1;
        let effort = self.effort();
        // The gap may be the linear program's own, so the rounds alone must also sharpen the hinges.
        self.accuracy = gap
            .min(10.0 / (self.rounds * self.rounds) as f64)
            .clamp(1e-5, 1e-2);
        let smoothing = Smoothing {
            // Rounding a hinge over the width s costs about s² of the bound.
            width: self.accuracy.sqrt(),
            stride: (effort.stride * self.accuracy.sqrt()).min(0.6),
            penalty: PENALTY / self.first_level,
        };
        let centres = Vec::from_iter(self.members.iter().map(|member| &member.peak));
        let masses = Vec::from_iter(self.members.iter().map(|member| member.mass));
        let pool = Pool::new(
            (&self.points, &self.rules),
            (&centres, &masses),
            (&self.prices, &self.typical),
            smoothing,
        );
        let end = pool.minimise(&mut self.prices, effort.steps, stop);
        for ((member, mass), gain) in self.members.iter_mut().zip(end.masses).zip(end.gains) {
            (member.mass, member.peak.gain) = (mass, gain);
            member.mean_mass += FRESHNESS * (mass - member.mean_mass);
            member.idle = if mass > 0.0 { 0 } else { member.idle + 1 };
        }
        let patience = IDLE_ROUNDS.max(self.rounds.saturating_sub(effort.first_rounds) / 2);
        self.members.retain(|member| member.idle <= patience);
        self.level = end.level;
        let work = (effort.steps + self.points.axes) as u64 * pool.step_work();
        for (zone, toll) in self.rules.zones.0.iter_mut().zip(end.tolls) {
            zone.toll = toll;
        }
        self.promise = self.total() - self.k as f64 * self.level;
        work
    }

    /// Climbs from the centres that have mass and from random points. Returns the work.
    pub(super) fn explore(
        &mut self,
        rng: &mut ChaCha8Rng,
        stop: &(dyn Fn() -> bool + Sync),
    ) -> u64 {
        let active = self.members.iter().filter(|member| member.mass > 0.0);
        let random = (0..(2 * self.k + 10) * self.effort().starts)
            .map(|_| self.points.point(rng.random_range(0..self.prices.len())));
        let starts = Vec::from_iter(
            active
                .map(|member| member.peak.centre.clone())
                .chain(random),
        );
        let (reach, points) = (Reach::new(&self.prices), &self.points);
        let work = starts.len() * (self.prices.len() / self.k + 100) * (10 + 3 * points.axes);
        let peaks: Vec<_> = starts
            .into_par_iter()
            .filter(|_| !stop())
            .map(|start| self.rules.climb(points, start, &reach))
            .collect();
        self.top = self.rules.sizes.map_or(0.0, |_| f64::MIN);
        self.admit(peaks);
        work as u64
    }

    /// Takes note of peaks at the present prices, and adds to the pool those that it lacks.
    pub(super) fn admit(&mut self, mut peaks: Vec<Peak>) {
        peaks.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        self.top = peaks
            .first()
            .map_or(self.top, |peak| peak.gain.max(self.top));
        let close = TOO_CLOSE * self.accuracy.min(1e-2) * self.first_level;
        let most = ((MAX_PAIRS / self.prices.len() as f64).max(6.0) * self.k as f64) as usize;
        for peak in peaks
            .into_iter()
            .take_while(|peak| peak.gain > self.level - NEAR_THE_LEVEL * self.level.abs())
        {
            let is_far = |member: &Member| {
                peak.weight * squared_distance(&member.peak.centre, &peak.centre) > close
                    || member.peak.barred != peak.barred
                    || self.rules.zones.part(&member.peak.centre, &peak.centre)
            };
            if self.members.len() < most && self.members.iter().all(is_far) {
                self.members.push(Member {
                    peak,
                    mass: 0.0,
                    mean_mass: 0.0,
                    idle: 0,
                });
            }
        }
    }

    /// The measure, shaken a little, as at most k centres.
    pub(super) fn centres(&self, rng: &mut ChaCha8Rng) -> Vec<Vec<f64>> {
        let atom = |member: &Member| Atom {
            weight: member.mass * member.peak.weight * rng.random_range(0.5..1.5),
            centre: member.peak.centre.clone(),
        };
        measure::merge(
            self.members
                .iter()
                .map(atom)
                .filter(|atom| atom.weight > 0.0)
                .collect(),
            self.k,
        )
    }
}
