//! Finds cliques, bicliques and clusterings, and proves how good each answer is.

mod args;
mod commands;
mod failure;
mod io;
mod job;
mod render;

use std::process::ExitCode;

use clap::Parser;

use commands::Cli;
use failure::{NumericalFailure, Rejected};
use io::{out_of_memory, terminal};

#[global_allocator]
static ALLOCATOR: out_of_memory::Allocator = out_of_memory::Allocator;

fn main() -> ExitCode {
    out_of_memory::catch_failed_threads();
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
