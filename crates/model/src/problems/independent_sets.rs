//! The heaviest set of vertices of which no two are joined.

use super::Instance;
use super::answer::AnswerError;
use super::cliques::{MaxClique, value_of_sets, weight, weighty};
use super::family::{Description, Family, Nouns, Posed};
use super::value::Value;
use crate::{Graph, Input, Patience, ProblemError, Weights};

pub(super) struct MaxIndependentSet;

/// Find the heaviest independent set of this graph. The score is its weight in units.
#[derive(Debug)]
pub struct IndependentSet<'a>(pub &'a Graph);

impl Family for MaxIndependentSet {
    fn description(&self) -> Description {
        MaxClique.description()
    }

    fn nouns(&self) -> Nouns {
        Nouns {
            answer: "an independent set of".into(),
            ..MaxClique.nouns()
        }
    }

    fn pose<'a>(&self, input: Input<'a>, _: Patience) -> Result<Instance<'a>, ProblemError> {
        Ok(Instance::IndependentSet(IndependentSet(weighty(input)?)))
    }
}

impl Posed for IndependentSet<'_> {
    fn items(&self) -> usize {
        self.0.order()
    }

    fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        let fault = "two vertices of the independent set are joined";
        value_of_sets(self.0, groups, 1, |set| self.0.is_independent(set), fault)
    }

    fn bound_from_score(&self, units: f64) -> f64 {
        weight(self.0, units)
    }

    fn extension(&self, groups: &[Vec<usize>]) -> Option<(usize, Vec<usize>)> {
        let near = groups
            .first()?
            .iter()
            .flat_map(|&v| self.0.neighbors(v).chain([v]));
        let near = crate::bits::set_of(self.items(), near);
        let fits = |&u: &usize| self.0.weight(u) > 0 && !crate::bits::contains(&near, u);
        Some((0, vec![(0..self.items()).find(fits)?]))
    }

    fn weights(&self) -> Option<&Weights> {
        self.0.weights()
    }
}
