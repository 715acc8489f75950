//! Dense sets and biclusters against enumeration, with honest proofs and with forged ones.

use planted_certify::Step;
use planted_certify::check::{Core, Cut, DenseStep, Packed, proved_score};
use planted_solve::model::ndarray::Array2;
use planted_solve::model::{ClusterOptions, DenseGoal, Instance, Network};
use planted_solve::{Input, Objective, Problem, Settings, Status};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::common::steps_of;
use crate::small::{self, rng};
use crate::solve_and_verify;

fn members(set: usize) -> impl Iterator<Item = usize> + Clone {
    (0..16).filter(move |v| set >> v & 1 == 1)
}

/// A network with weights of 1, whole ones or real ones, and the most weight on each number of its vertices.
fn network(rng: &mut ChaCha8Rng, order: usize) -> (Network, Vec<f64>) {
    let (graph, kind) = (small::graph(rng, order), rng.random_range(0..3));
    let weighted = |(i, j)| {
        (
            i,
            j,
            [
                1.0,
                rng.random_range(1..5).into(),
                rng.random_range(0.1..2.0),
            ][kind],
        )
    };
    let edges = Vec::from_iter(graph.edges().map(weighted));
    let mut most = vec![0.0_f64; order + 1];
    for set in 1..1_usize << order {
        let inner = edges
            .iter()
            .filter(|edge| set >> edge.0 & set >> edge.1 & 1 == 1);
        let size = set.count_ones() as usize;
        most[size] = most[size].max(inner.map(|edge| edge.2).sum());
    }
    (
        Network::from_edges(order, edges.iter().copied()).unwrap(),
        most,
    )
}

/// Each kind of question about that network, and its optimum.
fn questions(rng: &mut ChaCha8Rng, most: &[f64]) -> [(Problem, f64); 4] {
    let order = most.len() - 1;
    let (size, density) = (
        rng.random_range(1..=order),
        [0.5, 0.7, 0.9, 1.0, 1.5][rng.random_range(0..5)],
    );
    let least = rng.random_range(1..=size);
    let ratio = |least: usize, size: usize| {
        (least..=size)
            .map(|s| most[s] / s as f64)
            .fold(0.0, f64::max)
    };
    let largest = (1..=order)
        .rfind(|&s| most[s] >= density * (s * (s - 1) / 2) as f64 - 1e-9)
        .unwrap();
    let options = ClusterOptions {
        min_size: Some(least),
        max_size: Some(size),
        ..Default::default()
    };
    let one_group = Problem::Cluster {
        k: 1,
        objective: Objective::MeanWeight,
        standardize: false,
        sigma: None,
        options,
    };
    [
        (
            Problem::Dense {
                goal: DenseGoal::Densest,
            },
            ratio(1, order),
        ),
        (
            Problem::Dense {
                goal: DenseGoal::Size(size),
            },
            most[size],
        ),
        (
            Problem::Dense {
                goal: DenseGoal::Density(density),
            },
            largest as f64,
        ),
        (one_group, 2.0 * ratio(least, size)),
    ]
}

#[test]
fn dense_sets_are_optimal() {
    let mut cores = 0;
    for seed in 0..250 {
        let rng = &mut rng(seed);
        let (network, most) = network(rng, 1 + seed as usize % 12);
        let input = Input::Network(&network);
        for (problem, best) in questions(rng, &most) {
            let solution = planted_solve::solve(input, &problem, &Settings::default()).unwrap();
            let verdict = crate::common::verdict_from_file(input, &solution, 1e-4);
            let context = format!("seed {seed}, {problem:?}: {best}, {verdict:?}");
            assert!(
                verdict.bound >= best - 1e-12 && verdict.value <= best + 1e-12,
                "{context}"
            );
            assert!(
                verdict.status == Status::Optimal && verdict.value >= best * (1.0 - 1e-4),
                "{context}"
            );
            let is_core = |step: &Step| matches!(step, Step::Dense(step) if matches!(**step, DenseStep::Core(_)));
            cores += usize::from(
                steps_of(&solution.certificate(input, None))
                    .iter()
                    .any(is_core),
            );
        }
    }
    assert!(cores >= 10, "{cores}");
}

