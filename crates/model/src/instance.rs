//! A problem posed on data, and the test of whether groups answer it.

use std::borrow::Cow;

use crate::answer::{AnswerError, count_members};
use crate::{Bipartite, Clustering, Graph, Input, Problem, ProblemError, Value};

/// The most vertices of a graph whose complement is formed; that takes 200 MB.
const MAX_COMPLEMENT_ORDER: usize = 40_000;

/// A problem together with data that suit it.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a run has one instance")]
pub enum Instance<'a> {
    /// Cover the most vertices with `k` disjoint cliques. The maximum clique is `k` = 1.
    Cliques {
        /// The graph, already complemented if the problem says so.
        graph: Cow<'a, Graph>,
        /// The number of cliques.
        k: usize,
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
        match (input, problem) {
            (Input::Graph(graph), &Problem::Clique { complement: false }) => Ok(Self::Cliques {
                graph: Cow::Borrowed(graph),
                k: 1,
            }),
            (Input::Graph(graph), &Problem::Clique { complement: true }) => {
                ProblemError::check_size(
                    "vertices to complement",
                    graph.order(),
                    MAX_COMPLEMENT_ORDER,
                )?;
                Ok(Self::Cliques {
                    graph: Cow::Owned(graph.complement()),
                    k: 1,
                })
            }
            (Input::Graph(graph), &Problem::DisjointCliques { k: 0 }) => {
                Err(ProblemError::GroupCount {
                    k: 0,
                    items: graph.order(),
                })
            }
            (Input::Graph(graph), &Problem::DisjointCliques { k }) => Ok(Self::Cliques {
                graph: Cow::Borrowed(graph),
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
            _ => Clustering::new(input, problem).map(Self::Clustering),
        }
    }

    /// Turns an upper bound on the score, which is a count or a clustering's Σ S(C, C)/w(C), into a
    /// bound on the objective.
    pub fn bound_from_score(&self, score: f64) -> f64 {
        match self {
            Self::Clustering(clustering) => clustering.bound_from_score(score),
            _ if score > 0.0 => score,
            _ => 0.0,
        }
    }

    /// The objective of `groups`, if they are an answer. For a graph, no groups at all stand for
    /// "none found" and are worth 0.
    pub fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        match self {
            Self::Clustering(clustering) => clustering.value(groups),
            _ if groups.is_empty() => Ok(Value::count(0)),
            Self::Cliques { graph, k } => {
                let covered = count_members(groups, *k, graph.order())?;
                if !groups.iter().all(|group| graph.is_clique(group)) {
                    return Err(AnswerError("two vertices of a clique are not joined"));
                }
                Ok(Value::count(covered))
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
}
