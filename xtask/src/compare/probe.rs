//! Runners that the binary does not offer. Each is a process of its own, since on Linux a child's
//! peak memory is never reported as less than its parent's.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use ndarray::Array2;
use planted_linalg::SymmetricEigen;
use planted_model::{Data, Reading};
use planted_relax::{Form, Relaxed};

/// Each prints one number.
#[derive(clap::Subcommand)]
pub(crate) enum Probe {
    /// The seconds of one `dpotrf`
    Cholesky { order: usize },
    /// The seconds of one `dsyevd`
    Eigen { order: usize },
    /// ϑ of a graph, from a cold start to a residual of 1e-6
    Theta { graph: PathBuf },
}

pub(super) fn command(name: &str) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["probe", name]);
    Ok(command)
}

pub(crate) fn run(probe: &Probe) -> Result<()> {
    let number = match probe {
        Probe::Cholesky { order } => fastest_call(*order, |matrix| {
            Ok(planted_linalg::cholesky(matrix.view_mut())?)
        })?,
        Probe::Eigen { order } => {
            let mut eigen = SymmetricEigen::default();
            fastest_call(*order, |matrix| {
                Ok(eigen.decompose(matrix.view()).map(drop)?)
            })?
        }
        Probe::Theta { graph } => {
            let Data::Graph(graph) = planted_model::read_path(graph, &Reading::default())?.data
            else {
                bail!("not a graph")
            };
            let form = Form::cliques(graph.as_bits().context("the graph is sparse")?, 1);
            let mut solver = Relaxed::new(&form, planted_relax::theta(&form)).solver;
            ensure!(
                solver.run(1e-6, 100_000, || false)?,
                "the solver did not converge"
            );
            solver.objective()
        }
    };
    println!("{number}");
    Ok(())
}

/// The faster of two calls, each on a definite matrix whose other entries look random.
fn fastest_call(order: usize, mut call: impl FnMut(&mut Array2<f64>) -> Result<()>) -> Result<f64> {
    let entry = |(i, j): (usize, usize)| {
        if i == j {
            order as f64
        } else {
            ((i * j + i + j) % 10_007 * 7919 % 10_007) as f64 / 10_007.0 - 0.5
        }
    };
    (0..2).try_fold(f64::INFINITY, |best, _| {
        let mut matrix = Array2::from_shape_fn((order, order), entry);
        let started = Instant::now();
        call(&mut matrix)?;
        Ok(best.min(started.elapsed().as_secs_f64()))
    })
}
