//! Multipliers for communities: a relaxation by stars, which grows round by round.
//!
//! Only the pairs that attract and those that a star has are stored, so it serves large networks.

mod hubs;
mod pairs;
mod pool;
mod separation;
mod transfer;
mod weights;

use std::iter::zip;

use planted_model::ndarray::Array2;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use hubs::Hubs;
use pairs::{ABSENT, Pairs};
use pool::{Pool, Star};
use separation::{Found, MOST_ITEMS, Separation};
pub use transfer::Fractions;
pub use weights::{DROPPED, PairWeights, Ties};

/// The rounds in which only triangles are sought.
const TRIANGLE_ROUNDS: u64 = 3;
/// The sweeps of a round. New stars gain more than further sweeps do.
const SWEEPS: usize = 6;
/// From so many items on, slight violations are passed over.
const LARGE: usize = 1000;
/// The share of its stars' multipliers that adds to a pair's stiffness.
const LOAD_SHARE: f32 = 0.3;
const PAIRS_PER_TASK: usize = 20_000;

/// The relaxation of a problem of communities.
pub struct StarRelaxation {
    /// With the items renumbered.
    weights: PairWeights,
    /// The problem's own number of each item.
    items: Vec<u32>,
    sizes: Vec<f32>,
    pairs: Pairs,
    pool: Pool,
    hubs: Option<Hubs>,
    /// The weight of the proximal term. A large one moves the multipliers more, and x less.
    stiffness: f32,
    rounds: u64,
    /// The most items of a new star. The smallest ones gain most at first.
    star_items: usize,
    /// What the multipliers prove, in the weights' unit.
    bound: f64,
    /// The work so far, in steps of about a nanosecond.
    pub work: u64,
}

impl StarRelaxation {
    /// With no stars yet. It is fastest if `items`, which lists them all, keeps those of a group together.
    pub fn new(weights: &PairWeights, items: Vec<u32>) -> Self {
        let (mut new, n) = (vec![0; items.len()], items.len());
        zip(0.., &items).for_each(|(place, &item)| new[item as usize] = place);
        let mut weights = weights.merged(&new, n);
        weights.sort_rows();
        let row = |i: u32| {
            weights
                .row(i as usize)
                .iter()
                .map(move |entry| [i, entry.0])
        };
        let attracting = (0..n as u32)
            .flat_map(row)
            .filter(|&[i, j]| j < i && weights.weight([i, j]) > 0.0);
        let mut pairs = Pairs::new(n);
        pairs.rebuild(&[], attracting.collect(), &weights);
        let (sizes, pool, stiffness) = (weights.sizes(), Pool::new(pairs.len()), 1.5);
        Self {
            weights,
            items,
            sizes,
            pairs,
            pool,
            hubs: None,
            stiffness,
            rounds: 0,
            star_items: 4,
            bound: f64::INFINITY,
            work: 0,
        }
    }

    /// About what the multipliers prove on the sum of the weights within groups.
    pub fn bound(&self) -> f64 {
        self.bound * self.weights.unit
    }

    /// About the most memory that the next round takes.
    pub fn bytes(&self) -> usize {
        70 * self.pairs.len() + 14 * self.pool.size()[1] + 100 * self.most_triangles()
    }

    fn most_triangles(&self) -> usize {
        (40 * self.items.len() + self.pool.size()[0] / 3).min(2_000_000)
    }

    /// Seeks larger stars from now on, if there are any.
    pub fn widen(&mut self) {
        self.star_items = MOST_ITEMS.min(self.star_items + 1);
    }

    /// The number of items in the semidefinite term.
    fn hubs(&self) -> usize {
        self.hubs.as_ref().map_or(0, |hubs| hubs.items.len())
    }

