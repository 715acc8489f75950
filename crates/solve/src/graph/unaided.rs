//! The trees alone, with no guess to hand them the optimum. The whole solver, which other tests
//! compare with enumeration, says what they should reach.

use planted_certify::check::proved_score;
use planted_model::Instance;
use planted_synth::Noise;

use super::biclique::best::Best;
use super::biclique::node::Node;
use super::clique::kernel::{self, Tally};
use super::core::{Core, every_vertex};
use super::disjoint::tree::Outcome;
use crate::proof::Transcript;
use crate::{Graph, Input, Problem, Settings, biclique, clique, disjoint_cliques};

fn noise(seed: u64) -> Noise {
    let density = [0.3, 0.5, 0.7, 0.9][seed as usize % 4];
    Noise::Random { density }
}

fn random_graph(order: usize, seed: u64) -> Graph {
    planted_synth::clique(order, 1, noise(seed), seed)
        .unwrap()
        .instance
}

/// The floor rises several times, and the search pauses often.
#[test]
fn the_clique_tree_finds_and_proves_the_optimum() {
    for seed in 0..80 {
        let graph = random_graph(20 + seed as usize, seed);
        let optimum = clique(&graph, &Settings::default()).unwrap().value as usize;
        let instance =
            Instance::new(Input::Graph(&graph), &Problem::Clique { complement: false }).unwrap();
        for floor in [0, optimum - 1] {
            let mut tally = Tally {
                floor,
                found: None,
                allowance: 0,
            };
            let (mut kernel, mut transcript) = (
                kernel::start(graph.as_bits().unwrap()),
                Transcript::new(true),
            );
            while !kernel.run(&mut tally, &mut transcript) {
                tally.allowance = 3000;
            }
            let found = tally.found.unwrap();
            assert!(graph.is_clique(&found));
            assert_eq!(found.len(), optimum, "seed {seed}");
            let proof = transcript.finish().unwrap();
            assert_eq!(
                proved_score(&instance, proof.steps()).unwrap(),
                optimum as f64
            );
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
        let mut tree =
            super::disjoint::tree::Tree::new(Core::new(&graph, &every_vertex(&graph), 0), k);
        let mut transcript = Transcript::new(false);
        let groups = loop {
            match tree.grow(optimum - 1, &mut transcript).1 {
                Outcome::Paused => {}
                Outcome::Found(groups) => break groups,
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
        let mut tree = super::biclique::tree::Tree::new(Node::root(&graph, minimum), minimum);
        let mut best = Best::default();
        while tree.advance(&mut best).is_some() {}
        assert_eq!(best.edges(), optimum, "seed {seed}");
    }
}
