//! Mends a table of pairwise correlations that is not positive semidefinite, so that the largest
//! change to an entry is least.
//!
//! `cargo run --example nearest_correlation`

use planted_sdp::{Program, Relation, Settings, SolveError, solve};

fn main() -> Result<(), SolveError> {
    let estimates = [(0, 1, 0.9), (0, 2, 0.7), (1, 2, -0.4)];
    let mut program = Program::new();
    let (x, change) = (program.semidefinite(3), program.nonnegative(1));
    program.maximize([change.scalar(0, -1.0)]);
    for i in 0..3 {
        program.constrain([x.entry(i, i, 1.0)], Relation::Equal, 1.0);
    }
    for (i, j, estimate) in estimates {
        for sign in [1.0, -1.0] {
            program.constrain(
                [x.entry(i, j, sign), change.scalar(0, -1.0)],
                Relation::AtMost,
                sign * estimate,
            );
        }
    }
    let solution = solve(&program, &Settings::default())?;
    println!(
        "{:?}: no entry moves by more than {:.4}",
        solution.status,
        solution.vector(change)[0]
    );
    println!("{:.4}", solution.matrix(x));
    Ok(())
}
