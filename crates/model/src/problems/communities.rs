//! Any number of groups: modularity, and correlation clustering.
//!
//! Both maximise a *score*: a constant, plus wᵢⱼ = aᵢⱼ − pᵢqⱼ − pⱼqᵢ for each pair that shares a group.
//! The edges a are sparse, and the *masses* p and q are not negative.

use serde::{Deserialize, Serialize};

use super::Instance;
use super::answer::{AnswerError, count_members, labels};
use super::clusterings::entries::check_edges;
use super::clusterings::options::is_default;
use super::family::{Description, Family, Nouns, OTHER_DATA, Posed, Sense, Shape, Values};
use super::grid::{Grid, lowest_bit};
use super::links;
use super::value::Value;
use crate::words::real;
use crate::{Input, Interval, Kind, Patience, ProblemError, limits};

/// What makes communities good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommunityObjective {
    /// The share of the weight within groups, less the resolution times what chance would put there.
    Modularity,
    /// The sum of the weights, each less the threshold, of the pairs that share a group.
    Correlation,
}

/// The parameters of a search for communities.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CommunityOptions {
    /// Modularity's γ. By default it is 1.
    #[serde(skip_serializing_if = "is_default")]
    pub resolution: Option<f64>,
    /// What correlation clustering takes off every pair's weight. By default it is 0.
    #[serde(skip_serializing_if = "is_default")]
    pub threshold: Option<f64>,
    /// Pairs of items that must share a group.
    #[serde(skip_serializing_if = "is_default")]
    pub together: Vec<[usize; 2]>,
    /// Pairs of items that must not.
    #[serde(skip_serializing_if = "is_default")]
    pub apart: Vec<[usize; 2]>,
}

impl CommunityObjective {
    /// Correlation, if there is a threshold or else a negative weight and no resolution.
    pub fn default_for(input: Input, options: &CommunityOptions) -> Self {
        let mut is_signed = false;
        input.visit_edges(|_, _, weight| is_signed |= weight < 0.0);
        match options.threshold.is_some() || (is_signed && options.resolution.is_none()) {
            true => Self::Correlation,
            false => Self::Modularity,
        }
    }
}

pub(super) struct FindCommunities<'p>(
    pub(super) CommunityObjective,
    pub(super) &'p CommunityOptions,
);

impl Family for FindCommunities<'_> {
    fn description(&self) -> Description {
        Description {
            name: "communities",
            sense: Sense::Maximise,
            values: Values::Reals,
            shape: Shape::Partition,
            kinds: &[Kind::Similarity],
            k: None,
            is_always_feasible: false,
            lists_optima: false,
        }
    }

    fn nouns(&self) -> Nouns {
        let measure = match self.0 {
            CommunityObjective::Modularity => "modularity",
            CommunityObjective::Correlation => "weight within",
        };
        let numbers = [
            ("resolution", self.1.resolution),
            ("threshold", self.1.threshold),
        ];
        let numbers = numbers
            .into_iter()
            .filter_map(|(name, it)| Some(format!("the {name} {}", real(it?))));
        Nouns {
            answer: format!("communities with {measure}"),
            unit: None,
            measure,
            sought: "partition".into(),
            conditions: numbers
                .chain(
                    links::phrases(&self.1.together, &self.1.apart)
                        .into_iter()
                        .flatten(),
                )
                .collect(),
        }
    }

    fn pose<'a>(&self, input: Input<'a>, _: Patience) -> Result<Instance<'a>, ProblemError> {
        let (options, refuse) = (self.1, |reason| Err(ProblemError::Mismatch(reason)));
        let items = input
            .visit_edges(|_, _, _| {})
            .filter(|&items| items > 0)
            .ok_or(OTHER_DATA)?;
        links::check(&options.together, &options.apart, items)?;
        let mut posed = Communities {
            input,
            masses: vec![[Interval::ZERO; 2]; items],
            constant: Interval::ZERO,
            total: Interval::ONE,
            bonus: 0.0,
            tilt: None,
            grid: Grid::default(),
            together: options.together.clone(),
            apart: options.apart.clone(),
        };
        match (self.0, options.resolution, options.threshold) {
            (CommunityObjective::Modularity, resolution, None) => {
                posed.by_modularity(resolution.unwrap_or(1.0))?
            }
            (CommunityObjective::Correlation, None, threshold) => {
                posed.by_correlation(threshold.unwrap_or(0.0))?
            }
            (CommunityObjective::Modularity, ..) => {
                return refuse("modularity takes a resolution, and no threshold");
            }
            (CommunityObjective::Correlation, ..) => {
                return refuse("correlation clustering takes a threshold, and no resolution");
            }
        }
        Ok(Instance::Communities(posed))
    }
}

/// Divide all the items into any number of groups.
#[derive(Clone, Debug)]
pub struct Communities<'a> {
    input: Input<'a>,
    /// p and q for each item.
    pub masses: Vec<[Interval; 2]>,
    /// The score of the answer in which every item is alone.
    pub constant: Interval,
    /// The objective is the score over this.
    pub total: Interval,
    /// What every pair has besides its edge, where the threshold is negative.
    bonus: f64,
    /// The labels of an answer, and the reward for each pair on which another one differs from it.
    tilt: Option<(Vec<Option<usize>>, f64)>,
    /// The constant and every w are on it.
    pub grid: Grid,
    /// The pairs that share a group.
    pub together: Vec<[usize; 2]>,
    /// The pairs that do not.
    pub apart: Vec<[usize; 2]>,
}

