//! Every clustering objective in one form: maximise Σ S(C, C)/w(C) over k disjoint groups C.
//!
//! | objective | score S | mass w | value |
//! |---|---|---|---|
//! | k-means | −d²/2 | 1 | −Σ |
//! | mean weight | the similarity | 1, or a superpixel's pixels | Σ |
//! | normalized cut | the similarity | its row sums | k − Σ |
//!
//! Scores, masses and values are [`Interval`]s, so the checker can rely on them.

mod distances;
mod entries;
mod pixels;
mod scores;

use std::sync::OnceLock;

use rayon::prelude::*;

pub use distances::Distances;
pub use pixels::affordable_stride;

use crate::answer::{AnswerError, count_members};
use crate::bits::accelerated;
use crate::{Input, Interval, Objective, Problem, ProblemError, Value};
use entries::MAX_PAIRED_ITEMS;
use scores::Scores;

/// About how many pairs are worth a task of their own.
const PAIRS_PER_TASK: usize = 20_000;

/// A clustering problem posed on data, with its scores evaluated on demand.
#[derive(Debug)]
pub struct Clustering<'a> {
    k: usize,
    objective: Objective,
    scores: Scores<'a>,
    /// The same scores, once they are stored.
    stored: OnceLock<Scores<'static>>,
    /// The masses, unless all are 1.
    masses: OnceLock<Vec<Interval>>,
}

impl<'a> Clustering<'a> {
    pub(crate) fn new(input: Input<'a>, problem: &Problem) -> Result<Self, ProblemError> {
        let refuse = |reason| Err(ProblemError::Mismatch(reason));
        let mut masses = OnceLock::new();
        let (k, objective, scores) = match (input, problem) {
            (
                _,
                &Problem::Cluster {
                    k,
                    objective,
                    standardize,
                    sigma,
                },
            ) => (
                k,
                objective,
                Scores::new(input, objective, standardize, sigma)?,
            ),
            (
                Input::Image(image),
                Problem::Segment {
                    k,
                    objective,
                    kernel,
                    superpixels,
                },
            ) => {
                if *objective == Objective::KMeans {
                    return refuse("a picture is segmented by mean weight or normalized cut");
                }
                let sums = pixels::block_sums(image, kernel, superpixels.as_ref())?;
                if *objective == Objective::MeanWeight {
                    masses = sums.sizes.into();
                }
                (*k, *objective, Scores::Sums(sums.scores))
            }
            _ => return refuse("the problem is for another kind of data"),
        };
        let items = scores.items();
        if k == 0 || k > items {
            return Err(ProblemError::GroupCount { k, items });
        }
        let clustering = Self {
            k,
            objective,
            scores,
            stored: OnceLock::new(),
            masses,
        };
        if clustering.points().is_none() {
            ProblemError::check_size("items", items, MAX_PAIRED_ITEMS)?;
        }
        Ok(clustering)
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
            Scores::HalfSquares(distances) if distances.dimension().is_some() => Some(distances),
            _ => None,
        }
    }

    /// How many numbers of each item go into a score.
    pub fn score_length(&self) -> usize {
        match self.stored.get().unwrap_or(&self.scores) {
            Scores::HalfSquares(distances) | Scores::Gaussian(distances, _) => {
                distances.dimension().unwrap_or(1)
            }
            _ => 1,
        }
    }

    /// Evaluates every pair's score once, and keeps it, in 8n² bytes.
    pub fn store_scores(&self) {
        let row = |i| {
            let mut row = Vec::with_capacity(i + 1);
            self.visit_scores(i, (0..=i).map(|j| (j, ())), |(), score| row.push(score));
            row
        };
        let triangle = (0..self.items()).into_par_iter().map(row).collect();
        self.stored.get_or_init(|| Scores::Sums(triangle));
    }

    /// The score of a pair, which may be an item with itself.
    pub fn score(&self, i: usize, j: usize) -> Interval {
        self.stored.get().unwrap_or(&self.scores).get(i, j)
    }

    /// For each item and tag of `others`, visits the tag with that item's score with item `i`.
    #[inline(always)]
    pub fn visit_scores<T>(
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
        if self.objective == Objective::NormalizedCut && self.masses.get().is_none() {
            // Not inside `get_or_init`, where a thread that steals work could wait for itself.
            let items = (0..self.items())
                .into_par_iter()
                .with_min_len(self.rows_per_task());
            let degrees = items.map(|i| self.row_sum(i, 0..self.items())).collect();
            self.masses.get_or_init(|| degrees);
        }
        self.masses
            .get()
            .map_or(Interval::ONE, |masses| masses[item])
    }

    fn row_sum(&self, i: usize, others: impl IntoIterator<Item = usize>) -> Interval {
        let mut sum = Interval::ZERO;
        self.visit_scores(i, others.into_iter().map(|j| (j, ())), |(), score| {
            sum += score
        });
        sum
    }

    fn rows_per_task(&self) -> usize {
        PAIRS_PER_TASK.div_ceil(self.items())
    }

    /// For each group, the sum of the scores within it and, for a normalized cut, of those that
    /// leave it. Each pair is evaluated once.
    fn group_sums(&self, groups: &[Vec<usize>]) -> Vec<[Interval; 2]> {
        let cut = self.objective == Objective::NormalizedCut;
        let of_rows = |rows: &[(usize, usize)]| {
            let mut sums = vec![[Interval::ZERO; 2]; groups.len()];
            for &(g, place) in rows {
                let i = groups[g][place];
                let earlier = self.row_sum(i, groups[g][..place].iter().copied());
                sums[g][0] += earlier + earlier + self.score(i, i);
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
            .map(of_rows)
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
        let most = match self.objective {
            Objective::MeanWeight => return score,
            Objective::KMeans => Interval::ZERO,
            Objective::NormalizedCut => Interval::count(self.k),
        };
        (most - Interval::of(score)).positive_part().low()
    }

    /// The objective of `groups`, if they are an answer.
    pub fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        let n = self.items();
        if count_members(groups, self.k, n)? < n && !self.leaves_out() {
            return Err(AnswerError("an item is in no group"));
        }
        if let Some(points) = self.points() {
            return Ok(points.sum_of_squares(groups).into());
        }
        let share = |(group, [inner, leaving]): (&Vec<usize>, [Interval; 2])| match self.objective {
            // Summing the cut itself keeps a small one from cancelling against k.
            Objective::NormalizedCut => leaving / (inner + leaving),
            _ => inner / group.iter().map(|&i| self.mass(i)).sum(),
        };
        let sum: Interval = groups.iter().zip(self.group_sums(groups)).map(share).sum();
        Ok(Value::from(match self.objective {
            Objective::KMeans => -sum,
            _ => sum,
        }))
    }
}
