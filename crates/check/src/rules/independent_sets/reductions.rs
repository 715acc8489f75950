//! Reductions that shrink a graph, and lower its heaviest independent set by a known weight.

use std::collections::BTreeSet;

use planted_model::{Graph, Weights};

use crate::budget::Meter;
use crate::rejection::{Rejection, require};
use crate::steps::Reduction;

/// A graph in which a vertex is gone once it weighs 0.
struct Shrinking {
    neighbours: Vec<BTreeSet<u32>>,
    weights: Vec<u64>,
}

/// What `reductions` leave of `graph`, numbered from 0 in the old order, and the weight gained.
pub(super) fn reduced(
    graph: &Graph,
    reductions: &[Reduction],
    meter: &Meter,
) -> Result<(Graph, u64), Rejection> {
    let all = 0..graph.order();
    let mut rest = Shrinking {
        neighbours: Vec::from_iter(
            all.clone()
                .map(|v| graph.neighbors(v).map(|u| u as u32).collect()),
        ),
        weights: all.clone().map(|v| graph.weight(v)).collect(),
    };
    all.for_each(|v| rest.lower(v as u32, 0));
    let (mut gained, mut work) = (0, 0.0);
    for reduction in reductions {
        let (Reduction::Take(v) | Reduction::Fold(v) | Reduction::Drop(_, v)) = *reduction;
        let degree = rest.neighbours.get(v as usize).map_or(0, BTreeSet::len);
        work += (1.0 + degree as f64).powi(2);
        meter.allow(work)?;
        gained += match *reduction {
            Reduction::Take(v) => rest.take(v)?,
            Reduction::Fold(v) => rest.fold(v)?,
            Reduction::Drop(u, v) => rest.drop(u, v)?,
        };
    }
    Ok((rest.into_graph(), gained))
}

impl Shrinking {
    /// If its neighbours weigh no more than v together, some best set has v. If they are a clique,
    /// some best set has one of them or else v. Either way it counts w(v), and a neighbour counts
    /// only what it weighs beyond that.
    fn take(&mut self, v: u32) -> Result<u64, Rejection> {
        let (weight, around) = self.vertex(v)?;
        let joined_to_rest =
            |(i, &a): (usize, &u32)| around[..i].iter().all(|&b| self.joined(a, b));
        let outweighs = weight >= around.iter().map(|&u| self.weights[u as usize]).sum();
        require(
            outweighs || around.iter().enumerate().all(joined_to_rest),
            "a taken vertex neither outweighs its neighbours nor lies in one clique",
        )?;
        around
            .iter()
            .chain([&v])
            .for_each(|&u| self.lower(u, weight));
        Ok(weight)
    }

    /// Let v have two neighbours, which are not joined and are each no heavier than v. A set with
    /// one of them can trade it for v, so some best set has v or both. It counts w(v), and one
    /// vertex with the neighbours of both stands for what they weigh beyond that.
    fn fold(&mut self, v: u32) -> Result<u64, Rejection> {
        let (weight, around) = self.vertex(v)?;
        let [mut kept, mut other] = around[..] else {
            return Err(Rejection::Invalid(
                "a folded vertex does not have two neighbours",
            ));
        };
        let [a, b] = [kept, other].map(|u| self.weights[u as usize]);
        require(
            !self.joined(kept, other) && a.max(b) <= weight && weight < a + b,
            "a folded vertex's neighbours are joined, or do not fit its weight",
        )?;
        if self.neighbours[other as usize].len() > self.neighbours[kept as usize].len() {
            (kept, other) = (other, kept);
        }
        for u in self.neighbours[other as usize].clone() {
            self.neighbours[u as usize].insert(kept);
            self.neighbours[kept as usize].insert(u);
        }
        [v, other].into_iter().for_each(|u| self.lower(u, u64::MAX));
        self.weights[kept as usize] = a + b - weight;
        Ok(weight)
    }

    /// If u is joined to v and to all the other neighbours of v, and is no heavier, a set with u
    /// can trade it for v.
    fn drop(&mut self, u: u32, v: u32) -> Result<u64, Rejection> {
        let (weight, around) = self.vertex(v)?;
        let dominates = around.contains(&u)
            && self.weights[u as usize] <= weight
            && around.iter().all(|&x| x == u || self.joined(u, x));
        require(dominates, "a dropped vertex cannot be traded")?;
        self.lower(u, u64::MAX);
        Ok(0)
    }

    /// The weight and the ascending neighbours of `v`, which must not be gone.
    fn vertex(&self, v: u32) -> Result<(u64, Vec<u32>), Rejection> {
        let weight = self.weights.get(v as usize).copied().unwrap_or(0);
        require(weight > 0, "a reduction is not about a vertex that is left")?;
        Ok((
            weight,
            self.neighbours[v as usize].iter().copied().collect(),
        ))
    }

    fn joined(&self, u: u32, v: u32) -> bool {
        self.neighbours[u as usize].contains(&v)
    }

    /// Takes `amount` off the weight of `v`, and removes it if nothing is left.
    fn lower(&mut self, v: u32, amount: u64) {
        self.weights[v as usize] = self.weights[v as usize].saturating_sub(amount);
        if self.weights[v as usize] == 0 {
            for u in std::mem::take(&mut self.neighbours[v as usize]) {
                self.neighbours[u as usize].remove(&v);
            }
        }
    }

    fn into_graph(mut self) -> Graph {
        let left = Vec::from_iter((0..self.weights.len()).filter(|&v| self.weights[v] > 0));
        let name = |v: u32| left.partition_point(|&u| u < v as usize);
        let edges = left.iter().enumerate().flat_map(|(i, &v)| {
            let earlier = self.neighbours[v].range(..v as u32);
            earlier.map(move |&u| (i, name(u)))
        });
        let graph = Graph::try_from_edges(left.len(), edges).expect("every end is a vertex");
        self.weights.retain(|&weight| weight > 0);
        let weights = Weights::whole(self.weights).expect("no reduction raises a weight");
        graph.with_weights(Some(weights))
    }
}
