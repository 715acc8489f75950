//! Solves, audits and draws the problems on graphs and the clusterings.

use std::sync::Arc;

use ndarray::Array2;
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use planted_model::{Dataset, Distances, Names, Problem, Reading, float_mode};
use planted_solve::{Progress, Settings, Solution};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::certificate::Proof;
use crate::convert::{arrays, groups_from, seconds};
use crate::errors::{bad_value, ill_posed, unsolved};
use crate::source::Source;
use crate::worker::{Link, Watch};

/// The `Search` of `_solve.py`.
#[derive(FromPyObject)]
pub(crate) struct Search {
    time_limit: Option<f64>,
    gap: f64,
    seed: u64,
    prove: bool,
    max_answers: Option<usize>,
    #[pyo3(from_py_with = centres)]
    start: Option<Array2<f64>>,
}

fn centres(given: &Bound<PyAny>) -> PyResult<Option<Array2<f64>>> {
    let given: Option<PyReadonlyArray2<f64>> = given.extract()?;
    Ok(given.map(|centres| centres.as_array().to_owned()))
}

impl Search {
    fn settings(&self, problem: &Problem, watch: &Watch, link: &Link) -> Settings {
        let show = || {
            let (link, problem) = (link.clone(), problem.clone());
            Arc::new(move |now: &Progress| link.show(planted_cli::progress(&problem, now))) as _
        };
        Settings {
            time_limit: seconds(self.time_limit),
            gap: self.gap,
            seed: self.seed,
            guess_only: !self.prove,
            start: self.start.clone(),
            list_optima: self.max_answers,
            cancel: Some(Arc::clone(&link.cancel)),
            progress: watch.verbose.then(show),
            ..Settings::default()
        }
    }
}

/// Solves `problem`, which is JSON as in a certificate. With `given` groups it audits them too.
#[pyfunction]
pub(crate) fn solve<'py>(
    py: Python<'py>,
    source: Bound<PyAny>,
    problem: &str,
    given: Option<Vec<PyReadonlyArray1<usize>>>,
    search: Search,
    watch: Watch,
) -> PyResult<Bound<'py, PyDict>> {
    let problem: Problem = serde_json::from_str(problem).map_err(bad_value)?;
    let (borrowed, given) = (
        source.extract::<Source>()?,
        given.as_deref().map(groups_from),
    );
    let view = borrowed.view()?;
    let solved = watch.run(py, |link| {
        let settings = search.settings(&problem, &watch, link);
        view.with_input(|input| {
            let solved = match &given {
                None => planted_solve::solve(input, &problem, &settings).map(|best| (best, None)),
                Some(groups) => planted_solve::audit(input, &problem, groups, &settings)
                    .map(|audit| (audit.solution.clone(), Some(audit))),
            };
            Ok(solved.map(|(best, audit)| (best.certificate(input, view.reading()), best, audit)))
        })
    })?;
    let names = || {
        source
            .call_method0("message_names")?
            .extract::<Vec<String>>()
    };
    let (certificate, mut solution, audit) = match solved {
        Ok(solved) => solved,
        Err(error) => return Err(unsolved(error, &names()?)),
    };
    let conflict = match solution.conflict.take() {
        Some(conflict) => Some(conflict.describe(&Names::Texts(names()?))),
        None => None,
    };
    let outcome = described(py, solution)?;
    outcome.set_item("conflict", conflict)?;
    outcome.set_item("proof", Proof(certificate))?;
    if let Some(audit) = audit {
        let moved = audit.moved.into_pyarray(py);
        let verdict = (audit.status.to_string(), audit.value, audit.gap, moved);
        outcome.set_item("audit", verdict)?;
    }
    Ok(outcome)
}

fn described(py: Python<'_>, solution: Solution) -> PyResult<Bound<'_, PyDict>> {
    let answers = solution.answers.into_iter();
    let outcome = PyDict::new(py);
    outcome.set_item("status", solution.status.to_string())?;
    outcome.set_item("value", solution.value)?;
    outcome.set_item("bound", solution.bound)?;
    outcome.set_item("gap", solution.gap)?;
    outcome.set_item("stopped_by", solution.stopped_by.name())?;
    outcome.set_item("notes", solution.notes)?;
    outcome.set_item("groups", arrays(py, solution.groups))?;
    outcome.set_item("answers", Vec::from_iter(answers.map(|x| arrays(py, x))))?;
    outcome.set_item("complete", solution.complete)?;
    let centres = solution.centres.map(|rows| rows.concat().into_pyarray(py));
    outcome.set_item("centres", centres)?;
    Ok(outcome)
}

/// The number of neighbours that suits `k` groups of so many items.
#[pyfunction]
pub(crate) fn default_neighbours(items: usize, k: usize) -> usize {
    planted_solve::default_neighbours(items, k)
}

/// The width of the Gaussian similarity that suits `k` groups of these points.
#[pyfunction]
pub(crate) fn default_sigma(source: Source, k: usize, metric: &str) -> PyResult<f64> {
    let metric = serde_json::from_value(metric.into()).map_err(bad_value)?;
    source.view()?.with_input(|input| {
        let distances = Distances::with_metric(input, false, metric).map_err(ill_posed)?;
        let sigma = || planted_solve::default_sigma(&distances, k);
        Ok(float_mode::ieee(sigma))
    })
}

/// The answer of `proof` on the data that it is about, as SVG.
#[pyfunction]
pub(crate) fn plot(
    py: Python,
    source: Source,
    axes: ([usize; 2], [Option<Vec<String>>; 2]),
    proof: &Proof,
    status: &str,
    watch: Watch,
) -> PyResult<String> {
    let (view, certificate, (shape, names)) = (source.view()?, &proof.0, axes);
    watch.run(py, |_| {
        let data = view.to_data();
        if data.view().digest() != certificate.statement.digest {
            return Err(bad_value("these are not the data that were fitted"));
        }
        let positions = |axis: usize| Names::Numbers(Vec::from_iter(0..shape[axis] as u32));
        let [names, column_names] = names.map(|names| names.map(Names::Texts));
        let dataset = Dataset {
            data,
            names: names.unwrap_or_else(|| positions(0)),
            column_names: Some(column_names.unwrap_or_else(|| positions(1))),
            omitted: Vec::new(),
            labels: None,
            reading: Reading::default(),
            notes: Vec::new(),
            doubts: Vec::new(),
        };
        let status = serde_json::from_value(status.into()).map_err(bad_value)?;
        planted_cli::plot(&dataset, certificate, status).map_err(bad_value)
    })
}
