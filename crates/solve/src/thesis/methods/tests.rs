use std::time::Duration;

use planted_synth::{Noise, Planted};

use crate::{
    Bipartite, Graph, Input, Method, Problem, Settings, Solution, SolveError, Status, solve, verify,
};

const CLIQUE: Problem = Problem::Clique { complement: false };
const METHODS: [Method; 5] = [
    Method::TopDegrees,
    Method::Spectral,
    Method::BasicFind,
    Method::ImprovedFind,
    Method::NuclearNorm,
];

fn alone(method: Method, size: Option<usize>) -> Settings {
    Settings {
        method,
        size,
        ..Settings::default()
    }
}

fn verified(input: Input, problem: &Problem, settings: &Settings) -> Solution {
    let solution = solve(input, problem, settings).unwrap();
    let verdict = verify(input, &solution.certificate(input, None)).unwrap();
    assert_eq!(
        (verdict.value, verdict.bound),
        (solution.value, solution.bound)
    );
    solution
}

fn subsets(count: usize) -> impl Iterator<Item = Vec<usize>> {
    (1..1 << count).map(move |mask: u32| (0..count).filter(|i| mask >> i & 1 == 1).collect())
}

#[test]
fn each_method_finds_a_large_clique_and_the_relaxations_prove_it() {
    let Planted { instance, groups } = planted_synth::clique(160, 48, Noise::HALF, 1).unwrap();
    for method in METHODS {
        let solution = verified(Input::Graph(&instance), &CLIQUE, &alone(method, None));
        assert_eq!(solution.groups, groups, "{method:?}");
        let proves = !matches!(method, Method::TopDegrees | Method::Spectral);
        assert_eq!(solution.status == Status::Optimal, proves, "{method:?}");
    }
}

#[test]
fn the_rankings_take_the_size_they_are_given() {
    let Planted { instance, groups } = planted_synth::clique(500, 100, Noise::HALF, 1).unwrap();
    let found =
        |method, size| verified(Input::Graph(&instance), &CLIQUE, &alone(method, Some(size)));
    assert_eq!(found(Method::Spectral, 100).groups, groups);
    assert_eq!(found(Method::TopDegrees, 30).value, 30.0);
}

#[test]
fn the_relaxations_reach_cliques_that_degrees_miss() {
    let Planted { instance, groups } = planted_synth::clique(150, 20, Noise::HALF, 2).unwrap();
    let finds = |method| {
        solve(Input::Graph(&instance), &CLIQUE, &alone(method, Some(20)))
            .unwrap()
            .groups
            == groups
    };
    assert!(
        !finds(Method::TopDegrees) && finds(Method::ImprovedFind) && finds(Method::NuclearNorm)
    );
}

#[test]
fn cliques_and_bounds_bracket_the_enumerated_optimum() {
    for seed in 0..50 {
        let noise = Noise::Random {
            density: (seed % 5) as f64 / 4.0,
        };
        let graph = planted_synth::clique(1 + seed as usize % 11, 1, noise, seed)
            .unwrap()
            .instance;
        let best = subsets(graph.order())
            .filter(|set| graph.is_clique(set))
            .map(|set| set.len())
            .max()
            .unwrap() as f64;
        for method in METHODS {
            let solution = verified(Input::Graph(&graph), &CLIQUE, &alone(method, None));
            assert!(
                1.0 <= solution.value && solution.value <= best && best <= solution.bound,
                "{method:?} {seed}"
            );
        }
    }
}

#[test]
fn bicliques_and_bounds_bracket_the_enumerated_optimum() {
    for seed in 0..80 {
        let (left, right, least) = (
            1 + seed as usize % 7,
            1 + seed as usize % 9,
            1 + seed as usize % 2,
        );
        let noise = Noise::Random {
            density: (seed % 5) as f64 / 4.0,
        };
        let graph = planted_synth::biclique([left, right], [1, 1], noise, seed)
            .unwrap()
            .instance;
        let edges = |rows: Vec<usize>| {
            rows.len()
                * (0..right)
                    .filter(|&r| rows.iter().all(|&l| graph.has_edge(l, r)))
                    .count()
        };
        let best = subsets(left)
            .filter(|rows| rows.len() >= least)
            .map(edges)
            .max()
            .unwrap_or(0) as f64;
        let problem = Problem::Biclique {
            min_left: least,
            min_right: 1,
        };
        let solution = verified(
            Input::Bipartite(&graph),
            &problem,
            &alone(Method::NuclearNorm, None),
        );
        assert!(solution.value <= best && best <= solution.bound, "{seed}");
    }
}

#[test]
fn the_nuclear_norm_proves_a_planted_biclique() {
    let Planted { instance, groups } =
        planted_synth::biclique([160, 100], [28, 18], Noise::HALF, 1).unwrap();
    let problem = Problem::Biclique {
        min_left: 1,
        min_right: 1,
    };
    let solution = verified(
        Input::Bipartite(&instance),
        &problem,
        &alone(Method::NuclearNorm, None),
    );
    assert_eq!(
        (solution.groups, solution.status),
        (groups, Status::Optimal)
    );
    let edgeless = Bipartite::try_from_edges(2, 3, []).unwrap();
    assert_eq!(
        verified(
            Input::Bipartite(&edgeless),
            &problem,
            &alone(Method::NuclearNorm, None)
        )
        .status,
        Status::Infeasible
    );
}

#[test]
fn with_no_time_there_is_still_an_answer() {
    let graph = planted_synth::clique(60, 10, Noise::HALF, 1)
        .unwrap()
        .instance;
    for method in METHODS {
        let settings = Settings {
            time_limit: Some(Duration::ZERO),
            ..alone(method, None)
        };
        assert!(
            verified(Input::Graph(&graph), &CLIQUE, &settings).value >= 1.0,
            "{method:?}"
        );
    }
}

#[test]
fn a_wrong_problem_or_size_is_refused() {
    let graph = Graph::try_from_edges(4, [(0, 1), (2, 3)]).unwrap();
    let refused = |problem, settings| {
        matches!(
            solve(Input::Graph(&graph), &problem, &settings),
            Err(SolveError::Settings(_))
        )
    };
    assert!(
        METHODS
            .into_iter()
            .all(|method| refused(Problem::DisjointCliques { k: 2 }, alone(method, None)))
    );
    assert!(
        refused(CLIQUE, alone(Method::Spectral, Some(5)))
            && refused(CLIQUE, alone(Method::TopDegrees, Some(0)))
    );
}
