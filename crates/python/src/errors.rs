//! The library's errors as Python's exceptions, with rows counted from 0.

use planted_certify::Rejection;
use planted_model::ProblemError;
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
    ill_posed_among(error, |row| row.to_string())
}

fn ill_posed_among(error: ProblemError, name: impl Fn(usize) -> String) -> PyErr {
    match error {
        ProblemError::Entry { row, column, fault } => {
            // The column of a point is no item, but points are called by their positions.
            bad_value(format!("X[{}, {}] {fault}", name(row), name(column)))
        }
        ProblemError::Row { row, fault } => bad_value(format!("X[{}] {fault}", name(row))),
        ProblemError::OutOfTime { .. } => {
            PyTimeoutError::new_err(format!("{error}; raise time_limit"))
        }
        _ => bad_value(error),
    }
}

pub(crate) fn unsolved(error: SolveError, names: &[String]) -> PyErr {
    let name = |item: usize| names.get(item).cloned().unwrap_or(item.to_string());
    match error {
        SolveError::Problem(error) => ill_posed_among(error, name),
        SolveError::Memory { .. } => PyMemoryError::new_err(error.to_string()),
        SolveError::Numerical(_) => PyArithmeticError::new_err(error.to_string()),
        _ => bad_value(error),
    }
}
