//! The trees alone, with no guess to hand them the optimum. The whole solver, which other tests
//! compare with enumeration, says what they should reach.

use planted_certify::check::proved_score;
use planted_model::{Instance, Weights};
use planted_synth::Noise;

use crate::bicliques::node::Node;
use crate::bicliques::tree::Tree;
use crate::cliques::kernel::{self, Tally};
use crate::engine::graphs::order::Arrangement;
use crate::engine::graphs::searcher::{Goal, Lister};
use crate::engine::proof::Transcript;
use crate::{Graph, Input, Problem, Settings, biclique, clique};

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
        let weights = (0..20 + seed).map(|v| 1 + v * v % (1 + seed % 3 * 25));
        let graph = random_graph(20 + seed as usize, seed)
            .with_weights(Weights::whole(weights.collect()).ok());
        let optimum = clique(&graph, &Settings::default()).unwrap().value as i64;
        let instance =
            Instance::new(Input::Graph(&graph), &Problem::Clique { complement: false }).unwrap();
        for floor in [0, optimum - 1] {
            let mut tally = Tally {
                goal: Goal::Heaviest,
                floor,
                found: Vec::new(),
                allowance: 0,
            };
            let (mut kernel, mut transcript) = (
                kernel::start(graph.clone(), Arrangement::SmallestLast),
                Transcript::new(true),
            );
            while !kernel.run(&mut tally, &mut transcript) {
                tally.allowance = 3000;
            }
            let found = tally.found.pop().unwrap();
            assert!(graph.is_clique(&found));
            assert_eq!(graph.weight_of(found) as i64, optimum, "seed {seed}");
            let proof = transcript.finish().unwrap();
            assert_eq!(
                proved_score(&instance, proof.steps()).unwrap(),
                optimum as f64
            );
        }
    }
}

/// The tree is too large for one search, so its top is spelled out.
#[test]
fn a_deep_tree_is_folded_within_the_budget() {
    let graph = random_graph(150, 3);
    let optimum = clique(&graph, &Settings::default()).unwrap().value;
    let mut tally = Tally {
        goal: Goal::Heaviest,
        floor: optimum as i64,
        found: Vec::new(),
        allowance: i64::MAX,
    };
    let mut transcript = Transcript::new(true);
    assert!(
        kernel::start(graph.clone(), Arrangement::SmallestLast).run(&mut tally, &mut transcript)
    );
    let proof = transcript.finish().unwrap();
    let instance =
        Instance::new(Input::Graph(&graph), &Problem::Clique { complement: false }).unwrap();
    assert!((2..10_000).contains(&proof.step_count()));
    assert_eq!(proved_score(&instance, proof.steps()).unwrap(), optimum);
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
        let mut tree = Tree::new(&Node::root(&graph, minimum), 0, Goal::Heaviest, true);
        let mut most = 0;
        while !tree.is_finished() {
            let found = tree.round().unwrap().1.into_iter();
            most = found.fold(most, |most, sides| {
                most.max(sides[0].len() * sides[1].len())
            });
        }
        let [min_left, min_right] = minimum;
        let instance = Instance::new(
            Input::Bipartite(&graph),
            &Problem::Biclique {
                min_left,
                min_right,
            },
        )
        .unwrap();
        let bound = proved_score(&instance, tree.into_proof().unwrap().steps()).unwrap();
        assert_eq!((most, bound), (optimum, optimum as f64), "seed {seed}");
    }
}
