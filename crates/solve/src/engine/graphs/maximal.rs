//! Greedy growth of a clique.

use planted_model::Graph;

/// A maximal clique around the non-empty `clique`, ascending. It takes the vertex of the highest
/// `merit` first.
pub(crate) fn maximal<M: Ord>(
    graph: &Graph,
    clique: &[usize],
    merit: impl Fn(usize) -> M,
) -> Vec<u32> {
    let mut clique = clique.to_vec();
    let fewest = clique.iter().copied().min_by_key(|&v| graph.degree(v));
    let around = fewest.into_iter().flat_map(|v| graph.neighbors(v));
    let mut fitting =
        Vec::from_iter(around.filter(|&u| clique.iter().all(|&v| graph.has_edge(u, v))));
    while let Some(v) = fitting.iter().copied().max_by_key(|&v| merit(v)) {
        clique.push(v);
        fitting.retain(|&u| graph.has_edge(u, v));
    }
    clique.sort_unstable();
    clique.into_iter().map(|v| v as u32).collect()
}
