//! Finds triangles and larger stars that the relaxation's solution breaks.

use std::iter::zip;

use planted_model::bits::accelerated;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::pairs::{Pair, Pairs};
use super::pool::Star;

/// Many small stars have done better than fewer large ones.
pub(super) const MOST_ITEMS: usize = 7;
/// Stars are sought among at most so many items at once.
const WINDOW: usize = 2000;
/// The items are dealt to so many tasks.
const TASKS: usize = 16;

/// A star, with how much it promises.
#[derive(Clone, Copy)]
pub(super) struct Found<const ITEMS: usize> {
    merit: f32,
    pub(super) star: Star,
    /// Its centres and then its points, each ascending.
    pub(super) items: [u32; ITEMS],
}

/// Cuts `found` down to the `most` best, and gives the least merit among them.
fn keep_best<const ITEMS: usize>(found: &mut Vec<Found<ITEMS>>, most: usize) -> f32 {
    if found.len() <= most {
        return 0.0;
    }
    let least = found
        .select_nth_unstable_by(most, |a, b| b.merit.total_cmp(&a.merit))
        .1
        .merit;
    found.truncate(most);
    least
}

/// For each item, the others with which its x is not 0.
pub(super) struct Support {
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Support {
    /// With the `value` of each pair and its x, unless that is about 0.
    fn new(pairs: &Pairs, order: usize, value: impl Fn(&Pair, f32) -> f32) -> Self {
        let values = || zip(&pairs.known, &pairs.x).map(|(pair, &x)| value(pair, x));
        let all = || zip(pairs.ends.iter().copied(), values()).filter(|pair| pair.1 > 1e-3);
        let mut starts = vec![0; order + 2];
        all()
            .flat_map(|pair| pair.0)
            .for_each(|item| starts[item as usize + 2] += 1);
        (0..order).for_each(|item| starts[item + 2] += starts[item + 1]);
        let mut entries = vec![(0, 0.0); starts[order + 1]];
        for ([i, j], x) in all() {
            for (row, column) in [(i, j), (j, i)] {
                entries[starts[row as usize + 1]] = (column, x);
                starts[row as usize + 1] += 1;
            }
        }
        Self { starts, entries }
    }

    fn row(&self, item: u32) -> &[(u32, f32)] {
        &self.entries[self.starts[item as usize]..self.starts[item as usize + 1]]
    }
}

pub(super) struct Separation<'a> {
    pub(super) pairs: &'a Pairs,
    pub(super) sizes: &'a [f32],
    /// The least violation that counts.
    pub(super) least: f32,
    /// An item whose x with a larger one is above this is much like it, and leaves the stars to that one.
    pub(super) alike: f32,
    pub(super) seed: u64,
}

