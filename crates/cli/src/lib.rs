//! The `planted` command as a function, for its own binary and for the Python package, which also
//! borrows its way of saving. This is no interface for other programs.

mod args;
mod commands;
mod failure;
mod io;
mod job;

use std::ffi::OsString;

use clap::Parser;
use planted_model::float_mode;

use commands::Cli;
use failure::{NumericalFailure, Rejected};
pub use io::files::save;
pub use io::out_of_memory;
use io::terminal;

/// Runs the command with these arguments, of which the first is its name, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    io::interrupt::outlive_file_size_limit();
    let Err(error) = float_mode::ieee(|| Cli::parse_from(arguments).run()) else {
        return 0;
    };
    terminal::tell("error", format_args!("{error:#}"));
    if error.is::<Rejected>() {
        1
    } else if error.is::<NumericalFailure>() {
        3
    } else {
        2
    }
}
