//! The k disjoint cliques that cover the most vertices, whatever those weigh.

use std::borrow::Cow;

use super::Instance;
use super::answer::AnswerError;
use super::cliques::{Clique, MaxClique, value_of_cliques, weight};
use super::family::{Description, Family, Nouns, OTHER_DATA, Posed};
use super::value::Value;
use crate::words::counted;
use crate::{Graph, Input, Patience, ProblemError};

/// With the number of cliques.
pub(super) struct CliquePacking(pub(super) usize);

/// Cover the most vertices with disjoint cliques. The score is their number.
#[derive(Debug)]
pub struct DisjointCliques<'a> {
    /// The graph, which has no weights.
    pub graph: Cow<'a, Graph>,
    /// The number of cliques, at least 2.
    pub k: usize,
}

impl Family for CliquePacking {
    fn description(&self) -> Description {
        Description {
            name: "disjoint-cliques",
            k: Some(self.0),
            is_always_feasible: false,
            lists_optima: false,
            ..MaxClique.description()
        }
    }

    fn nouns(&self) -> Nouns {
        Nouns {
            answer: format!("{} covering", counted(self.0, "clique", "disjoint cliques")),
            sought: format!("{} disjoint cliques", self.0),
            ..MaxClique.nouns()
        }
    }

    fn pose<'a>(&self, input: Input<'a>, _: Patience) -> Result<Instance<'a>, ProblemError> {
        let Input::Graph(graph) = input else {
            return Err(OTHER_DATA);
        };
        let (items, graph) = match graph.weights() {
            Some(_) => (graph.order(), Cow::Owned(graph.clone().with_weights(None))),
            None => (graph.order(), Cow::Borrowed(graph)),
        };
        match self.0 {
            0 => Err(ProblemError::GroupCount { k: 0, items }),
            1 => Ok(Instance::Clique(Clique(graph))),
            k => Ok(Instance::DisjointCliques(DisjointCliques { graph, k })),
        }
    }
}

impl Posed for DisjointCliques<'_> {
    fn items(&self) -> usize {
        self.graph.order()
    }

    fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        value_of_cliques(&self.graph, groups, self.k)
    }

    fn bound_from_score(&self, vertices: f64) -> f64 {
        weight(&self.graph, vertices)
    }
}
