//! Cliques, bicliques and disjoint cliques, against enumeration and planted answers.

mod corruption;
mod exact;
mod leaves;
mod limits;
mod planted;
mod small;

use planted_solve::{Certificate, Input, Problem, Settings, Solution, solve, verify};

const CLIQUE: Problem = Problem::Clique { complement: false };

/// Solves, and checks that the certificate survives its file and says what the solution does.
fn solve_and_verify(input: Input, problem: &Problem, settings: &Settings) -> Solution {
    let solution = solve(input, problem, settings).unwrap();
    let mut file = Vec::new();
    solution
        .certificate(input, None)
        .to_writer(&mut file)
        .unwrap();
    let verdict = verify(input, &Certificate::from_slice(&file).unwrap()).unwrap();
    assert_eq!(
        (verdict.value, verdict.bound),
        (solution.value, solution.certified_bound)
    );
    solution
}

/// The solution, which must have a certificate with no gap.
fn proved(input: Input, problem: &Problem) -> Solution {
    let solution = solve_and_verify(input, problem, &Settings::default());
    assert_eq!(solution.value, solution.certified_bound, "{problem:?}");
    solution
}
