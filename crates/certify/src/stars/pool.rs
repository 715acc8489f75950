//! The stars that are in the relaxation, and the sweep over their multipliers.
//!
//! A sweep is one pass of coordinate descent on the dual of the relaxation, with the proximal term
//! Σ (xᵢⱼ − x̄ᵢⱼ)²/2τᵢⱼ (Hildreth's method). Each pair has a *cell*: u = x̄ + τr for its reduced weight r, and
//! τ. The solution is u clipped to [0, 1], and becomes x̄ for the next sweep.

use std::iter::zip;
use std::ops::Range;

use super::pairs::descending;

/// A range of fewer pairs is not divided between threads.
const LEAST_DIVIDED: usize = 60_000;
const MOST_DIVISIONS: usize = 3;

pub(super) type Cell = [f32; 2];

#[inline(always)]
pub(super) fn clip(u: f32) -> f32 {
    // Unlike `clamp`, this is two instructions.
    let above = if u > 0.0 { u } else { 0.0 };
    if above < 1.0 { above } else { 1.0 }
}

/// How many centres and points a star has, and its multiplier.
#[derive(Clone, Copy)]
pub(super) struct Star {
    pub(super) centres: u8,
    pub(super) points: u8,
    pub(super) y: f32,
}

impl Star {
    pub(super) const TRIANGLE: Self = Self {
        centres: 1,
        points: 2,
        y: 0.0,
    };

    pub(super) fn items(self) -> usize {
        usize::from(self.centres + self.points)
    }

    /// Its pairs of a centre and a point, which come first.
    pub(super) fn across(self) -> usize {
        usize::from(self.centres) * usize::from(self.points)
    }

    pub(super) fn pairs(self) -> usize {
        self.items() * (self.items() - 1) / 2
    }

    /// Appends the pairs of a star with these centres and then points.
    pub(super) fn list_pairs(self, items: &[u32], pairs: &mut Vec<[u32; 2]>) {
        let (centres, points) = items.split_at(self.centres.into());
        for &centre in centres {
            pairs.extend(points.iter().map(|&point| descending(centre, point)));
        }
        for side in [centres, points] {
            (1..side.len()).for_each(|i| {
                pairs.extend(side[..i].iter().map(|&other| descending(side[i], other)))
            });
        }
    }

    /// The reverse, for a star with at least two points.
    pub(super) fn list_items(self, ends: impl Fn(usize) -> [u32; 2]) -> impl Iterator<Item = u32> {
        let (points, [a, b]) = (usize::from(self.points), ends(0));
        let [centre, point] = if ends(1).contains(&a) { [a, b] } else { [b, a] };
        let other = move |place: usize, known: u32| {
            ends(place).into_iter().fold(known, |all, end| all ^ end)
        };
        let centres = usize::from(self.centres);
        (0..centres + points).map(move |k| {
            if k < centres {
                other(k * points, point)
            } else {
                other(k - centres, centre)
            }
        })
    }

    /// By how much `x` breaks it.
    pub(super) fn violation(self, pairs: &[u32], x: &[f32]) -> f32 {
        let sum = |pairs: &[u32]| pairs.iter().map(|&pair| x[pair as usize]).sum::<f32>();
        sum(&pairs[..self.across()]) - sum(&pairs[self.across()..]) - f32::from(self.centres)
    }
}

/// The stars whose pairs lie in a range. Those within one half of it are that half's, and the two
/// halves are swept side by side. So the result does not depend on the threads.
#[derive(Clone, Default)]
pub(super) struct Pool {
    range: Range<usize>,
    halves: Vec<Self>,
    triangles: Vec<([u32; 3], f32)>,
    stars: Vec<Star>,
    /// Those of `stars`, one after another.
    pairs: Vec<u32>,
}

impl Pool {
    pub(super) fn new(pairs: usize) -> Self {
        Self::over(0..pairs, MOST_DIVISIONS)
    }

