//! Sizes, links, weights and outliers, alone and together, against enumeration.

use planted_solve::model::ndarray::{Array2, Axis};
use planted_solve::model::{Data, Names, labels};
use planted_solve::{
    ClusterOptions, Conflict, Groups, Input, Method, Metric, Network, Objective, Problem, Settings,
    Status, audit, silhouette,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::enumerate::{answers, sign, squared_distances, value};
use crate::{problem, verified, with_gap};

pub(crate) fn with_options(k: usize, objective: Objective, options: ClusterOptions) -> Problem {
    Problem::Cluster {
        k,
        objective,
        standardize: false,
        sigma: None,
        options,
    }
}

/// A small clustering, with what it takes to value an answer from the definitions.
pub(crate) struct Case {
    pub(crate) data: Data,
    pub(crate) k: usize,
    pub(crate) objective: Objective,
    pub(crate) options: ClusterOptions,
    /// Squared distances or similarities.
    matrix: Array2<f64>,
    weights: Vec<f64>,
}

impl Case {
    /// The low four bits of `kinds` ask for sizes, links, outliers and weights, and the fifth for loads.
    pub(crate) fn new(objective: Objective, kinds: u64, rng: &mut ChaCha8Rng) -> Self {
        let (n, k) = (rng.random_range(6..=8), rng.random_range(1..=3));
        let (has, is_kmeans) = (
            |bit: u64| kinds >> bit & 1 == 1,
            objective.terms().has_centres(),
        );
        let mut pairs = |most: usize| {
            let count = if has(1) {
                rng.random_range(0..=most)
            } else {
                0
            };
            let pair = |_| {
                let first = rng.random_range(0..n);
                [first, (first + rng.random_range(1..n)) % n]
            };
            (0..count).map(pair).collect()
        };
        let mut options = ClusterOptions {
            together: pairs(2),
            apart: pairs(2 * k - 1),
            min_size: (has(0) && rng.random_bool(0.7))
                .then(|| rng.random_range(2..=n / k + 1).min(5)),
            max_size: (has(0) && rng.random_bool(0.7))
                .then(|| n / k + rng.random_range(0..=2) - usize::from(k == 1)),
            outliers: if has(2) && is_kmeans {
                rng.random_range(1..=2)
            } else {
                0
            },
            ..ClusterOptions::default()
        };
        let mut weights = vec![1.0; n];
        if has(4) && is_kmeans {
            let step = [1.0, 0.25, 1e-12][rng.random_range(0..3)];
            options.demands = (0..n)
                .map(|_| (rng.random_range(0.0..4.0_f64) / step).floor() * step)
                .collect();
            let share = options.demands.iter().sum::<f64>() / k as f64;
            options.capacity = rng
                .random_bool(0.8)
                .then(|| (share * rng.random_range(0.95..1.4)).ceil());
            options.min_load = rng
                .random_bool(0.5)
                .then(|| (share * rng.random_range(0.5..1.05)).floor());
        }
        let (data, matrix) = if objective == Objective::KMedoids {
            weights.fill_with(|| {
                if has(3) {
                    rng.random_range(0.1..4.0)
                } else {
                    1.0
                }
            });
            crate::medoids::data(&weights, &mut options, rng)
        } else if is_kmeans {
            // Small whole numbers make for ties and equal points.
            let (shape, is_coarse) = ((n, rng.random_range(1..=2)), rng.random());
            let points = Array2::from_shape_simple_fn(shape, || rng.random_range(0.0..5.0_f64));
            let points = if is_coarse { points.floor() } else { points };
            let squares = squared_distances(&points);
            if has(3) {
                weights.fill_with(|| rng.random_range(0.1..4.0));
                (Data::WeightedPoints(points, weights.clone()), squares)
            } else if rng.random_bool(0.2) {
                (Data::Distances(squares.sqrt()), squares)
            } else {
                (Data::Points(points), squares)
            }
        } else {
            let mut edges = Vec::from_iter((1..n).map(|i| (i, i - 1, 0.5)));
            edges.extend(
                (0..2 * n).map(|_| (rng.random_range(0..n), rng.random_range(0..n), rng.random())),
            );
            let network = Network::from_edges(n, edges).unwrap();
            let matrix = Array2::from_shape_fn((n, n), |(i, j)| network.get(i, j));
            (
                if has(3) {
                    Data::Network(network)
                } else {
                    Data::Similarity(matrix.clone())
                },
                matrix,
            )
        };
        Self {
            data,
            k,
            objective,
            options,
            matrix,
            weights,
        }
    }

    pub(crate) fn problem(&self) -> Problem {
        with_options(self.k, self.objective, self.options.clone())
    }

    /// The bounds of k-means on a matrix of distances pass over the loads.
    pub(crate) fn can_be_closed(&self) -> bool {
        self.options.demands.is_empty()
            || self.objective != Objective::KMeans
            || !matches!(self.data, Data::Distances(_))
    }

    fn allows(&self, groups: &Groups) -> bool {
        let (options, labels) = (&self.options, labels(groups, self.weights.len()));
        let share = |&[a, b]: &[usize; 2]| labels[a].is_some() && labels[a] == labels[b];
        let sizes = options.min_size.unwrap_or(1)..=options.max_size.unwrap_or(99);
        let loads = options.min_load.unwrap_or(0.0)..=options.capacity.unwrap_or(f64::MAX);
        let left_out = labels.iter().filter(|label| label.is_none()).count();
        groups.len() == self.k
            && groups.iter().all(|group| sizes.contains(&group.len()))
            && (options.demands.is_empty()
                || groups
                    .iter()
                    .all(|group| loads.contains(&group.iter().map(|&i| options.demands[i]).sum())))
            && options.together.iter().all(share)
            && !options.apart.iter().any(share)
            && (left_out <= options.outliers || self.objective == Objective::MeanWeight)
    }

    pub(crate) fn value(&self, groups: &Groups) -> f64 {
        let (w, squares) = (&self.weights, &self.matrix);
        let weighted = |group: &Vec<usize>| {
            let pairs = group
                .iter()
                .flat_map(|&i| group.iter().map(move |&j| w[i] * w[j] * squares[[i, j]]));
            pairs.sum::<f64>() / group.iter().map(|&i| 2.0 * w[i]).sum::<f64>()
        };
        match self.objective {
            Objective::KMeans => groups.iter().map(weighted).sum(),
            objective => value(&self.matrix, objective, groups),
        }
    }

    pub(crate) fn answers(&self) -> Vec<Groups> {
        let mut all = answers(self.weights.len(), self.k, true);
        all.retain(|groups| self.allows(groups));
        all
    }

    /// The best value, if there is any answer.
    pub(crate) fn optimum(&self) -> Option<f64> {
        let values = self.answers().into_iter().map(|groups| self.value(&groups));
        values.reduce(if sign(self.objective) > 0.0 {
            f64::max
        } else {
            f64::min
        })
    }
}

pub(crate) const OBJECTIVES: [Objective; 5] = [
    Objective::KMeans,
    Objective::KMeans,
    Objective::MeanWeight,
    Objective::NormalizedCut,
    Objective::RatioCut,
];

#[test]
fn every_mix_of_constraints_agrees_with_enumeration() {
    let (mut infeasible, mut open) = (0, Vec::new());
    for seed in 0..800 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let case = Case::new(OBJECTIVES[seed as usize % 5], seed / 5, rng);
        let solution = verified(case.data.view(), &case.problem(), &Settings::default());
        let Some(best) = case.optimum() else {
            assert!(
                solution.status == Status::Infeasible
                    && solution.details.clustering.unwrap().conflict.is_some(),
                "seed {seed}"
            );
            infeasible += 1;
            continue;
        };
        let (sign, slack) = (sign(case.objective), 1e-12 * (1.0 + best.abs()));
        assert!(case.allows(&solution.groups), "seed {seed}");
        assert!(
            (case.value(&solution.groups) - solution.value).abs() <= slack,
            "seed {seed}"
        );
        assert!(sign * (solution.bound - best) >= -slack, "seed {seed}");
        assert!(
            sign * (best - solution.value) <= 1e-4 * best.abs() + slack,
            "seed {seed}"
        );
        open.extend((solution.status != Status::Optimal && case.can_be_closed()).then_some(seed));
    }
    assert!((60..300).contains(&infeasible), "{infeasible}");
    assert_eq!(open, [0; 0]);
}

