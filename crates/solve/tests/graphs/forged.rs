//! Multipliers that are bent to hide an answer.

use planted_certify::check::{Form, Packed, Spectral, proved_score_of_others};
use planted_certify::{Step, multipliers};
use planted_solve::model::Instance;
use planted_solve::{Graph, Input};

use crate::CLIQUE;

/// Two cliques of four that share three vertices. B makes up for a low μ along the first.
#[test]
fn multipliers_do_not_hide_a_second_optimum_or_a_larger_one() {
    let others = |graph: &Graph, listed: &[usize], mu: f64| {
        let form = Form::cliques(graph.as_bits().unwrap(), 1);
        let closed = multipliers::Search::new(&form, &[vec![0, 1, 2, 3]], 0.0)
            .unwrap()
            .closed_form();
        let row = |v| {
            if v < 4 {
                ((4.01 - mu) / 4.0).sqrt()
            } else {
                0.0
            }
        };
        let factor = Packed((0..graph.order()).map(row).collect());
        let step = Step::Unique(
            Spectral {
                mu,
                factor,
                ..closed
            }
            .into(),
        );
        let instance = Instance::new(Input::Graph(graph), &CLIQUE).unwrap();
        proved_score_of_others(&instance, &[vec![listed.to_vec()]], [Ok(step)]).ok()
    };
    let four = || (0..4).flat_map(|v| (0..v).map(move |u| (u, v)));
    let alone = Graph::try_from_edges(5, four().chain([(0, 4)])).unwrap();
    let twinned = Graph::try_from_edges(5, four().chain([(0, 4), (1, 4), (2, 4)])).unwrap();
    assert_eq!(others(&alone, &[0, 1, 2, 3], 3.5), Some(3.0));
    assert_eq!(others(&alone, &[0, 1, 2], 3.5), None);
    assert_eq!(others(&alone, &[0, 4], 3.5), Some(4.0));
    for tenths in 0..40 {
        assert_eq!(
            others(&twinned, &[0, 1, 2, 3], f64::from(tenths) / 10.0),
            None
        );
    }
}
