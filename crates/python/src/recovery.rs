//! The least nuclear norm and the least ℓ1 norm. Figures go back as JSON.

use std::iter::zip;
use std::ops::ControlFlow;
use std::sync::Arc;

use ndarray::{Ix1, Ix2};
use numpy::{IntoPyArray, PyArray, PyReadonlyArray1, PyReadonlyArray2};
use planted_sdp::nuclear::{
    self, Factors, Figures, Known, Matrix, NuclearError, Progress, Settings,
};
use pyo3::exceptions::PyArithmeticError;
use pyo3::prelude::*;
use serde_json::json;

use crate::convert::seconds;
use crate::errors::bad_value;
use crate::programs::{Equations, Limits};
use crate::worker::Watch;

type Reals<'py, D> = Bound<'py, PyArray<f64, D>>;
/// The left vectors as columns, the values, and the right vectors as rows.
type Svd<'py> = (Reals<'py, Ix2>, Reals<'py, Ix1>, Reals<'py, Ix2>);

fn run<T: Send>(
    py: Python,
    (limits, watch): (Limits, Watch),
    work: impl FnOnce(&Settings, &dyn Fn(Progress) -> ControlFlow<()>) -> Result<T, NuclearError> + Send,
) -> PyResult<T> {
    watch.run(py, |link| {
        let settings = Settings {
            tolerance: limits.tolerance,
            max_iterations: limits.max_iterations,
            time_limit: seconds(limits.time_limit),
            cancel: Some(Arc::clone(&link.cancel)),
        };
        let show = |now: Progress| {
            link.show(now.line());
            ControlFlow::Continue(())
        };
        work(&settings, &show).map_err(|error| match error {
            NuclearError::Numerical(_) => PyArithmeticError::new_err(error.to_string()),
            _ => bad_value(error),
        })
    })
}

fn text(figures: Figures) -> String {
    json!(figures.record()).to_string()
}

fn svd(
    py: Python<'_>,
    Factors {
        values,
        left,
        right,
    }: Factors,
) -> Svd<'_> {
    (
        left.reversed_axes().into_pyarray(py),
        values.into_pyarray(py),
        right.into_pyarray(py),
    )
}

/// Minimises the nuclear norm of a matrix whose entries, row by row, meet the equations. Gives X and Z too.
#[pyfunction]
pub(crate) fn minimize_nuclear_norm<'py>(
    py: Python<'py>,
    shape: [usize; 2],
    equations: Equations,
    terms: (Limits, Watch),
) -> PyResult<(String, [Reals<'py, Ix2>; 2])> {
    let ((a, b), [rows, columns]) = (equations.view()?, shape);
    let (status, last) = run(py, terms, |settings, show| {
        nuclear::Constraints::check_shape(rows, columns)?;
        let mut constraints = nuclear::Constraints::new(rows, columns);
        for (&[start, end], &total) in a.starts.array_windows().zip(b) {
            let term = |k: usize| (a.columns[k] / columns, a.columns[k] % columns, a.values[k]);
            match (end == start + 1).then(|| term(start)) {
                Some((row, column, 1.0)) => constraints.fix(row, column, total),
                _ => constraints.equate((start..end).map(term), total),
            }
        }
        nuclear::minimize(&constraints, settings, |now| show(now.progress()))
    })?;
    let figures = json!({"status": status, "rank": last.rank, "iterations": last.iterations, "residual": last.progress().residual()});
    Ok((
        figures.to_string(),
        [last.x, last.z].map(|matrix| matrix.into_pyarray(py)),
    ))
}

#[derive(FromPyObject)]
pub(crate) enum System<'py> {
    Dense(PyReadonlyArray2<'py, f64>, PyReadonlyArray1<'py, f64>),
    Sparse(Equations<'py>, usize),
}

#[pyfunction]
pub(crate) fn sparse_recovery<'py>(
    py: Python<'py>,
    system: System,
    noise: f64,
    terms: (Limits, Watch),
) -> PyResult<(String, Reals<'py, Ix1>)> {
    let (a, b) = match &system {
        System::Dense(a, b) => (Matrix::Dense(a.as_array()), b.as_slice()?),
        System::Sparse(equations, columns) => equations
            .view()
            .map(|(a, b)| (Matrix::Sparse(a, *columns), b))?,
    };
    let (figures, x) = run(py, terms, |settings, show| {
        nuclear::sparse_recovery(a, b, noise, settings, show)
    })?;
    Ok((text(figures), x.into_pyarray(py)))
}

#[pyfunction]
pub(crate) fn robust_pca<'py>(
    py: Python<'py>,
    matrix: PyReadonlyArray2<f64>,
    weight: Option<f64>,
    terms: (Limits, Watch),
) -> PyResult<(String, [Reals<'py, Ix2>; 2])> {
    let matrix = matrix.as_array();
    let (figures, split) = run(py, terms, |settings, show| {
        nuclear::robust_pca(matrix, weight, settings, show)
    })?;
    Ok((
        text(figures),
        [split.low_rank.matrix(), split.sparse].map(|part| part.into_pyarray(py)),
    ))
}

/// The known entries are given by their ascending `places`, row by row. Gives the dual at those too.
#[pyfunction]
pub(crate) fn complete<'py>(
    py: Python<'py>,
    shape: [usize; 2],
    places: PyReadonlyArray1<usize>,
    values: PyReadonlyArray1<f64>,
    noise: f64,
    terms: (Limits, Watch),
) -> PyResult<(String, Svd<'py>, Reals<'py, Ix1>)> {
    let entries = zip(places.as_slice()?, values.as_slice()?)
        .map(|(place, &value)| (place / shape[1], place % shape[1], value));
    let (figures, done) = run(py, terms, |settings, show| {
        nuclear::complete(&Known::new(shape, entries)?, noise, settings, show)
    })?;
    Ok((
        text(figures),
        svd(py, done.factors),
        done.dual.into_pyarray(py),
    ))
}
