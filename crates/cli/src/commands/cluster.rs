//! `cluster`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use planted_model::{
    ClusterOptions, Groups, Kind, Links, Metric, Objective, Problem, Reading, read_labels,
    read_links,
};
use planted_report::Task;

use crate::args::layout::NetworkLayout;
use crate::args::options::{ObjectiveName, Options};
use crate::args::values::{self, GroupCounts};
use crate::io::{files, input};
use crate::job::Job;

#[derive(Args)]
#[command(after_help = "Examples:
  planted cluster iris.csv -k 3 --output groups.csv --plot groups.svg
  planted cluster table.csv -k 2..8 --columns 2-10 --standardize --plot range.svg
  planted cluster table.csv -k 3 --min-size 40 --links links.csv --outliers 5
  planted cluster table.csv --labels species
  planted cluster network.gml -k 4
  planted cluster agreement.csv --similarity -k 2 --certificate proof.cert")]
pub(crate) struct Cluster {
    /// A table with a point in each row, a network, or a matrix; - is standard input
    table: PathBuf,
    /// The number of groups, or a range such as 2..8
    #[arg(short, required_unless_present = "labels", value_parser = values::group_counts)]
    k: Option<GroupCounts>,
    /// The file is a similarity matrix, a triangle of one, or a weighted edge list
    #[arg(long, conflicts_with_all = ["distances", "standardize", "sigma", "neighbours", "metric", "weights"])]
    similarity: bool,
    /// The file is a matrix of distances (not squared), or a triangle of one
    #[arg(long, conflicts_with_all = ["standardize", "metric", "weights"])]
    distances: bool,
    /// What makes a clustering good [default: kmeans; normalized-cut for a network; mean-weight with --similarity or --clean-up]
    #[arg(long, ignore_case = true)]
    objective: Option<ObjectiveName>,
    /// Make points or distances similar to their M nearest neighbours [default for a cut: 9]
    #[arg(long, alias = "neighbors", value_name = "M", value_parser = values::count, conflicts_with = "sigma")]
    neighbours: Option<usize>,
    /// Give points or distances the similarity exp(−d²/S²) [default for mean weight: by the data]
    #[arg(long, value_name = "S", value_parser = values::positive)]
    sigma: Option<f64>,
    /// The distance between points [default: euclidean]
    #[arg(long, ignore_case = true)]
    metric: Option<MetricName>,
    /// Divide each column by its standard deviation
    #[arg(long, alias = "standardise")]
    standardize: bool,
    /// For k-means, the column that says how much each row counts
    #[arg(long, value_name = "COLUMN")]
    weights: Option<String>,
    /// Return tight groups, without the items that fit none (mean weight only)
    #[arg(long, conflicts_with = "labels")]
    clean_up: bool,
    /// Judge the clustering in this file, column of the table or attribute of the vertices, and look for a better one
    #[arg(long, value_name = "FILE|COLUMN")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    constraints: Constraints,
    #[command(flatten)]
    layout: NetworkLayout,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
#[command(next_help_heading = "Constraints")]
struct Constraints {
    /// The fewest items of a group
    #[arg(long, value_name = "A")]
    min_size: Option<usize>,
    /// The most items of a group
    #[arg(long, value_name = "B", value_parser = values::count)]
    max_size: Option<usize>,
    /// Pairs of items by name, in rows a,b,together or a,b,apart
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,
    /// For k-means, the most items that may be left out
    #[arg(long, value_name = "Z", default_value_t = 0, hide_default_value = true)]
    outliers: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum MetricName {
    /// The straight line between two points
    Euclidean,
    /// The same, once each row is scaled to length 1, as suits embeddings
    Cosine,
}

impl Cluster {
    pub(crate) fn run(self) -> Result<()> {
        let job = self.start()?;
        let objective = self.objective(&job);
        let options = self.cluster_options(&job)?;
        let mut k = self.k.map_or(0, GroupCounts::first);
        let task = match &self.labels {
            Some(path) => {
                let groups = self.given_groups(path, &job)?;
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
            options: options.clone(),
        })
    }

    fn start(&self) -> Result<Job<'_>> {
        let kind = match (self.similarity, self.distances) {
            (true, _) => Kind::Similarity,
            (_, true) => Kind::Distances,
            _ => Kind::Points,
        };
        let is_file =
            |path: &&Path| files::is_standard_stream(path) || (path.exists() && !path.is_dir());
        let label_file = self.labels.as_deref().filter(is_file);
        let label_column = self.labels.as_deref().filter(|_| label_file.is_none());
        let reading = Reading {
            weight_column: self.weights.clone(),
            label_column: label_column.map(|name| name.to_string_lossy().into_owned()),
            ..self.layout.reading(kind)
        };
        let inputs = [
            Some(&*self.table),
            label_file,
            self.constraints.links.as_deref(),
        ];
        let job = Job::start(
            &Vec::from_iter(inputs.into_iter().flatten()),
            &reading,
            self.k,
            &self.options,
        );
        match reading.label_column {
            Some(name) => job.with_context(|| {
                format!("no file is called `{name}`, so --labels was taken to name a column or an attribute")
            }),
            None => job,
        }
    }

    fn objective(&self, job: &Job) -> Objective {
        let is_network = !self.similarity && job.dataset.reading.kind == Kind::Similarity;
        match self.objective {
            Some(name) => name.into(),
            None if self.similarity || self.clean_up => Objective::MeanWeight,
            None if is_network => Objective::NormalizedCut,
            None => Objective::KMeans,
        }
    }

    fn cluster_options(&self, job: &Job) -> Result<ClusterOptions> {
        let read = |path: &PathBuf| -> Result<Links> {
            let (file, name) = (files::open(path)?, files::input_name(path));
            let links = read_links(file, &name, &job.dataset).map_err(input::with_options)?;
            links
                .notes
                .iter()
                .for_each(|note| job.note(&format!("{name}: {}", input::worded(note))));
            Ok(links)
        };
        let links = self
            .constraints
            .links
            .as_ref()
            .map(read)
            .transpose()?
            .unwrap_or_default();
        Ok(ClusterOptions {
            metric: match self.metric {
                Some(MetricName::Cosine) => Metric::Cosine,
                _ => Metric::Euclidean,
            },
            neighbours: self.neighbours,
            min_size: self.constraints.min_size,
            max_size: self.constraints.max_size,
            together: links.together,
            apart: links.apart,
            outliers: self.constraints.outliers,
            ..ClusterOptions::default()
        })
    }

    fn given_groups(&self, path: &Path, job: &Job) -> Result<Groups> {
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
        let k = groups.len();
        ensure!(k > 0, "{file}: no item has a label");
        match self.k {
            Some(GroupCounts::Range(..)) => bail!("--labels fixes k, so -k cannot be a range"),
            Some(GroupCounts::One(asked)) if asked != k => {
                bail!("{file}: the labels make {k} groups, but -k is {asked}")
            }
            _ => Ok(groups),
        }
    }
}
