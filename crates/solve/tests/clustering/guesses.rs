//! The k-means answer that comes without proof.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use planted_solve::model::ndarray::Array2;
use planted_solve::{Input, Objective, Settings, Solution, solve};

use crate::{enumerate, problem};

/// Sizes, columns and k that take each way through: plain, regions, cells, axes, and both of those.
const SHAPES: [(usize, usize, usize); 5] = [
    (200, 3, 4),
    (900, 2, 30),
    (8000, 3, 5),
    (400, 130, 4),
    (6400, 120, 2),
];

/// Requires k non-empty groups that hold every item once.
fn guess(points: &Array2<f64>, k: usize, settings: Settings) -> Solution {
    let settings = Settings {
        guess_only: true,
        ..settings
    };
    let input = Input::Points(points.view());
    let solution = solve(input, &problem(k, Objective::KMeans), &settings).unwrap();
    let mut items = solution.groups.concat();
    items.sort_unstable();
    assert_eq!(items, Vec::from_iter(0..points.nrows()));
    assert_eq!(solution.groups.len(), k);
    assert!(solution.groups.iter().all(|group| !group.is_empty()));
    solution
}

fn blobs((n, columns, k): (usize, usize, usize), separation: f64) -> Array2<f64> {
    let planted = planted_synth::blobs(&vec![n / k; k], columns, separation, 1);
    planted.unwrap().instance
}

#[test]
fn small_tables_get_their_optimum() {
    for (seed, k) in (0..12).zip((2..5).cycle()) {
        let points = planted_synth::blobs(&[5, 4], 2, 1.0, seed)
            .unwrap()
            .instance;
        let squares = Array2::from_shape_fn((9, 9), |(i, j)| {
            (&points.row(i) - &points.row(j)).pow2().sum()
        });
        let optimum = enumerate::optimum(&squares, Objective::KMeans, k);
        let value = guess(&points, k, Settings::default()).value;
        assert!(value <= optimum * (1.0 + 1e-9), "{value} > {optimum}");
    }
}

#[test]
fn separate_blobs_are_found_at_any_offset_and_scale() {
    for (n, columns, k) in SHAPES {
        let mut planted = planted_synth::blobs(&vec![n / k; k], columns, 30.0, 1).unwrap();
        planted.groups.sort();
        for (scale, offset) in [(1.0, 0.0), (1.0, 1e9), (1e90, 0.0), (1e-90, 0.0)] {
            let points = &planted.instance * scale + offset;
            let groups = guess(&points, k, Settings::default()).groups;
            assert!(groups == planted.groups, "{n} × {columns} at {scale:e}");
        }
    }
}

#[test]
fn the_threads_do_not_change_the_answer() {
    for shape in SHAPES {
        let points = blobs(shape, 1.0);
        let [one, three] = [1, 3].map(|threads| {
            let settings = Settings {
                threads: Some(threads),
                ..Settings::default()
            };
            guess(&points, shape.2, settings).groups
        });
        assert!(one == three, "{shape:?}");
    }
}

#[test]
fn few_distinct_points_cost_nothing_in_as_many_groups_or_more() {
    for (n, columns, distinct, k) in [
        (12, 2, 12, 12),
        (40, 2, 3, 3),
        (40, 2, 3, 25),
        (40, 3, 1, 4),
        (300, 130, 2, 5),
        (7000, 2, 5, 9),
    ] {
        let entry = |(item, axis)| 0.1 * (item % distinct * (axis % 3)) as f64;
        let points = Array2::from_shape_fn((n, columns), entry);
        let value = guess(&points, k, Settings::default()).value;
        assert!(value < 1e-20, "{n} × {columns} in {k} groups cost {value}");
    }
}

#[test]
fn a_run_that_is_over_before_it_starts_has_a_rough_answer() {
    for shape in SHAPES {
        let (points, k) = (blobs(shape, 1.0), shape.2);
        let cancelled = Settings {
            cancel: Some(Arc::new(AtomicBool::new(true))),
            ..Settings::default()
        };
        let rough = guess(&points, k, cancelled).value;
        assert!(rough < 2.0 * guess(&points, k, Settings::default()).value);
    }
}
