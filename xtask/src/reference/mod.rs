//! Checks the `planted` binary against published values, and verifies every certificate.

pub(crate) mod judge;
pub(crate) mod table;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use self::table::Row;
use crate::process::measure;
use crate::product::{self, Answer, SdpAnswer, Verdict};

/// This table is edited by hand, so a message about its layout is a fair answer too.
const MAY_BE_REFUSED: &str = "poverty.dat.txt";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder with sdplib/, cliques/, bicliques/ or points/, each with a values.tsv
    data: PathBuf,
    /// Only the small instances, in about a minute
    #[arg(long)]
    quick: bool,
    /// Only rows whose label, such as "points/iris.csv k=3", contains one of these
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    /// The time limit of each run [default: the product's own; with --quick, 1 for clusterings]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<f64>,
    /// The binary to check [default: a fresh release build]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sdp,
    Clique,
    Biclique,
    Cluster,
}

/// Each kind with its folder and its command.
const KINDS: [(Kind, &str, &str); 4] = [
    (Kind::Sdp, "sdplib", "sdp"),
    (Kind::Clique, "cliques", "clique"),
    (Kind::Biclique, "bicliques", "biclique"),
    (Kind::Cluster, "points", "cluster"),
];

impl Kind {
    fn is_quick(self, row: &Row) -> bool {
        match self {
            Self::Sdp => row.at_most("m", 1200) && row.at_most("n", 700),
            Self::Clique => row.at_most("edges", 15_000),
            Self::Biclique => true,
            Self::Cluster => row.at_most("k", 4) && row.at_most("n", 250),
        }
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let binary = product::binary(options.binary.as_deref())?;
    let scratch = tempfile::tempdir()?;
    let mut tally = BTreeMap::<(&str, String), usize>::new();
    let mut failures = 0;
    for (kind, folder, subcommand) in KINDS
        .into_iter()
        .filter(|(_, folder, _)| options.data.join(folder).is_dir())
    {
        for row in table::read(&options.data.join(folder))? {
            let label = format!(
                "{folder}/{}{}",
                row.file,
                row.parameter("k")
                    .map_or(String::new(), |k| format!(" k={k}"))
            );
            let chosen =
                options.only.is_empty() || options.only.iter().any(|text| label.contains(text));
            if !chosen || (options.quick && !kind.is_quick(&row)) {
                continue;
            }
            let mut command = Command::new(&binary);
            command
                .arg(subcommand)
                .arg(&row.path)
                .args(["--json", "--quiet"]);
            if let Some(limit) = options
                .time_limit
                .or((kind == Kind::Cluster).then_some(if options.quick { 1.0 } else { 60.0 }))
            {
                command.arg(format!("--time-limit={limit}"));
            }
            let checked = match kind {
                Kind::Sdp => check_sdp(&row, &mut command),
                _ => check_with_certificate(
                    kind,
                    &row,
                    &mut command,
                    &scratch.path().join("proof.cert"),
                ),
            };
            let (status, details) = checked.unwrap_or_else(|error| {
                failures += 1;
                ("FAILED".into(), format!("{error:#}"))
            });
            println!("{label:<46} {:>17}  {status:<17} {details}", row.value);
            *tally.entry((folder, status)).or_default() += 1;
        }
    }
    for ((folder, status), count) in &tally {
        println!("{folder}: {count} {status}");
    }
    ensure!(
        !tally.is_empty(),
        "no row of a values.tsv under {} was chosen",
        options.data.display()
    );
    ensure!(
        failures == 0,
        "{failures} rows disagree with their reference"
    );
    Ok(())
}

/// The status, and the figures to print beside it.
type Checked = Result<(String, String)>;

fn check_sdp(row: &Row, command: &mut Command) -> Checked {
    let run = measure(command, None)?;
    let answer: SdpAnswer = run.json()?;
    judge::sdp(row, &answer)?;
    Ok((
        answer.status,
        format!("{:7.2} s  {:.8e}", run.seconds, answer.primal_objective),
    ))
}

fn check_with_certificate(
    kind: Kind,
    row: &Row,
    command: &mut Command,
    certificate: &Path,
) -> Checked {
    for (parameter, option) in [("k", "-k"), ("columns", "--columns")] {
        command.args(
            row.parameter(parameter)
                .into_iter()
                .flat_map(|value| [option, value]),
        );
    }
    command.args((kind == Kind::Cluster).then_some("--drop-missing"));
    let run = measure(command.arg("--certificate").arg(certificate), None)?;
    if row.file == MAY_BE_REFUSED && run.code == Some(2) {
        return Ok(("refused".into(), run.stderr.trim().into()));
    }
    let answer: Answer = run.json()?;
    let check = measure(
        Command::new(command.get_program())
            .arg("verify")
            .arg(&row.path)
            .arg(certificate)
            .arg("--json"),
        None,
    )?;
    let verdict: Verdict = check.json()?;
    judge::certificate(&answer, &verdict)?;
    if kind == Kind::Cluster {
        judge::sum_of_squares(row, &answer)?
    } else {
        judge::count(row, &answer)?
    }
    let digits = if kind == Kind::Cluster { 4 } else { 0 };
    let details = format!(
        "{:7.2} s  {:.digits$}, bound {:.digits$}; verified {} ({:.digits$}) in {:.2} s",
        run.seconds, answer.value, answer.bound, verdict.status, verdict.bound, check.seconds
    );
    Ok((answer.status, details))
}
