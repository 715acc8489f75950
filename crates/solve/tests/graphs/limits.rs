//! Threads, cancellation and trees that are too large to write.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use planted_solve::{Graph, Input, Problem, Settings, Status};
use planted_synth::{self as synth, Noise};

use crate::{CLIQUE, solve_and_verify};

fn random_graph(order: usize, density: f64) -> Graph {
    synth::clique(order, 1, Noise::Random { density }, 1)
        .unwrap()
        .instance
}

#[test]
fn threads_change_neither_the_answer_nor_the_proof() {
    let graph = random_graph(300, 0.5);
    let [one, three] = [1, 3].map(|threads| {
        let settings = Settings {
            threads: Some(threads),
            ..Settings::default()
        };
        solve_and_verify(Input::Graph(&graph), &CLIQUE, &settings)
            .certificate(Input::Graph(&graph), None)
    });
    assert!(one.steps.len() > 1000);
    assert_eq!(one, three);
}

/// Without a limit that works, these would run for years.
#[test]
fn a_stopped_run_has_an_answer_and_a_valid_bound() {
    let graph = random_graph(500, 0.9);
    let bipartite = synth::biclique([300, 300], [1, 1], Noise::Random { density: 0.9 }, 1)
        .unwrap()
        .instance;
    for (input, problem) in [
        (Input::Graph(&graph), CLIQUE),
        (Input::Graph(&graph), Problem::DisjointCliques { k: 3 }),
        (
            Input::Bipartite(&bipartite),
            Problem::Biclique {
                min_left: 2,
                min_right: 2,
            },
        ),
    ] {
        let timed = |millis| Settings {
            time_limit: Some(Duration::from_millis(millis)),
            ..Settings::default()
        };
        let flag = Arc::new(AtomicBool::new(false));
        let cancelled = Settings {
            time_limit: None,
            cancel: Some(flag.clone()),
            progress: Some(Arc::new(move |progress| {
                flag.store(progress.stage == "relaxing", Ordering::Relaxed)
            })),
            ..Settings::default()
        };
        for settings in [timed(0), timed(200), cancelled] {
            let solution = solve_and_verify(input, &problem, &settings);
            assert_eq!(solution.status, Status::Bounded);
            assert!(solution.value > 30.0, "{problem:?}: {}", solution.value);
        }
    }
}

#[test]
fn a_tree_too_large_to_write_still_ends_optimal() {
    let graph = random_graph(700, 0.5);
    let solution = solve_and_verify(Input::Graph(&graph), &CLIQUE, &Settings::default());
    assert_eq!(
        (solution.status, solution.bound),
        (Status::Optimal, solution.value)
    );
    assert!(solution.certified_bound > solution.bound);
}
