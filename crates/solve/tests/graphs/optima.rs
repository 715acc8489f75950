//! Lists of every optimal answer, against enumeration.

use planted_certify::Step;
use planted_solve::{Bipartite, Graph, Groups, Input, Problem, Settings, Solution, verify};
use planted_synth::{self as synth, Noise};
use rand::RngExt;

use crate::common::steps_of;
use crate::small::{self, rng};
use crate::{CLIQUE, INDEPENDENT, solve_and_verify};

fn listed(input: Input, problem: &Problem, most: usize) -> Solution {
    let settings = Settings {
        list_optima: Some(most),
        ..Settings::default()
    };
    planted_solve::solve(input, problem, &settings).unwrap()
}

/// The list is `expected` and verifies as whole, and with an answer less it no longer does.
fn assert_list(input: Input, problem: &Problem, mut expected: Vec<Groups>, seed: u64) -> Solution {
    let settings = Settings {
        list_optima: Some(expected.len()),
        ..Settings::default()
    };
    let solution = solve_and_verify(input, problem, &settings);
    expected.sort();
    assert_eq!(
        (&solution.answers, solution.complete),
        (&expected, true),
        "seed {seed}"
    );
    let mut certificate = solution.certificate(input, None);
    if let Some(other) = expected
        .iter()
        .position(|answer| *answer != solution.groups)
    {
        certificate.answers.remove(other);
        assert!(
            !verify(input, &certificate).is_ok_and(|verdict| verdict.complete),
            "seed {seed}"
        );
    }
    solution
}

#[test]
fn cliques_and_independent_sets() {
    for seed in 0..600 {
        let mut rng = rng(seed);
        let mut graph = small::graph(&mut rng, 1 + seed as usize % 17);
        if seed % 3 == 0 {
            graph = small::weighted(&mut rng, graph);
        }
        for (problem, searched) in [(CLIQUE, graph.clone()), (INDEPENDENT, graph.complement())] {
            let expected = small::heaviest(&searched)
                .1
                .into_iter()
                .map(|clique| vec![clique]);
            assert_list(Input::Graph(&graph), &problem, expected.collect(), seed);
        }
    }
    for seed in 0..6 {
        let graph = synth::clique(150, 1, Noise::HALF, seed).unwrap().instance;
        let expected = small::heaviest(&graph)
            .1
            .into_iter()
            .map(|clique| vec![clique]);
        assert_list(Input::Graph(&graph), &CLIQUE, expected.collect(), seed);
    }
}

#[test]
fn bicliques() {
    for seed in 0..800 {
        let mut rng = rng(seed);
        let (left, right) = (rng.random_range(1..11), rng.random_range(1..16));
        let graph = small::bipartite(&mut rng, left, right);
        let spread = if seed % 2 == 0 { 1 } else { 9 };
        let [min_left, min_right] = [(); 2].map(|()| rng.random_range(1..4));
        let mut expected = small::best_bicliques(&graph, [min_left, min_right]);
        expected
            .iter_mut()
            .flatten()
            .flatten()
            .for_each(|v| *v *= spread);
        let edges = graph.edges().map(|(l, r)| (spread * l, spread * r));
        let graph = Bipartite::try_from_edges(spread * left, spread * right, edges).unwrap();
        let problem = Problem::Biclique {
            min_left,
            min_right,
        };
        assert_list(Input::Bipartite(&graph), &problem, expected, seed);
    }
}

#[test]
fn a_list_stops_at_its_limit_and_is_then_not_whole() {
    let matching = Graph::try_from_edges(40, (0..20).map(|v| (2 * v, 2 * v + 1))).unwrap();
    let input = Input::Graph(&matching);
    let solution = listed(input, &INDEPENDENT, 7);
    assert_eq!((solution.answers.len(), solution.complete), (7, false));
    assert!(solution.notes[0].contains("more optimal answers"));
    let verdict = verify(input, &solution.certificate(input, None)).unwrap();
    assert_eq!((verdict.bound, verdict.complete), (20.0, false));
}

#[test]
fn multipliers_prove_a_planted_answer_unique() {
    let is_by_multipliers = |input, solution: &Solution| {
        matches!(
            steps_of(&solution.certificate(input, None)).last(),
            Some(Step::Unique(_))
        )
    };
    let planted = synth::clique(1000, 65, Noise::HALF, 1).unwrap();
    let input = Input::Graph(&planted.instance);
    let solution = assert_list(input, &CLIQUE, vec![planted.groups.clone()], 1);
    assert!(is_by_multipliers(input, &solution));

    // A twin of one member makes a second clique, which the same multipliers must not hide.
    let clique = &planted.groups[0];
    let twin = (0..).find(|v| !clique.contains(v)).unwrap();
    let others = planted
        .instance
        .edges()
        .filter(|&edge| edge != (twin.min(clique[0]), twin.max(clique[0])));
    let richer =
        Graph::try_from_edges(1000, others.chain(clique[1..].iter().map(|&v| (v, twin)))).unwrap();
    assert_eq!(listed(Input::Graph(&richer), &CLIQUE, 9).answers.len(), 2);

    let sides = synth::biclique([400, 400], [50, 40], Noise::HALF, 0).unwrap();
    let (input, problem) = (
        Input::Bipartite(&sides.instance),
        Problem::Biclique {
            min_left: 1,
            min_right: 1,
        },
    );
    let solution = assert_list(input, &problem, vec![sides.groups.clone()], 0);
    assert!(is_by_multipliers(input, &solution));
}
