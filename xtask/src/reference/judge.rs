//! What it takes for an answer to agree with its reference.

use anyhow::{Result, ensure};

use super::table::Row;
use crate::product::{Answer, SdpAnswer, Verdict, accurate};

pub(crate) fn sdp(row: &Row, answer: &SdpAnswer) -> Result<()> {
    let status = answer.status.as_str();
    if row.value.ends_with("infeasible") {
        ensure!(
            status == row.value.replace(' ', "_"),
            "the status is {status}"
        );
        return Ok(());
    }
    ensure!(
        matches!(status, "optimal" | "reduced_accuracy"),
        "the status is {status}"
    );
    ensure!(
        status != "optimal" || accurate(&answer.dimacs_errors),
        "optimal with errors {:?}",
        answer.dimacs_errors
    );
    // Only ill-conditioned problems lack a proven value, and they may end short of it if they say so.
    if status == "optimal" || row.is_proven() {
        let (reference, unit) = row.number()?;
        for objective in [answer.primal_objective, answer.dual_objective] {
            ensure!(
                (objective - reference).abs() <= unit.max(1e-6 * reference.abs()),
                "the objective is {objective}"
            );
        }
    }
    Ok(())
}

/// For cliques and bicliques.
pub(super) fn count(row: &Row, answer: &Answer) -> Result<()> {
    let (reference, _) = row.number()?;
    ensure!(
        answer.bound.min(answer.certified_bound) >= reference,
        "FALSE BOUND {}",
        answer.bound
    );
    ensure!(answer.value >= reference, "only {} was found", answer.value);
    ensure!(
        answer.value == reference || !row.is_proven(),
        "{} exceeds a proven optimum",
        answer.value
    );
    Ok(())
}

pub(super) fn sum_of_squares(row: &Row, answer: &Answer) -> Result<()> {
    let (reference, unit) = row.number()?;
    ensure!(
        answer.bound.max(answer.certified_bound) <= reference + unit,
        "FALSE BOUND {}",
        answer.bound
    );
    let reached = answer.value <= reference * (1.0 + 1e-4);
    ensure!(
        reached || row.source.contains("NOT reproduced"),
        "only {} was reached",
        answer.value
    );
    Ok(())
}

pub(crate) fn certificate(answer: &Answer, verdict: &Verdict) -> Result<()> {
    let same = |a: f64, b: f64| (a - b).abs() <= 1e-8 * a.abs();
    ensure!(verdict.valid, "the certificate is rejected");
    ensure!(
        same(verdict.value, answer.value),
        "verify finds the value {}, not {}",
        verdict.value,
        answer.value
    );
    ensure!(
        same(verdict.bound, answer.certified_bound),
        "verify finds the bound {}, not {}",
        verdict.bound,
        answer.certified_bound
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proven(value: &str) -> Row {
        let none = String::new;
        Row {
            file: none(),
            parameters: none(),
            value: value.into(),
            kind: "proven".into(),
            source: none(),
            path: none().into(),
        }
    }

    fn answer(value: f64, bound: f64) -> Answer {
        Answer {
            status: "bounded".into(),
            value,
            bound,
            certified_bound: bound,
        }
    }

    #[test]
    fn misses_and_false_bounds_fail() {
        for (value, bound, passes) in [
            (21.0, 25.0, true),
            (20.0, 25.0, false),
            (21.0, 20.0, false),
            (22.0, 22.0, false),
        ] {
            assert_eq!(count(&proven("21"), &answer(value, bound)).is_ok(), passes);
        }
        for (value, bound, passes) in [
            (78.8515, 78.85149, true),
            (78.8515, 78.85151, false),
            (78.87, 75.0, false),
        ] {
            assert_eq!(
                sum_of_squares(&proven("78.8514"), &answer(value, bound)).is_ok(),
                passes
            );
        }
    }

    #[test]
    fn an_sdp_must_match_the_printed_digits_and_its_own_status() {
        for (objective, error, passes) in [
            (-25.39, 1e-8, true),
            (-25.41, 1e-8, false),
            (-25.3, 1e-6, false),
        ] {
            let found = SdpAnswer {
                status: "optimal".into(),
                primal_objective: objective,
                dual_objective: objective,
                dimacs_errors: [error; 6],
            };
            assert_eq!(sdp(&proven("-2.53e+01"), &found).is_ok(), passes);
        }
    }
}
