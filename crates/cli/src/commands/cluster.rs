//! `cluster`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use planted_model::{ClusterOptions, Kind, Metric, Objective, Problem, Reading};
use planted_report::Task;

use crate::args::layout::NetworkLayout;
use crate::args::options::{ObjectiveName, Options, Reliance};
use crate::args::side_files::{SideFiles, amounts, is_file};
use crate::args::values::{self, GroupCounts};
use crate::job::Job;

#[derive(Args)]
#[command(after_help = "Examples:
  planted cluster iris.csv -k 3 --output groups.csv --plot groups.svg
  planted cluster table.csv -k 2..8 --columns 2-10 --standardize --plot range.svg
  planted cluster table.csv -k 3 --min-size 40 --links links.csv --outliers 5
  planted cluster table.csv -k 2..8 --stability 1%
  planted cluster towns.csv -k 12 --objective kmedoids --metric haversine --demand orders --capacity 900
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
    #[arg(long, conflicts_with_all = ["standardize", "metric"])]
    distances: bool,
    /// What makes a clustering good [default: kmeans; kmedoids for a metric that only it takes; normalized-cut for a network; mean-weight with --similarity or --clean-up]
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
    /// For Gower's metric, the columns of numbers that only name categories
    #[arg(long, value_name = "COLUMNS")]
    categorical: Option<String>,
    /// For k-means and k-medoids, the column that says how much each row counts; for k-medoids also a file of item,weight
    #[arg(long, value_name = "COLUMN|FILE")]
    weights: Option<PathBuf>,
    /// For a cut, keep a network's small components, even where they would be groups that cost nothing
    #[arg(long)]
    keep_components: bool,
    /// Return tight groups, without the items that fit none (mean weight only)
    #[arg(long, conflicts_with = "labels")]
    clean_up: bool,
    #[command(flatten)]
    files: SideFiles,
    #[command(flatten)]
    constraints: Constraints,
    #[command(flatten)]
    reliance: Reliance,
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
    /// For k-means and k-medoids, the column or the file of item,demand that says what each item adds to its group's load
    #[arg(long, value_name = "COLUMN|FILE")]
    demand: Option<PathBuf>,
    /// The greatest load of a group
    #[arg(long, value_name = "Q", value_parser = values::positive)]
    capacity: Option<f64>,
    /// The least load of a group
    #[arg(long, value_name = "Q", value_parser = values::finite)]
    min_load: Option<f64>,
    /// For k-means and k-medoids, the most items that may be left out
    #[arg(long, value_name = "Z", default_value_t = 0, hide_default_value = true)]
    outliers: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum MetricName {
    /// The straight line between two points
    Euclidean,
    /// The same, once each row is scaled to length 1, as suits embeddings; for k-medoids, 1 − cos
    Cosine,
    /// For k-medoids: the sum of the differences in each column
    #[value(alias = "cityblock")]
    Manhattan,
    /// For k-medoids: kilometres on the globe, from a latitude and a longitude in degrees
    Haversine,
    /// For k-medoids: a table with categories and missing values, as it is
    Gower,
}

impl Cluster {
    pub(crate) fn run(self) -> Result<()> {
        let mut job = self.start()?;
        let objective = self.objective(&job);
        let options = self.cluster_options(&job)?;
        let mut k = self.k.map_or(0, GroupCounts::first);
        let task = match self.files.labels(&job)? {
            Some(groups) => {
                k = groups.len();
                match self.k {
                    Some(GroupCounts::Range(..)) => {
                        bail!("--labels fixes k, so -k cannot be a range")
                    }
                    Some(GroupCounts::One(asked)) if asked != k => {
                        bail!("the labels make {k} groups, but -k is {asked}")
                    }
                    _ => Task::Audit(groups),
                }
            }
            None if self.clean_up => Task::CleanUp,
            None => Task::Solve,
        };
        job.reliance = self.reliance;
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
        let is_mixed = self.metric() == Metric::Gower;
        ensure!(
            is_mixed || self.categorical.is_none(),
            "--categorical needs --metric gower"
        );
        let [weights, demand] = self.amounts();
        let reading = Reading {
            weight_column: weights.and_then(Result::err),
            demand_column: demand.and_then(Result::err),
            mixed: is_mixed,
            categorical: self.categorical.clone(),
            ..self.layout.reading(kind)
        };
        let files = self.amounts().into_iter().flatten().flatten();
        let inputs = Vec::from_iter([self.table.as_path()].into_iter().chain(files));
        self.files.start(&inputs, reading, self.k, &self.options)
    }

    /// The files of the weights and of the demands, or else their columns.
    fn amounts(&self) -> [Option<Result<&Path, String>>; 2] {
        let place = |name| {
            if is_file(name) {
                Ok(name)
            } else {
                Err(name.to_string_lossy().into_owned())
            }
        };
        [&self.weights, &self.constraints.demand].map(|name| name.as_deref().map(place))
    }

    fn metric(&self) -> Metric {
        match self.metric {
            None | Some(MetricName::Euclidean) => Metric::Euclidean,
            Some(MetricName::Cosine) => Metric::Cosine,
            Some(MetricName::Manhattan) => Metric::Manhattan,
            Some(MetricName::Haversine) => Metric::Haversine,
            Some(MetricName::Gower) => Metric::Gower,
        }
    }

    fn objective(&self, job: &Job) -> Objective {
        let is_network = !self.similarity && job.dataset.reading.kind == Kind::Similarity;
        match self.objective {
            Some(name) => name.into(),
            None if self.similarity || self.clean_up => Objective::MeanWeight,
            None if ![Metric::Euclidean, Metric::Cosine].contains(&self.metric()) => {
                Objective::KMedoids
            }
            None if is_network => Objective::NormalizedCut,
            None => Objective::KMeans,
        }
    }

    fn cluster_options(&self, job: &Job) -> Result<ClusterOptions> {
        let links = self.files.links(job)?;
        let [weights, demands] = self.amounts().map(|place| place?.ok());
        let [weights, demands] = [(weights, "weight"), (demands, "demand")]
            .map(|(path, noun)| path.map(|path| amounts(path, noun, job)).transpose());
        Ok(ClusterOptions {
            metric: self.metric(),
            categories: job.dataset.categories.clone(),
            weights: weights?.unwrap_or_default(),
            demands: demands?.or(job.dataset.demands.clone()).unwrap_or_default(),
            min_load: self.constraints.min_load,
            capacity: self.constraints.capacity,
            neighbours: self.neighbours,
            keep_components: self.keep_components,
            min_size: self.constraints.min_size,
            max_size: self.constraints.max_size,
            together: links.together,
            apart: links.apart,
            outliers: self.constraints.outliers,
            ..ClusterOptions::default()
        })
    }
}
