//! A solution in the input's own terms, and as JSON.

use planted_model::{Data, Dataset, Objective, Problem, Reading, Status, left_out};
use planted_solve::{Margins, Solution};
use serde::Serialize;
use serde_json::Number;

use crate::render::groups::{self, Named, named};
use crate::render::{margins, relaxation, wording};

/// The verdict on a user's labels.
pub(crate) struct Judgement {
    pub(crate) value: f64,
    pub(crate) gap: Option<f64>,
    pub(crate) status: Status,
    pub(crate) moved: Vec<usize>,
}

pub(crate) struct Answer<'a> {
    pub(crate) dataset: &'a Dataset,
    pub(crate) solution: Solution,
    pub(crate) labels: Option<Judgement>,
    /// Only in a range of k.
    pub(crate) silhouette: Option<f64>,
    pub(crate) relaxation: Option<relaxation::Figures>,
    pub(crate) margins: Option<Margins>,
    pub(crate) seconds: f64,
    /// Those on the input, and then the solution's own.
    pub(crate) notes: Vec<String>,
    /// Whether a certificate was asked for.
    pub(crate) keeps_proof: bool,
    /// Whether every optimal answer was.
    pub(crate) is_listing: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    problem: &'static str,
    status: Status,
    value: Option<Number>,
    bound: Option<Number>,
    certified_bound: Option<Number>,
    gap: Option<f64>,
    groups: Vec<Named<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    answers: Option<Vec<Vec<Named<'a>>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
    unassigned: Named<'a>,
    method: &'a str,
    stopped_by: &'static str,
    seconds: f64,
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    centres: Option<&'a [Vec<f64>]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sizes: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spreads: Option<&'a [f64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    silhouette: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conflict: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scope: Option<String>,
    #[serde(flatten)]
    parameters: Parameters,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ambiguous: Named<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<LabelsJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relaxation: Option<&'a relaxation::Figures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margins: Option<Margins>,
    reading: &'a Reading,
}

#[derive(Default, Serialize)]
struct Parameters {
    #[serde(skip_serializing_if = "Option::is_none")]
    k: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objective: Option<Objective>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sigma: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    neighbours: Option<usize>,
}

#[derive(Serialize)]
struct LabelsJson<'a> {
    status: Status,
    value: f64,
    gap: Option<f64>,
    moved: Named<'a>,
}

impl Answer<'_> {
    pub(crate) fn headline(&self) -> String {
        let solution = &self.solution;
        wording::headline(
            self.dataset,
            &solution.problem,
            solution.status,
            solution.value,
            solution.gap,
        )
    }

    /// What `--relaxation` and `--margins` add to the report.
    pub(crate) fn thesis_lines(&self) -> impl Iterator<Item = String> {
        let relaxation = self.relaxation.iter().map(relaxation::Figures::line);
        relaxation.chain(self.margins.iter().flat_map(margins::lines))
    }

    /// Why the constraints cannot hold, if they cannot.
    pub(crate) fn conflict(&self) -> Option<String> {
        let conflict = self.solution.conflict.as_ref();
        conflict.map(|conflict| conflict.describe(&self.dataset.names))
    }

    /// What a certificate of this run proves, or would have proved if one had been asked for.
    pub(crate) fn certified_bound(&self) -> f64 {
        if self.keeps_proof {
            self.solution.certified_bound
        } else {
            self.solution.bound
        }
    }

    /// The rows or pixels that a clustering leaves out.
    pub(crate) fn unassigned(&self) -> Vec<usize> {
        if self.solution.unassigned.is_empty() {
            Vec::new()
        } else {
            left_out(&self.solution.members(), self.dataset.names.count())
        }
    }

    /// The rows that the relaxation divides between groups. A picture's would be no help by number.
    pub(crate) fn ambiguous(&self) -> &[usize] {
        if matches!(self.dataset.data, Data::Image(_)) {
            &[]
        } else {
            &self.solution.ambiguous
        }
    }

    pub(crate) fn json(&self) -> impl Serialize {
        let Self {
            solution, dataset, ..
        } = self;
        let (problem, parameters) = match solution.problem {
            Problem::Clique { .. } => ("clique", Parameters::default()),
            Problem::Biclique { .. } => ("biclique", Parameters::default()),
            Problem::DisjointCliques { k } => (
                "disjoint-cliques",
                Parameters {
                    k: Some(k),
                    ..Parameters::default()
                },
            ),
            Problem::Cluster {
                k,
                objective,
                sigma,
                ref options,
                ..
            } => (
                "cluster",
                Parameters {
                    k: Some(k),
                    objective: Some(objective),
                    sigma,
                    neighbours: options.neighbours,
                },
            ),
            Problem::Segment { k, objective, .. } => (
                "segment",
                Parameters {
                    k: Some(k),
                    objective: Some(objective),
                    ..Parameters::default()
                },
            ),
        };
        let labels = self.labels.as_ref().map(|labels| LabelsJson {
            status: labels.status,
            value: labels.value,
            gap: labels.gap,
            moved: named(&labels.moved, &dataset.names),
        });
        let number = |value| number(&solution.problem, solution.status, value);
        Json {
            problem,
            status: solution.status,
            value: number(solution.value),
            bound: number(solution.bound),
            certified_bound: number(self.certified_bound()),
            gap: solution.gap,
            groups: groups::all_named(dataset, &solution.members()),
            answers: (self.is_listing).then(|| groups::answers_named(dataset, &solution.answers)),
            complete: self.is_listing.then_some(solution.complete),
            unassigned: named(&self.unassigned(), &dataset.names),
            method: solution.method,
            stopped_by: solution.stopped_by.name(),
            seconds: self.seconds,
            notes: &self.notes,
            centres: solution.centres.as_deref(),
            sizes: solution
                .centres
                .as_ref()
                .map(|_| solution.groups.iter().map(Vec::len).collect()),
            spreads: solution.spreads.as_deref(),
            silhouette: self.silhouette,
            conflict: self.conflict(),
            scope: solution.scope(),
            parameters,
            ambiguous: named(self.ambiguous(), &dataset.names),
            labels,
            relaxation: self.relaxation.as_ref(),
            margins: self.margins,
            reading: &dataset.reading,
        }
    }
}

/// A value or a bound for JSON, where a count is an integer. An infeasible clustering has neither.
pub(crate) fn number(problem: &Problem, status: Status, value: f64) -> Option<Number> {
    if problem.counts() && value.fract() == 0.0 {
        Some((value as u64).into())
    } else {
        Number::from_f64(value).filter(|_| status != Status::Infeasible)
    }
}
