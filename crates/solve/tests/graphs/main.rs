//! Cliques, bicliques and disjoint cliques, against enumeration and planted answers.

#[path = "../common/mod.rs"]
mod common;
mod corruption;
mod dense;
mod exact;
mod forged;
mod leaves;
mod limits;
mod optima;
mod planted;
mod searches;
mod small;
mod structured;
mod weighted;

use planted_solve::{Input, Problem, Settings, Solution, Status, solve};

const CLIQUE: Problem = Problem::Clique { complement: false };
const INDEPENDENT: Problem = Problem::Clique { complement: true };

/// Solves, and checks that the certificate survives its file and says what the solution does.
fn solve_and_verify(input: Input, problem: &Problem, settings: &Settings) -> Solution {
    let solution = solve(input, problem, settings).unwrap();
    let verdict = common::verdict_from_file(input, &solution, settings.gap);
    assert_eq!(
        (verdict.value, verdict.bound),
        (solution.value, solution.bound)
    );
    let has_none = solution.status == Status::Infeasible
        && !matches!(problem, Problem::DisjointCliques { .. });
    assert_eq!(verdict.complete, solution.complete || has_none);
    assert_eq!(
        (solution.certified_bound, &solution.notes[..]),
        (solution.bound, &[][..])
    );
    solution
}

/// The solution, which must have a certificate with no gap.
fn proved(input: Input, problem: &Problem) -> Solution {
    let solution = solve_and_verify(input, problem, &Settings::default());
    assert_eq!(solution.value, solution.bound, "{problem:?}");
    solution
}
