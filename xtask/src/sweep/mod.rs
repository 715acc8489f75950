//! `cargo xtask sweep`: seeded trials over a grid of planted instances, and their report.

mod answer;
mod experiment;
mod experiment_file;
mod family;
mod grid;
mod measure;
mod names;
mod outside;
mod page;
mod plot;
mod presets;
mod record;
mod recovery;
mod slurm;
mod spelling;
mod store;
mod summary;
mod theory;
mod trial;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use planted_linalg::BlasThreads;

use experiment::Experiment;
use presets::PRESETS;
use store::{Shard, Store};
use summary::Summary;

const DEFAULT_ROOT: &str = "target/sweeps";

#[derive(clap::Args)]
#[command(after_help = examples())]
pub(crate) struct Options {
    /// A preset or an experiment file [default: the quick form of every preset]
    #[arg(value_name = "NAME|FILE.toml")]
    experiment: Option<PathBuf>,
    /// Run at most three trials a point, on the experiment's `[quick]` grid
    #[arg(long)]
    quick: bool,
    /// Trials at each point of the grid
    #[arg(long, value_name = "N")]
    trials: Option<NonZeroUsize>,
    /// The folder for trials, summary and plots [default: target/sweeps/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Trials to run at once [default: one for each core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroUsize>,
    /// Run only share I of N, counting from 1, and leave the report to --merge
    #[arg(long, value_name = "I/N", group = "mode")]
    shard: Option<Shard>,
    /// Run nothing: gather the shards in the folder, and write the report
    #[arg(long, group = "mode")]
    merge: bool,
    /// Submit N shards to Slurm as a job array, and a merge that waits for them
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "8", group = "mode")]
    slurm: Option<NonZeroUsize>,
    /// An option for the job array, as in --sbatch=--time=2:00:00; may be repeated
    #[arg(
        long,
        value_name = "OPTION",
        requires = "slurm",
        allow_hyphen_values = true
    )]
    sbatch: Vec<String>,
    /// An option for the merge job, as in --sbatch-merge=--account=lab; may be repeated
    #[arg(
        long,
        value_name = "OPTION",
        requires = "slurm",
        allow_hyphen_values = true
    )]
    sbatch_merge: Vec<String>,
}

fn examples() -> String {
    format!(
        "Presets: {}\n\nExamples:\n  cargo xtask sweep\n  cargo xtask sweep kdc --trials 5\n  \
         cargo xtask sweep mine.toml --out results --slurm 32",
        presets::preset_names()
    )
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let saved = options
        .out
        .as_ref()
        .filter(|_| options.merge)
        .map(|out| out.join(store::EXPERIMENT));
    let Some(source) = options
        .experiment
        .clone()
        .or(saved.filter(|path| path.exists()))
    else {
        return every_preset(options);
    };
    let name = source.file_stem().unwrap_or_default().to_string_lossy();
    let name = if options.quick {
        format!("{name}-quick")
    } else {
        name.into_owned()
    };
    let folder = options
        .out
        .clone()
        .unwrap_or_else(|| Path::new(DEFAULT_ROOT).join(name));
    sweep(
        &Experiment::load(&source)?.resolve(options.quick, options.trials)?,
        &folder,
        options,
    )
}

fn every_preset(options: &Options) -> Result<()> {
    let root = options
        .out
        .clone()
        .unwrap_or_else(|| Path::new(DEFAULT_ROOT).join("quick"));
    ensure!(
        !root.join(store::EXPERIMENT).exists(),
        "{} holds another experiment: name it, or choose another --out",
        root.display()
    );
    let mut titles = Vec::new();
    for (name, _) in PRESETS {
        let experiment = Experiment::load(Path::new(name))?.resolve(true, options.trials)?;
        sweep(&experiment, &root.join(name), options)?;
        titles.push((name, experiment.title));
    }
    let index = root.join(page::NAME);
    store::write_whole(&index, &page::contents(&titles))?;
    announce(&index.display().to_string())
}

fn sweep(experiment: &Experiment, folder: &Path, options: &Options) -> Result<()> {
    let store = Store::open(folder, experiment, options.shard)?;
    if let Some(shards) = options.slurm {
        drop(store);
        return announce(&slurm::submit(
            folder,
            shards,
            &options.sbatch,
            &options.sbatch_merge,
        )?);
    }
    if !options.merge {
        run_missing_trials(experiment, &store, options)?;
    }
    if options.shard.is_some() {
        return Ok(());
    }
    let records = store.gather()?;
    let summary = Summary::new(experiment, &records);
    if summary.missing > 0 {
        bail!(
            "{} lacks {} trials: run the sweep or its shards again, then merge",
            folder.display(),
            summary.missing
        );
    }
    summary
        .warnings()
        .for_each(|warning| eprintln!("warning: {warning}"));
    store::write_whole(&folder.join("summary.csv"), &summary.csv()?)?;
    let figures = plot::figures(experiment, &summary)?;
    for figure in &figures {
        store::write_whole(&folder.join(format!("{}.svg", figure.name)), &figure.svg)?;
    }
    let index = folder.join(page::NAME);
    store::write_whole(&index, &page::report(experiment, &summary, &figures))?;
    announce(&index.display().to_string())
}

fn run_missing_trials(experiment: &Experiment, store: &Store, options: &Options) -> Result<()> {
    let done = store.records()?;
    let points = experiment.points();
    // Dealing along diagonals gives every shard the same mix of cheap and dear points.
    let owned = |turn: usize| options.shard.is_none_or(|shard| shard.owns(turn));
    let mine: Vec<_> = (0..experiment.trials)
        .flat_map(|index| (0..points.len()).map(move |rank| (rank, index)))
        .filter(|(rank, index)| owned(rank + index))
        .map(|(rank, index)| (&points[rank], index))
        .collect();
    let missing: Vec<_> = mine
        .iter()
        .map(|&(point, index)| {
            let earlier = done.get(&(point.to_string(), index));
            (point, index, trial::remaining(experiment, point, earlier))
        })
        .filter(|(.., measures)| !measures.is_empty())
        .collect();

    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} trials, {eta} left")?;
    let bar = ProgressBar::new(mine.len() as u64)
        .with_style(style)
        .with_message(experiment.title.clone());
    bar.set_position((mine.len() - missing.len()) as u64);
    bar.reset_eta();
    let queue = Mutex::new(missing.into_iter());
    let next = || queue.lock().expect("no trial runs under the lock").next();
    // One BLAS thread also makes every number the same, however many trials run at once.
    let _blas = BlasThreads::limit(1);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.map_or(0, usize::from))
        .build()?;
    let outcomes = pool.broadcast(|_| {
        while let Some((point, index, measures)) = next() {
            let outcome = trial::run(experiment, point, index, &measures)
                .and_then(|record| store.append(&record));
            if outcome.is_err() {
                while next().is_some() {}
            }
            outcome.with_context(|| format!("trial {index} at {point}"))?;
            bar.inc(1);
        }
        Ok(())
    });
    bar.finish_and_clear();
    outcomes.into_iter().collect()
}

/// Prints a line, and takes a closed pipe for a reader that has seen enough.
fn announce(line: &str) -> Result<()> {
    use std::io::{ErrorKind, Write};
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
