//! Listed edges, with their weights and directions, on their way to becoming data.

use super::error::{Result, ambiguous, malformed, shown, within};
use super::{Context, Dataset, square};
use crate::lists::Lists;
use crate::{Bipartite, Data, Directed, Graph, Kind, Names, Reading, limits};

/// What a file says of the order of an edge's ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Orientation {
    Undirected,
    Unstated,
    Directed,
}

pub(super) struct EdgeSet {
    pub(super) ends: Vec<[u32; 2]>,
    /// Kept only for a similarity or distance matrix.
    weights: Option<Vec<f64>>,
    min_weight: Option<f64>,
}

impl EdgeSet {
    pub(super) fn new(reading: &Reading) -> Self {
        let weights = matches!(reading.kind, Kind::Similarity | Kind::Distances).then(Vec::new);
        Self {
            ends: Vec::new(),
            weights,
            min_weight: reading.min_weight,
        }
    }

    /// Adds an edge without a weight if nothing stands in the way; else [`Self::push`] must.
    #[inline]
    pub(super) fn push_plain(&mut self, ends: [u32; 2]) -> bool {
        let plain =
            self.weights.is_none() && self.min_weight.is_none() && self.ends.len() < limits::EDGES;
        if plain {
            self.ends.push(ends);
        }
        plain
    }

    /// Adds an edge unless it is too light, and says whether it did. No weight counts as 1.
    #[inline]
    pub(super) fn push(&mut self, ends: [u32; 2], weight: Option<f64>) -> Result<bool> {
        let weight = weight.unwrap_or(1.0);
        match &mut self.weights {
            Some(weights) => weights.push(weight),
            None if !is_edge(weight, self.min_weight)? => return Ok(false),
            None => {}
        }
        self.ends.push(ends);
        within(self.ends.len(), limits::EDGES, "edges").map(|_| true)
    }

    /// The data of a file whose edges join one set of vertices.
    pub(super) fn finish(
        mut self,
        names: Names,
        orientation: Orientation,
        mut context: Context,
    ) -> Result<Dataset> {
        if let Some(weights) = self.weights {
            return square::from_entries(&self.ends, &weights, names, context);
        }
        match (orientation, context.reading.directed) {
            (Orientation::Undirected, _)
            | (_, Some(Directed::Either))
            | (Orientation::Unstated, None) => {}
            (_, choice) => {
                let arcs = Lists::from_pairs(names.count(), self.ends.iter().copied());
                let is_mutual = |&[u, v]: &[u32; 2]| arcs.contains(v as usize, u as usize);
                if choice.is_some() {
                    self.ends.retain(is_mutual);
                } else if let Some(&[u, v]) = self.ends.iter().find(|arc| !is_mutual(arc)) {
                    return Err(one_way(&names, u as usize, v as usize));
                }
            }
        }
        let graph = Graph::from_pairs(names.count(), &self.ends);
        if context.reading.kind == Kind::Graph {
            return context.finish(Data::Graph(graph), names, None);
        }
        context
            .note("the graph has no sides, so every vertex may stand on the left or on the right");
        let arcs = graph.edges().flat_map(|(u, v)| [(u, v), (v, u)]);
        let cover = Bipartite::from_edges(names.count(), names.count(), arcs);
        context.finish(Data::Bipartite(cover), names.clone(), Some(names))
    }

    /// The data of a file whose edges go from `left` to `right`.
    pub(super) fn finish_sides(
        self,
        left: Names,
        right: Names,
        context: Context,
    ) -> Result<Dataset> {
        let graph = Bipartite::from_pairs(left.count(), right.count(), &self.ends);
        context.finish(Data::Bipartite(graph), left, Some(right))
    }
}

/// Whether a listed pair with this weight is an edge.
#[inline]
pub(super) fn is_edge(weight: f64, min_weight: Option<f64>) -> Result<bool> {
    match min_weight {
        Some(least) => Ok(weight >= least),
        None if weight > 0.0 => Ok(true),
        None => Err(ambiguous(format!(
            "an edge has the weight {weight}, which may mean that it is no edge; \
             pass --min-weight W to keep the edges that weigh at least W"
        ))),
    }
}

pub(super) fn one_way(names: &Names, from: usize, to: usize) -> super::ReadError {
    let (from, to) = (shown(&*names.get(from)), shown(&*names.get(to)));
    ambiguous(format!(
        "the graph is directed, and the arc from {from} to {to} has no reverse; \
         pass --directed either to make every arc an edge, or --directed mutual to need both"
    ))
}

/// Refuses a file with fewer edges than it declares, as a broken download has.
pub(super) fn check_count(found: usize, declared: usize) -> Result<()> {
    // Some files declare each edge once for each direction.
    if found < declared && 2 * found != declared {
        let message = format!(
            "the header declares {declared} edges, but the file ends after {found}; is it cut short?"
        );
        return Err(malformed(message));
    }
    Ok(())
}
