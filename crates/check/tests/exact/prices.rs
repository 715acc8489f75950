//! The rules on coordinates, with forged prices and turns, against every group of small tables.

use ndarray::Array2;
use num_traits::Zero;
use planted_check::kernel::ClusterNode;
use planted_check::model::{Data, Instance, Objective, Problem};
use planted_check::{Ball, CentreStep, Packed, Prices, Spectral, Step};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::numbers::{Exact, exact, rng, wild};
use crate::problems::{Case, squared_distances};
use crate::proofs::at_the_edge;

/// Points with duplicates and ties, on a line or not, far from the origin, and at any scale.
/// Also returns a typical squared distance.
fn table(seed: u64, rng: &mut ChaCha8Rng) -> (Case, f64) {
    let (n, columns, k) = (6, rng.random_range(1..4), rng.random_range(1..4));
    let mut points = Array2::from_shape_simple_fn((n, columns), || match seed % 3 {
        0 => f64::from(rng.random_range(0..3)),
        _ => rng.random_range(0.0..3.0),
    });
    if seed % 3 == 2 {
        points = Array2::from_shape_fn((n, columns), |(i, c)| points[[i, 0]] * (c + 1) as f64);
    }
    let (offset, scale) =
        [(0.0, 1.0), (1e9, 1.0), (0.0, 1e90), (5.0, 1e-90)][seed as usize / 3 % 4];
    let (points, standardize) = ((points + offset) * scale, seed.is_multiple_of(5));
    let half = |row: Vec<Exact>| row.iter().map(|square| square * exact(-0.5)).collect();
    let scores = squared_distances(&points, standardize)
        .into_iter()
        .map(half)
        .collect();
    let problem = Problem::Cluster {
        k,
        objective: Objective::KMeans,
        standardize,
        sigma: None,
        options: Default::default(),
    };
    let case = Case::new(Data::Points(points), problem, Objective::KMeans, k, scores);
    (case, if standardize { 1.0 } else { scale * scale })
}

fn best_score(case: &Case) -> Exact {
    case.answers()
        .iter()
        .map(|groups| case.score(groups))
        .max()
        .unwrap()
}

/// A reflection, which keeps every distance, then scaled by `stretch`.
fn turn(columns: usize, stretch: f64, rng: &mut ChaCha8Rng) -> Packed {
    let v = Vec::from_iter((0..columns).map(|_| rng.random_range(-1.0..1.0)));
    let squares: f64 = v.iter().map(|x| x * x).sum();
    let entry = |at: usize| {
        f64::from(at / columns == at % columns) - 2.0 * v[at / columns] * v[at % columns] / squares
    };
    Packed(
        (0..columns * columns)
            .map(|at| stretch * entry(at))
            .collect(),
    )
}

/// The bound at the least μ that the checker accepts, and that μ.
fn least_mu(
    node: &ClusterNode,
    mut prices: Prices,
    step: impl Fn(Prices) -> Step,
) -> Option<(f64, f64)> {
    let mut check = |bits: u64| {
        prices.mu = f64::from_bits(bits);
        node.check(&[step(prices.clone())]).ok()
    };
    let (mut refused, mut accepted) = (0, 1e300_f64.to_bits());
    check(accepted)?;
    while accepted - refused > 1 {
        let middle = refused.midpoint(accepted);
        *(if check(middle).is_some() {
            &mut accepted
        } else {
            &mut refused
        }) = middle;
    }
    Some((check(accepted)?, f64::from_bits(accepted)))
}

#[test]
fn no_group_gains_more_than_an_accepted_mu() {
    let (mut accepted, mut tight, mut positive) = (0, 0, 0);
    for seed in 0..120 {
        let rng = &mut rng(seed);
        let (case, size) = table(seed, rng);
        let Ok(Instance::Clustering(clustering)) = Instance::new(case.data.view(), &case.problem)
        else {
            unreachable!()
        };
        let (root, columns) = (ClusterNode::root(&clustering), clustering.score_length());
        let wildness = [0.0, 0.0, 0.3][rng.random_range(0..3)];
        let price = |_| {
            if rng.random_bool(wildness) {
                wild(rng, size)
            } else {
                size * rng.random_range(0.2..1.5)
            }
        };
        let lambda = Packed((0..6).map(price).collect());
        let prices = Prices {
            mu: 0.0,
            lambda: lambda.clone(),
            turn: turn(columns, 1.0 - 1e-14, rng),
            boxes: 1500,
        };

        let stretched = Prices {
            mu: 1e300,
            turn: turn(columns, 1.0 + 1e-14, rng),
            ..prices.clone()
        };
        assert!(root.check(&[Step::Prices(stretched.into())]).is_err());
        let Some((score, mu)) = least_mu(&root, prices, |prices| Step::Prices(prices.into()))
        else {
            continue;
        };
        let gain = |set: usize| {
            let group = Vec::from_iter((0..6).filter(|i| set >> i & 1 == 1));
            group.iter().map(|&i| exact(lambda.0[i])).sum::<Exact>() + case.score(&vec![group])
        };
        let best_gain = (1..64).map(gain).max().unwrap();
        assert!(
            exact(mu) >= best_gain && exact(score) >= best_score(&case),
            "seed {seed}"
        );
        accepted += 1;
        tight += usize::from(exact(mu) < best_gain * exact(1.00001));
        positive += usize::from(score < 0.0);
    }
    assert!(
        accepted > 90 && tight > 70 && positive > 20,
        "{accepted}, {tight}, {positive}"
    );
}

