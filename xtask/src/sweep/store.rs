//! A sweep's folder: the experiment that it belongs to, and logs of trials that survive a kill.

use std::collections::BTreeSet;
use std::collections::btree_map::Entry;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::experiment::Experiment;
use super::record::{RECORD_VERSION, Record, Records};
use super::trial;

pub(super) const EXPERIMENT: &str = "experiment.toml";
const HEADER: &str =
    "# Saved by `cargo xtask sweep`: the experiment that this folder's trials belong to.\n";
const TRIALS: &str = "trials.jsonl";
const LOCK: &str = ".lock";
const SETUP_LOCK: &str = ".setup";

#[derive(Clone, Copy)]
pub(super) struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    pub(super) fn owns(self, turn: usize) -> bool {
        turn % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text
            .split_once('/')
            .map(|(number, count)| (number.parse(), count.parse()))
        {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err("expected I/N with I from 1 to N, such as 2/3"),
        }
    }
}

/// A folder, held by one whole sweep or by any number of different shards.
pub(super) struct Store<'a> {
    experiment: &'a Experiment,
    folder: PathBuf,
    log: Mutex<File>,
    _lock: File,
}

impl<'a> Store<'a> {
    pub(super) fn open(
        folder: &Path,
        experiment: &'a Experiment,
        shard: Option<Shard>,
    ) -> Result<Self> {
        Self::hold(folder, experiment, shard)
            .with_context(|| format!("cannot use {}", folder.display()))
    }

    fn hold(folder: &Path, experiment: &'a Experiment, shard: Option<Shard>) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let open = |name: &str| {
            File::options()
                .create(true)
                .append(true)
                .open(folder.join(name))
        };
        let lock = open(LOCK)?;
        held(if shard.is_some() {
            lock.try_lock_shared()
        } else {
            lock.try_lock()
        })?;
        // Shards start together, and one of them must be first.
        let setup = open(SETUP_LOCK)?;
        held(setup.lock().map_err(TryLockError::Error))?;
        claim(folder, experiment)?;
        drop(setup);

        let name = shard.map_or(TRIALS.to_owned(), |shard| {
            format!("shard-{}-of-{}.jsonl", shard.number, shard.count)
        });
        let log = open(&name)?;
        held(log.try_lock())?;
        log.set_len(whole_lines(&fs::read(folder.join(name))?).len() as u64)?;
        Ok(Self {
            experiment,
            folder: folder.to_owned(),
            log: Mutex::new(log),
            _lock: lock,
        })
    }

    pub(super) fn append(&self, record: &Record) -> Result<()> {
        let line = serde_json::to_string(record)? + "\n";
        let mut log = self.log.lock().expect("writing does not panic");
        let length = log.metadata()?.len();
        // After a short write, another thread's line must not land behind the stump.
        let written = log
            .write_all(line.as_bytes())
            .or_else(|error| log.set_len(length).and(Err(error)));
        written.with_context(|| format!("cannot write to {}", self.folder.display()))
    }

    /// The trials in every log.
    pub(super) fn records(&self) -> Result<Records> {
        read_logs(&self.folder, self.experiment)
    }

    /// Moves the shards' trials into the main log.
    pub(super) fn gather(&self) -> Result<Records> {
        let records = self.records()?;
        let main = self.folder.join(TRIALS);
        let lines = records
            .values()
            .map(|record| serde_json::to_string(record).map(|line| line + "\n"));
        write_whole(&main, &lines.collect::<Result<String, _>>()?)?;
        logs(&self.folder)?
            .into_iter()
            .filter(|path| *path != main)
            .try_for_each(fs::remove_file)?;
        Ok(records)
    }
}

/// Some cluster file systems have no locks, and there the user must keep runs apart.
fn held(attempt: Result<(), TryLockError>) -> Result<()> {
    match attempt {
        Err(TryLockError::WouldBlock) => bail!("another sweep is running in it"),
        Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
            Err(error.into())
        }
        _ => Ok(()),
    }
}

/// Saves the experiment in a folder that is new, or whose trials it can keep.
fn claim(folder: &Path, experiment: &Experiment) -> Result<()> {
    let path = folder.join(EXPERIMENT);
    let mut points = experiment.points();
    if path.exists() {
        let saved = Experiment::load(&path)?.resolve(false, None)?;
        if saved == *experiment {
            return Ok(());
        }
        let records = read_logs(folder, &saved)?;
        let results = BTreeSet::from_iter(records.values().flat_map(Record::results));
        if let Some(conflict) = experiment.conflict(&saved, &results) {
            bail!(
                "it holds another experiment, {:?}, which {conflict}; choose another --out",
                saved.title
            );
        }
        points.retain(|point| !point.lies_on(&saved.parameters));
        let ours = fs::read(&path)?.starts_with(HEADER.as_bytes());
        ensure!(
            ours,
            "its {EXPERIMENT} is not a sweep's own copy, and would be overwritten; choose another --out"
        );
    } else {
        let is_output = |path: &PathBuf| {
            path.extension().is_some_and(|end| {
                ["jsonl", "csv", "svg", "html"]
                    .iter()
                    .any(|ours| end == *ours)
            })
        };
        if let Some(stray) = entries(folder)?.into_iter().find(is_output) {
            bail!(
                "it holds {} but no {EXPERIMENT}; choose another --out",
                stray.display()
            );
        }
    }
    // A point stays in the folder's grid for good, so it must have instances.
    for point in points {
        trial::admit(experiment, &point)
            .with_context(|| format!("there is no instance with {point}"))?;
    }
    write_whole(&path, &format!("{HEADER}{}", toml::to_string(experiment)?))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn logs(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_log =
        |name: &str| name == TRIALS || name.starts_with("shard-") && name.ends_with(".jsonl");
    let mut paths = entries(folder)?;
    paths.retain(|path| {
        path.file_name()
            .and_then(|name| name.to_str())
            .is_some_and(is_log)
    });
    Ok(paths)
}

/// The trials in every log. One that ran again, for further measures, has several lines.
fn read_logs(folder: &Path, experiment: &Experiment) -> Result<Records> {
    let mut records = Records::new();
    // The main log sorts last, and is older than the shards'.
    for path in logs(folder)?.into_iter().rev() {
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let text = String::from_utf8_lossy(whole_lines(&bytes));
        for (number, line) in (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty())
        {
            let record = parse(line, experiment)
                .with_context(|| format!("{}, line {number}", path.display()))?;
            match records.entry((record.parameters.to_string(), record.index)) {
                Entry::Vacant(slot) => _ = slot.insert(record),
                Entry::Occupied(mut earlier) => earlier.get_mut().absorb(record),
            }
        }
    }
    Ok(records)
}

/// A log without the line that a kill may have torn.
fn whole_lines(log: &[u8]) -> &[u8] {
    &log[..log
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(0, |end| end + 1)]
}

fn parse(line: &str, experiment: &Experiment) -> Result<Record> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    const DAMAGED: &str = "the line is damaged; delete it, and its trial will run again";
    let Header { version } = serde_json::from_str(line).context(DAMAGED)?;
    ensure!(
        version == RECORD_VERSION,
        "the trial has format version {version}, and this release reads {RECORD_VERSION}"
    );
    let record = serde_json::from_str(line).context(DAMAGED)?;
    ensure!(
        experiment.owns(&record),
        "the trial belongs to another experiment; choose another --out"
    );
    Ok(record)
}

/// Writes the file whole or not at all.
pub(super) fn write_whole(path: &Path, text: &str) -> Result<()> {
    let write = || -> Result<()> {
        let folder = path.parent().context("it has no folder")?;
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
