//! Sums of hinges w·max(0, t), where t = λ − ‖x − y‖², as y ranges over a box.
//!
//! Doubles appear in two places, each with its error covered: the ranges of t, and the slopes.
//! Every sum is taken about the middle of its box, so that far points cost it no digits.

use std::iter::zip;

use planted_model::Interval;

/// The least and greatest coordinate on each axis.
pub(super) type Sides = [[f64; 2]];

/// For each point, t lies between −fall and rise, and at the box's middle it is at most `middles`.
pub(super) struct Ranges {
    pub(super) falls: Vec<f64>,
    pub(super) rises: Vec<f64>,
    middles: Vec<f64>,
}

/// A box, and the ranges of some points in it.
pub(super) type InBox<'a> = (&'a Sides, &'a Ranges);

#[inline(always)]
fn middle(&[low, high]: &[f64; 2]) -> f64 {
    low.midpoint(high)
}

#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Points, column by column: w, λ, and then each coordinate.
pub(super) struct Columns {
    pub(super) count: usize,
    numbers: Vec<f64>,
    /// Each point's load for each unit of its weight; empty if that is 1 for all.
    pub(super) rates: Vec<f64>,
}

impl Columns {
    pub(super) const WEIGHT: usize = 0;
    const PRICE: usize = 1;
    const AXES: usize = 2;

    /// Each of `points` is a run of equal rows, which hold x, λ, w and perhaps a rate.
    pub(super) fn new(points: &[&[&[f64]]], axes: usize) -> Self {
        let column = |c: usize| points.iter().map(move |rows| rows[0][c]);
        let weight = |rows: &&[&[f64]]| {
            (Interval::count(rows.len()) * Interval::of(rows[0][axes + 1])).high()
        };
        let numbers =
            (points.iter().map(weight).chain(column(axes))).chain((0..axes).flat_map(column));
        Self {
            count: points.len(),
            numbers: numbers.collect(),
            rates: points
                .iter()
                .filter_map(|rows| rows[0].get(axes + 2))
                .copied()
                .collect(),
        }
    }

    /// For each point, how far t may fall below 0 in the box, and how far it may rise above. Either
    /// is negative if t cannot get there.
    #[inline(always)]
    pub(super) fn ranges(&self, sides: &Sides) -> Ranges {
        let [mut falls, mut rises, mut middles] = [(); 3].map(|()| vec![0.0; self.count]);
        for (axis, side @ &[low, high]) in sides.iter().enumerate() {
            let (squares, centre) = (zip(zip(&mut falls, &mut rises), &mut middles), middle(side));
            for (((fall, rise), middle), x) in zip(squares, self.get(Self::AXES + axis)) {
                let (far, near) = (
                    larger(x - low, high - x),
                    larger(larger(low - x, x - high), 0.0),
                );
                (*fall, *rise) = (*fall + far * far, *rise + near * near);
                *middle += (x - centre) * (x - centre);
            }
        }
        // Each result takes axes + 5 roundings of ε/2, of numbers up to the price plus the far square.
        let roundings = (sides.len() + 4) as f64;
        let squares = zip(zip(&mut falls, &mut rises), &mut middles);
        for (((fall, rise), middle), price) in zip(squares, self.get(Self::PRICE)) {
            let margin = roundings * (f64::EPSILON * (price.abs() + *fall) + f64::MIN_POSITIVE);
            *fall = *fall - price + margin;
            (*rise, *middle) = (price - *rise + margin, price - *middle + margin);
        }
        Ranges {
            falls,
            rises,
            middles,
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, column: usize) -> &[f64] {
        &self.numbers[column * self.count..][..self.count]
    }

    #[inline(always)]
    pub(super) fn only(&self, kept: &[usize]) -> Self {
        let mut numbers = Vec::with_capacity(self.numbers.len() / self.count * kept.len());
        for column in self.numbers.chunks(self.count) {
            numbers.extend(kept.iter().map(|&point| column[point]));
        }
        Self {
            count: kept.len(),
            numbers,
            rates: kept
                .iter()
                .map_while(|&point| self.rates.get(point))
                .copied()
                .collect(),
        }
    }

    /// At least what the shift ν adds to the t of a point, which is ν times its rate.
    #[inline(always)]
    pub(super) fn shift(&self, point: usize, nu: f64) -> f64 {
        let raised =
            |rate: &f64| (nu * rate).max(f64::MIN) + (nu * rate).abs().min(f64::MAX) * f64::EPSILON;
        self.rates.get(point).map_or(nu, raised)
    }
}

/// The concave function constant + 2·moments·d − weight·‖d‖², where d = y − origin.
#[derive(Clone)]
pub(super) struct Quadratic {
    pub(super) constant: Interval,
    /// For each axis, the origin's coordinate and the moment about it.
    moments: Vec<(f64, Interval)>,
    pub(super) weight: Interval,
    /// The load of the points that [`Self::plus_certain`] has added.
    pub(super) load: Interval,
}

impl Quadratic {
    pub(super) fn zero(axes: usize) -> Self {
        Self {
            constant: Interval::ZERO,
            moments: vec![(0.0, Interval::ZERO); axes],
            weight: Interval::ZERO,
            load: Interval::ZERO,
        }
    }

