//! The stability of an answer, and the cost of its constraints.

use planted_certify::Certificate;
use planted_report::{plot, reliance};
use pyo3::prelude::*;
use serde_json::json;

use crate::certificate::Proof;
use crate::convert::arrays;
use crate::errors::{bad_value, unsolved};
use crate::solve::{Lists, Solving, linked};
use crate::source::Source;
use crate::worker::Watch;

/// As `solve`, for the stability of the answer in `proof`. The record also has its `text` and its `svg`.
#[pyfunction]
pub(crate) fn stability<'py>(
    py: Python<'py>,
    source: Source,
    proof: &Proof,
    slack: f64,
    solving: Solving,
    watch: Watch,
) -> PyResult<(String, Lists<'py>, Proof)> {
    let (view, settings, problem, mut lists) = (
        source.view()?,
        solving.settings()?,
        &proof.0.statement.problem,
        Vec::new(),
    );
    let (record, steps) = watch.run(py, |link| {
        view.with_subject(|subject| {
            proof.require_about(subject.input)?;
            let found = planted_solve::stability(
                subject.input,
                &proof.0,
                slack,
                &linked(settings, problem, &watch, link),
            );
            let found = found.map_err(|error| unsolved(&error, &subject))?;
            let mut record = reliance::record(&subject, problem, &found, |items, _| {
                lists.push(items.to_vec());
                json!({"list": lists.len() - 1})
            });
            record["text"] = reliance::lines(problem, &found).join(" ").into();
            record["svg"] = plot::stability::svg(&found).map_err(bad_value)?.into();
            Ok((record.to_string(), found.after(proof.0.proof.clone())))
        })
    })?;
    Ok((
        record,
        arrays(py, lists),
        Proof(Certificate {
            proof: steps,
            ..proof.0.clone()
        }),
    ))
}

/// The least and the most that the constraints of `proof` cost, whose answer has this `value`, and that in words.
#[pyfunction]
pub(crate) fn constraint_cost(
    py: Python,
    source: Source,
    proof: &Proof,
    value: f64,
    solving: Solving,
    watch: Watch,
) -> PyResult<([f64; 2], String)> {
    let (view, settings, problem) = (
        source.view()?,
        solving.settings()?,
        &proof.0.statement.problem,
    );
    watch.run(py, |link| {
        view.with_subject(|subject| {
            proof.require_about(subject.input)?;
            let cost = planted_solve::constraint_cost(
                subject.input,
                problem,
                [value, proof.0.bound],
                &linked(settings, problem, &watch, link),
            );
            let cost = cost.map_err(|error| unsolved(&error, &subject))?;
            Ok((cost.range, reliance::cost_line(&subject, problem, &cost)))
        })
    })
}

/// The k to prefer among some, each with whether it is stable, and why.
#[pyfunction]
pub(crate) fn preferred_k(slack: f64, ks: Vec<(usize, bool)>) -> (Option<usize>, String) {
    reliance::preferred(slack, ks.into_iter())
}
