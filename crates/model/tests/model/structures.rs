use std::collections::BTreeSet;

use planted_model::{Bipartite, BitMatrix, Graph, Input, Network, ProblemError, Weights, bits};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn long_weights_are_rounded_up_a_little_and_tiny_ones_are_refused() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for scale in [1e-6, 1.0, 1e9] {
        let given = Vec::from_iter((0..100).map(|_| scale * random.random::<f64>()));
        let (weights, note) = Weights::at_least(&given).unwrap();
        let rounded = Vec::from(weights.clone());
        let is_just_above = |(x, up): (&f64, &f64)| (0.0..1e-8 * scale).contains(&(up - x));
        assert!(note.is_some() && given.iter().zip(&rounded).all(is_just_above));
        assert_eq!(Weights::at_least(&rounded), Ok((weights, None)));
    }
    assert!(Weights::at_least(&[1e-20, 3e-20]).is_err());
}

#[test]
fn an_edge_outside_its_graph_is_an_error() {
    let outside = Some(ProblemError::Edge(1, 3));
    assert_eq!(Graph::try_from_edges(3, [(0, 1), (1, 3)]).err(), outside);
    assert_eq!(Bipartite::try_from_edges(9, 3, [(1, 3)]).err(), outside);
    assert_eq!(Network::from_edges(3, [(1, 3, 1.0)]).err(), outside);
    assert!(Graph::try_from_edges(usize::MAX, []).is_err());
}

#[test]
fn a_transpose_mirrors_every_entry() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (rows, cols) in [(0, 3), (1, 1), (64, 64), (65, 130), (600, 70)] {
        let mut matrix = BitMatrix::new(rows, cols);
        let places = || (0..rows).flat_map(|i| (0..cols).map(move |j| (i, j)));
        places()
            .filter(|_| random.random())
            .for_each(|(i, j)| matrix.set(i, j));
        let transposed = matrix.transpose();
        assert!(places().all(|(i, j)| matrix.get(i, j) == transposed.get(j, i)));
        assert!(
            (0..rows)
                .all(|i| bits::ones(matrix.row(i)).eq((0..cols).filter(|&j| matrix.get(i, j))))
        );
        assert_eq!(transposed.transpose(), matrix);
    }
}

#[test]
fn both_storages_agree_with_a_set_of_pairs() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for (order, count, is_dense) in [
        (70, 900, true),
        (5000, 200_000, false),
        (4100, 300_000, true),
    ] {
        let hub = (0..order).map(|v| (0, v));
        let edges: Vec<_> = (0..count)
            .map(|_| (random.random_range(0..order), random.random_range(0..order)))
            .chain(hub)
            .collect();
        let pairs: BTreeSet<_> = edges
            .iter()
            .filter(|(u, v)| u != v)
            .map(|&(u, v)| (u.min(v), u.max(v)))
            .collect();
        let graph = Graph::try_from_edges(order, edges).unwrap();
        assert_eq!(graph.as_bits().is_some(), is_dense);
        assert!(graph.edges().eq(pairs.iter().copied()));
        assert_eq!(
            (graph.edge_count(), graph.degree(0)),
            (pairs.len(), order - 1)
        );

        let some: Vec<_> = (0..order).step_by(order / 70).rev().collect();
        let (induced, complement) = (graph.induced(&some), graph.complement());
        for (i, &u) in some.iter().enumerate() {
            for (j, &v) in some.iter().enumerate() {
                let joined = pairs.contains(&(u.min(v), u.max(v)));
                assert_eq!(
                    [
                        graph.has_edge(u, v),
                        induced.get(i, j),
                        graph.is_clique(&[u, v])
                    ],
                    [joined; 3]
                );
                assert_eq!(complement.has_edge(u, v), !joined && u != v);
            }
        }
        assert_eq!(
            Input::Graph(&complement.complement()).digest(),
            Input::Graph(&graph).digest()
        );
    }
}

#[cfg(feature = "petgraph")]
#[test]
fn petgraph_nodes_keep_their_indices() {
    let mut source = petgraph::graph::UnGraph::<(), ()>::from_edges([(0, 2), (2, 1), (1, 2)]);
    source.add_node(());
    assert_eq!(
        Graph::from(&source),
        Graph::try_from_edges(4, [(0, 2), (1, 2)]).unwrap()
    );
}

#[test]
fn a_clique_has_distinct_vertices_that_are_all_joined() {
    let kite = Graph::try_from_edges(4, [(0, 1), (0, 2), (1, 2), (2, 3)]).unwrap();
    assert!(
        [&[][..], &[3], &[2, 0, 1]]
            .iter()
            .all(|set| kite.is_clique(set))
    );
    assert!(
        ![&[4][..], &[0, 0], &[0, 1, 1], &[0, 1, 2, 3], &[1, 2, 9]]
            .iter()
            .any(|set| kite.is_clique(set))
    );
}