    /// Gives the semidefinite term to the `most` largest items.
    pub fn choose_hubs(&mut self, most: usize) {
        let mut items = Vec::from_iter(0..self.items.len() as u32);
        items.sort_by(|&a, &b| self.sizes[b as usize].total_cmp(&self.sizes[a as usize]));
        items.truncate(most);
        items.sort_unstable();
        let b = Array2::zeros((items.len(), 0));
        self.pairs.known.iter_mut().for_each(|pair| pair.z = 0.0);
        self.hubs = (most > 0).then(|| Hubs::new(items, &self.sizes, b));
    }

    /// Adds stars that x breaks if it may `grow`, drops the idle ones, and sweeps while `go_on` says so.
    pub fn round(&mut self, grow: bool, go_on: impl Fn() -> bool + Sync) {
        let (least, alike) = if self.items.len() < LARGE {
            (0.01, 0.99)
        } else {
            (0.05, 0.95)
        };
        let separation = Separation {
            pairs: &self.pairs,
            sizes: &self.sizes,
            least,
            alike,
            seed: self.rounds,
        };
        let (seeks_stars, effort) = (
            grow && self.rounds >= TRIANGLE_ROUNDS,
            12 * self.pool.size()[1],
        );
        let ((triangles, some), (stars, more)) = rayon::join(
            || {
                if grow {
                    separation.triangles(self.most_triangles(), &go_on)
                } else {
                    Default::default()
                }
            },
            || {
                if seeks_stars {
                    separation.stars(self.star_items, effort, &go_on)
                } else {
                    Default::default()
                }
            },
        );
        if self.rounds > 0 && !go_on() {
            return;
        }
        let work = some + more;
        self.rebuild(&triangles, &stars);
        let mut cells = self.cells();
        let size = self.pool.size()[1] + self.pairs.len();
        for _ in (0..SWEEPS).take_while(|_| go_on()) {
            if let Some(hubs) = &mut self.hubs
                && hubs
                    .step(self.stiffness, &mut self.pairs, &mut cells)
                    .is_err()
            {
                self.choose_hubs(0);
                break;
            }
            self.pool.sweep(&mut cells, &mut self.pairs.x);
        }
        self.measure();
        self.rounds += 1;
        self.work += (2 * work
            + (2 * SWEEPS + 20) * size
            + SWEEPS * self.hubs().pow(2) * (40 + self.hubs() / 8)
            + 20_000) as u64;
    }

    /// Makes a new pool from the stars that have a multiplier and these, with just the pairs that it needs.
    fn rebuild(&mut self, triangles: &[Found<3>], stars: &[Found<MOST_ITEMS>]) {
        let (mut new, mut ends) = (Vec::new(), Vec::new());
        let (triangles, stars) = (
            triangles.iter().map(|it| (it.star, &it.items[..])),
            stars
                .iter()
                .map(|it| (it.star, &it.items[..it.star.items()])),
        );
        for (star, items) in triangles.chain(stars) {
            new.push(star);
            star.list_pairs(items, &mut ends);
        }
        self.add(&new, ends);
    }

