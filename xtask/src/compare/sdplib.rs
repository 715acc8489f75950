//! SDPLIB against CSDP, SDPA, DSDP and Clarabel.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::race::{Race, Time, fastest};
use super::track::{Entry, Track};
use crate::process::measure;
use crate::product::{SdpAnswer, accurate};
use crate::reference::table::{self, Row};

/// SDPA's defaults, but that it writes no solution, as the other two do not.
const SDPA_PARAMETERS: &str = "100\n1.0E-7\n1.0E2\n2.0\n-1.0E5\n1.0E5\n0.1\n0.2\n0.9\n1.0E-7\nNOPRINT\nNOPRINT\nNOPRINT\n%+10.16e\n";

pub(super) fn entries<'a>(track: &'a Track) -> Result<Vec<Entry<'a>>> {
    let entry = |row: Row| -> Entry {
        (
            row.file.trim_end_matches(".dat-s").into(),
            Box::new(move |name| race(track, name, &row)),
        )
    };
    Ok(table::read(&track.data("sdplib")?)?
        .into_iter()
        .map(entry)
        .collect())
}

fn race(track: &Track, name: &str, row: &Row) -> Result<Race> {
    let ours = fastest(&mut track.planted("sdp", &row.path), None)?;
    let answer: SdpAnswer = ours.json()?;
    crate::reference::judge::sdp(row, &answer)?;

    // CSDP would read a parameter file in its working directory.
    let scratch = track.scratch.path();
    let csdp = fastest(
        Command::new("csdp").arg(&row.path).current_dir(scratch),
        None,
    )?;
    let csdp_errors = numbers_after(&csdp.stdout, "DIMACS error measures:");

    // Once a peer is clearly behind another, its time no longer bears on the ratio.
    let behind = |seconds: f64| 1.2 * seconds + 0.1;
    let unless_wrong = |(time, objective): (Time, Option<f64>)| {
        let ours = answer.primal_objective;
        let agrees =
            objective.is_some_and(|theirs| (theirs - ours).abs() <= 1e-5 * (1.0 + ours.abs()));
        (agrees || !time.finished || answer.status != "optimal").then_some(time)
    };
    let dsdp = unless_wrong(dsdp(track, row, behind(csdp.seconds))?);
    let lead = dsdp
        .iter()
        .fold(csdp.seconds, |lead, dsdp| lead.min(dsdp.seconds));
    std::fs::write(scratch.join("param.sdpa"), SDPA_PARAMETERS)?;
    let mut command = Command::new("sdpa");
    command
        .current_dir(scratch)
        .arg("-ds")
        .arg(&row.path)
        .args(["-p", "param.sdpa", "-o", "sdpa.out", "-numThreads"]);
    let sdpa = fastest(
        command.arg(std::thread::available_parallelism()?.to_string()),
        Some(lead.max(5.0)),
    )?;
    ensure!(
        sdpa.timed_out || sdpa.stdout.contains("phase.value"),
        "SDPA gave no result: {}",
        sdpa.stdout.trim()
    );

    // A runner that stops short of full accuracy has no objective to agree with.
    let claims = [
        (
            "CSDP",
            accurate(&csdp_errors),
            &csdp,
            "Dual objective value:",
        ),
        (
            "SDPA",
            sdpa.stdout.contains("pdOPT"),
            &sdpa,
            "objValPrimal =",
        ),
    ];
    for (peer, _, run, label) in claims
        .into_iter()
        .filter(|claim| claim.1 && answer.status == "optimal")
    {
        let objective = *numbers_after(&run.stdout, label)
            .first()
            .with_context(|| format!("{peer} printed no objective"))?;
        let agrees = (objective - answer.primal_objective).abs() <= 1e-6 * (1.0 + objective.abs());
        ensure!(
            agrees,
            "{peer} finds {objective}, and we find {}",
            answer.primal_objective
        );
    }
    if answer.status.ends_with("infeasible") {
        let opposite = if answer.status.starts_with("primal") {
            "is dual infeasible"
        } else {
            "is primal infeasible"
        };
        ensure!(
            csdp.stdout.contains(opposite),
            "CSDP does not find it {}",
            answer.status
        );
    }
    let mut peers = vec![
        Time {
            accurate: accurate(&csdp_errors),
            ..Time::of("CSDP", &csdp)
        },
        Time::of("SDPA", &sdpa),
    ];
    peers.extend(dsdp);
    peers.extend(unless_wrong(clarabel(
        track,
        row,
        behind(lead.min(sdpa.seconds)),
    )?));
    Ok(Race {
        name: name.into(),
        ours: Time {
            accurate: answer.status == "optimal",
            ..Time::of("planted", &ours)
        },
        peers,
        ..Race::default()
    })
}

/// DSDP's time, and its objective with SDPA's sign.
fn dsdp(track: &Track, row: &Row, cap: f64) -> Result<(Time, Option<f64>)> {
    let mut command = Command::new("dsdp5");
    // Its many small calls of OpenBLAS are faster on one thread.
    command
        .arg(&row.path)
        .current_dir(track.scratch.path())
        .env("OPENBLAS_NUM_THREADS", "1");
    let run = fastest(&mut command, Some(cap))?;
    let objective = numbers_after(&run.stdout, "DSDP Solution:")
        .first()
        .map(|value| -value);
    Ok((Time::of("DSDP", &run), objective))
}

/// Clarabel's own time, without Python's, and its objective.
fn clarabel(track: &Track, row: &Row, cap: f64) -> Result<(Time, Option<f64>)> {
    #[derive(Deserialize)]
    struct Outcome {
        finished: bool,
        seconds: f64,
        objective: Option<f64>,
    }
    let mut command = Command::new(&track.python);
    command.arg(crate::product::root().join("xtask/peers/clarabel_solve.py"));
    let run = measure(command.arg(&row.path).arg(cap.to_string()), None)?;
    let Outcome {
        finished,
        seconds,
        objective,
    } = run.json()?;
    Ok((
        Time {
            seconds,
            finished,
            ..Time::of("Clarabel", &run)
        },
        objective,
    ))
}

fn numbers_after(output: &str, label: &str) -> Vec<f64> {
    let rest = output
        .lines()
        .find_map(|line| line.strip_prefix(label))
        .unwrap_or_default();
    rest.split_whitespace()
        .filter_map(|word| word.parse().ok())
        .collect()
}
