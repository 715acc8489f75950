//! The library's errors as Python's exceptions, with rows counted from 0.

use planted_certify::Rejection;
use planted_model::{Parameter, ProblemError};
use planted_report::{Setting, Subject};
use planted_solve::SolveError;
use pyo3::exceptions::{PyArithmeticError, PyMemoryError, PyTimeoutError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(
    planted,
    InvalidCertificate,
    PyValueError,
    "The certificate is damaged, is about other data, or does not prove its claim."
);

pub(crate) fn bad_value(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub(crate) fn rejected(rejection: Rejection) -> PyErr {
    let remedy = match rejection {
        Rejection::TooMuchWork { .. } => "; max_work raises it",
        Rejection::TooMuchMemory { .. } => "; max_memory raises it",
        Rejection::OutOfMemory { .. } => return PyMemoryError::new_err(rejection.to_string()),
        Rejection::FloatMode => return PyArithmeticError::new_err(rejection.to_string()),
        _ => "",
    };
    InvalidCertificate::new_err(format!("{rejection}{remedy}"))
}

pub(crate) fn ill_posed(error: ProblemError) -> PyErr {
    match error {
        ProblemError::Row { row, fault } => bad_value(format!("X[{row}] {fault}")),
        _ => bad_value(error),
    }
}

pub(crate) fn unsolved(error: &SolveError, subject: &Subject) -> PyErr {
    let (message, name) = (subject.explain(error), |item| subject.names.get(item));
    match *error {
        SolveError::Problem(ProblemError::Entry { row, column, fault }) => {
            match subject.column_names {
                Some(_) => bad_value(format!("X[{row}, {column}] {fault}")),
                None => bad_value(format!("X[{}, {}] {fault}", name(row), name(column))),
            }
        }
        SolveError::Problem(ref error @ ProblemError::Row { .. }) => ill_posed(error.clone()),
        SolveError::Problem(ProblemError::OutOfTime { .. }) => PyTimeoutError::new_err(message),
        SolveError::Memory { .. } => PyMemoryError::new_err(message),
        SolveError::Numerical(_) => PyArithmeticError::new_err(message),
        _ => bad_value(message),
    }
}

/// A setting as a caller writes it.
pub(crate) fn spell(setting: Setting) -> String {
    match setting {
        Setting::Parameter(Parameter::Sigma) => "gamma".into(),
        Setting::Parameter(Parameter::Neighbours) => "n_neighbors".into(),
        Setting::Parameter(Parameter::Weights) => "sample_weight".into(),
        Setting::Parameter(Parameter::Outliers) => "n_outliers".into(),
        Setting::Parameter(Parameter::Demand) => "demand".into(),
        Setting::Metric(metric) => {
            format!("planted.KMedoids with metric={}", serde_json::json!(metric))
        }
        Setting::Objective(objective) => format!("planted.{objective:?}"),
        Setting::Method(method) => format!("method={}", serde_json::json!(method)),
        Setting::Standardize => "standardize=True".into(),
        Setting::TimeLimit => "time_limit".into(),
    }
}
