//! Every clustering objective in one form: maximise Σ S(C, C)/w(C) over k disjoint groups C.
//!
//! | objective | score S | mass w | value |
//! |---|---|---|---|
//! | k-means | −d²/2 | 1 | −Σ |
//! | mean weight | the similarity | 1, or a superpixel's pixels | Σ |
//! | normalized cut | the similarity | its row sums | k − Σ |
//!
//! Scores and masses are computed in floating point, and come with bounds on their errors.

mod distances;
mod pixels;

use ndarray::{ArrayBase, ArrayView2, CowRepr, Ix2};

pub use distances::Distances;
pub use pixels::affordable_stride;

use crate::instance::count_members;
use crate::{AnswerError, Input, Objective, Problem, ProblemError, Value};

/// The most items of a clustering that needs every pair's score, which is all but k-means on points.
const MAX_PAIRED_ITEMS: usize = 10_000;
/// Entries up to this size can be squared and summed without overflow.
const MAX_ENTRY: f64 = 1e100;
/// An absolute error that covers any underflow in forming one score.
const UNDERFLOW: f64 = 1e-290;

/// `CowArray` with its element type spelled out, which keeps it covariant in the lifetime.
type Table<'a> = ArrayBase<CowRepr<'a, f64>, Ix2, f64>;

#[derive(Debug)]
enum Scores<'a> {
    HalfSquares(Distances<'a>),
    Gaussian(Distances<'a>, f64),
    /// The entries, and their relative error.
    Matrix(Table<'a>, f64),
}

/// A clustering problem posed on data, with its scores evaluated on demand.
#[derive(Debug)]
pub struct Clustering<'a> {
    k: usize,
    objective: Objective,
    scores: Scores<'a>,
    masses: Vec<f64>,
    mass_error: f64,
}

impl<'a> Clustering<'a> {
    pub(crate) fn new(input: Input<'a>, problem: &Problem) -> Result<Self, ProblemError> {
        let (k, objective, scores, masses) = match (input, problem) {
            (
                _,
                &Problem::Cluster {
                    k,
                    objective,
                    standardize,
                    sigma,
                },
            ) => {
                let (scores, items) = Scores::new(input, objective, standardize, sigma)?;
                (k, objective, scores, vec![1.0; items])
            }
            (
                _,
                Problem::Segment {
                    objective: Objective::KMeans,
                    ..
                },
            ) => {
                return Err(ProblemError::Mismatch(
                    "a picture is segmented by mean weight or normalized cut",
                ));
            }
            (
                Input::Image(image),
                Problem::Segment {
                    k,
                    objective,
                    kernel,
                    superpixels,
                },
            ) => {
                let sums = pixels::block_sums(image, kernel, superpixels.as_ref())?;
                (
                    *k,
                    *objective,
                    Scores::Matrix(sums.scores.into(), sums.error),
                    sums.sizes,
                )
            }
            _ => {
                return Err(ProblemError::Mismatch(
                    "the problem is for another kind of data",
                ));
            }
        };
        let mut clustering = Self {
            k,
            objective,
            scores,
            masses,
            mass_error: 0.0,
        };
        if k == 0 || k > clustering.items() {
            return Err(ProblemError::GroupCount {
                k,
                items: clustering.items(),
            });
        }
        if clustering.points().is_none() {
            ProblemError::check_size("items", clustering.items(), MAX_PAIRED_ITEMS)?;
        }
        if objective == Objective::NormalizedCut {
            clustering.take_degrees_as_masses()?;
        }
        Ok(clustering)
    }

    fn take_degrees_as_masses(&mut self) -> Result<(), ProblemError> {
        let n = self.items();
        for row in 0..n {
            let (mut degree, mut error) = (0.0, 0.0);
            for column in 0..n {
                let score = self.score(row, column);
                if score < 0.0 {
                    return Err(ProblemError::Entry {
                        row,
                        column,
                        fault: "is negative, which a normalized cut cannot take",
                    });
                }
                degree += score;
                error += self.score_error(score);
            }
            if degree < MAX_ENTRY.recip() {
                return Err(ProblemError::Entry {
                    row,
                    column: row,
                    fault: "is in a row of zeros, which has no normalized cut",
                });
            }
            self.masses[row] = degree;
            self.mass_error = self
                .mass_error
                .max(2.0 * error / degree + n as f64 * f64::EPSILON);
        }
        Ok(())
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.masses.len()
    }

    /// The number of groups.
    pub fn k(&self) -> usize {
        self.k
    }

    /// How groups are scored.
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// Whether an answer may leave items out.
    pub fn leaves_out(&self) -> bool {
        self.objective == Objective::MeanWeight
    }

    /// The coordinates, if this is k-means on points.
    pub fn points(&self) -> Option<&Distances<'a>> {
        match &self.scores {
            Scores::HalfSquares(distances) if distances.has_coordinates() => Some(distances),
            _ => None,
        }
    }

    /// The mass of each item.
    pub fn masses(&self) -> &[f64] {
        &self.masses
    }

    /// A bound on the relative error of every mass.
    pub fn mass_error(&self) -> f64 {
        self.mass_error
    }

    /// The score of a pair, which may be an item with itself.
    #[inline]
    pub fn score(&self, i: usize, j: usize) -> f64 {
        match &self.scores {
            Scores::HalfSquares(distances) => -0.5 * distances.squared(i, j),
            Scores::Gaussian(distances, sigma) => {
                libm::exp(-distances.squared(i, j) / (sigma * sigma))
            }
            Scores::Matrix(matrix, _) => matrix[[i, j]],
        }
    }

    /// How far the exact score can be from a computed `score`.
    #[inline]
    pub fn score_error(&self, score: f64) -> f64 {
        match &self.scores {
            Scores::HalfSquares(distances) => distances.error() * score.abs() + UNDERFLOW,
            // A relative error δ in t moves exp(−t) by about t·exp(−t)·δ < δ; libm adds under 1 ulp.
            Scores::Gaussian(distances, _) => distances.error() + 4.0 * f64::EPSILON,
            Scores::Matrix(_, 0.0) => 0.0,
            Scores::Matrix(_, error) => error * score.abs() + UNDERFLOW,
        }
    }

    /// Turns an upper bound on Σ S(C, C)/w(C) into a bound on the value, rounded outward.
    pub fn bound_from_score(&self, score: f64) -> f64 {
        let lower = match self.objective {
            Objective::MeanWeight => return score,
            Objective::KMeans => -score,
            Objective::NormalizedCut => (self.k as f64 - score).next_down(),
        };
        if lower > 0.0 { lower } else { 0.0 }
    }

    /// The objective of `groups`, if they are an answer.
    pub fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        let n = self.items();
        if count_members(groups, self.k, n)? < n && !self.leaves_out() {
            return Err(AnswerError("an item is in no group"));
        }
        if let Some(points) = self.points() {
            return Ok(points.sum_of_squares(groups));
        }
        let rounding = 2.0 * self.mass_error + (2 * n + 4) as f64 * f64::EPSILON;
        let mut value = Value::count(0);
        for (g, group) in groups.iter().enumerate() {
            // Summing the cut itself keeps a small one from cancelling against k.
            let partners = match self.objective {
                Objective::NormalizedCut => [&groups[..g], &groups[g + 1..]].concat().concat(),
                _ => group.clone(),
            };
            let (mut sum, mut error) = (0.0, 0.0);
            for &i in group {
                let mut row = 0.0;
                for &j in &partners {
                    let score = self.score(i, j);
                    row += score;
                    error += rounding * score.abs();
                    error += if score == 0.0 {
                        0.0
                    } else {
                        self.score_error(score)
                    };
                }
                sum += row;
            }
            let mass: f64 = group.iter().map(|&i| self.masses[i]).sum();
            value.estimate += sum / mass;
            value.error += error / mass;
        }
        if self.objective == Objective::KMeans {
            value.estimate = value.estimate.abs();
        }
        Ok(value)
    }
}

