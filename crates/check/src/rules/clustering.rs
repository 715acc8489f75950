//! The rules for clusterings.

use ndarray::Array2;
use planted_model::{Clustering, Interval, Objective};
use rayon::prelude::*;

use super::form::{Form, MAX_ORDER};
use super::points::{Points, ScatterForm};
use crate::matrix::IntervalMatrix;
use crate::rejection::{Rejection, require};
use crate::replay::{Outcome, Subproblem, replay};
use crate::steps::{Prices, Step};

/// The answers, on some of the instance's items, that keep merged items together and the pairs
/// `apart` in different groups.
#[derive(Clone, Debug)]
pub struct ClusterNode<'a> {
    clustering: &'a Clustering<'a>,
    /// Each of the instance's items that it covers, ascending, with the item that it is part of.
    members: Vec<(usize, usize)>,
    order: usize,
    apart: Vec<[usize; 2]>,
    is_root: bool,
}

impl<'a> Subproblem<'a> for ClusterNode<'a> {
    fn apply(self, step: &Step) -> Result<Outcome<'a, Self>, Rejection> {
        Ok(match *step {
            Step::Trivial => Outcome::closed(self.trivial()?),
            Step::Spectral(ref multipliers) => Outcome::closed(self.form()?.prove(multipliers)?),
            Step::Prices(ref prices) => Outcome::closed(self.prices(prices, &|| false)?),
            Step::Axes(ref multipliers) => {
                Outcome::closed(self.scatter_form()?.prove(multipliers)?)
            }
            Step::Link(i, j) => Outcome::children(self.link(i as usize, j as usize)?.into()),
            Step::Split(ref parts) => Outcome::Sum(self.split(parts)?),
            _ => return Err(Rejection::Invalid("a step is not for clusterings")),
        })
    }

    fn bytes(&self) -> usize {
        16 * (self.members.len() + self.apart.len())
    }
}

impl<'a> ClusterNode<'a> {
    /// The whole instance.
    pub fn root(clustering: &'a Clustering<'a>) -> Self {
        Self {
            is_root: true,
            ..Self::covering(clustering, 0..clustering.items())
        }
    }

    fn covering(clustering: &'a Clustering<'a>, items: impl IntoIterator<Item = usize>) -> Self {
        let members: Vec<_> = items.into_iter().zip(0..).collect();
        Self {
            clustering,
            order: members.len(),
            members,
            apart: Vec::new(),
            is_root: false,
        }
    }

    /// Each of the instance's items that it covers, with the subproblem's item that holds it.
    pub fn members(&self) -> &[(usize, usize)] {
        &self.members
    }

    /// The bound on its score that `steps` prove.
    pub fn check(&self, steps: &[Step]) -> Result<f64, Rejection> {
        replay(self.clone(), steps.iter().map(Ok))
    }

    /// Its scores, masses and forbidden pairs.
    pub fn form(&self) -> Result<Form, Rejection> {
        require(
            self.members.len() <= MAX_ORDER,
            "a spectral step has too many items",
        )?;
        let (k, leaves_out) = (self.clustering.k(), self.clustering.leaves_out());
        let scores = IntervalMatrix::new(Array2::zeros((self.order, 0)).view(), |i, row| {
            self.score_row(i, row)
        });
        Ok(Form::clustering(
            scores,
            self.masses(),
            &self.apart,
            k,
            leaves_out,
        ))
    }

    /// The bound of a `Prices` step, whose search fails as soon as `give_up` says so.
    pub fn prices(
        &self,
        prices: &Prices,
        give_up: &(dyn Fn() -> bool + Sync),
    ) -> Result<f64, Rejection> {
        self.points()?.prices(prices, give_up)
    }

    /// The form that an `Axes` step is about.
    pub fn scatter_form(&self) -> Result<ScatterForm, Rejection> {
        self.points()?.scatter_form()
    }

