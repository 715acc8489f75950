//! Spectral steps below a branch, where the checker must map them to the candidates that are left.

use planted_certify::check::Form;
use planted_certify::{Proved, Step};
use planted_relax::{Relaxed, relaxation};
use planted_solve::model::Instance;
use planted_solve::{Input, Problem};

use crate::CLIQUE;
use crate::small::{bipartite, clique_number, graph, most_edges, rng};

fn leaf(form: &Form) -> Step {
    if form.order() == 0 {
        return Step::Trivial;
    }
    let mut relaxed = Relaxed::new(form, relaxation(form));
    relaxed.solver.run(1e-6, 300, || false).unwrap();
    Step::Spectral(relaxed.multipliers().unwrap().into())
}

#[test]
fn spectral_leaves_of_a_branch_bound_the_optimum_and_usually_meet_it() {
    let mut met = 0;
    for seed in 0..50 {
        let graph = graph(&mut rng(seed), 12);
        let others = Vec::from_iter((0..12).filter(|&v| v != 3));
        let cliques = [Vec::from_iter(graph.neighbors(3)), others]
            .map(|items| leaf(&Form::cliques(&graph.induced(&items), 1)));
        let sides = bipartite(&mut rng(seed), 6, 7);
        let joined = Vec::from_iter((0..7).filter(|&r| sides.has_edge(2, r)));
        let sharing = Vec::from_iter(
            (0..6).filter(|&l| l == 2 || joined.iter().any(|&r| sides.has_edge(l, r))),
        );
        let bicliques = [
            (sharing, joined),
            (vec![0, 1, 3, 4, 5], Vec::from_iter(0..7)),
        ]
        .map(|(left, right)| leaf(&Form::biclique(&sides.induced(&left, &right))));
        let biclique = Problem::Biclique {
            min_left: 1,
            min_right: 1,
        };
        for (input, problem, branch, leaves, optimum) in [
            (
                Input::Graph(&graph),
                CLIQUE,
                Step::Branch(3),
                Vec::from_iter(cliques),
                clique_number(&graph),
            ),
            (
                Input::Bipartite(&sides),
                biclique,
                Step::Left(2),
                Vec::from_iter(bicliques),
                most_edges(&sides, [1, 1]),
            ),
        ] {
            let instance = Instance::new(input, &problem).unwrap();
            let bound = Proved::check(&instance, [vec![branch], leaves].concat())
                .unwrap()
                .bound(&instance);
            assert!(bound >= optimum as f64, "seed {seed}, {problem:?}");
            met += usize::from(bound == optimum as f64);
        }
    }
    assert!(met >= 70, "{met} of 100");
}
