//! Nearest neighbours and sparse networks.

use std::f64::consts::TAU;

use planted_solve::model::Instance;
use planted_solve::model::ndarray::Array2;
use planted_solve::{ClusterOptions, Graph, Input, Network, Objective, Settings, Status, verify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::constrained::with_options;
use crate::enumerate::squared_distances;
use crate::{problem, verified};

#[test]
fn the_graph_of_neighbours_breaks_ties_by_row() {
    for seed in 0..40 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (n, wanted) = (rng.random_range(2..60), rng.random_range(1..12));
        let shape = (n, rng.random_range(1..20));
        let points = Array2::from_shape_simple_fn(shape, || f64::from(rng.random_range(0..4)));
        let (squares, mut expected) = (squared_distances(&points), Array2::<f64>::zeros((n, n)));
        for i in 0..n {
            let mut others = Vec::from_iter((0..n).filter(|&j| j != i));
            others.sort_by(|&a, &b| squares[[i, a]].total_cmp(&squares[[i, b]]));
            for &j in others.iter().take(wanted) {
                expected[[i, j]] += 0.5;
                expected[[j, i]] += 0.5;
            }
        }
        let options = ClusterOptions {
            neighbours: Some(wanted),
            ..ClusterOptions::default()
        };
        let (problem, distances) = (
            with_options(1, Objective::NormalizedCut, options),
            squares.sqrt(),
        );
        for input in [
            Input::Points(points.view()),
            Input::Distances(distances.view()),
        ] {
            let Ok(Instance::Clustering(clustering)) = Instance::new(input, &problem) else {
                panic!("seed {seed} is no clustering");
            };
            let found = Array2::from_shape_fn((n, n), |(i, j)| clustering.score(i, j).estimate());
            assert_eq!(found, expected, "seed {seed}");
        }
    }
}

#[test]
fn the_default_cut_parts_two_circles() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let points = Array2::from_shape_fn((400, 2), |(i, axis)| {
        let angle = TAU * (i as f64 / 400.0 + axis as f64 / 4.0);
        (1 + i % 2) as f64 * angle.sin() + rng.random_range(-0.1..0.1)
    });
    for objective in [Objective::NormalizedCut, Objective::RatioCut] {
        let solution = verified(
            Input::Points(points.view()),
            &problem(2, objective),
            &Settings::default(),
        );
        assert_eq!((solution.status, solution.value), (Status::Optimal, 0.0));
        assert_eq!(solution.groups[0], Vec::from_iter((0..400).step_by(2)));
    }
}

#[test]
fn a_long_cycle_is_bounded_by_its_known_eigenvalues() {
    let n = 5000;
    let cycle = Graph::try_from_edges(n + 2, (0..n).map(|v| (v, (v + 1) % n))).unwrap();
    let solution = verified(
        Input::Graph(&cycle),
        &problem(5, Objective::NormalizedCut),
        &Settings::default(),
    );
    assert_eq!(planted_model::left_out(&solution.groups, n + 2), [n, n + 1]);
    // Five arcs of equal length cut 5 · 2/2000.
    assert!(
        (0.005..0.0051).contains(&solution.value),
        "{}",
        solution.value
    );
    let components = 25.0 / (2 * n) as f64;
    assert!((solution.bound / components - 1.0).abs() < 1e-9);

    // Thicker, its eigenvalues are the better bound.
    let band = |v: usize| (1..=40).map(move |step| (v, (v + step) % n));
    let band = Graph::try_from_edges(n, (0..n).flat_map(band)).unwrap();
    let solution = verified(
        Input::Graph(&band),
        &problem(3, Objective::NormalizedCut),
        &Settings::default(),
    );
    let second = (1..=40)
        .map(|step| 1.0 - (TAU * step as f64 / n as f64).cos())
        .sum::<f64>()
        / 40.0;
    assert_eq!(solution.method, "eigenvalues");
    assert!(
        (1.9 * second..2.0 * second).contains(&solution.bound),
        "{}",
        solution.bound / second
    );
}

#[test]
fn planted_communities_are_found_in_a_large_network_on_any_threads() {
    let (n, rng) = (6000, &mut ChaCha8Rng::seed_from_u64(2));
    let edge = |place: usize| {
        let (v, other) = (place % n, rng.random_range(0..n));
        (
            v,
            if place < 6 * n {
                other - other % 4 + v % 4
            } else {
                other
            },
            1.0,
        )
    };
    let network = Network::from_edges(n, Vec::from_iter((0..7 * n).map(edge))).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let settings = Settings {
            threads: Some(threads),
            guess_only: true,
            ..Settings::default()
        };
        verified(
            Input::Network(&network),
            &problem(4, Objective::NormalizedCut),
            &settings,
        )
    });
    assert_eq!(one.groups, three.groups);
    let misplaced = |group: &Vec<usize>| group.iter().filter(|&&v| v % 4 != group[0] % 4).count();
    assert!(one.groups.iter().map(misplaced).sum::<usize>() < 10 && one.bound > 0.0);
}

#[test]
fn a_certificate_holds_whether_the_similarities_are_stored_sparsely_or_not() {
    let edges = (0..30).flat_map(|v| [(v, (v + 1) % 30, 1.0), (v, v / 10 * 10, 0.5)]);
    let network = Network::from_edges(30, edges).unwrap();
    let matrix = Array2::from_shape_fn((30, 30), |(i, j)| network.get(i, j));
    for guess_only in [true, false] {
        let (input, settings) = (
            Input::Network(&network),
            Settings {
                guess_only,
                ..Settings::default()
            },
        );
        let solution = verified(input, &problem(3, Objective::RatioCut), &settings);
        let verdict = verify(
            Input::Similarity(matrix.view()),
            &solution.certificate(input, None),
        );
        assert_eq!(verdict.unwrap().bound, solution.bound);
    }
}
