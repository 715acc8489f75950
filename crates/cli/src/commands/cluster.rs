//! `cluster`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use planted_model::{Groups, Kind, Objective, Problem, read_labels};

use crate::args::layout::Layout;
use crate::args::options::{ObjectiveName, Options};
use crate::args::values::{self, GroupCounts};
use crate::io::{files, input};
use crate::job::{Job, Task};
use planted_model::left_out;

#[derive(Args)]
#[command(after_help = "Examples:
  planted cluster iris.csv -k 3 --output groups.csv --plot groups.svg
  planted cluster table.csv -k 2..8 --columns 2-10 --standardize
  planted cluster table.csv --labels labels.txt
  planted cluster agreement.csv --similarity -k 2 --certificate proof.cert")]
pub(crate) struct Cluster {
    /// A table with a point in each row, or a matrix; - is standard input
    table: PathBuf,
    /// The number of groups, or a range such as 2..8
    #[arg(short, required_unless_present = "labels", value_parser = values::group_counts)]
    k: Option<GroupCounts>,
    /// The file is a similarity matrix, a triangle of one, or a weighted edge list
    #[arg(long, conflicts_with_all = ["distances", "standardize", "sigma"])]
    similarity: bool,
    /// The file is a matrix of distances (not squared), or a triangle of one
    #[arg(long, conflicts_with = "standardize")]
    distances: bool,
    /// What makes a clustering good [default: kmeans; mean-weight with --similarity or --clean-up]
    #[arg(long, ignore_case = true)]
    objective: Option<ObjectiveName>,
    /// The width of the similarity exp(−d²/S²) that the other objectives put on points or distances
    #[arg(long, value_name = "S", value_parser = values::positive)]
    sigma: Option<f64>,
    /// Divide each column by its standard deviation
    #[arg(long, alias = "standardise")]
    standardize: bool,
    /// Return tight groups, without the items that fit none (mean weight only)
    #[arg(long, conflicts_with = "labels")]
    clean_up: bool,
    /// Judge this clustering, with a label for each row or by name, and look for a better one
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    options: Options,
}

impl Cluster {
    pub(crate) fn run(self) -> Result<()> {
        let kind = match (self.similarity, self.distances) {
            (true, _) => Kind::Similarity,
            (_, true) => Kind::Distances,
            _ => Kind::Points,
        };
        let default = if self.similarity || self.clean_up {
            Objective::MeanWeight
        } else {
            Objective::KMeans
        };
        let objective = self.objective.map_or(default, Objective::from);
        ensure!(
            self.sigma.is_none() || objective != Objective::KMeans,
            "k-means uses no --sigma; add --objective mean-weight or --objective normalized-cut"
        );
        let reading = self.layout.reading(kind);
        let inputs: Vec<_> = [Some(&*self.table), self.labels.as_deref()]
            .into_iter()
            .flatten()
            .collect();
        let job = Job::start(&inputs, &reading, self.k, &self.options)?;

        let mut k = self.k.map_or(0, GroupCounts::first);
        let task = match &self.labels {
            Some(path) => {
                let groups = self.given_groups(path, &job, objective)?;
                k = groups.len();
                Task::Audit(groups)
            }
            None if self.clean_up => Task::CleanUp,
            None => Task::Solve,
        };
        job.finish(&task, k, |k| Problem::Cluster {
            k,
            objective,
            standardize: self.standardize,
            sigma: self.sigma,
        })
    }

    fn given_groups(&self, path: &Path, job: &Job, objective: Objective) -> Result<Groups> {
        let (file, names) = (files::input_name(path), &job.dataset.names);
        let labels =
            read_labels(files::open(path)?, &file, &job.dataset).map_err(input::with_options)?;
        labels.notes.iter().for_each(|note| job.note(note));
        let (outliers, k) = (left_out(&labels.groups, names.count()), labels.groups.len());
        ensure!(k > 0, "{file}: no item has a label");
        if let (Some(&first), false) = (outliers.first(), objective == Objective::MeanWeight) {
            bail!(
                "{file}: the label is -1 or empty for {} of the items, first for `{}`; \
                 only --objective mean-weight leaves items out",
                outliers.len(),
                names.get(first)
            );
        }
        match self.k {
            Some(GroupCounts::Range(..)) => bail!("--labels fixes k, so -k cannot be a range"),
            Some(GroupCounts::One(asked)) if asked != k => {
                bail!("{file}: the labels make {k} groups, but -k is {asked}")
            }
            _ => Ok(labels.groups),
        }
    }
}
