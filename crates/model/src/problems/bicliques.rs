//! The complete bipartite subgraph with the most edges.

use super::Instance;
use super::answer::{AnswerError, count_members};
use super::family::{Description, Family, Nouns, OTHER_DATA, Posed, Sense, Shape, Values};
use super::value::Value;
use crate::{Bipartite, Input, Kind, Patience, ProblemError};

/// With the fewest left and right vertices of an answer.
pub(super) struct MaxBiclique(pub(super) [usize; 2]);

/// Find the biclique with the most edges. The score is their number.
#[derive(Debug)]
pub struct Biclique<'a> {
    /// The graph.
    pub graph: &'a Bipartite,
    /// The fewest left and right vertices of an answer, each at least 1.
    pub min_sides: [usize; 2],
}

impl Family for MaxBiclique {
    fn description(&self) -> Description {
        Description {
            name: "biclique",
            sense: Sense::Maximise,
            values: Values::Counts,
            shape: Shape::Sides,
            kinds: &[Kind::Bipartite],
            k: None,
            is_always_feasible: false,
            lists_optima: true,
        }
    }

    fn nouns(&self) -> Nouns {
        let [left, right] = self.0;
        let sides = format!("at least {left} left and {right} right vertices");
        Nouns {
            answer: "a biclique of".into(),
            unit: Some(["edge", "edges"]),
            measure: "edges",
            sought: format!("biclique with {sides}"),
            conditions: Vec::from_iter((self.0 != [1, 1]).then_some(sides)),
        }
    }

    fn pose<'a>(&self, input: Input<'a>, _: Patience) -> Result<Instance<'a>, ProblemError> {
        let (Input::Bipartite(graph), min_sides) = (input, self.0) else {
            return Err(OTHER_DATA);
        };
        Ok(Instance::Biclique(Biclique { graph, min_sides }))
    }
}

impl Posed for Biclique<'_> {
    fn items(&self) -> usize {
        self.graph.left() + self.graph.right()
    }

    fn value(&self, groups: &[Vec<usize>]) -> Result<Value, AnswerError> {
        let (graph, [left, right]) = match groups {
            [] => return Ok(Value::exact(0.0)),
            [left, right] => (self.graph, [left, right]),
            _ => return Err(AnswerError("a biclique has two sides")),
        };
        if count_members(&groups[..1], 1, graph.left())? < self.min_sides[0]
            || count_members(&groups[1..], 1, graph.right())? < self.min_sides[1]
        {
            return Err(AnswerError("a side is smaller than its minimum"));
        }
        match (left.iter()).all(|&l| right.iter().all(|&r| graph.has_edge(l, r))) {
            true => Ok(Value::exact((left.len() * right.len()) as f64)),
            false => Err(AnswerError("two vertices of the biclique are not joined")),
        }
    }

    fn extension(&self, groups: &[Vec<usize>]) -> Option<(usize, Vec<usize>)> {
        let of_side = |side: usize| {
            let around = |&other: &usize| self.graph.neighbors(1 - side, other);
            let (own, others) = (groups.get(side)?, groups.get(1 - side)?);
            let fits = |v: &&u32| {
                own.binary_search(&(**v as usize)).is_err()
                    && others.iter().all(|it| around(it).binary_search(v).is_ok())
            };
            let fitting = others
                .iter()
                .map(around)
                .min_by_key(|all| all.len())?
                .iter()
                .filter(fits);
            Some((side, Vec::from_iter(fitting.map(|&v| v as usize)))).filter(|it| !it.1.is_empty())
        };
        of_side(0).or_else(|| of_side(1))
    }

    fn bound_from_score(&self, edges: f64) -> f64 {
        if edges > 0.0 { edges } else { 0.0 }
    }
}
