//! Arbitrary steps under constraints, each as strong as the checker will take: none proves too much.

use planted_certify::Step;
use planted_certify::check::kernel::ClusterNode;
use planted_certify::check::{Cut, Eigenvalues, Packed, Prices, Spectral, proved_score};
use planted_certify::multipliers::complete;
use planted_linalg::SymmetricEigen;
use planted_solve::model::{Clustering, Instance};
use planted_solve::{Objective, Settings, verify};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::steps_of;
use crate::constrained::{Case, OBJECTIVES};
use crate::enumerate::sign;
use crate::verified;

/// Has `forge` make steps for many cases, and checks the bound of each that is accepted. Returns
/// how many were, and how many of those came within a tenth of the optimum.
fn judge(
    objectives: &[Objective],
    forge: impl Fn(&Case, &Clustering, &mut ChaCha8Rng) -> Vec<Step>,
) -> [usize; 2] {
    let mut counts = [0; 2];
    for seed in 0..320 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let case = Case::new(objectives[seed as usize / 16 % objectives.len()], seed, rng);
        let Ok(Instance::Clustering(clustering)) = Instance::new(case.data.view(), &case.problem())
        else {
            panic!("seed {seed} is no clustering");
        };
        let optimum = case.optimum();
        for step in forge(&case, &clustering, rng) {
            let Ok(score) = ClusterNode::root(&clustering).check(std::slice::from_ref(&step))
            else {
                continue;
            };
            counts[0] += 1;
            if let Some(best) = optimum {
                let room = sign(case.objective) * (clustering.bound_from_score(score) - best);
                assert!(score.is_finite() && room >= -1e-12, "seed {seed}: {step:?}");
                counts[1] += usize::from(room < 0.1 * best.abs());
            }
        }
    }
    counts
}

/// The step of the least number in `range` that the checker takes.
fn strongest(node: &ClusterNode, mut range: [f64; 2], step: impl Fn(f64) -> Step) -> Step {
    for _ in 0..18 {
        let middle = range[0].midpoint(range[1]);
        range[usize::from(node.check(&[step(middle)]).is_ok())] = middle;
    }
    step(range[1])
}

#[test]
fn no_prices_prove_too_much() {
    let [accepted, close] = judge(&[Objective::KMeans], |case, clustering, rng| {
        let (root, Some(points)) = (ClusterNode::root(clustering), clustering.points()) else {
            return Vec::new();
        };
        let solution = verified(case.data.view(), &case.problem(), &Settings::default());
        let columns = points.dimension().unwrap();
        let honest = match &steps_of(&solution.certificate(case.data.view(), None))[..] {
            [Step::Prices(prices)] => prices.lambda.0.clone(),
            _ => vec![1.0; root.order()],
        };
        let forged = |noise: f64| {
            let lambda = Vec::from_iter(
                honest
                    .iter()
                    .map(|price| price + rng.random_range(-noise..noise)),
            );
            strongest(&root, [-60.0, 200.0], |mu| {
                Step::Prices(Box::new(Prices {
                    mu,
                    lambda: Packed(lambda.clone()),
                    turn: Packed(
                        (0..columns * columns)
                            .map(|place| f64::from(place % 3 == 0) * 0.999_999)
                            .collect(),
                    ),
                    boxes: 3000,
                }))
            })
        };
        [0.01, 0.5, 3.0].map(forged).into()
    });
    assert!(
        accepted > 700 && close > 40,
        "{accepted} accepted, {close} close"
    );
}

#[test]
fn no_multipliers_prove_too_much() {
    let [accepted, close] = judge(&OBJECTIVES, |case, clustering, rng| {
        let form = ClusterNode::root(clustering).form().unwrap();
        let solution = verified(case.data.view(), &case.problem(), &Settings::default());
        let honest = match &steps_of(&solution.certificate(case.data.view(), None))[..] {
            [Step::Spectral(multipliers)] => (**multipliers).clone(),
            _ => Spectral::default(),
        };
        let forged = |noise: f64| {
            let mut multipliers = honest.clone();
            multipliers.lambda.0.resize(form.order(), 0.0);
            multipliers
                .lambda
                .0
                .iter_mut()
                .for_each(|lambda| *lambda += rng.random_range(-noise..noise));
            for item in (0..form.order() as u32).filter(|item| item % 2 == 0) {
                let cut = if rng.random() {
                    Cut::LeastSize(item)
                } else {
                    Cut::GreatestSize(item)
                };
                multipliers.cuts.push((cut, rng.random_range(0.0..noise)));
            }
            complete(&form, multipliers, &mut SymmetricEigen::default())
        };
        let forged = [1e-4, 1e-2, 0.1, 2.0].into_iter().filter_map(forged);
        forged
            .map(|multipliers| Step::Spectral(multipliers.into()))
            .collect()
    });
    assert!(
        accepted > 1000 && close > 250,
        "{accepted} accepted, {close} close"
    );
}

