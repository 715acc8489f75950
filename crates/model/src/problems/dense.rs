//! One set of vertices with much weight on its edges. All three goals are about a set's *ratio*, which is
//! that weight for each vertex.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Instance;
use super::answer::{AnswerError, count_members};
use super::clusterings::entries::check_edges;
use super::family::{Description, Family, Nouns, OTHER_DATA, Posed, Sense, Shape, Values};
use super::grid::{Grid, lowest_bit};
use super::value::Value;
use crate::words::{counted, real};
use crate::{Input, Interval, Kind, Network, Patience, ProblemError, bits};

/// A density is met to this share, so that nine pairs of ten have the double that is written 0.9.
const NEARLY: Interval = Interval::of(1.0 - 1.0 / (1_u64 << 40) as f64);

/// What makes a set of vertices best.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DenseGoal {
    /// The most edges for each vertex.
    Densest,
    /// The most edges among so many vertices.
    Size(usize),
    /// The most vertices whose edges are at least this share of their pairs.
    Density(f64),
}

/// Find a dense set of vertices. The score is the value.
#[derive(Debug)]
pub struct Dense<'a> {
    /// The edges, of which none is a loop or negative.
    pub network: Cow<'a, Network>,
    /// What makes a set best.
    pub goal: DenseGoal,
    /// The weight of any edges is on it.
    pub grid: Grid,
}

impl Family for DenseGoal {
    fn description(&self) -> Description {
        Description {
            name: "dense",
            sense: Sense::Maximise,
            values: match self {
                Self::Densest | Self::Size(_) => Values::Reals,
                Self::Density(_) => Values::Counts,
            },
            shape: Shape::Subsets,
            kinds: &[Kind::Similarity, Kind::Graph],
            k: None,
            is_always_feasible: true,
            lists_optima: false,
        }
    }

    fn nouns(&self) -> Nouns {
        let (answer, unit) = match *self {
            Self::Densest => (
                "a subgraph with".into(),
                ["edge for each vertex", "edges for each vertex"],
            ),
            Self::Size(size) => (
                format!("{} with", counted(size, "vertex", "vertices")),
                ["edge", "edges"],
            ),
            Self::Density(density) => (
                format!("a density of at least {} on", real(density)),
                ["vertex", "vertices"],
            ),
        };
        Nouns {
            answer,
            unit: Some(unit),
            measure: unit[1],
            sought: "vertices".into(),
            conditions: Vec::new(),
        }
    }

    fn pose<'a>(&self, input: Input<'a>, _: Patience) -> Result<Instance<'a>, ProblemError> {
        check_edges(
            input,
            Some("is negative, which a dense subgraph cannot take"),
        )?;
        let (mut bit, mut has_loops) = (1.0_f64, false);
        let order = input.visit_edges(|i, j, weight| {
            (bit, has_loops) = (bit.min(lowest_bit(weight)), has_loops || i == j)
        });
        let order = order
            .filter(|&order| order > 0 && !matches!(input, Input::Digraph(_)))
            .ok_or(OTHER_DATA)?;
        match *self {
            Self::Size(size) if !(1..=order).contains(&size) => {
                return Err(ProblemError::Mismatch(
                    "the size must be from 1 to the number of vertices",
                ));
            }
            Self::Density(value) if !(1e-100..=1e100).contains(&value) => {
                return Err(ProblemError::Parameter {
                    name: "the density",
                    value,
                });
            }
            Self::Densest | Self::Size(_) | Self::Density(_) => {}
        }
        let network = if let (Input::Network(network), false) = (input, has_loops) {
            Cow::Borrowed(network)
        } else {
            let mut edges = Vec::new();
            input.visit_edges(|i, j, weight| edges.extend((i != j).then_some((i, j, weight))));
            Cow::Owned(Network::from_edges(order, edges.iter().copied())?)
        };
        Ok(Instance::Dense(Dense {
            network,
            goal: *self,
            grid: Grid::new(bit.recip()),
        }))
    }
}

impl Dense<'_> {
    /// The weight that so many vertices need for a `density`.
    pub fn needed(density: f64, size: usize) -> Interval {
        Interval::of(density) * NEARLY * Interval::count(size * size.saturating_sub(1) / 2)
    }

    /// The bound on the score, if no set that may be an answer has a greater `ratio`. For a density, the ratio is only
    /// about the sets of this `size`. Taking out a vertex of least degree lowers no density, so if none of those has
    /// it, no larger set has.
    pub fn score(&self, size: usize, ratio: f64) -> f64 {
        let weight = self
            .grid
            .round_down((Interval::of(ratio) * Interval::count(size)).high());
        match self.goal {
            DenseGoal::Densest => ratio,
            DenseGoal::Size(_) => weight,
            DenseGoal::Density(density) if weight < Self::needed(density, size).low() => {
                (size - 1) as f64
            }
            DenseGoal::Density(_) => self.items() as f64,
        }
    }
}

impl Posed for Dense<'_> {
    fn items(&self) -> usize {
        self.network.order()
    }

    fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        let size = count_members(groups, 1, self.items())?;
        let members = bits::set_of(self.items(), groups[0].iter().copied());
        let edges = |&i: &usize| self.network.row(i).take_while(move |edge| edge.0 < i);
        let inner = groups[0]
            .iter()
            .flat_map(edges)
            .filter(|edge| bits::contains(&members, edge.0));
        let weight: Interval = inner.map(|edge| Interval::of(edge.1)).sum();
        match self.goal {
            DenseGoal::Densest => Ok((weight / Interval::count(size)).into()),
            DenseGoal::Size(wanted) if size == wanted => Ok(weight.into()),
            DenseGoal::Density(density)
                if size == 1 || weight.low() >= Self::needed(density, size).high() =>
            {
                Ok(Value::exact(size as f64))
            }
            DenseGoal::Size(_) | DenseGoal::Density(_) => Err(AnswerError(
                "the set has another size, or too low a density",
            )),
        }
    }

    fn bound_from_score(&self, score: f64) -> f64 {
        score
    }
}
