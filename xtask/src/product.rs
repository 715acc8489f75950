//! The `planted` binary, and what it prints.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// The root of the workspace.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask lies in the workspace")
}

/// Runs a Cargo command that builds, and returns the executables that it made.
pub(crate) fn build(cargo: &mut Command) -> Result<Vec<PathBuf>> {
    #[derive(Deserialize)]
    struct Message {
        executable: Option<PathBuf>,
    }
    let output = cargo
        .args(["--quiet", "--message-format=json-render-diagnostics"])
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "the build failed");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Message>();
    messages
        .filter_map(|message| {
            message
                .map(|message| message.executable)
                .map_err(Into::into)
                .transpose()
        })
        .collect()
}

/// The binary at `given`, or else a fresh release build.
pub(crate) fn binary(given: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = given {
        return path
            .canonicalize()
            .with_context(|| format!("cannot find {}", path.display()));
    }
    let mut cargo = Command::new("cargo");
    build(
        cargo
            .current_dir(root())
            .args(["build", "--release", "--package", "planted-cli"]),
    )?
    .pop()
    .context("Cargo built no binary")
}

/// What `--json` prints for a clique, biclique or clustering.
#[derive(Deserialize)]
pub(crate) struct Answer {
    pub status: String,
    pub value: f64,
    pub bound: f64,
    pub certified_bound: f64,
}

/// What `verify --json` prints.
#[derive(Deserialize)]
pub(crate) struct Verdict {
    pub valid: bool,
    pub status: String,
    pub value: f64,
    pub bound: f64,
}

/// What `sdp --json` prints.
#[derive(Deserialize)]
pub(crate) struct SdpAnswer {
    pub status: String,
    pub primal_objective: f64,
    pub dual_objective: f64,
    pub dimacs_errors: [f64; 6],
}

/// Whether all six DIMACS errors are within the default tolerance.
pub(crate) fn accurate(errors: &[f64]) -> bool {
    errors.len() == 6 && errors.iter().all(|error| error.abs() <= 1e-7)
}
