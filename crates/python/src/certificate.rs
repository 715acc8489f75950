//! Certificates, and their check.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use planted_certify::{Certificate, Rejection, check};
use planted_model::Input;
use planted_report::Subject;
use pyo3::prelude::*;
use serde_json::json;

use crate::convert::arrays;
use crate::errors::{bad_value, rejected, spell, unsolved};
use crate::files::{os_error, save_with};
use crate::source::Data;
use crate::worker::Watch;

/// What the package's `Certificate` holds.
#[pyclass(frozen, module = "planted._native")]
pub(crate) struct Proof(pub(crate) Certificate);

impl Proof {
    pub(crate) fn require_about(&self, input: Input) -> PyResult<()> {
        match input.has_digest(&self.0.statement.digest) {
            true => Ok(()),
            false => Err(bad_value("these are not the data that were fitted")),
        }
    }

    fn read(file: impl Read) -> Result<Self, Rejection> {
        let content = planted_model::content(file).map_err(Rejection::unreadable)?;
        Certificate::from_reader(BufReader::new(content)).map(Self)
    }
}

#[pymethods]
impl Proof {
    #[new]
    fn new(py: Python, file: &[u8]) -> PyResult<Self> {
        py.detach(|| Self::read(file)).map_err(rejected)
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        let open = || match path.is_dir() {
            true => Err(io::ErrorKind::IsADirectory.into()),
            false => File::open(&path),
        };
        let file = py.detach(open).map_err(|error| os_error(error, &path))?;
        py.detach(|| Self::read(file)).map_err(rejected)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        save_with(py, &path, |out| self.0.to_writer(out))
    }

    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        let mut file = Vec::new();
        py.detach(|| self.0.to_writer(&mut file))?;
        Ok(file)
    }

    /// The statement, as JSON.
    fn statement(&self) -> String {
        json!(self.0.statement).to_string()
    }

    fn bound(&self) -> f64 {
        self.0.bound
    }

    fn groups<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, numpy::PyArray1<usize>>> {
        let members = self.0.statement.problem.members(&self.0.groups);
        arrays(py, members.into_owned())
    }
}

/// The status, the value, the bound, the gap, whether a list of answers is whole, and any slack with its count.
type Checked = (String, f64, f64, Option<f64>, bool, Option<(f64, u64)>);

/// Checks `proof`, or returns `None` if it is about other data. `terms` are the gap, and any limits
/// on a step's operations and on the bytes that are held.
#[pyfunction]
pub(crate) fn verify(
    py: Python,
    data: &Data,
    proof: &Proof,
    terms: (f64, Option<f64>, Option<usize>),
    watch: Watch,
) -> PyResult<Option<Checked>> {
    let (input, (gap, work, memory)) = (data.dataset.data.view(), terms);
    watch.run(py, |link| {
        // The exception that set the flag is raised in place of the rejection of a proof cut short.
        let steps = (proof.0.proof.steps()).take_while(|_| !link.cancel.load(Ordering::Relaxed));
        match check::verify_with(
            input,
            &proof.0.claim(),
            steps,
            gap,
            check::Budget { work, memory },
        ) {
            Ok(it) => Ok(Some((
                it.status.to_string(),
                it.value,
                it.bound,
                it.gap,
                it.complete || it.ranked,
                it.stability.map(|(claim, _)| (claim.slack, claim.at_most)),
            ))),
            Err(Rejection::OtherInput) => Ok(None),
            Err(rejection) => Err(rejected(rejection)),
        }
    })
}

/// The margins of the answer in `proof` as JSON, or `None` if it is about other data.
#[pyfunction]
pub(crate) fn margins(
    py: Python,
    data: &Data,
    proof: &Proof,
    watch: Watch,
) -> PyResult<Option<String>> {
    let (subject, it) = (Subject::of(&data.dataset, spell), &proof.0);
    let measure = || match planted_solve::margins(
        subject.input,
        &it.statement.problem,
        &it.groups,
        Default::default(),
    ) {
        Ok(margins) => Ok(json!(margins).to_string()),
        Err(error) => Err(unsolved(&error, &subject)),
    };
    watch.run(py, |_| {
        subject
            .input
            .has_digest(&it.statement.digest)
            .then(measure)
            .transpose()
    })
}
