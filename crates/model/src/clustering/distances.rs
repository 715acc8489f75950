//! Squared distances, from coordinates or from a matrix.

use std::iter::zip;

use ndarray::{Array1, Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::entries::{MAX_ENTRY, Table, check_entries, check_matrix, check_range};
use crate::{Input, Interval, ProblemError};

/// The distances between items, evaluated on demand.
#[derive(Debug)]
pub struct Distances<'a> {
    /// Coordinates in contiguous rows, or the distances themselves.
    table: Table<'a>,
    /// What each coordinate is multiplied by; `None` for a matrix of distances.
    scales: Option<Vec<f64>>,
    /// The scales are rounded. The square of each exact one is its own times a number in here.
    correction: Interval,
}

impl<'a> Distances<'a> {
    /// The distances of points, with each coordinate divided by its standard deviation if
    /// `standardize` is set, or those in a distance matrix.
    pub fn new(input: Input<'a>, standardize: bool) -> Result<Self, ProblemError> {
        match input {
            Input::Points(points) => Self::of_points(points, standardize),
            Input::Distances(_) if standardize => {
                Err(ProblemError::Mismatch("only points can be standardized"))
            }
            Input::Distances(matrix) => {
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
                    correction: Interval::ONE,
                })
            }
            _ => Err(ProblemError::Mismatch(
                "clustering needs points, distances or similarities",
            )),
        }
    }

    fn of_points(points: ArrayView2<'a, f64>, standardize: bool) -> Result<Self, ProblemError> {
        check_range(points)?;
        let (n, dimension) = points.dim();
        let mut spreads = vec![0.0_f64; dimension];
        for point in points.rows() {
            for (spread, (x, first)) in zip(&mut spreads, zip(point, points.row(0))) {
                *spread = spread.max((x - first).abs());
            }
        }
        check_spread(
            spreads
                .iter()
                .fold(0.0, |widest, spread| spread.max(widest)),
        )?;
        let mut this = Self {
            table: match points.is_standard_layout() {
                true => points.into(),
                false => points.as_standard_layout().into_owned().into(),
            },
            scales: None,
            correction: Interval::ONE,
        };
        let mut scales = vec![1.0; dimension];
        if standardize && n > 0 {
            let scatters = this.scatters(&Vec::from_iter(0..n));
            for column in (0..dimension).filter(|&column| spreads[column] > 0.0) {
                check_spread(spreads[column])?;
                let precision = Interval::count(n) / scatters[column];
                scales[column] = precision.estimate().sqrt();
                let correction = precision / Interval::of(scales[column]).square();
                this.correction = this.correction.hull(correction);
            }
        }
        this.scales = Some(scales);
        Ok(this)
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

    /// The scaled coordinates of point `i`, with the first point as the origin.
    pub fn coordinates(&self, i: usize) -> impl Iterator<Item = Interval> {
        let columns = zip(
            zip(self.point(i), self.point(0)),
            self.scales.iter().flatten(),
        );
        // The correction's root lies between it and 1, so in the same interval.
        columns.map(|((&x, &origin), &scale)| {
            (Interval::of(x) - Interval::of(origin)) * Interval::of(scale) * self.correction
        })
    }

    /// The scaled points `members` less their rounded mean, in doubles. Also returns an interval
    /// that holds the ratio of every exact product of two such entries to that of the doubles.
    pub fn offsets(&self, members: &[usize]) -> (Array2<f64>, Interval) {
        let (centre, scales) = (
            self.mean(members),
            self.scales.as_deref().unwrap_or_default(),
        );
        let entry = |(place, column): (usize, usize)| {
            (self.point(members[place])[column] - centre[column]) * scales[column]
        };
        // Each of the two entries is rounded twice.
        let ratio = Interval::of_rounded_sums([1.0; 2], 4) * self.correction;
        (
            Array2::from_shape_fn((members.len(), scales.len()), entry),
            ratio,
        )
    }

    /// The scaled coordinates of `members` about their mean; no columns for a distance matrix.
    pub fn centred(&self, members: &[usize]) -> Array2<f64> {
        let (Some(scales), Some(&first)) = (&self.scales, members.first()) else {
            return Array2::zeros((members.len(), 0));
        };
        let mut points = self
            .table
            .select(Axis(0), members)
            .as_standard_layout()
            .into_owned();
        points -= &self.table.row(first);
        points *= &Array1::from(scales.clone());
        points -= &(points.sum_axis(Axis(0)) / members.len() as f64);
        points
    }

    /// The sum of the squared distances of points to the means of their non-empty `groups`.
    pub fn sum_of_squares(&self, groups: &[Vec<usize>]) -> Interval {
        let of_group = |group: &Vec<usize>| {
            let columns = zip(self.scatters(group), self.scales.iter().flatten());
            let scaled = columns
                .map(|(scatter, &scale)| scatter * Interval::of(scale) * Interval::of(scale));
            scaled.sum()
        };
        let per_task = 20_000 * groups.len() / (1 + self.table.len());
        let tasks = groups.par_iter().with_min_len(per_task);
        let sums: Vec<Interval> = tasks.map(of_group).collect();
        (sums.into_iter().sum::<Interval>() * self.correction).positive_part()
    }

    /// For each column, Σ(x − mean)² over the m `members`, unscaled.
    ///
    /// That is Σ(x − c)² − (Σ(x − c))²/m for any c. A c near the mean keeps the two from cancelling.
    fn scatters(&self, members: &[usize]) -> Vec<Interval> {
        let (centre, m) = (self.mean(members), members.len());
        let mut sums = vec![[Interval::ZERO; 2]; centre.len()];
        for &i in members {
            for ([offsets, squares], (&x, &c)) in zip(&mut sums, zip(self.point(i), &centre)) {
                let offset = Interval::of(x) - Interval::of(c);
                *offsets += offset;
                *squares += offset.square();
            }
        }
        let scatter =
            |[offsets, squares]: [Interval; 2]| squares - offsets.square() / Interval::count(m);
        sums.into_iter().map(scatter).collect()
    }

    /// The mean of one or more points, rounded, in the input's own units.
    pub fn mean(&self, members: &[usize]) -> Vec<f64> {
        let (first, m) = (self.point(members[0]), members.len() as f64);
        // Differences from one point, so that a large offset costs no digits.
        let mut mean = vec![0.0; first.len()];
        for &i in members {
            zip(&mut mean, zip(self.point(i), first)).for_each(|(sum, (x, x0))| *sum += x - x0);
        }
        zip(&mut mean, first).for_each(|(sum, x0)| *sum = x0 + *sum / m);
        mean
    }
}

fn check_spread(spread: f64) -> Result<(), ProblemError> {
    if spread > 0.0 && spread < MAX_ENTRY.recip() {
        return Err(ProblemError::Mismatch(
            "the values differ by less than 1e-100; scale them up",
        ));
    }
    Ok(())
}