#[test]
fn a_relaxation_on_its_own_keeps_the_constraints() {
    for seed in 0..100 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let case = Case::new(OBJECTIVES[seed as usize % 5], seed / 5, rng);
        let Some(best) = case.optimum() else { continue };
        let [first, second] = [Method::FirstOrder, Method::InteriorPoint].map(|method| {
            let settings = Settings {
                method,
                ..Settings::default()
            };
            let solution = verified(case.data.view(), &case.problem(), &settings);
            assert!(case.allows(&solution.groups), "seed {seed}");
            assert!(
                sign(case.objective) * (solution.bound - best) >= -1e-12,
                "seed {seed}"
            );
            solution.bound
        });
        assert!(
            (first - second).abs() <= 1e-2 * (1.0 + best.abs()),
            "seed {seed}: {first}, {second}"
        );
    }
}

fn blobs(count: usize, seed: u64) -> Array2<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let place = |(i, axis): (usize, usize)| {
        ((i % 7 % 4) >> axis & 1) as f64 * 2.0 + rng.random::<f64>() + rng.random::<f64>()
    };
    Array2::from_shape_fn((count, 2), place)
}

#[test]
fn prices_prove_large_tables_under_each_constraint() {
    let (mut points, none) = (blobs(700, 1), ClusterOptions::default());
    points.row_mut(5).fill(40.0);
    let links = |first: usize| {
        (first..first + 8)
            .map(|i| [i, i + 100 + 5 * (i % 2)])
            .collect()
    };
    for options in [
        ClusterOptions {
            outliers: 6,
            ..none.clone()
        },
        ClusterOptions {
            min_size: Some(175),
            max_size: Some(175),
            ..none.clone()
        },
        ClusterOptions {
            min_size: Some(120),
            max_size: Some(190),
            outliers: 1,
            ..none.clone()
        },
        ClusterOptions {
            together: links(10),
            apart: links(30),
            outliers: 1,
            ..none.clone()
        },
    ] {
        let settings = Settings {
            gap: 1e-3,
            ..Settings::default()
        };
        let problem = with_options(4, Objective::KMeans, options);
        let solution = verified(Input::Points(points.view()), &problem, &settings);
        assert_eq!(solution.status, Status::Optimal, "{problem:?}");
        assert!(
            solution.method.contains("price"),
            "{problem:?}: {}",
            solution.method
        );
    }
}

