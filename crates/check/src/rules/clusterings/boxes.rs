//! The search over boxes that bounds what a group can gain at any centre y: Σ w·t over its points,
//! where t = λ − ‖x − y‖².
//!
//! Without constraints that is at most Σ w·max(0, t) over all points. A group whose load Σ w·r is from a to b
//! gains at most the same with t + νr for t, less the smaller of νa and νb, for any ν. And one that
//! cannot hold both of two points gains at most π ≥ 0 more than if each had π less to give.

use std::iter::zip;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use planted_model::bits::accelerated;
use planted_model::{Interval, float_mode};
use rayon::prelude::*;

use super::hinges::{Columns, Quadratic, Ranges, Sides, misses_its_mean};
use super::zones::Tolls;
use crate::budget::Meter;
use crate::rejection::{Rejection, require};

/// The most times that a box is halved.
const MAX_DEPTH: usize = 600;
/// Boxes this deep are searched on the thread that has them.
const SHARED_DEPTH: usize = 24;

/// Is shown some of the boxes, and says if one is not worth searching. The search then fails.
pub(super) type GiveUp<'a> = &'a (dyn Fn(&[[f64; 2]]) -> bool + Sync);

/// Priced points, and the groups that they may form.
pub(super) struct PricingProblem<'a> {
    /// Each row is x, λ and w, and then the rate r unless all are 1.
    pub(super) rows: &'a [f64],
    pub(super) width: usize,
    pub(super) axes: usize,
    /// Pairs of rows that no group holds.
    pub(super) apart: &'a [[usize; 2]],
    /// The least and the greatest load of a group.
    pub(super) sizes: Option<[f64; 2]>,
    /// The centres to search, if not all.
    pub(super) cell: Option<Cell<'a>>,
    pub(super) tolls: &'a Tolls,
    /// How far a point can be from its row, and so a mean from the rows' box.
    pub(super) error: f64,
}

/// The means of groups that are no nearer to any other of some centres than to their own.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) centres: &'a [Vec<f64>],
    pub(super) own: usize,
}

impl Cell<'_> {
    fn misses(&self, sides: &Sides) -> bool {
        let excess = |((&own, &other), &[low, high]): ((&f64, &f64), &[f64; 2])| {
            let (own, other, y) = (
                Interval::of(own),
                Interval::of(other),
                Interval::of(low).hull(Interval::of(high)),
            );
            (own - other) * (y - own + (y - other))
        };
        let is_nearer = |other: &Vec<f64>| {
            zip(zip(&self.centres[self.own], other), sides)
                .map(excess)
                .sum::<Interval>()
                .high()
                < 0.0
        };
        self.centres.iter().any(is_nearer)
    }
}

/// Confirms that no group gains more than `mu` and its tolls, in at most `boxes` boxes.
pub(super) fn no_group_gains_more<'a>(
    problem: &PricingProblem<'a>,
    mu: f64,
    boxes: u32,
    give_up: GiveUp,
    meter: &Meter,
) -> Result<(), Rejection> {
    let &PricingProblem {
        axes,
        width,
        sizes,
        cell,
        tolls,
        ..
    } = problem;
    require(
        problem.rows.iter().all(|x| x.abs() < 1e250),
        "a price or a point is too large",
    )?;
    let row = |i: usize| &problem.rows[i * width..][..width];
    let apart = || problem.apart.iter().filter(|[i, j]| i != j);
    let mut linked = Vec::from_iter(apart().flatten().copied());
    linked.sort_unstable();
    linked.dedup();
    // A group may then not be moved to the centre that suits its rows best.
    let is_placed = cell.is_some() || tolls.len() > 0;
    let may_gain = |row: &&[f64]| row[axes] > 0.0 || sizes.is_some() || is_placed;
    let free = (0..problem.rows.len() / width).filter(|i| linked.binary_search(i).is_err());
    let mut free = Vec::from_iter(free.map(row).filter(may_gain));
    let bits = |row: &'a [f64]| row.iter().map(|x| x.to_bits());
    free.par_sort_unstable_by(|a, b| bits(a).cmp(bits(b)));
    let linked_rows = Vec::from_iter(linked.iter().map(|&i| row(i)));

    let range = |c: usize| {
        let numbers = free
            .iter()
            .chain(&linked_rows)
            .map(|row| Interval::of(row[c]));
        let error = Interval::of(if is_placed { problem.error } else { 0.0 });
        numbers.reduce(Interval::hull).unwrap_or(Interval::ZERO) + error.hull(-error)
    };
    let ranges = Vec::from_iter((0..axes).map(range));
    let width = |x: &Interval| Interval::of(x.high()) - Interval::of(x.low());
    let diagonal: Interval = ranges.iter().map(|x| width(x).square()).sum();
    require(diagonal.high() < 1e250, "a price or a point is too large")?;
    let search = BoxSearch {
        give_up,
        meter,
        mu,
        most_boxes: boxes.into(),
        boxes: 0.into(),
        work: 0.into(),
        has_failed: false.into(),
        linked: Columns::new(&Vec::from_iter(linked_rows.chunks(1)), axes),
        apart: apart()
            .map(|pair| pair.map(|i| linked.partition_point(|&j| j < i)))
            .collect(),
        sizes,
        cell,
        tolls,
    };
    let reach = if sizes.is_some() { f64::MAX } else { 0.0 };
    search.close(
        ranges.iter().map(|x| [x.low(), x.high()]).collect(),
        &Columns::new(&Vec::from_iter(free.chunk_by(|a, b| a == b)), axes),
        (&Quadratic::zero(axes), [-reach, reach]),
        0,
    )
}

