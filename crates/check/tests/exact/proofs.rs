//! Forged proofs with multipliers of every magnitude, each pushed to the edge of what is accepted.

use num_traits::{Signed, Zero};
use planted_check::kernel::ClusterNode;
use planted_check::model::{BitMatrix, Instance, Status};
use planted_check::{Claim, Cut, Eta, Form, Packed, Spectral, Statement, Step, Support, verify};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::numbers::{Exact, exact, is_positive_definite, rng, wild};
use crate::problems::Case;

/// Random multipliers that have the right signs: of the data's own size, wild, or cancelling.
fn forge(form: &Form, rng: &mut ChaCha8Rng) -> Spectral {
    let (n, mut row) = (form.order(), vec![0.0; form.order()]);
    form.score_row(0, &mut row);
    let (score, mass) = (
        row.iter().fold(0.0, |most, x| x.abs().max(most)),
        form.masses()[0],
    );
    let (wildness, common) = ([0.0, 0.1, 0.9][rng.random_range(0..3)], wild(rng, score));
    let numbers = |rng: &mut ChaCha8Rng, count: usize, size: f64| {
        let size = size.min(1e300);
        let number = |_| match rng.random_bool(wildness) {
            true => wild(rng, common),
            false => size * rng.random_range(-1.0..1.0),
        };
        Packed((0..count).map(number).collect())
    };
    let mut lambda = numbers(rng, n, score / mass);
    let rank = rng.random_range(0..3).min(n);
    let mut factor = numbers(rng, n * rank, score.sqrt());
    if rank == 1 && rng.random() {
        // λ = −cw and B = √(2c)·w cancel in the slack and in the bound, however large c is.
        let c = common.abs();
        lambda = Packed(form.masses().iter().map(|w| -c * w).collect());
        factor = Packed(
            form.masses()
                .iter()
                .map(|w| c.sqrt() * 2_f64.sqrt() * w)
                .collect(),
        );
    }
    if form.leaves_out() {
        lambda
            .0
            .iter_mut()
            .for_each(|lambda| *lambda = lambda.abs());
    }
    let support = [Support::All, Support::Forbidden][rng.random_range(0..2)];
    let pairs = (0..n).flat_map(|i| (0..i).map(move |j| (i, j)));
    let listed = pairs
        .filter(|&(i, j)| support == Support::All || form.forbidden().get(i, j))
        .count();
    let eta = match rng.random_range(0..3) {
        0 => Eta::Zero,
        1 => Eta::Entries {
            support,
            values: numbers(rng, listed, score),
        },
        _ => Eta::Blocks {
            support,
            labels: (0..n as u32).map(|i| (i + 1) % 2).collect(),
            table: numbers(rng, 2 * n, score / mass / mass),
        },
    };
    let mut cuts = Vec::new();
    for _ in 0..rng.random_range(0..3) {
        let mut items = Vec::from_iter(0..n as u32);
        items.shuffle(rng);
        let cut = match (rng.random_range(0..3), &items[..]) {
            (0, &[i, j, ..]) => Cut::Pair([i, j]),
            (1, &[i, j, h, ..]) => Cut::Triangle([i, j, h]),
            _ if !form.leaves_out() && n > form.k() => Cut::Clique(items[..=form.k()].into()),
            _ => continue,
        };
        cuts.push((cut, numbers(rng, 1, score).0[0].abs()));
    }
    Spectral {
        mu: 0.0,
        lambda,
        eta,
        factor,
        cuts,
    }
}

/// Lowers μ to the least double that the checker accepts, if there is one.
pub(crate) fn at_the_edge(form: &Form, mut multipliers: Spectral) -> Option<Spectral> {
    let double = |rank: i64| f64::from_bits(rank.unsigned_abs()).copysign(rank as f64);
    let mut accepts = |rank| {
        multipliers.mu = double(rank);
        form.prove(&multipliers).is_ok()
    };
    let mut accepted = [1e100, 1e200, 1e300, 1e305, 1e307]
        .map(|mu: f64| mu.to_bits() as i64)
        .into_iter()
        .find(|&rank| accepts(rank))?;
    let mut refused = -(f64::MAX.to_bits() as i64);
    while refused + 1 < accepted {
        let middle = refused.midpoint(accepted);
        *(if accepts(middle) {
            &mut accepted
        } else {
            &mut refused
        }) = middle;
    }
    Some(Spectral {
        mu: double(accepted),
        ..multipliers
    })
}

