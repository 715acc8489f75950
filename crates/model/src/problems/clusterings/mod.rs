//! The best k groups of points, of the items of a network or a matrix, or of a picture's pixels.
//!
//! Scores, masses and values are [`Interval`]s, so the checker can rely on them.

mod constraints;
pub(super) mod distances;
pub(super) mod entries;
pub(super) mod families;
mod loads;
mod neighbours;
pub(crate) mod objective;
pub(crate) mod options;
pub(crate) mod picture;
mod pixels;
mod scores;
mod tilt;

use std::borrow::Cow;
use std::sync::OnceLock;

use rayon::prelude::*;

pub use constraints::Constraints;
pub use distances::{Distances, directions};
pub use loads::Loads;
pub use pixels::{affordable_stride, samples_and_pairs};

use super::answer::{AnswerError, count_members, labels, left_out};
use super::family::Posed;
use crate::data::bits::accelerated;
use crate::float_mode::ieee;
use crate::{ClusterOptions, Interval, Network, ProblemError, Value};
use entries::MAX_PAIRED_ITEMS;
use objective::{Objective, PairScores, Terms};
use scores::Scores;

/// About how many pairs are worth a task of their own.
const PAIRS_PER_TASK: usize = 20_000;

/// A clustering problem posed on data, with its scores evaluated on demand.
#[derive(Debug)]
pub struct Clustering<'a> {
    k: usize,
    objective: Objective,
    terms: Terms,
    scores: Scores<'a>,
    /// The same scores, once they are stored.
    stored: OnceLock<Scores<'static>>,
    /// The masses, where they are given: the pixels of each superpixel, or those of a tilted problem.
    masses: Option<Vec<Interval>>,
    /// For a cut, each item's similarity to the others, and to all.
    degrees: OnceLock<Vec<[Interval; 2]>>,
    constraints: Constraints,
}

impl<'a> Clustering<'a> {
    fn new(
        k: usize,
        objective: Objective,
        scores: Scores<'a>,
        masses: Option<Vec<Interval>>,
        options: &ClusterOptions,
    ) -> Result<Self, ProblemError> {
        let mut set_aside = scores.set_aside(objective, options.set_aside_isolated)?;
        if options.largest_component && scores.items() > 0 {
            set_aside.extend(scores.beside_largest()?);
            set_aside.sort_unstable();
            set_aside.dedup();
        }
        let constraints = Constraints::new(options, objective, scores.items(), set_aside)?;
        let items = constraints.count();
        if options.no_loops && (items + 1..=scores.items()).contains(&k) {
            return Err(ProblemError::Mismatch(
                "sigma is so small that fewer than k items are similar to any other; raise it",
            ));
        } else if k == 0 || k > items {
            return Err(ProblemError::GroupCount { k, items });
        }
        let clustering = Self {
            k,
            objective,
            terms: objective.terms(),
            scores,
            stored: OnceLock::new(),
            masses,
            degrees: OnceLock::new(),
            constraints,
        };
        if clustering.points().is_none() && clustering.network().is_none() {
            ProblemError::check_size("items", clustering.items(), MAX_PAIRED_ITEMS)?;
        }
        Ok(clustering)
    }