#[test]
fn only_what_has_no_answer_is_unplaceable() {
    let [accepted, _] = judge(&OBJECTIVES, |case, clustering, rng| {
        let root = ClusterNode::root(clustering);
        let mut items = Vec::from_iter(0..root.order() as u32);
        items.shuffle(rng);
        let step = |length: usize| Step::Unplaceable(items[..length].into());
        assert_eq!(
            root.check(&[step(items.len())]).is_ok(),
            case.optimum().is_none()
        );
        assert!(root.check(&[Step::Unplaceable([0, 0].into())]).is_err());
        (0..=items.len()).map(step).collect()
    });
    assert!(accepted > 200, "{accepted} accepted");
}

#[test]
fn no_enumeration_proves_too_much() {
    let [accepted, close] = judge(&[Objective::KMeans], |case, clustering, rng| {
        let root = ClusterNode::root(clustering);
        let mut items = Vec::from_iter(0..root.order() as u32);
        items.shuffle(rng);
        let step = |length: usize, least: f64| Step::Enumerate(items[..length].into(), least);
        if let (Some(optimum @ 1e-9..), Some(_)) = (case.optimum(), clustering.points()) {
            let holds = |share: f64| root.check(&[step(items.len(), share * optimum)]).is_ok();
            assert!(holds(1.0 - 1e-9) && !holds(1.0 + 1e-9));
        }
        for malformed in [
            step(2, f64::NAN),
            step(2, -1.0),
            Step::Enumerate([0, 0].into(), 1e-9),
        ] {
            assert!(root.check(&[malformed]).is_err());
        }
        let forged = |length| strongest(&root, [-200.0, -1e-6], |score| step(length, -score));
        (0..=items.len()).map(forged).collect()
    });
    assert!(
        accepted > 700 && close > 200,
        "{accepted} accepted, {close} close"
    );
}

#[test]
fn no_points_that_are_called_alone_prove_too_much() {
    let mut accepted = 0;
    for seed in 0..400 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut case = Case::new(Objective::KMeans, 0, rng);
        (case.k, case.options.outliers) = (rng.random_range(1..4), rng.random_range(0..3));
        let instance = Instance::new(case.data.view(), &case.problem()).unwrap();
        let (Instance::Clustering(clustering), Some(optimum)) = (&instance, case.optimum()) else {
            continue;
        };
        let rows = Vec::from_iter((0..clustering.items()).filter(|_| rng.random_bool(0.2)));
        let Some(rest) = clustering.without(&rows) else {
            continue;
        };
        let (root, items) = (ClusterNode::root(&rest), 0..rest.items() as u32);
        let step = |score: f64| Step::Enumerate(items.clone().collect(), -score);
        let alone = Step::Alone(rows.iter().map(|&row| row as u32).collect());
        let steps = [alone, strongest(&root, [-200.0, -1e-6], step)];
        if let Ok(score) = proved_score(&instance, steps.map(Ok)) {
            assert!(-score <= optimum * (1.0 + 1e-12), "seed {seed}");
            accepted += 1;
        }
    }
    assert!(accepted > 50, "{accepted}");
}

#[test]
fn no_ceilings_on_eigenvalues_prove_too_much() {
    let [accepted, close] = judge(&OBJECTIVES[2..], |case, clustering, rng| {
        let mut order = Vec::from_iter(0..clustering.items() as u32);
        order.shuffle(rng);
        let (root, room) = (
            ClusterNode::root(clustering),
            [1e-9, 1e-3, -0.5][rng.random_range(0..3)],
        );
        let step = |ceilings: &[f64]| {
            let (ceilings, order) = (Packed(ceilings.to_vec()), order.clone().into());
            Step::Eigenvalues(Box::new(Eigenvalues {
                ceilings,
                order,
                room,
            }))
        };
        let mut ceilings = vec![30.1; case.k];
        for rank in 0..case.k {
            let with = |ceiling: f64| {
                step(&[&ceilings[..rank], &[ceiling], &ceilings[rank + 1..]].concat())
            };
            if let Step::Eigenvalues(found) = strongest(&root, [-30.0, 30.1], with) {
                ceilings = found.ceilings.0;
            }
        }
        vec![step(&ceilings), step(&ceilings[1..]), Step::Components]
    });
    assert!(
        accepted > 380 && close > 10,
        "{accepted} accepted, {close} close"
    );
}

#[test]
fn a_certificate_without_an_answer_must_prove_that_there_is_none() {
    let case = Case::new(Objective::KMeans, 0, &mut ChaCha8Rng::seed_from_u64(1));
    let input = case.data.view();
    let mut forged =
        verified(input, &case.problem(), &Settings::default()).certificate(input, None);
    forged.groups.clear();
    assert!(verify(input, &forged).is_err());
}
