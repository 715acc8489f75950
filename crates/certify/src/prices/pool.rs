//! The best prices against a finite pool of centres, by a proximal augmented Lagrangian.
//!
//! With hinges smoothed, and z̄ and λ̄ from the round before, a round minimises
//!
//! ```text
//! −Σ wλ + max over z of (Σ z·g(λ) − ‖z − z̄‖²/2ρ) + Σ w(λ − λ̄)²/2τm,
//! ```
//!
//! where z ≥ 0 is a measure of mass k on the pool, and m is what each point typically gains.
//! Under limits on sizes each g is the least over its own shift ν. Zones limit the mass in some balls.

use std::array::from_fn;

use lbfgs::Lbfgs;
use planted_model::bits::accelerated;
use rayon::prelude::*;

use super::outliers::Outliers;
use super::points::{LANES, Peak, PointSet, Reach, larger, squared_distance};
use super::projection::Projection;
use super::rules::Rules;

/// About how many blocks of pairs are worth a task of their own.
const BLOCKS_PER_TASK: usize = 8000;
/// The pairs of steps and gradients that L-BFGS remembers.
const MEMORY: usize = 5;

/// The most steps towards a centre's best shift.
const SHIFT_STEPS: usize = 16;

type Singles = [f32; LANES];

/// The strengths of the three regularisations, each relative to the typical gains.
#[derive(Clone, Copy, Debug)]
pub(super) struct Smoothing {
    /// Half the width over which a hinge is rounded.
    pub(super) width: f64,
    /// τ, which is also the furthest that a price can rise in a round.
    pub(super) stride: f64,
    /// ρ.
    pub(super) penalty: f64,
}

/// The blocks of points that can reach one centre, each with its prices less its squared distances.
#[derive(Default)]
struct Pairs {
    blocks: Vec<u32>,
    gains: Vec<Singles>,
    /// The shift ν that those include, and the furthest that a round may move it.
    shift: f64,
    leeway: f32,
}

impl Pairs {
    /// Far below any gain.
    const BARRED: f32 = -1e18;

    fn find(&self, place: usize) -> Option<usize> {
        self.blocks.binary_search(&((place / LANES) as u32)).ok()
    }

    fn holds(&self, place: usize) -> bool {
        self.find(place)
            .is_some_and(|at| self.gains[at][place % LANES] > Self::BARRED)
    }

    fn bar(&mut self, place: usize) {
        if let Some(at) = self.find(place) {
            self.gains[at][place % LANES] = Self::BARRED;
        }
    }
}

/// One round's problem. Its variables are the changes of the prices, scaled by √(w/m).
pub(super) struct Pool<'a> {
    pairs: Vec<Pairs>,
    rules: &'a Rules,
    outliers: Outliers,
    projection: Projection<'a>,
    smoothing: Smoothing,
    weights: Vec<Singles>,
    rates: Vec<Singles>,
    widths: Vec<Singles>,
    /// √(m/w).
    units: Vec<f32>,
    tasks: usize,
}

/// Where a round ends.
pub(super) struct Iterate {
    variables: Vec<f32>,
    gradient: Vec<f32>,
    /// For each centre, the change of its shift.
    shifts: Vec<f32>,
    /// For each centre, its smoothed gain and its mass z.
    pub(super) gains: Vec<f64>,
    pub(super) masses: Vec<f64>,
    /// The multiplier of Σz = k, which the gains of centres with mass come close to.
    pub(super) level: f64,
    /// Those of the zones' limits.
    pub(super) tolls: Vec<f64>,
}

fn singles(numbers: impl Iterator<Item = f64>) -> Vec<Singles> {
    Vec::from_iter(numbers.map(|x| x as f32))
        .as_chunks()
        .0
        .to_vec()
}

