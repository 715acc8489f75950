//! Answers in a few plain lines, for a person.

use planted_model::{Data, Names, Status};

use crate::io::terminal::{counted, printable};
use crate::render::answer::{Answer, Judgement};
use crate::render::wording;

/// Past these, a list is cut short: `--output` and `--json` have it all.
const MOST_NAMES: usize = 60;
const MOST_GROUPS: usize = 30;

pub(crate) fn one(answer: &Answer) -> String {
    let Answer {
        solution, dataset, ..
    } = answer;
    let problem = &solution.problem;
    let mut lines = vec![wording::headline(problem, solution.status, solution.value)];
    if solution.status != Status::Infeasible {
        let claim = wording::claim(problem, solution.bound, solution.gap);
        lines.push(format!(
            "proved: {claim}, by {} in {:.3} s",
            solution.method, answer.seconds
        ));
    }
    if solution.certified_bound != solution.bound {
        let certified = wording::bound(problem, solution.certified_bound);
        lines.push(format!(
            "certificate: the search tree is too large to keep, so it proves only {certified}"
        ));
    }
    lines.extend(wording::parameters(problem).map(|parameters| format!("with: {parameters}")));
    lines.extend(wording::scope(problem).map(|scope| format!("scope: {scope}")));
    lines.extend(
        answer
            .labels
            .iter()
            .flat_map(|labels| judgement(labels, answer)),
    );

    let groups = answer.groups();
    let members = |title: &str, items: &[usize], names| match dataset.data {
        Data::Image(_) => format!("{title}: {}", counted(items.len(), "pixel", "pixels")),
        _ => format!("{title} ({}): {}", items.len(), list(items, names)),
    };
    for (index, group) in groups.iter().enumerate().take(MOST_GROUPS) {
        let title = match dataset.data {
            Data::Bipartite(_) => wording::SIDES[index].to_owned(),
            Data::Graph(_) if groups.len() == 1 => "vertices".to_owned(),
            Data::Image(_) => format!("segment {}", index + 1),
            _ => format!("group {}", index + 1),
        };
        lines.push(members(&title, group, answer.names_of(index)));
    }
    if groups.len() > MOST_GROUPS {
        lines.push(format!(
            "and {} more groups (--output lists all)",
            groups.len() - MOST_GROUPS
        ));
    }
    for (title, items) in [
        ("unassigned", &answer.unassigned()[..]),
        ("ambiguous", answer.ambiguous()),
    ] {
        lines.extend((!items.is_empty()).then(|| members(title, items, &dataset.names)));
    }
    lines.join("\n")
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

fn list(items: &[usize], names: &Names) -> String {
    let shown = items.iter().take(MOST_NAMES).map(|&item| {
        let name = printable(&names.get(item));
        if name.contains(',') {
            format!("\"{name}\"")
        } else {
            name
        }
    });
    let list = shown.collect::<Vec<_>>().join(", ");
    match items.len().saturating_sub(MOST_NAMES) {
        0 => list,
        others => format!("{list} and {others} more"),
    }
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
            &solution.status.to_string(),
        ]));
    }
    let first = answers.first().map(|answer| &answer.solution.problem);
    lines.extend(
        first
            .and_then(wording::scope)
            .map(|scope| format!("scope: {scope}")),
    );
    lines.join("\n")
}
