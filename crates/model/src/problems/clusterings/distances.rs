//! Squared distances, from coordinates or from a matrix.

use std::iter::zip;

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::entries::{MAX_ENTRY, Table, check_entries, check_matrix, check_range};
use super::options::Metric;
use crate::float_mode::ieee;
use crate::{Input, Interval, ProblemError};

/// A weight that is not 0 lies in here, so that its products with squares neither overflow nor vanish.
const WEIGHTS: std::ops::RangeInclusive<f64> = 1e-30..=1e30;
/// The origin is the median of at most this many points.
const ORIGIN_SAMPLE: usize = 15;

/// The distances between items, evaluated on demand.
#[derive(Debug)]
pub struct Distances<'a> {
    /// Coordinates in contiguous rows, or the distances themselves.
    table: Table<'a>,
    /// What each coordinate is multiplied by; `None` for a matrix of distances.
    scales: Option<Vec<f64>>,
    /// A point among the bulk of the others, which a few wild ones do not move.
    origin: Vec<f64>,
    /// The scales are rounded. The square of each exact one is its own times a number in here.
    pub(crate) correction: Interval,
    is_standardized: bool,
    weights: Option<&'a [f64]>,
}

impl<'a> Distances<'a> {
    /// The Euclidean distances of points, with each coordinate divided by its standard deviation
    /// if `standardize` is set, or those in a distance matrix.
    pub fn new(input: Input<'a>, standardize: bool) -> Result<Self, ProblemError> {
        Self::with_metric(input, standardize, Metric::Euclidean)
    }

    /// As [`Self::new`], in any metric.
    pub fn with_metric(
        input: Input<'a>,
        standardize: bool,
        metric: Metric,
    ) -> Result<Self, ProblemError> {
        let refuse = |reason| Err(ProblemError::Mismatch(reason));
        let (points, weights) = match input {
            Input::Points(points) => (points, None),
            Input::WeightedPoints(points, weights) => (points, Some(weights)),
            Input::Distances(_) if standardize || metric != Metric::Euclidean => {
                return refuse("only points can be standardized or given a metric");
            }
            Input::Distances(matrix) => return Self::of_matrix(matrix),
            Input::Graph(_)
            | Input::Bipartite(_)
            | Input::Similarity(_)
            | Input::Network(_)
            | Input::Digraph(_)
            | Input::Image(_) => {
                return refuse("clustering needs points, distances or similarities");
            }
        };
        check_range(points)?;
        check_weights(weights, points.nrows())?;
        let table = match metric {
            Metric::Cosine if standardize => {
                return refuse("the cosine metric does not go with standardized columns");
            }
            Metric::Cosine => directions(points)?.into(),
            Metric::Manhattan | Metric::Haversine | Metric::Gower => {
                return refuse("only k-medoids takes the Manhattan, haversine and Gower metrics");
            }
            Metric::Euclidean if points.is_standard_layout() => points.into(),
            Metric::Euclidean => points.as_standard_layout().into_owned().into(),
        };
        let mut this = Self {
            table,
            scales: None,
            origin: Vec::new(),
            correction: Interval::ONE,
            is_standardized: standardize,
            weights,
        };
        this.find_scales()?;
        Ok(this)
    }

    fn of_matrix(matrix: ArrayView2<'a, f64>) -> Result<Self, ProblemError> {
        check_matrix(matrix)?;
        check_entries(matrix, "is a negative distance", |_, _, d| d < 0.0)?;
        check_entries(
            matrix,
            "is an item's distance from itself, but not 0",
            |i, j, d| i == j && d != 0.0,
        )?;
        check_spread(matrix.fold(0.0, |most, &d| d.max(most)))?;
        Ok(Self {
            table: matrix.into(),
            scales: None,
            origin: Vec::new(),
            correction: Interval::ONE,
            is_standardized: false,
            weights: None,
        })
    }

