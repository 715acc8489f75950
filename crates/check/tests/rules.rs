//! Steps of every kind with random contents: whichever the checker accepts, their bound is true.

use ndarray::Array2;
use planted_check::model::{
    Bipartite, ClusterOptions, CommunityObjective, CommunityOptions, Graph, Groups, Input,
    Instance, Network, Objective, Problem, Weights, components,
};
use planted_check::{
    CliqueCover, CommunityStep, Eigenvalues, Eta, Orbit, Packed, Prices, Reduction, Spectral,
    StarBatch, Stars, Step, Support, VertexPrices, format, proved_score_of_others,
};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Rng;

const ORDER: u32 = 7;
const TAGS: usize = 30;

fn any_set(rng: &mut Rng, share: f64) -> Vec<u32> {
    (0..ORDER).filter(|_| rng.random_bool(share)).collect()
}

/// A list with an entry for each item is only right if this happens to be their number.
fn any_count(rng: &mut Rng) -> u32 {
    rng.random_range(3..=ORDER + 3).min(ORDER)
}

fn graph_step(rng: &mut Rng) -> Step {
    let (vertex, count, size) = (
        rng.random_range(0..ORDER),
        any_count(rng),
        rng.random_range(0..12),
    );
    let mut permutation = Vec::from_iter(0..count);
    permutation.swap(
        (vertex % count) as usize,
        rng.random_range(0..count) as usize,
    );
    match rng.random_range(0..20) {
        0 => Step::Listed,
        1 => Step::Search(size, rng.random_range(0..3)),
        2 => Step::Reduce(size),
        3 => Step::Take([vertex].into()),
        4 => Step::Orbit(
            Orbit {
                vertex,
                symmetries: vec![permutation],
            }
            .into(),
        ),
        5 => Step::Split((0..count).map(|_| rng.random_range(0..2)).collect()),
        6 | 7 => Step::Pack(any_set(rng, 0.3).into()),
        8 => {
            let denominator = rng.random_range(1..5);
            let prices = (0..count)
                .map(|_| rng.random_range(0..4) % denominator)
                .collect();
            Step::VertexPrices(
                VertexPrices {
                    denominator,
                    prices,
                }
                .into(),
            )
        }
        9 | 10 => {
            let drop = Reduction::Drop(rng.random_range(0..ORDER), vertex);
            Step::Shrink(
                [
                    [Reduction::Take(vertex), Reduction::Fold(vertex), drop]
                        [rng.random_range(0..3)],
                ]
                .into(),
            )
        }
        11 => {
            let cliques = (0..3)
                .map(|_| (any_set(rng, 0.3), rng.random_range(0..7)))
                .collect();
            Step::CliqueCover(
                CliqueCover {
                    denominator: 2,
                    cliques,
                }
                .into(),
            )
        }
        12 => {
            permutation.shuffle(rng);
            Step::Order(permutation.into())
        }
        13 => Step::Colouring,
        14 => Step::Conflicts(size),
        15 => Step::Cover(any_set(rng, 0.3).into()),
        16 => {
            // η takes the scores off the pairs that are not joined.
            let (labels, table) = (vec![0; count as usize], Packed(vec![-0.5; count as usize]));
            let eta = Eta::Blocks {
                support: Support::Forbidden,
                labels,
                table,
            };
            let multipliers = Spectral {
                mu: rng.random_range(1.0..9.0),
                eta: if rng.random() { eta } else { Eta::Zero },
                ..Spectral::default()
            };
            [Step::Spectral, Step::Unique][rng.random_range(0..2)](multipliers.into())
        }
        _ => Step::Branch(vertex),
    }
}

fn biclique_step(rng: &mut Rng) -> Step {
    let [a, b] = [4, 4].map(|count| rng.random_range(0..count));
    match rng.random_range(0..6) {
        0 => Step::Reduce(rng.random_range(0..9)),
        1 => Step::Sides(a, b),
        2 => Step::Listed,
        3 => Step::Right(b),
        _ => Step::Left(a),
    }
}

/// The closing steps to try on a leaf, the strongest first.
fn graph_leaves(_: &mut Rng) -> Vec<Step> {
    [Step::Listed]
        .into_iter()
        .chain((0..30).map(|size| Step::Search(size, 99)))
        .collect()
}

