//! Whatever is done to a proof, the checker never confirms a bound below the optimum.

use planted_certify::{Proved, Step};
use planted_solve::model::Instance;
use planted_solve::{Bipartite, Graph, Input, Problem};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::common::steps_of;
use crate::small::{self, rng};
use crate::{CLIQUE, proved};

/// A step on vertices below `order`, or just past it.
fn any_step(rng: &mut ChaCha8Rng, order: u32, biclique: bool) -> Step {
    let vertex = rng.random_range(0..=order);
    let mut list = Vec::from_iter(0..vertex);
    match (rng.random_range(0..12), biclique) {
        (0, _) => Step::Trivial,
        (2, false) => Step::Reduce(vertex.into()),
        (2..=5, true) => Step::Reduce(rng.random_range(0..30)),
        (1, true) => Step::Sides(rng.random_range(0..6), rng.random_range(0..6)),
        (6..=8, true) => Step::Left(vertex),
        (_, true) => Step::Right(vertex),
        (3, _) => {
            list.shuffle(rng);
            Step::Order(list.into())
        }
        (4, _) => Step::Take([vertex].into()),
        (5, _) => Step::Cover(list.into_iter().filter(|_| rng.random()).collect()),
        (6, _) => Step::Colouring,
        (7, _) => Step::Conflicts(rng.random_range(0..5)),
        (8, _) => Step::Search(rng.random_range(0..5), rng.random_range(0..9)),
        _ => Step::Branch(vertex),
    }
}

/// Grows a valid proof at random: a leaf becomes a step with as many leaves as the checker wants.
/// Every proof on the way must bound `optimum`. Returns how many there were.
fn grow_proofs(instance: &Instance, order: usize, optimum: usize, rng: &mut ChaCha8Rng) -> usize {
    let biclique = matches!(instance, Instance::Biclique { .. });
    let leaf = if biclique {
        Step::Trivial
    } else {
        Step::Colouring
    };
    let (mut steps, mut valid) = (vec![leaf.clone()], 0);
    for _ in 0..150 {
        let (place, step) = (
            rng.random_range(0..steps.len()),
            any_step(rng, order as u32, biclique),
        );
        for leaves in 0..5 {
            let mut grown = steps.clone();
            grown.splice(
                place..=place,
                [vec![step.clone()], vec![leaf.clone(); leaves]].concat(),
            );
            if let Ok(proved) = Proved::check(instance, grown.clone()) {
                assert!(
                    proved.bound(instance) >= optimum as f64,
                    "{grown:?} on {instance:?}"
                );
                // A step that only loosens the bound would hide the faults of later ones.
                if proved.score() <= Proved::check(instance, steps.clone()).unwrap().score() {
                    steps = grown;
                }
                valid += 1;
                break;
            }
        }
    }
    valid
}

#[test]
fn random_proofs_about_cliques_are_true() {
    let mut valid = 0;
    for seed in 0..400 {
        let (mut rng, k) = (rng(seed), 1 + seed as usize % 3);
        let graph = small::graph(&mut rng, 8);
        let instance =
            Instance::new(Input::Graph(&graph), &Problem::DisjointCliques { k }).unwrap();
        valid += grow_proofs(&instance, 8, small::most_covered(&graph, k), &mut rng);
    }
    assert!(valid > 10_000, "only {valid} proofs were valid");
}

#[test]
fn random_proofs_about_bicliques_are_true() {
    let mut valid = 0;
    for seed in 0..400 {
        let mut rng = rng(seed);
        let graph = small::bipartite(&mut rng, 7, 7);
        let [min_left, min_right] = [(); 2].map(|()| rng.random_range(1..4));
        let optimum = small::most_edges(&graph, [min_left, min_right]);
        let side = if seed % 2 == 0 { 7 } else { 100 };
        let graph = Bipartite::try_from_edges(side, side, graph.edges()).unwrap();
        let instance = Instance::new(
            Input::Bipartite(&graph),
            &Problem::Biclique {
                min_left,
                min_right,
            },
        )
        .unwrap();
        valid += grow_proofs(&instance, 7, optimum, &mut rng);
    }
    assert!(valid > 10_000, "only {valid} proofs were valid");
}