    fn over(range: Range<usize>, divisions: usize) -> Self {
        let middle = range.start.midpoint(range.end);
        let halves = [range.start..middle, middle..range.end]
            .into_iter()
            .filter(|_| divisions > 0 && range.len() >= LEAST_DIVIDED);
        Self {
            halves: halves.map(|half| Self::over(half, divisions - 1)).collect(),
            range,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn push(&mut self, star: Star, pairs: &[u32]) {
        let (least, most) = pairs.iter().fold((u32::MAX, 0), |(least, most), &pair| {
            (least.min(pair), most.max(pair))
        });
        let mut pool = self;
        while let Some(half) = (pool.halves.iter())
            .position(|half| half.range.start <= least as usize && (most as usize) < half.range.end)
        {
            pool = &mut pool.halves[half];
        }
        match *pairs {
            [a, b, c] => pool.triangles.push(([a, b, c], star.y)),
            _ => {
                pool.stars.push(star);
                pool.pairs.extend(pairs);
            }
        }
    }

    /// The number of triangles, and that of all the stars' pairs.
    pub(super) fn size(&self) -> [usize; 2] {
        let own = [
            self.triangles.len(),
            3 * self.triangles.len() + self.pairs.len(),
        ];
        self.halves
            .iter()
            .map(Self::size)
            .fold(own, |all, half| [all[0] + half[0], all[1] + half[1]])
    }

    pub(super) fn visit(&self, visit: &mut impl FnMut(Star, &[u32])) {
        self.halves.iter().for_each(|half| half.visit(visit));
        self.visit_own(visit);
    }

    #[inline(always)]
    fn visit_own(&self, mut visit: impl FnMut(Star, &[u32])) {
        for &(ref pairs, y) in &self.triangles {
            visit(
                Star {
                    y,
                    ..Star::TRIANGLE
                },
                pairs,
            );
        }
        let mut rest = &self.pairs[..];
        for &star in &self.stars {
            visit(
                star,
                rest.split_off(..star.pairs())
                    .expect("each star has its pairs"),
            );
        }
    }

    /// Lets `visit` change the `values` of each star's pairs, which it finds at their numbers less the offset.
    pub(super) fn scatter<T: Send>(
        &self,
        values: &mut [T],
        visit: &(impl Fn(Star, &[u32], &mut [T], usize) + Sync),
    ) {
        if let [low, high] = &self.halves[..] {
            let (first, second) = values.split_at_mut(low.range.len());
            rayon::join(|| low.scatter(first, visit), || high.scatter(second, visit));
        }
        self.visit_own(|star, pairs| visit(star, pairs, values, self.range.start));
    }

    pub(super) fn sweep(&mut self, cells: &mut [Cell], x: &mut [f32]) {
        if let [low, high] = &mut self.halves[..] {
            let (cells, x) = (
                cells.split_at_mut(low.range.len()),
                x.split_at_mut(low.range.len()),
            );
            rayon::join(|| low.sweep(cells.0, x.0), || high.sweep(cells.1, x.1));
        } else {
            for (cell, x) in zip(&mut *cells, x) {
                let new = clip(cell[0]);
                (cell[0], *x) = (cell[0] + new - *x, new);
            }
        }
        let (start, mut rest) = (self.range.start, &self.pairs[..]);
        for ([a, b, c], y) in &mut self.triangles {
            let (a, b, c) = (
                *a as usize - start,
                *b as usize - start,
                *c as usize - start,
            );
            let ([u, s], [v, t], [w, r]) = (cells[a], cells[b], cells[c]);
            let change = (clip(u) + clip(v) - (clip(w) + 1.0)) * (s + t + r).recip();
            let change = if change > -*y { change } else { -*y };
            *y += change;
            (cells[a][0], cells[b][0], cells[c][0]) =
                (u - change * s, v - change * t, w + change * r);
        }
        for star in &mut self.stars {
            let pairs = rest
                .split_off(..star.pairs())
                .expect("each star has its pairs");
            let (across, within) = pairs.split_at(star.across());
            let sums = |pairs: &[u32]| {
                let cells = pairs.iter().map(|&pair| cells[pair as usize - start]);
                cells.fold([0.0; 2], |[x, steps], [u, step]| {
                    [x + clip(u), steps + step]
                })
            };
            let ([gained, s], [lost, t]) = (sums(across), sums(within));
            let change = ((gained - lost - f32::from(star.centres)) / (s + t)).max(-star.y);
            star.y += change;
            for (pairs, change) in [(across, -change), (within, change)]
                .into_iter()
                .filter(|_| change != 0.0)
            {
                for &pair in pairs {
                    let cell = &mut cells[pair as usize - start];
                    cell[0] += change * cell[1];
                }
            }
        }
    }
}
