//! The solver's answers, checked against known optima and residuals computed here.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ndarray::Array2;
use planted_linalg::SymmetricEigen;
use planted_sdp::{
    BlockValue, Cone, MatrixVariable, Program, Relation, Sense, Settings, Solution, SolveError,
    Status, Term, solve,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn solved(program: &Program) -> Solution {
    solve(program, &Settings::default()).unwrap()
}

fn dense(block: &BlockValue) -> Array2<f64> {
    match block {
        BlockValue::Matrix(matrix) => matrix.clone(),
        BlockValue::Vector(vector) => Array2::from_diag(vector),
    }
}

fn lowest_eigenvalue(matrix: &Array2<f64>) -> f64 {
    *SymmetricEigen::default()
        .values(matrix.view())
        .unwrap()
        .last()
        .unwrap()
}

fn value(terms: &[Term], x: &[Array2<f64>]) -> f64 {
    terms
        .iter()
        .map(|term| term.coefficient * x[term.block][[term.row, term.column]])
        .sum()
}

/// Σ yᵢAᵢ − weight · C, block by block.
fn slack(program: &Program, y: &[f64], weight: f64) -> Vec<Array2<f64>> {
    let mut blocks: Vec<_> = program
        .cones
        .iter()
        .map(|cone| Array2::zeros((cone.order(), cone.order())))
        .collect();
    let rows = program
        .constraints
        .iter()
        .map(|constraint| &constraint.terms)
        .zip(y.iter().copied());
    for (terms, y) in rows.chain([(&program.objective, -weight)]) {
        for term in terms {
            blocks[term.block][[term.row, term.column]] += y * term.coefficient / 2.0;
            blocks[term.block][[term.column, term.row]] += y * term.coefficient / 2.0;
        }
    }
    blocks
}

fn dual_value(program: &Program, y: &[f64]) -> f64 {
    program
        .constraints
        .iter()
        .zip(y)
        .map(|(constraint, y)| constraint.rhs * y)
        .sum()
}

/// Confirms optimality by weak duality, from X and y alone.
fn assert_optimal(program: &Program, solution: &Solution) {
    assert_eq!(
        solution.status,
        Status::Optimal,
        "{:?}",
        solution.dimacs_errors
    );
    let sign = if program.sense == Sense::Maximize {
        1.0
    } else {
        -1.0
    };
    let x: Vec<_> = solution.x.iter().map(dense).collect();
    let allowed = 1e-7
        * program.constraints.iter().fold(1.0, |scale, constraint| {
            (1.0 + constraint.rhs.abs()).max(scale)
        });
    for (constraint, y) in program.constraints.iter().zip(&solution.y) {
        let excess = value(&constraint.terms, &x) - constraint.rhs;
        assert!(match constraint.relation {
            Relation::Equal => excess.abs() <= allowed,
            Relation::AtMost => excess <= allowed && sign * y >= -1e-6,
            Relation::AtLeast => excess >= -allowed && sign * y <= 1e-6,
        });
    }
    assert!(x.iter().all(|x| lowest_eigenvalue(x) >= -1e-9));
    for (z, reported) in slack(program, &solution.y, 1.0)
        .into_iter()
        .zip(&solution.z)
    {
        let z = sign * z;
        assert!(lowest_eigenvalue(&z) >= -1e-5);
        assert!(
            (z - dense(reported))
                .iter()
                .all(|error| error.abs() <= 1e-5)
        );
    }
    let (primal, dual) = (
        value(&program.objective, &x),
        dual_value(program, &solution.y),
    );
    assert!((primal - dual).abs() <= 1e-7 * (1.0 + primal.abs() + dual.abs()));
    assert!((primal - solution.primal_objective).abs() <= 1e-9 * (1.0 + primal.abs()));
}

fn assert_infeasible(program: &Program) {
    let solution = solved(program);
    assert_eq!(solution.status, Status::PrimalInfeasible);
    assert!((dual_value(program, &solution.y) + 1.0).abs() < 1e-9);
    assert!(
        slack(program, &solution.y, 0.0)
            .iter()
            .all(|z| lowest_eigenvalue(z) >= -1e-7)
    );
}

/// Lovász's ϑ of a cycle.
fn cycle(order: usize) -> (Program, MatrixVariable) {
    let mut program = Program::new();
    let x = program.semidefinite(order);
    program.maximize(x.inner(Array2::ones((order, order)).view()));
    program.constrain(x.trace(), Relation::Equal, 1.0);
    for i in 0..order {
        program.constrain([x.entry(i, (i + 1) % order, 1.0)], Relation::Equal, 0.0);
    }
    (program, x)
}

/// Sparse, arrow-shaped, low-rank or dense terms on one block.
fn random_terms(rng: &mut ChaCha8Rng, block: usize, cone: Cone, shapes: u32) -> Vec<Term> {
    let n = cone.order();
    let v: Vec<f64> = (0..n).map(|_| rng.random_range(-1.0..1.0)).collect();
    let term = |row, column, coefficient| Term {
        block,
        row,
        column,
        coefficient,
    };
    let square = (0..n).flat_map(|i| (0..n).map(move |j| (i, j)));
    match (cone, rng.random_range(0..shapes)) {
        (Cone::Nonnegative(_), _) => (0..n)
            .step_by(rng.random_range(1..4))
            .map(|i| term(i, i, v[i]))
            .collect(),
        (_, 0) => v
            .iter()
            .take(2)
            .map(|&value| term(rng.random_range(0..n), rng.random_range(0..n), value))
            .collect(),
        (_, 1) => (0..n).map(|i| term(n / 2, i, v[i])).collect(),
        (_, 2) => square.map(|(i, j)| term(i, j, v[i] * v[j])).collect(),
        _ => square
            .map(|(i, j)| term(i, j, rng.random_range(-1.0..1.0)))
            .collect(),
    }
}

/// Feasible at X = I, and bounded by its trace.
pub(crate) fn random_program(seed: u64) -> Program {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut program = Program::new();
    let (largest, shapes) = (
        if seed.is_multiple_of(8) { 90 } else { 14 },
        rng.random_range(1..=4),
    );
    for _ in 0..rng.random_range(1..4) {
        let order = rng.random_range(1..largest);
        program.cones.push(if rng.random_bool(0.7) {
            Cone::Semidefinite(order)
        } else {
            Cone::Nonnegative(order)
        });
    }
    let cones = program.cones.clone();
    let identity: Vec<_> = cones.iter().map(|cone| Array2::eye(cone.order())).collect();
    let terms = |rng: &mut ChaCha8Rng| -> Vec<Term> {
        cones
            .iter()
            .enumerate()
            .flat_map(|(block, &cone)| random_terms(rng, block, cone, shapes))
            .collect()
    };
    program.objective = terms(&mut rng);
    program.sense = if rng.random() {
        Sense::Maximize
    } else {
        Sense::Minimize
    };
    for _ in 0..rng.random_range(0..2 * largest) {
        let terms = terms(&mut rng);
        let (relation, room) = [
            (Relation::Equal, 0.0),
            (Relation::AtMost, 0.5),
            (Relation::AtLeast, -0.5),
        ][rng.random_range(0..3)];
        let rhs = value(&terms, &identity) + room;
        program.constrain(terms, relation, rhs);
    }
    let diagonal = |(block, cone): (usize, &Cone)| {
        (0..cone.order()).map(move |i| Term {
            block,
            row: i,
            column: i,
            coefficient: 1.0,
        })
    };
    program.constrain(
        cones.iter().enumerate().flat_map(diagonal),
        Relation::AtMost,
        4.0 * largest as f64,
    );
    program
}

#[test]
fn odd_cycles_reach_their_known_theta() {
    for order in [5, 31, 101] {
        let (program, _) = cycle(order);
        let solution = solved(&program);
        assert_optimal(&program, &solution);
        let cosine = (std::f64::consts::PI / order as f64).cos();
        assert!(
            (solution.primal_objective / (order as f64 * cosine / (1.0 + cosine)) - 1.0).abs()
                < 1e-6
        );
    }
}

#[test]
fn random_programs_are_solved() {
    for seed in 0..300 {
        println!("seed {seed}");
        let program = random_program(seed);
        assert_optimal(&program, &solved(&program));
    }
}

#[test]
fn the_thread_count_changes_no_bit() {
    let (program, _) = cycle(151);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| solved(&program))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn empty_repeated_and_dependent_constraints_change_nothing() {
    let (mut program, x) = cycle(5);
    program.constrain([], Relation::Equal, 0.0);
    program.constrain(
        [x.entry(0, 2, 1.0), x.entry(2, 0, -1.0)],
        Relation::Equal,
        0.0,
    );
    program.constrain(x.trace(), Relation::Equal, 1.0);
    program.constrain(
        x.trace().chain([x.entry(0, 1, 0.3), x.entry(1, 2, -7.0)]),
        Relation::Equal,
        1.0,
    );
    let solution = solved(&program);
    assert_optimal(&program, &solution);
    assert!((solution.primal_objective - 5f64.sqrt()).abs() < 1e-6);
}

#[test]
fn infeasible_programs_come_with_a_proof() {
    let (feasible, x) = cycle(5);
    let impossible: [(Vec<Term>, Relation, f64); 5] = [
        (vec![], Relation::Equal, 1.0),
        (vec![], Relation::AtMost, -1.0),
        (x.trace().collect(), Relation::Equal, 1.001),
        (vec![x.entry(0, 0, 1.0)], Relation::Equal, -1.0),
        (vec![x.entry(0, 2, 1.0)], Relation::AtLeast, 0.6),
    ];
    for (terms, relation, rhs) in impossible {
        let mut program = feasible.clone();
        program.constrain(terms, relation, rhs);
        assert_infeasible(&program);
    }
}

#[test]
fn an_unbounded_program_comes_with_a_ray() {
    let (mut program, x) = cycle(5);
    program.constraints[0].terms = vec![x.entry(0, 0, 1.0)];
    let solution = solved(&program);
    assert_eq!(solution.status, Status::DualInfeasible);
    let ray = [solution.matrix(x).to_owned()];
    assert!(
        lowest_eigenvalue(&ray[0]) >= -1e-12
            && (value(&program.objective, &ray) - 1.0).abs() < 1e-9
    );
    assert!(
        program
            .constraints
            .iter()
            .all(|constraint| value(&constraint.terms, &ray).abs() < 1e-7)
    );
}

#[test]
fn large_and_small_data_are_not_taken_for_infeasibility() {
    for (rhs, cost) in [
        (1e10, 1.0),
        (1.0, 1e10),
        (1e10, -1e10),
        (1e-6, 1e6),
        (1e6, 1e-6),
    ] {
        let (mut program, _) = cycle(5);
        program.constraints[0].rhs = rhs;
        program
            .objective
            .iter_mut()
            .for_each(|term| term.coefficient = cost);
        program.sense = if cost > 0.0 {
            Sense::Maximize
        } else {
            Sense::Minimize
        };
        let solution = solved(&program);
        assert_eq!(solution.status, Status::Optimal, "{rhs} {cost}");
        assert!((solution.primal_objective / (rhs * cost * 5f64.sqrt()) - 1.0).abs() < 1e-5);
    }
}

#[test]
fn programs_without_constraints_or_variables_are_solved() {
    let mut program = Program::new();
    assert_eq!(solved(&program).status, Status::Optimal);
    let x = program.semidefinite(3);
    program.semidefinite(0);
    program.minimize(x.trace().chain([x.entry(0, 1, 1.0)]));
    assert!(solved(&program).primal_objective.abs() < 1e-6);
    program.sense = Sense::Maximize;
    assert_eq!(solved(&program).status, Status::DualInfeasible);
}

#[test]
fn a_tolerance_out_of_reach_is_not_called_optimal() {
    let solution = solve(
        &cycle(31).0,
        &Settings {
            tolerance: 1e-30,
            ..Settings::default()
        },
    )
    .unwrap();
    assert_eq!(solution.status, Status::ReducedAccuracy);
    assert!(
        solution
            .dimacs_errors
            .iter()
            .all(|error| error.abs() < 1e-8)
    );
}

#[test]
fn limits_and_the_cancel_flag_stop_a_run() {
    let (program, _) = cycle(31);
    let (cancel, seen) = (
        Arc::new(AtomicBool::new(false)),
        Arc::new(Mutex::new(Vec::new())),
    );
    let (flag, log) = (Arc::clone(&cancel), Arc::clone(&seen));
    let watched = Settings {
        cancel: Some(cancel),
        progress: Some(Arc::new(move |iteration| {
            log.lock().unwrap().push(iteration.number);
            flag.store(iteration.number == 3, Ordering::Relaxed);
        })),
        ..Settings::default()
    };
    let counted = Settings {
        max_iterations: 2,
        ..Settings::default()
    };
    let timed = Settings {
        time_limit: Some(Duration::ZERO),
        ..Settings::default()
    };
    for (settings, iterations) in [(watched, 3), (counted, 2), (timed, 0)] {
        let solution = solve(&program, &settings).unwrap();
        assert_eq!(
            (solution.status, solution.iterations),
            (Status::Stopped, iterations)
        );
    }
    assert_eq!(*seen.lock().unwrap(), [0, 1, 2, 3]);
}

#[test]
fn many_blocks_each_have_their_own_face() {
    // Each block is a multiple of [[1, −1], [−1, 1]], and the last earns most for its trace.
    let mut program = Program::new();
    let blocks: Vec<_> = (0..200).map(|_| program.semidefinite(2)).collect();
    for x in &blocks {
        program.constrain(x.trace().chain([x.entry(0, 1, 2.0)]), Relation::Equal, 0.0);
    }
    program.constrain(blocks.iter().flat_map(|x| x.trace()), Relation::Equal, 2.0);
    program.maximize(
        blocks
            .iter()
            .zip(1..)
            .map(|(x, gain)| x.entry(0, 1, -f64::from(gain))),
    );
    let solution = solved(&program);
    assert_eq!(solution.status, Status::Optimal);
    assert!((solution.primal_objective - 200.0).abs() < 1e-4);
}

#[test]
fn a_block_that_splits_needs_only_the_memory_of_its_parts() {
    let mut program = Program::new();
    let x = program.semidefinite(400);
    program.maximize((0..200).map(|i| x.entry(i, i + 200, i as f64)));
    program.constrain(x.trace(), Relation::Equal, 2.0);
    let settings = Settings {
        memory_limit: Some(planted_sdp::memory_estimate(1, &[400]) / 2),
        ..Settings::default()
    };
    assert_optimal(&program, &solve(&program, &settings).unwrap());
    program
        .objective
        .extend((0..399).map(|i| x.entry(i, i + 1, 1.0)));
    assert!(matches!(
        solve(&program, &settings),
        Err(SolveError::TooLarge { .. })
    ));
}

#[test]
fn bad_programs_are_refused() {
    let (valid, x) = cycle(5);
    for term in [
        x.entry(0, 5, 1.0),
        x.entry(0, 0, f64::NAN),
        Term {
            block: 1,
            ..x.entry(0, 0, 1.0)
        },
    ] {
        let mut program = valid.clone();
        program.constrain([term], Relation::Equal, 0.0);
        assert!(
            solve(&program, &Settings::default())
                .unwrap_err()
                .to_string()
                .starts_with("constraint 6 ")
        );
    }
    let mut huge = valid;
    huge.semidefinite(usize::MAX);
    assert!(matches!(
        solve(&huge, &Settings::default()),
        Err(SolveError::TooLarge { .. })
    ));
}

#[test]
fn programs_and_solutions_survive_json() {
    let program = random_program(1);
    let solution = solved(&program);
    assert_eq!(
        serde_json::from_str::<Program>(&serde_json::to_string(&program).unwrap()).unwrap(),
        program
    );
    assert_eq!(
        serde_json::from_str::<Solution>(&serde_json::to_string(&solution).unwrap()).unwrap(),
        solution
    );
}

#[test]
fn a_program_with_no_interior_reaches_full_accuracy() {
    for (seed, sign) in [(0, 1.0), (1, -1.0), (2, 0.3)] {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut program = Program::new();
        let x = program.semidefinite(60);
        program.maximize(
            (0..70).map(|_| x.entry(rng.random_range(0..60), rng.random_range(0..60), 1.0)),
        );
        let a: Vec<f64> = (0..60).map(|_| rng.random_range(0.5..1.0)).collect();
        let balance = Array2::from_shape_fn((60, 60), |(i, j)| sign * a[i] * a[j]);
        for _ in 0..=seed / 2 {
            program.constrain(x.inner(balance.view()), Relation::Equal, 0.0);
        }
        for i in 0..60 {
            program.constrain([x.entry(i, i, 1.0)], Relation::Equal, 1.0);
        }
        assert_optimal(&program, &solved(&program));
        program.constrain([x.entry(0, 1, 1.0)], Relation::AtLeast, 2.0);
        assert_infeasible(&program);
    }
}

#[test]
fn badly_scaled_rows_and_variables_keep_the_optimum() {
    for seed in (1..100).filter(|seed| seed % 8 != 0) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut program = random_program(seed);
        let optimum = solved(&program).primal_objective;
        let units: Vec<f64> = (0..14)
            .map(|_| 10f64.powf(rng.random_range(-2.0..1.0)))
            .collect();
        let rescale = |terms: &mut [Term], factor: f64| {
            terms
                .iter_mut()
                .for_each(|term| term.coefficient *= factor * units[term.row] * units[term.column])
        };
        rescale(&mut program.objective, 1.0);
        for constraint in &mut program.constraints {
            let factor = 10f64.powf(rng.random_range(-2.0..2.0));
            rescale(&mut constraint.terms, factor);
            constraint.rhs *= factor;
        }
        let solution = solved(&program);
        assert_eq!(solution.status, Status::Optimal, "seed {seed}");
        assert!(
            (solution.primal_objective - optimum).abs() <= 1e-5 * (1.0 + optimum.abs()),
            "seed {seed}"
        );
    }
}

