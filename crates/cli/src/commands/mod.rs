//! The commands, one to a file.

mod cluster;
mod communities;
mod complete;
mod dense;
mod generate;
mod graphs;
mod sdp;
mod sdp_file;
mod sdp_report;
mod segment;
mod verify;
mod verify_sdp;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::io::terminal;

/// Finds cliques, bicliques, clusterings and communities, and proves how good each answer is.
#[derive(Parser)]
#[command(name = "planted", version, max_term_width = 100)]
#[command(after_help = "Examples:
  planted generate clique --help
  planted clique graph.clq --certificate proof.cert
  planted verify graph.clq proof.cert
  planted cluster table.csv -k 3 --output groups.csv

Exit status: 0 an answer, 1 a rejected certificate, 2 bad input or usage, 3 a numerical failure.")]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the largest set of vertices that are all joined
    Clique(graphs::Clique),
    /// Find the complete bipartite subgraph with the most edges
    Biclique(graphs::Biclique),
    /// Find the k disjoint cliques that cover the most vertices
    DisjointCliques(graphs::DisjointCliques),
    /// Find the densest subgraph, or the best of a given size or density
    Dense(dense::Dense),
    /// Find k blocks of rows and columns in which a table is high
    Bicluster(dense::Bicluster),
    /// Find the best k groups of points, or of the items of a similarity or distance matrix
    Cluster(cluster::Cluster),
    /// Find the communities of a network, or groups by signed scores, with no k
    Communities(communities::Communities),
    /// Divide an image into k segments
    Segment(segment::Segment),
    Complete(complete::Complete),
    /// Check a certificate against its input, without trusting the solver
    Verify(verify::Verify),
    Sdp(sdp::Sdp),
    /// Write a random instance with an answer planted in it
    Generate(generate::Generate),
    /// Print a script that completes this program's arguments in a shell
    #[command(after_help = "Example:\n  source <(planted completions bash)")]
    Completions {
        /// The shell that will run the script
        shell: Shell,
    },
}

impl Cli {
    pub(crate) fn run(self) -> Result<()> {
        match self.command {
            Command::Clique(command) => command.run(),
            Command::Biclique(command) => command.run(),
            Command::DisjointCliques(command) => command.run(),
            Command::Dense(command) => command.run(),
            Command::Bicluster(command) => command.run(),
            Command::Cluster(command) => command.run(),
            Command::Communities(command) => command.run(),
            Command::Segment(command) => command.run(),
            Command::Verify(command) if verify_sdp::applies(&command) => verify_sdp::run(&command),
            Command::Verify(command) => command.run(),
            Command::Complete(command) => command.run(),
            Command::Sdp(command) => command.run(),
            Command::Generate(command) => command.run(),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "planted", &mut script);
                terminal::print(String::from_utf8(script)?.trim_end())
            }
        }
    }
}
