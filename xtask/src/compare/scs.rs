//! SCS on the same relaxations, which `scs_solve.py` states independently of the product.

use std::process::Command;

use anyhow::{Result, ensure};
use ndarray::ArrayView2;
use serde::Deserialize;

use super::race::Time;
use super::track::Track;
use crate::process::measure;

#[derive(Deserialize)]
struct Outcome {
    solved: bool,
    seconds: f64,
    objective: f64,
}

/// The solver's own time for maximising ⟨`scores`, X⟩ with trace `k`. If it finishes within `cap`,
/// its optimum must be within 1e-4 of `expected`.
pub(super) fn race(
    track: &Track,
    relaxation: &str,
    scores: ArrayView2<f64>,
    k: usize,
    expected: f64,
    cap: f64,
) -> Result<Time> {
    let path = track.scratch.path().join("scores.f64");
    std::fs::write(
        &path,
        scores
            .iter()
            .flat_map(|score| score.to_le_bytes())
            .collect::<Vec<_>>(),
    )?;
    let mut command = Command::new(&track.python);
    command
        .arg(crate::product::root().join("xtask/peers/scs_solve.py"))
        .arg(relaxation)
        .arg(path)
        .args([k.to_string(), cap.to_string()]);
    let run = measure(&mut command, None)?;
    let outcome: Outcome = run.json()?;
    ensure!(
        outcome.solved || outcome.seconds >= cap,
        "SCS gave up after {} s",
        outcome.seconds
    );
    let agrees = (outcome.objective - expected).abs() <= 1e-4 * expected.abs();
    ensure!(
        agrees || !outcome.solved,
        "SCS finds {}, and we find {expected}",
        outcome.objective
    );
    Ok(Time {
        seconds: outcome.seconds,
        finished: outcome.solved,
        ..Time::of("SCS", &run)
    })
}