/// Whether the mean of a group of points lies in a ball, exactly.
fn holds(ball: &Ball, points: &Array2<f64>, group: &[usize]) -> bool {
    let mean = |c: usize| {
        group.iter().map(|&i| exact(points[[i, c]])).sum::<Exact>() / exact(group.len() as f64)
    };
    let square = |(row, &offset): (&[f64], &f64)| {
        let along = row
            .iter()
            .enumerate()
            .map(|(c, &q)| exact(q) * (mean(c) - exact(points[[ball.anchor as usize, c]])))
            .sum::<Exact>()
            - exact(offset);
        &along * &along
    };
    let rows = ball.turn.0.chunks(points.ncols());
    rows.zip(&ball.offset.0).map(square).sum::<Exact>() <= exact(ball.radius) * exact(ball.radius)
}

/// On a grid, with whole centres and radii, many means lie on a border.
#[test]
fn no_group_gains_more_than_its_tolls_allow() {
    let (mut accepted, mut raised) = (0, 0);
    for seed in (0..200_u64).filter(|seed| seed / 3 % 4 < 2 && !seed.is_multiple_of(5)) {
        let rng = &mut rng(seed);
        let (case, _) = table(seed, rng);
        let (Ok(Instance::Clustering(clustering)), Data::Points(points)) =
            (Instance::new(case.data.view(), &case.problem), &case.data)
        else {
            unreachable!()
        };
        let (mut node, columns) = (ClusterNode::root(&clustering), points.ncols());
        let turn = match seed % 3 {
            0 => Packed(Array2::eye(columns).into_iter().collect()),
            _ => turn(columns, 1.0 - 1e-14, rng),
        };
        let mut tolls = Vec::new();
        for _ in 0..rng.random_range(1..4) {
            let ball = Ball {
                anchor: rng.random_range(0..6),
                offset: Packed(
                    (0..columns)
                        .map(|_| f64::from(rng.random_range(-1..2)) / 2.0)
                        .collect(),
                ),
                turn: turn.clone(),
                radius: f64::from(rng.random_range(0..4)) / 2.0,
            };
            assert!(
                node.count(
                    &Ball {
                        anchor: 6,
                        ..ball.clone()
                    },
                    0
                )
                .is_err()
            );
            let child = rng.random_range(0..2);
            node = node.count(&ball, rng.random_range(0..2)).unwrap()[child].clone();
            tolls.push([1.0, -1.0][child] * rng.random_range(0.0..2.0));
        }
        let lambda = Packed((0..6).map(|_| rng.random_range(-0.3..1.5)).collect());
        let prices = Prices {
            mu: 1e9,
            lambda: lambda.clone(),
            turn,
            boxes: 3000,
        };
        let with = |prices, tolls: Vec<f64>| Step::from(CentreStep::Prices(prices, Packed(tolls)));
        let shrunk = Prices {
            turn: Packed(prices.turn.0.iter().map(|q| q / 2.0).collect()),
            ..prices.clone()
        };
        for forged in [
            with(prices.clone(), tolls.iter().map(|toll| -toll).collect()),
            with(prices.clone(), [&tolls[..], &[0.0]].concat()),
            with(prices.clone(), vec![f64::NAN]),
            with(shrunk, tolls.clone()),
        ] {
            assert!(node.check(&[forged]).is_err(), "seed {seed}");
        }

        let (score, mu) = least_mu(&node, prices, |prices| with(prices, tolls.clone())).unwrap();
        for group in (1..64).map(|set: usize| Vec::from_iter((0..6).filter(|i| set >> i & 1 == 1)))
        {
            let paid = node
                .zones()
                .iter()
                .zip(&tolls)
                .filter(|(zone, _)| holds(&zone.ball, points, &group));
            let allowed = exact(mu) + paid.map(|(_, &toll)| exact(toll)).sum::<Exact>();
            let fees: Exact = group.iter().map(|&i| exact(lambda.0[i])).sum();
            assert!(fees + case.score(&vec![group]) <= allowed, "seed {seed}");
        }
        let keeps_counts = |groups: &Vec<Vec<usize>>| {
            node.zones().iter().all(|zone| {
                let count = groups
                    .iter()
                    .filter(|group| holds(&zone.ball, points, group))
                    .count();
                if zone.is_ceiling {
                    count <= zone.limit
                } else {
                    count >= zone.limit
                }
            })
        };
        for groups in case.answers().into_iter().filter(keeps_counts) {
            assert!(exact(score) >= case.score(&groups), "seed {seed}");
            accepted += 1;
        }
        raised += usize::from(exact(score) < best_score(&case));
    }
    assert!(accepted > 300 && raised > 2, "{accepted}, {raised}");
}

#[test]
fn no_bound_by_axes_is_false() {
    let mut positive = 0;
    for seed in 0..150 {
        let rng = &mut rng(seed);
        let (case, size) = table(seed, rng);
        let Ok(Instance::Clustering(clustering)) = Instance::new(case.data.view(), &case.problem)
        else {
            unreachable!()
        };
        let root = ClusterNode::root(&clustering);
        let form = root.scatter_form().unwrap().form;
        let entries = form.order() * rng.random_range(0..2);
        let factor = Packed((0..entries).map(|_| wild(rng, 3.0 * size.sqrt())).collect());
        let Some(edge) = at_the_edge(
            &form,
            Spectral {
                factor,
                ..Spectral::default()
            },
        ) else {
            continue;
        };
        match root.check(&[Step::Axes(edge.clone().into())]) {
            Ok(score) => {
                assert!(exact(score) >= best_score(&case), "seed {seed}");
                positive += usize::from(exact(score) < Exact::zero());
            }
            Err(_) => assert!(edge.mu < 0.0),
        }
    }
    assert!(positive > 20, "{positive} bounds were positive");
}
