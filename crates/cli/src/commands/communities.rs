//! `communities`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use planted_model::{CommunityObjective, CommunityOptions, Kind, Problem, Reading};
use planted_report::Task;

use crate::args::layout::{NetworkLayout, with_arcs};
use crate::args::options::{Options, Reliance, without_thesis};
use crate::args::side_files::SideFiles;
use crate::args::values;

#[derive(Args)]
#[command(
    mut_args = without_thesis,
    mut_arg("directed", with_arcs),
    after_help = "Examples:
  planted communities network.gml --output groups.csv --plot groups.svg
  planted communities friends.txt --resolution 2 --certificate proof.cert
  planted communities scores.csv --threshold 0.5 --links links.csv
  planted communities network.graphml --labels leiden.csv")]
pub(crate) struct Communities {
    /// A network in any format that `clique` reads, or a matrix of similarities; - is standard input
    network: PathBuf,
    /// What makes communities good [default: modularity; correlation with --threshold or a negative weight]
    #[arg(long, ignore_case = true)]
    objective: Option<ObjectiveName>,
    /// For modularity, a larger one gives more and smaller communities [default: 1]
    #[arg(long, value_name = "R", allow_negative_numbers = true, value_parser = values::finite, conflicts_with = "threshold")]
    resolution: Option<f64>,
    /// For correlation, what is taken off the weight of every pair, listed or not [default: 0]
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = values::finite)]
    threshold: Option<f64>,
    #[command(flatten)]
    files: SideFiles,
    #[command(flatten)]
    reliance: Reliance,
    #[command(flatten)]
    layout: NetworkLayout,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum ObjectiveName {
    /// Maximise the share of the weight within communities, less what chance would put there
    Modularity,
    /// Maximise the sum of the weights, of either sign, within communities
    Correlation,
}

impl Communities {
    pub(crate) fn run(self) -> Result<()> {
        let reading = Reading {
            keeps_arcs: true,
            ..self.layout.reading(Kind::Similarity)
        };
        let mut job = self
            .files
            .start(&[&self.network], reading, None, &self.options)?;
        let links = self.files.links(&job)?;
        let options = CommunityOptions {
            resolution: self.resolution,
            threshold: self.threshold,
            together: links.together,
            apart: links.apart,
        };
        let objective = match self.objective {
            Some(ObjectiveName::Modularity) => CommunityObjective::Modularity,
            Some(ObjectiveName::Correlation) => CommunityObjective::Correlation,
            None => CommunityObjective::default_for(job.dataset.data.view(), &options),
        };
        let task = self.files.labels(&job)?.map_or(Task::Solve, Task::Audit);
        job.reliance = self.reliance;
        job.finish(&task, 1, |_| Problem::Communities {
            objective,
            options: options.clone(),
        })
    }
}
