//! A report as JSON. `docs/cli.md` has its keys.

use planted_model::{Names, Problem, Status};
use serde_json::{Map, Number, Value, json};

use crate::report::Report;
use crate::{groups, reliance};

impl Report<'_> {
    /// The record, in which `list` stands for each list of items. A key that does not apply is absent.
    pub fn record(&self, mut list: impl FnMut(&[usize], &Names) -> Value) -> Map<String, Value> {
        let (subject, solution, problem) = (&self.subject, &self.solution, &self.solution.problem);
        let (members, details) = (solution.members(), self.clustering());
        let mut lists = |groups: &[Vec<usize>]| -> Value {
            let named = |(index, group): (usize, &Vec<usize>)| {
                list(group, subject.names_of(problem, index))
            };
            groups.iter().enumerate().map(named).collect()
        };
        let (groups, answers) = (
            lists(&members),
            Vec::from_iter(solution.answers.iter().map(|it| lists(it))),
        );
        let number = |value| number(problem, solution.status, value);
        let always = json!({
            "problem": problem.description().name,
            "status": solution.status,
            "value": number(solution.value),
            "bound": number(solution.bound),
            "certified_bound": number(self.certified_bound),
            "gap": solution.gap,
            "groups": null,
            "unassigned": list(&self.unassigned(&members), subject.names),
            "method": solution.method,
            "stopped_by": solution.stopped_by.name(),
            "seconds": self.seconds,
            "notes": self.notes,
        });
        let (objective, sigma, neighbours) = match *problem {
            Problem::Cluster {
                objective,
                sigma,
                ref options,
                ..
            } => (json!(objective), sigma, options.neighbours),
            Problem::Segment { objective, .. } => (json!(objective), None, None),
            Problem::Communities { objective, .. } => (json!(objective), None, None),
            _ => (Value::Null, None, None),
        };
        let centres = details.and_then(|it| it.centres.as_ref());
        let labels = self.labels.as_ref().map(|it| {
            let moved = list(&it.moved, subject.names);
            json!({"status": it.status, "value": it.value, "gap": it.gap, "moved": moved})
        });
        let stability = self
            .stability()
            .map(|it| reliance::record(subject, problem, it, &mut list));
        let ambiguous = Some(self.ambiguous()).filter(|items| !items.is_empty());
        let sometimes = json!({
            "complete": self.is_listing.then_some(solution.complete),
        "values": solution.details.ranking.as_ref().map(|all| Vec::from_iter(all.iter().copied().map(number))),
        "threshold": if let Problem::Bicluster { threshold, .. } = problem { *threshold } else { None },
            "centres": centres,
            "medoids": self.medoids().map(|all| list(all, subject.names)),
            "loads": groups::loads(problem, &members),
            "sizes": (centres.is_some() || self.medoids().is_some()).then(|| Vec::from_iter(members.iter().map(Vec::len))),
            "spreads": details.and_then(|it| it.spreads.as_ref()),
            "scales": details.and_then(|it| it.scales.as_ref()),
            "silhouette": self.silhouette,
            "conflict": self.conflict(),
            "scope": solution.scope(),
            "k": problem.description().k,
            "objective": objective,
            "sigma": sigma,
            "neighbours": neighbours,
            "ambiguous": ambiguous.map(|items| list(items, subject.names)),
            "labels": labels,
            "stability": stability,
            "constraint_cost": self.constraint_cost.map(|it| it.range),
            "relaxation": self.relaxation,
            "margins": self.margins,
        });
        let mut record =
            Map::from_iter(entries(always).chain(entries(sometimes).filter(|it| !it.1.is_null())));
        // The macro would copy these.
        record.extend(sides(problem, &groups));
        record.insert("groups".into(), groups);
        record.extend(self.is_listing.then(|| ("answers".into(), answers.into())));
        record
    }

    /// The record with the items by name, and with the reading.
    pub fn json(&self) -> Value {
        let mut record = self.record(named);
        record.insert("reading".into(), json!(self.subject.reading));
        record.into()
    }
}

fn entries(object: Value) -> impl Iterator<Item = (String, Value)> {
    let Value::Object(entries) = object else {
        unreachable!("it is written as one")
    };
    entries.into_iter()
}

/// The rows of each bicluster among the listed `groups`, and the columns.
pub(crate) fn sides(problem: &Problem, groups: &Value) -> impl Iterator<Item = (String, Value)> {
    let keys = ["row_groups", "column_groups"].into_iter().enumerate();
    let side = |side: usize| {
        groups
            .as_array()
            .into_iter()
            .flatten()
            .skip(side)
            .step_by(2)
            .cloned()
            .collect()
    };
    keys.filter(move |_| matches!(problem, Problem::Bicluster { .. }))
        .map(move |(place, key)| (key.to_owned(), side(place)))
}

pub(crate) fn named(items: &[usize], names: &Names) -> Value {
    items.iter().map(|&item| names.get(item)).collect()
}

/// A value or a bound, where a count is an integer. An infeasible clustering has neither.
pub(crate) fn number(problem: &Problem, status: Status, value: f64) -> Option<Number> {
    match problem.counts() && value.fract() == 0.0 {
        true => Some((value as u64).into()),
        false => Number::from_f64(value).filter(|_| status != Status::Infeasible),
    }
}
