//! The project's chores, run as `cargo xtask TASK`.

mod process;
mod product;
mod reference;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Sweeps, races and other chores")]
enum Task {
    /// Check the product against the values.tsv files of a data folder
    Reference(reference::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Reference(options) => reference::run(&options),
    }
}
