//! Conic programs, from compressed sparse rows.

use std::sync::Arc;

use numpy::{IntoPyArray, PyReadonlyArray1};
use planted_sdp::{Cone, Iteration, Program, Settings, SolveError, SparseRows};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Json, name, seconds};
use crate::errors::bad_value;
use crate::worker::Watch;

/// The `Equations` of `_equations.py`: Ax = b.
#[derive(FromPyObject)]
pub(crate) struct Equations<'py> {
    starts: PyReadonlyArray1<'py, usize>,
    columns: PyReadonlyArray1<'py, usize>,
    values: PyReadonlyArray1<'py, f64>,
    totals: PyReadonlyArray1<'py, f64>,
}

impl Equations<'_> {
    pub(crate) fn view(&self) -> PyResult<(SparseRows<'_>, &[f64])> {
        let rows = SparseRows {
            starts: self.starts.as_slice()?,
            columns: self.columns.as_slice()?,
            values: self.values.as_slice()?,
        };
        Ok((rows, self.totals.as_slice()?))
    }
}

/// The `Limits` of `_equations.py`.
#[derive(FromPyObject)]
pub(crate) struct Limits {
    pub(crate) tolerance: f64,
    pub(crate) max_iterations: usize,
    pub(crate) time_limit: Option<f64>,
}

/// Minimises cᵀx subject to the equations, with x in `cones`, which are JSON.
#[pyfunction]
pub(crate) fn solve_program<'py>(
    py: Python<'py>,
    cones: Json<Vec<Cone>>,
    c: PyReadonlyArray1<f64>,
    equations: Equations,
    method: Json<planted_sdp::Method>,
    limits: Limits,
    watch: Watch,
) -> PyResult<Bound<'py, PyDict>> {
    let (c, (a, b)) = (c.as_slice()?, equations.view()?);
    let (solution, x, z) = watch.run(py, |link| {
        let shown = link.clone();
        let show = move |now: &Iteration| {
            shown.show(format!(
                "step {}: infeasibility {:.1e} and {:.1e}, gap {:.1e}",
                now.number, now.primal_infeasibility, now.dual_infeasibility, now.complementarity
            ));
        };
        let settings = Settings {
            method: method.0,
            tolerance: limits.tolerance,
            max_iterations: limits.max_iterations,
            time_limit: seconds(limits.time_limit),
            cancel: Some(Arc::clone(&link.cancel)),
            progress: watch.verbose.then(|| Arc::new(show) as _),
            ..Settings::default()
        };
        let program = Program::from_sparse(&cones.0, c, a, b).map_err(bad_value)?;
        let solution = planted_sdp::solve(&program, &settings).map_err(|error| match error {
            SolveError::TooLarge { .. } => PyMemoryError::new_err(error.to_string()),
            _ => bad_value(error),
        })?;
        let (x, z) = (solution.stacked_x(), solution.stacked_z());
        Ok((solution, x, z))
    })?;
    let outcome = PyDict::new(py);
    outcome.set_item("status", name(solution.status))?;
    outcome.set_item("stopped_by", name(solution.stopped_by))?;
    outcome.set_item("method", name(solution.method))?;
    outcome.set_item("iterations", solution.iterations)?;
    outcome.set_item("errors", solution.dimacs_errors)?;
    outcome.set_item("relative_error", solution.relative_error)?;
    let notes = solution.notes.iter().map(ToString::to_string);
    outcome.set_item("notes", Vec::from_iter(notes))?;
    outcome.set_item("x", x.into_pyarray(py))?;
    outcome.set_item("y", solution.y.into_pyarray(py))?;
    outcome.set_item("z", z.into_pyarray(py))?;
    Ok(outcome)
}
