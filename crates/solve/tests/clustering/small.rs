//! Small instances of every kind against enumeration.

use planted_certify::Step;
use planted_solve::model::ndarray::{Array2, Axis, array};
use planted_solve::{
    Groups, Image, Input, Method, Objective, PixelKernel, Problem, Settings, Solution, Status,
    audit,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::enumerate::{answers, optimum, sign, squared_distances, value};
use crate::{objective_of, problem, verified, with_gap};

/// A matrix of one of several awkward kinds: ties, signs, and scales far apart.
pub(crate) fn awkward(rng: &mut ChaCha8Rng, shape: (usize, usize)) -> Array2<f64> {
    let (kind, scale) = (
        rng.random_range(0..6),
        [1.0, 1.0, 1e-9, 1e12][rng.random_range(0..4)],
    );
    Array2::from_shape_simple_fn(shape, || {
        scale
            * match kind {
                0 => f64::from(rng.random_range(0..2)),
                1 => f64::from(rng.random_range(-2..3)),
                2 => rng.random::<f64>() * 10_f64.powi(rng.random_range(-6..6)),
                3 => -rng.random::<f64>(),
                4 => rng.random_range(-1.0..1.0),
                _ => rng.random(),
            }
    })
}

pub(crate) fn symmetric(matrix: &Array2<f64>) -> Array2<f64> {
    Array2::from_shape_fn(matrix.dim(), |(i, j)| matrix[[i.max(j), i.min(j)]])
}

/// Requires a true value, a true bound, and `optimal` only of an optimum.
fn assert_sound(
    solution: &Solution,
    matrix: &Array2<f64>,
    objective: Objective,
    k: usize,
    gap: f64,
) {
    let best = optimum(matrix, objective, k);
    let rounding = 1e-14
        * if objective == Objective::MeanWeight {
            matrix.mapv(f64::abs).sum()
        } else {
            100.0 * best
        };
    let context = format!("{objective:?}, k = {k}, optimum {best}, {matrix}, {solution:?}");
    let recomputed = value(matrix, objective, &solution.groups);
    assert!(
        (solution.value - recomputed).abs() <= rounding + 1e-12 * recomputed.abs(),
        "{context}"
    );
    assert!(
        sign(objective) * (solution.bound - best) >= -rounding,
        "{context}"
    );
    assert!(
        solution.status != Status::Optimal
            || (solution.value - best).abs() <= gap * solution.value.abs() + rounding,
        "{context}"
    );
}

#[test]
fn no_method_gives_a_false_bound_and_auto_finds_the_optimum() {
    let (mut runs, mut closed) = (0, 0);
    for seed in 0..400 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let n = rng.random_range(1..=8);
        let k = rng.random_range(1..=n);
        let objective = objective_of(seed);
        let (points, mut matrix) = (awkward(rng, (n, 2)), symmetric(&awkward(rng, (n, n))));
        let source = rng.random_range(0..3);
        if objective == Objective::NormalizedCut || (objective, source) == (Objective::KMeans, 0) {
            matrix.mapv_inplace(f64::abs);
            let largest = matrix.fold(1e-9, |most, &x| x.max(most));
            matrix.diag_mut().fill(if objective == Objective::KMeans {
                0.0
            } else {
                largest
            });
        }
        for method in [Method::Auto, Method::FirstOrder, Method::InteriorPoint] {
            let input = match (objective, source) {
                (Objective::KMeans, 0) => Input::Distances(matrix.view()),
                (Objective::KMeans, _) | (_, 0) => Input::Points(points.view()),
                _ => Input::Similarity(matrix.view()),
            };
            let mut posed = problem(k, objective);
            if (n, source, objective) == (1, 0, Objective::NormalizedCut) {
                continue;
            }
            if let (Problem::Cluster { sigma, .. }, Input::Points(_), Objective::NormalizedCut) =
                (&mut posed, input, objective)
            {
                *sigma = Some(
                    squared_distances(&points)
                        .fold(1e-30, |most, &d| d.max(most))
                        .sqrt()
                        / 2.0,
                );
            }
            let solution = verified(
                input,
                &posed,
                &Settings {
                    method,
                    ..with_gap(1e-6)
                },
            );
            let scores = match (input, &solution.problem) {
                (
                    _,
                    Problem::Cluster {
                        sigma: Some(sigma),
                        options,
                        ..
                    },
                ) => {
                    let mut scores =
                        squared_distances(&points).mapv(|d| (-d / (sigma * sigma)).exp());
                    scores.diag_mut().fill(f64::from(!options.no_loops));
                    scores
                }
                (Input::Points(_), _) => squared_distances(&points),
                (Input::Distances(_), _) => &matrix * &matrix,
                _ => matrix.clone(),
            };
            assert_sound(&solution, &scores, objective, k, 1e-6);
            if method == Method::Auto {
                runs += 1;
                closed += usize::from(solution.status == Status::Optimal);
            }
        }
    }
    // The rest have optima so near 0 that rounding errors alone exceed the relative gap.
    assert!(closed * 10 >= runs * 9, "{closed} of {runs}");
}

