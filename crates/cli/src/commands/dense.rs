//! `dense` and `bicluster`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use planted_model::{DenseGoal, Kind, Problem};
use planted_report::Task;

use crate::args::layout::{Layout, NetworkLayout};
use crate::args::options::{Options, without_thesis};
use crate::args::values::{self, GroupCounts};
use crate::job::Job;

#[derive(Args)]
#[command(
    mut_args = without_thesis,
    mut_arg("size", |size| size.hide(false).value_name("S").help_heading(None).help("Find the most edges among so many vertices")),
    after_help = "Examples:
  planted dense network.txt --certificate proof.cert
  planted dense network.txt --size 40 --plot group.svg
  planted dense network.txt --density 0.9")]
pub(crate) struct Dense {
    /// A network in any format that `clique` reads, with any weights on its edges; - is standard input
    network: PathBuf,
    /// Find the most vertices that have at least this share of their pairs joined, or this mean weight
    #[arg(long, value_name = "D", value_parser = values::share, conflicts_with = "size")]
    density: Option<f64>,
    #[command(flatten)]
    layout: NetworkLayout,
    #[command(flatten)]
    options: Options,
}

impl Dense {
    pub(crate) fn run(self) -> Result<()> {
        let job = Job::start(
            &[&self.network],
            &self.layout.reading(Kind::Similarity),
            None,
            &self.options,
        )?;
        let goal = self
            .options
            .search
            .size
            .map(DenseGoal::Size)
            .or(self.density.map(DenseGoal::Density));
        job.finish(&Task::Solve, 1, |_| Problem::Dense {
            goal: goal.unwrap_or(DenseGoal::Densest),
        })
    }
}

#[derive(Args)]
#[command(mut_args = without_thesis, after_help = "Examples:
  planted bicluster expression.csv -k 4 --plot blocks.svg --output blocks.csv
  planted bicluster purchases.csv -k 1 --threshold 0.5")]
pub(crate) struct Bicluster {
    /// A table of numbers, or of zeros and ones; - is standard input
    table: PathBuf,
    /// The number of blocks, or a range such as 2..8
    #[arg(short, value_parser = values::group_counts)]
    k: GroupCounts,
    /// What is taken off every entry; a higher one gives smaller and fuller blocks [default: their mean]
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = values::finite)]
    threshold: Option<f64>,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    options: Options,
}

impl Bicluster {
    pub(crate) fn run(self) -> Result<()> {
        let job = Job::start(
            &[&self.table],
            &self.layout.reading(Kind::Points),
            Some(self.k),
            &self.options,
        )?;
        ensure!(
            job.dataset.reading.kind == Kind::Points,
            "this is a network, and biclusters need a table; `planted biclique` and `planted dense` take networks"
        );
        job.finish(&Task::Solve, self.k.first(), |k| Problem::Bicluster {
            k,
            threshold: self.threshold,
        })
    }
}
