//! Communities against the objectives' definitions and every partition.

mod common;

use planted_certify::Step;
use planted_certify::check::{CommunityStep, proved_score};
use planted_solve::model::ndarray::Array2;
use planted_solve::model::{Data, Instance, labels};
use planted_solve::{
    CommunityObjective, CommunityOptions, Digraph, Groups, Input, Network, Problem, Settings,
    Status, audit, communities, solve, stability, verify,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use common::{forged_claims, steps_of, verdict_from_file};

struct Case {
    /// An undirected edge is in both its entries, and a loop in its one.
    arcs: Array2<f64>,
    is_directed: bool,
    objective: CommunityObjective,
    options: CommunityOptions,
}

impl Case {
    fn random(seed: u64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (n, density, is_whole) = (
            rng.random_range(1..=8),
            rng.random_range(0.2..1.0),
            rng.random(),
        );
        let (is_signed, is_directed, scale) = (
            seed % 2 == 1,
            seed % 6 < 2,
            [1.0, 1.0, 1e-60, 1e60][rng.random_range(0..4)],
        );
        let mut arcs = Array2::from_shape_simple_fn((n, n), || {
            let weight: f64 = rng.random_range(if is_signed { -3.0 } else { 0.5 }..3.0);
            scale
                * f64::from(rng.random_bool(density))
                * if is_whole { weight.round() } else { weight }
        });
        if !is_directed {
            arcs = Array2::from_shape_fn((n, n), |(i, j)| arcs[[i.min(j), i.max(j)]]);
        }
        let number = Some([0.0, 0.5, 1.0, 1.0, 2.3][rng.random_range(0..5)]);
        let threshold = number.map(|it| scale * it * [1.0, 1.0, -0.5][rng.random_range(0..3)]);
        let mut links = || {
            let pairs = (0..n).flat_map(|i| (0..i).map(move |j| [i, j]));
            Vec::from_iter(pairs.filter(|_| seed % 5 < 2 && rng.random_bool(0.1)))
        };
        let (resolution, threshold) = (
            number.filter(|_| !is_signed),
            threshold.filter(|_| is_signed),
        );
        let options = CommunityOptions {
            resolution,
            threshold,
            together: links(),
            apart: links(),
        };
        let objective = if is_signed {
            CommunityObjective::Correlation
        } else {
            CommunityObjective::Modularity
        };
        Self {
            arcs,
            is_directed,
            objective,
            options,
        }
    }

    fn data(&self, is_sparse: bool) -> Data {
        let (n, entries) = (
            self.arcs.nrows(),
            self.arcs
                .indexed_iter()
                .map(|((i, j), &weight)| (i, j, weight)),
        );
        match (self.is_directed, is_sparse) {
            (true, _) => Data::Digraph(Digraph::from_arcs(n, entries).unwrap()),
            (_, true) => Data::Network(
                Network::from_edges(n, entries.filter(|edge| edge.0 >= edge.1)).unwrap(),
            ),
            _ => Data::Similarity(self.arcs.clone()),
        }
    }

    fn value(&self, labels: &[usize]) -> f64 {
        let n = labels.len();
        let pairs = (0..n)
            .flat_map(|i| (0..n).map(move |j| (i, j)))
            .filter(|&(i, j)| labels[i] == labels[j]);
        if let Some(threshold) = self.options.threshold {
            let weight = |(i, j)| {
                self.arcs[[i, j]]
                    + if self.is_directed {
                        self.arcs[[j, i]]
                    } else {
                        0.0
                    }
            };
            return pairs
                .filter(|(i, j)| i < j)
                .map(|pair| weight(pair) - threshold)
                .sum();
        }
        let mut arcs = self.arcs.clone();
        arcs.diag_mut().mapv_inplace(|weight| {
            if self.is_directed {
                weight
            } else {
                2.0 * weight
            }
        });
        let (total, resolution) = (arcs.sum(), self.options.resolution.unwrap());
        pairs
            .map(|(i, j)| {
                arcs[[i, j]] - resolution * arcs.row(i).sum() * arcs.column(j).sum() / total
            })
            .sum::<f64>()
            / total
    }

    fn answers(&self) -> Vec<Vec<usize>> {
        let mut all = vec![vec![]];
        for _ in 0..self.arcs.nrows() {
            let extended = |labels: &Vec<usize>| {
                Vec::from_iter(
                    (0..=labels.iter().max().map_or(0, |last| last + 1))
                        .map(|label| [&labels[..], &[label]].concat()),
                )
            };
            all = all.iter().flat_map(extended).collect();
        }
        let CommunityOptions {
            together, apart, ..
        } = &self.options;
        all.retain(|labels| {
            together.iter().all(|&[i, j]| labels[i] == labels[j])
                && apart.iter().all(|&[i, j]| labels[i] != labels[j])
        });
        all
    }

    fn optimum(&self) -> Option<f64> {
        self.answers()
            .iter()
            .map(|labels| self.value(labels))
            .max_by(f64::total_cmp)
    }
}

#[test]
fn small_cases_end_at_the_optimum_of_all_partitions() {
    let (mut infeasible, mut optimal) = (0, 0);
    for seed in 0..900 {
        let case = Case::random(seed);
        let (data, problem) = (
            case.data(seed % 4 < 2),
            Problem::Communities {
                objective: case.objective,
                options: case.options.clone(),
            },
        );
        let Ok(solution) = solve(data.view(), &problem, &Settings::default()) else {
            assert!(case.arcs.sum() == 0.0 && seed % 2 == 0, "seed {seed}");
            continue;
        };
        assert_eq!(
            (
                verdict_from_file(data.view(), &solution, 1e-4).status,
                &solution.notes[..]
            ),
            (solution.status, &[][..]),
            "seed {seed}"
        );
        let Some(optimum) = case.optimum() else {
            assert!(
                solution.status == Status::Infeasible
                    && solution.details.clustering.unwrap().conflict.is_some(),
                "seed {seed}"
            );
            infeasible += 1;
            continue;
        };
        let found = Vec::from_iter(
            labels(&solution.groups, case.arcs.nrows())
                .into_iter()
                .flatten(),
        );
        let noise = 1e-12
            * if seed % 2 == 0 {
                1.0
            } else {
                case.arcs
                    .fold(case.options.threshold.unwrap().abs(), |most, x| {
                        x.abs().max(most)
                    })
            };
        assert!(
            (case.value(&found) - solution.value).abs() <= noise
                && solution.bound >= optimum - noise,
            "seed {seed}"
        );
        // A relative gap cannot close on a value that is 0 but for rounding.
        assert!(
            solution.status == Status::Optimal || optimum.abs() <= noise,
            "seed {seed}: {solution:?}"
        );
        optimal += usize::from(solution.status == Status::Optimal);
    }
    assert!(
        infeasible > 5 && optimal > 750,
        "{infeasible} infeasible, {optimal} optimal"
    );
}

fn random_signs(n: usize, seed: u64) -> Array2<f64> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let square = Array2::from_shape_simple_fn((n, n), || f64::from(rng.random_range(-50..=50)));
    Array2::from_shape_fn((n, n), |(i, j)| square[[i.min(j), i.max(j)]])
}