/// Requires what the specification does, in exact arithmetic: a definite slack. Returns t.
fn assert_valid(form: &Form, scores: &[Vec<Exact>], w: &[Exact], multipliers: &Spectral) -> Exact {
    let (n, mu) = (w.len(), exact(multipliers.mu));
    let lambda = |i: usize| exact(*multipliers.lambda.0.get(i).unwrap_or(&0.0));
    let rank = multipliers.factor.0.len() / n;
    let b = |i: usize, c: usize| exact(multipliers.factor.0[i * rank + c]);
    let gram = |i, j| (0..rank).map(|c| b(i, c) * b(j, c)).sum::<Exact>();
    let mut slack = vec![vec![Exact::zero(); n]; n];
    let mut listed = 0;
    for (i, j) in (0..n).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let forbidden = form.forbidden().get(i, j);
        let on = |support: &Support| j < i && (forbidden || *support == Support::All);
        let eta = match &multipliers.eta {
            Eta::Entries { support, values } if on(support) => {
                listed += 1;
                exact(values.0[listed - 1])
            }
            Eta::Blocks {
                support,
                labels,
                table,
            } if on(support) => {
                let t = |i: usize, j: usize| exact(table.0[2 * i + labels[j] as usize]);
                &w[i] * &w[j] * (t(i, j) + t(j, i))
            }
            _ => Exact::zero(),
        };
        let eta = if forbidden || eta.is_positive() {
            eta
        } else {
            Exact::zero()
        };
        let diagonal = if i == j { &mu * &w[i] } else { Exact::zero() };
        slack[i][j] =
            diagonal + gram(i, j) + lambda(i) * &w[j] + lambda(j) * &w[i] - &scores[i][j] - eta;
        slack[j][i] = slack[i][j].clone();
    }
    let mut t = mu * exact(form.k() as f64)
        + (0..n)
            .map(|i| lambda(i) * exact(2.0) + gram(i, i) / &w[i])
            .sum::<Exact>();
    for (cut, y) in &multipliers.cuts {
        form.for_each_term(cut, |i, j, a| {
            slack[i][j] += exact(*y) * exact(a / 2.0);
            slack[j][i] += exact(*y) * exact(a / 2.0);
        });
        if let Cut::Clique(_) = cut {
            let mut masses = w.to_vec();
            masses.sort();
            t -= exact(*y) / masses[form.k() - 1..].iter().sum::<Exact>();
        }
    }
    assert!(is_positive_definite(slack), "{multipliers:?} on {form:?}");
    t
}

/// A random tree of links and splits, with forged leaves.
fn grow(node: &ClusterNode, rng: &mut ChaCha8Rng, steps: &mut Vec<Step>) {
    let form = node.form().unwrap();
    let (i, j) = (
        rng.random_range(0..form.order()),
        rng.random_range(0..form.order()),
    );
    let parts: Box<[u32]> = (0..form.order())
        .map(|_| u32::from(rng.random_bool(0.2)))
        .collect();
    let (step, children) = match (node.link(i, j), node.split(&parts)) {
        (Ok(children), _) => (Step::Link(i as u32, j as u32), children.into()),
        (_, Ok(children)) if rng.random() => (Step::Split(parts), children),
        _ => {
            let leaf = at_the_edge(&form, forge(&form, rng)).filter(|_| rng.random_bool(0.8));
            (
                leaf.map_or(Step::Trivial, |leaf| Step::Spectral(leaf.into())),
                Vec::new(),
            )
        }
    };
    steps.push(step);
    children.iter().for_each(|child| grow(child, rng, steps));
}

