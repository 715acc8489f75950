//! Altered certificates: whatever the checker still accepts must still be true.

use planted_certify::check::kernel::ClusterNode;
use planted_certify::check::{Cut, Eta, Packed, Spectral};
use planted_certify::{Certificate, Rejection, Step};
use planted_solve::model::Instance;
use planted_solve::model::ndarray::{Array2, Axis, array};
use planted_solve::{Input, Objective, verify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::steps_of;
use crate::enumerate::{answers, optimum, sign, value};
use crate::small::symmetric;
use crate::{objective_of, problem, verified, with_gap};

fn alter_number(rng: &mut ChaCha8Rng, number: &mut f64) {
    let size = 10_f64.powi(rng.random_range(-9..1));
    *number = [
        -*number,
        0.0,
        *number - size,
        *number + size,
        *number * (1.0 - size),
        f64::NAN,
        f64::NEG_INFINITY,
        -1e308,
    ][rng.random_range(0..8)];
}

fn alter_leaf(rng: &mut ChaCha8Rng, leaf: &mut Spectral, n: usize) {
    let mut numbers = match (rng.random_range(0..7), &mut leaf.eta) {
        (0, _) => vec![&mut leaf.mu],
        (1, _) => leaf.lambda.0.iter_mut().collect(),
        (2, _) => leaf.factor.0.iter_mut().collect(),
        (3, _) => leaf.cuts.iter_mut().map(|(_, y)| y).collect(),
        (4, Eta::Entries { values: table, .. } | Eta::Blocks { table, .. }) => {
            table.0.iter_mut().collect()
        }
        (5, _) => {
            let items = (0..rng.random_range(2..6)).map(|_| rng.random_range(0..=n as u32));
            return leaf.cuts.push((Cut::Clique(items.collect()), 1e-3));
        }
        _ => return leaf.factor = Packed(vec![0.0; rng.random_range(0..2 * n)]),
    };
    if !numbers.is_empty() {
        let place = rng.random_range(0..numbers.len());
        alter_number(rng, numbers[place]);
    }
}

#[test]
fn no_alteration_proves_a_false_claim() {
    let (mut accepted, mut rejected) = (0, 0);
    for seed in 0..18 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let objective = objective_of(seed);
        let (n, k) = (7, rng.random_range(2..=3));
        let mut original = symmetric(&Array2::from_shape_simple_fn((n, n), || {
            rng.random_range(0.3..1.0)
        }));
        original.diag_mut().fill(0.0);
        let is_kmeans = objective == Objective::KMeans;
        fn input(matrix: &Array2<f64>, is_kmeans: bool) -> Input<'_> {
            if is_kmeans {
                Input::Distances(matrix.view())
            } else {
                Input::Similarity(matrix.view())
            }
        }
        let honest = verified(
            input(&original, is_kmeans),
            &problem(k, objective),
            &with_gap(1e-6),
        )
        .certificate(input(&original, is_kmeans), None);
        let others = answers(n, k, objective == Objective::MeanWeight);
        for _ in 0..150 {
            let (mut forged, mut matrix) = (honest.clone(), original.clone());
            // A claim that any proof meets, so that the checker's own bound is what is tested.
            forged.bound = sign(objective) * f64::MAX;
            let mut steps = steps_of(&forged);
            let place = rng.random_range(0..steps.len());
            match (rng.random_range(0..8), &mut steps[place]) {
                (0, _) => forged.groups = others[rng.random_range(0..others.len())].clone(),
                (1, _) => drop(steps.remove(place)),
                (2, _) => {
                    matrix[[rng.random_range(1..n), 0]] *= rng.random_range(0.0..3.0);
                    matrix = symmetric(&matrix);
                    forged.statement.digest = input(&matrix, is_kmeans).digest();
                }
                (_, Step::Spectral(leaf)) => alter_leaf(rng, leaf, n),
                (_, step) => *step = Step::Link(rng.random_range(0..8), rng.random_range(0..8)),
            }
            forged.proof = steps.into();
            let Ok(verdict) = verify(input(&matrix, is_kmeans), &forged) else {
                rejected += 1;
                continue;
            };
            accepted += 1;
            let scores = if is_kmeans { &matrix * &matrix } else { matrix };
            assert!((verdict.value - value(&scores, objective, &forged.groups)).abs() < 1e-12);
            assert!(
                sign(objective) * (verdict.bound - optimum(&scores, objective, k)) >= -1e-14,
                "{forged:?}"
            );
        }
    }
    assert!(
        accepted > 300 && rejected > 300,
        "{accepted} accepted, {rejected} rejected"
    );
}

/// Mean weight on diag(1, 0) with k = 1, whose optimum is 1, with one spectral step.
fn check_on_diagonal(leaf: Spectral, claimed: f64) -> Result<f64, Rejection> {
    let matrix = array![[1.0, 0.0], [0.0, 0.0]];
    let input = Input::Similarity(matrix.view());
    let honest = verified(input, &problem(1, Objective::MeanWeight), &with_gap(1e-6))
        .certificate(input, None);
    let forged = Certificate {
        bound: claimed,
        proof: vec![Step::Spectral(leaf.into())].into(),
        ..honest
    };
    verify(input, &forged).map(|verdict| verdict.bound)
}

