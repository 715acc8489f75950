//! The trees alone, with no guess to hand them the optimum. The whole solver, which other tests
//! compare with enumeration, says what they should reach.

use planted_certify::check::BicliqueNode;
use planted_synth::Noise;

use crate::clique::{Core, every_vertex};
use crate::{Graph, Settings, biclique, clique, disjoint, disjoint_cliques};

fn noise(seed: u64) -> Noise {
    let density = [0.3, 0.5, 0.7, 0.9][seed as usize % 4];
    Noise::Random { density }
}

fn random_graph(order: usize, seed: u64) -> Graph {
    planted_synth::clique(order, 1, noise(seed), seed)
        .unwrap()
        .instance
}

#[test]
fn the_clique_tree_finds_the_optimum_with_either_bound() {
    for seed in 0..80 {
        let graph = random_graph(20 + seed as usize, seed);
        let optimum = clique(&graph, &Settings::default()).unwrap().value as usize;
        for (floor, writing) in [(0, true), (0, false), (optimum - 1, false)] {
            let mut trace = Vec::new();
            let mut tally = clique::kernel::Tally {
                floor,
                found: None,
                allowance: i64::MAX,
                trace: writing.then_some(&mut trace),
            };
            assert!(clique::kernel::start(graph.as_bits().unwrap()).run(&mut tally));
            let found = tally.found.unwrap();
            assert!(graph.is_clique(&found));
            assert_eq!(found.len(), optimum, "seed {seed}");
        }
    }
}

#[test]
fn the_tree_of_disjoint_cliques_finds_the_optimum() {
    for seed in 0..120 {
        let (graph, k) = (random_graph(14, seed), 2 + seed as usize % 3);
        let optimum = disjoint_cliques(&graph, k, &Settings::default())
            .unwrap()
            .value as usize;
        let mut search = disjoint::Search::new(Core::new(&graph, &every_vertex(&graph), 0), k);
        let mut transcript = super::Transcript::new(Vec::new());
        let groups = loop {
            match search.run(optimum - 1, &mut transcript).1 {
                disjoint::Outcome::Paused => {}
                disjoint::Outcome::Found(groups) => break groups,
                _ => panic!("seed {seed}: the optimum was not found"),
            }
        };
        assert!(groups.len() <= k && groups.iter().all(|group| graph.is_clique(group)));
    }
}

#[test]
fn the_biclique_tree_finds_the_optimum() {
    for seed in 0..120 {
        let graph = planted_synth::biclique([18, 25], [1, 1], noise(seed), seed)
            .unwrap()
            .instance;
        let minimum = [1 + seed as usize % 5, 1 + seed as usize % 3];
        let optimum = biclique(&graph, minimum, &Settings::default())
            .unwrap()
            .value as usize;
        let mut search = biclique::Search::new(BicliqueNode::root(&graph, minimum), minimum);
        let mut best = biclique::Best::default();
        while search.advance(&mut best).is_some() {}
        assert_eq!(best.edges(), optimum, "seed {seed}");
    }
}