    /// [`Self::rebuild`], for stars whose pairs have these `ends`.
    fn add(&mut self, new: &[Star], mut ends: Vec<[u32; 2]>) {
        ends.extend(self.hubs.iter().flat_map(Hubs::ends));
        let mut numbers: Vec<u32> = ends
            .par_iter()
            .with_min_len(PAIRS_PER_TASK)
            .map(|&ends| self.pairs.find(ends))
            .collect();
        let mut used = Vec::from_iter(
            zip(&self.pairs.known, &self.pairs.x).map(|(pair, &x)| pair.weight > 0.0 || x > 0.0),
        );
        self.pool.scatter(&mut used, &|star, pairs, used, start| {
            pairs
                .iter()
                .for_each(|&pair| used[pair as usize - start] |= star.y > 0.0)
        });
        let mut absent = Vec::new();
        for (&number, &ends) in zip(&numbers, &ends) {
            match number {
                ABSENT => absent.push(ends),
                _ => used[number as usize] = true,
            }
        }
        let renumbered = self.pairs.rebuild(&used, absent, &self.weights);
        let find = |(number, &ends): (&mut u32, _)| {
            *number = renumbered
                .get(*number as usize)
                .copied()
                .unwrap_or_else(|| self.pairs.find(ends))
        };
        numbers
            .par_iter_mut()
            .zip(&ends)
            .with_min_len(PAIRS_PER_TASK)
            .for_each(find);
        drop(ends);

        let (old, mut moved) = (
            std::mem::replace(&mut self.pool, Pool::new(self.pairs.len())),
            Vec::new(),
        );
        let mut broken = FxHashSet::default();
        old.visit(&mut |star, pairs| match *pairs {
            _ if star.y <= 0.0 => {}
            [a, b, c] => self.pool.push(
                star,
                &[
                    renumbered[a as usize],
                    renumbered[b as usize],
                    renumbered[c as usize],
                ],
            ),
            _ => {
                moved.clear();
                moved.extend(pairs.iter().map(|&pair| renumbered[pair as usize]));
                broken.extend(
                    (star.violation(&moved, &self.pairs.x) > 0.01).then(|| fingerprint(&moved)),
                );
                self.pool.push(star, &moved);
            }
        });
        let mut rest = &numbers[..];
        for &star in new {
            let pairs = rest
                .split_off(..star.pairs())
                .expect("each star has its pairs");
            if pairs.len() == 3 || !broken.contains(&fingerprint(pairs)) {
                self.pool.push(star, pairs);
            }
        }
        self.hubs
            .iter_mut()
            .for_each(|hubs| hubs.pairs = rest.to_vec());
    }

    /// Each pair's weight with Z and the stars, and the sum of its stars' multipliers.
    fn reduced_weights(&self) -> Vec<[f32; 2]> {
        let mut reduced = Vec::from_iter(
            self.pairs
                .known
                .iter()
                .map(|pair| [pair.weight + pair.z, 0.0]),
        );
        self.pool
            .scatter(&mut reduced, &|star, pairs, reduced, start| {
                for (place, &pair) in pairs.iter().enumerate() {
                    let [weight, load] = &mut reduced[pair as usize - start];
                    (*weight, *load) = (
                        *weight
                            + if place < star.across() {
                                -star.y
                            } else {
                                star.y
                            },
                        *load + star.y,
                    );
                }
            });
        reduced
    }

    /// A pair is as stiff as it is heavy, so that thin ones and edges settle at one pace.
    fn cells(&self) -> Vec<pool::Cell> {
        let mut cells = self.reduced_weights();
        let Pairs { ends, known, x, .. } = &self.pairs;
        (&mut cells, ends, known, x)
            .into_par_iter()
            .with_min_len(PAIRS_PER_TASK)
            .for_each(|(cell, &[i, j], pair, x)| {
                let least = self.sizes[i as usize] * self.sizes[j as usize];
                let step =
                    (self.stiffness * least.max(pair.weight.abs() + LOAD_SHARE * cell[1])).recip();
                *cell = [x + step * cell[0], step];
            });
        cells
    }

    fn measure(&mut self) {
        let gains: f64 = self
            .reduced_weights()
            .iter()
            .map(|it| f64::from(it[0].max(0.0)))
            .sum();
        let (mut fixed, Pairs { known, x, .. }) =
            (self.hubs.as_ref().map_or(0.0, Hubs::trace), &mut self.pairs);
        self.pool
            .visit(&mut |star, _| fixed += f64::from(star.y * f32::from(star.centres)));
        known.iter_mut().for_each(|pair| pair.pending = 0.0);
        self.pool.scatter(known, &|star, pairs, known, start| {
            if let (&[.., last], 3) = (pairs, pairs.len()) {
                let pending = &mut known[last as usize - start].pending;
                *pending = pending.max(star.violation(pairs, x));
            }
        });
        self.bound = fixed + gains;
    }
}

fn fingerprint(pairs: &[u32]) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, pairs)
}