    /// The points that it covers. Forgetting its links only adds answers.
    fn points(&self) -> Result<Points<'a>, Rejection> {
        let table = self
            .clustering
            .points()
            .ok_or(Rejection::Invalid("a step is only for k-means on points"))?;
        Ok(Points {
            table,
            members: self.members.iter().map(|member| member.0).collect(),
            k: self.clustering.k(),
        })
    }

    /// Items i and j share a group, and then act as one item, or they do not.
    pub fn link(&self, i: usize, j: usize) -> Result<[Self; 2], Rejection> {
        require(
            i < j && j < self.order,
            "a link does not name two items in ascending order",
        )?;
        let open = !self.apart.contains(&[i, j]) && !self.apart.contains(&[j, i]);
        require(open, "a link's pair is already apart")?;
        let mut apart = Self {
            is_root: false,
            ..self.clone()
        };
        let mut together = Self {
            order: self.order - 1,
            ..apart.clone()
        };
        let items = together.members.iter_mut().map(|(_, item)| item);
        for item in items.chain(together.apart.iter_mut().flatten()) {
            *item = if *item == j {
                i
            } else {
                *item - usize::from(*item > j)
            };
        }
        apart.apart.push([i, j]);
        Ok([together, apart])
    }

    /// An answer cuts each part into at most k groups, which lie at least as close to their own
    /// means as to the answer's, and dividing a group never raises a sum of squares.
    pub fn split(&self, parts: &[u32]) -> Result<Vec<Self>, Rejection> {
        let whole = self.is_root && self.clustering.points().is_some();
        require(whole, "only a whole k-means problem on points can be split")?;
        require(
            parts.len() == self.order,
            "a split does not give each point one part",
        )?;
        let mut points = Vec::from_iter(0..self.order);
        points.sort_by_key(|&point| parts[point]);
        let parts = points.chunk_by(|&p, &q| parts[p] == parts[q]);
        let large = parts.filter(|part| part.len() > self.clustering.k());
        Ok(large
            .map(|part| Self::covering(self.clustering, part.iter().copied()))
            .collect())
    }

    /// Sums of squares and cuts are at least 0. And a group's score is a mean of its items' row sums
    /// per mass, so at most the largest of those; with only k items, each is alone.
    fn trivial(&self) -> Result<f64, Rejection> {
        let (clustering, k) = (self.clustering, self.clustering.k());
        if self.order < k {
            return Ok(f64::NEG_INFINITY);
        }
        let most = match clustering.objective() {
            Objective::KMeans if k == 1 && self.members.len() == clustering.items() => {
                let only = clustering.value(&[Vec::from_iter(0..clustering.items())])?;
                return Ok((-only.enclosure().positive_part()).high());
            }
            Objective::KMeans => 0.0,
            Objective::NormalizedCut => Interval::count(k).high(),
            Objective::MeanWeight => f64::INFINITY,
        };
        if self.order > k && most.is_finite() {
            return Ok(most);
        }
        require(
            self.members.len() <= MAX_ORDER,
            "a trivial step sums too many items",
        )?;
        let gain = |(i, mass): (usize, Interval)| {
            let mut row = vec![Interval::ZERO; self.order];
            self.score_row(i, &mut row);
            let own = std::mem::replace(&mut row[i], Interval::ZERO);
            let partners = row.into_iter().filter(|_| self.order > k);
            ((partners.map(Interval::positive_part).sum::<Interval>() + own) / mass).high()
        };
        let items = self.masses().into_par_iter().enumerate().with_min_len(128);
        let mut gains: Vec<f64> = items.map(gain).collect();
        gains.sort_by(|a, b| b.total_cmp(a));
        Ok(gains[..k]
            .iter()
            .copied()
            .map(Interval::of)
            .sum::<Interval>()
            .high()
            .min(most))
    }

    fn masses(&self) -> Vec<Interval> {
        let mut masses = vec![Interval::ZERO; self.order];
        self.members
            .iter()
            .for_each(|&(p, i)| masses[i] += self.clustering.mass(p));
        masses
    }

    /// Writes the scores of item `i` with the first `row.len()` items, each a sum over members.
    fn score_row(&self, i: usize, row: &mut [Interval]) {
        let length = row.len();
        if self.order == self.members.len() {
            let others = self.members[..length].iter().copied();
            return self
                .clustering
                .visit_scores(self.members[i].0, others, |j, score| row[j] = score);
        }
        row.fill(Interval::ZERO);
        for &(p, _) in self.members.iter().filter(|member| member.1 == i) {
            let others = self
                .members
                .iter()
                .copied()
                .filter(|member| member.1 < length);
            self.clustering
                .visit_scores(p, others, |j, score| row[j] += score);
        }
    }
}