    /// [`Self::plus`], for `slopes` that are each a point's weight or 0.
    #[inline(always)]
    pub(super) fn plus_certain(&self, slopes: &[f64], points: &Columns, in_box: InBox) -> Self {
        let mut sum = self.plus(slopes, points, in_box);
        sum.load = match points.rates.is_empty() {
            true => sum.weight,
            false => self.load + Interval::sum_over(slopes, &points.rates, |w, rate| w * rate),
        };
        sum
    }

    /// Adds at least Σ a·t, for `slopes` a ≥ 0, and moves the origin to the middle of the box.
    #[inline(always)]
    fn plus(&self, slopes: &[f64], points: &Columns, (sides, ranges): InBox) -> Self {
        let mut sum = self.clone();
        for (axis, (side, (origin, moment))) in zip(sides, &mut sum.moments).enumerate() {
            let centre = middle(side);
            if centre != *origin && self.weight != Interval::ZERO {
                let step = Interval::of(centre) - Interval::of(*origin);
                let moved = *moment - self.weight * step;
                sum.constant += step * (*moment + moved);
                *moment = moved;
            }
            *origin = centre;
            let column = points.get(Columns::AXES + axis);
            *moment += Interval::sum_over(slopes, column, |a, x| a * (x - centre));
        }
        sum.weight += Interval::sum_over(slopes, slopes, |a, _| a);
        sum.constant += Interval::sum_over(slopes, &ranges.middles, |a, t| a * t);
        sum
    }

    /// Adds at least Σ w·max(0, t + s), where `shift(i)` is the s of point i.
    ///
    /// Where t + s lies between −fall and rise, its hinge is below the chord a·(t + s + fall), whose
    /// slope is a = w·rise/(rise + fall). A steeper one will do, so 8ε makes up for rounding.
    #[inline(always)]
    pub(super) fn plus_chords(
        &self,
        points: &Columns,
        (sides, ranges): InBox,
        shift: impl Fn(usize) -> f64,
    ) -> Self {
        let (mut slopes, mut lifts) = (points.get(Columns::WEIGHT).to_vec(), ranges.falls.clone());
        for (i, ((a, lift), &rise)) in zip(zip(&mut slopes, &mut lifts), &ranges.rises).enumerate()
        {
            // The chord is taken from t = −lift, which is exact, and is at most where t + s is 0.
            *lift = larger(*lift, shift(i));
            let (rise, fall) = (rise + shift(i), *lift - shift(i));
            *a *= if rise > 0.0 {
                rise / (rise + fall) + 8.0 * f64::EPSILON
            } else {
                0.0
            };
        }
        let mut sum = self.plus(&slopes, points, (sides, ranges));
        sum.constant += Interval::sum_over(&slopes, &lifts, |a, lift| a * lift);
        sum
    }

    /// A concave function lies below its tangent at any y. The best y is the mean, moved into the box.
    #[inline(always)]
    pub(super) fn greatest(&self, sides: &Sides) -> f64 {
        let mut total = self.constant;
        for (&(origin, moment), &[low, high]) in zip(&self.moments, sides) {
            let side = Interval::of(low).hull(Interval::of(high)) - Interval::of(origin);
            let mean = moment.high() / self.weight.high();
            let d = Interval::of(mean.max(side.low()).min(side.high()));
            let half_slope = moment - self.weight * d;
            let rise = half_slope * (side - d);
            total += d * (moment + half_slope) + rise + rise;
        }
        total.high()
    }
}

/// The best centre is the mean of the points that gain there, or else moving to that mean would
/// gain more. Whether no choice among `points` brings that mean up to some side of the box.
#[inline(always)]
pub(super) fn misses_its_mean(sides: &Sides, points: &Columns, certain: &Quadratic) -> bool {
    for (axis, (&[low, high], &(origin, moment))) in zip(sides, &certain.moments).enumerate() {
        for (side, inward) in [(low, 1.0), (high, -1.0)] {
            let offset = Interval::of(side) - Interval::of(origin);
            let lead = (moment - certain.weight * offset) * Interval::of(inward);
            if lead.high() < 0.0 {
                let (weights, column) = (
                    points.get(Columns::WEIGHT),
                    points.get(Columns::AXES + axis),
                );
                let pull =
                    Interval::sum_over(weights, column, |w, x| w * (inward * (x - side)).max(0.0));
                if (lead + pull).high() < 0.0 {
                    return true;
                }
            }
        }
    }
    false
}
