//! The methods that rank the vertices and take the first n. They prove nothing.

use planted_linalg::SymmetricEigen;
use planted_model::Graph;
use planted_model::ndarray::Array2;

use super::{clique_graph, offer_trimmed, ranked};
use crate::SolveError;
use crate::alone::MAX_RELAXED_ORDER;
use crate::run::Run;
use crate::stages::blas_threads;

fn size(run: &Run, graph: &Graph) -> Result<Option<usize>, SolveError> {
    match run.settings.size {
        Some(size) if !(1..=graph.order()).contains(&size) => Err(SolveError::Settings(format!(
            "the size is {size}, but must be from 1 to the graph's {} vertices",
            graph.order()
        ))),
        size => Ok(size),
    }
}

/// Kučera's method: the n vertices of highest degree or, with no size, as many as stay a clique.
pub(crate) fn top_degrees(run: &mut Run) -> Result<(), SolveError> {
    let graph = clique_graph(run)?;
    let size = size(run, graph)?.unwrap_or(graph.order());
    let degrees = Vec::from_iter((0..graph.order()).map(|v| graph.degree(v) as f64));
    offer_trimmed(run, graph, ranked(&degrees).into_iter().take(size));
    run.credit("top degrees");
    Ok(())
}

/// Algorithm 4.1.1, of Alon, Krivelevich and Sudakov: the vertices joined to three quarters of the n that are largest
/// in the second eigenvector. With no size, n rises in steps of 2% and the best is kept.
pub(crate) fn spectral(run: &mut Run) -> Result<(), SolveError> {
    let graph = clique_graph(run)?;
    let (order, size) = (graph.order(), size(run, graph)?);
    if order > MAX_RELAXED_ORDER {
        return Err(SolveError::Settings(format!(
            "the spectral method takes at most {MAX_RELAXED_ORDER} vertices, not {order}; `--method auto` takes any number"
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
        if n == next && (run.is_open() || run.groups().is_empty()) {
            next += 1 + n / 50;
            offer_trimmed(
                run,
                graph,
                ranked(&links)
                    .into_iter()
                    .take_while(|&v| links[v] >= 0.75 * n as f64),
            );
        }
    }
    run.credit("second eigenvector");
    Ok(())
}
