//! Small values between Python's forms and the library's.

use std::time::Duration;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use planted_model::Groups;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::errors::bad_value;

/// An argument that comes as JSON, in the form that a certificate has.
pub(crate) struct Json<T>(pub(crate) T);

impl<T: DeserializeOwned> FromPyObject<'_, '_> for Json<T> {
    type Error = PyErr;

    fn extract(text: Borrowed<PyAny>) -> PyResult<Self> {
        serde_json::from_str(text.extract()?)
            .map(Self)
            .map_err(bad_value)
    }
}

/// A limit that is too long to hold is none.
pub(crate) fn seconds(limit: Option<f64>) -> Option<Duration> {
    Duration::try_from_secs_f64(limit.filter(|&limit| limit < 1e9)?).ok()
}

pub(crate) fn arrays(py: Python<'_>, groups: Groups) -> Vec<Bound<'_, PyArray1<usize>>> {
    Vec::from_iter(groups.into_iter().map(|group| group.into_pyarray(py)))
}

pub(crate) fn groups_from(arrays: &[PyReadonlyArray1<usize>]) -> Groups {
    Vec::from_iter(arrays.iter().map(|group| group.as_array().to_vec()))
}

pub(crate) fn name(variant: impl serde::Serialize) -> Option<String> {
    Some(serde_json::to_value(variant).ok()?.as_str()?.to_owned())
}
