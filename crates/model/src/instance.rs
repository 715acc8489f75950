//! A problem posed on data, and the test of whether groups answer it.

use std::borrow::Cow;

use crate::answer::{AnswerError, count_members};
use crate::{Bipartite, Clustering, Graph, Input, Patience, Problem, ProblemError, Value, Weights};

/// A problem together with data that suit it.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a run has one instance")]
pub enum Instance<'a> {
    /// Cover the most vertices with `k` disjoint cliques. The maximum clique is `k` = 1, and only
    /// there do vertices have weights.
    Cliques {
        /// The graph.
        graph: Cow<'a, Graph>,
        /// The number of cliques.
        k: usize,
    },
    /// Find the heaviest set of vertices of which no two are joined.
    IndependentSet {
        /// The graph.
        graph: &'a Graph,
    },
    /// Find the biclique with the most edges.
    Biclique {
        /// The graph.
        graph: &'a Bipartite,
        /// The fewest left and right vertices of an answer, each at least 1.
        min_sides: [usize; 2],
    },
    /// Find the best groups of weighted items.
    Clustering(Clustering<'a>),
}

impl<'a> Instance<'a> {
    /// Poses `problem` on `input`.
    pub fn new(input: Input<'a>, problem: &Problem) -> Result<Self, ProblemError> {
        Self::with_patience(input, problem, &|_| true)
    }

    /// [`Self::new`], which may give up on a graph of nearest neighbours.
    pub fn with_patience(
        input: Input<'a>,
        problem: &Problem,
        patience: Patience,
    ) -> Result<Self, ProblemError> {
        match (input, problem) {
            (Input::Graph(graph), Problem::Clique { .. })
                if graph.weights().is_some()
                    && (0..graph.order()).all(|v| graph.weight(v) == 0) =>
            {
                Err(ProblemError::Mismatch("every vertex weighs 0"))
            }
            (Input::Graph(graph), &Problem::Clique { complement: false }) => Ok(Self::Cliques {
                graph: Cow::Borrowed(graph),
                k: 1,
            }),
            (Input::Graph(graph), &Problem::Clique { complement: true }) => {
                Ok(Self::IndependentSet { graph })
            }
            (Input::Graph(graph), &Problem::DisjointCliques { k: 0 }) => {
                Err(ProblemError::GroupCount {
                    k: 0,
                    items: graph.order(),
                })
            }
            (Input::Graph(graph), &Problem::DisjointCliques { k }) => Ok(Self::Cliques {
                graph: match graph.weights() {
                    Some(_) => Cow::Owned(graph.clone().with_weights(None)),
                    None => Cow::Borrowed(graph),
                },
                k,
            }),
            (
                Input::Bipartite(graph),
                &Problem::Biclique {
                    min_left,
                    min_right,
                },
            ) => Ok(Self::Biclique {
                graph,
                min_sides: [min_left.max(1), min_right.max(1)],
            }),
            _ => Clustering::new(input, problem, patience).map(Self::Clustering),
        }
    }

    /// The number of vertices, of both sides together, or of a clustering's items.
    pub fn items(&self) -> usize {
        match self {
            Self::Cliques { graph, .. } => graph.order(),
            Self::IndependentSet { graph } => graph.order(),
            Self::Biclique { graph, .. } => graph.left() + graph.right(),
            Self::Clustering(clustering) => clustering.items(),
        }
    }

    /// Turns an upper bound on the score, which is a count, a weight in units or a clustering's
    /// Σ S(C, C)/w(C), into a bound on the objective.
    pub fn bound_from_score(&self, score: f64) -> f64 {
        match self {
            Self::Clustering(clustering) => clustering.bound_from_score(score),
            _ if score > 0.0 => self.weights().map_or(score, |weights| weights.real(score)),
            _ => 0.0,
        }
    }

    /// The vertex weights that count, if any do.
    pub fn weights(&self) -> Option<&Weights> {
        match self {
            Self::Cliques { graph, .. } => graph.weights(),
            Self::IndependentSet { graph } => graph.weights(),
            _ => None,
        }
    }

    /// The objective of `groups`, if they are an answer. For a graph, no groups at all stand for
    /// "none found" and are worth 0.
    pub fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        match self {
            Self::Clustering(clustering) => clustering.value(groups),
            _ if groups.is_empty() => Ok(Value::count(0)),
            Self::Cliques { graph, k } => {
                count_members(groups, *k, graph.order())?;
                if !groups.iter().all(|group| graph.is_clique(group)) {
                    return Err(AnswerError("two vertices of a clique are not joined"));
                }
                Ok(self.weight(graph, groups))
            }
            Self::IndependentSet { graph } => {
                count_members(groups, 1, graph.order())?;
                if !graph.is_independent(&groups[0]) {
                    return Err(AnswerError(
                        "two vertices of the independent set are joined",
                    ));
                }
                Ok(self.weight(graph, groups))
            }
            Self::Biclique { graph, min_sides } => {
                let [left, right] = groups else {
                    return Err(AnswerError("a biclique has two sides"));
                };
                if count_members(&groups[..1], 1, graph.left())? < min_sides[0]
                    || count_members(&groups[1..], 1, graph.right())? < min_sides[1]
                {
                    return Err(AnswerError("a side is smaller than its minimum"));
                }
                if !left
                    .iter()
                    .all(|&l| right.iter().all(|&r| graph.has_edge(l, r)))
                {
                    return Err(AnswerError("two vertices of the biclique are not joined"));
                }
                Ok(Value::count(left.len() * right.len()))
            }
        }
    }

    /// Weights have so few digits that the nearest doubles compare as the exact sums do.
    fn weight(&self, graph: &Graph, groups: &[Vec<usize>]) -> Value {
        let units = graph.weight_of(groups.iter().flatten().copied());
        Value {
            estimate: self.bound_from_score(units as f64),
            error: 0.0,
        }
    }
}
