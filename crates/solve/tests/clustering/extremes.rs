//! Numbers of very different sizes, and a thread that flushes the tiny ones to zero.

use planted_certify::Rejection;
use planted_solve::model::float_mode;
use planted_solve::model::ndarray::{Array1, Array2};
use planted_solve::{Input, Objective, Settings, Status, solve, verify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::enumerate::optimum;
use crate::{problem, verified};

#[test]
fn far_rows_change_neither_the_optimum_nor_its_proof() {
    for seed in 0..6 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let columns = [2, 10][seed as usize % 2];
        let place = |(i, _)| (i % 3 * 2) as f64 + rng.random::<f64>();
        let near = Array2::from_shape_fn((90, columns), place);
        let solved = |points: &Array2<f64>, k| {
            let problem = problem(k, Objective::KMeans);
            verified(Input::Points(points.view()), &problem, &Settings::default())
        };
        let (mut all, far) = (near.clone(), 10_f64.powi(4 + 6 * seed as i32));
        all.push_row(Array1::from_elem(columns, far).view())
            .unwrap();
        (0..columns).for_each(|axis| all.swap([90, axis], [18 * seed as usize, axis]));
        let (without, with) = (solved(&near, 3), solved(&all, 4));
        assert_eq!(with.status, Status::Optimal, "seed {seed}");
        assert!((with.value - without.value).abs() < 1e-9, "seed {seed}");
    }
}

#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn a_thread_that_flushes_to_zero_proves_the_same_and_checks_nothing() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let halves = Array2::from_shape_simple_fn((7, 7), || rng.random::<f64>());
    let plain = &halves + &halves.t();
    let (tiny, problem) = (&plain * 2e-308, problem(2, Objective::MeanWeight));
    let input = Input::Similarity(tiny.view());
    let (settings, digest) = (
        Settings {
            threads: Some(2),
            ..Settings::default()
        },
        input.digest(),
    );
    let flushing = || {
        float_mode::flush_to_zero();
        let solution = solve(input, &problem, &settings).unwrap();
        let certificate = solution.certificate(input, None);
        assert_eq!(certificate.statement.digest, digest);
        assert!(matches!(
            verify(input, &certificate),
            Err(Rejection::FloatMode)
        ));
        assert!(!float_mode::is_ieee());
        certificate
    };
    let certificate = std::thread::scope(|scope| scope.spawn(flushing).join().unwrap());
    let bound = verify(input, &certificate).unwrap().bound / 2e-308;
    assert!(bound >= optimum(&plain, Objective::MeanWeight, 2) * (1.0 - 1e-12));
}