    fn find_scales(&mut self) -> Result<(), ProblemError> {
        let counted = Vec::from_iter((0..self.items()).filter(|&i| self.weight(i) > 0.0));
        let mut spreads = vec![0.0_f64; self.table.ncols()];
        for &i in &counted {
            let pairs = zip(self.point(i), self.point(counted[0]));
            zip(&mut spreads, pairs)
                .for_each(|(spread, (x, x0))| *spread = spread.max((x - x0).abs()));
        }
        check_spread(spreads.iter().copied().fold(0.0, f64::max))?;
        let mut scales = vec![1.0; spreads.len()];
        if self.is_standardized && !counted.is_empty() {
            let (scatters, mass) = (self.scatters(&counted), self.mass(&counted));
            for column in (0..spreads.len()).filter(|&column| spreads[column] > 0.0) {
                check_spread(spreads[column])?;
                let precision = mass / scatters[column];
                scales[column] = precision.estimate().sqrt();
                let correction = precision / Interval::of(scales[column]).square();
                self.correction = self.correction.hull(correction);
            }
        }
        let median = |column: usize| {
            let sample = counted.iter().step_by(1 + counted.len() / ORIGIN_SAMPLE);
            let mut values = Vec::from_iter(sample.map(|&i| self.point(i)[column]));
            values.sort_unstable_by(f64::total_cmp);
            values.get(values.len() / 2).copied().unwrap_or(0.0)
        };
        self.origin = (0..scales.len()).map(median).collect();
        self.scales = Some(scales);
        Ok(())
    }

    /// The points before any standardization, or the matrix of distances.
    pub fn table(&self) -> ArrayView2<'_, f64> {
        self.table.view()
    }

    /// These `rows` of points that have no weights, at the same distances.
    pub(super) fn select(&self, rows: &[usize]) -> Distances<'static> {
        Distances {
            table: self.table.select(Axis(0), rows).into(),
            scales: self.scales.clone(),
            origin: self.origin.clone(),
            correction: self.correction,
            is_standardized: self.is_standardized,
            weights: None,
        }
    }

    /// What each coordinate is multiplied by, if the points are standardized.
    pub fn standardizing_scales(&self) -> Option<&[f64]> {
        self.scales.as_deref().filter(|_| self.is_standardized)
    }

    /// Whether the points have weights of their own.
    #[inline(always)]
    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// The weight of a point, which is 1 unless they have their own.
    #[inline(always)]
    pub fn weight(&self, i: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[i])
    }

    /// The total weight of some points.
    pub fn mass(&self, members: &[usize]) -> Interval {
        match self.weights {
            Some(weights) => members.iter().map(|&i| Interval::of(weights[i])).sum(),
            None => Interval::count(members.len()),
        }
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.table.nrows()
    }

    /// The number of coordinates, unless the distances come from a matrix.
    pub fn dimension(&self) -> Option<usize> {
        self.scales.as_ref().map(Vec::len)
    }

    #[inline(always)]
    fn point(&self, i: usize) -> &[f64] {
        let all = self.table.as_slice().expect("coordinates are contiguous");
        &all[i * self.table.ncols()..][..self.table.ncols()]
    }

    /// The squared distance of two items.
    #[inline(always)]
    pub fn squared(&self, i: usize, j: usize) -> Interval {
        let Some(scales) = &self.scales else {
            return Interval::of(self.table[[i, j]]).square();
        };
        Interval::squared_distance(self.point(i), self.point(j), scales) * self.correction
    }

    /// The scaled coordinates of point `i`, from an origin among the bulk of the points.
    pub fn coordinates(&self, i: usize) -> impl Iterator<Item = Interval> {
        let columns = zip(
            zip(self.point(i), &self.origin),
            self.scales.iter().flatten(),
        );
        // The correction's root lies between it and 1, so in the same interval.
        columns.map(|((&x, &origin), &scale)| {
            (Interval::of(x) - Interval::of(origin)) * Interval::of(scale) * self.correction
        })
    }

    /// The sum of the squares of those coordinates, rounded.
    pub fn remoteness(&self, i: usize) -> f64 {
        let offsets = zip(self.point(i), &self.origin).map(|(x, origin)| x - origin);
        let scales = self.scales.iter().flatten();
        zip(offsets, scales)
            .map(|(x, scale)| (x * scale).powi(2))
            .sum()
    }

    /// The scaled points `members` less their rounded mean, times the roots of their weights, in
    /// doubles. Also returns an interval that holds the ratio of every exact product of two such entries to that of the doubles.
    pub fn offsets(&self, members: &[usize]) -> (Array2<f64>, Interval) {
        let (centre, scales) = (
            self.mean(members),
            self.scales.as_deref().unwrap_or_default(),
        );
        let entry = |(place, column): (usize, usize)| {
            let item = members[place];
            (self.point(item)[column] - centre[column]) * scales[column] * self.weight(item).sqrt()
        };
        // Each of the two entries is rounded at most four times.
        let ratio = Interval::of_rounded_sums([1.0; 2], 8) * self.correction;
        (
            Array2::from_shape_fn((members.len(), scales.len()), entry),
            ratio,
        )
    }

    /// The [`Self::coordinates`] of `members`, rounded; no columns for a distance matrix.
    pub fn scaled(&self, members: &[usize]) -> Array2<f64> {
        let scales = self.scales.as_deref().unwrap_or_default();
        let mut points = Vec::with_capacity(members.len() * scales.len());
        for &i in members.iter().filter(|_| !scales.is_empty()) {
            let columns = zip(zip(self.point(i), &self.origin), scales);
            points.extend(columns.map(|((x, origin), scale)| (x - origin) * scale));
        }
        Array2::from_shape_vec((members.len(), scales.len()), points).expect("each row is whole")
    }

    /// The scaled coordinates of `members` about their mean.
    pub fn centred(&self, members: &[usize]) -> Array2<f64> {
        let mut points = self.scaled(members);
        points -= &(points.sum_axis(Axis(0)) / members.len() as f64);
        points
    }

    /// The weighted sum of the squared distances of points to the means of their non-empty `groups`.
    pub fn sum_of_squares(&self, groups: &[Vec<usize>]) -> Interval {
        let of_group = |group: &Vec<usize>| {
            let columns = zip(self.scatters(group), self.scales.iter().flatten());
            let scaled = columns
                .map(|(scatter, &scale)| scatter * Interval::of(scale) * Interval::of(scale));
            scaled.sum()
        };
        let per_task = 20_000 * groups.len() / (1 + self.table.len());
        let tasks = groups.par_iter().with_min_len(per_task);
        let sums: Vec<Interval> = tasks.map(|group| ieee(|| of_group(group))).collect();
        (sums.into_iter().sum::<Interval>() * self.correction).positive_part()
    }

    /// For each column, Σw(x − mean)² over `members` of total weight m, unscaled.
    ///
    /// That is Σw(x − c)² − (Σw(x − c))²/m for any c. A c near the mean keeps the two from cancelling.
    fn scatters(&self, members: &[usize]) -> Vec<Interval> {
        let (centre, m) = (self.mean(members), self.mass(members));
        let mut sums = vec![[Interval::ZERO; 2]; centre.len()];
        for &i in members {
            let weighted = |x| {
                self.weights
                    .map_or(x, |weights| x * Interval::of(weights[i]))
            };
            for ([offsets, squares], (&x, &c)) in zip(&mut sums, zip(self.point(i), &centre)) {
                let offset = Interval::of(x) - Interval::of(c);
                *offsets += weighted(offset);
                *squares += weighted(offset.square());
            }
        }
        let scatter = |[offsets, squares]: [Interval; 2]| squares - offsets.square() / m;
        sums.into_iter().map(scatter).collect()
    }

    /// The weighted mean of one or more points, rounded, before any standardization.
    pub fn mean(&self, members: &[usize]) -> Vec<f64> {
        let (first, m) = (self.point(members[0]), self.mass(members).estimate());
        // Differences from one point, so that a large offset costs no digits.
        let mut mean = vec![0.0; first.len()];
        for &i in members {
            let (w, pairs) = (self.weight(i), zip(self.point(i), first));
            zip(&mut mean, pairs).for_each(|(sum, (x, x0))| *sum += w * (x - x0));
        }
        zip(&mut mean, first).for_each(|(sum, x0)| *sum = x0 + *sum / m);
        mean
    }
}