impl<'a> Pool<'a> {
    pub(super) fn new(
        (points, rules): (&PointSet, &'a Rules),
        (centres, masses): (&[&Peak], &'a [f64]),
        (prices, typical): (&[f64], &[f64]),
        smoothing: Smoothing,
    ) -> Self {
        let slack = smoothing.stride + smoothing.width;
        let radii = Vec::from_iter(
            prices
                .iter()
                .zip(typical)
                .map(|(price, m)| price + slack * m),
        );
        let outliers = Outliers::new((points, rules), (prices, typical), smoothing.width, slack);
        let mean_typical = typical.iter().sum::<f64>() / typical.len() as f64;
        let present = Reach::new(prices);
        let (reach, prices, radii) = (
            Reach::new(&radii),
            prices.as_chunks::<LANES>().0,
            radii.as_chunks::<LANES>().0,
        );
        let rates = points.rates.as_chunks::<LANES>().0;
        let pairs_of = |peak: &&Peak| {
            let (centre, mut pairs) = (&peak.centre, Pairs::default());
            if rules.sizes.is_some() {
                pairs.shift = rules.best_group(points, centre, &present).shift;
                pairs.leeway = (slack * mean_typical) as f32;
            }
            let (shift, more) = (pairs.shift, pairs.shift + f64::from(pairs.leeway));
            accelerated(
                #[inline(always)]
                || {
                    points.visit_near(
                        centre,
                        &reach,
                        more.max(0.0) * rules.steepest,
                        #[inline(always)]
                        |block, squares| {
                            if (0..LANES).fold(false, |any, lane| {
                                any | (squares[lane]
                                    < radii[block][lane] + more * rates[block][lane])
                            }) {
                                pairs.blocks.push(block as u32);
                                pairs.gains.push(from_fn(|lane| {
                                    (prices[block][lane] + shift * rates[block][lane]
                                        - squares[lane]) as f32
                                }));
                            }
                        },
                    )
                },
            );
            pairs.gains.shrink_to_fit();
            peak.barred.iter().for_each(|&place| pairs.bar(place));
            // A pair that the peak did not reach may come within reach.
            for pair in rules
                .apart
                .iter()
                .filter(|pair| pair.iter().all(|&place| pairs.holds(place)))
                .collect::<Vec<_>>()
            {
                let [first, second] = pair.map(|place| {
                    points.weights[place]
                        * (present.radii[place] + shift * points.rates[place]
                            - squared_distance(&points.point(place), centre))
                });
                pairs.bar(pair[usize::from(first > second)]);
            }
            pairs
        };
        let pairs: Vec<_> = centres.par_iter().map(pairs_of).collect();
        let unit = |(m, &w): (&f64, &f64)| if w > 0.0 { (m / w).sqrt() as f32 } else { 0.0 };
        Self {
            projection: Projection::new((centres, masses), &rules.zones, smoothing.penalty),
            tasks: (pairs.iter().map(|pairs| pairs.blocks.len()).sum::<usize>() / BLOCKS_PER_TASK)
                .clamp(1, 16),
            pairs,
            rules,
            outliers,
            smoothing,
            weights: singles(points.weights.iter().copied()),
            rates: singles(points.rates.iter().copied()),
            widths: singles(typical.iter().map(|m| smoothing.width * m)),
            units: typical.iter().zip(&points.weights).map(unit).collect(),
        }
    }

    /// About the nanoseconds of one step.
    pub(super) fn step_work(&self) -> u64 {
        (6 * self
            .pairs
            .iter()
            .map(|pairs| pairs.blocks.len())
            .sum::<usize>()
            + 20 * self.units.len()) as u64
    }

    /// Takes about so many steps of L-BFGS, and moves `prices` there.
    pub(super) fn minimise(
        &self,
        prices: &mut [f64],
        steps: usize,
        stop: &dyn Fn() -> bool,
    ) -> Iterate {
        let mut memory = Lbfgs::<f32>::new(prices.len(), MEMORY).with_sy_epsilon(1e-20);
        let tolls = Vec::from_iter(self.rules.zones.0.iter().map(|zone| zone.toll));
        let mut here = self.evaluate(vec![0.0; prices.len()], &vec![0.0; self.pairs.len()], tolls);
        let mut first = true;
        let mut left = steps;
        while left > 0 && !stop() {
            memory.update_hessian(&here.gradient, &here.variables);
            let mut direction = here.gradient.clone();
            memory.apply_hessian(&mut direction);
            let slope = |at: &Iterate| -dot(&at.gradient, &direction);
            let descent = slope(&here);
            if descent >= 0.0 || descent.is_nan() {
                break;
            }
            // Single precision hides small changes of the value, but not of the slope.
            let mut length = if std::mem::take(&mut first) {
                self.smoothing.width as f32
            } else {
                1.0
            };
            while left > 0 {
                left -= 1;
                let there = self.evaluate(
                    here.variables
                        .iter()
                        .zip(&direction)
                        .map(|(x, d)| x - length * d)
                        .collect(),
                    &here.shifts,
                    here.tolls.clone(),
                );
                let ascent = slope(&there);
                if ascent <= -0.6 * descent {
                    here = there;
                    break;
                }
                length *= descent / (descent - ascent);
            }
        }
        for (price, (change, unit)) in prices
            .iter_mut()
            .zip(here.variables.iter().zip(&self.units))
        {
            *price += f64::from(change * unit);
        }
        here
    }

    fn evaluate(&self, variables: Vec<f32>, shifts: &[f32], mut tolls: Vec<f64>) -> Iterate {
        let changes = Vec::from_iter(variables.iter().zip(&self.units).map(|(x, unit)| x * unit));
        let changes = changes.as_chunks::<LANES>().0;
        let per_task = self.pairs.len().div_ceil(self.tasks);
        let gains_of = |(part, shifts): (&[Pairs], &[f32])| {
            accelerated(
                #[inline(always)]
                || {
                    let mut gains = Vec::with_capacity(part.len());
                    for (pairs, &guess) in part.iter().zip(shifts) {
                        let shift = self.best_shift(pairs, changes, guess);
                        let charge = self.rules.charge(pairs.shift + f64::from(shift));
                        gains.push((self.gain(pairs, changes, shift) - charge, shift));
                    }
                    gains
                },
            )
        };
        let (gains, shifts): (Vec<f64>, Vec<f32>) = self
            .pairs
            .par_chunks(per_task)
            .zip(shifts.par_chunks(per_task))
            .flat_map_iter(gains_of)
            .collect();
        let (masses, level) = self.projection.masses(&gains, &mut tolls);

        // How much of each point the measure covers.
        let mut covered = vec![[0.0; LANES]; changes.len()];
        let per_task = changes.len().div_ceil(self.tasks.div_ceil(2));
        covered
            .par_chunks_mut(per_task)
            .enumerate()
            .for_each(|(task, part)| {
                accelerated(
                    #[inline(always)]
                    || {
                        for ((pairs, &shift), &mass) in self
                            .pairs
                            .iter()
                            .zip(&shifts)
                            .zip(&masses)
                            .filter(|(_, mass)| **mass > 0.0)
                        {
                            self.cover((pairs, shift), mass as f32, changes, task * per_task, part);
                        }
                    },
                )
            });
        self.outliers
            .cover(changes.as_flattened(), covered.as_flattened_mut());
        let pull = self.smoothing.stride.recip() as f32;
        let terms = covered
            .as_flattened()
            .iter()
            .zip(self.weights.as_flattened())
            .zip(variables.iter().zip(&self.units));
        let gradient = terms
            .map(|((covered, w), (x, unit))| w * unit * (covered - 1.0) + pull * x)
            .collect();
        Iterate {
            variables,
            gradient,
            shifts,
            gains,
            masses,
            level,
            tolls,
        }
    }

    /// Σ w·h(t), where h is max(0, t) with its corner rounded to a parabola.
    #[inline(always)]
    fn gain(&self, pairs: &Pairs, changes: &[Singles], shift: f32) -> f64 {
        let mut total = [0.0; LANES];
        for (blocks, gains) in pairs.blocks.chunks(64).zip(pairs.gains.chunks(64)) {
            let mut sum = [0.0; LANES];
            for (&block, gain) in blocks.iter().zip(gains) {
                let (change, w, s) = (
                    changes[block as usize],
                    self.weights[block as usize],
                    self.widths[block as usize],
                );
                let r = self.rates[block as usize];
                sum = from_fn(|lane| {
                    let t = gain[lane] + change[lane] + shift * r[lane];
                    let corner = larger(s[lane] - t.abs(), 0.0);
                    sum[lane] + w[lane] * (larger(t, 0.0) + 0.25 * corner * corner / s[lane])
                });
            }
            total = from_fn(|lane| total[lane] + f64::from(sum[lane]));
        }
        total.iter().sum()
    }

    /// The change of a centre's shift at which its group is within the sizes, by Newton's method
    /// from `guess` within a bracket that shrinks.
    #[inline(always)]
    fn best_shift(&self, pairs: &Pairs, changes: &[Singles], guess: f32) -> f32 {
        let Some([least, most]) = self.rules.sizes.map(|sizes| sizes.map(|size| size as f32))
        else {
            return 0.0;
        };
        let (none, mut bracket) = (-pairs.shift as f32, [-4.0 * pairs.leeway, pairs.leeway]);
        let (mut shift, mut has_tried_none) = (guess, least == most);
        for _ in 0..SHIFT_STEPS {
            let (weight, slope) = self.weight(pairs, changes, shift);
            let excess = match shift.total_cmp(&none) {
                std::cmp::Ordering::Equal => weight - weight.clamp(least, most),
                std::cmp::Ordering::Greater => weight - least,
                std::cmp::Ordering::Less => weight - most,
            };
            has_tried_none |= shift == none;
            bracket[usize::from(excess > 0.0)] = shift;
            if excess.abs() < 2e-3 || bracket[1] - bracket[0] < 1e-5 * pairs.leeway {
                break;
            }
            let newton = shift - excess / slope;
            let is_inside = bracket[0] < newton && newton < bracket[1];
            let next = if is_inside {
                newton
            } else {
                bracket[0].midpoint(bracket[1])
            };
            let crosses = (next - none) * (shift - none) < 0.0;
            shift = if crosses && !has_tried_none {
                none
            } else {
                next
            };
        }
        shift
    }

    /// The load Σ wr·h′(t), and its derivative.
    #[inline(always)]
    fn weight(&self, pairs: &Pairs, changes: &[Singles], shift: f32) -> (f32, f32) {
        let [mut weight, mut slope] = [[0.0; LANES]; 2];
        for (&block, gain) in pairs.blocks.iter().zip(&pairs.gains) {
            let (change, w, s) = (
                changes[block as usize],
                self.weights[block as usize],
                self.widths[block as usize],
            );
            let r = self.rates[block as usize];
            let w: Singles = from_fn(|lane| w[lane] * r[lane]);
            let rate: Singles = from_fn(|lane| 0.5 / s[lane]);
            let share: Singles =
                from_fn(|lane| 0.5 + (gain[lane] + change[lane] + shift * r[lane]) * rate[lane]);
            weight =
                from_fn(|lane| weight[lane] - w[lane] * larger(-larger(share[lane], 0.0), -1.0));
            slope = from_fn(|lane| {
                slope[lane]
                    + if (share[lane] - 0.5).abs() < 0.5 {
                        w[lane] * r[lane] * rate[lane]
                    } else {
                        0.0
                    }
            });
        }
        (weight.iter().sum(), slope.iter().sum())
    }

    /// Adds `mass`·h′(t) to the blocks in `covered`, which begin at `first`.
    #[inline(always)]
    fn cover(
        &self,
        (pairs, shift): (&Pairs, f32),
        mass: f32,
        changes: &[Singles],
        first: usize,
        covered: &mut [Singles],
    ) {
        let start = pairs
            .blocks
            .partition_point(|&block| (block as usize) < first);
        for (&block, gain) in pairs.blocks[start..].iter().zip(&pairs.gains[start..]) {
            let Some(sum) = covered.get_mut(block as usize - first) else {
                return;
            };
            let (change, s) = (changes[block as usize], self.widths[block as usize]);
            let r = self.rates[block as usize];
            *sum = from_fn(|lane| {
                let share = 0.5 + 0.5 * (gain[lane] + change[lane] + shift * r[lane]) / s[lane];
                sum[lane] - mass * larger(-larger(share, 0.0), -1.0)
            });
        }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    let pairs = a
        .as_chunks::<LANES>()
        .0
        .iter()
        .zip(b.as_chunks::<LANES>().0);
    pairs
        .fold([0.0; LANES], |sum, (a, b)| {
            from_fn(|lane| sum[lane] + a[lane] * b[lane])
        })
        .iter()
        .sum()
}
