//! The search over boxes that bounds g(y) = Σ w·max(0, t), where t = λ − ‖x − y‖², over all y.
//!
//! Doubles appear in two places, each with its error covered: the ranges of t, and the slopes.

use std::iter::zip;
use std::sync::atomic::{AtomicI64, Ordering};

use planted_model::Interval;
use planted_model::bits::accelerated;
use rayon::prelude::*;

use crate::rejection::{Rejection, require};

/// The most times that a box is halved.
const MAX_DEPTH: usize = 600;
/// Boxes this deep are searched on the thread that has them.
const SHARED_DEPTH: usize = 24;

/// Says when a caller can wait no longer. The search then fails.
pub(super) type GiveUp<'a> = &'a (dyn Fn() -> bool + Sync);

/// The least and greatest coordinate on each axis.
type Sides = Vec<[f64; 2]>;

/// Confirms that g ≤ `mu`, in at most `boxes` boxes. Each row of `rows` is x and then λ.
pub(super) fn no_centre_gains_more(
    rows: &[f64],
    axes: usize,
    mu: f64,
    boxes: u32,
    give_up: GiveUp,
) -> Result<(), Rejection> {
    require(
        rows.iter().all(|x| x.abs() < 1e250),
        "a price or a point is too large",
    )?;
    let mut rows = Vec::from_iter(rows.chunks(axes + 1));
    rows.par_sort_unstable_by(|a, b| a.partial_cmp(b).expect("they are finite"));
    let equal = Vec::from_iter(rows.chunk_by(|a, b| a == b));
    let column = |c: usize| equal.iter().map(move |rows| rows[0][c]);
    let range = |c| {
        column(c)
            .map(Interval::of)
            .reduce(Interval::hull)
            .unwrap_or(Interval::ZERO)
    };
    let sides: Sides = (0..axes)
        .map(|axis| [range(axis).low(), range(axis).high()])
        .collect();

    let weights = equal.iter().map(|rows| rows.len() as f64);
    let constants = equal.iter().map(|rows| {
        let squares: Interval = rows[0][..axes]
            .iter()
            .map(|&x| Interval::of(x).square())
            .sum();
        (Interval::of(rows[0][axes]) - squares).high()
    });
    let numbers = weights
        .chain(column(axes))
        .chain(constants)
        .chain((0..axes).flat_map(column));
    let points = Columns {
        count: equal.len(),
        numbers: numbers.collect(),
    };

    // A range of t takes axes + 4 roundings, of numbers up to a price plus the squared diagonal.
    let diagonal: Interval = (0..axes)
        .map(|axis| (range(axis) - range(axis)).square())
        .sum();
    let each = Interval::of(f64::EPSILON) * (range(axes).abs() + diagonal)
        + Interval::of(f64::MIN_POSITIVE);
    let margin = (Interval::count(axes + 4) * each).high();
    require(margin < 1e250, "a price or a point is too large")?;
    let search = Search {
        give_up,
        mu,
        margin,
        boxes_left: i64::from(boxes).into(),
    };
    search.close(sides, &points, &Quadratic::zero(axes), 0)
}

/// Points, column by column: w, λ, at least λ − ‖x‖², and then each coordinate.
struct Columns {
    count: usize,
    numbers: Vec<f64>,
}

impl Columns {
    const WEIGHT: usize = 0;
    const PRICE: usize = 1;
    const CONSTANT: usize = 2;
    const AXES: usize = 3;

    #[inline(always)]
    fn get(&self, column: usize) -> &[f64] {
        &self.numbers[column * self.count..][..self.count]
    }

    #[inline(always)]
    fn only(&self, kept: &[usize]) -> Self {
        let mut numbers = Vec::with_capacity(self.numbers.len() / self.count * kept.len());
        for column in self.numbers.chunks(self.count) {
            numbers.extend(kept.iter().map(|&point| column[point]));
        }
        Self {
            count: kept.len(),
            numbers,
        }
    }
}

/// The concave function constant + 2·moments·y − weight·‖y‖².
#[derive(Clone)]
struct Quadratic {
    constant: Interval,
    moments: Vec<Interval>,
    weight: Interval,
}

impl Quadratic {
    fn zero(axes: usize) -> Self {
        Self {
            constant: Interval::ZERO,
            moments: vec![Interval::ZERO; axes],
            weight: Interval::ZERO,
        }
    }

    /// Adds at least Σ a·t, for `slopes` a ≥ 0.
    #[inline(always)]
    fn plus(&self, slopes: &[f64], points: &Columns) -> Self {
        let mut sum = self.clone();
        sum.weight += Interval::sum_over(slopes, slopes, |a, _| a);
        sum.constant += Interval::sum_over(slopes, points.get(Columns::CONSTANT), |a, b| a * b);
        for (axis, moment) in sum.moments.iter_mut().enumerate() {
            *moment += Interval::sum_over(slopes, points.get(Columns::AXES + axis), |a, x| a * x);
        }
        sum
    }

    /// A concave function lies below its tangent at any y. The best y is the mean, moved into the box.
    #[inline(always)]
    fn greatest(&self, sides: &Sides) -> f64 {
        let mut total = self.constant;
        for (&moment, &[low, high]) in zip(&self.moments, sides) {
            let y = Interval::of((moment.high() / self.weight.high()).max(low).min(high));
            let half_slope = moment - self.weight * y;
            let rise = half_slope * (Interval::of(low).hull(Interval::of(high)) - y);
            total += y * (moment + half_slope) + rise + rise;
        }
        total.high()
    }
}