/// Each row over its largest size, and then over its length. These doubles are the points.
pub fn directions(points: ArrayView2<f64>) -> Result<Array2<f64>, ProblemError> {
    let mut points = points.as_standard_layout().into_owned();
    for (row, mut point) in points.rows_mut().into_iter().enumerate() {
        let largest = point.fold(0.0, |largest, x| x.abs().max(largest));
        if largest == 0.0 {
            let fault = "is all zeros, so it has no direction for the cosine metric";
            return Err(ProblemError::Row { row, fault });
        }
        point /= largest;
        point /= point.iter().map(|x| x * x).sum::<f64>().sqrt();
    }
    Ok(points)
}

pub(crate) fn check_weights(weights: Option<&[f64]>, rows: usize) -> Result<(), ProblemError> {
    if weights.is_some_and(|weights| weights.len() != rows) {
        return Err(ProblemError::Mismatch(
            "the weights are not one for each point",
        ));
    }
    let fault = "has a weight that is neither 0 nor from 1e-30 to 1e30";
    let row = (weights.into_iter().flatten()).position(|w| *w != 0.0 && !WEIGHTS.contains(w));
    row.map_or(Ok(()), |row| Err(ProblemError::Row { row, fault }))
}

pub(crate) fn check_spread(spread: f64) -> Result<(), ProblemError> {
    if spread > 0.0 && spread < MAX_ENTRY.recip() {
        return Err(ProblemError::Mismatch(
            "the values differ by less than 1e-100; scale them up",
        ));
    }
    Ok(())
}
