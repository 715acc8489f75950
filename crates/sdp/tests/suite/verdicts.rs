//! Large solutions are not mistaken for none, and programs that have none are still found out.

use std::collections::BTreeMap;

use ndarray::Array2;
use planted_sdp::{Method, Program, Relation, Settings, SolveError, Status, StoppedBy, solve};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::known::{Family, Kind, Known};

fn status(program: &Program) -> Status {
    solve(program, &Settings::default()).unwrap().status
}

fn symmetric(order: usize, rng: &mut ChaCha8Rng) -> Array2<f64> {
    let a = Array2::from_shape_simple_fn((order, order), || rng.random_range(-1.0..1.0));
    &a + &a.t()
}

/// A semidefinite matrix of this rank.
fn gram(order: usize, rank: usize, rng: &mut ChaCha8Rng) -> Array2<f64> {
    let a = Array2::from_shape_simple_fn((order, rank), || rng.random_range(-1.0..1.0));
    a.dot(&a.t())
}

fn inner(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
    (a * b).sum()
}

/// Random matrices, all orthogonal to `ray`.
fn orthogonal_to(ray: &Array2<f64>, count: usize, rng: &mut ChaCha8Rng) -> Vec<Array2<f64>> {
    let projected = |a: Array2<f64>| &a - ray * (inner(&a, ray) / inner(ray, ray));
    (0..count)
        .map(|_| projected(symmetric(ray.nrows(), rng)))
        .collect()
}

/// Maximise ⟨C, X⟩ subject to ⟨Aᵢ, X⟩ = bᵢ.
fn program(c: &Array2<f64>, a: &[Array2<f64>], b: impl IntoIterator<Item = f64>) -> Program {
    let mut program = Program::new();
    let x = program.semidefinite(c.nrows());
    program.maximize(x.inner(c.view()));
    for (a, b) in a.iter().zip(b) {
        program.constrain(x.inner(a.view()), Relation::Equal, b);
    }
    program
}

/// X₀₀ = 1 and Xᵢᵢ₊₁ = gᵢXᵢᵢ, so that each diagonal entry is at least gᵢ² times the one before.
fn growing_x(size: f64, rng: &mut ChaCha8Rng) -> Program {
    let links = rng.random_range(1..7);
    let mut program = Program::new();
    let x = program.semidefinite(links + 1);
    program.minimize([x.entry(links, links, 1.0)]);
    program.constrain([x.entry(0, 0, 1.0)], Relation::Equal, 1.0);
    for i in 0..links {
        let growth = size.powf(0.5 / links as f64) * rng.random_range(0.9..1.1);
        program.constrain(
            [x.entry(i, i + 1, 1.0), x.entry(i, i, -growth)],
            Relation::Equal,
            0.0,
        );
    }
    program
}

/// The least trace of P ⪰ 0 with −AᵀP − PA ⪰ I, for a stable chain A. The entries of P are y.
fn growing_y(size: f64, rng: &mut ChaCha8Rng) -> Program {
    let order = rng.random_range(2..8);
    let coupling = 1.2 * size.powf(0.5 / (order - 1) as f64);
    let chain = Array2::from_shape_fn((order, order), |(i, j)| match j.checked_sub(i) {
        Some(0) => -rng.random_range(0.9..1.1),
        Some(1) => coupling,
        _ => 0.0,
    });
    let mut program = Program::new();
    let (decay, p) = (program.semidefinite(order), program.semidefinite(order));
    program.maximize(decay.trace());
    for (i, j) in (0..order).flat_map(|j| (0..=j).map(move |i| (i, j))) {
        let mut unit = Array2::zeros((order, order));
        (unit[[i, j]], unit[[j, i]]) = (1.0, 1.0);
        let image = -(chain.t().dot(&unit) + unit.dot(&chain));
        let terms = decay
            .inner(image.view())
            .into_iter()
            .chain(p.inner(unit.view()));
        program.constrain(terms, Relation::Equal, f64::from(i == j));
    }
    program
}

