//! The score of each pair of items.

use std::borrow::Cow;

use super::distances::Distances;
use super::entries::{MAX_ENTRY, Table, check_edges, check_entries, check_matrix};
use super::neighbours;
use super::options::{ClusterOptions, Metric};
use crate::left_out;
use crate::{Input, Interval, Network, Objective, Parameter, Patience, ProblemError};

/// For each item, its scores with the items up to and including itself.
pub(super) type Triangle = Vec<Vec<Interval>>;

const NEGATIVE: &str = "is negative, which a cut cannot take";

#[derive(Debug)]
pub(super) enum Scores<'a> {
    /// −d²/2, times both weights.
    HalfSquares(Distances<'a>),
    /// exp(c·d²), with c = −1/σ², and whether the diagonal is 0.
    Gaussian(Distances<'a>, Interval, bool),
    Matrix(Table<'a>),
    Sparse(Cow<'a, Network>),
    Sums(Triangle),
}

impl<'a> Scores<'a> {
    pub(super) fn new(
        input: Input<'a>,
        objective: Objective,
        (standardize, sigma): (bool, Option<f64>),
        options: &ClusterOptions,
        patience: Patience,
    ) -> Result<Self, ProblemError> {
        let refuse = |reason| Err(ProblemError::Mismatch(reason));
        let (terms, is_weighted) = (
            objective.terms(),
            matches!(input, Input::WeightedPoints(..)),
        );
        let unsuited = |parameter| Err(ProblemError::Unsuited(parameter, objective));
        match (terms.is_of_squares(), sigma, options.neighbours) {
            (true, Some(_), _) => return unsuited(Parameter::Sigma),
            (true, _, Some(_)) => return unsuited(Parameter::Neighbours),
            (false, ..) if is_weighted => return unsuited(Parameter::Weights),
            _ if !options.categories.is_empty()
                || options.coordinates.is_some()
                || !options.weights.is_empty() =>
            {
                return refuse(
                    "only k-medoids takes categories, coordinates on a sphere, or weights that are no column",
                );
            }
            _ if options.no_loops && !(terms.has_degrees && sigma.is_some()) => {
                return refuse(
                    "only a Gaussian similarity for normalized cut has its loops taken out",
                );
            }
            _ => {}
        }
        if let Some(scores) = Self::of_similarity(input, terms.is_cut)? {
            if terms.is_of_squares() {
                return refuse("k-means needs points or distances, not similarities");
            }
            if standardize || options.metric != Metric::Euclidean {
                return refuse("similarities are neither standardized nor given a metric");
            }
            if sigma.is_some() || options.neighbours.is_some() {
                return refuse("similarities take neither a sigma nor a number of neighbours");
            }
            return Ok(scores);
        }
        let distances = Distances::with_metric(input, standardize, options.metric)?;
        match (sigma, options.neighbours) {
            _ if terms.is_of_squares() => Ok(Self::HalfSquares(distances)),
            (Some(sigma), None) => {
                let sigma = Interval::of(ProblemError::check_length("sigma", sigma)?);
                Ok(Self::Gaussian(
                    distances,
                    -Interval::ONE / sigma.square(),
                    options.no_loops,
                ))
            }
            (None, Some(count)) => Ok(Self::Sparse(Cow::Owned(neighbours::graph(
                &distances, count, patience,
            )?))),
            _ => refuse("a similarity needs either a sigma or a number of neighbours"),
        }
    }

    fn of_similarity(input: Input<'a>, is_cut: bool) -> Result<Option<Self>, ProblemError> {
        let network = match input {
            Input::Similarity(matrix) => {
                check_matrix(matrix)?;
                check_entries(matrix, NEGATIVE, |_, _, entry| is_cut && entry < 0.0)?;
                return Ok(Some(Self::Matrix(matrix.into())));
            }
            Input::Network(network) => Cow::Borrowed(network),
            Input::Graph(graph) => Cow::Owned(graph.into()),
            Input::Bipartite(_)
            | Input::Digraph(_)
            | Input::Points(_)
            | Input::WeightedPoints(..)
            | Input::Distances(_)
            | Input::Image(_) => return Ok(None),
        };
        check_edges(Input::Network(&network), is_cut.then_some(NEGATIVE))?;
        Ok(Some(Self::Sparse(network)))
    }

    pub(super) fn items(&self) -> usize {
        match self {
            Self::HalfSquares(distances) | Self::Gaussian(distances, ..) => distances.items(),
            Self::Matrix(matrix) => matrix.nrows(),
            Self::Sparse(network) => network.order(),
            Self::Sums(triangle) => triangle.len(),
        }
    }

    /// The items that are no part of the problem: rows of no weight and, if so asked, the items
    /// whose given similarities to all others are 0. A normalized cut needs a mass for the rest.
    pub(super) fn set_aside(
        &self,
        objective: Objective,
        isolated: bool,
    ) -> Result<Vec<usize>, ProblemError> {
        let mut aside = Vec::new();
        for i in 0..self.items() {
            let add = |(joined, sum): (bool, f64), (j, x): (usize, f64)| {
                (joined || (j != i && x != 0.0), sum + x)
            };
            let (is_joined, degree) = match self {
                Self::HalfSquares(distances) => {
                    aside.extend((distances.weight(i) == 0.0).then_some(i));
                    continue;
                }
                Self::Gaussian(.., true) => {
                    let is_far =
                        |j: usize| self.get(i, (i + j) % self.items()).low() < MAX_ENTRY.recip();
                    aside.extend((1..self.items()).all(is_far).then_some(i));
                    continue;
                }
                _ if !isolated && !objective.terms().has_degrees => break,
                Self::Matrix(matrix) => matrix
                    .row(i)
                    .iter()
                    .copied()
                    .enumerate()
                    .fold((false, 0.0), add),
                Self::Sparse(network) => network.row(i).fold((false, 0.0), add),
                Self::Gaussian(..) | Self::Sums(_) => break,
            };
            if isolated && !is_joined {
                aside.push(i);
            } else if objective.terms().has_degrees && degree < MAX_ENTRY.recip() {
                return Err(ProblemError::Entry {
                    row: i,
                    column: i,
                    fault: "is in a row that sums to less than 1e-100, which has no normalized cut",
                });
            }
        }
        Ok(aside)
    }

    /// The items outside the largest component, which is the first of any that tie.
    pub(super) fn beside_largest(&self) -> Result<Vec<usize>, ProblemError> {
        let input = match self {
            Self::Matrix(matrix) => Input::Similarity(matrix.view()),
            Self::Sparse(network) => Input::Network(network),
            Self::HalfSquares(_) | Self::Gaussian(..) | Self::Sums(_) => {
                return Err(ProblemError::Mismatch("only a network has components"));
            }
        };
        Ok(left_out(&input.components()[..1], self.items()))
    }

    #[inline(always)]
    pub(super) fn get(&self, i: usize, j: usize) -> Interval {
        match self {
            Self::HalfSquares(distances) if distances.is_weighted() => {
                let [a, b] = [i, j].map(|item| Interval::of(distances.weight(item)));
                distances.squared(i, j) * Interval::of(-0.5) * (a * b)
            }
            Self::HalfSquares(distances) => distances.squared(i, j) * Interval::of(-0.5),
            Self::Gaussian(.., true) if i == j => Interval::ZERO,
            Self::Gaussian(distances, factor, _) => (distances.squared(i, j) * *factor).exp(),
            Self::Matrix(matrix) => Interval::of(matrix[[i, j]]),
            Self::Sparse(network) => Interval::of(network.get(i, j)),
            Self::Sums(triangle) => triangle[i.max(j)][i.min(j)],
        }
    }
}
