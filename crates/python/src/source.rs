//! Data as Python hands them over. Points are borrowed, and the rest pass the readers' rules.

use ndarray::ArrayView2;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use planted_model::{Choice, Content, Dataset, Directed, Input, Note, ReadError, Reading, Remedy};
use pyo3::prelude::*;

use crate::errors::bad_value;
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
            _ => return Err(bad_value("the data have no content")),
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

/// What the readers made of an [`Object`].
#[pyclass(frozen, module = "planted._native")]
pub(crate) struct Data {
    pub(crate) dataset: Dataset,
    /// Where the object has each item, and each right vertex of a bipartite graph.
    #[pyo3(get)]
    places: [Vec<usize>; 2],
}

impl Data {
    pub(crate) fn of(object: &planted_model::Object, dataset: Dataset) -> Self {
        let right = dataset
            .column_names
            .as_ref()
            .map(|names| object.places(names));
        let places = [object.places(&dataset.names), right.unwrap_or_default()];
        Self { dataset, places }
    }
}

#[pymethods]
impl Data {
    /// Reads `object` by a `reading`, which is JSON as in a certificate.
    #[new]
    fn new(py: Python, object: Object, reading: &str) -> PyResult<Self> {
        let reading: Reading = serde_json::from_str(reading).map_err(bad_value)?;
        let object = object.view()?;
        py.detach(|| Ok(Self::of(&object, object.read(&reading).map_err(unread)?)))
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        let worded = |note: &Note| note.message.clone() + &advice(&note.remedies);
        self.dataset.notes.iter().map(worded).collect()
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
    data: Option<Py<Data>>,
}

/// A [`Source`] that other threads may read.
pub(crate) enum View<'a> {
    Points(ArrayView2<'a, f64>, Option<Vec<f64>>),
    Read(&'a Dataset),
}

impl Source<'_> {
    pub(crate) fn view(&self) -> PyResult<View<'_>> {
        let weights = self.weights.as_ref().map(|all| all.as_array().to_vec());
        match (&self.matrix, &self.data) {
            (Some(points), _) => Ok(View::Points(points.as_array(), weights)),
            (_, Some(data)) => Ok(View::Read(&data.get().dataset)),
            _ => Err(bad_value("the data have no content")),
        }
    }
}

impl View<'_> {
    pub(crate) fn with_input<T>(&self, work: impl FnOnce(Input) -> PyResult<T>) -> PyResult<T> {
        match self {
            Self::Points(points, weights) => guarding(points.view(), || match weights {
                None => work(Input::Points(points.view())),
                Some(weights) => work(Input::WeightedPoints(points.view(), weights)),
            }),
            Self::Read(dataset) => work(dataset.data.view()),
        }
    }

    pub(crate) fn reading(&self) -> Option<Reading> {
        match self {
            Self::Points(..) => None,
            Self::Read(dataset) => Some(dataset.reading.clone()),
        }
    }

    pub(crate) fn to_data(&self) -> planted_model::Data {
        match self {
            Self::Points(points, None) => planted_model::Data::Points(points.to_owned()),
            Self::Points(points, Some(weights)) => {
                planted_model::Data::WeightedPoints(points.to_owned(), weights.clone())
            }
            Self::Read(dataset) => dataset.data.clone(),
        }
    }
}
