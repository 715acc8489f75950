//! The commands, one to a file.

mod sdp;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::terminal;

/// Finds cliques, bicliques and clusterings, and proves how good each answer is.
#[derive(Parser)]
#[command(name = "planted", version, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Sdp(sdp::Sdp),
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
            Command::Sdp(command) => command.run(),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "planted", &mut script);
                terminal::print(String::from_utf8(script)?.trim_end())
            }
        }
    }
}
