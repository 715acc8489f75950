use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use ndarray::Array2;
use planted_linalg::Svd;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

fn solve(
    constraints: &Constraints,
    settings: &Settings,
) -> Result<(Status, Iterate), NuclearError> {
    minimize(constraints, settings, |_| ControlFlow::Continue(()))
}

fn noise(shape: (usize, usize), random: &mut ChaCha8Rng) -> Array2<f64> {
    Array2::from_shape_simple_fn(shape, || random.random_range(-1.0..1.0))
}

fn measure(constraints: &mut Constraints, probe: &Array2<f64>, hidden: &Array2<f64>) {
    constraints.equate(
        probe.indexed_iter().map(|((i, j), &value)| (i, j, value)),
        (probe * hidden).sum(),
    );
}

#[test]
fn random_measurements_recover_a_low_rank_matrix_at_any_scale() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (shape, scale) in [((12, 18), 1.0), ((18, 12), 1e200), ((15, 15), 1e-200)] {
        let hidden = noise((shape.0, 2), &mut random).dot(&noise((2, shape.1), &mut random));
        let mut constraints = Constraints::new(shape.0, shape.1);
        (0..150).for_each(|_| {
            measure(
                &mut constraints,
                &noise(shape, &mut random),
                &(&hidden * scale),
            )
        });
        let (status, last) = solve(&constraints, &Settings::default()).unwrap();
        assert_eq!((status, last.rank), (Status::Converged, 2));
        assert!(
            (last.x / scale - hidden)
                .iter()
                .all(|error| error.abs() < 1e-5)
        );
    }
}

#[test]
fn the_duality_gap_closes_with_fixed_entries_and_dependent_equations() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let hidden = noise((9, 14), &mut random);
    let mut constraints = Constraints::new(9, 14);
    (0..14).for_each(|j| constraints.fix(j % 9, j, hidden[[j % 9, j]]));
    let mut probes: Vec<_> = (0..30).map(|_| noise((9, 14), &mut random)).collect();
    probes.push(&probes[0] - &probes[1]);
    probes
        .iter()
        .for_each(|probe| measure(&mut constraints, probe, &hidden));
    let (status, Iterate { x, z, .. }) = solve(&constraints, &Settings::default()).unwrap();
    assert_eq!(status, Status::Converged);
    assert!(
        probes
            .iter()
            .all(|probe| (probe * (&x - &hidden)).sum().abs() < 1e-10)
    );
    assert!((0..14).all(|j| x[[j % 9, j]] == hidden[[j % 9, j]]));
    let mut svd = Svd::default();
    let primal: f64 = svd.values(x.view()).unwrap().iter().sum();
    // The bound is taken at another feasible point, which gives the same only if Z is in the range of 𝒜ᵀ.
    let dual = (&z * &hidden).sum() / svd.values(z.view()).unwrap()[0];
    assert!(
        dual <= primal && primal - dual < 1e-5 * primal,
        "{primal} {dual}"
    );
}

#[test]
fn every_limit_ends_the_run() {
    let mut constraints = Constraints::new(3, 3);
    [(0, 0), (0, 1), (1, 0), (2, 2)]
        .into_iter()
        .for_each(|(i, j)| constraints.fix(i, j, 1.0 + i as f64));
    let status = |settings| solve(&constraints, &settings).unwrap().0;
    assert_eq!(
        status(Settings {
            max_iterations: 1,
            ..Settings::default()
        }),
        Status::IterationLimit
    );
    assert_eq!(
        status(Settings {
            time_limit: Some(Duration::ZERO),
            ..Settings::default()
        }),
        Status::TimeLimit
    );
    assert_eq!(
        status(Settings {
            cancel: Some(Arc::new(true.into())),
            ..Settings::default()
        }),
        Status::Cancelled
    );
    let (status, last) = minimize(&constraints, &Settings::default(), |_| {
        ControlFlow::Break(())
    })
    .unwrap();
    assert_eq!((status, last.iterations), (Status::Cancelled, 1));
}

#[test]
fn bad_constraints_are_refused_and_empty_ones_give_zero() {
    let outcome = |build: fn(&mut Constraints)| {
        let mut constraints = Constraints::new(2, 2);
        constraints.fix(0, 0, 0.0);
        build(&mut constraints);
        solve(&constraints, &Settings::default()).map(|(status, last)| (status, last.x.sum()))
    };
    assert_eq!(outcome(|_| ()), Ok((Status::Converged, 0.0)));
    assert_eq!(
        outcome(|c| c.fix(2, 0, 1.0)),
        Err(NuclearError::BadEntry { row: 2, column: 0 })
    );
    assert_eq!(
        outcome(|c| c.fix(1, 0, f64::NAN)),
        Err(NuclearError::BadEntry { row: 1, column: 0 })
    );
    assert_eq!(outcome(|c| c.fix(0, 0, 1.0)), Err(NuclearError::Infeasible));
    assert_eq!(
        outcome(|c| c.equate([(0, 0, 1.0)], 1.0)),
        Err(NuclearError::Infeasible)
    );
    assert_eq!(
        outcome(|c| c.equate([(1, 1, 1.0)], f64::NAN)),
        Err(NuclearError::Infeasible)
    );
    assert_eq!(
        outcome(|c| (1..3).for_each(|b| c.equate([(1, 1, 1.0)], b.into()))),
        Err(NuclearError::Infeasible)
    );
    let huge = solve(&Constraints::new(usize::MAX, 2), &Settings::default());
    assert!(matches!(huge, Err(NuclearError::TooLarge { .. })));
    assert_eq!(
        solve(&Constraints::new(0, 3), &Settings::default())
            .unwrap()
            .0,
        Status::Converged
    );
}

fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn low_rank(shape: (usize, usize), rank: usize, random: &mut ChaCha8Rng) -> Array2<f64> {
    noise((shape.0, rank), random).dot(&noise((rank, shape.1), random))
}

fn error(found: &Array2<f64>, hidden: &Array2<f64>) -> f64 {
    ((found - hidden).pow2().sum() / hidden.pow2().sum()).sqrt()
}

fn nuclear_norm(matrix: &Array2<f64>) -> f64 {
    Svd::default().values(matrix.view()).unwrap().iter().sum()
}

/// The bound is below the objective of a `feasible` point, and close to the value.
fn assert_closed(figures: &Figures, feasible: f64) {
    assert_eq!(figures.status, Status::Converged);
    assert!(
        figures.bound <= feasible * (1.0 + 1e-9) && figures.gap() < 1e-3,
        "{figures:?} and {feasible}"
    );
}

#[test]
fn a_sparse_vector_is_recovered_with_and_without_noise() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let a = noise((60, 150), &mut random);
    let hidden = ndarray::Array1::from_shape_fn(150, |i| {
        if i % 19 == 0 {
            1.0 - i as f64 / 50.0
        } else {
            0.0
        }
    });
    for (deviation, accuracy) in [(0.0, 1e-5), (0.01, 0.05)] {
        let b = a.dot(&hidden) + noise((1, 60), &mut random).row(0).mapv(|it| it * deviation);
        let (figures, x) = sparse_recovery(
            Matrix::Dense(a.view()),
            &b.to_vec(),
            deviation,
            &Settings::default(),
            go_on,
        )
        .unwrap();
        assert_closed(&figures, hidden.abs().sum());
        assert!((&x - &hidden).iter().all(|error| error.abs() < accuracy));
        assert!((a.dot(&x) - b).pow2().mean().unwrap().sqrt() < deviation + 1e-5);
    }
    let twice = ndarray::array![[1.0, 2.0], [1.0, 2.0]];
    let outcome = sparse_recovery(
        Matrix::Dense(twice.view()),
        &[1.0, 2.0],
        0.0,
        &Settings::default(),
        go_on,
    );
    assert!(matches!(outcome, Err(NuclearError::Infeasible)));
}

#[test]
fn gross_errors_are_split_off_with_and_without_missing_entries() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for (shape, missing) in [((70, 50), 0.0), ((60, 80), 0.15)] {
        let hidden = low_rank(shape, 2, &mut random);
        let errors = noise(shape, &mut random).mapv(|it| {
            if random.random_bool(0.05) {
                20.0 * it
            } else {
                0.0
            }
        });
        let seen = (&hidden + &errors).mapv(|it| {
            if random.random_bool(missing) {
                f64::NAN
            } else {
                it
            }
        });
        let (figures, split) =
            robust_pca(seen.view(), Some(0.13), &Settings::default(), go_on).unwrap();
        let errors = ndarray::Zip::from(&seen)
            .and(&errors)
            .map_collect(|m, &e| if m.is_nan() { 0.0 } else { e });
        assert_closed(&figures, nuclear_norm(&hidden) + 0.13 * errors.abs().sum());
        assert!(
            error(&split.low_rank.matrix(), &hidden) < 1e-5 && error(&split.sparse, &errors) < 1e-5
        );
    }
}

#[test]
fn small_and_large_matrices_are_completed_with_and_without_noise() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for (shape, share) in [((60, 45), 0.6), ((1100, 1000), 0.1)] {
        for (deviation, accuracy) in [(0.0, 1e-4), (0.02, 0.05)] {
            let hidden = low_rank(shape, 2, &mut random);
            let seen = &hidden + noise(shape, &mut random) * deviation;
            let known = Known::of(
                seen.mapv(|it| {
                    if random.random_bool(share) {
                        it
                    } else {
                        f64::NAN
                    }
                })
                .view(),
            )
            .unwrap();
            let (figures, done) = complete(&known, deviation, &Settings::default(), go_on).unwrap();
            assert_closed(&figures, nuclear_norm(&hidden));
            assert!(
                error(&done.factors.matrix(), &hidden) < accuracy && done.factors.values.len() <= 3
            );
        }
    }
}