#[test]
fn what_only_holds_with_nothing_left_out_is_refused_for_mean_weight() {
    let plain = |mu| Spectral {
        mu,
        ..Spectral::default()
    };
    assert_eq!(check_on_diagonal(plain(1.001), 2.0).unwrap(), 1.001);
    assert!(matches!(
        check_on_diagonal(plain(1.001), 1.0),
        Err(Rejection::Overclaimed { .. })
    ));
    assert!(matches!(
        check_on_diagonal(plain(1.0_f64.next_down()), 2.0),
        Err(Rejection::NotDefinite)
    ));
    // Each of these has a positive definite slack, and would prove a bound near ½.
    let free_lambda = Spectral {
        lambda: Packed(vec![-2.125, -2.625]),
        ..plain(10.001)
    };
    assert!(matches!(
        check_on_diagonal(free_lambda, 2.0),
        Err(Rejection::Invalid(_))
    ));
    let clique_cut = Spectral {
        cuts: vec![(Cut::Clique([0, 1].into()), 100.0)],
        ..plain(50.6)
    };
    assert!(matches!(
        check_on_diagonal(clique_cut, 2.0),
        Err(Rejection::Invalid(_))
    ));
}

#[test]
fn a_certificate_is_bound_to_its_input_version_and_objective() {
    let (points, other) = (
        array![[0.0], [1.0], [5.0], [7.0]],
        array![[0.0], [1.0], [5.0], [8.0]],
    );
    let input = Input::Points(points.view());
    let honest =
        verified(input, &problem(2, Objective::KMeans), &with_gap(1e-6)).certificate(input, None);
    assert!(matches!(
        verify(Input::Points(other.view()), &honest),
        Err(Rejection::OtherInput)
    ));
    assert!(matches!(
        Certificate::from_slice(br#"{"version": 99, "new": 1}"#),
        Err(Rejection::Version(99))
    ));
    let partial = Certificate {
        groups: vec![vec![0], vec![2]],
        ..honest
    };
    assert!(matches!(verify(input, &partial), Err(Rejection::Answer(_))));

    let mut split = verified(input, &problem(1, Objective::MeanWeight), &with_gap(1e-6))
        .certificate(input, None);
    split.proof = vec![Step::Split([0, 1, 2, 3].into())].into();
    assert!(matches!(verify(input, &split), Err(Rejection::Invalid(_))));
}

#[test]
fn a_split_never_exceeds_the_optimum() {
    let mut positive = 0;
    for seed in 0..40 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let points = crate::small::awkward(rng, (9, 2));
        let Instance::Clustering(clustering) =
            Instance::new(Input::Points(points.view()), &problem(2, Objective::KMeans)).unwrap()
        else {
            unreachable!()
        };
        let (root, parts): (_, Box<[u32]>) = (
            ClusterNode::root(&clustering),
            (0..9).map(|_| rng.random_range(0..3)).collect(),
        );
        let prove = |part: &ClusterNode| {
            let form = part.form().unwrap();
            let mut relaxed = planted_relax::Relaxed::new(&form, planted_relax::clustering(&form));
            relaxed.solver.run(1e-8, 200, || false).unwrap();
            Step::Spectral(relaxed.multipliers().unwrap().into())
        };
        let leaves = root.split(&parts).unwrap().iter().map(prove).collect();
        let bound = -root
            .check(&[vec![Step::Split(parts)], leaves].concat())
            .unwrap();
        assert!(
            bound
                <= optimum(
                    &crate::enumerate::squared_distances(&points),
                    Objective::KMeans,
                    2
                )
        );
        positive += usize::from(bound > 0.0);
    }
    assert!(positive > 30);
}

#[test]
fn every_cut_holds_for_every_answer_and_is_tight_for_one() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let matrix = symmetric(&Array2::from_shape_simple_fn((6, 6), || {
        rng.random::<f64>().powi(3)
    }));
    let posed = Instance::new(
        Input::Similarity(matrix.view()),
        &problem(2, Objective::NormalizedCut),
    );
    let Instance::Clustering(clustering) = posed.unwrap() else {
        unreachable!()
    };
    let form = ClusterNode::root(&clustering).form().unwrap();
    let masses = matrix.sum_axis(Axis(1));
    // The least slack of a pair, a triangle and a clique cut.
    let mut slacks = [f64::INFINITY; 3];
    for groups in answers(6, 2, false) {
        let y = |i: usize, j: usize| {
            let shared = groups
                .iter()
                .find(|group| group.contains(&i) && group.contains(&j));
            shared.map_or(0.0, |group| {
                1.0 / group.iter().map(|&item| masses[item]).sum::<f64>()
            })
        };
        for [i, j, h] in (0..216)
            .map(|n| [n / 36, n / 6 % 6, n % 6])
            .filter(|[i, j, h]| i != j && j != h && i != h)
        {
            let cuts = [
                (Cut::Pair([i, j]), 0.0),
                (Cut::Triangle([i, j, h]), 0.0),
                (Cut::Clique([i, j, h].into()), form.clique_cut_limit()),
            ];
            for (least, (cut, mut slack)) in slacks.iter_mut().zip(cuts) {
                form.for_each_term(&cut, |i, j, a| slack -= a * y(i, j));
                *least = least.min(slack);
            }
        }
    }
    assert!(
        slacks.iter().all(|slack| (0.0..1e-12).contains(slack)),
        "{slacks:?}"
    );
}
