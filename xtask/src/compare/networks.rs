//! Disjoint cliques and independent sets of sparse networks, against HiGHS on integer programs.

use std::fmt::Write;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use planted_model::{Data, Reading};
use serde::Deserialize;

use super::race::{Race, Time, fastest};
use super::track::{Entry, Track};
use crate::process::measure;
use crate::product::{self, Answer};

const TIME_LIMIT: f64 = 30.0;

/// Each file, with the number of cliques, or 0 for an independent set.
const ROWS: [(&str, usize); 12] = [
    ("cliques/football.gml", 20),
    ("cliques/jazz.graph", 5),
    ("cliques/jazz.graph", 20),
    ("cliques/CA-GrQc.txt", 100),
    ("hard/networks/power.graph", 100),
    ("hard/networks/PGPgiantcompo.graph", 20),
    ("hard/networks/PGPgiantcompo.graph", 100),
    ("cliques/football.gml", 0),
    ("cliques/CA-GrQc.txt", 0),
    ("hard/networks/power.graph", 0),
    ("hard/networks/PGPgiantcompo.graph", 0),
    ("hard/networks/airfoil1.graph", 0),
];

#[derive(Deserialize)]
struct Outcome {
    seconds: f64,
    solved: bool,
    value: f64,
}

pub(super) fn entries<'a>(track: &'a Track) -> Vec<Entry<'a>> {
    let entry = |(file, k): (&'static str, usize)| -> Entry {
        let graph = file.rsplit(['/', '.']).nth(1).unwrap_or(file);
        let name = match k {
            0 => format!("{graph}, independent set"),
            _ => format!("{graph}, {k} cliques"),
        };
        (name, Box::new(move |name| race(track, name, file, k)))
    };
    ROWS.map(entry).into()
}

fn race(track: &Track, name: &str, file: &str, k: usize) -> Result<Race> {
    let path = track.data(file)?;
    let (command, option) = match k {
        0 => ("clique", "--complement".to_owned()),
        _ => ("disjoint-cliques", format!("-k{k}")),
    };
    let options = [option, format!("--time-limit={TIME_LIMIT}")];
    let run = fastest(track.planted(command, &path).args(options), None)?;
    let answer: Answer = run.json()?;

    let Data::Graph(graph) = planted_model::read_path(&path, &Reading::default())?.data else {
        bail!("not a graph")
    };
    let mut edges = String::new();
    // A loop keeps an isolated vertex in the list, and belongs to no clique.
    for (u, v) in (0..graph.order()).map(|v| (v, v)).chain(graph.edges()) {
        writeln!(edges, "{u} {v}")?;
    }
    let list = track.scratch.path().join("graph.edges");
    std::fs::write(&list, edges)?;
    let mut script = Command::new(&track.python);
    script.arg(product::root().join("xtask/peers/highs_solve.py"));
    script
        .arg(list)
        .args([k.to_string(), TIME_LIMIT.to_string()]);
    let peer = measure(&mut script, None)?;
    let theirs: Outcome = peer.json()?;
    ensure!(
        theirs.value <= answer.bound && !(theirs.solved && theirs.value < answer.value),
        "HiGHS finds {}, and we find {} to {}",
        theirs.value,
        answer.value,
        answer.bound
    );
    Ok(Race {
        name: name.into(),
        ours: Time {
            finished: answer.status == "optimal",
            value: Some(answer.value),
            ..Time::of("planted", &run)
        },
        peers: vec![Time {
            seconds: theirs.seconds,
            finished: theirs.solved,
            value: Some(theirs.value),
            ..Time::of("HiGHS", &peer)
        }],
        ..Race::default()
    })
}