/// Dense constraints that a definite X meets, of which one eigenvalue has this size. One constraint
/// is nearly semidefinite with a negative right-hand side, so no X is much smaller.
fn dense_x(size: f64, rng: &mut ChaCha8Rng) -> Program {
    let order = rng.random_range(3..9);
    let line = gram(order, 1, rng);
    let line = &line / line.diag().sum();
    let mut a = orthogonal_to(&line, order, rng);
    let mut b: Vec<f64> = a.iter().map(|a| a.diag().sum()).collect();
    a.push(Array2::eye(order) - &line * (1.0 + order as f64 / size));
    b.push(-1.0);
    program(&-Array2::eye(order), &a, b)
}

/// x₀ = x₁ and (1 + 1/size)x₀ = x₁ + 1, which all but contradict each other.
fn nearly_dependent(size: f64, rng: &mut ChaCha8Rng) -> Program {
    let mut program = Program::new();
    let (x, unit) = (program.nonnegative(2), rng.random_range(0.5..2.0));
    program.minimize([x.scalar(0, 1.0)]);
    for (slope, rhs) in [(1.0, 0.0), (1.0 + 1.0 / size, 1.0)] {
        program.constrain(
            [x.scalar(0, slope * unit), x.scalar(1, -unit)],
            Relation::Equal,
            rhs,
        );
    }
    program
}

#[test]
fn a_program_with_a_large_solution_is_never_called_infeasible() {
    let families = [growing_x, growing_y, dense_x, nearly_dependent];
    for (number, family) in families.into_iter().enumerate() {
        for (power, seed) in (8..=13).flat_map(|power| (0..10).map(move |seed| (power, seed))) {
            let found = status(&family(
                10f64.powi(power),
                &mut ChaCha8Rng::seed_from_u64(seed),
            ));
            assert!(
                !matches!(found, Status::PrimalInfeasible | Status::DualInfeasible),
                "family {number}, size 1e{power}, seed {seed}"
            );
        }
    }
}

/// The constraints add up to a definite matrix, and their right-hand sides to −1.
fn without_x(order: usize, rng: &mut ChaCha8Rng) -> Program {
    let mut a: Vec<_> = (0..order).map(|_| symmetric(order, rng)).collect();
    let mut b: Vec<f64> = a.iter().map(|a| a.diag().sum()).collect();
    a.push(
        a.iter()
            .fold(gram(order, 2 * order, rng), |rest, a| rest - a),
    );
    b.push(-1.0 - b.iter().sum::<f64>());
    program(&-gram(order, order, rng), &a, b)
}

/// A definite matrix changes no constraint, and improves the objective.
fn without_y(order: usize, rng: &mut ChaCha8Rng) -> Program {
    let ray = gram(order, 2 * order, rng);
    let a = orthogonal_to(&ray, order + 1, rng);
    let c = &a[0] + &ray;
    program(&c, &a[1..], a[1..].iter().map(|a| a.diag().sum()))
}

/// The last constraint is the sum of some others, but for its right-hand side.
fn contradictory(order: usize, rng: &mut ChaCha8Rng) -> Program {
    let mut a: Vec<_> = (0..order).map(|_| symmetric(order, rng)).collect();
    a.push(
        a[1..]
            .iter()
            .fold(Array2::zeros((order, order)), |sum, a| sum + a),
    );
    let mut b: Vec<f64> = a.iter().map(|a| a.diag().sum()).collect();
    b[order] += 0.01;
    program(&-gram(order, order, rng), &a, b)
}

#[test]
fn a_program_with_a_ray_is_called_infeasible() {
    for (order, seed) in [3, 6, 20]
        .into_iter()
        .flat_map(|order| (0..10).map(move |seed| (order, seed)))
    {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let found = [
            without_x(order, rng),
            contradictory(order, rng),
            without_y(order, rng),
        ]
        .map(|program| status(&program));
        let expected = [
            Status::PrimalInfeasible,
            Status::PrimalInfeasible,
            Status::DualInfeasible,
        ];
        assert_eq!(found, expected, "order {order}, seed {seed}");
    }
}