#[test]
fn sizes_that_force_far_points_into_a_group_are_still_proved() {
    let mut points = blobs(900, 2);
    for (far, mut row) in points.rows_mut().into_iter().take(6).enumerate() {
        row += 150.0 + 20.0 * far as f64;
    }
    let options = ClusterOptions {
        min_size: Some(120),
        ..ClusterOptions::default()
    };
    let problem = with_options(5, Objective::KMeans, options);
    let solution = verified(Input::Points(points.view()), &problem, &with_gap(1e-3));
    assert_eq!(solution.status, Status::Optimal);
}

#[test]
fn a_greatest_size_that_divides_equal_points_is_proved() {
    let rows = Vec::from_iter((0..600).map(|row| row % 6));
    let points = blobs(6, 3).select(Axis(0), &rows);
    let options = ClusterOptions {
        max_size: Some(150),
        ..ClusterOptions::default()
    };
    let problem = with_options(4, Objective::KMeans, options);
    let solution = verified(Input::Points(points.view()), &problem, &with_gap(1e-3));
    assert_eq!(solution.status, Status::Optimal);
}

#[test]
fn a_whole_weight_counts_as_so_many_copies_of_its_row() {
    let points = blobs(500, 2);
    let weights = Vec::from_iter((0..500).map(|i| f64::from(i % 4)));
    let copies = Vec::from_iter((0..500).flat_map(|i| vec![i; i % 4]));
    let copied = points.select(Axis(0), &copies);
    let problem = Problem::Cluster {
        k: 5,
        objective: Objective::KMeans,
        standardize: true,
        sigma: None,
        options: ClusterOptions::default(),
    };
    let [weighted, plain] = [
        Input::WeightedPoints(points.view(), &weights),
        Input::Points(copied.view()),
    ]
    .map(|input| verified(input, &problem, &Settings::default()));
    assert_eq!([weighted.status, plain.status], [Status::Optimal; 2]);
    assert!((weighted.value / plain.value - 1.0).abs() < 1e-4);
    assert_eq!(
        planted_model::left_out(&weighted.groups, 500),
        Vec::from_iter((0..500).step_by(4))
    );
}