impl<'a> Scores<'a> {
    /// The scores, and the number of items.
    fn new(
        input: Input<'a>,
        objective: Objective,
        standardize: bool,
        sigma: Option<f64>,
    ) -> Result<(Self, usize), ProblemError> {
        let refuse = |reason| Err(ProblemError::Mismatch(reason));
        if let Input::Similarity(matrix) = input {
            if objective == Objective::KMeans {
                return refuse("k-means needs points or distances, not similarities");
            }
            if standardize || sigma.is_some() {
                return refuse("a similarity matrix is neither standardized nor given a sigma");
            }
            check_matrix(matrix)?;
            return Ok((Self::Matrix(matrix.into(), 0.0), matrix.nrows()));
        }
        let distances = Distances::new(input, standardize)?;
        let items = distances.items();
        let scores = match (objective, sigma) {
            (Objective::KMeans, None) => Self::HalfSquares(distances),
            (Objective::KMeans, Some(_)) => {
                return refuse("sigma is for mean weight and normalized cut, not k-means");
            }
            (_, Some(sigma)) => {
                Self::Gaussian(distances, ProblemError::check_length("sigma", sigma)?)
            }
            (_, None) => return refuse("the Gaussian similarity needs a sigma"),
        };
        Ok((scores, items))
    }
}

/// Refuses the first entry for which `faulty(row, column, entry)` holds.
fn check_entries(
    matrix: ArrayView2<f64>,
    fault: &'static str,
    faulty: impl Fn(usize, usize, f64) -> bool,
) -> Result<(), ProblemError> {
    match matrix
        .indexed_iter()
        .find(|&((i, j), &entry)| faulty(i, j, entry))
    {
        Some(((row, column), _)) => Err(ProblemError::Entry { row, column, fault }),
        None => Ok(()),
    }
}

fn check_range(matrix: ArrayView2<f64>) -> Result<(), ProblemError> {
    check_entries(
        matrix,
        "is not a number from -1e100 to 1e100",
        |_, _, entry| !(-MAX_ENTRY..=MAX_ENTRY).contains(&entry),
    )
}

fn check_matrix(matrix: ArrayView2<f64>) -> Result<(), ProblemError> {
    if !matrix.is_square() {
        return Err(ProblemError::Mismatch("the matrix is not square"));
    }
    check_range(matrix)?;
    check_entries(matrix, "differs from its mirror image", |i, j, entry| {
        j < i && entry != matrix[[j, i]]
    })
}