#[test]
fn a_ray_may_lie_beside_a_part_that_stays_bounded() {
    for (order, seed) in [2, 5, 15]
        .into_iter()
        .flat_map(|order| (0..10).map(move |seed| (order, seed)))
    {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut program = Program::new();
        let x = program.semidefinite(order);
        program.maximize(x.inner(gram(order, order, rng).view()));
        for i in 1..order {
            program.constrain([x.entry(i, i, 1.0)], Relation::Equal, 1.0);
        }
        assert_eq!(
            status(&program),
            Status::DualInfeasible,
            "order {order}, seed {seed}"
        );
        program.constrain([x.entry(0, 0, 1.0)], Relation::Equal, 1.0);
        program.constrain([x.entry(0, 1, 1.0)], Relation::AtLeast, 1.001);
        assert_eq!(
            status(&program),
            Status::PrimalInfeasible,
            "order {order}, seed {seed}"
        );
    }
}

#[test]
fn a_large_solution_is_optimal() {
    for (family, seed) in [growing_x, growing_y]
        .into_iter()
        .flat_map(|family| (0..10).map(move |seed| (family, seed)))
    {
        let program = family(1e11, &mut ChaCha8Rng::seed_from_u64(seed));
        assert_eq!(status(&program), Status::Optimal, "seed {seed}");
    }
}

/// Solves so many programs of known verdict, at three degrees of bad scaling, and prints their
/// statuses. None may be wrong. Returns the shares of the solvable ones, and of those with a ray,
/// that got their verdict.
fn solve_known(count: u64, method: Method) -> [f64; 2] {
    use Kind::*;
    let families = [Family::Linear, Family::SecondOrder, Family::Semidefinite];
    let kinds = [
        Solvable,
        Degenerate,
        Infeasible,
        Unbounded,
        Unattained,
        WeaklyInfeasible,
        Gap,
    ];
    let cases = families.into_iter().flat_map(|family| {
        let possible = if family == Family::Linear { 4 } else { 7 };
        kinds
            .into_iter()
            .take(possible)
            .map(move |kind| (family, kind))
    });
    let cases = cases.flat_map(|case| [0, 4, 30].map(|bits| (case, bits)));
    let settings = Settings {
        method,
        ..Settings::default()
    };
    let (mut table, mut wrong, mut verdicts) =
        (BTreeMap::<_, usize>::new(), Vec::new(), [vec![], vec![]]);
    for (seed, ((family, kind), bits)) in (0..count).zip(cases.cycle()) {
        let mut known = Known::new(family, kind, seed);
        let unit = known.rescale(bits);
        let solution = match solve(&known.program(), &settings) {
            Err(SolveError::UnsupportedCone) => continue,
            outcome => outcome.unwrap(),
        };
        let miss =
            (solution.primal_objective / unit - known.value).abs() / (1.0 + known.value.abs());
        let has_value = matches!(kind, Solvable | Degenerate | Unattained);
        let has_note = !solution.notes.is_empty();
        let is_right = match solution.status {
            Status::Optimal => has_value && miss < 1e-4,
            Status::ReducedAccuracy => (has_value && miss < 0.1) || (kind == Gap && has_note),
            Status::PrimalInfeasible => matches!(kind, Infeasible | WeaklyInfeasible),
            Status::DualInfeasible => matches!(kind, Unbounded | WeaklyInfeasible),
            Status::Stopped => kind != Gap || has_note || method == Method::LowRank,
        };
        wrong.extend((!is_right).then_some((seed, kind, solution.status)));
        if matches!(kind, Solvable | Infeasible | Unbounded) {
            verdicts[usize::from(kind != Solvable)]
                .push(f64::from(solution.stopped_by == StoppedBy::Proof));
        }
        *table
            .entry(format!("{kind:?} {:?}", solution.status))
            .or_default() += 1;
    }
    println!("{table:#?}");
    assert_eq!(wrong, []);
    verdicts.map(|verdicts| verdicts.iter().sum::<f64>() / verdicts.len() as f64)
}

#[test]
fn the_interior_point_method_gives_no_wrong_verdict_and_misses_few() {
    let shares = solve_known(2000, Method::InteriorPoint);
    assert!(shares.iter().all(|&share| share >= 0.98), "{shares:?}");
}

#[test]
fn the_low_rank_method_gives_no_wrong_verdict() {
    let [solved, _] = solve_known(270, Method::LowRank);
    assert!(solved > 0.3, "{solved}");
}
