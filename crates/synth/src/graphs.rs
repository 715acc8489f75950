//! Planted cliques (§4.1.3), bicliques (§4.2.1) and disjoint cliques (§5.2.1).

use planted_model::{Bipartite, BitMatrix, Graph, limits};

use crate::adversary::{self, Attack};
use crate::parameters::{
    BadParameter, MAX_EDGES, MAX_ORDER, at_most, item_count, probability, require,
};
use crate::planted::Planted;
use crate::random::Random;

/// The edges that hide a planted subgraph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noise {
    /// Every other pair is an edge independently.
    Random {
        /// The probability p of an edge.
        density: f64,
    },
    /// An adversary places a fixed number of edges.
    Adversarial {
        /// The number r of edges added.
        edges: usize,
        /// Where they go.
        attack: Attack,
        /// The largest share δ of a planted group that a vertex outside it is joined to.
        overlap: f64,
    },
}

impl Noise {
    /// Random noise at p = 1/2, as in chapter 6.
    pub const HALF: Self = Self::Random { density: 0.5 };

    fn check(self) -> Result<(), BadParameter> {
        match self {
            Self::Random { density } => probability(density, "the density"),
            Self::Adversarial { edges, overlap, .. } => {
                at_most(edges, MAX_EDGES, "edges")?;
                probability(overlap, "the overlap")
            }
        }
    }

    fn toss(self, random: &mut Random) -> bool {
        matches!(self, Self::Random { density } if random.chance(density))
    }
}

/// A clique of `size` vertices in a graph of `order` vertices, at most 50,000.
pub fn clique(
    order: usize,
    size: usize,
    noise: Noise,
    seed: u64,
) -> Result<Planted<Graph>, BadParameter> {
    require(size <= order, "the clique cannot be larger than the graph")?;
    disjoint_cliques(&[size], order - size, noise, seed)
}

/// The graph of [`clique`], in which each edge of the clique is then missing with the probability `missing`.
pub fn dense_subgraph(
    order: usize,
    size: usize,
    missing: f64,
    noise: Noise,
    seed: u64,
) -> Result<Planted<Graph>, BadParameter> {
    probability(missing, "the share of missing edges")?;
    let Planted { instance, groups } = clique(order, size, noise, seed)?;
    let mut adjacency = instance.induced(&Vec::from_iter(0..order));
    // A stream of its own, so that the rest of the graph is the same whatever is missing.
    let mut random = Random::new(!seed);
    for (rank, &i) in groups[0].iter().enumerate() {
        for &j in groups[0][..rank].iter().filter(|_| random.chance(missing)) {
            adjacency.clear(i, j);
            adjacency.clear(j, i);
        }
    }
    Ok(Planted::new(Graph::from_bits(adjacency), groups))
}

/// Disjoint cliques of the given `sizes`, and `outliers` further vertices: at most 50,000 in all.
pub fn disjoint_cliques(
    sizes: &[usize],
    outliers: usize,
    noise: Noise,
    seed: u64,
) -> Result<Planted<Graph>, BadParameter> {
    let order = item_count(sizes, outliers)?;
    at_most(order, MAX_ORDER, "vertices")?;
    noise.check()?;
    let mut random = Random::new(seed);
    let deal = random.deal(sizes, order);
    let attack = match noise {
        Noise::Random { .. } => Vec::new(),
        Noise::Adversarial {
            edges,
            attack,
            overlap,
        } => adversary::against_cliques(&deal, attack, overlap, edges)?,
    };
    let pairs = (0..order).flat_map(|i| (0..i).map(move |j| (i, j)));
    let mut adjacency = BitMatrix::new(order, order);
    for (i, j) in pairs
        .filter(|&(i, j)| noise.toss(&mut random) || deal.together(i, j))
        .chain(attack)
    {
        adjacency.set(i, j);
        adjacency.set(j, i);
    }
    Ok(Planted::new(Graph::from_bits(adjacency), deal.groups))
}

/// A biclique with sides of `size` in a bipartite graph with sides of `order`, each given as `[left, right]`.
///
/// The graph may have at most 200 million pairs.
pub fn biclique(
    order: [usize; 2],
    size: [usize; 2],
    noise: Noise,
    seed: u64,
) -> Result<Planted<Bipartite>, BadParameter> {
    item_count(&size, 0)?;
    at_most(
        order[0].saturating_add(order[1]),
        limits::VERTICES,
        "vertices",
    )?;
    require(
        size[0] <= order[0] && size[1] <= order[1],
        "the biclique cannot be larger than the graph",
    )?;
    at_most(
        order[0].saturating_mul(order[1]),
        MAX_EDGES,
        "pairs of vertices",
    )?;
    noise.check()?;
    let mut random = Random::new(seed);
    let [left, right] = [0, 1].map(|side| random.deal(&[size[side]], order[side]));
    let attack = match noise {
        Noise::Random { .. } => Vec::new(),
        Noise::Adversarial {
            edges,
            attack,
            overlap,
        } => adversary::against_biclique([&left, &right], attack, overlap, edges)?,
    };
    let pairs = (0..order[0]).flat_map(|l| (0..order[1]).map(move |r| (l, r)));
    let edges = pairs
        .filter(|&(l, r)| noise.toss(&mut random) || left.is_planted(l) && right.is_planted(r));
    let graph = Bipartite::try_from_edges(order[0], order[1], edges.chain(attack))
        .expect("every end is a vertex");
    Ok(Planted::new(graph, [left.groups, right.groups].concat()))
}