#[test]
fn no_forged_proof_of_a_dense_set_gives_a_false_bound() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..400 {
        let rng = &mut rng(seed);
        let order = 2 + seed as usize % 7;
        let (network, most) = network(rng, order);
        for (problem, best) in questions(rng, &most) {
            let instance = Instance::new(Input::Network(&network), &problem).unwrap();
            for _ in 0..20 {
                let kept = Vec::from_iter((0..order as u32).filter(|_| rng.random_bool(0.7)));
                let edges = network.among(&kept).edges().count();
                let shares = Vec::from_iter((0..edges).map(|_| rng.random_range(-0.5..2.0)));
                let core = Core {
                    level: rng.random_range(-0.5..1.3) * most[order].max(1.0) / 2.0,
                    kept,
                };
                let size = DenseStep::Size(rng.random_range(0..order as u32 + 2));
                let mut steps = Vec::from_iter(rng.random_bool(0.4).then(|| Step::from(size)));
                steps.extend(match rng.random_range(0..4) {
                    0 => vec![DenseStep::Degrees.into()],
                    1 => vec![DenseStep::Core(core).into(), Step::Trivial],
                    _ => vec![DenseStep::Loads(core, Packed(shares)).into()],
                });
                match proved_score(&instance, steps.iter().map(Ok)) {
                    Ok(score) => {
                        assert!(
                            score >= best - 1e-12,
                            "seed {seed}, {problem:?}: {score} < {best} by {steps:?}"
                        );
                        accepted += 1;
                    }
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(
        accepted > 5000 && refused > 5000,
        "{accepted} and {refused}"
    );
}

/// The most weight of k blocks among these rows and columns.
fn best_blocks(weights: &Array2<f64>, rows: usize, columns: usize, k: usize) -> f64 {
    if k == 0 {
        return 0.0;
    }
    let subsets = |all: usize| (1..=all).filter(move |set| set & !all == 0);
    let with_block = |(r, c): (usize, usize)| {
        let sum: f64 = members(r)
            .flat_map(|i| members(c).map(move |j| weights[[i, j]]))
            .sum();
        sum / f64::from(r.count_ones() * c.count_ones()).sqrt()
            + best_blocks(weights, rows ^ r, columns ^ c, k - 1)
    };
    let blocks = subsets(rows).flat_map(|r| subsets(columns).map(move |c| (r, c)));
    blocks.map(with_block).fold(f64::NEG_INFINITY, f64::max)
}

#[test]
fn biclusters_have_true_bounds_however_their_multipliers_are_changed() {
    let (mut found, mut proved, mut forged) = (0, 0, 0);
    for seed in 0..150 {
        let rng = &mut rng(seed);
        let (rows, columns) = (rng.random_range(1..=5), rng.random_range(1..=4));
        let table = Array2::from_shape_simple_fn((rows, columns), || match seed % 2 {
            0 => rng.random_range(0..2).into(),
            _ => rng.random_range(-1.0..2.0),
        });
        let (k, threshold) = (
            rng.random_range(1..=rows.min(columns).min(3)),
            rng.random_range(0.0..1.0),
        );
        let best = best_blocks(
            &(&table - threshold),
            (1 << rows) - 1,
            (1 << columns) - 1,
            k,
        );
        let (input, problem) = (
            Input::Points(table.view()),
            Problem::Bicluster {
                k,
                threshold: Some(threshold),
            },
        );
        let solution = solve_and_verify(input, &problem, &Settings::default());
        assert!(
            solution.value <= best + 1e-12 && solution.bound >= best - 1e-12,
            "seed {seed}"
        );
        found += usize::from(solution.value >= best - 1e-12);
        proved += usize::from(solution.status == Status::Optimal);

        let instance = Instance::new(input, &problem).unwrap();
        let [Step::Spectral(honest)] = &steps_of(&solution.certificate(input, None))[..] else {
            continue;
        };
        for _ in 0..20 {
            let (mut leaf, item) = (honest.clone(), rng.random_range(0..rows + columns) as u32);
            match rng.random_range(0..5) {
                0 => leaf.mu -= rng.random::<f64>(),
                1 => leaf
                    .cuts
                    .iter_mut()
                    .for_each(|cut| cut.1 *= rng.random_range(-0.2..1.0)),
                2 => leaf.cuts.push((Cut::Side(item), rng.random())),
                3 => leaf.cuts.push((Cut::Pair([item, 0]), rng.random())),
                _ => leaf.lambda = Packed(vec![rng.random::<f64>(); rows + columns]),
            }
            if let Ok(score) = proved_score(&instance, [Ok(Step::Spectral(leaf))]) {
                assert!(score >= best - 1e-12, "seed {seed}");
                forged += 1;
            }
        }
    }
    assert!(
        found >= 145 && proved >= 75 && forged >= 40,
        "{found}, {proved} and {forged}"
    );
}