    /// What is left of k-means on points if each of the ascending `rows` is by itself: an outlier
    /// while any may be, and after that a group. It is `None` with weights, sizes, loads or links, or if
    /// no group would be left.
    pub fn without(&self, rows: &[usize]) -> Option<Clustering<'static>> {
        let (points, given) = (self.points()?, &self.constraints);
        let kept = left_out(&[rows.to_vec()], self.items());
        let outliers = given.most_left_out.saturating_sub(rows.len());
        let k = (self.k).checked_sub(rows.len().saturating_sub(given.most_left_out))?;
        let options = ClusterOptions {
            outliers,
            ..ClusterOptions::default()
        };
        let scores =
            (!given.bind_groups() && !points.is_weighted()).then(|| points.select(&kept))?;
        let scores = Scores::HalfSquares(scores);
        Clustering::new(k, self.objective, scores, None, &options).ok()
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.scores.items()
    }

    /// The number of groups.
    pub fn k(&self) -> usize {
        self.k
    }

    /// How groups are scored.
    pub fn terms(&self) -> Terms {
        self.terms
    }

    /// Whether an answer may leave items out.
    pub fn leaves_out(&self) -> bool {
        self.constraints.most_left_out > 0
    }

    /// Which groups are answers.
    pub fn constraints(&self) -> &Constraints {
        &self.constraints
    }

    /// The similarities, if they are sparse.
    pub fn network(&self) -> Option<&Network> {
        match &self.scores {
            Scores::Sparse(network) => Some(network),
            Scores::HalfSquares(_) | Scores::Gaussian(..) | Scores::Matrix(_) | Scores::Sums(_) => {
                None
            }
        }
    }

    /// The similarities as a network, if they are given or are those of nearest neighbours.
    pub fn to_network(&self) -> Option<Cow<'_, Network>> {
        let Scores::Matrix(matrix) = &self.scores else {
            return self.network().map(Cow::Borrowed);
        };
        let entries = matrix
            .indexed_iter()
            .filter(|&((i, j), &x)| j <= i && x != 0.0);
        let edges = entries.map(|((i, j), &x)| (i, j, x));
        Network::from_edges(matrix.nrows(), edges)
            .ok()
            .map(Cow::Owned)
    }

    /// For one group by mean weight, the similarities that are above 0. Its score is at most twice its ratio there.
    pub fn as_dense(&self) -> Option<Network> {
        let network =
            (self.k == 1 && self.terms.ceiling.is_none()).then(|| self.to_network())??;
        Network::from_edges(network.order(), network.edges().filter(|edge| edge.2 > 0.0)).ok()
    }

    /// The coordinates, if this is k-means on points.
    pub fn points(&self) -> Option<&Distances<'a>> {
        match &self.scores {
            Scores::HalfSquares(distances) if distances.dimension().is_some() => Some(distances),
            Scores::HalfSquares(_)
            | Scores::Gaussian(..)
            | Scores::Matrix(_)
            | Scores::Sparse(_)
            | Scores::Sums(_) => None,
        }
    }

    /// How many numbers of each item go into a score.
    pub fn score_length(&self) -> usize {
        match self.stored.get().unwrap_or(&self.scores) {
            Scores::HalfSquares(distances) | Scores::Gaussian(distances, ..) => {
                distances.dimension().unwrap_or(1)
            }
            Scores::Matrix(_) | Scores::Sparse(_) | Scores::Sums(_) => 1,
        }
    }

    /// Evaluates every pair's score once, and keeps it, in 8n² bytes.
    pub fn store_scores(&self) {
        let row = |i| {
            let mut row = Vec::with_capacity(i + 1);
            self.visit_entries(i, (0..=i).map(|j| (j, ())), |(), score| row.push(score));
            row
        };
        let triangle = (0..self.items())
            .into_par_iter()
            .map(|i| ieee(|| row(i)))
            .collect();
        self.stored.get_or_init(|| Scores::Sums(triangle));
    }

    /// The score of a pair, which may be an item with itself.
    pub fn score(&self, i: usize, j: usize) -> Interval {
        match self.terms.scores == PairScores::Laplacian && i == j {
            true => -self.degrees(i)[0],
            false => self.stored.get().unwrap_or(&self.scores).get(i, j),
        }
    }

    /// For each item and tag of `others`, visits the tag with that item's score with item `i`.
    #[inline(always)]
    pub fn visit_scores<T>(
        &self,
        i: usize,
        others: impl IntoIterator<Item = (usize, T)>,
        mut visit: impl FnMut(T, Interval),
    ) {
        if self.terms.scores != PairScores::Laplacian {
            return self.visit_entries(i, others, visit);
        }
        for (j, tag) in others {
            visit(tag, self.score(i, j));
        }
    }

    /// As [`Self::visit_scores`], but with the similarity itself on a ratio cut's diagonal.
    #[inline(always)]
    fn visit_entries<T>(
        &self,
        i: usize,
        others: impl IntoIterator<Item = (usize, T)>,
        mut visit: impl FnMut(T, Interval),
    ) {
        let scores = self.stored.get().unwrap_or(&self.scores);
        accelerated(
            #[inline(always)]
            || {
                for (j, tag) in others {
                    visit(tag, scores.get(i, j));
                }
            },
        );
    }

    /// The mass of an item. The first call for a normalized cut sums every row.
    pub fn mass(&self, item: usize) -> Interval {
        match (&self.masses, self.points()) {
            _ if self.terms.has_degrees => self.degrees(item)[1],
            (Some(masses), _) => masses[item],
            (_, Some(points)) => Interval::of(points.weight(item)),
            _ => Interval::ONE,
        }
    }

    fn degrees(&self, item: usize) -> [Interval; 2] {
        if let Some(degrees) = self.degrees.get() {
            return degrees[item];
        }
        let of_item = |i: usize| {
            let others = match self.network() {
                Some(network) => (network.row(i).filter(|entry| entry.0 != i))
                    .map(|entry| Interval::of(entry.1))
                    .sum(),
                None => self.row_sum(i, (0..i).chain(i + 1..self.items())),
            };
            [others, others + self.row_sum(i, [i])]
        };
        // Not inside `get_or_init`, where a thread that steals work could wait for itself.
        let items = (0..self.items()).into_par_iter();
        let degrees = items
            .with_min_len(self.rows_per_task())
            .map(|i| ieee(|| of_item(i)))
            .collect();
        self.degrees.get_or_init(|| degrees)[item]
    }

    fn row_sum(&self, i: usize, others: impl IntoIterator<Item = usize>) -> Interval {
        let mut sum = Interval::ZERO;
        self.visit_entries(i, others.into_iter().map(|j| (j, ())), |(), score| {
            sum += score
        });
        sum
    }

    fn rows_per_task(&self) -> usize {
        PAIRS_PER_TASK.div_ceil(self.items())
    }

    /// For each group, the sum of the scores within it and, for a cut, of those that
    /// leave it. Each pair is evaluated once.
    fn group_sums(&self, groups: &[Vec<usize>]) -> Vec<[Interval; 2]> {
        if let Some(network) = self.network() {
            let (labels, mut sums) = (labels(groups, self.items()), Vec::new());
            for group in groups {
                let mut own = [Interval::ZERO; 2];
                for (j, entry) in group.iter().flat_map(|&i| network.row(i)) {
                    own[usize::from(labels[j] != Some(sums.len()))] += Interval::of(entry);
                }
                sums.push(own);
            }
            return sums;
        }
        let cut = self.terms.is_cut;
        let of_rows = |rows: &[(usize, usize)]| {
            let mut sums = vec![[Interval::ZERO; 2]; groups.len()];
            for &(g, place) in rows {
                let i = groups[g][place];
                let earlier = self.row_sum(i, groups[g][..place].iter().copied());
                sums[g][0] += earlier + earlier + self.row_sum(i, [i]);
                for (h, other) in groups[..g].iter().enumerate().filter(|_| cut) {
                    let across = self.row_sum(i, other.iter().copied());
                    sums[g][1] += across;
                    sums[h][1] += across;
                }
            }
            sums
        };
        let places =
            |(g, group): (usize, &Vec<usize>)| (0..group.len()).map(move |place| (g, place));
        let rows = Vec::from_iter(groups.iter().enumerate().flat_map(places));
        let bands: Vec<_> = rows
            .par_chunks(self.rows_per_task().max(64))
            .map(|rows| ieee(|| of_rows(rows)))
            .collect();
        let total = |g: usize| [0, 1].map(|part| bands.iter().map(|sums| sums[g][part]).sum());
        (0..groups.len()).map(total).collect()
    }

    /// A bound on Σ S(C, C)/w(C) that takes no pass over the pairs, where the trivial rule does.
    /// It is weaker than that rule's: a Gaussian similarity is at most 1.
    pub fn bound_without_pairs(&self) -> Option<f64> {
        let applies = self.leaves_out() && matches!(self.scores, Scores::Gaussian(..));
        applies.then(|| Interval::count(self.k * (self.items() + 1)).high())
    }

    /// Turns an upper bound on Σ S(C, C)/w(C) into a bound on the value.
    pub fn bound_from_score(&self, score: f64) -> f64 {
        if self.terms.is_harmonic {
            let k = Interval::count(self.k);
            return (k.square() / Interval::of(score.max(1e-300)) - k)
                .positive_part()
                .low();
        }
        let shortfall = |ceiling: Interval| (ceiling - Interval::of(score)).positive_part().low();
        self.ceiling().map_or(score, shortfall)
    }

    /// The score of an answer that has this `value`.
    pub fn score_of(&self, value: Interval) -> Interval {
        match self.ceiling() {
            Some(k) if self.terms.is_harmonic => k.square() / (value + k),
            Some(ceiling) => ceiling - value,
            None => value,
        }
    }

    /// The score at which the value is 0, if the value is minimised.
    pub fn ceiling(&self) -> Option<Interval> {
        Some(Interval::count(self.terms.ceiling? * self.k))
    }

    /// The objective of `groups`, if they are an answer.
    pub fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        count_members(groups, self.k, self.items())?;
        self.constraints.admit(groups)?;
        let value = self.objective_of(groups);
        match self.terms.is_harmonic && !value.high().is_finite() {
            true => Err(AnswerError("a group has no weight inside")),
            false => Ok(value.into()),
        }
    }

    /// The objective of non-empty `groups`, whether or not they meet the constraints.
    pub fn objective_of(&self, groups: &[Vec<usize>]) -> Interval {
        if let Some(points) = self.points() {
            return points.sum_of_squares(groups);
        }
        let share = |(group, [inner, leaving]): (&Vec<usize>, [Interval; 2])| {
            let mass = || group.iter().map(|&i| self.mass(i)).sum::<Interval>();
            match (self.terms.is_cut, self.terms.ceiling) {
                // Summing the cut itself keeps a small one from cancelling against k.
                (true, _) if self.terms.is_harmonic => leaving / inner,
                (true, _) if self.terms.has_degrees => leaving / (inner + leaving),
                (true, _) => leaving / Interval::count(group.len()),
                (false, None) => inner / mass(),
                (false, Some(0)) => -(inner / mass()),
                (false, Some(ceiling)) => Interval::count(ceiling) - inner / mass(),
            }
        };
        groups.iter().zip(self.group_sums(groups)).map(share).sum()
    }
}

impl Posed for Clustering<'_> {
    fn items(&self) -> usize {
        self.items()
    }

    fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        self.value(groups)
    }

    fn bound_from_score(&self, score: f64) -> f64 {
        self.bound_from_score(score)
    }

    fn set_aside(&self) -> &[usize] {
        &self.constraints.set_aside
    }
}