#[test]
fn an_accepted_spectral_step_on_a_clustering_holds_exactly() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..120 {
        let rng = &mut rng(seed);
        let case = Case::random(seed, rng);
        let Ok(Instance::Clustering(clustering)) = Instance::new(case.data.view(), &case.problem)
        else {
            continue;
        };
        let root = ClusterNode::root(&clustering);
        let form = if seed % 2 == 0 {
            root.form()
        } else {
            root.link(0, 2).unwrap()[1].form()
        }
        .unwrap();
        for _ in 0..3 {
            let Some(multipliers) = at_the_edge(&form, forge(&form, rng)) else {
                refused += 1;
                continue;
            };
            let t = assert_valid(&form, &case.scores, &case.masses, &multipliers);
            assert!(exact(form.prove(&multipliers).unwrap()) >= t, "seed {seed}");
            accepted += 1;
        }
    }
    assert!(
        accepted > 150 && refused > 20,
        "{accepted} accepted, {refused} refused"
    );
}

#[test]
fn an_accepted_spectral_step_on_a_graph_holds_exactly() {
    let mut accepted = 0;
    for seed in 0..200 {
        let (rng, mut edges) = (&mut rng(seed), BitMatrix::new(5, 5));
        for (i, j) in (0..5)
            .flat_map(|i| (0..i).map(move |j| (i, j)))
            .filter(|_| rng.random())
        {
            edges.set(i, j);
            edges.set(j, i);
        }
        let is_biclique = seed % 4 == 0;
        let form = if is_biclique {
            Form::biclique(&edges)
        } else {
            Form::cliques(&edges, seed as usize % 4)
        };
        let mut multipliers = forge(&form, rng);
        if is_biclique {
            (multipliers.lambda, multipliers.cuts) = Default::default();
        }
        let Some(multipliers) = at_the_edge(&form, multipliers) else {
            continue;
        };
        let score = |i: usize, j: usize| exact(f64::from(!is_biclique || (i < 5) != (j < 5)));
        let n = form.order();
        let scores = Vec::from_iter((0..n).map(|i| Vec::from_iter((0..n).map(|j| score(i, j)))));
        let t = assert_valid(&form, &scores, &vec![exact(1.0); n], &multipliers);
        let t = if is_biclique {
            t.max(Exact::zero()).pow(2)
        } else {
            t
        };
        assert!(
            exact(form.prove(&multipliers).unwrap()) >= t.floor(),
            "seed {seed}"
        );
        accepted += 1;
    }
    assert!(accepted > 80, "{accepted} accepted");
}

#[test]
fn no_verdict_is_false_whatever_the_tree_and_the_answer() {
    let (mut verdicts, mut optimal) = (0, 0);
    for seed in 0..96 {
        let rng = &mut rng(1000 + seed);
        let case = Case::random(seed, rng);
        let input = case.data.view();
        let Ok(Instance::Clustering(clustering)) = Instance::new(input, &case.problem) else {
            continue;
        };
        let answers = Vec::from_iter(
            case.answers()
                .into_iter()
                .map(|groups| (case.score(&groups), groups)),
        );
        let best = answers.iter().max().unwrap();
        let sign = if case.problem.maximises() { 1.0 } else { -1.0 };
        for (score, groups) in [
            best,
            best,
            answers.choose(rng).unwrap(),
            answers.choose(rng).unwrap(),
        ] {
            let (value, optimum) = (case.value(score), case.value(&best.0));
            let enclosure = clustering.value(groups).unwrap().enclosure();
            assert!(
                exact(enclosure.low()) <= value && value <= exact(enclosure.high()),
                "seed {seed}"
            );

            let mut steps = Vec::new();
            grow(&ClusterNode::root(&clustering), rng, &mut steps);
            let statement = Statement {
                problem: case.problem.clone(),
                reading: None,
                digest: input.digest(),
                gap: 0.99,
            };
            // With no claim to fall short of, whatever the steps prove comes back.
            let claim = Claim {
                answers: Vec::new(),
                statement,
                groups: groups.clone(),
                bound: sign * f64::MAX,
            };
            let verdict = verify(input, &claim, steps.iter().map(Ok), 1e-4).unwrap();
            assert!(
                (exact(verdict.bound) - &optimum) * exact(sign) >= Exact::zero(),
                "seed {seed}: {steps:?}"
            );
            if verdict.status == Status::Optimal {
                assert!(
                    (&value - optimum).abs() <= exact(1e-4) * value.abs(),
                    "seed {seed}"
                );
                optimal += 1;
            }
            verdicts += 1;
        }
    }
    assert!(
        verdicts > 300 && optimal > 5,
        "{verdicts} verdicts, {optimal} optimal"
    );
}