fn clustering_step(rng: &mut Rng) -> Step {
    let [i, j] = [ORDER; 2].map(|count| rng.random_range(0..count));
    match rng.random_range(0..8) {
        0 => Step::Unplaceable(any_set(rng, 0.7).into()),
        1 => Step::Components,
        2 => Step::Alone(any_set(rng, 0.2).into()),
        3 => Step::Split(
            (0..any_count(rng))
                .map(|_| rng.random_range(0..2))
                .collect(),
        ),
        4 => Step::Trivial,
        _ => Step::Link(i, j),
    }
}

fn clustering_leaves(rng: &mut Rng) -> Vec<Step> {
    let (count, kind) = (any_count(rng), rng.random_range(0..5));
    let lambda = Packed((0..count).map(|_| rng.random_range(0.0..0.1)).collect());
    let step = |x: f64| match kind {
        0 => Step::Enumerate((0..count).collect(), 0.5 / x - 0.1),
        1 => Step::Axes(
            Spectral {
                mu: x,
                ..Spectral::default()
            }
            .into(),
        ),
        2 => Step::Spectral(
            Spectral {
                mu: x,
                ..Spectral::default()
            }
            .into(),
        ),
        3 => {
            let turn = Packed(vec![1.0, 0.0, 0.0, 1.0]);
            Step::Prices(
                Prices {
                    mu: x / 10.0,
                    lambda: lambda.clone(),
                    turn,
                    boxes: 500,
                }
                .into(),
            )
        }
        _ => {
            let (ceilings, order) = (Packed(vec![x.max(1.01), x]), (0..count).collect());
            Step::Eigenvalues(
                Eigenvalues {
                    ceilings,
                    order,
                    room: 1e-6,
                }
                .into(),
            )
        }
    };
    (0..20)
        .map(|power| step(0.05 * 1.25_f64.powi(power)))
        .collect()
}

fn community_step(rng: &mut Rng) -> Step {
    let [i, j] = [ORDER; 2].map(|count| rng.random_range(0..count));
    match rng.random_range(0..6) {
        0 | 1 => CommunityStep::Absorb(
            [[i, j], [j, rng.random_range(0..ORDER)]][..rng.random_range(1..=2)].into(),
        )
        .into(),
        2 => Step::Split(
            (0..any_count(rng))
                .map(|_| u32::from(rng.random_bool(0.2)))
                .collect(),
        ),
        _ => Step::Link(i, j),
    }
}

/// Stars with any items, and with multipliers of any size.
fn community_leaves(rng: &mut Rng) -> Vec<Step> {
    let (count, rank) = (any_count(rng), rng.random_range(0..3));
    let batch = |_| {
        let (centres, points, y) = (
            rng.random_range(0..3),
            rng.random_range(0..4),
            rng.random_range(0..6),
        );
        let rows = [y]
            .into_iter()
            .chain((0..centres + points).map(|_| rng.random_range(0..count)))
            .collect();
        StarBatch {
            centres,
            points,
            rows,
        }
    };
    let (batches, hubs) = ((0..2).map(batch).collect(), any_set(rng, 0.3));
    let factor = Packed(
        (0..hubs.len() * rank)
            .map(|_| rng.random_range(-0.7..0.7))
            .collect(),
    );
    vec![
        CommunityStep::Stars(Stars {
            unit: rng.random_range(-0.05..0.3),
            batches,
            hubs,
            factor,
        })
        .into(),
    ]
}

