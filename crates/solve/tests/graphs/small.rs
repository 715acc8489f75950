//! Small random instances, and their optima by enumeration.

use planted_solve::model::Weights;
use planted_solve::{Bipartite, Graph, Groups};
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
    Graph::try_from_edges(
        order,
        pairs(rng, order, order).into_iter().filter(|(i, j)| i < j),
    )
    .unwrap()
}

pub(crate) fn sparse(rng: &mut ChaCha8Rng, order: usize, edges: usize) -> Graph {
    let edge = |_| (rng.random_range(0..order), rng.random_range(0..order));
    Graph::try_from_edges(order, (0..edges).map(edge)).unwrap()
}

/// `graph` with weights that tie often, or include 0, or are vast.
pub(crate) fn weighted(rng: &mut ChaCha8Rng, graph: Graph) -> Graph {
    let range = [1..3, 0..4, 1..200, 1..1 << 40][rng.random_range(0..4)].clone();
    let weight = |v| rng.random_range(range.clone()).max(u64::from(v == 0));
    let weights = Weights::whole((0..graph.order()).map(weight).collect());
    graph.with_weights(Some(weights.unwrap()))
}

/// The greatest weight of a clique, and all that have it but no vertex of weight 0, by listing every clique.
pub(crate) fn heaviest(graph: &Graph) -> (u64, Groups) {
    fn visit(graph: &Graph, clique: &[usize], candidates: &[usize], best: &mut (u64, Groups)) {
        let weight = clique.iter().map(|&v| graph.weight(v)).sum();
        if weight > best.0 {
            *best = (weight, Vec::new());
        }
        best.1.extend((weight == best.0).then(|| clique.to_vec()));
        for (place, &v) in candidates.iter().enumerate() {
            let joined = candidates[place + 1..]
                .iter()
                .copied()
                .filter(|&u| graph.has_edge(u, v));
            visit(
                graph,
                &[clique, &[v]].concat(),
                &Vec::from_iter(joined),
                best,
            );
        }
    }
    let mut best = (0, Vec::new());
    visit(
        graph,
        &[],
        &Vec::from_iter((0..graph.order()).filter(|&v| graph.weight(v) > 0)),
        &mut best,
    );
    best
}

/// Every biclique with the most edges among those with these minimum sides.
pub(crate) fn best_bicliques(graph: &Bipartite, minimum: [usize; 2]) -> Vec<Groups> {
    let most = most_edges(graph, minimum);
    let bicliques = (1..1_usize << graph.left()).map(|set| {
        let left = Vec::from_iter((0..graph.left()).filter(|l| set >> l & 1 == 1));
        let right = Vec::from_iter(
            (0..graph.right()).filter(|&r| left.iter().all(|&l| graph.has_edge(l, r))),
        );
        vec![left, right]
    });
    let is_best = |sides: &Groups| {
        (0..2).all(|s| sides[s].len() >= minimum[s]) && sides[0].len() * sides[1].len() == most
    };
    bicliques.filter(is_best).collect()
}

pub(crate) fn bipartite(rng: &mut ChaCha8Rng, left: usize, right: usize) -> Bipartite {
    Bipartite::try_from_edges(left, right, pairs(rng, left, right)).unwrap()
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
