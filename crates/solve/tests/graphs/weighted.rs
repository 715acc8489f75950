//! Vertex weights and sparse independent sets, against enumeration and known optima.

use planted_solve::model::Weights;
use planted_solve::{Graph, Input, Method, Problem, Settings, Status};
use planted_synth::{self as synth, Noise};
use rand::RngExt;

use crate::small::{self, rng};
use crate::{CLIQUE, INDEPENDENT, proved, solve_and_verify};

#[test]
fn heaviest_cliques_and_independent_sets() {
    for seed in 0..900 {
        let mut rng = rng(seed);
        let graph = small::graph(&mut rng, 1 + seed as usize % 18);
        let graph = small::weighted(&mut rng, graph);
        for (problem, searched) in [(CLIQUE, graph.clone()), (INDEPENDENT, graph.complement())] {
            let value = proved(Input::Graph(&graph), &problem).value;
            assert_eq!(value, small::heaviest(&searched).0 as f64, "seed {seed}");
        }
    }
}

#[test]
fn heaviest_cliques_across_word_boundaries() {
    for (seed, order) in (0..).zip([60, 64, 65, 129, 200, 260]) {
        let density = if order < 100 { 0.7 } else { 0.4 };
        let planted = synth::clique(order, 1, Noise::Random { density }, seed).unwrap();
        let graph = small::weighted(&mut rng(seed), planted.instance);
        let value = proved(Input::Graph(&graph), &CLIQUE).value;
        assert_eq!(value, small::heaviest(&graph).0 as f64, "seed {seed}");
    }
}

/// With about three neighbours to a vertex, every reduction applies, and some components remain.
#[test]
fn sparse_independent_sets() {
    for seed in 0..600 {
        let (mut rng, order) = (rng(seed), 14 + seed as usize % 12);
        let graph = small::sparse(&mut rng, order, order + seed as usize % 40);
        let graph = match seed % 2 {
            0 => graph,
            _ => small::weighted(&mut rng, graph),
        };
        let value = proved(Input::Graph(&graph), &INDEPENDENT).value;
        assert_eq!(
            value,
            small::heaviest(&graph.complement()).0 as f64,
            "seed {seed}"
        );
    }
}

#[test]
fn large_graphs_with_known_independent_sets() {
    let pentagons =
        Graph::try_from_edges(1500, (0..1500).map(|v| (v, v / 5 * 5 + (v + 1) % 5))).unwrap();
    let path = Graph::try_from_edges(50_000, (1..50_000).map(|v| (v - 1, v))).unwrap();
    let petersen = |v: usize| [(v, (v + 1) % 5), (v, v + 5), (v + 5, (v + 2) % 5 + 5)];
    let copies = (0..40).flat_map(|copy| {
        (0..5)
            .flat_map(petersen)
            .map(move |(u, v)| (10 * copy + u, 10 * copy + v))
    });
    let around = |v: usize| [(v, v / 60 * 60 + (v + 1) % 60), (v, (v + 60) % 3600)];
    let torus = Graph::try_from_edges(3600, (0..3600).flat_map(around)).unwrap();
    for (graph, optimum, method) in [
        (pentagons, 600.0, Some("reduction")),
        (path, 25_000.0, Some("reduction")),
        (Graph::try_from_edges(400, copies).unwrap(), 160.0, None),
        (torus, 1800.0, Some("a matching")),
    ] {
        let solution = proved(Input::Graph(&graph), &INDEPENDENT);
        assert_eq!(solution.value, optimum);
        assert!(
            method.is_none_or(|method| method == solution.method),
            "{}",
            solution.method
        );
    }
}

/// With some five neighbours to a vertex, the reductions leave most of a graph to the flow.
#[test]
fn bipartite_independent_sets() {
    let mut matched = 0;
    for seed in 0..300 {
        let (mut rng, order) = (rng(seed), 16 + seed as usize % 10);
        let sides = Vec::from_iter((0..order).map(|_| rng.random_bool(0.5)));
        let pairs = (0..order).flat_map(|v| (0..v).map(move |u| (u, v)));
        let edges =
            Vec::from_iter(pairs.filter(|&(u, v)| sides[u] != sides[v] && rng.random_bool(0.4)));
        let graph = Graph::try_from_edges(order, edges).unwrap();
        let graph = match seed % 2 {
            0 => graph,
            _ => small::weighted(&mut rng, graph),
        };
        let solution = proved(Input::Graph(&graph), &INDEPENDENT);
        let optimum = small::heaviest(&graph.complement()).0;
        assert_eq!(solution.value, optimum as f64, "seed {seed}");
        matched += usize::from(solution.method == "a matching");
    }
    assert!(matched > 50, "{matched} by a matching");
}

#[test]
fn decimal_weights_add_exactly() {
    let weights = Weights::from_reals(&[0.1, 0.2, 0.29]).unwrap();
    let graph = Graph::try_from_edges(3, [(0, 1)])
        .unwrap()
        .with_weights(Some(weights));
    assert_eq!(proved(Input::Graph(&graph), &CLIQUE).value, 0.3);
    assert_eq!(proved(Input::Graph(&graph), &INDEPENDENT).value, 0.49);
    assert_eq!(
        proved(Input::Graph(&graph), &Problem::DisjointCliques { k: 2 }).value,
        3.0
    );
}

#[test]
fn the_spectral_bound_takes_weights() {
    let alone = Settings {
        method: Method::FirstOrder,
        ..Settings::default()
    };
    let mut met = 0;
    for seed in 0..40 {
        let mut rng = rng(seed);
        let graph = small::graph(&mut rng, 10);
        let weights = Weights::whole((0..10).map(|_| rng.random_range(1..20)).collect());
        let graph = graph.with_weights(weights.ok());
        let solution = solve_and_verify(Input::Graph(&graph), &CLIQUE, &alone);
        assert!(
            solution.bound >= small::heaviest(&graph).0 as f64,
            "seed {seed}"
        );
        met += usize::from(solution.status == Status::Optimal);
    }
    assert!(met >= 30, "{met} of 40");

    let (planted, mut rng) = (synth::clique(1200, 110, Noise::HALF, 0).unwrap(), rng(0));
    let weights = Weights::whole((0..1200).map(|_| rng.random_range(10..20)).collect());
    let graph = planted.instance.with_weights(weights.ok());
    assert_eq!(proved(Input::Graph(&graph), &CLIQUE).groups, planted.groups);
}
