//! Squared distances, from coordinates or from a matrix.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::{MAX_ENTRY, Table, check_entries, check_matrix, check_range};
use crate::{Input, ProblemError, Value};

/// The distances between items, evaluated on demand.
#[derive(Debug)]
pub struct Distances<'a> {
    /// Coordinates in contiguous rows, or the distances themselves.
    table: Table<'a>,
    /// What each coordinate is multiplied by; `None` for a matrix of distances.
    scales: Option<Vec<f64>>,
    error: f64,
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
                    error: f64::EPSILON,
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
        let mut scales = vec![1.0; dimension];
        let mut error = (dimension + 6) as f64 * f64::EPSILON;
        let mut widest = 0.0;
        for (scale, column) in scales.iter_mut().zip(points.columns()).filter(|_| n > 0) {
            // Differences from one point, so that a large offset costs no digits.
            let shifted = &column - column[0];
            let spread = shifted.fold(0.0, |most, x| x.abs().max(most));
            widest = spread.max(widest);
            if standardize && spread > 0.0 {
                check_spread(spread)?;
                let mean = shifted.sum() / n as f64;
                *scale = (n as f64 / shifted.mapv(|x| (x - mean) * (x - mean)).sum()).sqrt();
            }
        }
        check_spread(widest)?;
        if standardize {
            error += centring_error(n);
        }
        let table = match points.is_standard_layout() {
            true => points.into(),
            false => points.as_standard_layout().into_owned().into(),
        };
        Ok(Self {
            table,
            scales: Some(scales),
            error,
        })
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.table.nrows()
    }

    pub(super) fn has_coordinates(&self) -> bool {
        self.scales.is_some()
    }

    /// A bound on the relative error of [`Self::squared`], underflow aside.
    pub(super) fn error(&self) -> f64 {
        self.error
    }

    /// The squared distance of two items.
    #[inline]
    pub fn squared(&self, i: usize, j: usize) -> f64 {
        let Some(scales) = &self.scales else {
            return self.table[[i, j]] * self.table[[i, j]];
        };
        let all = self.table.as_slice().expect("coordinates are contiguous");
        let point = |i: usize| &all[i * scales.len()..][..scales.len()];
        let differences = point(i)
            .iter()
            .zip(point(j))
            .zip(scales)
            .map(|((x, y), scale)| (x - y) * scale);
        differences.map(|d| d * d).sum()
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

    pub(super) fn sum_of_squares(&self, groups: &[Vec<usize>]) -> Value {
        let of_group = |group: &Vec<usize>| {
            self.centred(group)
                .map_axis(Axis(1), |x| x.fold(0.0, |sum, x| sum + x * x))
                .sum()
        };
        let estimate: f64 = groups.iter().map(of_group).sum();
        // Squares may underflow, but only groups of equal points are worth exactly 0.
        let equal = |group: &Vec<usize>| {
            group
                .iter()
                .all(|&i| self.table.row(i) == self.table.row(group[0]))
        };
        let underflow = if groups.iter().all(equal) {
            0.0
        } else {
            super::UNDERFLOW
        };
        Value {
            estimate,
            error: (self.error + centring_error(self.items())) * estimate + underflow,
        }
    }
}

/// The relative error of a sum of n squares about a mean, by two passes after a shift to one of
/// the points. The shift costs at most 8√n roundings and the sum n; the mean's error enters squared.
fn centring_error(n: usize) -> f64 {
    4.0 * (n + 4) as f64 * f64::EPSILON
}

fn check_spread(spread: f64) -> Result<(), ProblemError> {
    if spread > 0.0 && spread < MAX_ENTRY.recip() {
        return Err(ProblemError::Mismatch(
            "the values differ by less than 1e-100; scale them up",
        ));
    }
    Ok(())
}