#[test]
fn branching_closes_what_stars_leave_on_any_number_of_threads() {
    let mut branched = 0;
    for seed in 0..4 {
        let matrix = random_signs(32, seed);
        let input = Input::Similarity(matrix.view());
        let on = |threads| {
            communities(
                input,
                Default::default(),
                &Settings {
                    threads: Some(threads),
                    ..Settings::default()
                },
            )
            .unwrap()
        };
        let (one, three) = (on(1), on(3));
        assert_eq!(
            (verdict_from_file(input, &one, 0.0).status, &one.groups),
            (Status::Optimal, &three.groups)
        );
        branched += usize::from(
            steps_of(&one.certificate(input, None))
                .iter()
                .any(|step| matches!(step, Step::Link(..))),
        );
    }
    assert!(branched > 0);
}

#[test]
fn altered_stars_prove_nothing_false() {
    let (rng, matrix) = (&mut ChaCha8Rng::seed_from_u64(0), random_signs(16, 0));
    let input = Input::Similarity(matrix.view());
    let solution = communities(input, Default::default(), &Settings::default()).unwrap();
    let (instance, steps) = (
        Instance::new(input, &solution.problem).unwrap(),
        steps_of(&solution.certificate(input, None)),
    );
    let (mut tight, mut refused) = (0, 0);
    for _ in 0..3000 {
        let mut forged = steps.clone();
        let Some(Step::Communities(last)) = forged.last_mut() else {
            panic!("{steps:?}")
        };
        let CommunityStep::Stars(stars) = &mut **last else {
            panic!("{steps:?}")
        };
        let index = rng.random_range(0..stars.batches.len());
        let batch = &mut stars.batches[index];
        let place = rng.random_range(0..batch.rows.len());
        match rng.random_range(0..6) {
            0 => stars.unit *= [-1.0, 0.999, 1e300, f64::NAN][rng.random_range(0..4)],
            1 => (batch.centres, batch.points) = (batch.centres - 1, batch.points + 1),
            2 => batch.rows[place] = u32::MAX,
            _ => batch.rows[place] = rng.random_range(0..17),
        }
        match proved_score(&instance, forged.iter().map(Ok)) {
            Ok(bound) => {
                assert!(bound >= solution.value, "{forged:?}");
                tight += usize::from(bound == solution.value);
            }
            Err(_) => refused += 1,
        }
    }
    assert!(
        tight > 10 && refused > 100,
        "{tight} tight, {refused} refused"
    );
}

