//! Data as Python hands them over. Points are borrowed, and the rest pass the readers' rules.

use std::fs::File;
use std::path::PathBuf;

use ndarray::ArrayView2;
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3};
use planted_model::{
    Choice, Content, Dataset, Directed, Input, Names, Note, ReadError, Reading, Remedy, Stated,
};
use planted_report::Subject;
use pyo3::prelude::*;

use crate::certificate::Proof;
use crate::convert::Json;
use crate::errors::{bad_value, spell};
use crate::unchanged::guarding;

type Edges<'py> = (
    PyReadonlyArray1<'py, usize>,
    PyReadonlyArray1<'py, usize>,
    PyReadonlyArray1<'py, f64>,
);

/// The `Object` of `_sources.py`.
#[derive(FromPyObject)]
pub(crate) struct Object<'py> {
    shape: [usize; 2],
    dense: Option<PyReadonlyArray2<'py, f64>>,
    bits: Option<PyReadonlyArray2<'py, u8>>,
    edges: Option<Edges<'py>>,
    pixels: Option<PyReadonlyArray3<'py, u8>>,
    is_directed: Option<bool>,
    texts: [Vec<String>; 2],
    sides: Vec<String>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
}

impl Object<'_> {
    pub(crate) fn view(&self) -> PyResult<planted_model::Object<'_>> {
        let content = match (&self.dense, &self.bits, &self.edges) {
            (Some(values), ..) => Content::Dense(values.as_array()),
            (_, Some(bytes), _) => Content::Bits(bytes.as_array()),
            (.., Some((first, second, weights))) => {
                let edges = (first.as_slice()?, second.as_slice()?, weights.as_slice()?);
                let graph = |is_directed| Content::Graph(edges, is_directed);
                self.is_directed.map_or(Content::Sparse(edges), graph)
            }
            _ => Content::Pixels(self.pixels.as_ref().ok_or_else(empty)?.as_array()),
        };
        Ok(planted_model::Object {
            content,
            shape: self.shape,
            names: [&self.texts[0], &self.texts[1]],
            sides: &self.sides,
            weights: self
                .weights
                .as_ref()
                .map(|all| all.as_slice())
                .transpose()?,
        })
    }
}

fn empty() -> PyErr {
    bad_value("the data have no content")
}

#[derive(FromPyObject)]
enum Given<'py> {
    File(PathBuf),
    Object(Object<'py>),
}

/// What the readers made of a file or an [`Object`].
#[pyclass(frozen, module = "planted._native")]
pub(crate) struct Data {
    pub(crate) dataset: Dataset,
    /// Where an object has each item, and each right vertex of a bipartite graph.
    #[pyo3(get)]
    places: [Vec<usize>; 2],
}

impl Given<'_> {
    fn read(
        &self,
        py: Python,
        of_file: impl FnOnce(&PathBuf) -> Result<Dataset, ReadError> + Send,
        of_object: impl FnOnce(&planted_model::Object) -> Result<Dataset, ReadError> + Send,
    ) -> PyResult<Data> {
        let (dataset, object) = match self {
            Self::File(path) => (py.detach(|| of_file(path)).map_err(bad_value)?, None),
            Self::Object(object) => {
                let object = object.view()?;
                (
                    py.detach(|| of_object(&object)).map_err(unread)?,
                    Some(object),
                )
            }
        };
        let object = object.filter(|it| !matches!(it.content, Content::Pixels(_)));
        let places = |names: Option<&Names>| Some(object?.places(names?));
        let places = [Some(&dataset.names), dataset.column_names.as_ref()]
            .map(|names| places(names).unwrap_or_default());
        Ok(Data { dataset, places })
    }
}

#[pymethods]
impl Data {
    #[new]
    fn new(py: Python, given: Given, reading: Json<Reading>) -> PyResult<Self> {
        given.read(
            py,
            |path| planted_model::read_path(path, &reading.0),
            |object| object.read(&reading.0),
        )
    }

    /// Reads `given` as the statement of `proof` says.
    #[staticmethod]
    fn stated(py: Python, given: Given, proof: &Proof) -> PyResult<Self> {
        let it = &proof.0.statement;
        let stated = Stated {
            problem: &it.problem,
            reading: it.reading.as_ref(),
            digest: &it.digest,
        };
        let of_file = |path: &PathBuf| {
            stated.read(
                || Ok(File::open(path)?),
                &path.display().to_string(),
                None,
                Ok,
            )
        };
        given.read(py, of_file, |object| stated.read_object(object))
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        let worded = |note: &Note| note.message.clone() + &advice(&note.remedies);
        self.dataset.notes.iter().map(worded).collect()
    }