struct BoxSearch<'a> {
    give_up: GiveUp<'a>,
    meter: &'a Meter,
    mu: f64,
    most_boxes: u64,
    /// The boxes and the operations so far, on all threads.
    boxes: AtomicU64,
    work: AtomicU64,
    /// Whether some box cannot be closed, after which the others need no look.
    has_failed: AtomicBool,
    /// The points that are in a pair `apart`. Every box looks at all of them.
    linked: Columns,
    apart: Vec<[usize; 2]>,
    sizes: Option<[f64; 2]>,
    cell: Option<Cell<'a>>,
    tolls: &'a Tolls,
}

/// The least and the greatest ν that a box and the boxes inside it may choose.
type Window = [f64; 2];

/// What one look at a box shows.
enum Look {
    Closed,
    Open(Window),
    /// Open, with fewer points to go on with, and the sum over those that gain in all of it.
    Narrowed(Window, Columns, Quadratic),
}

impl BoxSearch<'_> {
    /// Shows that the best centre is not in the box, or gains at most μ. For every y in the box and
    /// ν in the window, the hinges of the free points sum to those of `points` and the t + ν of
    /// those in `certain`.
    fn close(
        &self,
        sides: Vec<[f64; 2]>,
        points: &Columns,
        (certain, window): (&Quadratic, Window),
        depth: usize,
    ) -> Result<(), Rejection> {
        if self.has_failed.load(Ordering::Relaxed) {
            // The box that failed gives its reason to the whole search.
            return Ok(());
        }
        self.count(sides.len(), points.count, depth)
            .inspect_err(|_| self.has_failed.store(true, Ordering::Relaxed))?;
        let look = accelerated(
            #[inline(always)]
            || self.look(&sides, points, certain, window),
        );
        let (window, points, certain) = match &look {
            Look::Closed => return Ok(()),
            Look::Open(window) => (*window, points, certain),
            Look::Narrowed(window, points, certain) => (*window, points, certain),
        };
        let goes_on = !depth.is_multiple_of(4) || !(self.give_up)(&sides);
        require(goes_on, "the search of a box was given up")?;
        let width = |axis: &usize| sides[*axis][1] - sides[*axis][0];
        let axis = (0..sides.len())
            .rev()
            .max_by(|a, b| width(a).total_cmp(&width(b)))
            .expect("there is an axis");
        let middle = sides[axis][0].midpoint(sides[axis][1]);
        let (mut below, mut above) = (sides.clone(), sides);
        (below[axis][1], above[axis][0]) = (middle, middle);
        let close = |half| self.close(half, points, (certain, window), depth + 1);
        if depth >= SHARED_DEPTH {
            return close(below).and(close(above));
        }
        let elsewhere = |half| float_mode::ieee(|| close(half));
        let (below, above) = rayon::join(|| elsewhere(below), || elsewhere(above));
        below.and(above)
    }

    /// Counts one more box, unless that passes a limit.
    fn count(&self, axes: usize, points: usize, depth: usize) -> Result<(), Rejection> {
        let too_deep = match self.apart.is_empty() {
            true => "a group may gain more than μ at some centre",
            false => {
                "a group may gain more than μ at some centre, as far as one π for each pair that \
                 is kept apart can show"
            }
        };
        require(depth <= MAX_DEPTH, too_deep)?;
        let is_within = self.boxes.fetch_add(1, Ordering::Relaxed) < self.most_boxes;
        require(
            is_within,
            "the search for centres takes more boxes than its step says",
        )?;
        let rows = points
            + self.linked.count
            + self.apart.len()
            + 4 * self.tolls.len()
            + self.cell.map_or(0, |cell| 4 * cell.centres.len());
        let work = (300 + (axes + 2) * (40 + 2 * rows)) as u64;
        let before = self.work.fetch_add(work, Ordering::Relaxed);
        self.meter
            .allow((before + work) as f64 * self.cell.map_or(1, |cell| cell.centres.len()) as f64)
    }

    #[inline(always)]
    fn look(&self, sides: &Sides, points: &Columns, certain: &Quadratic, window: Window) -> Look {
        if self.cell.is_some_and(|cell| cell.misses(sides)) {
            return Look::Closed;
        }
        let ranges = points.ranges(sides);
        let is_plain = self.sizes.is_none() && self.apart.is_empty();
        let (chords, window @ [least, most]) = match is_plain {
            true => (
                certain.plus_chords(points, (sides, &ranges), |_| 0.0),
                window,
            ),
            false => self.constrained_chords(sides, (points, &ranges), certain, window),
        };
        let (allowed, is_crossed) = self.tolls.within(sides, self.mu);
        if chords.greatest(sides) <= allowed {
            return Look::Closed;
        }
        // The best centre may lie on the border of a cell or a zone, and so be no mean.
        let is_plain = is_plain && self.cell.is_none() && !is_crossed;
        let may_fall = |point: usize, fall: f64| fall > -points.shift(point, -least);
        let (mut undecided, mut count) = (vec![0; points.count], 0);
        for (point, (&fall, &rise)) in zip(&ranges.falls, &ranges.rises).enumerate() {
            undecided[count] = point;
            count += usize::from(may_fall(point, fall) & (rise > -points.shift(point, most)));
        }
        // Going on with the same points until a quarter are decided keeps the memory within 4n.
        if 4 * count >= 3 * points.count {
            return match is_plain && misses_its_mean(sides, points, certain) {
                true => Look::Closed,
                false => Look::Open(window),
            };
        }
        let weights = zip(points.get(Columns::WEIGHT), &ranges.falls).enumerate();
        let slopes =
            Vec::from_iter(weights.map(|(i, (&w, &fall))| if may_fall(i, fall) { 0.0 } else { w }));
        let (certain, points) = (
            certain.plus_certain(&slopes, points, (sides, &ranges)),
            points.only(&undecided[..count]),
        );
        match is_plain && misses_its_mean(sides, &points, &certain) {
            true => Look::Closed,
            false => Look::Narrowed(window, points, certain),
        }
    }

    /// A bound on a group's gain in the box, with the ν and the π that suit the middles of the
    /// ranges. Also narrows the window. Any such choices are valid.
    fn constrained_chords(
        &self,
        sides: &Sides,
        (points, ranges): (&Columns, &Ranges),
        certain: &Quadratic,
        [least, most]: Window,
    ) -> (Quadratic, Window) {
        let linked = self.linked.ranges(sides);
        let weights = self.linked.get(Columns::WEIGHT);
        let shift_at = |share: f64| {
            let falls = ranges.falls.iter().chain(&linked.falls);
            let gains = zip(ranges.rises.iter().chain(&linked.rises), falls)
                .map(|(rise, fall)| share * rise - (1.0 - share) * fall);
            let weighted = zip(
                gains,
                points.get(Columns::WEIGHT).iter().chain(weights).copied(),
            );
            let mut rates = points.rates.iter().chain(&self.linked.rates);
            let by_load = weighted.map(|(gain, w)| {
                rates
                    .next()
                    .map_or((gain, w), |r| (gain / r.max(1e-100), w * r))
            });
            let shift = |sizes| best_shift(by_load.collect(), certain.load.estimate(), sizes);
            self.sizes.map_or(0.0, shift).max(least).min(most)
        };
        let nu = shift_at(0.5);
        let mut chords = certain.plus_chords(points, (sides, ranges), |i| points.shift(i, nu));
        let [a, b] = self.sizes.unwrap_or_default().map(Interval::of);
        chords.constant += Interval::of(nu) * (certain.load - if nu > 0.0 { a } else { b });

        let mut shifts =
            Vec::from_iter((0..self.linked.count).map(|i| Interval::of(self.linked.shift(i, nu))));
        for pair in &self.apart {
            let middle = |i: usize| (linked.rises[i] - linked.falls[i]) / 2.0 + shifts[i].high();
            let [first, second] = pair.map(|i| weights[i] * middle(i));
            let pi = Interval::of(first.min(second)).positive_part();
            pair.iter()
                .for_each(|&i| shifts[i] += -pi / Interval::of(weights[i]));
            chords.constant += pi;
        }
        (
            chords.plus_chords(&self.linked, (sides, &linked), |i| shifts[i].high()),
            [shift_at(1.0).min(nu), shift_at(0.0).max(nu)],
        )
    }
}

/// The ν nearest to 0 at which `certain` and the loads of the gains above −ν sum to within `sizes`.
fn best_shift(mut gains: Vec<(f64, f64)>, certain: f64, [least, most]: [f64; 2]) -> f64 {
    let gaining = gains.iter().filter(|gain| gain.0 > 0.0);
    let present = certain + gaining.map(|gain| gain.1).sum::<f64>();
    let mut lack = present.max(least).min(most) - certain;
    if lack == present - certain {
        return 0.0;
    }
    gains.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let last = gains.iter().find(|gain| {
        lack -= gain.1;
        lack < 0.5
    });
    last.or(gains.last()).map_or(0.0, |gain| -gain.0)
}
