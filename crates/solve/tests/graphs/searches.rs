//! The steps that leave a search to the checker, against enumeration.

use planted_certify::check::{MAX_BRANCHINGS, MAX_SEARCH_ORDER};
use planted_certify::{Proved, Step};
use planted_solve::model::Instance;
use planted_solve::{Graph, Input};

use crate::CLIQUE;
use crate::small::{self, rng};

fn bound(graph: &Graph, step: Step) -> Result<usize, String> {
    let instance = Instance::new(Input::Graph(graph), &CLIQUE).unwrap();
    let proved = Proved::check(&instance, vec![step]).map_err(|rejection| rejection.to_string())?;
    Ok(proved.score() as usize)
}

#[test]
fn a_search_holds_exactly_when_no_clique_is_larger() {
    let mut beat_the_colouring = 0;
    for seed in 0..400 {
        let graph = small::graph(&mut rng(seed), 1 + seed as usize % 20);
        let (largest, colours) = (
            small::clique_number(&graph),
            bound(&graph, Step::Colouring).unwrap(),
        );
        for size in 0..=graph.order() {
            let searched = bound(&graph, Step::Search(size as u64, MAX_BRANCHINGS));
            assert_eq!(
                searched.ok(),
                (size >= largest).then_some(size),
                "seed {seed}"
            );
            let by_conflicts = bound(&graph, Step::Conflicts(size as u64)).is_ok();
            assert!(
                if by_conflicts {
                    size >= largest
                } else {
                    size < colours
                },
                "seed {seed}"
            );
            beat_the_colouring += usize::from(by_conflicts && size < colours);
        }
    }
    assert!(
        beat_the_colouring > 30,
        "conflicts gained {beat_the_colouring} times"
    );
}

#[test]
fn a_search_holds_exactly_when_no_clique_is_heavier() {
    for seed in 0..1500 {
        let mut rng = rng(seed);
        let graph = small::graph(&mut rng, 1 + seed as usize % 16);
        let graph = small::weighted(&mut rng, graph);
        let heaviest = small::heaviest(&graph).0;
        let searched = |size| bound(&graph, Step::Search(size, MAX_BRANCHINGS)).ok();
        assert_eq!(searched(heaviest), Some(heaviest as usize), "seed {seed}");
        assert_eq!(searched(heaviest - 1), None, "seed {seed}");
        assert!(bound(&graph, Step::Colouring).unwrap() >= heaviest as usize);
    }
}

#[test]
fn a_search_keeps_to_its_budget_and_its_limits() {
    // Grötzsch's graph needs four colours, and has no triangle.
    let around = |v: usize| {
        [
            (v, (v + 1) % 5),
            (5 + v, (v + 1) % 5),
            (5 + v, (v + 4) % 5),
            (5 + v, 10),
        ]
    };
    let graph = Graph::try_from_edges(11, (0..5).flat_map(around)).unwrap();
    let needed = (0..)
        .find(|&budget| bound(&graph, Step::Search(2, budget)).is_ok())
        .unwrap();
    assert!(
        bound(&graph, Step::Search(2, needed - 1))
            .unwrap_err()
            .contains("budget")
    );
    assert!(
        bound(&graph, Step::Search(2, MAX_BRANCHINGS + 1))
            .unwrap_err()
            .contains("too large")
    );
    for order in [MAX_SEARCH_ORDER, MAX_SEARCH_ORDER + 1] {
        let checked = bound(
            &Graph::try_from_edges(order, []).unwrap(),
            Step::Conflicts(1),
        );
        assert_eq!(checked.is_ok(), order == MAX_SEARCH_ORDER);
    }
}
