//! The rules for cliques and disjoint cliques.

use std::borrow::Cow;
use std::sync::Arc;

use planted_model::{Graph, bits};

use super::colouring::colour_classes;
use super::form::{Form, MAX_ORDER};
use super::search::{self, MAX_BRANCHINGS, MAX_SEARCH_ORDER};
use crate::rejection::{Rejection, require};
use crate::replay::{Outcome, Search, Subproblem};
use crate::steps::{Spectral, Step};

/// Cover as many candidates as possible with a number of disjoint cliques, which may be empty.
///
/// The subproblem is worth `taken` plus `weight` times the vertices so covered. A clique that has
/// members already is *begun*, and can only grow by the candidates that are joined to them.
pub(crate) struct Cliques<'a> {
    graph: Arc<Cow<'a, Graph>>,
    /// Ascending, like every list of vertices here.
    candidates: Vec<u32>,
    /// The cliques that can take any candidate.
    fresh: usize,
    /// For each begun clique, the candidates that it can take.
    begun: Vec<Vec<u32>>,
    taken: usize,
    weight: usize,
}

impl<'a> Subproblem<'a> for Cliques<'a> {
    fn apply(self, step: &Step) -> Result<Outcome<'a, Self>, Rejection> {
        Ok(match *step {
            Step::Trivial => Outcome::closed(self.worth(self.candidates.len())),
            Step::Colouring => Outcome::closed(self.colouring()),
            Step::Spectral(ref multipliers) => Outcome::closed(self.spectral(multipliers)?),
            Step::Conflicts(size) => self.search(size, 0)?,
            Step::Search(size, branchings) => self.search(size, branchings)?,
            Step::Branch(vertex) => Outcome::children(self.branch(vertex)?),
            Step::Reduce(size) => Outcome::children(self.reduce(size)),
            Step::Order(ref order) => Outcome::children(vec![self.order(order)?]),
            Step::Take(ref vertices) => Outcome::children(vec![self.take(vertices)?]),
            Step::Cover(ref vertices) => Outcome::children(vec![self.cover(vertices)?]),
            _ => return Err(Rejection::Invalid("a step is not for cliques")),
        })
    }

    fn bytes(&self) -> usize {
        let lists = self.begun.iter().chain([&self.candidates]);
        let lists: usize = lists.map(|list| 24 + 4 * list.len()).sum();
        lists + self.graph.bytes() / Arc::strong_count(&self.graph)
    }
}

impl<'a> Cliques<'a> {
    /// The whole problem of `k` cliques in `graph`. With fewer than `k` vertices, it is worth 0.
    pub(crate) fn root(graph: &'a Graph, k: usize) -> Self {
        let order = if k <= graph.order() { graph.order() } else { 0 };
        Self {
            graph: Arc::new(Cow::Borrowed(graph)),
            candidates: (0..order as u32).collect(),
            fresh: k.min(order),
            begun: Vec::new(),
            taken: 0,
            weight: 1,
        }
    }

    /// A clique has at most one vertex of each colour class, so a class gives at most one vertex
    /// to each clique that can take any of it.
    fn colouring(&self) -> f64 {
        let covered = |class: &Vec<u32>| {
            let meets = |list: &&Vec<u32>| class.iter().any(|v| list.binary_search(v).is_ok());
            class
                .len()
                .min(self.fresh + self.begun.iter().filter(meets).count())
        };
        self.worth(
            colour_classes(&self.graph, &self.candidates)
                .iter()
                .map(covered)
                .sum(),
        )
    }

    /// The cliques are an answer of the form on the candidates, which takes each for a fresh one.
    fn spectral(&self, multipliers: &Spectral) -> Result<f64, Rejection> {
        require(
            self.candidates.len() <= MAX_ORDER,
            "a spectral step has too many items",
        )?;
        let form = Form::cliques(&adjacency(&self.graph, &self.candidates), self.cliques());
        Ok(self.worth(form.prove(multipliers)? as usize))
    }

