//! The `planted` command as a function, for its own binary and for the Python package, which also
//! borrows its progress line, its pictures and its way of saving. This is no interface for other programs.

mod args;
mod commands;
mod failure;
mod io;
mod job;
mod render;

use std::ffi::OsString;

use clap::Parser;
use planted_certify::Certificate;
use planted_model::{Dataset, Instance, Status, float_mode};

use commands::Cli;
use failure::{NumericalFailure, Rejected};
pub use io::files::save;
pub use io::out_of_memory;
use io::terminal;
use render::wording;
pub use render::wording::progress;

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

/// The picture that `--plot` draws of the answer in `certificate`, as SVG.
pub fn plot(
    dataset: &Dataset,
    certificate: &Certificate,
    status: Status,
) -> anyhow::Result<String> {
    let (problem, groups) = (&certificate.statement.problem, &certificate.groups);
    let value = Instance::new(dataset.data.view(), problem)?.value(groups)?;
    let gap = value.gap(certificate.bound);
    let title = wording::headline(dataset, problem, status, value.estimate, gap);
    render::plot::svg(dataset, problem, groups, &title)
}
