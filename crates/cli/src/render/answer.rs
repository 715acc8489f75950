//! A solution in the input's own terms, and as JSON.

use std::borrow::Cow;

use planted_model::{Data, Dataset, Groups, Names, Objective, Problem, Reading, Status};
use planted_solve::Solution;
use serde::Serialize;
use serde_json::Number;

use crate::render::wording;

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
    pub(crate) seconds: f64,
}

type Named<'a> = Vec<Cow<'a, str>>;

#[derive(Serialize)]
struct Json<'a> {
    problem: &'static str,
    status: Status,
    value: Option<Number>,
    bound: Option<Number>,
    certified_bound: Option<Number>,
    gap: Option<f64>,
    groups: Vec<Named<'a>>,
    unassigned: Named<'a>,
    method: &'a str,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    scope: Option<String>,
    #[serde(flatten)]
    parameters: Parameters,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ambiguous: Named<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<LabelsJson<'a>>,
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
}

#[derive(Serialize)]
struct LabelsJson<'a> {
    status: Status,
    value: f64,
    gap: Option<f64>,
    moved: Named<'a>,
}

impl<'a> Answer<'a> {
    /// The groups as rows, vertices or pixels, where the solution's may be superpixels.
    pub(crate) fn groups(&self) -> Cow<'_, Groups> {
        let groups = &self.solution.groups;
        let Problem::Segment {
            superpixels: Some(superpixels),
            ..
        } = &self.solution.problem
        else {
            return Cow::Borrowed(groups);
        };
        let group_of = membership(groups, superpixels.count());
        let mut pixels = vec![Vec::new(); groups.len()];
        for (pixel, superpixel) in superpixels.labels().enumerate() {
            if let Some(group) = group_of[superpixel] {
                pixels[group].push(pixel);
            }
        }
        Cow::Owned(pixels)
    }

    /// The rows or pixels that a clustering leaves out.
    pub(crate) fn unassigned(&self) -> Vec<usize> {
        if self.solution.unassigned.is_empty() {
            Vec::new()
        } else {
            left_out(&self.groups(), self.dataset.names.count())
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

    /// The names that the members of this group go by: a biclique's right side has its own.
    pub(crate) fn names_of(&self, group: usize) -> &'a Names {
        match (&self.dataset.data, &self.dataset.column_names) {
            (Data::Bipartite(_), Some(right)) if group == 1 => right,
            _ => &self.dataset.names,
        }
    }

    pub(crate) fn json(&self) -> impl Serialize {
        let Self {
            solution, dataset, ..
        } = self;
        let named = |items: &[usize], names: &'a Names| {
            items.iter().map(|&item| names.get(item)).collect::<Named>()
        };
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
                ..
            } => (
                "cluster",
                Parameters {
                    k: Some(k),
                    objective: Some(objective),
                    sigma,
                },
            ),
            Problem::Segment { k, objective, .. } => (
                "segment",
                Parameters {
                    k: Some(k),
                    objective: Some(objective),
                    sigma: None,
                },
            ),
        };
        let labels = self.labels.as_ref().map(|labels| LabelsJson {
            status: labels.status,
            value: labels.value,
            gap: labels.gap,
            moved: named(&labels.moved, &dataset.names),
        });
        Json {
            problem,
            status: solution.status,
            value: number(&solution.problem, solution.value),
            bound: number(&solution.problem, solution.bound),
            certified_bound: number(&solution.problem, solution.certified_bound),
            gap: solution.gap,
            groups: self
                .groups()
                .iter()
                .enumerate()
                .map(|(index, group)| named(group, self.names_of(index)))
                .collect(),
            unassigned: named(&self.unassigned(), &dataset.names),
            method: solution.method,
            seconds: self.seconds,
            scope: wording::scope(&solution.problem),
            parameters,
            ambiguous: named(self.ambiguous(), &dataset.names),
            labels,
            reading: &dataset.reading,
        }
    }
}

/// A value or a bound for JSON, where a count is an integer.
pub(crate) fn number(problem: &Problem, value: f64) -> Option<Number> {
    if problem.counts() {
        Some((value as u64).into())
    } else {
        Number::from_f64(value)
    }
}

/// The group of each of `total` items.
pub(crate) fn membership(groups: &[Vec<usize>], total: usize) -> Vec<Option<usize>> {
    let mut group_of = vec![None; total];
    for (index, group) in groups.iter().enumerate() {
        group.iter().for_each(|&item| group_of[item] = Some(index));
    }
    group_of
}

/// Those of `total` items that are in no group.
pub(crate) fn left_out(groups: &[Vec<usize>], total: usize) -> Vec<usize> {
    let group_of = membership(groups, total);
    (0..total)
        .filter(|&item| group_of[item].is_none())
        .collect()
}
