//! The subproblems of a clustering: some of its items, with pairs merged or kept apart.

use std::hash::{DefaultHasher, Hash, Hasher};

use ndarray::Array2;
use planted_linalg::mirror_lower;
use planted_model::{BitMatrix, Clustering, Objective};

use super::machine::{Outcome, Subproblem, run_on};
use super::{Form, MAX_ORDER, Proved, Rejection, Scores, Step, outward, require};

/// The most [`Step::Link`]s above one subproblem.
const MAX_DECISIONS: usize = 200;

/// The answers that keep each of its items whole and each forbidden pair apart.
#[derive(Clone, Debug)]
pub struct ClusterNode<'a> {
    clustering: &'a Clustering<'a>,
    /// Each of the instance's items that it covers, ascending, with the item that it is part of.
    members: Vec<(usize, usize)>,
    order: usize,
    apart: Vec<[usize; 2]>,
    decisions: usize,
    subject: u64,
}

impl<'a> ClusterNode<'a> {
    /// The whole instance.
    pub fn root(clustering: &'a Clustering<'a>) -> Self {
        Self::covering(clustering, 0..clustering.items())
    }

    fn covering(clustering: &'a Clustering<'a>, items: impl IntoIterator<Item = usize>) -> Self {
        let members: Vec<_> = items.into_iter().zip(0..).collect();
        Self {
            clustering,
            order: members.len(),
            members,
            apart: Vec::new(),
            decisions: 0,
            subject: 0,
        }
    }

    /// Each of the instance's items that it covers, with the subproblem's item that holds it.
    pub fn members(&self) -> &[(usize, usize)] {
        &self.members
    }

    /// Its scores, masses and forbidden pairs.
    pub fn form(&self) -> Result<Form, Rejection> {
        require(
            self.members.len() <= MAX_ORDER,
            "a spectral step has too many items",
        )?;
        let (clustering, n) = (self.clustering, self.order);
        // A sum over merged items adds at most one rounding for each further term.
        let merged = self.members.len() - n;
        let summing = (merged * (merged + 2)) as f64 * f64::EPSILON;
        let (mut scores, mut errors, mut masses) =
            (Array2::zeros((n, n)), vec![0.0; n], vec![0.0; n]);
        for (place, &(p, i)) in self.members.iter().enumerate() {
            masses[i] += clustering.masses()[p];
            for &(q, j) in &self.members[..=place] {
                let score = clustering.score(p, q);
                scores[[i.max(j), i.min(j)]] += if i == j && p != q { 2.0 * score } else { score };
                // Doubled, to cover the rounding of the errors' own sums.
                let error = 2.0 * (clustering.score_error(score) + summing * score.abs());
                errors[i] += error;
                errors[j] += error;
            }
        }
        mirror_lower(scores.view_mut());
        let mut forbidden = BitMatrix::new(n, n);
        for &[i, j] in &self.apart {
            forbidden.set(i, j);
            forbidden.set(j, i);
        }
        Ok(Form {
            scores: Scores::Dense(scores),
            score_errors: errors,
            masses,
            mass_error: clustering.mass_error() + merged as f64 * f64::EPSILON,
            forbidden,
            k: clustering.k(),
            leaves_out: clustering.leaves_out(),
        })
    }

    /// The children of a [`Step::Link`] or a [`Step::Split`].
    pub fn children(&self, step: &Step) -> Result<Vec<Self>, Rejection> {
        let mut children = match step {
            &Step::Link(i, j) => self.link(i as usize, j as usize)?,
            Step::Split(parts) => self.split(parts)?,
            _ => return Err(Rejection::Invalid("a step is not for clusterings")),
        };
        for child in &mut children {
            let mut hasher = DefaultHasher::new();
            (&child.members, &child.apart).hash(&mut hasher);
            // Never 0, which names the whole instance.
            child.subject = hasher.finish() | 1;
        }
        Ok(children)
    }