/// The best answers and their value, by trying every way to fill `k` groups. A biclique's sides
/// share the `ORDER` vertices, of which four are on the left.
fn optima(instance: &Instance, problem: &Problem, k: usize) -> (Option<f64>, Vec<Groups>) {
    let (sign, places) = (if problem.maximises() { 1.0 } else { -1.0 }, k + 1);
    let count = if let Problem::Communities { .. } = problem {
        (1..=ORDER as usize).product()
    } else {
        places.pow(ORDER)
    };
    let answer = |code: usize| {
        let members = |label| {
            (0..ORDER as usize).filter(move |&i| code / places.pow(i as u32) % places == label)
        };
        let groups: Groups = match problem {
            Problem::Biclique { .. } => vec![
                members(0).filter(|&v| v < 4).collect(),
                members(0).filter_map(|v| v.checked_sub(4)).collect(),
            ],
            Problem::Communities { .. } => {
                // Each item joins the group of an earlier one, or begins one.
                let earlier = |i: usize| code / (1..=i).product::<usize>() % (i + 1);
                let labels =
                    components(ORDER as usize, (0..ORDER as usize).map(|i| [i, earlier(i)]));
                let group =
                    |label| Vec::from_iter((0..labels.len()).filter(|&i| labels[i] == label));
                (0..labels.len())
                    .map(group)
                    .filter(|group| !group.is_empty())
                    .collect()
            }
            _ => (0..k).map(|label| members(label).collect()).collect(),
        };
        Some((sign * instance.value(&groups).ok()?.estimate, groups))
    };
    let answers = Vec::from_iter((0..count).filter_map(answer));
    let best = answers.iter().map(|it| it.0).max_by(f64::total_cmp);
    let optima = answers.into_iter().filter(|it| Some(it.0) == best);
    (
        best.map(|best| sign * best),
        optima.map(|it| it.1).collect(),
    )
}

struct Forger {
    any_step: fn(&mut Rng) -> Step,
    leaves: fn(&mut Rng) -> Vec<Step>,
}

impl Forger {
    /// Grows a proof at random, and counts the steps of each tag that are accepted.
    fn grow(&self, input: Input, problem: &Problem, rng: &mut Rng, accepted: &mut [usize; TAGS]) {
        let Ok(instance) = Instance::new(input, problem) else {
            return;
        };
        let description = problem.description();
        let (optimum, mut listed) = optima(&instance, problem, description.k.unwrap_or(1));
        // With all optima but one listed, that one must still be within the bound.
        listed.truncate(listed.len().saturating_sub(1) * usize::from(description.lists_optima));
        let mut holds = |steps: &[Step], new: usize| {
            let Ok(score) = proved_score_of_others(&instance, &listed, steps.iter().map(Ok)) else {
                return false;
            };
            let slack = optimum.map_or(0.0, |optimum| instance.bound_from_score(score) - optimum);
            let is_true = if problem.maximises() {
                slack > -1e-12
            } else {
                slack < 1e-12
            };
            assert!(is_true, "{steps:?} on {instance:?} but for {listed:?}");
            let mut bytes = Vec::new();
            format::encode(&steps[new], &mut bytes);
            accepted[usize::from(bytes[0])] += 1;
            true
        };
        let mut steps = vec![Step::Trivial];
        for _ in 0..120 {
            let (place, step) = (rng.random_range(0..steps.len()), (self.any_step)(rng));
            for children in 0..4 {
                let mut grown = steps.clone();
                grown.splice(
                    place..=place,
                    [vec![step.clone()], vec![Step::Trivial; children]].concat(),
                );
                if !holds(&grown, place) {
                    continue;
                }
                // The least that each leaf can prove shows a fault above it most sharply.
                for leaf in place + usize::from(step != Step::Trivial)..=place + children {
                    let closes = |last: &Step| {
                        grown[leaf] = last.clone();
                        holds(&grown, leaf)
                    };
                    grown[leaf] = (self.leaves)(rng)
                        .into_iter()
                        .find(closes)
                        .unwrap_or(Step::Trivial);
                }
                if grown.len() < 12 {
                    steps = grown;
                }
                break;
            }
        }
    }
}

fn pairs(rng: &mut Rng, all: impl Iterator<Item = (usize, usize)>) -> Vec<(usize, usize)> {
    let density = rng.random_range(0.2..0.9);
    all.filter(|_| rng.random_bool(density)).collect()
}

fn forge_on_graphs(seed: u64, accepted: &mut [usize; TAGS]) {
    let (rng, n) = (&mut Rng::seed_from_u64(seed), ORDER as usize);
    let forger = Forger {
        any_step: graph_step,
        leaves: graph_leaves,
    };
    let plain = Graph::try_from_edges(
        n,
        pairs(rng, (0..n).flat_map(|v| (0..v).map(move |u| (u, v)))),
    )
    .unwrap();
    let disjoint = Problem::DisjointCliques {
        k: 1 + seed as usize % 3,
    };
    forger.grow(Input::Graph(&plain), &disjoint, rng, accepted);
    let weights = (0..n).map(|_| rng.random_range(1..=1 + seed % 4)).collect();
    let graph = plain.with_weights(Weights::whole(weights).ok());
    for complement in [false, true] {
        forger.grow(
            Input::Graph(&graph),
            &Problem::Clique { complement },
            rng,
            accepted,
        );
    }
    let graph =
        Bipartite::try_from_edges(4, 3, pairs(rng, (0..12).map(|e| (e / 3, e % 3)))).unwrap();
    let [min_left, min_right] = [3, 3].map(|most| rng.random_range(1..most));
    let forger = Forger {
        any_step: biclique_step,
        ..forger
    };
    forger.grow(
        Input::Bipartite(&graph),
        &Problem::Biclique {
            min_left,
            min_right,
        },
        rng,
        accepted,
    );
}

