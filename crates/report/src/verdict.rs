//! What a valid certificate proves, as JSON and as text.

use planted_certify::Verdict;
use planted_certify::check::Claim;
use planted_model::{Dataset, Status};
use serde_json::{Value, json};

use crate::groups::medoids;
use crate::record::{named, number, sides};
use crate::subject::Subject;
use crate::{groups, reliance, wording};

/// The record. Its statement says how the `dataset` was in fact read, whatever the claim's says.
pub fn json(subject: &Subject, dataset: &Dataset, claim: &Claim, verdict: Verdict) -> Value {
    let (problem, members) = (
        &claim.statement.problem,
        claim.statement.problem.members(&claim.groups),
    );
    let lists = |groups: &[Vec<usize>]| -> Value {
        let each = groups.iter().enumerate();
        each.map(|(index, group)| named(group, subject.names_of(problem, index)))
            .collect()
    };
    let mut record = json!({
        "valid": true,
        "status": verdict.status,
        "value": number(problem, verdict.status, verdict.value),
        "bound": number(problem, verdict.status, verdict.bound),
        "gap": verdict.gap,
        "unassigned": named(&groups::unassigned(subject, problem, &members), subject.names),
        "notes": Vec::from_iter(dataset.notes.iter().map(|note| &note.message)),
        "statement": claim.statement,
    });
    (record["groups"], record["statement"]["reading"]) = (lists(&members), json!(dataset.reading));
    if verdict.complete || !claim.answers.is_empty() {
        record["answers"] = claim.answers.iter().map(|groups| lists(groups)).collect();
        record["complete"] = (verdict.complete || verdict.ranked).into();
        record["ranked"] = verdict.ranked.into();
    }
    for (key, groups) in Vec::from_iter(sides(problem, &record["groups"])) {
        record[key] = groups;
    }
    if let Some((it, _)) = verdict.stability {
        record["stability"] = reliance::verified(problem, it.slack, it.at_most);
    }
    if let Some(medoids) = medoids(subject.input, problem, &members) {
        record["medoids"] = named(&medoids, subject.names);
    }
    if let Some(loads) = groups::loads(problem, &members) {
        record["loads"] = loads.into();
    }
    if let Some(scope) = problem.scope() {
        record["scope"] = scope.into();
    }
    record
}

/// The same in lines, with every choice by which the statement is about less than the whole file.
pub fn text(subject: &Subject, dataset: &Dataset, claim: &Claim, verdict: Verdict) -> String {
    let (problem, members) = (
        &claim.statement.problem,
        claim.statement.problem.members(&claim.groups),
    );
    let headline = wording::headline(subject, problem, verdict.status, verdict.value, verdict.gap);
    let mut lines = vec!["valid certificate".to_owned(), headline];
    let proved = wording::claim(problem, verdict.bound, verdict.gap);
    lines.extend((verdict.status != Status::Infeasible).then(|| format!("proved: {proved}")));
    lines.extend(verdict.stability.map(|(it, total)| {
        format!(
            "stability: {}",
            reliance::claim(problem, it.slack, it.at_most, total)
        )
    }));
    lines.extend(wording::conditions(problem).chain(groups::links(subject, problem)));
    let input = [
        vec![format!("input: {}", dataset.describe())],
        dataset.selections(),
    ];
    let notes = (dataset.notes.iter()).map(|note| format!("note: {}", note.message));
    let told = [input.concat().join(", ")].into_iter().chain(notes);
    lines.extend(told.map(|line| wording::printable(&line)));
    lines.extend(match &claim.answers[..] {
        [] => groups::lines(
            subject,
            problem,
            &members,
            medoids(subject.input, problem, &members).as_deref(),
        ),
        answers => groups::listing(
            subject,
            problem,
            answers,
            [verdict.complete || verdict.ranked, verdict.ranked],
        ),
    });
    lines.extend(groups::load_line(problem, &members));
    let unassigned = groups::unassigned(subject, problem, &members);
    lines.extend(groups::remark(subject, "unassigned", &unassigned));
    lines.join("\n")
}
