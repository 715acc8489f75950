//! Claims of stability, rivals, and the cost of constraints, against every clustering.

use planted_certify::check::kernel::ClusterNode;
use planted_certify::check::{NearlyBest, Packed, Prices, TiltedBound};
use planted_solve::model::Instance;
use planted_solve::model::ndarray::Array2;
use planted_solve::{
    ClusterOptions, Groups, Input, Objective, Settings, constraint_cost, solve, stability, verify,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::{forged_claims, moved};
use crate::constrained::Case;
use crate::enumerate::sign;
use crate::problem;

fn case(seed: u64, rng: &mut ChaCha8Rng) -> Case {
    use Objective::{KMeans, KMedoids, MeanWeight, NormalizedCut, RatioCut};
    let objective = [
        KMeans,
        KMeans,
        KMedoids,
        MeanWeight,
        NormalizedCut,
        RatioCut,
    ][seed as usize % 6];
    Case::new(
        objective,
        rng.random_range(0..32) & rng.random_range(0..32),
        rng,
    )
}

/// The most items that an answer within `slack` of `groups` moves.
fn furthest(case: &Case, all: &[Groups], groups: &Groups, slack: f64) -> u64 {
    let value = case.value(groups);
    let is_within =
        |other: &&Groups| sign(case.objective) * (value - case.value(other)) <= slack * value.abs();
    all.iter()
        .filter(is_within)
        .map(|other| moved(groups, other))
        .max()
        .unwrap()
}

#[test]
fn no_claim_is_false_and_every_rival_is_within_its_slack() {
    let (mut claims, mut exact, mut forged, settings) = (0, 0, 0, Settings::default());
    for seed in 0..250 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (case, slack) = (
            case(seed, rng),
            [0.0, 0.02, 0.1, 0.3][rng.random_range(0..4)],
        );
        let (input, all) = (case.data.view(), case.answers());
        let mut certificate = solve(input, &case.problem(), &settings)
            .unwrap()
            .certificate(input, None);
        if all.is_empty() {
            continue;
        }
        let (found, groups) = (
            stability(input, &certificate, slack, &settings).unwrap(),
            certificate.groups.clone(),
        );
        if let Some(rival) = &found.rival {
            let (own, theirs) = (case.value(&groups), case.value(&rival.groups));
            assert!(
                sign(case.objective) * (own - theirs) <= slack * own.abs() + 1e-12,
                "seed {seed}"
            );
            assert!(
                all.contains(&rival.groups) && rival.count == moved(&groups, &rival.groups),
                "seed {seed}"
            );
        }
        certificate.proof = found.after(certificate.proof);
        let verified = verify(input, &certificate).unwrap().stability;
        assert_eq!(
            verified.map(|it| it.0.at_most),
            found.at_most,
            "seed {seed}"
        );
        let Some(at_most) = found.at_most else {
            continue;
        };
        let truth = furthest(&case, &all, &groups, slack);
        assert!(truth <= at_most, "seed {seed}");
        (claims, exact) = (claims + 1, exact + usize::from(truth == at_most));
        for (slack, at_most) in forged_claims(input, &certificate) {
            assert!(
                furthest(&case, &all, &groups, slack) <= at_most,
                "seed {seed}"
            );
            forged += 1;
        }
    }
    assert!(
        claims > 80 && 2 * exact > claims && forged > 200,
        "{claims}, {exact}, {forged}"
    );
}

/// The least that prices of some `lambda` can prove about score + θD.
fn tilted_prices(
    root: &ClusterNode,
    columns: usize,
    lambda: Vec<f64>,
    tilt: (&[Vec<usize>], f64),
) -> Option<f64> {
    let turn = Packed(Array2::<f64>::eye(columns).into_iter().collect());
    let mut prices = Prices {
        mu: 0.0,
        lambda: Packed(lambda),
        turn,
        boxes: 2000,
    };
    let (mut least, mut range) = (None, [0.0_f64, 64.0]);
    for _ in 0..12 {
        prices.mu = range[0].midpoint(range[1]);
        let bound = root.prices_with_tilt(&prices, tilt, &|_| false).ok();
        (range[usize::from(bound.is_some())], least) = (prices.mu, bound.or(least));
    }
    least
}

