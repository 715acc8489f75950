//! The rules that hold for any number of cliques.

use std::sync::Arc;

use planted_model::bits;

use super::colouring::colour_classes;
use super::node::{Cliques, remove};
use super::search::{self, MAX_BRANCHINGS, MAX_SEARCH_ORDER};
use crate::budget::Meter;
use crate::rejection::{Rejection, require};
use crate::replay::{Deferred, Outcome};
use crate::steps::Spectral;

impl<'a> Cliques<'a> {
    /// A clique has at most one vertex of each colour class, so a class gives at most its heaviest
    /// vertex to each clique that can take any of it.
    pub(super) fn colouring(&self) -> f64 {
        let covered = |class: &Vec<u32>| {
            let meets = |list: &&Vec<u32>| class.iter().any(|v| list.binary_search(v).is_ok());
            let takers = self.fresh + self.begun.iter().filter(meets).count();
            let heaviest = class.iter().map(|&v| self.weight_of(&[v])).max();
            class.len().min(takers) as u64 * heaviest.unwrap_or(0)
        };
        let classes = colour_classes(&self.graph, &self.candidates);
        self.worth(classes.iter().map(covered).sum())
    }

    /// The cliques are an answer of the form on the candidates.
    pub(super) fn spectral(&self, multipliers: &Spectral, meter: &Meter) -> Result<f64, Rejection> {
        Ok(self.worth(self.form(meter)?.prove(multipliers)? as u64))
    }

    /// If no clique of candidates weighs more than `size`, k cliques cover at most k·`size`.
    pub(super) fn search(
        self,
        size: u64,
        branchings: u32,
        meter: &Meter,
    ) -> Result<Outcome<'a, Self>, Rejection> {
        let small = self.candidates.len() <= MAX_SEARCH_ORDER && branchings <= MAX_BRANCHINGS;
        require(small, "a search is too large")?;
        let bound = self.worth(size.saturating_mul(self.cliques() as u64));
        let cost = 100 + branchings as usize + self.held_bytes() / 16;
        let meter = meter.clone();
        let run = Box::new(move || {
            let (adjacency, weights) = self.dense();
            search::no_heavier_clique(&adjacency, &weights, (size, branchings), &meter)
        });
        Ok(Outcome::Searched(bound, Deferred { cost, run }))
    }

    /// The vertex joins one of the begun cliques, or a fresh one, or none. The fresh ones are
    /// alike, so one child serves for them all.
    pub(super) fn branch(mut self, vertex: u32, meter: &Meter) -> Result<Vec<Self>, Rejection> {
        require(
            remove(&mut self.candidates, vertex),
            "a branch is not on a candidate",
        )?;
        if self.fresh == 1 && self.begun.is_empty() {
            // A lone clique can stay fresh, since the candidates shrink to those that it can take.
            let rest = self.joined(vertex, &self.candidates);
            let mut with = self.plain(rest, 1, self.weight_of(&[vertex]));
            let has_it = |set: &&Arc<[u32]>| set.binary_search(&vertex).is_ok();
            with.excused
                .extend(self.excused.iter().filter(has_it).cloned());
            return Ok(vec![with, self]);
        }
        self.excused.clear();
        let takers = self
            .begun
            .iter()
            .filter(|list| list.binary_search(&vertex).is_ok());
        meter.allow_bytes(takers.count() * self.held_bytes())?;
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

    /// Either some clique covers at most the weight `size`, or each covers more, and then every
    /// covered vertex weighs more than that together with its covered neighbours.
    pub(super) fn reduce(self, size: u64) -> Vec<Self> {
        let size = size.min(self.weight_of(&self.candidates));
        let others = self.cliques().saturating_sub(1);
        let rest = if others > 0 {
            self.candidates.clone()
        } else {
            Vec::new()
        };
        let mut heavy = self.plain(self.core(size), self.cliques(), 0);
        heavy.excused.clone_from(&self.excused);
        vec![self.plain(rest, others, size), heavy]
    }

    /// The largest set of candidates in which each weighs more than `size` with its neighbours.
    fn core(&self, size: u64) -> Vec<u32> {
        let (graph, weighted) = (&self.graph, self.graph.weights().is_some());
        let candidates = self.candidates.iter().map(|&v| v as usize);
        let hopeful = candidates.filter(|&v| weighted || graph.degree(v) as u64 >= size);
        let mut kept = bits::set_of(graph.order(), hopeful);
        let mut around = vec![0; graph.order()];
        for v in bits::ones(&kept) {
            around[v] = graph.weight(v) + graph.weight_within(v, &kept);
        }
        let mut lacking = Vec::from_iter(bits::ones(&kept).filter(|&v| around[v] <= size));
        lacking.iter().for_each(|&v| bits::remove(&mut kept, v));
        while let Some(v) = lacking.pop() {
            for u in graph.neighbors(v) {
                if bits::contains(&kept, u) {
                    around[u] -= graph.weight(v);
                    if around[u] <= size {
                        bits::remove(&mut kept, u);
                        lacking.push(u);
                    }
                }
            }
        }
        bits::ones(&kept).map(|v| v as u32).collect()
    }

    /// Renaming the candidates changes no clique.
    pub(super) fn order(self, order: &[u32], meter: &Meter) -> Result<Self, Rejection> {
        self.require_permutation(order)?;
        self.renamed(order, None, meter)
    }
}
