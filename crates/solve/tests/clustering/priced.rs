//! k-means on tables that only prices, axes or growing parts can bound.

use std::time::Duration;

use planted_certify::Step;
use planted_solve::model::ndarray::Array2;
use planted_solve::{Input, Objective, Settings, Status, StoppedBy};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::steps_of;
use crate::enumerate::{optimum, squared_distances};
use crate::small::awkward;
use crate::{problem, verified};

fn uniform(shape: (usize, usize), seed: u64) -> Array2<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_simple_fn(shape, || rng.random())
}

#[test]
fn bounds_by_prices_agree_with_enumeration() {
    let mut priced = 0;
    for seed in 0..120 {
        let (points, k) = (
            awkward(
                &mut ChaCha8Rng::seed_from_u64(seed),
                (9, 1 + seed as usize % 3),
            ),
            2 + seed as usize % 2,
        );
        let solution = verified(
            Input::Points(points.view()),
            &problem(k, Objective::KMeans),
            &Settings::default(),
        );
        let best = optimum(&squared_distances(&points), Objective::KMeans, k);
        assert!(
            solution.bound <= best * (1.0 + 1e-13) && solution.value <= best * (1.0 + 1e-4),
            "seed {seed}"
        );
        priced += usize::from(solution.method == "prices");
    }
    assert!(priced > 60, "{priced} were proved by prices");
}

#[test]
fn prices_prove_thousands_of_points_at_any_scale_and_on_any_threads() {
    // Whole numbers in three heaps of unequal spread, so that many points are equal.
    let noise = uniform((3000, 2), 1) + uniform((3000, 2), 2);
    let points = Array2::from_shape_fn((3000, 2), |(i, c)| {
        (noise[[i, c]] * (9 + 7 * (i % 3)) as f64).round() + (20 * (i % 3) * c) as f64
    });
    let solve = |points: &Array2<f64>, threads| {
        let settings = Settings {
            threads: Some(threads),
            ..Settings::default()
        };
        let solution = verified(
            Input::Points(points.view()),
            &problem(9, Objective::KMeans),
            &settings,
        );
        assert_eq!(
            (solution.status, solution.method),
            (Status::Optimal, "prices")
        );
        solution
    };
    let (one, three) = (solve(&points, 1), solve(&points, 3));
    assert_eq!((&one.groups, one.bound), (&three.groups, three.bound));
    for (offset, scale) in [(1e9, 1.0), (0.0, 1e90), (0.0, 1e-90)] {
        let value = solve(&((&points + offset) * scale), 2).value / (scale * scale);
        assert!((value / one.value - 1.0).abs() < 1e-4);
    }
    let centre = &one.details.clustering.unwrap().centres.unwrap()[0];
    let mean =
        one.groups[0].iter().map(|&i| points[[i, 1]]).sum::<f64>() / one.groups[0].len() as f64;
    assert!((centre[1] - mean).abs() < 1e-9);
}

#[test]
fn counts_of_centres_close_the_gaps_that_prices_leave() {
    let mut counted = 0;
    for seed in 0..8 {
        let points = uniform((450, 2), seed);
        let input = Input::Points(points.view());
        let solution = verified(input, &problem(13, Objective::KMeans), &Settings::default());
        assert_eq!(solution.status, Status::Optimal, "seed {seed}");
        let steps = steps_of(&solution.certificate(input, None));
        counted += usize::from(steps.iter().any(|step| matches!(step, Step::Centres(_))));
    }
    assert!(counted > 0);
}

#[test]
fn one_wild_value_does_not_put_prices_off() {
    let mut points = uniform((2000, 2), 4);
    points[[7, 0]] = 99_999.0;
    let five = problem(5, Objective::KMeans);
    let solution = verified(Input::Points(points.view()), &five, &Settings::default());
    assert_eq!(
        (solution.status, solution.method),
        (Status::Optimal, "prices")
    );
    assert!(solution.groups.contains(&vec![7]));
}

#[test]
fn many_columns_get_a_bound_from_their_axes_and_a_better_one_from_parts() {
    let (points, three) = (uniform((600, 80), 3), problem(3, Objective::KMeans));
    let guess = verified(
        Input::Points(points.view()),
        &three,
        &Settings {
            guess_only: true,
            ..Settings::default()
        },
    );
    assert_eq!(
        (guess.method, guess.stopped_by),
        ("principal axes", StoppedBy::Method)
    );
    assert!(guess.gap.unwrap() < 0.05);
    let settings = Settings {
        gap: 0.9 * guess.gap.unwrap(),
        time_limit: Some(Duration::from_secs(600)),
        ..Settings::default()
    };
    let longer = verified(Input::Points(points.view()), &three, &settings);
    assert!(longer.status == Status::Optimal && longer.bound > guess.bound);
}