#[test]
fn each_conflict_is_named() {
    let (points, none) = (blobs(9, 3), ClusterOptions::default());
    let chain = vec![[0, 1], [1, 2], [5, 6]];
    let pentagon = vec![[0, 1], [1, 2], [2, 3], [3, 4], [4, 0], [4, 5], [7, 8]];
    for (options, conflict) in [
        (
            ClusterOptions {
                min_size: Some(5),
                ..none.clone()
            },
            Conflict::TooFewItems { items: 9 },
        ),
        (
            ClusterOptions {
                max_size: Some(3),
                outliers: 2,
                ..none.clone()
            },
            Conflict::TooManyItems { items: 9, room: 8 },
        ),
        (
            ClusterOptions {
                together: chain.clone(),
                apart: vec![[2, 0]],
                ..none.clone()
            },
            Conflict::Contradiction(vec![2, 1, 0]),
        ),
        (
            ClusterOptions {
                together: chain,
                max_size: Some(2),
                outliers: 5,
                ..none.clone()
            },
            Conflict::Oversized(vec![0, 1, 2]),
        ),
        (
            ClusterOptions {
                together: (0..8).map(|i| [i, 8]).collect(),
                ..none.clone()
            },
            Conflict::TooFewSets { sets: 1 },
        ),
        (
            ClusterOptions {
                apart: pentagon,
                ..none.clone()
            },
            Conflict::Unplaceable(vec![0, 1, 2, 3, 4]),
        ),
    ] {
        let problem = with_options(2, Objective::KMeans, options);
        let solution = verified(Input::Points(points.view()), &problem, &Settings::default());
        assert!(
            conflict
                .describe(&Names::Counted(9))
                .contains(char::is_numeric)
        );
        assert_eq!(
            (
                solution.status,
                solution.details.clustering.unwrap().conflict
            ),
            (Status::Infeasible, Some(conflict))
        );
    }
}

#[test]
fn the_cosine_metric_sees_only_directions() {
    let directions = [[1.0, 0.1], [1.0, -0.1], [0.1, 1.0], [-0.1, 1.0]];
    let points = Array2::from_shape_fn((4, 2), |(i, c)| {
        directions[i][c] * [1e-90, 1e90, 3.0, 1e90][i]
    });
    let options = ClusterOptions {
        metric: Metric::Cosine,
        ..ClusterOptions::default()
    };
    let problem = with_options(2, Objective::KMeans, options);
    let solution = verified(Input::Points(points.view()), &problem, &Settings::default());
    assert_eq!(solution.groups, [[0, 1], [2, 3]]);
    assert!((solution.value - 0.04 / 1.01).abs() < 1e-14);
}

#[test]
fn an_audit_measures_from_the_optimum_and_moves_the_fewest_items() {
    // Pairing the largest overlap first would keep 5 items where 8 can stay.
    let points = Array2::from_shape_fn(
        (13, 1),
        |(i, _)| if i < 9 { 0.0 } else { 5.0 } + i as f64 / 4.0,
    );
    let given = vec![vec![0, 1, 2, 3, 4, 9, 10, 11, 12], vec![5, 6, 7, 8]];
    let (input, two) = (Input::Points(points.view()), problem(2, Objective::KMeans));
    let verdict = audit(input, &two, &given, &Settings::default()).unwrap();
    assert_eq!(verdict.moved, [0, 1, 2, 3, 4]);
    let above = verdict.value / verdict.solution.value - 1.0;
    assert!((above..above * 1.001).contains(&verdict.gap.unwrap()));
}

#[test]
fn a_silhouette_follows_its_definition() {
    let points = Array2::from_shape_vec((4, 1), vec![0.0, 1.0, 4.0, 10.0]).unwrap();
    let groups = [vec![0, 1], vec![2], vec![3]];
    let found = silhouette(
        Input::Points(points.view()),
        &problem(3, Objective::KMeans),
        &groups,
    );
    assert!((found.unwrap() - (3.0 / 4.0 + 2.0 / 3.0) / 4.0).abs() < 1e-12);
}
