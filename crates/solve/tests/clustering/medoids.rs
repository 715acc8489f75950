//! k-medoids in every metric, and loads, against enumeration and with forged prices.

use planted_certify::Step;
use planted_certify::check::{Division, MedoidStep, Packed, Prices, proved_score};
use planted_solve::model::ndarray::{Array2, ArrayView1};
use planted_solve::model::{Data, Instance};
use planted_solve::{ClusterOptions, Conflict, Input, Metric, Objective, Settings, Status, solve};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::steps_of;
use crate::constrained::{Case, with_options};
use crate::{verified, with_gap};

/// Data in some metric, with each item's weighted distances from the definitions.
pub(crate) fn data(
    weights: &[f64],
    options: &mut ClusterOptions,
    rng: &mut ChaCha8Rng,
) -> (Data, Array2<f64>) {
    use Metric::{Cosine, Euclidean, Gower, Haversine, Manhattan};
    let (n, metric, is_coarse) = (
        weights.len(),
        [Euclidean, Manhattan, Cosine, Haversine, Gower][rng.random_range(0..5)],
        rng.random(),
    );
    let entry = |_| {
        let x = rng.random_range(1.0..5.0_f64);
        let x = if is_coarse { x.floor() } else { x };
        match metric {
            Gower if rng.random_bool(0.2) => f64::NAN,
            Haversine => 45.0 * (x - 3.0),
            _ => x,
        }
    };
    let points = Array2::from_shape_fn((n, if metric == Haversine { 2 } else { 3 }), entry);
    let range = |column: usize| {
        points.column(column).fold(f64::MIN, |a, b| a.max(*b))
            - points.column(column).fold(f64::MAX, |a, b| a.min(*b))
    };
    let distance = |a: ArrayView1<f64>, b: ArrayView1<f64>| match metric {
        Euclidean => (&a - &b).pow2().sum().sqrt(),
        Manhattan => (&a - &b).abs().sum(),
        Cosine => 1.0 - a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt(),
        Haversine => {
            let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
            let sum = haversine(a[0] - b[0])
                + a[0].to_radians().cos() * b[0].to_radians().cos() * haversine(a[1] - b[1]);
            2.0 * 6371.0088 * sum.sqrt().min(1.0).asin()
        }
        Gower => {
            let term = |c: usize| {
                if c == 0 || a[c] == b[c] {
                    f64::from(a[c] != b[c])
                } else {
                    (a[c] - b[c]).abs() / range(c)
                }
            };
            let terms = Vec::from_iter((0..3).filter(|&c| !(a[c] - b[c]).is_nan()).map(term));
            if terms.is_empty() {
                1.0
            } else {
                terms.iter().sum::<f64>() / terms.len() as f64
            }
        }
    };
    let distances = Array2::from_shape_fn((n, n), |(i, j)| {
        if i == j {
            0.0
        } else {
            distance(points.row(i.max(j)), points.row(i.min(j))).max(0.0)
        }
    });
    let costs = Array2::from_shape_fn((n, n), |(i, j)| weights[i] * distances[[i, j]]);
    if rng.random_bool(0.2) {
        options.weights = weights.to_vec();
        return (Data::Distances(distances), costs);
    }
    (options.metric, options.categories) = (metric, Vec::from_iter((metric == Gower).then_some(0)));
    (Data::WeightedPoints(points, weights.to_vec()), costs)
}

