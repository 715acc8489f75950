//! Certificates, and their check.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use planted_certify::{Certificate, Rejection, Verdict, check};
use planted_model::{Dataset, Input, Names, ReadError, Stated};
use pyo3::prelude::*;

use crate::convert::arrays;
use crate::errors::{bad_value, rejected};
use crate::files::{os_error, save_with};
use crate::source::{Data, Object, unread};
use crate::worker::{Link, Watch};

/// What the package's `Certificate` holds.
#[pyclass(frozen, module = "planted._native")]
pub(crate) struct Proof(pub(crate) Certificate);

impl Proof {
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
    fn statement(&self) -> PyResult<String> {
        serde_json::to_string(&self.0.statement).map_err(bad_value)
    }

    fn bound(&self) -> f64 {
        self.0.bound
    }

    fn groups<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, numpy::PyArray1<usize>>> {
        let members = self.0.statement.problem.members(&self.0.groups);
        arrays(py, members.into_owned())
    }
}

/// The status, the value, the bound, the gap, and whether a list of answers is whole.
type Checked = (String, f64, f64, Option<f64>, bool);
/// The gap, and any limits on a step's operations and on the bytes that are held.
type Terms = (f64, Option<f64>, Option<usize>);

fn checked(
    input: Input,
    certificate: &Certificate,
    (gap, work, memory): Terms,
    link: &Link,
) -> Result<Checked, Rejection> {
    // The exception that set the flag is raised in place of the rejection of a proof cut short.
    let steps = certificate.proof.steps();
    let steps = steps.take_while(|_| !link.cancel.load(Ordering::Relaxed));
    let Verdict {
        value,
        bound,
        gap,
        status,
        complete,
    } = check::verify_with(
        input,
        &certificate.claim(),
        steps,
        gap,
        check::Budget { work, memory },
    )?;
    Ok((status.to_string(), value, bound, gap, complete))
}

impl Proof {
    fn stated(&self) -> Stated<'_> {
        let statement = &self.0.statement;
        Stated {
            problem: &statement.problem,
            reading: statement.reading.as_ref(),
            digest: &statement.digest,
        }
    }
}

/// How the data were read: a description, the choices that narrow them, and notes.
type Told = (String, Vec<String>, Vec<String>);

fn told(dataset: &Dataset) -> Told {
    let notes = dataset.notes.iter().map(|note| note.message.clone());
    (dataset.describe(), dataset.selections(), notes.collect())
}

/// Checks `proof` against data in memory, or returns `None` if it is about other data.
#[pyfunction]
pub(crate) fn verify(
    py: Python,
    object: Object,
    proof: &Proof,
    terms: Terms,
    watch: Watch,
) -> PyResult<Option<(Checked, Told, Data)>> {
    let object = object.view()?;
    watch.run(py, |link| {
        let dataset = proof.stated().read_object(&object).map_err(unread)?;
        match checked(dataset.data.view(), &proof.0, terms, link) {
            Err(Rejection::OtherInput) => Ok(None),
            Err(rejection) => Err(rejected(rejection)),
            Ok(verdict) => Ok(Some((verdict, told(&dataset), Data::of(&object, dataset)))),
        }
    })
}

/// Checks `proof` against a file, and gives the names of its items and of its columns too.
#[pyfunction]
pub(crate) fn verify_file(
    py: Python,
    path: PathBuf,
    proof: &Proof,
    terms: Terms,
    watch: Watch,
) -> PyResult<(Checked, Told, Vec<String>, Vec<String>)> {
    let name = path.display().to_string();
    watch.run(py, |link| {
        let open = || File::open(&path).map_err(ReadError::from);
        let dataset = (proof.stated().read(open, &name, None, Ok)).map_err(bad_value)?;
        let verdict = checked(dataset.data.view(), &proof.0, terms, link).map_err(rejected)?;
        let listed =
            |names: &Names| Vec::from_iter((0..names.count()).map(|i| names.get(i).into()));
        let columns = dataset.column_names.as_ref().map_or(Vec::new(), listed);
        Ok((verdict, told(&dataset), listed(&dataset.names), columns))
    })
}