    /// Merging j into i keeps every answer in which they share a group.
    fn link(&self, i: usize, j: usize) -> Result<Vec<Self>, Rejection> {
        require(
            i < j && j < self.order,
            "a link does not name two items in ascending order",
        )?;
        require(
            !self.apart.contains(&[i, j]) && !self.apart.contains(&[j, i]),
            "a link's pair is already apart",
        )?;
        require(
            self.decisions < MAX_DECISIONS && self.order <= MAX_ORDER,
            "links nest too deeply or join too many items",
        )?;
        let mut apart = Self {
            decisions: self.decisions + 1,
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
        Ok(vec![together, apart])
    }

    /// An answer cuts each part into at most k groups, which lie at least as close to their own
    /// means as to the answer's, and dividing a group never raises a sum of squares.
    fn split(&self, parts: &[u32]) -> Result<Vec<Self>, Rejection> {
        let whole = self.subject == 0 && self.clustering.points().is_some();
        require(whole, "only a whole k-means problem on points can be split")?;
        require(
            parts.len() == self.order,
            "a split does not give each point one part",
        )?;
        let mut points = Vec::from_iter(0..self.order);
        points.sort_by_key(|&point| parts[point]);
        let large = points
            .chunk_by(|&p, &q| parts[p] == parts[q])
            .filter(|part| part.len() > self.clustering.k());
        Ok(large
            .map(|part| Self::covering(self.clustering, part.iter().copied()))
            .collect())
    }

    fn trivial(&self) -> Result<f64, Rejection> {
        let (clustering, k) = (self.clustering, self.clustering.k());
        if self.order < k {
            return Ok(f64::NEG_INFINITY);
        }
        // Sums of squares and cuts are at least 0.
        let cap = match clustering.objective() {
            Objective::KMeans if k == 1 && self.members.len() == clustering.items() => {
                let only = clustering.value(&[Vec::from_iter(0..clustering.items())])?;
                return Ok(outward::add(-only.estimate, only.error).min(0.0));
            }
            Objective::KMeans => 0.0,
            Objective::NormalizedCut => k as f64,
            Objective::MeanWeight => f64::INFINITY,
        };
        if self.order > k && cap.is_finite() {
            return Ok(cap);
        }
        // A group's score is a mean of its items' row sums per mass, so at most the largest of
        // those. With only k items, each is alone.
        let form = self.form()?;
        let mut row = vec![0.0; self.order];
        let mut gains = Vec::from_iter((0..self.order).map(|i| {
            form.score_row(i, &mut row);
            let own = std::mem::take(&mut row[i]);
            let partners = row
                .iter()
                .filter(|&&score| score > 0.0 && self.order > k)
                .copied();
            outward::per_mass(
                outward::sum(partners.chain([own, form.score_errors[i]])),
                form.masses[i],
                form.mass_error,
            )
        }));
        gains.sort_by(|a, b| b.total_cmp(a));
        Ok(outward::sum(gains.into_iter().take(k)).min(cap))
    }

    /// Checks `steps` as a proof about this subproblem.
    pub fn check(&self, steps: Vec<Step>) -> Result<Proved, Rejection> {
        Ok(Proved {
            score: run_on(self.clone(), &steps)?,
            steps,
            subject: self.subject,
        })
    }

    /// The proof that starts with `step` and goes on with `proofs`, one for each child, without
    /// checking those again.
    pub fn join(&self, step: Step, proofs: Vec<Proved>) -> Result<Proved, Rejection> {
        let subjects = self.children(&step)?.into_iter().map(|child| child.subject);
        require(
            proofs.iter().map(|proof| proof.subject).eq(subjects),
            "a proof is about another subproblem",
        )?;
        let scores = proofs.iter().map(Proved::score);
        let score = match step {
            Step::Split(_) => outward::sum(scores),
            _ => scores.fold(f64::NEG_INFINITY, f64::max),
        };
        let steps = [step]
            .into_iter()
            .chain(proofs.into_iter().flat_map(Proved::into_steps));
        Ok(Proved {
            score,
            steps: steps.collect(),
            subject: self.subject,
        })
    }
}

impl Subproblem for ClusterNode<'_> {
    fn apply(self, step: &Step) -> Result<Outcome<Self>, Rejection> {
        Ok(match step {
            Step::Trivial => Outcome::closed(self.trivial()?),
            Step::Spectral(multipliers) => Outcome::closed(self.form()?.prove(multipliers)?),
            Step::Split(_) => Outcome::Sum(self.children(step)?),
            _ => Outcome::Max(f64::NEG_INFINITY, self.children(step)?),
        })
    }
}
