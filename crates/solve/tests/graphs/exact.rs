//! Every answer is the optimum that enumeration finds, with a certificate that says so.

use planted_certify::Step;
use planted_solve::{Bipartite, Graph, Input, Problem, Status};
use planted_synth::Noise;
use rand::RngExt;

use crate::common::steps_of;
use crate::small::{self, rng};
use crate::{CLIQUE, proved};

fn assert_optimum(input: Input, problem: &Problem, optimum: usize, seed: u64) {
    let solution = proved(input, problem);
    let status = if optimum == 0 && !matches!(problem, Problem::Clique { .. }) {
        Status::Infeasible
    } else {
        Status::Optimal
    };
    assert_eq!(
        (solution.value, solution.status),
        (optimum as f64, status),
        "{problem:?}, seed {seed}"
    );
}

#[test]
fn cliques_and_independent_sets() {
    for seed in 0..600 {
        let graph = small::graph(&mut rng(seed), seed as usize % 19);
        assert_optimum(
            Input::Graph(&graph),
            &CLIQUE,
            small::clique_number(&graph),
            seed,
        );
        let independent = small::clique_number(&graph.complement());
        assert_optimum(
            Input::Graph(&graph),
            &Problem::Clique { complement: true },
            independent,
            seed,
        );
    }
}

#[test]
fn cliques_across_word_boundaries() {
    for (seed, order) in (0..).zip([63, 64, 65, 127, 129, 200, 260, 400]) {
        let noise = Noise::Random {
            density: if order < 200 { 0.6 } else { 0.35 },
        };
        let graph = planted_synth::clique(order, 1, noise, seed)
            .unwrap()
            .instance;
        assert_optimum(
            Input::Graph(&graph),
            &CLIQUE,
            small::clique_number(&graph),
            seed,
        );
    }
}

#[test]
fn cliques_in_adjacency_lists() {
    for seed in 0..3 {
        // Neighbours lie close on a ring, so the core is the whole graph and has many triangles.
        let (order, mut rng) = (6000, rng(seed));
        let near = (0..order).flat_map(|v| (1..30).map(move |step| (v, (v + step) % order)));
        let graph = Graph::try_from_edges(order, near.filter(|_| rng.random_bool(0.4))).unwrap();
        assert!(graph.as_bits().is_none());
        let around = |v| {
            Graph::from_bits(graph.induced(&Vec::from_iter(graph.neighbors(v).filter(|&u| u < v))))
        };
        let optimum = (0..order)
            .map(|v| 1 + small::clique_number(&around(v)))
            .max()
            .unwrap();
        assert_optimum(Input::Graph(&graph), &CLIQUE, optimum, seed);
    }
}

#[test]
fn disjoint_cliques_for_every_k() {
    for seed in 0..240 {
        let graph = small::graph(&mut rng(seed), 1 + seed as usize % 11);
        for k in 1..=graph.order() + 1 {
            let problem = Problem::DisjointCliques { k };
            assert_optimum(
                Input::Graph(&graph),
                &problem,
                small::most_covered(&graph, k),
                seed,
            );
        }
    }
}

/// The linear program covers an odd cycle by halves of its edges, so the tree must branch.
#[test]
fn disjoint_cliques_by_branching_on_cliques() {
    let mut branched = 0;
    for seed in 0..200 {
        let cycles = (0..12).map(|v| (v, if v < 5 { (v + 1) % 5 } else { 5 + (v - 4) % 7 }));
        let chords = small::sparse(&mut rng(seed), 12, seed as usize % 9);
        let graph = Graph::try_from_edges(12, cycles.chain(chords.edges())).unwrap();
        let k = 5 + seed as usize % 2;
        let (input, problem) = (Input::Graph(&graph), Problem::DisjointCliques { k });
        let solution = proved(input, &problem);
        assert_eq!(
            solution.value,
            small::most_covered(&graph, k) as f64,
            "seed {seed}"
        );
        let steps = steps_of(&solution.certificate(input, None));
        branched += usize::from(matches!(steps[0], Step::Pack(_)));
    }
    assert!(branched >= 10, "{branched} trees branched");
}

#[test]
fn disjoint_cliques_in_adjacency_lists() {
    for seed in 0..12 {
        let (graph, k) = (small::graph(&mut rng(seed), 10), 2 + seed as usize % 2);
        let graph = Graph::try_from_edges(12, graph.edges()).unwrap();
        let spread =
            Graph::try_from_edges(5000, graph.edges().map(|(u, v)| (400 * u, 400 * v))).unwrap();
        let problem = Problem::DisjointCliques { k };
        assert_optimum(
            Input::Graph(&spread),
            &problem,
            small::most_covered(&graph, k),
            seed,
        );
    }
}

#[test]
fn bicliques_with_minimum_sides() {
    for seed in 0..1500 {
        let mut rng = rng(seed);
        let (left, right) = (rng.random_range(0..12), rng.random_range(0..20));
        let graph = small::bipartite(&mut rng, left, right);
        let [min_left, min_right] = [(); 2].map(|()| rng.random_range(1..5));
        let optimum = small::most_edges(&graph, [min_left, min_right]);
        let problem = Problem::Biclique {
            min_left,
            min_right,
        };
        assert_optimum(Input::Bipartite(&graph), &problem, optimum, seed);
        // The same graph, mirrored, among enough isolated vertices to be kept as lists.
        let spread =
            Bipartite::try_from_edges(200, 130, graph.edges().map(|(l, r)| (10 * r, 11 * l)))
                .unwrap();
        let problem = Problem::Biclique {
            min_left: min_right,
            min_right: min_left,
        };
        assert_optimum(Input::Bipartite(&spread), &problem, optimum, seed);
    }
}