#[test]
fn the_best_bound_on_a_tilted_problem_gives_a_true_count_about_any_answer() {
    let mut counts = [0; 2];
    for seed in 0..400 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let case = case(seed, rng);
        let (instance, mut all) = (
            Instance::new(case.data.view(), &case.problem()).unwrap(),
            case.answers(),
        );
        let Instance::Clustering(posed) = &instance else {
            continue;
        };
        all.sort_by_cached_key(|groups| (-1e9 * sign(case.objective) * case.value(groups)) as i64);
        let Some(groups) = all[..all.len().min(3)].choose(rng) else {
            continue;
        };
        let nearly_best = NearlyBest::new(&instance, groups, posed.value(groups).unwrap()).unwrap();
        let theta = (0.01 + case.value(groups).abs()) * 0.5_f64.powi(rng.random_range(0..7));
        let tilted = posed.tilted(groups, theta).unwrap();
        let scores = all
            .iter()
            .map(|other| tilted.value(other).unwrap().enclosure().high());
        let by_form =
            TiltedBound::of_form(&tilted, (groups, theta), scores.fold(f64::MIN, f64::max));
        let (root, level) = (ClusterNode::root(posed), rng.random_range(0.0..4.0));
        let lambda = Vec::from_iter((0..root.order()).map(|_| level * rng.random_range(0.8..1.2)));
        let by_prices = posed
            .points()
            .and_then(|it| tilted_prices(&root, it.dimension()?, lambda, (groups, theta)));
        let bounds = [
            Some(by_form),
            by_prices.map(|bound| TiltedBound::new(theta, bound)),
        ];
        for (bound, counted) in bounds.into_iter().zip(&mut counts) {
            for slack in [0.0, 0.03, 0.1, 0.3, 0.9] {
                if let Some(count) = bound.and_then(|bound| nearly_best.count(slack, bound)) {
                    assert!(furthest(&case, &all, groups, slack) <= count, "seed {seed}");
                    *counted += 1;
                }
            }
        }
    }
    assert!(counts[0] > 400 && counts[1] > 40, "{counts:?}");
}

#[test]
fn blobs_are_proved_stable_by_prices_and_a_cloud_has_a_far_rival() {
    let (rng, settings) = (&mut ChaCha8Rng::seed_from_u64(0), Settings::default());
    let noise = Array2::from_shape_simple_fn((3000, 2), || {
        (0..12).map(|_| rng.random::<f64>() - 0.5).sum::<f64>()
    });
    let blobs = &noise
        + Array2::from_shape_fn((3000, 2), |(i, axis)| if i % 3 == axis { 7.0 } else { 0.0 });
    let [blobs, cloud] = [(blobs, false), (noise, true)].map(|(points, guess_only)| {
        let input = Input::Points(points.view());
        let mut certificate = solve(input, &problem(3, Objective::KMeans), &settings)
            .unwrap()
            .certificate(input, None);
        let found = stability(
            input,
            &certificate,
            0.03,
            &Settings {
                guess_only,
                ..settings.clone()
            },
        )
        .unwrap();
        certificate.proof = found.after(certificate.proof);
        assert_eq!(
            verify(input, &certificate)
                .unwrap()
                .stability
                .map(|it| it.0.at_most),
            found.at_most
        );
        found
    });
    assert!(
        blobs.is_stable && blobs.at_most < Some(90),
        "{:?}",
        blobs.at_most
    );
    assert!(!cloud.is_stable && cloud.rival.unwrap().count > 750);
}

#[test]
fn the_cost_of_constraints_holds_the_difference_of_the_optima() {
    let (mut costly, settings) = (0, Settings::default());
    for seed in 0..150 {
        let mut case = case(seed, &mut ChaCha8Rng::seed_from_u64(seed));
        let (problem, Some(with)) = (case.problem(), case.optimum()) else {
            continue;
        };
        let can_be_closed = case.can_be_closed();
        case.options = ClusterOptions {
            min_size: None,
            max_size: None,
            min_load: None,
            capacity: None,
            together: Vec::new(),
            apart: Vec::new(),
            ..case.options
        };
        let (input, cost) = (case.data.view(), (with - case.optimum().unwrap()).abs());
        let solution = solve(input, &problem, &settings).unwrap();
        let Ok(found) = constraint_cost(
            input,
            &solution.problem,
            [solution.value, solution.bound],
            &settings,
        ) else {
            assert_eq!(problem, case.problem());
            continue;
        };
        let [least, most] = found.range;
        assert!(
            least <= cost + 1e-12
                && cost <= most + 1e-12
                && (most - least <= 0.05 * with.abs() + 1e-9 || !can_be_closed),
            "seed {seed}"
        );
        costly += usize::from(least > 0.0);
    }
    assert!(costly > 10, "{costly}");
}
