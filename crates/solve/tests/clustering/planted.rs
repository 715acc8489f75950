//! Generated instances, solved blind.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use planted_solve::{Groups, Input, Method, Objective, Settings, Status, clean_up, segment};
use planted_synth::{Law, Weights};

use crate::{problem, verified, with_gap};

fn sorted(mut groups: Groups) -> Groups {
    groups.sort();
    groups
}

#[test]
fn planted_weights_are_found_and_proved() {
    for (sizes, outliers, seeds) in [
        (vec![15; 10], 0, 5),
        (vec![15; 30], 0, 2),
        (vec![40, 30, 25], 6, 2),
    ] {
        for seed in 0..seeds {
            let weights = Weights::thesis(Law::Averaged);
            let planted = planted_synth::weighted(&sizes, outliers, weights, seed).unwrap();
            let solution = verified(
                Input::Similarity(planted.instance.view()),
                &problem(sizes.len(), Objective::MeanWeight),
                &with_gap(1e-6),
            );
            assert_eq!(solution.status, Status::Optimal);
            assert!(outliers > 0 || solution.groups == sorted(planted.groups));
        }
    }
}

#[test]
fn groups_survive_offsets_scales_and_thread_counts() {
    let points = planted_synth::blobs(&[20, 15, 15, 10], 2, 3.0, 1)
        .unwrap()
        .instance
        .mapv(|x| (x * 64.0).round());
    let solve = |points: planted_solve::model::ndarray::Array2<f64>, threads| {
        let settings = Settings {
            threads: Some(threads),
            ..Settings::default()
        };
        let solution = verified(
            Input::Points(points.view()),
            &problem(5, Objective::KMeans),
            &settings,
        );
        assert_eq!(solution.status, Status::Optimal);
        solution
    };
    let plain = solve(points.clone(), 1);
    assert_eq!(solve(points.clone(), 2).bound, plain.bound);
    assert_eq!(solve(&points + 1e9, 2).groups, plain.groups);
    assert_eq!(solve(&points * 1e-6, 2).groups, plain.groups);
}

#[test]
fn many_points_get_a_bound_from_parts() {
    // Too many columns for prices, and principal axes alone leave a gap of 2 in 130.
    let planted = planted_synth::blobs(&[1500; 3], 130, 60.0, 1).unwrap();
    let solution = verified(
        Input::Points(planted.instance.view()),
        &problem(3, Objective::KMeans),
        &with_gap(0.01),
    );
    assert_eq!(
        (solution.method, solution.status),
        ("sum over parts", Status::Optimal)
    );
    assert_eq!(solution.groups, sorted(planted.groups));
}

#[test]
fn a_cancelled_run_still_has_an_answer_and_a_certificate() {
    let points = planted_synth::blobs(&[30; 3], 2, 2.0, 1).unwrap().instance;
    for method in [Method::Auto, Method::FirstOrder, Method::InteriorPoint] {
        let settings = Settings {
            method,
            cancel: Some(Arc::new(AtomicBool::new(true))),
            ..Settings::default()
        };
        let solution = verified(
            Input::Points(points.view()),
            &problem(3, Objective::KMeans),
            &settings,
        );
        assert_eq!(
            (solution.status, solution.groups.len()),
            (Status::Bounded, 3)
        );
    }
}

#[test]
fn normalized_cut_and_its_baseline_separate_a_ring_from_its_centre() {
    let planted = planted_synth::ring(30, 60, 1).unwrap();
    let input = Input::Points(planted.instance.view());
    for method in [Method::Auto, Method::ShiMalik] {
        let solution = verified(
            input,
            &problem(2, Objective::NormalizedCut),
            &Settings {
                method,
                ..Settings::default()
            },
        );
        assert_eq!(solution.groups, sorted(planted.groups.clone()));
    }
}

#[test]
fn the_clean_up_leaves_out_only_some_of_the_blur() {
    let planted = planted_synth::blobs(&[40, 40], 2, 3.5, 1).unwrap();
    let solution = clean_up(
        Input::Points(planted.instance.view()),
        &problem(2, Objective::MeanWeight),
        &Settings::default(),
    )
    .unwrap();
    assert!(
        (1..30).contains(&planted_model::left_out(&solution.groups, 80).len())
            && solution.value <= solution.bound
    );
    for group in &solution.groups {
        let from_first = group
            .iter()
            .filter(|item| planted.groups[0].contains(item))
            .count();
        assert!(from_first.min(group.len() - from_first) * 10 <= group.len());
    }
}

#[test]
fn a_noisy_picture_is_segmented_by_pixels_and_by_superpixels() {
    for side in [15, 80] {
        let planted = planted_synth::image(side, side, 0.05, 1).unwrap();
        let solution = segment(&planted.instance, 3, &with_gap(2e-3)).unwrap();
        let planted_solve::Problem::Segment { superpixels, .. } = &solution.problem else {
            unreachable!()
        };
        assert_eq!(
            (superpixels.is_some(), solution.status),
            (side == 80, Status::Optimal)
        );
        let items: Vec<usize> = superpixels
            .as_ref()
            .map_or((0..side * side).collect(), |map| map.labels().collect());
        let right = planted.groups.iter().map(|region| {
            let within = |group: &Vec<usize>| {
                region
                    .iter()
                    .filter(|&&pixel| group.contains(&items[pixel]))
                    .count()
            };
            solution.groups.iter().map(within).max().unwrap()
        });
        assert!(right.sum::<usize>() * 100 >= side * side * 98);
    }
}