impl Separation<'_> {
    fn tasks(&self) -> usize {
        if self.pairs.len() < 5000 { 1 } else { TASKS }
    }

    /// For each pair of points, the centre that is broken most. One of the centre's two pairs attracts,
    /// since every cycle can be cut into such triangles. Also gives the work.
    pub(super) fn triangles(
        &self,
        most: usize,
        go_on: &(impl Fn() -> bool + Sync),
    ) -> (Vec<Found<3>>, usize) {
        let n = self.sizes.len();
        let (all, (attracting, pending)) = rayon::join(
            || Support::new(self.pairs, n, |_, x| x),
            || {
                (
                    Support::new(
                        self.pairs,
                        n,
                        |pair, x| if pair.weight > 0.0 { x } else { 0.0 },
                    ),
                    Support::new(self.pairs, n, |pair, _| pair.pending),
                )
            },
        );
        // Among equally broken triangles a random one spreads the load over the edges.
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let noise: [f32; 1024] = std::array::from_fn(|_| rng.random_range(1.0..1.1));
        let (largest, tasks) = (self.sizes.iter().copied().fold(0.0, f32::max), self.tasks());
        let task = |first: usize| {
            let (mut found, mut floor, mut work) = (Vec::new(), 0.0, 0);
            let (mut limits, mut best, mut touched) =
                (vec![1.0 + self.least; n], vec![(0.0, 0); n], Vec::new());
            for t in (first as u32..n as u32).step_by(tasks) {
                let size = self.sizes[t as usize];
                if work > 100_000 && !go_on() {
                    break;
                } else if 1.1 * size * largest < floor {
                    continue;
                }
                let raised = || {
                    all.row(t)
                        .iter()
                        .chain(pending.row(t))
                        .copied()
                        .chain([(t, 2.0)])
                };
                raised().for_each(|(u, x)| limits[u as usize] += x);
                for &(s, x) in all.row(t) {
                    work += 2 + attracting.row(s).len();
                    for &(u, y) in attracting.row(s) {
                        let excess = x + y - limits[u as usize];
                        if excess > 0.0 {
                            let mixed = (s.wrapping_mul(0x9e37_79b1)
                                ^ (u + t).wrapping_mul(0x85eb_ca6b))
                                >> 22;
                            let (merit, best) = (
                                (excess + self.least) * noise[mixed as usize],
                                &mut best[u as usize],
                            );
                            touched.extend((best.0 == 0.0).then_some(u));
                            *best = if merit > best.0 { (merit, s) } else { *best };
                        }
                    }
                }
                raised().for_each(|(u, _)| limits[u as usize] = 1.0 + self.least);
                for u in touched.drain(..) {
                    let (excess, s) = std::mem::take(&mut best[u as usize]);
                    let merit = excess * size * self.sizes[u as usize];
                    found.extend((merit > floor).then(|| Found {
                        merit,
                        star: Star::TRIANGLE,
                        items: [s, t.min(u), t.max(u)],
                    }));
                }
                if found.len() > 3 * most / tasks {
                    floor = keep_best(&mut found, 3 * most / tasks / 2).max(floor);
                }
            }
            (found, work)
        };
        let (found, work): (Vec<_>, Vec<_>) =
            (0..tasks).into_par_iter().with_max_len(1).map(task).unzip();
        let mut found = found.concat();
        keep_best(&mut found, most);
        found.par_sort_unstable_by_key(|it| {
            (
                u64::from(it.items[2]) << 32 | u64::from(it.items[1]),
                it.items[0],
            )
        });
        found.dedup_by_key(|it| it.items);
        (found, work.iter().sum())
    }

    /// Stars of up to so many `items`, by about so much `effort`. Also gives the work.
    pub(super) fn stars(
        &self,
        items: usize,
        effort: usize,
        go_on: &(impl Fn() -> bool + Sync),
    ) -> (Vec<Found<MOST_ITEMS>>, usize) {
        let (mut leads, rank) = (vec![true; self.sizes.len()], |item: u32| {
            (self.sizes[item as usize], item)
        });
        for (&[i, j], _) in zip(&self.pairs.ends, &self.pairs.x).filter(|pair| *pair.1 > self.alike)
        {
            leads[if rank(i) < rank(j) { i } else { j } as usize] = false;
        }
        let mut leading =
            Vec::from_iter((0..leads.len() as u32).filter(|&item| leads[item as usize]));
        let per_try = items * (10 + leading.len().min(WINDOW) / 16);
        let (tries, most) = (
            (effort / per_try / leading.len().max(1)).clamp(10, 150),
            20 * leads.len(),
        );
        let (count, mut found, mut work) = (leading.len().max(1), Vec::new(), 0);
        leading.rotate_left(ChaCha8Rng::seed_from_u64(self.seed).random_range(0..count));
        for window in leading
            .chunks_mut(count.div_ceil(count.div_ceil(WINDOW)))
            .take_while(|_| go_on())
        {
            // Ties then go to the larger item.
            window.sort_by(|&a, &b| self.sizes[b as usize].total_cmp(&self.sizes[a as usize]));
            let dense = Dense::new(self.pairs, window, self.sizes);
            let of_centre = |centre: usize| {
                dense.grow_from(
                    centre,
                    (tries, items),
                    self.least,
                    self.seed ^ (centre as u64) << 32,
                )
            };
            let each = (0..window.len())
                .into_par_iter()
                .with_min_len(window.len() / self.tasks())
                .map(of_centre);
            found.extend(each.collect::<Vec<_>>().into_iter().flatten());
            keep_best(&mut found, most);
            work += window.len() * tries * per_try;
        }
        found.sort_unstable_by_key(|it| (it.items, it.star.centres));
        found.dedup_by_key(|it| (it.items, it.star.centres));
        (found, work)
    }
}

const LANES: usize = 8;

/// The matrix X on a few items, in rows that are padded with zeros.
struct Dense<'a> {
    items: &'a [u32],
    sizes: &'a [f32],
    width: usize,
    x: Vec<f32>,
}

impl<'a> Dense<'a> {
    fn new(pairs: &Pairs, items: &'a [u32], sizes: &'a [f32]) -> Self {
        let (width, mut places) = (items.len().next_multiple_of(LANES), vec![None; sizes.len()]);
        let mut x = vec![0.0; items.len() * width];
        for (place, &item) in items.iter().enumerate() {
            (places[item as usize], x[place * width + place]) = (Some(place), 1.0);
        }
        for (&[i, j], &value) in zip(&pairs.ends, &pairs.x) {
            if let (Some(i), Some(j)) = (places[i as usize], places[j as usize]) {
                (x[i * width + j], x[j * width + i]) = (value, value);
            }
        }
        Self {
            items,
            sizes,
            width,
            x,
        }
    }

    fn row(&self, i: usize) -> &[f32] {
        &self.x[i * self.width..][..self.width]
    }

