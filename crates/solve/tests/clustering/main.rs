//! Clusterings against enumeration, planted answers and the checker.

#[path = "../common/mod.rs"]
mod common;
mod constrained;
mod enumerate;
mod extremes;
mod forged;
mod forged_limits;
mod guesses;
mod medoids;
mod networks;
mod planted;
mod priced;
mod small;
mod stable;

use planted_solve::{Input, Objective, Problem, Settings, Solution, solve};

fn problem(k: usize, objective: Objective) -> Problem {
    Problem::Cluster {
        k,
        objective,
        standardize: false,
        sigma: None,
        options: Default::default(),
    }
}

fn objective_of(seed: u64) -> Objective {
    [
        Objective::KMeans,
        Objective::MeanWeight,
        Objective::NormalizedCut,
    ][seed as usize % 3]
}

fn with_gap(gap: f64) -> Settings {
    Settings {
        gap,
        ..Settings::default()
    }
}

/// Solves, and requires the certificate to verify after a trip through its file.
fn verified(input: Input, problem: &Problem, settings: &Settings) -> Solution {
    let solution = solve(input, problem, settings).unwrap();
    let verdict = common::verdict_from_file(input, &solution, settings.gap);
    assert_eq!(
        (verdict.value, verdict.bound, verdict.status),
        (solution.value, solution.bound, solution.status)
    );
    let is_expected = |note: &String| note.contains("set aside") || note.contains("unconnected");
    assert!(
        solution.notes.iter().all(is_expected),
        "{:?}",
        solution.notes
    );
    solution
}
