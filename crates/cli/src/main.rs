//! Finds cliques, bicliques and clusterings, and proves how good each answer is.

mod answer;
mod commands;
mod files;
mod input;
mod interrupt;
mod job;
mod options;
mod outputs;
mod palette;
mod plot;
mod report;
mod terminal;
mod values;
mod wording;

use std::process::ExitCode;

use clap::Parser;

use commands::Cli;

/// A numerical failure that left no answer.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct NumericalFailure(String);

/// A certificate that does not prove its claim.
#[derive(Debug, thiserror::Error)]
#[error("the certificate is rejected: {0}")]
struct Rejected(String);

fn main() -> ExitCode {
    let Err(error) = Cli::parse().run() else {
        return ExitCode::SUCCESS;
    };
    terminal::tell("error", format_args!("{error:#}"));
    if error.is::<Rejected>() {
        ExitCode::from(1)
    } else if error.is::<NumericalFailure>() {
        ExitCode::from(3)
    } else {
        ExitCode::from(2)
    }
}
