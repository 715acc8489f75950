//! Files, written as the command writes them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

/// The exception that Python's own `open` would raise.
pub(crate) fn os_error(error: io::Error, path: &Path) -> PyErr {
    let text = error.to_string();
    match (error.raw_os_error(), text.split(" (os error").next()) {
        (Some(number), Some(text)) => {
            PyOSError::new_err((number, text.to_owned(), path.as_os_str().to_owned()))
        }
        _ => io::Error::new(error.kind(), format!("{}: {text}", path.display())).into(),
    }
}

pub(crate) fn save_with(
    py: Python,
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
) -> PyResult<()> {
    py.detach(|| planted_cli::save(path, content))
        .map_err(|error| os_error(error, path))
}

#[pyfunction]
pub(crate) fn save(py: Python, path: PathBuf, content: &[u8]) -> PyResult<()> {
    save_with(py, &path, |out| out.write_all(content))
}
