//! Rows against fitted centres.

use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray2};
use planted_model::{ClusterOptions, Dissimilarity, ProblemError};
use planted_solve::centres;
use pyo3::prelude::*;

use crate::convert::Json;
use crate::errors::ill_posed;
use crate::worker::Watch;

/// Each row's nearest centre.
#[pyfunction]
pub(crate) fn nearest_centres<'py>(
    py: Python<'py>,
    rows: PyReadonlyArray2<f64>,
    centres: PyReadonlyArray2<f64>,
    watch: Watch,
) -> PyResult<Bound<'py, PyArray1<i32>>> {
    let (rows, given) = (rows.as_array(), centres.as_array());
    Ok(watch
        .run(py, |_| {
            Ok(centres::nearest(rows, given, |label, _| label as i32))
        })?
        .into_pyarray(py))
}

/// Each row's squared distance from that.
#[pyfunction]
pub(crate) fn least_squares<'py>(
    py: Python<'py>,
    rows: PyReadonlyArray2<f64>,
    centres: PyReadonlyArray2<f64>,
    watch: Watch,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (rows, given) = (rows.as_array(), centres.as_array());
    Ok(watch
        .run(py, |_| {
            Ok(centres::nearest(rows, given, |_, square| square))
        })?
        .into_pyarray(py))
}

/// Each row's distance from each centre.
#[pyfunction]
pub(crate) fn centre_distances<'py>(
    py: Python<'py>,
    rows: PyReadonlyArray2<f64>,
    centres: PyReadonlyArray2<f64>,
    watch: Watch,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (rows, given) = (rows.as_array(), centres.as_array());
    Ok(watch
        .run(py, |_| Ok(centres::distances(rows, given)))?
        .into_pyarray(py))
}

/// For each old centre, the new one that takes its place.
#[pyfunction]
pub(crate) fn successors(
    py: Python,
    old: PyReadonlyArray2<f64>,
    new: PyReadonlyArray2<f64>,
    watch: Watch,
) -> PyResult<Vec<usize>> {
    let (old, new) = (old.as_array(), new.as_array());
    watch.run(py, |_| Ok(centres::successors(old, new)))
}

/// The rows as the cosine metric has them.
#[pyfunction]
pub(crate) fn directions<'py>(
    py: Python<'py>,
    rows: PyReadonlyArray2<f64>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    Ok(planted_model::directions(rows.as_array())
        .map_err(ill_posed)?
        .into_pyarray(py))
}

/// The distances of k-medoids from each of `points` to the first `count` of them, with the `scales` of a fit.
#[pyfunction]
pub(crate) fn medoid_distances<'py>(
    py: Python<'py>,
    points: PyReadonlyArray2<f64>,
    count: usize,
    scales: Option<Vec<f64>>,
    options: Json<ClusterOptions>,
    watch: Watch,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let points = points.as_array();
    let measure = || {
        let distances = Dissimilarity::with_scales(points, scales, &options.0).map_err(
            |error| match error {
                ProblemError::Row { row, fault } => ill_posed(ProblemError::Row {
                    row: row.saturating_sub(count),
                    fault,
                }),
                _ => ill_posed(error),
            },
        )?;
        let all = Vec::from_iter(0..points.nrows());
        let (medoids, rows) = all.split_at(count.min(all.len()));
        Ok(distances
            .between(rows, medoids)
            .as_standard_layout()
            .into_owned())
    };
    Ok(watch.run(py, |_| measure())?.into_pyarray(py))
}
