//! The score of each pair of items.

use super::distances::Distances;
use super::entries::{MAX_ENTRY, Table, check_entries, check_matrix};
use crate::{Input, Interval, Objective, ProblemError};

/// For each item, its scores with the items up to and including itself.
pub(super) type Triangle = Vec<Vec<Interval>>;

#[derive(Debug)]
pub(super) enum Scores<'a> {
    /// −d²/2.
    HalfSquares(Distances<'a>),
    /// exp(c·d²), with c = −1/σ².
    Gaussian(Distances<'a>, Interval),
    Matrix(Table<'a>),
    Sums(Triangle),
}

impl<'a> Scores<'a> {
    pub(super) fn new(
        input: Input<'a>,
        objective: Objective,
        standardize: bool,
        sigma: Option<f64>,
    ) -> Result<Self, ProblemError> {
        let refuse = |reason| Err(ProblemError::Mismatch(reason));
        if let Input::Similarity(matrix) = input {
            if objective == Objective::KMeans {
                return refuse("k-means needs points or distances, not similarities");
            }
            if standardize || sigma.is_some() {
                return refuse("a similarity matrix is neither standardized nor given a sigma");
            }
            check_matrix(matrix)?;
            if objective == Objective::NormalizedCut {
                let fault = "is negative, which a normalized cut cannot take";
                check_entries(matrix, fault, |_, _, entry| entry < 0.0)?;
                let fault = "is in a row of zeros, which has no normalized cut";
                check_entries(matrix, fault, |i, j, _| {
                    i == j && matrix.row(i).sum() < MAX_ENTRY.recip()
                })?;
            }
            return Ok(Self::Matrix(matrix.into()));
        }
        let distances = Distances::new(input, standardize)?;
        match (objective, sigma) {
            (Objective::KMeans, None) => Ok(Self::HalfSquares(distances)),
            (Objective::KMeans, Some(_)) => {
                refuse("sigma is for mean weight and normalized cut, not k-means")
            }
            (_, Some(sigma)) => {
                let sigma = Interval::of(ProblemError::check_length("sigma", sigma)?);
                Ok(Self::Gaussian(distances, -Interval::ONE / sigma.square()))
            }
            (_, None) => refuse("the Gaussian similarity needs a sigma"),
        }
    }

    pub(super) fn items(&self) -> usize {
        match self {
            Self::HalfSquares(distances) | Self::Gaussian(distances, _) => distances.items(),
            Self::Matrix(matrix) => matrix.nrows(),
            Self::Sums(triangle) => triangle.len(),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, i: usize, j: usize) -> Interval {
        match self {
            Self::HalfSquares(distances) => distances.squared(i, j) * Interval::of(-0.5),
            Self::Gaussian(distances, factor) => (distances.squared(i, j) * *factor).exp(),
            Self::Matrix(matrix) => Interval::of(matrix[[i, j]]),
            Self::Sums(triangle) => triangle[i.max(j)][i.min(j)],
        }
    }
}
