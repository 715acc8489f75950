//! Planted answers are found blind, and proved.

use planted_solve::{Graph, Groups, Input, Problem};
use planted_synth::{self as synth, Noise};

use crate::{CLIQUE, proved};

fn sorted(mut groups: Groups) -> Groups {
    groups.sort();
    groups
}

#[test]
fn cliques() {
    for (order, size, seeds) in [(200, 20, 10), (500, 30, 5), (1000, 42, 1), (2000, 95, 1)] {
        for seed in 0..seeds {
            let planted = synth::clique(order, size, Noise::HALF, seed).unwrap();
            assert_eq!(
                proved(Input::Graph(&planted.instance), &CLIQUE).groups,
                planted.groups
            );
        }
    }
}

#[test]
fn bicliques() {
    for (order, size) in [([500, 500], [36, 36]), ([800, 400], [54, 27])] {
        let planted = synth::biclique(order, size, Noise::HALF, 0).unwrap();
        let problem = Problem::Biclique {
            min_left: 1,
            min_right: 1,
        };
        assert_eq!(
            proved(Input::Bipartite(&planted.instance), &problem).groups,
            planted.groups
        );
    }
}

#[test]
fn disjoint_cliques() {
    for (sizes, outliers) in [
        (&[25; 10][..], 0),
        (&[25; 22], 0),
        (&[60, 50, 40], 250),
        (&[30; 6], 200),
    ] {
        for seed in 0..3 {
            let planted = synth::disjoint_cliques(sizes, outliers, Noise::HALF, seed).unwrap();
            let solution = proved(
                Input::Graph(&planted.instance),
                &Problem::DisjointCliques { k: sizes.len() },
            );
            assert_eq!(solution.groups, sorted(planted.groups));
        }
    }
}

#[test]
fn a_clique_hidden_in_a_network() {
    for exponent in [2.2, 2.5, 3.0] {
        let planted = synth::power_law(20_000, 200_000, exponent, 30, 0).unwrap();
        assert_eq!(
            proved(Input::Graph(&planted.instance), &CLIQUE).groups,
            planted.groups
        );
    }
}

#[test]
fn the_independent_set_of_a_large_tree_needs_no_search() {
    // In a complete binary tree, every other level from the leaves up is a largest one.
    let tree = Graph::try_from_edges(8191, (1..8191).map(|v| (v, (v - 1) / 2))).unwrap();
    let solution = proved(Input::Graph(&tree), &Problem::Clique { complement: true });
    assert_eq!((solution.value, solution.method), (5461.0, "reduction"));
}
