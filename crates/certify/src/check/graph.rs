//! The subproblems of cliques and bicliques.

use planted_model::{Bipartite, Graph};

use super::machine::{Outcome, Subproblem};
use super::{Form, MAX_ORDER, Rejection, Step, require};

#[derive(Clone)]
pub(super) struct CliqueNode<'a> {
    graph: &'a Graph,
    k: usize,
}

impl<'a> CliqueNode<'a> {
    pub(super) fn root(graph: &'a Graph, k: usize) -> Self {
        Self { graph, k }
    }
}

impl Subproblem for CliqueNode<'_> {
    fn apply(self, step: &Step) -> Result<Outcome<Self>, Rejection> {
        let n = self.graph.order();
        Ok(Outcome::closed(match step {
            Step::Trivial if n < self.k => 0.0,
            Step::Trivial => n as f64,
            Step::Spectral(multipliers) => {
                require(n <= MAX_ORDER, "a spectral step has too many items")?;
                Form::cliques(&self.graph.induced(&Vec::from_iter(0..n)), self.k)
                    .prove(multipliers)?
            }
            _ => return Err(Rejection::Invalid("a step is not for cliques")),
        }))
    }
}

#[derive(Clone)]
pub(super) struct BicliqueNode<'a> {
    graph: &'a Bipartite,
    min_sides: [usize; 2],
}

impl<'a> BicliqueNode<'a> {
    pub(super) fn root(graph: &'a Bipartite, min_sides: [usize; 2]) -> Self {
        Self { graph, min_sides }
    }
}

impl Subproblem for BicliqueNode<'_> {
    fn apply(self, step: &Step) -> Result<Outcome<Self>, Rejection> {
        let (left, right) = (self.graph.left(), self.graph.right());
        Ok(Outcome::closed(match step {
            Step::Trivial if left < self.min_sides[0] || right < self.min_sides[1] => 0.0,
            Step::Trivial => self.graph.edge_count() as f64,
            Step::Spectral(multipliers) => {
                require(
                    left + right <= MAX_ORDER,
                    "a spectral step has too many items",
                )?;
                let edges = self
                    .graph
                    .induced(&Vec::from_iter(0..left), &Vec::from_iter(0..right));
                Form::biclique(&edges).prove(multipliers)?
            }
            _ => return Err(Rejection::Invalid("a step is not for bicliques")),
        }))
    }
}
