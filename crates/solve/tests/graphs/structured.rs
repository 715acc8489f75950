//! Graphs whose structure the search must find, with their vertices shuffled.

use planted_certify::Step;
use planted_solve::{Graph, Input};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::common::steps_of;
use crate::small::rng;
use crate::{CLIQUE, proved};

/// The graph in which the pairs u < v that pass `joins` are edges, in a random order.
fn shuffled(order: usize, mut joins: impl FnMut(usize, usize) -> bool) -> Graph {
    let mut names = Vec::from_iter(0..order);
    names.shuffle(&mut rng(0));
    let pairs = (0..order).flat_map(|v| (0..v).map(move |u| (u, v)));
    let edges = pairs.filter(|&(u, v)| joins(u, v));
    Graph::try_from_edges(order, edges.map(|(u, v)| (names[u], names[v]))).unwrap()
}

/// Binary codes of length 8 and distance 3 have at most 20 words (Best, Brouwer, MacWilliams,
/// Odlyzko and Sloane, 1978).
#[test]
fn symmetries_close_a_problem_of_codes() {
    let graph = shuffled(256, |u, v| (u ^ v).count_ones() >= 3);
    let solution = proved(Input::Graph(&graph), &CLIQUE);
    let steps = steps_of(&solution.certificate(Input::Graph(&graph), None));
    assert_eq!(solution.value, 20.0);
    assert!(steps.iter().any(|step| matches!(step, Step::Orbit(_))));
}

/// Each of 30 variables has 15 values, and value 0 of them all is a solution.
#[test]
fn a_constraint_problem_is_solved_and_bounded_by_its_variables() {
    let mut rng = rng(1);
    let constrained = Vec::from_iter((0..900).map(|_| rng.random_bool(0.55)));
    let graph = shuffled(450, |u, v| {
        let is_planted = u % 15 == 0 && v % 15 == 0;
        u / 15 != v / 15
            && (is_planted || !constrained[u / 15 * 30 + v / 15] || rng.random_bool(0.72))
    });
    assert_eq!(proved(Input::Graph(&graph), &CLIQUE).value, 30.0);
}

/// Grötzsch's graph has no triangle. Sixteen copies are joined but for a few pairs, none of them
/// among the ends of one edge of each.
#[test]
fn blocks_are_bounded_one_by_one() {
    let around = |v: usize| {
        [
            (v, (v + 1) % 5),
            (5 + v, (v + 1) % 5),
            (5 + v, (v + 4) % 5),
            (5 + v, 10),
        ]
    };
    let (block, mut rng) = (
        Graph::try_from_edges(11, (0..5).flat_map(around)).unwrap(),
        rng(2),
    );
    let graph = shuffled(176, |u, v| match u / 11 == v / 11 {
        true => block.has_edge(u % 11, v % 11),
        false => (u % 11 < 2 && v % 11 < 2) || rng.random_bool(0.98),
    });
    let solution = proved(Input::Graph(&graph), &CLIQUE);
    assert_eq!(
        (solution.value, solution.method),
        (32.0, "a sum over blocks")
    );
}