fn forge_on_clusterings(seed: u64, accepted: &mut [usize; TAGS]) {
    let (rng, n) = (&mut Rng::seed_from_u64(seed), ORDER as usize);
    let forger = Forger {
        any_step: clustering_step,
        leaves: clustering_leaves,
    };
    let cluster = |k, objective, options| Problem::Cluster {
        k,
        objective,
        standardize: false,
        sigma: None,
        options,
    };
    let points = Array2::from_shape_simple_fn((n, 2), || rng.random::<f64>().powi(3));
    let options = match seed % 2 {
        0 => ClusterOptions::default(),
        _ => ClusterOptions {
            min_size: Some(rng.random_range(1..4)),
            apart: pairs(rng, (0..3).map(|i| (i, (i + 1) % 3)))
                .into_iter()
                .map(<[_; 2]>::from)
                .collect(),
            ..ClusterOptions::default()
        },
    };
    let kmeans = cluster(
        2 + usize::from(seed.is_multiple_of(4)),
        Objective::KMeans,
        options,
    );
    forger.grow(Input::Points(points.view()), &kmeans, rng, accepted);
    let edges = pairs(
        rng,
        (0..n).flat_map(|v| (v.saturating_sub(2)..v).map(move |u| (u, v))),
    );
    let edges = Vec::from_iter(
        edges
            .into_iter()
            .map(|(u, v)| (u, v, rng.random_range(0.5..2.0))),
    );
    let network = Network::from_edges(n, edges).unwrap();
    let objective = [Objective::NormalizedCut, Objective::RatioCut][seed as usize % 2];
    forger.grow(
        Input::Network(&network),
        &cluster(2, objective, ClusterOptions::default()),
        rng,
        accepted,
    );
}

fn forge_on_communities(seed: u64, accepted: &mut [usize; TAGS]) {
    let (rng, n) = (&mut Rng::seed_from_u64(seed), ORDER as usize);
    let forger = Forger {
        any_step: community_step,
        leaves: community_leaves,
    };
    let edges = pairs(
        rng,
        (0..n).flat_map(|v| (v.saturating_sub(2)..=v).map(move |u| (u, v))),
    );
    let (objective, least) = [
        (CommunityObjective::Modularity, 1),
        (CommunityObjective::Correlation, -2),
    ][seed as usize % 2];
    let scale = [1.0, 0.3][rng.random_range(0..2)];
    let edges = Vec::from_iter(
        edges
            .into_iter()
            .map(|(u, v)| (u, v, scale * f64::from(rng.random_range(least..4)))),
    );
    let number = [0.0, 0.5, 1.0, 1.7, -0.25][rng.random_range(0..5)];
    let mut link = || Vec::from_iter(rng.random_bool(0.3).then(|| [0, rng.random_range(1..n)]));
    let options = CommunityOptions {
        resolution: (least > 0).then_some(number),
        threshold: (least < 0).then_some(number),
        together: link(),
        apart: link(),
    };
    let network = Network::from_edges(n, edges).unwrap();
    forger.grow(
        Input::Network(&network),
        &Problem::Communities { objective, options },
        rng,
        accepted,
    );
}

#[test]
fn every_rule_is_accepted_often_and_none_proves_too_much() {
    let mut accepted = [0; TAGS];
    (0..300).for_each(|seed| forge_on_graphs(seed, &mut accepted));
    (0..100).for_each(|seed| forge_on_clusterings(seed, &mut accepted));
    (0..150).for_each(|seed| forge_on_communities(seed, &mut accepted));
    assert!(
        accepted.iter().all(|&count| count >= 5),
        "by tag: {accepted:?}"
    );
}
