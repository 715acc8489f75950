//! Races the product against its peers, and writes the results into the manual.

mod calls;
mod communities;
mod dimacs;
mod kmeans;
mod networks;
mod planted;
mod plot;
pub(crate) mod probe;
mod race;
mod report;
mod results;
mod scs;
mod sdplib;
mod track;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::race::Suite;
use self::results::Results;
use self::track::Track;
use crate::product;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The suites to run [default: all]
    suites: Vec<Suite>,
    /// The folder of reference data, with sdplib/, cliques/, points/ and hard/
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Only rows whose name contains one of these; the other rows keep their results
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    /// Stop Cliquer or SCS once it has taken this many times as long as we did (or inf)
    #[arg(long, value_name = "FACTOR", default_value_t = 100.0)]
    patience: f64,
    /// A Python with the packages planted, cvxpy, scikit-learn, networkx, igraph and kmedoids
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
    /// The binary to race [default: a fresh release build]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Print the results, and leave the docs as they are
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let track = Track {
        data: options.data.clone(),
        python: options.python.clone(),
        patience: options.patience,
        binary: product::binary(options.binary.as_deref())?,
        scratch: tempfile::tempdir()?,
    };
    let docs = product::root().join("docs");
    let mut results = Results::load(&docs)?;
    let (mut ran, mut failed) = (0, 0);
    for suite in Suite::ALL
        .into_iter()
        .filter(|suite| options.suites.is_empty() || options.suites.contains(suite))
    {
        let entries = match suite {
            Suite::Calls => calls::entries(&track)?,
            Suite::Planted => planted::rivals(&track),
            Suite::Yardsticks => planted::yardsticks(&track),
            Suite::Networks => networks::entries(&track),
            Suite::Dimacs => dimacs::entries(&track)?,
            Suite::Sdplib => sdplib::entries(&track)?,
            Suite::Communities => communities::entries(&track),
            Suite::Kmeans => kmeans::entries(&track)?,
        };
        let order: Vec<_> = entries.iter().map(|(name, _)| name.clone()).collect();
        for (name, run) in entries {
            if !(options.only.is_empty() || options.only.iter().any(|text| name.contains(text))) {
                continue;
            }
            ran += 1;
            let race = run(&name)
                .inspect_err(|error| eprintln!("{name}: {error:#}"))
                .ok();
            match &race {
                Some(race) => println!("{}", report::row(suite, race)),
                None => failed += 1,
            }
            results.replace(suite, &name, race, &order);
            if !options.dry_run {
                results.save(&docs)?;
            }
        }
        println!("{}", report::summary(suite, results.of(suite)));
    }
    ensure!(ran > 0, "no row was chosen");
    ensure!(failed == 0, "{failed} races failed, and have no result now");
    Ok(())
}