#[test]
fn cuts_and_branches_close_the_gap_on_unclustered_data() {
    let (mut with_cuts, mut with_branches) = (0, 0);
    for seed in 0..90 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let objective = objective_of(seed);
        let (n, k) = (9, rng.random_range(2..=4));
        let mut matrix = symmetric(&Array2::from_shape_simple_fn((n, n), || {
            rng.random_range(0.5..1.0)
        }));
        matrix.diag_mut().fill(0.0);
        let (input, scores) = match objective {
            Objective::KMeans => (Input::Distances(matrix.view()), &matrix * &matrix),
            _ => (Input::Similarity(matrix.view()), matrix.clone()),
        };
        let solution = verified(input, &problem(k, objective), &with_gap(1e-6));
        assert_sound(&solution, &scores, objective, k, 1e-6);
        assert_eq!(solution.status, Status::Optimal, "seed {seed}");
        let steps = crate::common::steps_of(&solution.certificate(input, None));
        with_branches += usize::from(steps.iter().any(|step| matches!(step, Step::Link(..))));
        with_cuts += usize::from(
            steps
                .iter()
                .any(|step| matches!(step, Step::Spectral(leaf) if !leaf.cuts.is_empty())),
        );
    }
    assert!(
        with_cuts >= 20 && with_branches >= 5,
        "{with_cuts} with cuts, {with_branches} with branches"
    );
}

#[test]
fn mean_weight_neither_merges_duplicates_nor_covers_every_item() {
    let twins = array![
        [0.0, 0.0, 1.0, 1.0],
        [0.0, 0.0, 1.0, 1.0],
        [1.0, 1.0, 0.0, 0.0],
        [1.0, 1.0, 0.0, 0.0]
    ];
    for (matrix, k, best) in [(twins, 2, 2.0), (array![[1.0, 0.0], [0.0, 0.0]], 1, 1.0)] {
        let solution = verified(
            Input::Similarity(matrix.view()),
            &problem(k, Objective::MeanWeight),
            &with_gap(1e-8),
        );
        assert_eq!((solution.value, solution.status), (best, Status::Optimal));
        assert!(solution.bound >= best);
    }
}

#[test]
fn k_may_exceed_the_number_of_distinct_points() {
    let points = array![[1.0], [1.0], [1.0], [5.0], [5.0]];
    let solution = verified(
        Input::Points(points.view()),
        &problem(4, Objective::KMeans),
        &Settings::default(),
    );
    assert_eq!(
        (solution.value, solution.gap, solution.groups.len()),
        (0.0, Some(0.0), 4)
    );
}

#[test]
fn standardizing_divides_each_column_by_its_deviation() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let points = Array2::from_shape_fn((8, 3), |(_, c)| {
        rng.random::<f64>() * [1.0, 1e6, 0.0][c] + 7.0
    });
    let scaled = &points
        / &points
            .std_axis(Axis(0), 0.0)
            .mapv(|deviation| deviation.max(1e-3));
    let standardized = Problem::Cluster {
        k: 3,
        objective: Objective::KMeans,
        standardize: true,
        sigma: None,
        options: Default::default(),
    };
    let solution = verified(Input::Points(points.view()), &standardized, &with_gap(1e-6));
    assert_sound(
        &solution,
        &squared_distances(&scaled),
        Objective::KMeans,
        3,
        1e-6,
    );
    assert_eq!(solution.status, Status::Optimal);
}

