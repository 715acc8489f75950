//! The options that every solving command has.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use planted_model::Objective;
use planted_solve::{Method, Settings};

use crate::args::values;

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    pub(crate) outputs: Outputs,
    #[command(flatten)]
    pub(crate) search: Solving,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Outputs {
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Write the proof, for `planted verify`
    #[arg(long, short, value_name = "FILE")]
    pub(crate) certificate: Option<PathBuf>,
    /// Write the groups as CSV or, for an image, the segments as PNG
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// Only `segment` has this option.
    #[arg(skip)]
    pub(crate) mask: Option<PathBuf>,
    /// Draw the answer as SVG
    #[arg(long, value_name = "FILE")]
    pub(crate) plot: Option<PathBuf>,
    /// Also solve the relaxation, print its value, and write its matrix X as CSV
    #[arg(long, value_name = "FILE")]
    pub(crate) relaxation: Option<PathBuf>,
    /// Test the thesis's closed-form multipliers at the answer, and print their margins
    #[arg(long)]
    pub(crate) margins: bool,
    /// Write the semidefinite relaxation as an SDPA file, and do not solve
    #[arg(long, value_name = "FILE", conflicts_with_all = ["json", "certificate", "output", "plot", "relaxation", "margins"])]
    pub(crate) export_sdpa: Option<PathBuf>,
    /// Show no progress and no notes
    #[arg(long, short)]
    pub(crate) quiet: bool,
    /// Show each thing that the run tries, on standard error
    #[arg(long, short, conflicts_with = "quiet")]
    pub(crate) verbose: bool,
}

/// The questions that a partition raises.
#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Reliability")]
pub(crate) struct Reliance {
    /// Prove how far any answer within this share of the best, such as 1%, can be from it, and look for the furthest
    #[arg(long, value_name = "SLACK", value_parser = values::gap, conflicts_with = "export_sdpa")]
    pub(crate) stability: Option<f64>,
    /// Also solve without the sizes, loads and links, and prove what they cost
    #[arg(long, conflicts_with = "export_sdpa")]
    pub(crate) cost_of_constraints: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub(crate) struct Solving {
    /// Work for this long, unless the gap closes [default: while it pays, and at most 60]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = values::seconds)]
    time_limit: Option<Duration>,
    /// The relative gap up to which a real objective counts as optimal
    #[arg(long, value_name = "G", default_value = "1e-4", allow_negative_numbers = true, value_parser = values::gap)]
    gap: f64,
    /// Seeds the guesses
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "T", value_parser = values::threads)]
    pub(crate) threads: Option<usize>,
    /// Run one relaxation or baseline alone, from a cold start
    #[arg(long, default_value = "auto", ignore_case = true)]
    method: MethodName,
    /// Return a good answer at once, with only the bound that comes cheaply
    #[arg(long, conflicts_with = "method")]
    no_proof: bool,
    /// The size of the clique that a baseline looks for
    #[arg(long, value_name = "N", value_parser = values::count)]
    pub(crate) size: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// Guess, certify, relax and branch, each only while a gap is left
    Auto,
    /// The nuclear-norm relaxation of a clique or a biclique
    NuclearNorm,
    /// The semidefinite relaxation, by the first-order solver
    FirstOrder,
    /// The semidefinite relaxation, by the interior-point solver
    InteriorPoint,
    /// Clique baseline: the vertices of highest degree (Kučera)
    TopDegrees,
    /// Clique baseline: the second eigenvector (Algorithm 4.1.1 of the thesis)
    Spectral,
    /// Clique baseline: one Lovász bound for each vertex (Algorithm 4.1.2)
    BasicFind,
    /// Clique baseline: the vertices that carry that bound's solution (Algorithm 4.1.3)
    ImprovedFind,
    /// Clustering baseline: the spectral method of Shi and Malik
    ShiMalik,
}

impl Solving {
    pub(crate) fn time_limit(&self) -> Duration {
        self.time_limit.unwrap_or(Duration::from_secs(60))
    }

    /// The settings, but for those that depend on the moment.
    pub(crate) fn settings(&self) -> Settings {
        let method = match self.method {
            MethodName::Auto => Method::Auto,
            MethodName::NuclearNorm => Method::NuclearNorm,
            MethodName::FirstOrder => Method::FirstOrder,
            MethodName::InteriorPoint => Method::InteriorPoint,
            MethodName::TopDegrees => Method::TopDegrees,
            MethodName::Spectral => Method::Spectral,
            MethodName::BasicFind => Method::BasicFind,
            MethodName::ImprovedFind => Method::ImprovedFind,
            MethodName::ShiMalik => Method::ShiMalik,
        };
        Settings {
            ends_when_stalled: self.time_limit.is_none(),
            gap: self.gap,
            seed: self.seed,
            method,
            size: self.size,
            guess_only: self.no_proof,
            ..Settings::default()
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ObjectiveName {
    /// Minimise the sum of squared distances to the groups' means
    #[value(alias = "k-means")]
    Kmeans,
    /// Maximise the sum of each group's similarities over its size; outliers are left out
    MeanWeight,
    /// Minimise the sum of the shares of each group's similarity that leave it
    #[value(aliases = ["normalised-cut", "ncut"])]
    NormalizedCut,
    /// Minimise the sum of the similarity that leaves each group, over its size
    RatioCut,
    /// Minimise the sum of the similarity that leaves each group, over that inside it
    #[value(alias = "minmax-cut")]
    MinMaxCut,
    /// Minimise the sum of distances to the groups' medoids, which are items
    #[value(aliases = ["k-medoids", "p-median"])]
    Kmedoids,
}

impl From<ObjectiveName> for Objective {
    fn from(name: ObjectiveName) -> Self {
        match name {
            ObjectiveName::Kmeans => Self::KMeans,
            ObjectiveName::MeanWeight => Self::MeanWeight,
            ObjectiveName::NormalizedCut => Self::NormalizedCut,
            ObjectiveName::RatioCut => Self::RatioCut,
            ObjectiveName::MinMaxCut => Self::MinMaxCut,
            ObjectiveName::Kmedoids => Self::KMedoids,
        }
    }
}

/// Hides the options of the thesis's methods, for a problem that has none.
pub(crate) fn without_thesis(option: clap::Arg) -> clap::Arg {
    let is_thesis = ["relaxation", "margins", "export_sdpa", "method", "size"]
        .contains(&option.get_id().as_str());
    if is_thesis { option.hide(true) } else { option }
}
