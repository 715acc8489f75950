//! `planted._native`, the compiled part of the Python package. `_native.pyi` gives its types.
//!
//! It only carries arrays across and runs the library, whose readers have the rules for data.
//! The other arguments are checked and named in the package's Python files.

mod centres;
mod certificate;
mod convert;
mod errors;
mod files;
mod generate;
#[cfg(feature = "openblas-bundled")]
mod openblas;
mod programs;
mod recovery;
mod reliance;
mod solve;
mod source;
mod unchanged;
mod worker;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::centres::{
        centre_distances, directions, least_squares, medoid_distances, nearest_centres, successors,
    };
    #[pymodule_export]
    use crate::certificate::{Proof, margins, verify};
    #[pymodule_export]
    use crate::errors::InvalidCertificate;
    #[pymodule_export]
    use crate::files::save;
    #[pymodule_export]
    use crate::generate::generate;
    #[pymodule_export]
    use crate::programs::solve_program;
    #[pymodule_export]
    use crate::recovery::{complete, minimize_nuclear_norm, robust_pca, sparse_recovery};
    #[pymodule_export]
    use crate::reliance::{constraint_cost, preferred_k, stability};
    #[pymodule_export]
    use crate::solve::{
        Relaxed, default_kernel, default_neighbours, default_objective, default_sigma, draw,
        draw_range, export_sdpa, solve,
    };
    #[pymodule_export]
    use crate::source::Data;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const COORDINATES: usize = planted_model::limits::COORDINATES;

    /// Runs the `planted` command, and returns its exit status.
    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| planted_cli::run(arguments))
    }
}