#[test]
fn a_tiny_picture_is_segmented_by_the_pixel_formula() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let image = Image {
        width: 4,
        height: 2,
        channels: 3,
        samples: (0..24).map(|_| rng.random()).collect(),
    };
    let kernel = PixelKernel {
        shading: [0; 2],
        sigma_intensity: 0.4,
        sigma_distance: 3.0,
        radius: 3.0,
    };
    let similarity = Array2::from_shape_fn((8, 8), |(p, q)| {
        let colour: f64 = (0..3)
            .map(|c| {
                (f64::from(image.samples[3 * p + c].abs_diff(image.samples[3 * q + c])) / 255.0)
                    .powi(2)
                    / 3.0
            })
            .sum();
        let place = ((p % 4).abs_diff(q % 4).pow(2) + (p / 4).abs_diff(q / 4).pow(2)) as f64;
        if place < 9.0 {
            (-colour / 0.16 - place / 9.0).exp()
        } else {
            0.0
        }
    });
    for objective in [Objective::MeanWeight, Objective::NormalizedCut] {
        let segment = |superpixels| {
            verified(
                Input::Image(&image),
                &Problem::Segment {
                    k: 2,
                    objective,
                    kernel,
                    superpixels,
                },
                &with_gap(1e-6),
            )
        };
        assert_sound(&segment(None), &similarity, objective, 2, 1e-6);

        // With the columns as superpixels, the optimum is that of the answers that keep them whole.
        let whole = segment(Some(planted_solve::model::Superpixels::from_labels(
            &[0, 1, 2, 3, 0, 1, 2, 3],
            1,
        )));
        let in_pixels = |groups: &Groups| {
            groups
                .iter()
                .map(|group| group.iter().flat_map(|&x| [x, x + 4]).collect())
                .collect()
        };
        let values = answers(4, 2, objective == Objective::MeanWeight)
            .into_iter()
            .map(|groups| value(&similarity, objective, &in_pixels(&groups)));
        let best = sign(objective)
            * values
                .map(|value| sign(objective) * value)
                .fold(f64::MIN, f64::max);
        assert!(
            (whole.value - best).abs() < 1e-12 && sign(objective) * (whole.bound - best) >= 0.0
        );
    }
}

#[test]
fn an_audit_values_the_labels_and_names_the_items_that_move() {
    let points = array![[0.0], [1.0], [2.5], [10.0], [11.0], [13.0]];
    let (input, squares) = (Input::Points(points.view()), squared_distances(&points));
    let best = optimum(&squares, Objective::KMeans, 2);
    for groups in answers(6, 2, false) {
        let report = audit(
            input,
            &problem(2, Objective::KMeans),
            &groups,
            &Settings::default(),
        )
        .unwrap();
        let given = value(&squares, Objective::KMeans, &groups);
        assert!((report.value - given).abs() < 1e-9 && (report.solution.value - best).abs() < 1e-9);
        assert!(report.gap.unwrap() >= (given - best) / given);
        assert_eq!(report.status == Status::Optimal, given == best);
        let misplaced = (0..6)
            .filter(|item| groups[0].contains(item) != (*item < 3))
            .count();
        assert_eq!(report.moved.len(), misplaced.min(6 - misplaced));
    }
}

#[test]
fn the_min_max_cut_has_true_bounds_and_is_mostly_proved() {
    let (mut runs, mut closed) = (0, 0);
    for seed in 0..150 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (n, k) = (rng.random_range(6..=8), rng.random_range(1..=3));
        let mut matrix = symmetric(&Array2::from_shape_simple_fn((n, n), || {
            rng.random::<f64>().powi(3)
        }));
        if seed % 2 == 0 {
            matrix.diag_mut().fill(0.0);
        }
        let (input, posed) = (
            Input::Similarity(matrix.view()),
            problem(k, Objective::MinMaxCut),
        );
        let solution = verified(input, &posed, &with_gap(1e-6));
        assert_sound(&solution, &matrix, Objective::MinMaxCut, k, 1e-6);
        runs += 1;
        closed += usize::from(solution.status == Status::Optimal);
    }
    assert!(closed * 10 >= runs * 9, "{closed} of {runs}");
}