impl Communities<'_> {
    /// As in networkx, an edge is half an arc each way, and so a loop counts twice in a degree.
    fn by_modularity(&mut self, resolution: f64) -> Result<(), ProblemError> {
        if resolution != 0.0 && !(1e-100..=1e100).contains(&resolution) {
            return Err(ProblemError::Parameter {
                name: "the resolution",
                value: resolution,
            });
        }
        check_edges(
            self.input,
            Some("is negative, which modularity does not take; correlation clustering does"),
        )?;
        let (is_directed, mut total, mut bit) = (
            matches!(self.input, Input::Digraph(_)),
            Interval::ZERO,
            f64::INFINITY,
        );
        self.input.visit_edges(|i, j, weight| {
            (total, bit) = (total + Interval::of(weight), bit.min(lowest_bit(weight)));
            self.constant += Interval::of(if i == j { weight } else { 0.0 });
            self.masses[i][0] += Interval::of(weight);
            self.masses[j][1] += Interval::of(weight);
        });
        if total.low() < 1e-100 {
            return Err(ProblemError::Mismatch(
                "modularity needs edges that weigh at least 1e-100 in all",
            ));
        }
        let (share, half) = (Interval::of(resolution) / total, Interval::of(0.5));
        for mass in &mut self.masses {
            let [tails, heads] = if is_directed {
                *mass
            } else {
                [half * (mass[0] + mass[1]); 2]
            };
            *mass = [share * tails, heads];
            self.constant += -(mass[0] * mass[1]);
        }
        // Times 4m, the score is a sum of products of two weights, some with γ.
        let step = lowest_bit(resolution).min(1.0) * bit * bit;
        if total.low() == total.high() && step.is_normal() {
            self.grid = Grid::new(4.0 * total.low() / step);
        }
        self.total = total;
        Ok(())
    }

    fn by_correlation(&mut self, threshold: f64) -> Result<(), ProblemError> {
        if !(0.0..=1e100).contains(&threshold.abs()) {
            return Err(ProblemError::Parameter {
                name: "the size of the threshold",
                value: threshold.abs(),
            });
        }
        check_edges(self.input, None)?;
        if threshold < 0.0 {
            ProblemError::check_size(
                "items under a negative threshold",
                self.items(),
                limits::MATRIX_ORDER,
            )?;
            self.bonus = -threshold;
        } else {
            self.masses
                .fill([Interval::of(threshold), Interval::of(0.5)]);
        }
        let mut bit = lowest_bit(threshold);
        self.input.visit_edges(|i, j, weight| {
            bit = bit.min(lowest_bit(if i == j { 0.0 } else { weight }))
        });
        self.grid = Grid::new(bit.min(2_f64.powi(300)).recip());
        Ok(())
    }

    /// The problem whose score is this one's, plus θ for each pair on which an answer differs from `groups`.
    pub fn tilted(&self, groups: &[Vec<usize>], theta: f64) -> Result<Self, ProblemError> {
        ProblemError::check_size("items", self.items(), limits::MATRIX_ORDER)?;
        let within = groups
            .iter()
            .map(|group| group.len() * group.len().saturating_sub(1) / 2)
            .sum();
        let (constant, tilt) = (
            self.constant + Interval::of(theta) * Interval::count(within),
            Some((labels(groups, self.items()), theta)),
        );
        Ok(Self {
            constant,
            tilt,
            grid: Grid::default(),
            ..self.clone()
        })
    }

    /// Gives `visit` terms of a, with their two different items. Those of one pair add up.
    pub fn visit_edges(&self, mut visit: impl FnMut(usize, usize, f64)) {
        for i in (0..self.items()).filter(|_| self.bonus > 0.0) {
            (0..i).for_each(|j| visit(i, j, self.bonus));
        }
        if let Some((labels, theta)) = &self.tilt {
            for i in 0..self.items() {
                (0..i).for_each(|j| {
                    visit(
                        i,
                        j,
                        if labels[i] == labels[j] {
                            -theta
                        } else {
                            *theta
                        },
                    )
                });
            }
        }
        self.input.visit_edges(|i, j, weight| {
            if i != j {
                visit(i, j, weight);
            }
        });
    }
}

impl Posed for Communities<'_> {
    fn items(&self) -> usize {
        self.masses.len()
    }

    fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        if count_members(groups, groups.len(), self.items())? < self.items() {
            return Err(AnswerError::LEFT_OUT);
        }
        let (labels, mut score) = (labels(groups, self.items()), self.constant);
        let shares = |&[i, j]: &[usize; 2]| labels[i] == labels[j];
        if !self.together.iter().all(shares) || self.apart.iter().any(shares) {
            return Err(AnswerError("the groups break a link"));
        }
        self.visit_edges(|i, j, weight| {
            score += Interval::of(if shares(&[i, j]) { weight } else { 0.0 })
        });
        for group in groups {
            let mut earlier = [Interval::ZERO; 2];
            for &[p, q] in group.iter().map(|&item| &self.masses[item]) {
                score += -(p * earlier[1] + q * earlier[0]);
                earlier = [earlier[0] + p, earlier[1] + q];
            }
        }
        Ok((self.grid.narrow(score) / self.total).into())
    }

    fn bound_from_score(&self, score: f64) -> f64 {
        match score.is_finite() {
            true => (Interval::of(self.grid.round_down(score)) / self.total).high(),
            false => score,
        }
    }
}
