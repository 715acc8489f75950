use std::iter::zip;

use planted_model::Groups;
use planted_model::ndarray::{Array1, Array2, Axis};
use rand::RngExt;

use super::{KMeans, stream};
use crate::engine::clock::Clock;
use crate::settings::Settings;

fn cost(points: &Array2<f64>, groups: &Groups) -> f64 {
    let of_group = |group: &Vec<usize>| {
        let rows = points.select(Axis(0), group);
        (&rows - &rows.mean_axis(Axis(0)).unwrap()).pow2().sum()
    };
    groups.iter().map(of_group).sum()
}

fn sorted(mut groups: Groups) -> Groups {
    groups.sort();
    groups
}

fn uniform(n: usize) -> Array2<f64> {
    let mut rng = stream(1, 0);
    Array2::from_shape_simple_fn((n, 2), || rng.random_range(-1.0..1.0))
}

#[test]
fn the_crossover_takes_the_better_parent_in_each_region() {
    // Two distant rectangles. A cut along the longer side is worse, but no single move mends it.
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.2, 0.0], [1.2, 1.0]];
    let points = Array2::from_shape_fn((16, 2), |(item, axis)| {
        corners[item / 2 % 4][axis] + if item < 8 { -50.0 } else { 50.0 }
    });
    let halves = |first: usize, halves: [[usize; 4]; 2]| {
        halves.map(|half| Vec::from_iter(half.map(|item| first + item)))
    };
    let (good, bad) = ([[0, 1, 2, 3], [4, 5, 6, 7]], [[0, 1, 4, 5], [2, 3, 6, 7]]);
    let answer = |left, right| [halves(0, left), halves(8, right)].concat();
    let settings = Settings::default();
    let kmeans = KMeans::new(points, 4, Clock::start(&settings));
    let (a, b) = (answer(good, bad), answer(bad, good));
    assert_eq!((&kmeans.polish(&a), &kmeans.polish(&b)), (&a, &b));
    assert_eq!(sorted(kmeans.combine(&a, &b)), answer(good, good));
}

#[test]
fn the_crossover_keeps_k_groups_where_the_parents_spend_them_differently() {
    let points = Array2::from_shape_vec((4, 1), vec![-51.0, -50.0, 49.0, 52.0]).unwrap();
    let settings = Settings::default();
    let kmeans = KMeans::new(points, 3, Clock::start(&settings));
    let worse = vec![vec![0], vec![1], vec![2, 3]];
    let better = vec![vec![0, 1], vec![2], vec![3]];
    assert_eq!(sorted(kmeans.combine(&worse, &better)), better);
    assert_eq!(sorted(kmeans.combine(&better, &worse)), better);
}

#[test]
fn polish_places_missing_items_and_leaves_no_move_that_gains() {
    let (points, settings) = (uniform(3000), Settings::default());
    let kmeans = KMeans::new(points.clone(), 20, Clock::start(&settings));
    let groups = kmeans.polish(&Vec::from_iter((0..20).map(|item| vec![item])));
    assert_eq!(groups.concat().len(), 3000);
    let mean = |group: &Vec<usize>| points.select(Axis(0), group).mean_axis(Axis(0)).unwrap();
    let means = Vec::from_iter(groups.iter().map(mean));
    let price = |item: usize, (group, mean): (&Vec<usize>, &Array1<f64>), step: f64| {
        let size = group.len() as f64;
        (&points.row(item) - mean).pow2().sum() * size / (size + step)
    };
    for own in zip(&groups, &means) {
        for other in zip(&groups, &means).filter(|other| other.0[0] != own.0[0]) {
            let stays = |&item: &usize| price(item, own, -1.0) <= price(item, other, 1.0) + 1e-9;
            assert!(own.0.iter().all(stays));
        }
    }
}

#[test]
fn thorough_searches_gain_and_never_lose() {
    let (points, settings) = (uniform(600), Settings::default());
    let kmeans = KMeans::new(points.clone(), 40, Clock::start(&settings));
    let start = kmeans.polish(&Vec::from_iter((0..40).map(|item| vec![item])));
    let once = kmeans.thorough(&start, 0);
    assert!(cost(&points, &once) < 0.99 * cost(&points, &start));
    let twice = kmeans.thorough(&once, 1);
    assert!(cost(&points, &twice) <= (1.0 + 1e-12) * cost(&points, &once));
}
