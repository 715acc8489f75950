//! `clique`, `biclique` and `disjoint-cliques`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use planted_model::{Kind, Problem};

use crate::args::layout::{BipartiteLayout, GraphLayout};
use crate::args::options::Options;
use crate::args::values::{self, GroupCounts};
use crate::job::{Job, Task};

#[derive(Args)]
#[command(after_help = "Examples:
  planted clique graph.clq --certificate proof.cert
  planted clique friends.csv --columns user,friend --json
  planted clique graph.clq --complement --time-limit 10")]
pub(crate) struct Clique {
    /// An edge list, an adjacency matrix, DIMACS, GraphML or another graph file; - is standard input
    graph: PathBuf,
    /// Find the largest independent set instead
    #[arg(long)]
    complement: bool,
    #[command(flatten)]
    layout: GraphLayout,
    #[command(flatten)]
    options: Options,
}

impl Clique {
    pub(crate) fn run(self) -> Result<()> {
        let job = Job::start(
            &[&self.graph],
            &self.layout.reading(Kind::Graph),
            None,
            &self.options,
        )?;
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
    layout: BipartiteLayout,
    #[command(flatten)]
    options: Options,
}

impl Biclique {
    pub(crate) fn run(self) -> Result<()> {
        let job = Job::start(&[&self.graph], &self.layout.reading(), None, &self.options)?;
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
            &self.layout.reading(Kind::Graph),
            Some(self.k),
            &self.options,
        )?;
        job.finish(&Task::Solve, self.k.first(), |k| Problem::DisjointCliques {
            k,
        })
    }
}