#[test]
fn a_block_model_is_recovered_and_its_audit_names_the_misplaced() {
    let planted = planted_synth::block_model(&[60; 5], 0.3, 0.01, 1).unwrap();
    let (input, mut truth) = (Input::Graph(&planted.instance), planted.groups.clone());
    truth.sort();
    let expected = 0.3 * 5.0 * 1770.0 + 0.01 * 36_000.0;
    assert!((planted.instance.edge_count() as f64 - expected).abs() < 4.0 * expected.sqrt());
    let solution = communities(input, Default::default(), &Settings::default()).unwrap();
    assert_eq!(
        (
            verdict_from_file(input, &solution, 1e-4).status,
            &solution.groups
        ),
        (Status::Optimal, &truth)
    );
    let mut given: Groups = truth.clone();
    let strays = given[0].split_off(57);
    given.push(strays.clone());
    let verdict = audit(input, &solution.problem, &given, &Settings::default()).unwrap();
    assert_eq!((verdict.status, verdict.moved), (Status::Bounded, strays));
}

#[test]
fn no_nearly_best_partition_differs_on_more_pairs_than_is_claimed() {
    let (mut claims, mut forged, settings) = (0, 0, Settings::default());
    for seed in 0..150 {
        let (case, slack) = (Case::random(seed), [0.0, 0.05, 0.2][seed as usize % 3]);
        let (data, n, all) = (case.data(true), case.arcs.nrows(), case.answers());
        let problem = Problem::Communities {
            objective: case.objective,
            options: case.options.clone(),
        };
        let Some(solution) = solve(data.view(), &problem, &settings)
            .ok()
            .filter(|_| !all.is_empty())
        else {
            continue;
        };
        let flat = |groups: &Groups| Vec::from_iter(labels(groups, n).into_iter().flatten());
        let (own, mut certificate) = (
            flat(&solution.groups),
            solution.certificate(data.view(), None),
        );
        let differing = |other: &Vec<usize>| {
            let pairs = (0..n).flat_map(|i| (0..i).map(move |j| (i, j)));
            pairs
                .filter(|&(i, j)| (own[i] == own[j]) != (other[i] == other[j]))
                .count() as u64
        };
        let value = case.value(&own);
        let furthest = |slack: f64| {
            let within = all
                .iter()
                .filter(|other| case.value(other) >= value - slack * value.abs());
            within.map(differing).max().unwrap()
        };
        let found = stability(data.view(), &certificate, slack, &settings).unwrap();
        if let Some(rival) = &found.rival {
            let theirs = flat(&rival.groups);
            assert!(
                all.contains(&theirs) && rival.count == differing(&theirs),
                "seed {seed}"
            );
            assert!(
                case.value(&theirs)
                    >= value
                        - (slack + 1e-9) * value.abs()
                        - 1e-15 * case.arcs.abs().sum().min(1.0),
                "seed {seed}"
            );
        }
        certificate.proof = found.after(certificate.proof);
        let verified = verify(data.view(), &certificate).unwrap().stability;
        assert_eq!(
            verified.map(|it| it.0.at_most),
            found.at_most,
            "seed {seed}"
        );
        assert!(
            found.at_most.is_none_or(|count| count >= furthest(slack)),
            "seed {seed}"
        );
        claims += usize::from(found.at_most.is_some());
        for (slack, at_most) in forged_claims(data.view(), &certificate) {
            assert!(furthest(slack) <= at_most, "seed {seed}");
            forged += 1;
        }
    }
    assert!(claims > 80 && forged > 200, "{claims}, {forged}");
}
