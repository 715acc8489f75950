//! Modularity against igraph: answers against Leiden's method, and proofs against its exact one.

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use planted_model::{Data, Input, Reading};
use planted_solve::{Settings, Status};

use super::kmeans::{Fit, typical};
use super::race::{Race, Time};
use super::track::{Entry, Track};
use crate::process::measure;

const RUNS: u64 = 10;
const EXACT_LIMIT: f64 = 25.0;
const LARGE: [&str; 4] = [
    "hard/networks/power.graph",
    "hard/networks/PGPgiantcompo.graph",
    "cliques/CA-GrQc.txt",
    "cliques/Email-Enron.txt",
];
const SMALL: [&str; 5] = ["karate", "dolphins", "lesmis", "polbooks", "football"];

pub(super) fn entries<'a>(track: &'a Track) -> Vec<Entry<'a>> {
    let entry = |(file, is_exact): (String, bool)| -> Entry {
        let name = format!(
            "{}, {}",
            file.rsplit(['/', '.']).nth(1).unwrap_or(&file),
            if is_exact { "proved" } else { "no proof" }
        );
        (
            name,
            Box::new(move |name| race(track, name, &file, is_exact)),
        )
    };
    let small = SMALL.map(|name| (format!("communities/{name}.edges"), true));
    LARGE
        .map(|file| (file.to_owned(), false))
        .into_iter()
        .chain(small)
        .map(entry)
        .collect()
}

fn race(track: &Track, name: &str, file: &str, is_exact: bool) -> Result<Race> {
    let Data::Graph(graph) = planted_model::read_path(track.data(file)?, &Reading::default())?.data
    else {
        bail!("not a graph")
    };
    let run = |seed| {
        let (settings, started) = (
            Settings {
                guess_only: !is_exact,
                seed,
                ..Settings::default()
            },
            Instant::now(),
        );
        let solution =
            planted_solve::communities(Input::Graph(&graph), Default::default(), &settings)?;
        ensure!(
            !is_exact || solution.status == Status::Optimal,
            "a gap is left"
        );
        Ok(Fit {
            seconds: started.elapsed().as_secs_f64(),
            value: solution.value,
        })
    };
    let ours = typical("planted", (0..RUNS).map(run).collect::<Result<_>>()?);
    let list = track.scratch.path().join("graph.edges");
    std::fs::write(
        &list,
        String::from_iter(graph.edges().map(|(u, v)| format!("{u} {v}\n"))),
    )?;
    let (runner, method, runs) = if is_exact {
        ("igraph's exact method", "exact", 1)
    } else {
        ("Leiden", "leiden", RUNS)
    };
    let mut script = Command::new(&track.python);
    script
        .arg(crate::product::root().join("xtask/peers/igraph_communities.py"))
        .arg(list)
        .args([method, &runs.to_string()]);
    let peer = measure(&mut script, is_exact.then_some(EXACT_LIMIT))?;
    let peer = if peer.timed_out {
        Time::of(runner, &peer)
    } else {
        typical(runner, peer.json()?)
    };
    Ok(Race {
        name: name.into(),
        ours,
        peers: vec![peer],
        ..Race::default()
    })
}
