//! Runs the Criterion suites, alone or in turns with those of another revision.
//!
//! A round times both sides back to back, so that slow drifts of the machine cancel. Noise makes
//! single rounds fail either way, so a benchmark is a regression only if nearly all its rounds fail.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::measure;
use crate::product::{build, root};

/// A benchmark is cleared by this many rounds within the threshold, out of at most `MOST_ROUNDS`.
const CLEARING_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 9;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Fail if the working tree is slower than this Git revision
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// The slowdown that counts as a regression, as a fraction
    #[arg(long, default_value_t = 0.1)]
    threshold: f64,
    /// Only benchmarks whose name contains one of these
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    /// Append the working tree's times to this file, as one line of JSON
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

/// The benchmarks of one revision, each with the executable that holds it.
struct Suites(BTreeMap<String, PathBuf>);

impl Suites {
    fn build(source: &Path, target: Option<&Path>) -> Result<Self> {
        let mut cargo = Command::new("cargo");
        cargo.current_dir(source).args([
            "bench",
            "--no-run",
            "--package",
            "planted-benches",
            "--bench",
            "*",
        ]);
        cargo.envs(target.map(|target| ("CARGO_TARGET_DIR", target)));
        let mut benchmarks = BTreeMap::new();
        for executable in build(&mut cargo)? {
            let listing = measure(Command::new(&executable).args(["--bench", "--list"]), None)?;
            let names = listing
                .succeeded()?
                .stdout
                .lines()
                .filter_map(|line| line.strip_suffix(": benchmark"));
            benchmarks.extend(names.map(|name| (name.to_owned(), executable.clone())));
        }
        Ok(Self(benchmarks))
    }

    /// Those of `revision`, built apart from the working tree's.
    fn of_revision(revision: &str) -> Result<Self> {
        let home = root().join("target/against");
        let named = measure(
            git()
                .args(["rev-parse", "--verify", "--end-of-options"])
                .arg(format!("{revision}^{{commit}}")),
            None,
        )?;
        let commit = named
            .succeeded()
            .with_context(|| format!("{revision} is not a revision"))?
            .stdout
            .trim();
        let (source, stamp) = (home.join("source"), home.join("source").join(commit));
        if !stamp.exists() {
            if source.exists() {
                std::fs::remove_dir_all(&source)?;
            }
            std::fs::create_dir_all(&source)?;
            let archive = home.join("source.tar");
            measure(
                git().args(["archive", commit, "--output"]).arg(&archive),
                None,
            )?
            .succeeded()?;
            // With their commit's dates, Cargo could take an older revision's files for unchanged.
            measure(
                Command::new("tar")
                    .arg("-xmf")
                    .arg(archive)
                    .current_dir(&source),
                None,
            )?
            .succeeded()?;
            std::fs::write(stamp, "")?;
        }
        Self::build(&source, Some(&home.join("target")))
            .with_context(|| format!("cannot build the benchmarks of {revision}"))
    }

    /// One round: the median seconds of an iteration.
    fn time(&self, name: &str) -> Result<f64> {
        let scratch = tempfile::tempdir()?;
        let mut command = Command::new(&self.0[name]);
        command.env("CRITERION_HOME", scratch.path()).args([
            "--bench",
            "--exact",
            name,
            "--output-format=bencher",
        ]);
        let run = measure(
            command.args([
                "--warm-up-time=0.2",
                "--measurement-time=0.5",
                "--sample-size=10",
                "--nresamples=1001",
            ]),
            None,
        )?;
        let number = run
            .succeeded()?
            .stdout
            .split_once("bench:")
            .and_then(|(_, rest)| rest.split_whitespace().next());
        Ok(number
            .with_context(|| format!("{name} printed no time"))?
            .replace(',', "")
            .parse::<f64>()?
            / 1e9)
    }
}

fn git() -> Command {
    let mut git = Command::new("git");
    git.current_dir(root());
    git
}

/// The old and new times of the round with the median ratio, and whether the new side is cleared.
fn duel(
    threshold: f64,
    mut round: impl FnMut() -> Result<(f64, f64)>,
) -> Result<((f64, f64), bool)> {
    let (mut rounds, mut passed) = (Vec::new(), 0);
    while passed < CLEARING_ROUNDS && rounds.len() < MOST_ROUNDS {
        let (old, new) = round()?;
        passed += usize::from(new <= old * (1.0 + threshold));
        rounds.push((old, new));
    }
    rounds.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
    Ok((rounds[rounds.len() / 2], passed == CLEARING_ROUNDS))
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let baseline = options
        .against
        .as_deref()
        .map(Suites::of_revision)
        .transpose()?;
    let current = Suites::build(root(), None)?;
    let (mut times, mut regressions) = (BTreeMap::new(), Vec::new());
    for name in current.0.keys().filter(|name| {
        options.only.is_empty() || options.only.iter().any(|text| name.contains(text))
    }) {
        let (seconds, change) = match baseline
            .as_ref()
            .filter(|baseline| baseline.0.contains_key(name))
        {
            Some(baseline) => {
                let ((old, new), cleared) = duel(options.threshold, || {
                    Ok((baseline.time(name)?, current.time(name)?))
                })?;
                if !cleared {
                    regressions.push(name.as_str());
                }
                (
                    new,
                    format!(
                        "  was {:10.3} ms  {:+6.1}%",
                        1e3 * old,
                        100.0 * (new / old - 1.0)
                    ),
                )
            }
            None => (current.time(name)?.min(current.time(name)?), String::new()),
        };
        println!("{name:<44} {:10.3} ms{change}", 1e3 * seconds);
        times.insert(name, seconds);
    }
    ensure!(!times.is_empty(), "no benchmark was chosen");
    if let Some(path) = &options.record {
        let commit = measure(git().args(["log", "-1", "--format=%H %cI"]), None)?;
        let (revision, date) = commit
            .succeeded()?
            .stdout
            .trim()
            .split_once(' ')
            .context("Git named no commit")?;
        let line = serde_json::json!({ "revision": revision, "date": date, "seconds": times });
        std::fs::File::options()
            .create(true)
            .append(true)
            .open(path)?
            .write_all(format!("{line}\n").as_bytes())?;
    }
    ensure!(
        regressions.is_empty(),
        "slower beyond the noise: {}",
        regressions.join(", ")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_outlasted_and_a_slowdown_is_not() {
        let cleared = |rounds: &[(f64, f64)]| {
            let mut rounds = rounds.iter().cycle();
            duel(0.1, || Ok(*rounds.next().unwrap())).unwrap().1
        };
        assert!(cleared(&[(0.8, 1.0), (1.0, 1.5), (1.0, 1.02)]));
        assert!(!cleared(&[
            (1.6, 1.3),
            (1.0, 1.3),
            (1.1, 1.3),
            (1.0, 1.4),
            (1.0, 1.2)
        ]));
    }
}
