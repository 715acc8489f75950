//! The methods that rank the vertices and take the first n. They prove nothing.

use planted_linalg::SymmetricEigen;
use planted_model::Graph;
use planted_model::ndarray::Array2;

use super::trim::{clique_graph, offer_trimmed, ranked};
use crate::engine::bound::blas_threads;
use crate::engine::incumbent::Incumbent;
use crate::error::SolveError;
use crate::tuning::MAX_RELAXED_ORDER;

fn size(best: &Incumbent, graph: &Graph) -> Result<Option<usize>, SolveError> {
    match best.run.settings.size {
        Some(size) if !(1..=graph.order()).contains(&size) => Err(SolveError::Settings(format!(
            "the size is {size}, but must be from 1 to the graph's {} vertices",
            graph.order()
        ))),
        size => Ok(size),
    }
}

/// Kučera's method: the n vertices of highest degree or, with no size, as many as stay a clique.
pub(super) fn top_degrees(best: &mut Incumbent) -> Result<(), SolveError> {
    let graph = &*clique_graph(best.run.instance)?;
    let size = size(best, graph)?.unwrap_or(graph.order());
    let degrees = Vec::from_iter((0..graph.order()).map(|v| graph.degree(v) as f64));
    offer_trimmed(best, graph, ranked(&degrees).into_iter().take(size));
    best.credit("top degrees");
    Ok(())
}

/// Algorithm 4.1.1, of Alon, Krivelevich and Sudakov: the vertices joined to three quarters of the n that are largest
/// in the second eigenvector. With no size, n rises in steps of 2% and the best is kept.
pub(super) fn spectral(best: &mut Incumbent) -> Result<(), SolveError> {
    let graph = &*clique_graph(best.run.instance)?;
    let (order, size) = (graph.order(), size(best, graph)?);
    if order > MAX_RELAXED_ORDER {
        return Err(SolveError::too_large(format!(
            "the spectral method takes at most {MAX_RELAXED_ORDER} vertices, not {order}"
        )));
    }
    let _threads = blas_threads(order);
    let adjacency = Array2::from_shape_fn((order, order), |(u, v)| f64::from(graph.has_edge(u, v)));
    let mut eigen = SymmetricEigen::default();
    let top = eigen.largest(adjacency.view(), 2)?;
    let second = top
        .vectors
        .outer_iter()
        .next_back()
        .map_or_else(Vec::new, |vector| vector.mapv(f64::abs).to_vec());
    let mut links = vec![0.0; order];
    let mut next = size.unwrap_or(1);
    for (n, newest) in (1..=size.unwrap_or(order)).zip(ranked(&second)) {
        graph
            .neighbors(newest)
            .chain([newest])
            .for_each(|v| links[v] += 1.0);
        if n == next && (best.is_open() || best.groups().is_empty()) {
            next += 1 + n / 50;
            offer_trimmed(
                best,
                graph,
                ranked(&links)
                    .into_iter()
                    .take_while(|&v| links[v] >= 0.75 * n as f64),
            );
        }
    }
    best.credit("second eigenvector");
    Ok(())
}