/// Spoils the solver's proof about `input`, and tries each version on `richer`, which has more
/// edges and the given optimum. Returns how many versions were accepted.
fn spoil(
    input: Input,
    richer: Input,
    problem: &Problem,
    optimum: usize,
    rng: &mut ChaCha8Rng,
) -> usize {
    let (mut steps, mut accepted) = (
        steps_of(&proved(input, problem).certificate(input, None)),
        0,
    );
    let instance = Instance::new(richer, problem).unwrap();
    for _ in 0..30 {
        let mut spoilt = steps.clone();
        if let Ok(proved) = Proved::check(&instance, spoilt.clone()) {
            assert!(
                proved.bound(&instance) >= optimum as f64,
                "{spoilt:?} on {instance:?}"
            );
        }
        let [place, other] = [(); 2].map(|()| rng.random_range(0..spoilt.len()));
        match (rng.random_range(0..4), &mut spoilt[place]) {
            (0, Step::Reduce(floor)) => *floor = floor.saturating_sub(1),
            (0, Step::Conflicts(size) | Step::Search(size, _)) => *size = size.saturating_sub(1),
            (0, Step::Order(list) | Step::Take(list) | Step::Cover(list)) => {
                *list = list.iter().skip(1).copied().collect()
            }
            (1, _) => spoilt.swap(place, other),
            (2, _) => spoilt.insert(place, spoilt[other].clone()),
            (_, step) => *step = any_step(rng, 12, matches!(input, Input::Bipartite(_))),
        }
        match Proved::check(&instance, spoilt.clone()) {
            Ok(proved) => assert!(
                proved.bound(&instance) >= optimum as f64,
                "{spoilt:?} on {instance:?}"
            ),
            Err(_) => continue,
        }
        (steps, accepted) = (spoilt, accepted + 1);
    }
    accepted
}

#[test]
fn spoilt_proofs_and_changed_graphs_confirm_nothing_false() {
    let mut accepted = 0;
    for seed in 0..200 {
        let mut rng = rng(seed);
        let added = [(); 4].map(|()| (rng.random_range(0..10), rng.random_range(0..10)));
        let graph = small::graph(&mut rng, 10);
        let richer = Graph::try_from_edges(10, graph.edges().chain(added)).unwrap();
        for (problem, k) in [(CLIQUE, 1), (Problem::DisjointCliques { k: 2 }, 2)] {
            let optimum = small::most_covered(&richer, k);
            accepted += spoil(
                Input::Graph(&graph),
                Input::Graph(&richer),
                &problem,
                optimum,
                &mut rng,
            );
        }
        let graph = small::bipartite(&mut rng, 10, 10);
        let richer = Bipartite::try_from_edges(10, 10, graph.edges().chain(added)).unwrap();
        let (problem, optimum) = (
            Problem::Biclique {
                min_left: 2,
                min_right: 1,
            },
            small::most_edges(&richer, [2, 1]),
        );
        accepted += spoil(
            Input::Bipartite(&graph),
            Input::Bipartite(&richer),
            &problem,
            optimum,
            &mut rng,
        );
    }
    assert!(
        accepted > 1000,
        "only {accepted} spoilt proofs were accepted"
    );
}

#[test]
fn steps_that_lose_vertices_are_rejected() {
    let cycle = Graph::try_from_edges(5, (0..5).map(|v| (v, (v + 1) % 5))).unwrap();
    let instance = Instance::new(Input::Graph(&cycle), &CLIQUE).unwrap();
    let check = |steps: &[Step]| {
        Proved::check(&instance, steps.to_vec())
            .map(|proved| proved.score())
            .ok()
    };
    assert_eq!(check(&[Step::Colouring]), Some(3.0));
    assert_eq!(
        check(&[Step::Branch(4), Step::Colouring, Step::Colouring]),
        Some(2.0)
    );
    assert_eq!(check(&[Step::Branch(4), Step::Colouring]), None);
    for step in [
        Step::Order([0, 1, 2, 3].into()),
        Step::Order([0, 1, 2, 3, 3].into()),
        Step::Order([0, 1, 2, 3, 5].into()),
        Step::Take([0].into()),
        Step::Cover([3, 1].into()),
    ] {
        assert_eq!(check(&[step.clone(), Step::Colouring]), None, "{step:?}");
    }
}

#[test]
fn a_deep_tree_is_rejected_before_it_fills_the_memory() {
    let rejection = |input, problem, step: fn(u32) -> Step| {
        let instance = Instance::new(input, &problem).unwrap();
        let steps = (0..50_000).rev().map(step).collect();
        Proved::check(&instance, steps).unwrap_err().to_string()
    };
    let graph = Graph::try_from_edges(500_000, []).unwrap();
    let problem = Problem::DisjointCliques { k: 100_000 };
    assert!(rejection(Input::Graph(&graph), problem, Step::Branch).contains("MiB"));
    let star = Bipartite::try_from_edges(1, 500_000, (0..500_000).map(|r| (0, r))).unwrap();
    let problem = Problem::Biclique {
        min_left: 1,
        min_right: 1,
    };
    assert!(rejection(Input::Bipartite(&star), problem, Step::Right).contains("MiB"));
}
