//! The largest set of vertices that are all joined or, if they have weights, the heaviest.

use std::borrow::Cow;

use super::Instance;
use super::answer::{AnswerError, count_members};
use super::family::{Description, Family, Nouns, OTHER_DATA, Posed, Sense, Shape, Values};
use super::value::Value;
use crate::{Graph, Input, Kind, Patience, ProblemError, Weights};

pub(super) struct MaxClique;

/// Find the heaviest clique of this graph. The score is its weight in units.
#[derive(Debug)]
pub struct Clique<'a>(pub Cow<'a, Graph>);

impl Family for MaxClique {
    fn description(&self) -> Description {
        Description {
            name: "clique",
            sense: Sense::Maximise,
            values: Values::Counts,
            shape: Shape::Subsets,
            kinds: &[Kind::Graph],
            k: None,
            is_always_feasible: true,
            lists_optima: true,
        }
    }

    fn nouns(&self) -> Nouns {
        Nouns {
            answer: "a clique of".into(),
            unit: Some(["vertex", "vertices"]),
            measure: "vertices covered",
            sought: "vertices".into(),
            conditions: Vec::new(),
        }
    }

    fn pose<'a>(&self, input: Input<'a>, _: Patience) -> Result<Instance<'a>, ProblemError> {
        Ok(Instance::Clique(Clique(Cow::Borrowed(weighty(input)?))))
    }
}

impl Posed for Clique<'_> {
    fn items(&self) -> usize {
        self.0.order()
    }

    fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        value_of_cliques(&self.0, groups, 1)
    }

    fn bound_from_score(&self, units: f64) -> f64 {
        weight(&self.0, units)
    }

    fn extension(&self, groups: &[Vec<usize>]) -> Option<(usize, Vec<usize>)> {
        let (graph, clique) = (&self.0, groups.first()?);
        let fewest = clique.iter().copied().min_by_key(|&v| graph.degree(v))?;
        let fits = |&u: &usize| graph.weight(u) > 0 && clique.iter().all(|&v| graph.has_edge(u, v));
        Some((0, vec![graph.neighbors(fewest).find(fits)?]))
    }

    fn weights(&self) -> Option<&Weights> {
        self.0.weights()
    }
}

/// The graph, unless it has weights and all are 0.
pub(super) fn weighty(input: Input<'_>) -> Result<&Graph, ProblemError> {
    let Input::Graph(graph) = input else {
        return Err(OTHER_DATA);
    };
    match graph.weights().is_some() && (0..graph.order()).all(|v| graph.weight(v) == 0) {
        true => Err(ProblemError::Mismatch("every vertex weighs 0")),
        false => Ok(graph),
    }
}

/// Weights have so few digits that the nearest doubles compare as the exact sums do.
pub(super) fn weight(graph: &Graph, units: f64) -> f64 {
    let units = if units > 0.0 { units } else { 0.0 };
    graph.weights().map_or(units, |weights| weights.real(units))
}

/// The weight of `k` disjoint sets of vertices that pass a `test`, or of no groups at all.
pub(super) fn value_of_sets(
    graph: &Graph,
    groups: &[Vec<usize>],
    k: usize,
    test: impl Fn(&[usize]) -> bool,
    fault: &'static str,
) -> Result<Value, AnswerError> {
    count_members(groups, if groups.is_empty() { 0 } else { k }, graph.order())?;
    let units = graph.weight_of(groups.iter().flatten().copied());
    match groups.iter().all(|group| test(group)) {
        true => Ok(Value::exact(weight(graph, units as f64))),
        false => Err(AnswerError(fault)),
    }
}

pub(super) fn value_of_cliques(
    graph: &Graph,
    groups: &[Vec<usize>],
    k: usize,
) -> Result<Value, AnswerError> {
    let fault = "two vertices of a clique are not joined";
    value_of_sets(graph, groups, k, |group| graph.is_clique(group), fault)
}
