//! The options that name links and labels for a table's or a network's items.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use planted_model::{Groups, Links, Reading, read_amounts, read_labels, read_links};

use super::options::Options;
use super::values::GroupCounts;
use crate::io::{files, input};
use crate::job::Job;

#[derive(Args)]
pub(crate) struct SideFiles {
    /// Judge the clustering in this file, column of the table or attribute of the vertices, and look for a better one
    #[arg(long, value_name = "FILE|COLUMN")]
    pub(crate) labels: Option<PathBuf>,
    /// Pairs of items by name, in rows a,b,together or a,b,apart
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,
}

/// Whether an option that may name a file or a column names a file.
pub(crate) fn is_file(path: &Path) -> bool {
    files::is_standard_stream(path) || (path.exists() && !path.is_dir())
}

/// The number of each item in the file at `path`, where a number is what `noun` says.
pub(crate) fn amounts(path: &Path, noun: &str, job: &Job) -> Result<Vec<f64>> {
    let (amounts, notes) = read_amounts(
        files::open(path)?,
        &files::input_name(path),
        &job.dataset,
        noun,
    )
    .map_err(input::with_options)?;
    notes.iter().for_each(|note| job.note(&input::worded(note)));
    Ok(amounts)
}

impl SideFiles {
    /// Reads the first of `inputs`, with any column or attribute that holds the labels.
    pub(crate) fn start<'a>(
        &self,
        inputs: &[&Path],
        reading: Reading,
        k: Option<GroupCounts>,
        options: &'a Options,
    ) -> Result<Job<'a>> {
        let label_file = self.labels.as_deref().filter(|path| is_file(path));
        let label_column = self.labels.as_deref().filter(|_| label_file.is_none());
        let reading = Reading {
            label_column: label_column.map(|name| name.to_string_lossy().into_owned()),
            ..reading
        };
        let inputs = Vec::from_iter(
            inputs
                .iter()
                .copied()
                .chain(label_file)
                .chain(self.links.as_deref()),
        );
        let job = Job::start(&inputs, &reading, k, options);
        match reading.label_column {
            Some(name) => job.with_context(|| format!("no file is called `{name}`, so --labels was taken to name a column or an attribute")),
            None => job,
        }
    }

    pub(crate) fn links(&self, job: &Job) -> Result<Links> {
        let Some(path) = &self.links else {
            return Ok(Links::default());
        };
        let (file, name) = (files::open(path)?, files::input_name(path));
        let links = read_links(file, &name, &job.dataset).map_err(input::with_options)?;
        (links.notes.iter()).for_each(|note| job.note(&format!("{name}: {}", input::worded(note))));
        Ok(links)
    }

    pub(crate) fn labels(&self, job: &Job) -> Result<Option<Groups>> {
        let Some(path) = &self.labels else {
            return Ok(None);
        };
        let file = files::input_name(path);
        let groups = match &job.dataset.labels {
            Some(groups) => groups.clone(),
            None => {
                let labels = read_labels(files::open(path)?, &file, &job.dataset)
                    .map_err(input::with_options)?;
                (labels.notes.iter()).for_each(|note| job.note(&input::worded(note)));
                labels.groups
            }
        };
        ensure!(!groups.is_empty(), "{file}: no item has a label");
        Ok(Some(groups))
    }
}
