//! Runs the library on a problem, and hands over its report.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use planted_model::{Distances, Input, Metric, PixelKernel, Problem, float_mode};
use planted_report::relaxation::Figures;
use planted_report::{Report, Task, plot, wording};
use planted_solve::{Progress, Relaxation, Settings};
use pyo3::prelude::*;
use serde_json::json;

use crate::certificate::Proof;
use crate::convert::{Json, arrays, groups_from, name, seconds};
use crate::errors::{bad_value, unsolved};
use crate::files::save_with;
use crate::source::Source;
use crate::worker::{Link, Watch};

/// The `Solving` of `_solve.py`.
#[derive(FromPyObject)]
pub(crate) struct Solving<'py> {
    time_limit: Option<f64>,
    ends_when_stalled: bool,
    gap: f64,
    seed: u64,
    prove: bool,
    method: String,
    size: Option<usize>,
    max_answers: Option<usize>,
    top: Option<usize>,
    start: Option<PyReadonlyArray2<'py, f64>>,
    given: Option<Vec<PyReadonlyArray1<'py, usize>>>,
    clean_up: bool,
    silhouette: bool,
}

impl Solving<'_> {
    pub(crate) fn settings(&self) -> PyResult<Settings> {
        let method = serde_json::from_value(json!(self.method));
        Ok(Settings {
            time_limit: seconds(self.time_limit),
            ends_when_stalled: self.ends_when_stalled,
            gap: self.gap,
            seed: self.seed,
            method: method.map_err(|error| bad_value(format!("method: {error}")))?,
            size: self.size,
            guess_only: !self.prove,
            start: self.start.as_ref().map(|it| it.as_array().to_owned()),
            list_optima: self.max_answers,
            top: self.top,
            ..Settings::default()
        })
    }
}

pub(crate) fn linked(
    settings: Settings,
    problem: &Problem,
    watch: &Watch,
    link: &Link,
) -> Settings {
    let show = || {
        let (link, problem) = (link.clone(), problem.clone());
        Arc::new(move |now: &Progress| link.show(wording::progress(&problem, now))) as _
    };
    Settings {
        cancel: Some(Arc::clone(&link.cancel)),
        progress: watch.verbose.then(show),
        ..settings
    }
}

pub(crate) type Lists<'py> = Vec<Bound<'py, PyArray1<usize>>>;

/// The report's record, the lists of items that it refers to as `{"list": number}`, and the proof.
#[pyfunction]
pub(crate) fn solve<'py>(
    py: Python<'py>,
    source: Source,
    problem: Json<Problem>,
    solving: Solving,
    watch: Watch,
) -> PyResult<(String, Lists<'py>, Proof)> {
    let task = match &solving.given {
        Some(groups) => Task::Audit(groups_from(groups)),
        None if solving.clean_up => Task::CleanUp,
        None => Task::Solve,
    };
    let (view, settings, has_silhouette) =
        (source.view()?, solving.settings()?, solving.silhouette);
    let (problem, mut lists) = (problem.0, Vec::new());
    let (record, proof) = watch.run(py, |link| {
        let settings = linked(settings, &problem, &watch, link);
        view.with_subject(|subject| {
            let report = Report::new(subject, (&task, &problem), &settings, Instant::now());
            let mut report = report.map_err(|error| unsolved(&error, &subject))?;
            report.notes.extend(subject.warning(&problem));
            if has_silhouette {
                report.add_silhouette();
            }
            let record = report.record(|items, _| {
                lists.push(items.to_vec());
                json!({"list": lists.len() - 1})
            });
            Ok((json!(record).to_string(), Proof(report.certificate())))
        })
    })?;
    Ok((record, arrays(py, lists), proof))
}

/// Where the solve of a relaxation ended.
#[pyclass(frozen, module = "planted._native")]
pub(crate) struct Relaxed(Relaxation);