struct Search<'a> {
    give_up: GiveUp<'a>,
    mu: f64,
    /// More than the error of any range of t.
    margin: f64,
    boxes_left: AtomicI64,
}

/// What one look at a box shows.
enum Look {
    Closed,
    Open,
    /// Open, with fewer points to go on with, and the sum over those that gain in all of it.
    Narrowed(Columns, Quadratic),
}

impl Search<'_> {
    /// Shows that the best centre is not in the box, or gains at most μ. Inside the box, g is
    /// `certain` plus the hinges of `points`.
    fn close(
        &self,
        sides: Sides,
        points: &Columns,
        certain: &Quadratic,
        depth: usize,
    ) -> Result<(), Rejection> {
        if depth > MAX_DEPTH || (depth.is_multiple_of(4) && (self.give_up)()) {
            self.boxes_left.store(0, Ordering::Relaxed);
        }
        let in_budget = self.boxes_left.fetch_sub(1, Ordering::Relaxed) > 0;
        require(
            in_budget,
            "a centre may gain more than μ: the search passes its budget",
        )?;
        let look = accelerated(
            #[inline(always)]
            || self.look(&sides, points, certain),
        );
        let (points, certain) = match &look {
            Look::Closed => return Ok(()),
            Look::Open => (points, certain),
            Look::Narrowed(points, certain) => (points, certain),
        };
        let width = |axis: &usize| sides[*axis][1] - sides[*axis][0];
        let axis = (0..sides.len())
            .rev()
            .max_by(|a, b| width(a).total_cmp(&width(b)))
            .expect("there is an axis");
        let middle = sides[axis][0].midpoint(sides[axis][1]);
        let (mut below, mut above) = (sides.clone(), sides);
        (below[axis][1], above[axis][0]) = (middle, middle);
        let close = |half| self.close(half, points, certain, depth + 1);
        if depth >= SHARED_DEPTH {
            return close(below).and_then(|()| close(above));
        }
        let (below, above) = rayon::join(|| close(below), || close(above));
        below.and(above)
    }

    /// Where t lies between −fall and rise, w·max(0, t) is below its chord a·(t + fall), whose slope
    /// is a = w·rise/(rise + fall). A steeper one will do, so 4ε makes up for rounding.
    #[inline(always)]
    fn look(&self, sides: &Sides, points: &Columns, certain: &Quadratic) -> Look {
        let ([falls, rises], weights) = (self.ranges(sides, points), points.get(Columns::WEIGHT));
        let mut slopes = weights.to_vec();
        for (a, (&fall, &rise)) in zip(&mut slopes, zip(&falls, &rises)) {
            *a *= if rise > 0.0 {
                rise / (rise + fall) + 4.0 * f64::EPSILON
            } else {
                0.0
            };
        }
        let mut chords = certain.plus(&slopes, points);
        chords.constant += Interval::sum_over(&slopes, &falls, |a, fall| a * fall);
        if chords.greatest(sides) <= self.mu {
            return Look::Closed;
        }
        let (mut undecided, mut count) = (vec![0; points.count], 0);
        for (point, (&fall, &rise)) in zip(&falls, &rises).enumerate() {
            undecided[count] = point;
            count += usize::from((fall > 0.0) & (rise > 0.0));
        }
        // Going on with the same points until a quarter are decided keeps the memory within 4n.
        if 4 * count >= 3 * points.count {
            return if misses_its_mean(sides, points, certain) {
                Look::Closed
            } else {
                Look::Open
            };
        }
        for (a, (&w, &fall)) in zip(&mut slopes, zip(weights, &falls)) {
            *a = if fall > 0.0 { 0.0 } else { w };
        }
        let (certain, points) = (
            certain.plus(&slopes, points),
            points.only(&undecided[..count]),
        );
        if misses_its_mean(sides, &points, &certain) {
            Look::Closed
        } else {
            Look::Narrowed(points, certain)
        }
    }

    /// For each point, how far t may fall below 0 in the box, and how far it may rise above.
    #[inline(always)]
    fn ranges(&self, sides: &Sides, points: &Columns) -> [Vec<f64>; 2] {
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let prices = points.get(Columns::PRICE);
        let mut falls = Vec::from_iter(prices.iter().map(|price| self.margin - price));
        let mut rises = Vec::from_iter(prices.iter().map(|price| self.margin + price));
        for (axis, &[low, high]) in sides.iter().enumerate() {
            for ((fall, rise), x) in zip(
                zip(&mut falls, &mut rises),
                points.get(Columns::AXES + axis),
            ) {
                let (far, near) = (
                    larger(x - low, high - x),
                    larger(larger(low - x, x - high), 0.0),
                );
                (*fall, *rise) = (*fall + far * far, *rise - near * near);
            }
        }
        for range in [&mut falls, &mut rises] {
            range.iter_mut().for_each(|end| *end = larger(*end, 0.0));
        }
        [falls, rises]
    }
}

/// The best centre is the mean of the points that gain there, or else moving to that mean would
/// gain more. Whether no choice among `points` brings that mean up to some side of the box.
#[inline(always)]
fn misses_its_mean(sides: &Sides, points: &Columns, certain: &Quadratic) -> bool {
    for (axis, (&[low, high], &moment)) in zip(sides, &certain.moments).enumerate() {
        for (side, inward) in [(low, 1.0), (high, -1.0)] {
            let lead = (moment - certain.weight * Interval::of(side)) * Interval::of(inward);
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