#[test]
fn small_cases_end_at_the_optimum_or_are_refuted() {
    let (mut infeasible, mut open) = ([0; 2], Vec::new());
    for seed in 0..900 {
        let (rng, side) = (
            &mut ChaCha8Rng::seed_from_u64(seed),
            usize::from(seed % 3 == 0),
        );
        let case = Case::new(
            [Objective::KMedoids, Objective::KMeans][side],
            rng.random_range(16 * side as u64..32),
            rng,
        );
        let solution = verified(case.data.view(), &case.problem(), &with_gap(1e-5));
        let Some(optimum) = case.optimum() else {
            assert!(
                solution.status == Status::Infeasible
                    && solution.details.clustering.unwrap().conflict.is_some(),
                "seed {seed}"
            );
            infeasible[side] += 1;
            continue;
        };
        let rounding = 1e-7 * optimum + 1e-8;
        assert!(case.answers().contains(&solution.groups), "seed {seed}");
        assert!(
            (case.value(&solution.groups) - solution.value).abs() <= rounding
                && solution.bound <= optimum + rounding,
            "seed {seed}"
        );
        open.extend((solution.status != Status::Optimal && case.can_be_closed()).then_some(seed));
    }
    assert!(infeasible.iter().all(|&count| count > 30), "{infeasible:?}");
    // Sizes beside loads or outliers, and the poles, can leave a gap.
    assert!(open.len() <= 4, "{open:?}");
}

/// A random tree whose prices are near the solver's own.
fn forged_tree(prices: &[f64], depth: usize, rng: &mut ChaCha8Rng) -> Vec<Step> {
    let (n, noise) = (prices.len() as u32, [0.0, 0.1, 1.0][rng.random_range(0..3)]);
    let prices = Vec::from_iter(
        prices
            .iter()
            .map(|price| price * (1.0 + noise * rng.random_range(-1.0..1.5))),
    );
    if depth == 0 {
        return vec![
            [Step::Trivial, MedoidStep::Prices(Packed(prices)).into()]
                [usize::from(rng.random_bool(0.8))]
            .clone(),
        ];
    }
    let [closed, opened] =
        [0.2, 0.05].map(|share| (0..n).filter(|_| rng.random_bool(share)).collect());
    let pair = rng
        .random_bool(0.8)
        .then(|| [rng.random_range(0..n), rng.random_range(0..n)]);
    let children = Vec::from_iter(
        (0..2 + usize::from(pair.is_some()))
            .flat_map(|child| forged_tree(&prices, (depth - 1) * child.min(1), rng)),
    );
    [
        vec![
            MedoidStep::Divide(
                Packed(prices.clone()),
                Division {
                    closed,
                    opened,
                    pair,
                },
            )
            .into(),
        ],
        children,
    ]
    .concat()
}

#[test]
fn no_forged_tree_proves_too_much() {
    let (mut accepted, mut sharp) = (0, 0);
    for seed in 0..300 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let case = Case::new(
            Objective::KMedoids,
            rng.random_range(0..32) & rng.random_range(0..32),
            rng,
        );
        let (input, problem) = (case.data.view(), case.problem());
        let steps = steps_of(
            &solve(input, &problem, &Settings::default())
                .unwrap()
                .certificate(input, None),
        );
        let (Step::Medoids(first), Some(optimum)) = (&steps[0], case.optimum()) else {
            continue;
        };
        let (instance, MedoidStep::Prices(prices) | MedoidStep::Divide(prices, _)) =
            (Instance::new(input, &problem).unwrap(), &**first);
        for attempt in 0..100 {
            let steps = forged_tree(&prices.0, attempt % 3, rng);
            if let Ok(score) = proved_score(&instance, steps.iter().map(Ok)) {
                assert!(
                    -score <= optimum * (1.0 + 1e-7) + 1e-8,
                    "seed {seed}: {steps:?}"
                );
                (accepted, sharp) = (
                    accepted + 1,
                    sharp + usize::from(steps.len() > 1 && -score > 0.99 * optimum),
                );
            }
        }
    }
    assert!(accepted > 8000 && sharp > 500, "{accepted}, {sharp}");
}

