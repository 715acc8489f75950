//! The clique methods of chapter 4, each as the thesis states it, with no local search after it.
//!
//! Where one names a set that is not a clique, the set is trimmed to a clique: an answer is always real.

mod lovasz;
mod nuclear;
mod ranking;
#[cfg(test)]
mod tests;

use planted_model::{Graph, Instance};

pub(crate) use lovasz::{basic_find, improved_find};
pub(crate) use nuclear::nuclear_norm;
pub(crate) use ranking::{spectral, top_degrees};

use crate::SolveError;
use crate::run::Run;

fn clique_graph<'a>(run: &Run<'a>) -> Result<&'a Graph, SolveError> {
    match run.instance {
        Instance::Cliques { graph, k: 1 } => Ok(graph),
        _ => Err(SolveError::Settings(
            "this method finds a single clique, and does not apply to this problem".into(),
        )),
    }
}

/// The vertices by falling `score`, and ties by number.
fn ranked(score: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..score.len());
    order.sort_by(|&a, &b| score[b].total_cmp(&score[a]));
    order
}

/// Offers the `chosen` vertices, less each that is not joined to all those kept before it.
fn offer_trimmed(run: &mut Run, graph: &Graph, chosen: impl IntoIterator<Item = usize>) {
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
    run.offer(vec![clique]);
}
