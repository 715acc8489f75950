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

#[test]
fn the_best_few_maximal_cliques_are_ranked_and_no_list_with_a_hole_verifies() {
    let mut holes = 0;
    for seed in 0..400 {
        let (mut rng, order) = (rng(seed), 1 + seed as usize % 11);
        let mut graph = small::graph(&mut rng, order);
        if seed % 3 == 0 {
            let weights = (0..order).map(|_| rng.random_range(1..20)).collect();
            graph = graph.with_weights(planted_solve::model::Weights::whole(weights).ok());
        }
        let (input, count) = (Input::Graph(&graph), rng.random_range(1..8));
        for (problem, searched) in [(CLIQUE, graph.clone()), (INDEPENDENT, graph.complement())] {
            let members = |set: usize| (0..order).filter(move |v| set >> v & 1 == 1);
            let joins =
                |set: usize, v: usize| members(set).all(|u| u == v || searched.has_edge(u, v));
            let maximal = (1..1 << order)
                .filter(|&set| (0..order).all(|v| joins(set, v) == (set >> v & 1 == 1)));
            let mut values = Vec::from_iter(
                maximal.map(|set| members(set).map(|v| graph.weight(v) as f64).sum::<f64>()),
            );
            values.sort_by(|a, b| b.total_cmp(a));
            let settings = Settings {
                top: Some(count),
                ..Settings::default()
            };
            let solution = planted_solve::solve(input, &problem, &settings).unwrap();
            let ranking = solution.details.ranking.clone().unwrap();
            assert_eq!(ranking, values[..count.min(values.len())], "seed {seed}");
            let certificate = solution.certificate(input, None);
            assert!(
                solution.complete && verify(input, &certificate).unwrap().ranked,
                "seed {seed}"
            );

            for place in (1..ranking.len()).filter(|&place| Some(&ranking[place]) > ranking.last())
            {
                let mut forged = [(); 3].map(|()| certificate.clone());
                forged[0].answers.remove(place);
                forged[1].answers.swap(place, ranking.len() - 1);
                forged[2].answers[ranking.len() - 1][0].pop();
                assert!(
                    forged.iter().all(|it| verify(input, it).is_err()),
                    "seed {seed}"
                );
                holes += 1;
            }
        }
    }
    assert!(holes > 100, "{holes}");
}