    fn grow_from(
        &self,
        centre: usize,
        (tries, most): (usize, usize),
        least: f32,
        seed: u64,
    ) -> Vec<Found<MOST_ITEMS>> {
        let near = Vec::from_iter(
            (0..self.items.len()).filter(|&i| i != centre && self.row(centre)[i] > 2.0 * least),
        );
        let (mut rng, mut g) = (ChaCha8Rng::seed_from_u64(seed), vec![0.0; self.width]);
        let attempt = |index: usize| {
            let [point, other] = [(); 2].map(|()| near[rng.random_range(0..near.len())]);
            let second = if index % 2 == 1 && self.row(point)[other] > 0.2 {
                -1.0
            } else {
                1.0
            };
            let start = [(centre, -1.0), (point, 1.0), (other, second)];
            let length = if other != point && (second < 0.0 || index % 4 == 2) {
                3
            } else {
                2
            };
            accelerated(
                #[inline(always)]
                || self.grow(&start[..length], most, least, &mut g),
            )
        };
        (0..if near.len() < 3 { 0 } else { tries })
            .filter_map(attempt)
            .collect()
    }

    /// A local search on b, which is −1 at the centres and 1 at the points. With g = Xb, raising an
    /// entry adds −g to the violation, and lowering one adds g − 1.
    #[inline(always)]
    fn grow(
        &self,
        start: &[(usize, f32)],
        most: usize,
        least: f32,
        g: &mut [f32],
    ) -> Option<Found<MOST_ITEMS>> {
        let gain = |g: f32, change: f32| if change > 0.0 { -g } else { g - 1.0 };
        // Each with its b and its g. In `g` itself the members hold a number that gains nothing.
        let (mut members, mut violation) = (Vec::<(usize, f32, f32)>::with_capacity(most), 0.0);
        let (mut best, mut next) = (None::<Found<MOST_ITEMS>>, start[0]);
        g.fill(0.0);
        for step in 1..=2 * most {
            let ((item, change), row) = (next, self.row(next.0));
            match members.iter().position(|member| member.0 == item) {
                Some(place) => g[item] = members.swap_remove(place).2,
                None => members.push((item, change, g[item])),
            }
            violation += gain(g[item], change);
            zip(&mut *g, row).for_each(|(g, x)| *g += change * x);
            for (member, _, own) in &mut members {
                (*own, g[*member]) = (*own + change * row[*member], 0.5);
            }
            let centres = members.iter().filter(|member| member.1 < 0.0).count();
            if violation > least && members.len() > (2 * centres).max(3) {
                let thinness: f32 = members
                    .iter()
                    .map(|member| self.sizes[self.items[member.0] as usize].recip())
                    .sum();
                let merit = violation / thinness;
                if best.is_none_or(|best| merit > best.merit) {
                    best = Some(self.found(merit, &members, centres));
                }
            }
            let mut choice = (1e-3, start.get(step).copied());
            if choice.1.is_none() && members.len() < most {
                let [low, high] = extremes(g);
                let (value, change) = if -low >= high - 1.0 {
                    (low, 1.0)
                } else {
                    (high, -1.0)
                };
                if gain(value, change) > choice.0 {
                    choice = (gain(value, change), Some((position(g, value), change)));
                }
            }
            for &(member, b, own) in members.iter().filter(|_| step > 3) {
                choice = if gain(own, -b) > choice.0 {
                    (gain(own, -b), Some((member, -b)))
                } else {
                    choice
                };
            }
            let Some(chosen) = choice.1 else { break };
            next = chosen;
        }
        best
    }

    fn found(
        &self,
        merit: f32,
        members: &[(usize, f32, f32)],
        centres: usize,
    ) -> Found<MOST_ITEMS> {
        let (mut items, mut places) = ([0; MOST_ITEMS], [0, centres]);
        for &(member, b, _) in members {
            let place = &mut places[usize::from(b > 0.0)];
            (items[*place], *place) = (self.items[member], *place + 1);
        }
        items[..centres].sort_unstable();
        items[centres..members.len()].sort_unstable();
        Found {
            merit,
            star: Star {
                centres: centres as u8,
                points: (members.len() - centres) as u8,
                y: 0.0,
            },
            items,
        }
    }
}

#[inline(always)]
fn extremes(values: &[f32]) -> [f32; 2] {
    let (mut lows, mut highs) = ([0.5; LANES], [0.5; LANES]);
    for chunk in values.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            lows[lane] = if chunk[lane] < lows[lane] {
                chunk[lane]
            } else {
                lows[lane]
            };
            highs[lane] = if chunk[lane] > highs[lane] {
                chunk[lane]
            } else {
                highs[lane]
            };
        }
    }
    [
        lows.into_iter().fold(0.5, f32::min),
        highs.into_iter().fold(0.5, f32::max),
    ]
}

#[inline(always)]
fn position(values: &[f32], value: f32) -> usize {
    let has = |chunk: &[f32; LANES]| {
        chunk
            .iter()
            .fold(false, |has, &other| has | (other == value))
    };
    let first = LANES
        * values
            .as_chunks()
            .0
            .iter()
            .take_while(|chunk| !has(chunk))
            .count();
    first
        + values[first..]
            .iter()
            .take_while(|&&other| other != value)
            .count()
}