#[test]
fn free_variables_may_be_written_as_differences() {
    // The largest t with M − tI ⪰ 0.
    for order in [2, 10, 30] {
        let m = Array2::from_shape_fn((order, order), |(i, j)| ((i * j + i + j) as f64).sin());
        let mut program = Program::new();
        let (x, parts) = (program.semidefinite(order), program.nonnegative(2));
        let t = [parts.scalar(0, 1.0), parts.scalar(1, -1.0)];
        program.maximize(t);
        for ((i, j), &rhs) in m.indexed_iter().filter(|((i, j), _)| i <= j) {
            program.constrain(
                t.into_iter().filter(|_| i == j).chain([x.entry(i, j, 1.0)]),
                Relation::Equal,
                rhs,
            );
        }
        let solution = solved(&program);
        assert_optimal(&program, &solution);
        assert!((solution.primal_objective - lowest_eigenvalue(&m)).abs() < 1e-5);
    }
}

#[test]
fn a_nearly_dependent_constraint_among_repeated_ones_still_counts() {
    let (mut program, x) = cycle(5);
    program.constraints.extend(program.constraints.clone());
    // With X₀₁ = 0 this says X₀₀ = 0.05, where the optimum would have 0.2.
    program.constrain(
        [x.entry(0, 1, 1e4), x.entry(0, 0, 1e-2)],
        Relation::Equal,
        5e-4,
    );
    let solution = solved(&program);
    assert!(matches!(
        solution.status,
        Status::Optimal | Status::ReducedAccuracy
    ));
    assert!((solution.matrix(x)[[0, 0]] - 0.05).abs() < 1e-3);
    program.constraints[8].rhs = 1e-3;
    assert_infeasible(&program);
}
