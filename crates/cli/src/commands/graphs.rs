//! `clique`, `biclique` and `disjoint-cliques`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use planted_model::{Kind, Problem, Reading, VertexWeights};
use planted_report::Task;

use crate::args::layout::{BipartiteLayout, GraphLayout};
use crate::args::options::Options;
use crate::args::values::{self, GroupCounts};
use crate::io::input;
use crate::job::Job;

#[derive(Args)]
struct Listing {
    /// List every optimal answer, and prove that there is no other
    #[arg(long, conflicts_with_all = ["no_proof", "export_sdpa"])]
    all: bool,
    /// The most answers that --all lists
    #[arg(long, value_name = "N", default_value_t = 1000, requires = "all", value_parser = values::count)]
    max_answers: usize,
    /// List the N best maximal answers, and prove that no other beats the last
    #[arg(long, value_name = "N", value_parser = values::count, conflicts_with_all = ["all", "no_proof", "export_sdpa"])]
    top: Option<usize>,
}

impl Listing {
    fn most(&self) -> Option<usize> {
        self.all.then_some(self.max_answers)
    }
}

/// The reading of a graph whose own vertex weights, if it has any, do not count.
fn unweighted(layout: &GraphLayout) -> Reading {
    Reading {
        vertex_weights: Some(VertexWeights::Ignored),
        ..layout.reading(Kind::Graph)
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  planted clique graph.clq --certificate proof.cert
  planted clique friends.csv --columns user,friend --json
  planted clique graph.clq --complement --time-limit 10
  planted clique bids.csv --weights prices.csv --all")]
pub(crate) struct Clique {
    /// An edge list, an adjacency matrix, DIMACS, GraphML or another graph file; - is standard input
    graph: PathBuf,
    /// Find the largest independent set instead
    #[arg(long)]
    complement: bool,
    /// Find the heaviest, by the rows `vertex,weight` of this file [default: the graph file's own weights]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Count the vertices, although the graph file gives them weights
    #[arg(long, conflicts_with = "weights")]
    unweighted: bool,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    layout: GraphLayout,
    #[command(flatten)]
    options: Options,
}

impl Clique {
    pub(crate) fn run(self) -> Result<()> {
        let reading = match self.unweighted || self.weights.is_some() {
            true => unweighted(&self.layout),
            false => self.layout.reading(Kind::Graph),
        };
        let inputs = Vec::from_iter([&*self.graph].into_iter().chain(self.weights.as_deref()));
        let weigh = |dataset| match &self.weights {
            Some(path) => input::weigh(dataset, path),
            None => Ok(dataset),
        };
        let mut job = Job::start_with(&inputs, &reading, None, &self.options, weigh)?;
        (job.list_optima, job.top) = (self.listing.most(), self.listing.top);
        job.finish(&Task::Solve, 1, |_| Problem::Clique {
            complement: self.complement,
        })
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  planted biclique purchases.csv
  planted biclique purchases.csv --min-left 3 --min-right 3 --plot block.svg")]
pub(crate) struct Biclique {
    /// An edge list whose sides are numbered separately, or a 0/1 matrix; - is standard input
    graph: PathBuf,
    /// The fewest left vertices (rows) that an answer may have
    #[arg(long, value_name = "A", default_value_t = 1)]
    min_left: usize,
    /// The fewest right vertices (columns) that an answer may have
    #[arg(long, value_name = "B", default_value_t = 1)]
    min_right: usize,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    layout: BipartiteLayout,
    #[command(flatten)]
    options: Options,
}

impl Biclique {
    pub(crate) fn run(self) -> Result<()> {
        let mut job = Job::start(&[&self.graph], &self.layout.reading(), None, &self.options)?;
        (job.list_optima, job.top) = (self.listing.most(), self.listing.top);
        job.finish(&Task::Solve, 1, |_| Problem::Biclique {
            min_left: self.min_left,
            min_right: self.min_right,
        })
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  planted disjoint-cliques graph.clq -k 3 --output groups.csv
  planted disjoint-cliques graph.clq -k 2..6")]
pub(crate) struct DisjointCliques {
    /// A graph in any format that `clique` reads; - is standard input
    graph: PathBuf,
    /// The number of cliques, or a range such as 2..8
    #[arg(short, value_parser = values::group_counts)]
    k: GroupCounts,
    #[command(flatten)]
    layout: GraphLayout,
    #[command(flatten)]
    options: Options,
}

impl DisjointCliques {
    pub(crate) fn run(self) -> Result<()> {
        let job = Job::start(
            &[&self.graph],
            &unweighted(&self.layout),
            Some(self.k),
            &self.options,
        )?;
        job.finish(&Task::Solve, self.k.first(), |k| Problem::DisjointCliques {
            k,
        })
    }
}
