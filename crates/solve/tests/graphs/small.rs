//! Small random instances, and their optima by enumeration.

use planted_solve::{Bipartite, Graph};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const DENSITIES: [f64; 8] = [0.0, 0.15, 0.3, 0.5, 0.6, 0.75, 0.9, 1.0];

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn pairs(rng: &mut ChaCha8Rng, rows: usize, cols: usize) -> Vec<(usize, usize)> {
    let density = DENSITIES[rng.random_range(0..DENSITIES.len())];
    let all = (0..rows).flat_map(|i| (0..cols).map(move |j| (i, j)));
    all.filter(|_| rng.random_bool(density)).collect()
}

pub(crate) fn graph(rng: &mut ChaCha8Rng, order: usize) -> Graph {
    Graph::from_edges(
        order,
        pairs(rng, order, order).into_iter().filter(|(i, j)| i < j),
    )
}

pub(crate) fn bipartite(rng: &mut ChaCha8Rng, left: usize, right: usize) -> Bipartite {
    Bipartite::from_edges(left, right, pairs(rng, left, right))
}

/// The clique number, by listing every clique.
pub(crate) fn clique_number(graph: &Graph) -> usize {
    fn largest(graph: &Graph, candidates: &[usize]) -> usize {
        let grown = candidates.iter().enumerate().map(|(place, &v)| {
            let joined = candidates[..place]
                .iter()
                .copied()
                .filter(|&u| graph.has_edge(u, v));
            1 + largest(graph, &joined.collect::<Vec<_>>())
        });
        grown.max().unwrap_or(0)
    }
    largest(graph, &Vec::from_iter(0..graph.order()))
}

/// The most vertices that k disjoint cliques cover, or 0 if there are fewer than k vertices.
pub(crate) fn most_covered(graph: &Graph, k: usize) -> usize {
    let sets = 1_usize << graph.order();
    let members = |set: usize| Vec::from_iter((0..graph.order()).filter(|v| set >> v & 1 == 1));
    let is_clique = Vec::from_iter((0..sets).map(|set| graph.is_clique(&members(set))));
    // The fewest cliques that each set can be split into.
    let mut fewest = vec![0; sets];
    for set in 1..sets {
        let parts = std::iter::successors(Some(set), |part| {
            Some((part - 1) & set).filter(|&next| next > 0)
        });
        let rests = parts
            .filter(|&part| is_clique[part])
            .map(|part| fewest[set ^ part]);
        fewest[set] = 1 + rests.min().unwrap();
    }
    let coverable = (0..sets).filter(|&set| fewest[set] <= k && k <= graph.order());
    coverable
        .map(|set| set.count_ones() as usize)
        .max()
        .unwrap_or(0)
}

/// The most edges of a biclique with these minimum sides, or 0 if there is none.
pub(crate) fn most_edges(graph: &Bipartite, [min_left, min_right]: [usize; 2]) -> usize {
    let masks = (0..graph.right()).map(|r| graph.right_neighbors(r).iter().map(|l| 1 << l).sum());
    let masks: Vec<usize> = masks.collect();
    let shapes = (0..1_usize << graph.left()).map(|set| {
        let shared = masks.iter().filter(|&&mask| mask & set == set);
        (set.count_ones() as usize, shared.count())
    });
    let allowed = shapes.filter(|&(left, right)| left >= min_left && right >= min_right);
    allowed.map(|(left, right)| left * right).max().unwrap_or(0)
}
