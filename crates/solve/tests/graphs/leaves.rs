//! Spectral steps below a branch, where the checker must map them to the candidates that are left.

use std::borrow::Cow;

use planted_certify::check::{BicliqueNode, CliqueNode, Form};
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
        let children = CliqueNode::root(Cow::Borrowed(&graph), 1)
            .branch(3)
            .unwrap();
        let cliques = children.iter().map(|child| {
            let items = Vec::from_iter(child.candidates().iter().map(|&v| v as usize));
            leaf(&Form::cliques(&graph.induced(&items), 1))
        });
        let sides = bipartite(&mut rng(seed), 6, 7);
        let children = BicliqueNode::root(&sides, [1, 1]).branch(0, 2).unwrap();
        let bicliques = children.iter().map(|child| {
            let [left, right] = child.items();
            leaf(&Form::biclique(&sides.induced(&left, &right)))
        });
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