#[test]
fn prices_of_kmeans_hold_under_loads_and_under_sizes_beside_weights() {
    let mut above_free = 0;
    for seed in 0..80 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut case = Case::new(Objective::KMeans, [9, 16, 20, 24][seed as usize % 4], rng);
        let (Data::Points(points) | Data::WeightedPoints(points, _), Some(optimum)) =
            (&case.data, case.optimum())
        else {
            continue;
        };
        let instance = Instance::new(case.data.view(), &case.problem()).unwrap();
        let mut prices = Prices {
            mu: 1e-9,
            lambda: Packed(vec![0.0; points.nrows()]),
            turn: Packed(Array2::eye(points.ncols()).into_iter().collect()),
            boxes: 300,
        };
        // A forger climbs towards the greatest bound that the checker grants.
        let mut least = 0.0;
        for _ in 0..1500 {
            let (mut forged, reach) = (
                prices.clone(),
                optimum * 0.5_f64.powi(rng.random_range(2..8)),
            );
            for price in &mut forged.lambda.0 {
                *price += reach * rng.random_range(-0.5..1.0) * f64::from(rng.random_bool(0.4));
            }
            forged.mu += reach * rng.random_range(-0.5..2.0);
            if let Ok(score) = proved_score(&instance, [Ok(Step::Prices(forged.clone().into()))])
                && -score > least
            {
                (least, prices) = (-score, forged);
            }
        }
        assert!(least <= optimum * (1.0 + 1e-12), "seed {seed}");
        drop(instance);
        (
            case.options.min_size,
            case.options.max_size,
            case.options.min_load,
            case.options.capacity,
        ) = Default::default();
        above_free += usize::from(least > 1.001 * case.optimum().unwrap());
    }
    assert!(above_free > 5, "{above_free}");
}

#[test]
fn branching_closes_a_tight_instance_alike_on_any_number_of_threads() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (points, demands) = (
        Array2::from_shape_simple_fn((40, 2), || rng.random::<f64>()),
        Vec::from_iter((0..40).map(|_| f64::from(rng.random_range(1..20)))),
    );
    let capacity = Some((demands.iter().sum::<f64>() / 4.9).ceil());
    let (input, problem) = (
        Input::Points(points.view()),
        with_options(
            5,
            Objective::KMedoids,
            ClusterOptions {
                demands,
                capacity,
                ..Default::default()
            },
        ),
    );
    let [one, three] = [1, 3].map(|threads| {
        verified(
            input,
            &problem,
            &Settings {
                threads: Some(threads),
                ..Settings::default()
            },
        )
    });
    assert_eq!(
        (one.status, one.method, &one.groups, one.bound),
        (
            Status::Optimal,
            "branch and price",
            &three.groups,
            three.bound
        )
    );
}

#[test]
fn demands_that_cannot_be_met_name_their_reason() {
    let points = Array2::from_shape_fn((3, 1), |(i, _)| i as f64);
    let cases = [
        ([4.0, 1.0, 1.0], [0.0, 3.5], Conflict::Overloaded(vec![0])),
        ([2.0, 2.0, 2.0], [0.0, 2.5], Conflict::TooMuchDemand),
        ([2.0, 2.0, 2.0], [3.5, 9.0], Conflict::TooLittleDemand),
        (
            [2.0, 2.0, 2.0],
            [0.0, 3.0],
            Conflict::Unplaceable(vec![0, 1, 2]),
        ),
    ];
    for ((demands, [least, most], conflict), objective) in cases
        .iter()
        .flat_map(|case| [Objective::KMeans, Objective::KMedoids].map(|it| (case, it)))
    {
        let options = ClusterOptions {
            demands: demands.to_vec(),
            min_load: Some(*least),
            capacity: Some(*most),
            ..Default::default()
        };
        let solution = verified(
            Input::Points(points.view()),
            &with_options(2, objective, options),
            &Settings::default(),
        );
        assert_eq!(
            solution.details.clustering.unwrap().conflict.as_ref(),
            Some(conflict)
        );
    }
    // Neither tenths nor thirds pass a capacity by their rounding.
    for (demand, capacity) in [(0.1, 0.3), (1.0 / 3.0, 1.0)] {
        let options = ClusterOptions {
            demands: vec![demand; 3],
            capacity: Some(capacity),
            ..Default::default()
        };
        let solution = verified(
            Input::Points(points.view()),
            &with_options(1, Objective::KMedoids, options),
            &Settings::default(),
        );
        assert_eq!((solution.status, solution.value), (Status::Optimal, 2.0));
    }
}