    /// A description, the choices that narrow the data, and the notes without their remedies.
    fn told(&self) -> (String, Vec<String>, Vec<&str>) {
        let notes = self.dataset.notes.iter().map(|note| &*note.message);
        (
            self.dataset.describe(),
            self.dataset.selections(),
            notes.collect(),
        )
    }

    /// The names of the items, and those of the columns.
    fn texts(&self) -> [Option<Vec<String>>; 2] {
        let listed =
            |names: &Names| Vec::from_iter((0..names.count()).map(|i| names.get(i).into()));
        [
            Some(&self.dataset.names),
            self.dataset.column_names.as_ref(),
        ]
        .map(|names| names.map(listed))
    }

    /// The height and the width of a picture.
    fn extent(&self) -> Option<(usize, usize)> {
        let Input::Image(image) = self.dataset.data.view() else {
            return None;
        };
        Some((image.height, image.width))
    }
}

/// A refusal of data in memory, whose rows count from 0.
pub(crate) fn unread(error: ReadError) -> PyErr {
    let row = error.line.map(|line| format!("in row {}, ", line - 1));
    bad_value(row.unwrap_or_default() + &error.message + &advice(&error.remedies))
}

/// The remedies that an argument or another function offers.
fn advice(remedies: &[Remedy]) -> String {
    fn valued(name: &str, value: serde_json::Result<serde_json::Value>) -> Option<String> {
        Some(format!("{name}='{}'", value.ok()?.as_str()?))
    }
    let argument = |choice: &Choice| match choice {
        Choice::Directed(Directed::Either) => {
            Some("directed='either' (like a graph's to_undirected())".into())
        }
        Choice::Directed(directed) => valued("directed", serde_json::to_value(directed)),
        Choice::Matching(matching) => valued("matching", serde_json::to_value(matching)),
        Choice::MinWeight => Some("min_weight=W".into()),
        Choice::Kind(planted_model::Kind::Bipartite) => Some("it to max_biclique".into()),
        _ => None,
    };
    let mut offered = remedies.to_vec();
    offered.retain(|remedy| argument(&remedy.choice).is_some());
    planted_model::advice(&offered, "pass", |choice| {
        argument(choice).unwrap_or_default()
    })
}

/// The `Source` of `_sources.py`.
#[derive(FromPyObject)]
pub(crate) struct Source<'py> {
    matrix: Option<PyReadonlyArray2<'py, f64>>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    headings: Option<Vec<String>>,
    data: Option<Py<Data>>,
}

/// A [`Source`] that other threads may read.
pub(crate) enum View<'a> {
    Points(ArrayView2<'a, f64>, Option<&'a [f64]>, Option<&'a [String]>),
    Read(&'a Dataset),
}

impl Source<'_> {
    pub(crate) fn view(&self) -> PyResult<View<'_>> {
        let weights = self
            .weights
            .as_ref()
            .map(|all| all.as_slice())
            .transpose()?;
        match &self.matrix {
            Some(points) => Ok(View::Points(
                points.as_array(),
                weights,
                self.headings.as_deref(),
            )),
            None => Ok(View::Read(
                &self.data.as_ref().ok_or_else(empty)?.get().dataset,
            )),
        }
    }
}

impl View<'_> {
    /// Points go by their positions, from 0.
    pub(crate) fn with_subject<T>(&self, work: impl FnOnce(Subject) -> PyResult<T>) -> PyResult<T> {
        let (points, weights, headings) = match *self {
            Self::Points(points, weights, headings) => (points, weights, headings),
            Self::Read(dataset) => return work(Subject::of(dataset, spell)),
        };
        let positions = |count: usize| Names::Numbers(Vec::from_iter(0..count as u32));
        let columns = headings.map_or_else(
            || positions(points.ncols()),
            |all| Names::Texts(all.to_vec()),
        );
        let input = weights.map_or(Input::Points(points.view()), |weights| {
            Input::WeightedPoints(points.view(), weights)
        });
        let names = &positions(points.nrows());
        guarding(points, || {
            work(Subject {
                input,
                names,
                column_names: Some(&columns),
                reading: None,
                spell,
            })
        })
    }
}
