//! From a ranking of the vertices to a clique.

use std::borrow::Cow;

use planted_model::{Clique, Graph, IndependentSet, Instance, limits};

use crate::engine::incumbent::Incumbent;
use crate::error::SolveError;

/// The graph in which the answer is a clique.
pub(super) fn clique_graph<'a>(instance: &'a Instance) -> Result<Cow<'a, Graph>, SolveError> {
    match instance {
        _ if instance.weights().is_some() => Err(SolveError::Settings(
            "this method counts vertices, and does not apply where they have weights".into(),
        )),
        Instance::Clique(Clique(graph)) => Ok(Cow::Borrowed(graph)),
        Instance::IndependentSet(IndependentSet(graph))
            if graph.order() <= limits::COMPLEMENT_ORDER =>
        {
            Ok(Cow::Owned(graph.complement()))
        }
        Instance::IndependentSet(IndependentSet(graph)) => Err(SolveError::too_large(format!(
            "this method needs the complement, which takes at most {} vertices, not {}",
            limits::COMPLEMENT_ORDER,
            graph.order()
        ))),
        _ => Err(SolveError::Settings(
            "this method finds a single clique, and does not apply to this problem".into(),
        )),
    }
}

/// The vertices by falling `score`, and ties by number.
pub(super) fn ranked(score: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..score.len());
    order.sort_by(|&a, &b| score[b].total_cmp(&score[a]));
    order
}

/// Offers the `chosen` vertices, less each that is not joined to all those kept before it.
pub(super) fn offer_trimmed(
    best: &mut Incumbent,
    graph: &Graph,
    chosen: impl IntoIterator<Item = usize>,
) {
    let mut clique = Vec::new();
    for v in chosen {
        if clique.iter().all(|&u| graph.has_edge(u, v)) {
            clique.push(v);
        }
    }
    // A method that chooses nothing still leaves the clique of one vertex.
    if clique.is_empty() {
        clique.extend(0..graph.order().min(1));
    }
    best.offer(vec![clique]);
}
