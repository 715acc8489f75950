//! The rules for a single clique.

use planted_model::bits;

use super::node::{Cliques, remove};
use crate::budget::Meter;
use crate::rejection::{Rejection, require};
use crate::rules::parts::parts;
use crate::steps::{Orbit, Spectral};

impl<'a> Cliques<'a> {
    /// If no two of a vertex's non-neighbours are joined, a clique has at most one of them, and
    /// can trade it for the vertex if that is as heavy.
    pub(super) fn take(self, vertices: &[u32]) -> Result<Self, Rejection> {
        self.require_single()?;
        let mut rest = self.candidates.clone();
        for &v in vertices {
            require(remove(&mut rest, v), "a taken vertex is not a candidate")?;
            let is_stranger = |u: &mut u32| !self.graph.has_edge(v as usize, *u as usize);
            let strangers = Vec::from_iter(rest.extract_if(.., is_stranger));
            let can_trade = |&u: &u32| {
                self.weight_of(&[u]) <= self.weight_of(&[v])
                    && self.joined(u, &strangers).is_empty()
            };
            require(
                strangers.iter().all(can_trade),
                "a taken vertex has non-neighbours that are joined or heavier",
            )?;
        }
        Ok(self.plain(rest, 1, self.weight_of(vertices)))
    }

    /// A symmetry takes a clique to one of the same weight. So if a clique meets the orbit of the
    /// vertex, one that is as heavy has the vertex itself.
    pub(super) fn orbit(
        self,
        Orbit { vertex, symmetries }: &Orbit,
        meter: &Meter,
    ) -> Result<Vec<Self>, Rejection> {
        self.require_single()?;
        let place = |v: u32| self.candidates.binary_search(&v);
        require(place(*vertex).is_ok(), "a branch is not on a candidate")?;
        meter.allow((1 + symmetries.len()) as f64 * self.subgraph_work())?;
        let graph = self.graph.subgraph(&self.candidates);
        for images in symmetries {
            self.require_permutation(images)?;
            let preserves = self.graph.subgraph(images) == graph;
            require(preserves, "a symmetry changes an edge or a weight")?;
        }
        let mut outside = self.candidates.clone();
        let mut reached = vec![*vertex];
        while let Some(v) = reached.pop() {
            if let (true, Ok(place)) = (remove(&mut outside, v), place(v)) {
                reached.extend(symmetries.iter().map(|images| images[place]));
            }
        }
        let joined = self.joined(*vertex, &self.candidates);
        Ok(vec![
            self.plain(joined, 1, self.weight_of(&[*vertex])),
            self.plain(outside, 1, 0),
        ])
    }

    /// A clique has a clique in each part. The first child counts what is taken already.
    pub(super) fn split(
        mut self,
        labels: &[u32],
    ) -> Result<impl Iterator<Item = Self> + use<'a>, Rejection> {
        self.require_single()?;
        self.require_unscaled()?;
        let parts = parts(labels, self.candidates.iter().copied())?.into_iter();
        Ok(parts.map(move |part| {
            let child = self.plain(part, 1, 0);
            self.scale.taken = 0;
            child
        }))
    }

    /// If an excused set holds all the candidates, no answer is left to bound.
    pub(super) fn listed(&self) -> Result<f64, Rejection> {
        self.require_single()?;
        let holds = |set: &[u32]| self.candidates.iter().all(|v| set.binary_search(v).is_ok());
        let is_listed = self.excused.iter().any(|set| holds(set));
        require(is_listed, "no listed set holds the candidates")?;
        Ok(f64::NEG_INFINITY)
    }

    /// The cliques outside the first excused set are answers of the form other than that set.
    pub(super) fn unique(&self, multipliers: &Spectral, meter: &Meter) -> Result<f64, Rejection> {
        self.require_single()?;
        let set = (self.excused.first()).ok_or(Rejection::Invalid("no answer is listed"))?;
        let count = self.candidates.len();
        let items = (0..count).filter(|&i| set.binary_search(&self.candidates[i]).is_ok());
        let others = self
            .form(meter)?
            .prove_others(multipliers, &bits::set_of(count, items))?;
        Ok(self.worth(others as u64))
    }
}