#[pymethods]
impl Relaxed {
    #[new]
    fn new(
        py: Python,
        source: Source,
        problem: Json<Problem>,
        solving: Solving,
        watch: Watch,
    ) -> PyResult<Self> {
        let (view, settings) = (source.view()?, solving.settings()?);
        watch.run(py, |link| {
            let settings = linked(settings, &problem.0, &watch, link);
            view.with_subject(|subject| {
                let solved =
                    planted_solve::relax(subject.input, &problem.0, &settings, Default::default());
                solved.map(Self).map_err(|error| unsolved(&error, &subject))
            })
        })
    }

    /// As JSON, with the distance from any proof's answer.
    fn figures(&self, proof: Option<&Proof>) -> String {
        let none = Vec::new();
        json!(Figures::new(
            &self.0,
            proof.map_or(&none, |it| &it.0.groups)
        ))
        .to_string()
    }

    fn matrix<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<f64>> {
        self.0.matrix().into_pyarray(py)
    }
}

#[pyfunction]
pub(crate) fn export_sdpa(
    py: Python,
    source: Source,
    problem: Json<Problem>,
    path: PathBuf,
) -> PyResult<()> {
    let export = |subject: planted_report::Subject| {
        planted_solve::export(subject.input, &problem.0).map_err(|error| unsolved(&error, &subject))
    };
    let view = source.view()?;
    let program = py.detach(|| view.with_subject(export))?;
    save_with(py, &path, |out: &mut dyn Write| {
        planted_sdp::sdpa::write(&program, out)
    })
}

/// The number of neighbours that suits `k` groups of so many items.
#[pyfunction]
pub(crate) fn default_neighbours(items: usize, k: usize) -> usize {
    planted_solve::default_neighbours(items, k)
}

/// The width of the Gaussian similarity that suits `k` groups of these items.
#[pyfunction]
pub(crate) fn default_sigma(
    source: Source,
    k: usize,
    metric: Json<Metric>,
    standardize: bool,
) -> PyResult<f64> {
    source.view()?.with_subject(|subject| {
        let distances = Distances::with_metric(subject.input, standardize, metric.0);
        let distances = distances.map_err(|error| unsolved(&error.into(), &subject))?;
        Ok(float_mode::ieee(|| {
            planted_solve::default_sigma(&distances, k)
        }))
    })
}

/// The objective for communities that suits these data and options.
#[pyfunction]
pub(crate) fn default_objective(
    source: Source,
    options: Json<planted_model::CommunityOptions>,
) -> PyResult<Option<String>> {
    source.view()?.with_subject(|subject| {
        Ok(name(planted_model::CommunityObjective::default_for(
            subject.input,
            &options.0,
        )))
    })
}

/// The similarity of pixels that suits a picture, as JSON.
#[pyfunction]
pub(crate) fn default_kernel(source: Source, keep_shading: bool) -> PyResult<String> {
    source.view()?.with_subject(|subject| match subject.input {
        Input::Image(image) if keep_shading => {
            Ok(json!(PixelKernel::for_size(image.width, image.height)).to_string())
        }
        Input::Image(image) => Ok(json!(PixelKernel::for_image(image)).to_string()),
        _ => Err(bad_value("the data are no picture")),
    })
}

/// The answer of `proof` on the data that it is about, as SVG.
#[pyfunction]
pub(crate) fn draw(
    py: Python,
    source: Source,
    proof: &Proof,
    figures: Json<(planted_model::Status, f64, Option<f64>)>,
    watch: Watch,
) -> PyResult<String> {
    let (view, statement, (status, value, gap)) = (source.view()?, &proof.0.statement, figures.0);
    watch.run(py, |_| {
        view.with_subject(|subject| {
            proof.require_about(subject.input)?;
            let title = wording::headline(&subject, &statement.problem, status, value, gap);
            plot::svg(&subject, &statement.problem, &proof.0.groups, &title, None)
                .map_err(bad_value)
        })
    })
}

/// The values, bounds and silhouettes for a range of k, as SVG.
#[pyfunction]
pub(crate) fn draw_range(rows: Vec<plot::range::Row>, proof: &Proof) -> PyResult<String> {
    plot::range::svg(&rows, proof.0.statement.problem.nouns().measure).map_err(bad_value)
}