    /// If no clique of candidates has more than `size` vertices, k cliques cover at most k·`size`.
    fn search(self, size: u32, branchings: u32) -> Result<Outcome<'a, Self>, Rejection> {
        let small = self.candidates.len() <= MAX_SEARCH_ORDER && branchings <= MAX_BRANCHINGS;
        require(small, "a search is too large")?;
        let bound = self.worth(self.cliques().saturating_mul(size as usize));
        let cost = 100 + branchings as usize + self.bytes() / 16;
        let run = Box::new(move || {
            search::no_larger_clique(&adjacency(&self.graph, &self.candidates), size, branchings)
        });
        Ok(Outcome::Searched(bound, Search { cost, run }))
    }

    /// The vertex joins one of the begun cliques, or a fresh one, or none. The fresh ones are
    /// alike, so one child serves for them all.
    fn branch(mut self, vertex: u32) -> Result<Vec<Self>, Rejection> {
        require(
            remove(&mut self.candidates, vertex),
            "a branch is not on a candidate",
        )?;
        if self.fresh == 1 && self.begun.is_empty() {
            // A lone clique can stay fresh, since the candidates shrink to those that it can take.
            return Ok(vec![
                self.plain(self.joined(vertex, &self.candidates), 1, 1),
                self,
            ]);
        }
        let admitting = Vec::from_iter(self.begun.iter_mut().map(|list| remove(list, vertex)));
        let mut children = Vec::new();
        for clique in (0..self.begun.len()).filter(|&clique| admitting[clique]) {
            let mut begun = self.begun.clone();
            begun[clique] = self.joined(vertex, &begun[clique]);
            children.push(self.with_one_more(self.fresh, begun));
        }
        if self.fresh > 0 {
            let mut begun = self.begun.clone();
            begun.push(self.joined(vertex, &self.candidates));
            children.push(self.with_one_more(self.fresh - 1, begun));
        }
        children.push(self);
        Ok(children)
    }

    /// Either some clique covers at most `size` candidates, or each covers more, and then every
    /// covered vertex has `size` neighbours among the covered ones.
    fn reduce(self, size: u64) -> Vec<Self> {
        let size = size.min(self.candidates.len() as u64) as usize;
        let others = self.cliques().saturating_sub(1);
        let rest = if others > 0 {
            self.candidates.clone()
        } else {
            Vec::new()
        };
        vec![
            self.plain(rest, others, size),
            self.plain(self.core(size), self.cliques(), 0),
        ]
    }

    /// Renaming the candidates changes no clique.
    fn order(self, order: &[u32]) -> Result<Self, Rejection> {
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        require(
            sorted == self.candidates,
            "an order does not list each candidate once",
        )?;
        Ok(Self {
            graph: Arc::new(Cow::Owned(self.graph.subgraph(order))),
            ..self.plain((0..order.len() as u32).collect(), self.cliques(), 0)
        })
    }

    /// If no two of a vertex's non-neighbours are joined, a single clique has at most one of
    /// them, and can trade it for the vertex.
    fn take(self, vertices: &[u32]) -> Result<Self, Rejection> {
        require(
            self.cliques() == 1,
            "only a single clique can take vertices",
        )?;
        let mut rest = self.candidates.clone();
        for &v in vertices {
            require(remove(&mut rest, v), "a taken vertex is not a candidate")?;
            let is_stranger = |u: &mut u32| !self.graph.has_edge(v as usize, *u as usize);
            let strangers = Vec::from_iter(rest.extract_if(.., is_stranger));
            let apart = strangers
                .iter()
                .all(|&u| self.joined(u, &strangers).is_empty());
            require(apart, "two non-neighbours of a taken vertex are joined")?;
        }
        Ok(self.plain(rest, 1, vertices.len()))
    }

    /// The listed candidates count as covered. Of the others, each clique covers at most as many
    /// as the largest clique among them has.
    fn cover(self, vertices: &[u32]) -> Result<Self, Rejection> {
        require(vertices.is_sorted(), "a cover's list descends")?;
        let mut rest = self.candidates.clone();
        rest.retain(|v| vertices.binary_search(v).is_err());
        let covered = self.candidates.len() - rest.len();
        Ok(Self {
            weight: self.weight * self.cliques(),
            ..self.plain(rest, 1, covered)
        })
    }

    fn cliques(&self) -> usize {
        self.fresh + self.begun.len()
    }

    /// The bound on the subproblem if at most `covered` candidates are covered.
    fn worth(&self, covered: usize) -> f64 {
        let covered = covered.min(self.candidates.len());
        planted_model::Interval::count(self.taken + self.weight * covered).high()
    }

    /// The child with `fresh` cliques in `candidates`, after `covered` more vertices.
    fn plain(&self, candidates: Vec<u32>, fresh: usize, covered: usize) -> Self {
        Self {
            graph: Arc::clone(&self.graph),
            candidates,
            fresh,
            begun: Vec::new(),
            taken: self.taken + self.weight * covered,
            weight: self.weight,
        }
    }

    /// The child that has covered one more vertex, and keeps the candidates that a clique can take.
    fn with_one_more(&self, fresh: usize, begun: Vec<Vec<u32>>) -> Self {
        let mut candidates = if fresh > 0 {
            self.candidates.clone()
        } else {
            begun.concat()
        };
        candidates.sort();
        candidates.dedup();
        Self {
            begun,
            ..self.plain(candidates, fresh, 1)
        }
    }

    /// The neighbours of `vertex` in `list`.
    fn joined(&self, vertex: u32, list: &[u32]) -> Vec<u32> {
        let (graph, v) = (&self.graph, vertex as usize);
        if graph.as_bits().is_some() || list.len() < graph.degree(v) {
            return list
                .iter()
                .copied()
                .filter(|&u| graph.has_edge(v, u as usize))
                .collect();
        }
        let neighbours = graph.neighbors(v).map(|u| u as u32);
        neighbours
            .filter(|u| list.binary_search(u).is_ok())
            .collect()
    }

    /// The largest set of candidates in which each has `degree` neighbours.
    fn core(&self, degree: usize) -> Vec<u32> {
        let graph = &self.graph;
        let hopeful = self.candidates.iter().map(|&v| v as usize);
        let mut kept = bits::set_of(
            graph.order(),
            hopeful.filter(|&v| graph.degree(v) >= degree),
        );
        let mut degrees = vec![0; graph.order()];
        bits::ones(&kept).for_each(|v| degrees[v] = graph.degree_within(v, &kept));
        let mut lacking = Vec::from_iter(bits::ones(&kept).filter(|&v| degrees[v] < degree));
        lacking.iter().for_each(|&v| bits::remove(&mut kept, v));
        while let Some(v) = lacking.pop() {
            for u in graph.neighbors(v) {
                if bits::contains(&kept, u) {
                    degrees[u] -= 1;
                    if degrees[u] < degree {
                        bits::remove(&mut kept, u);
                        lacking.push(u);
                    }
                }
            }
        }
        bits::ones(&kept).map(|v| v as u32).collect()
    }
}

/// Takes `vertex` out of `list`, and returns whether it was there.
fn remove(list: &mut Vec<u32>, vertex: u32) -> bool {
    list.binary_search(&vertex)
        .map(|place| list.remove(place))
        .is_ok()
}

fn adjacency(graph: &Graph, vertices: &[u32]) -> planted_model::BitMatrix {
    graph.induced(&Vec::from_iter(vertices.iter().map(|&v| v as usize)))
}
