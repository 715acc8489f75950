//! The search for prices, against the checker.

use planted_certify::check::kernel::ClusterNode;
use planted_certify::model::ndarray::Array2;
use planted_certify::model::{Input, Instance, Objective, Problem};
use planted_certify::prices::{DirectCheck, PriceSearch};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn a_refuted_check_learns_the_centre_that_it_missed() {
    let problem = Problem::Cluster {
        k: 25,
        objective: Objective::KMeans,
        standardize: false,
        sigma: None,
        options: Default::default(),
    };
    let mut refuted = 0;
    for seed in 0..10 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let points = Array2::from_shape_simple_fn((1000, 2), || 5.0 * rng.random::<f64>());
        let Ok(Instance::Clustering(clustering)) =
            Instance::new(Input::Points(points.view()), &problem)
        else {
            panic!("this is a clustering");
        };
        let mut squares = vec![Vec::new(); 25];
        for (item, x) in points.rows().into_iter().enumerate() {
            squares[5 * x[0] as usize + x[1] as usize].push(item);
        }
        let value = clustering.value(&squares).unwrap().estimate;
        let start = (ClusterNode::root(&clustering), clustering.points().unwrap());
        let mut search = PriceSearch::new(start, (&squares, value), 0.0, seed, &|| false).unwrap();
        search.round(value);
        loop {
            let aim = search.estimate() - 1e-3 * value;
            match search.check_directly(aim) {
                DirectCheck::Proved(_, score) => break assert!((aim + score).abs() < 1e-6 * value),
                DirectCheck::Refuted => assert!(search.estimate() < aim + 5e-4 * value),
                DirectCheck::Failed(rejection) => panic!("seed {seed}: {rejection}"),
            }
            refuted += 1;
        }
    }
    assert!(refuted > 0);
}
