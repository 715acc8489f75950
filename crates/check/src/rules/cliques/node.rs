//! A subproblem of cliques, and the ways to make its children.

use std::borrow::Cow;
use std::sync::Arc;

use planted_model::{BitMatrix, Graph, Interval, Weights};

use crate::budget::{Held, Meter};
use crate::rejection::{Rejection, require};
use crate::rules::form::{Form, MAX_ORDER};

/// Cover as much weight as possible with disjoint cliques of candidates, which may be empty.
///
/// A clique that has members already is *begun*, and can only grow by the candidates that are
/// joined to them. Only the graph of a single clique has weights other than 1.
#[derive(Clone)]
pub(crate) struct Cliques<'a> {
    pub(super) graph: Arc<Held<Cow<'a, Graph>>>,
    /// Ascending, like every list of vertices here.
    pub(super) candidates: Vec<u32>,
    /// The cliques that can take any candidate.
    pub(super) fresh: usize,
    /// For each begun clique, the candidates that it can take.
    pub(super) begun: Vec<Vec<u32>>,
    /// An answer with a clique inside one of these sets is accounted for elsewhere, and the bound
    /// need not hold for it. To forget a set is always sound, and a rule that trades one answer
    /// for another forgets them all.
    pub(super) excused: Vec<Arc<[u32]>>,
    pub(super) scale: Scale,
}

/// If its cliques cover the weight c, a subproblem is worth ⌊(`taken` + `factor`·c)/`divisor`⌋.
///
/// Nothing overflows: weights sum to under 2⁵⁰, and the factor and the divisor are set once, to
/// under 2³².
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) taken: u128,
    pub(super) factor: u128,
    pub(super) divisor: u128,
}

impl<'a> Cliques<'a> {
    /// The whole problem of `k` cliques in `graph`, after the weight `taken` and but for the
    /// `excused` sets. With fewer than `k` vertices, it covers nothing.
    pub(crate) fn root(
        graph: Cow<'a, Graph>,
        k: usize,
        taken: u64,
        excused: Vec<Arc<[u32]>>,
        meter: &Meter,
    ) -> Result<Self, Rejection> {
        let order = if k <= graph.order() { graph.order() } else { 0 };
        let weighs = |&v: &u32| graph.weight(v as usize) > 0;
        Ok(Self {
            candidates: (0..order as u32).filter(weighs).collect(),
            graph: Arc::new(meter.hold(graph.bytes(), graph)?),
            fresh: k.min(order),
            begun: Vec::new(),
            excused,
            scale: Scale {
                taken: taken.into(),
                factor: 1,
                divisor: 1,
            },
        })
    }

    pub(super) fn cliques(&self) -> usize {
        self.fresh + self.begun.len()
    }

    pub(super) fn require_single(&self) -> Result<(), Rejection> {
        require(self.cliques() == 1, "a step is only for a single clique")
    }

    pub(super) fn require_unscaled(&self) -> Result<(), Rejection> {
        let unscaled = self.scale.factor == 1 && self.scale.divisor == 1;
        require(unscaled, "a step cannot follow prices or a cover")
    }

    pub(super) fn weight_of(&self, vertices: &[u32]) -> u64 {
        self.graph.weight_of(vertices.iter().map(|&v| v as usize))
    }

    /// The bound on the subproblem if at most the weight `covered` is covered.
    pub(super) fn worth(&self, covered: u64) -> f64 {
        let covered = covered.min(self.weight_of(&self.candidates));
        let worth = self.after(covered).taken / self.scale.divisor;
        usize::try_from(worth).map_or(f64::INFINITY, |worth| Interval::count(worth).high())
    }

    fn after(&self, covered: u64) -> Scale {
        Scale {
            taken: self.scale.taken + self.scale.factor * u128::from(covered),
            ..self.scale
        }
    }

    /// The child with `fresh` cliques in `candidates` and nothing excused, after the weight `covered`.
    pub(super) fn plain(&self, candidates: Vec<u32>, fresh: usize, covered: u64) -> Self {
        Self {
            graph: Arc::clone(&self.graph),
            candidates,
            fresh,
            begun: Vec::new(),
            excused: Vec::new(),
            scale: self.after(covered),
        }
    }

    /// The plain child in which `order[i]` is renamed i, in the excused sets too, and which has
    /// these `weights` if any are given.
    pub(super) fn renamed(
        &self,
        order: &[u32],
        weights: Option<Weights>,
        meter: &Meter,
    ) -> Result<Self, Rejection> {
        meter.allow(self.subgraph_work() + (self.excused.len() * order.len()) as f64)?;
        meter.allow_bytes(self.graph.bytes().min(order.len() * order.len() / 8))?;
        let mut graph = self.graph.subgraph(order);
        if weights.is_some() {
            graph = graph.with_weights(weights);
        }
        let renamed = |set: &Arc<[u32]>| {
            let members = (0..)
                .zip(order)
                .filter(|(_, v)| set.binary_search(v).is_ok());
            members.map(|(name, _)| name).collect()
        };
        Ok(Self {
            graph: Arc::new(meter.hold(graph.bytes(), Cow::Owned(graph))?),
            excused: self.excused.iter().map(renamed).collect(),
            ..self.plain((0..order.len() as u32).collect(), self.cliques(), 0)
        })
    }

    /// About the operations that it takes to make a graph of the candidates.
    pub(super) fn subgraph_work(&self) -> f64 {
        (self.graph.bytes() as f64).min((self.candidates.len() * self.graph.order()) as f64)
    }

    pub(super) fn require_permutation(&self, list: &[u32]) -> Result<(), Rejection> {
        let mut sorted = list.to_vec();
        sorted.sort_unstable();
        require(
            sorted == self.candidates,
            "a list does not have each candidate once",
        )
    }

    /// The neighbours of `vertex` in `list`.
    pub(super) fn joined(&self, vertex: u32, list: &[u32]) -> Vec<u32> {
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

    /// The candidates' edges and weights.
    pub(super) fn dense(&self) -> (BitMatrix, Vec<u64>) {
        let vertices = Vec::from_iter(self.candidates.iter().map(|&v| v as usize));
        let weights = vertices.iter().map(|&v| self.graph.weight(v)).collect();
        (self.graph.induced(&vertices), weights)
    }

    /// The form on the candidates, which takes every clique for a fresh one.
    pub(super) fn form(&self, meter: &Meter) -> Result<Form, Rejection> {
        require(
            self.candidates.len() <= MAX_ORDER,
            "a spectral step has too many items",
        )?;
        meter.allow_matrix(self.candidates.len(), 1)?;
        let (adjacency, weights) = self.dense();
        Ok(Form::cliques(&adjacency, self.cliques()).weighted(&weights))
    }

    pub(super) fn held_bytes(&self) -> usize {
        let lists = self.begun.iter().chain([&self.candidates]);
        let lists: usize = lists.map(|list| 24 + 4 * list.len()).sum();
        lists + (self.excused.iter().map(|set| 32 + 4 * set.len())).sum::<usize>()
    }
}

/// Takes `vertex` out of `list`, and returns whether it was there.
pub(super) fn remove(list: &mut Vec<u32>, vertex: u32) -> bool {
    list.binary_search(&vertex)
        .map(|place| list.remove(place))
        .is_ok()
}
