//! Reports in a few plain lines, for a person.

use planted_model::Status;
use planted_model::words::real;
use planted_solve::{Stability, StoppedBy};

use crate::groups::{self, MOST_GROUPS, list};
use crate::reliance;
use crate::report::{Judgement, Report};
use crate::subject::Setting;
use crate::wording::{self, printable};

/// Past this many coordinates, a centre is cut short.
const MOST_COORDINATES: usize = 8;

/// The whole of one report.
pub fn one(report: &Report) -> String {
    let (solution, subject) = (&report.solution, &report.subject);
    let (problem, members, mut lines) = (
        &solution.problem,
        solution.members(),
        vec![report.headline()],
    );
    if solution.status != Status::Infeasible {
        let claim = wording::claim(problem, solution.bound, solution.gap);
        let (method, seconds) = (solution.method, report.seconds);
        lines.push(format!("proved: {claim}, by {method} in {seconds:.3} s"));
    }
    lines.extend((report.conflict()).map(|conflict| format!("conflict: {}", printable(&conflict))));
    lines.extend(obstacle(report).map(|why| format!("stopped: {why}")));
    if report.certified_bound != solution.bound {
        let certified = wording::bound(problem, report.certified_bound);
        lines.push(format!(
            "certificate: the search tree was lost, so it proves only {certified}"
        ));
    }
    lines.extend(wording::conditions(problem).chain(report.further_lines()));
    lines.extend(report.labels.iter().flat_map(|it| judgement(it, report)));
    lines.extend(match &solution.answers[..] {
        [] => groups::lines(subject, problem, &members, report.medoids()),
        answers => groups::listing(
            subject,
            problem,
            answers,
            [solution.complete, solution.details.ranking.is_some()],
        ),
    });
    lines.extend(groups::load_line(problem, &members));
    lines.extend(centres(report).into_iter().flatten());
    let unassigned = report.unassigned(&members);
    lines.extend(groups::remark(subject, "unassigned", &unassigned));
    lines.extend(groups::remark(subject, "ambiguous", report.ambiguous()));
    lines.join("\n")
}

/// For k-means: `centre 1: width 3.428, height 1.462; spread 0.55`.
fn centres(report: &Report) -> Option<Vec<String>> {
    let (details, names) = (report.clustering()?, report.subject.column_names);
    let coordinate = |(column, &x): (usize, &f64)| match names.map(|names| names.get(column)) {
        Some(name) if !name.starts_with("column ") => format!("{} {}", printable(&name), real(x)),
        _ => real(x),
    };
    let line = |(number, (centre, &spread)): (usize, (&Vec<f64>, &f64))| {
        let shown = centre.iter().enumerate().take(MOST_COORDINATES);
        let rest = (centre.len() > MOST_COORDINATES).then(|| "…".to_owned());
        let shown = Vec::from_iter(shown.map(coordinate).chain(rest)).join(", ");
        format!("centre {number}: {shown}; spread {}", real(spread))
    };
    let groups = std::iter::zip(details.centres.as_ref()?, details.spreads.as_ref()?);
    Some((1..=MOST_GROUPS).zip(groups).map(line).collect())
}

fn obstacle(report: &Report) -> Option<String> {
    let limit = (report.subject.spell)(Setting::TimeLimit);
    Some(match report.solution.stopped_by {
        StoppedBy::Proof => return None,
        StoppedBy::TimeLimit => format!("by the time limit; a longer {limit} may narrow the gap"),
        StoppedBy::Stalled => {
            format!("more work had stopped paying; with a {limit} the run goes on")
        }
        StoppedBy::Interrupt => "by an interrupt".into(),
        StoppedBy::Memory => "for lack of memory".into(),
        StoppedBy::Method => "the method has nothing left to try".into(),
    })
}

fn judgement(labels: &Judgement, report: &Report) -> [String; 2] {
    let given = wording::answer(report.subject.input, &report.solution.problem, labels.value);
    let verdict = match (labels.status, labels.gap) {
        (Status::Optimal, gap) => format!("optimal (gap {})", wording::gap(gap)),
        (_, None) => "not proved optimal".to_owned(),
        (_, gap) => format!("at most {} from optimal", wording::gap(gap)),
    };
    let moved = list(&labels.moved, report.subject.names);
    let moves = match labels.moved.len() {
        0 => "moved: nothing, since no better clustering was found".to_owned(),
        count => format!("moved, to reach the better clustering ({count}): {moved}"),
    };
    [format!("your labels: {given}, {verdict}"), moves]
}

/// The k to prefer by stability and why, if that was asked.
pub fn preferred(reports: &[Report]) -> Option<(Option<usize>, String)> {
    let verdict = |report: &Report| {
        Some((
            report.solution.problem.description().k?,
            report.stability()?.is_stable,
        ))
    };
    Some(reliance::preferred(
        reports.iter().find_map(Report::stability)?.slack,
        reports.iter().filter_map(verdict),
    ))
}

/// A table with a row for each k.
pub fn range(reports: &[Report]) -> String {
    let row = |[k, value, bound, gap, status, silhouette, proved, seen]: [&str; 8]| {
        let row = format!(
            "{k:>4}  {value:>14}  {bound:>14}  {gap:>9}  {status:<10}  {silhouette:>10}  {proved:>12}  {seen:>13}"
        );
        row.trim_end().to_owned()
    };
    let slack = reports
        .iter()
        .find_map(Report::stability)
        .map(|it| it.slack);
    let silhouette = if reports.iter().any(|report| report.silhouette.is_some()) {
        "silhouette"
    } else {
        ""
    };
    let [proved, seen] = slack.map_or([""; 2], |_| ["at most move", "a rival moves"]);
    let mut lines = vec![row([
        "k", "value", "bound", "gap", "status", silhouette, proved, seen,
    ])];
    let mut remarks = Vec::new();
    for report @ Report { solution, .. } in reports {
        let (problem, conflict) = (&solution.problem, report.conflict());
        let k = problem.description().k.unwrap_or(1).to_string();
        let figures = [
            wording::value(problem, solution.value),
            wording::bound(problem, solution.bound),
            wording::gap(solution.gap),
        ];
        let [value, bound, gap] =
            (figures.each_ref()).map(|it| if conflict.is_none() { &**it } else { "" });
        let status = wording::status(solution.status, solution.gap);
        let silhouette = (report.silhouette).map_or(String::new(), |it| format!("{it:.3}"));
        let counts = |it: &Stability| {
            [
                it.at_most
                    .map_or("not proved".into(), |count| count.to_string()),
                it.rival.as_ref().map_or(0, |rival| rival.count).to_string(),
            ]
        };
        let [proved, seen] = report.stability().map(counts).unwrap_or_default();
        lines.push(row([
            &k,
            value,
            bound,
            gap,
            &status,
            &silhouette,
            &proved,
            &seen,
        ]));
        remarks.extend(conflict.map(|it| format!("conflict at k = {k}: {}", printable(&it))));
        remarks.extend(report.other_lines().map(|line| format!("k = {k}, {line}")));
    }
    remarks.extend(preferred(reports).map(|it| it.1));
    let scope = reports.first().and_then(|report| report.solution.scope());
    remarks.extend(scope.map(|scope| format!("scope: {scope}")));
    [lines, remarks].concat().join("\n")
}
