//! Answers in a few plain lines, for a person.

use planted_model::Status;
use planted_solve::StoppedBy;

use crate::render::answer::{Answer, Judgement};
use crate::render::groups::{self, list};
use crate::render::wording;

pub(crate) fn one(answer: &Answer) -> String {
    let Answer {
        solution, dataset, ..
    } = answer;
    let problem = &solution.problem;
    let mut lines = vec![answer.headline()];
    if solution.status != Status::Infeasible {
        let claim = wording::claim(problem, solution.bound, solution.gap);
        lines.push(format!(
            "proved: {claim}, by {} in {:.3} s",
            solution.method, answer.seconds
        ));
    }
    lines.extend(obstacle(solution.stopped_by).map(|why| format!("stopped: {why}")));
    if answer.certified_bound() != solution.bound {
        let certified = wording::bound(problem, answer.certified_bound());
        lines.push(format!(
            "certificate: the search tree was lost, so it proves only {certified}"
        ));
    }
    lines.extend(wording::parameters(problem).map(|parameters| format!("with: {parameters}")));
    lines.extend(solution.scope().map(|scope| format!("scope: {scope}")));
    lines.extend(
        answer
            .labels
            .iter()
            .flat_map(|labels| judgement(labels, answer)),
    );
    lines.extend(groups::lines(dataset, &solution.members()));
    for (title, items) in [
        ("unassigned", &answer.unassigned()[..]),
        ("ambiguous", answer.ambiguous()),
    ] {
        lines.extend(
            (!items.is_empty()).then(|| groups::line(dataset, title, items, &dataset.names)),
        );
    }
    lines.join("\n")
}

fn obstacle(stopped_by: StoppedBy) -> Option<&'static str> {
    match stopped_by {
        StoppedBy::Proof => None,
        StoppedBy::TimeLimit => Some("by the time limit; a longer --time-limit may narrow the gap"),
        StoppedBy::Interrupt => Some("by an interrupt"),
        StoppedBy::Memory => Some("for lack of memory"),
        StoppedBy::Method => Some("the method has nothing left to try"),
    }
}

fn judgement(labels: &Judgement, answer: &Answer) -> [String; 2] {
    let given = wording::answer(&answer.solution.problem, labels.value);
    let verdict = match (labels.status, labels.gap) {
        (Status::Optimal, gap) => format!("optimal (gap {})", wording::gap(gap)),
        (_, None) => "not proved optimal".to_owned(),
        (_, gap) => format!("at most {} from optimal", wording::gap(gap)),
    };
    let moves = match &labels.moved[..] {
        [] => "moved: nothing, since no better clustering was found".to_owned(),
        moved => format!(
            "moved, to reach the better clustering ({}): {}",
            moved.len(),
            list(moved, &answer.dataset.names)
        ),
    };
    [format!("your labels: {given}, {verdict}"), moves]
}

/// A table with a row for each k.
pub(crate) fn range(first_k: usize, answers: &[Answer]) -> String {
    let row = |[k, value, bound, gap, status]: [&str; 5]| {
        format!("{k:>4}  {value:>14}  {bound:>14}  {gap:>9}  {status}")
    };
    let mut lines = vec![row(["k", "value", "bound", "gap", "status"])];
    for (k, Answer { solution, .. }) in (first_k..).zip(answers) {
        let (value, bound) = (
            wording::value(&solution.problem, solution.value),
            wording::bound(&solution.problem, solution.bound),
        );
        lines.push(row([
            &k.to_string(),
            &value,
            &bound,
            &wording::gap(solution.gap),
            &wording::status(solution.status, solution.gap),
        ]));
    }
    let scope = answers.first().and_then(|answer| answer.solution.scope());
    lines.extend(scope.map(|scope| format!("scope: {scope}")));
    lines.join("\n")
}
