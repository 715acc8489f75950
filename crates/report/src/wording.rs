//! Problems, values and bounds in words. A printed bound is rounded outward, so it is still true.

use planted_certify::check::DEFAULT_GAP;
use planted_model::words::{counted, real, rounded};
use planted_model::{Input, Problem, Status};
use planted_solve::Progress;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::subject::Subject;

/// What a biclique's groups are called.
pub const SIDES: [&str; 2] = ["left", "right"];

/// What the members of a bicluster's two groups are called.
pub const AXES: [&str; 2] = ["row", "column"];

/// A number that is measured and not proved, to five significant digits.
pub(crate) fn measured(value: f64) -> String {
    real(rounded(value, 5))
}

/// The nearest number of so many digits that is not below `value`.
pub(crate) fn rounded_up(value: f64, digits: usize) -> f64 {
    let nearest = rounded(value, digits);
    let unit = 10f64.powf(value.abs().log10().floor() + 1.0 - digits as f64);
    if nearest >= value {
        nearest
    } else {
        rounded(nearest + unit, digits)
    }
}

pub(crate) fn value(problem: &Problem, value: f64) -> String {
    if problem.counts() {
        value.to_string()
    } else {
        real(value)
    }
}

pub(crate) fn bound(problem: &Problem, bound: f64) -> String {
    match (problem.counts(), problem.maximises()) {
        (true, _) => bound.to_string(),
        (false, true) => real(rounded_up(bound, 7)),
        (false, false) => real(-rounded_up(-bound, 7)),
    }
}

pub(crate) fn gap(gap: Option<f64>) -> String {
    match gap {
        None => "undefined".to_owned(),
        Some(0.0) => "0".to_owned(),
        Some(gap) if gap >= 1e-3 => format!("{}%", real(rounded_up(100.0 * gap, 3))),
        Some(gap) => format!("{:e}", rounded_up(gap, 2)),
    }
}

/// An answer of this worth: `a clique of 3 vertices`, `2 groups with mean weight 6.672`.
pub fn answer(input: Input, problem: &Problem, worth: f64) -> String {
    let (nouns, has_k) = (problem.nouns(), problem.description().k.is_some());
    let amount = match (nouns.unit, input) {
        (None, _) => real(worth),
        (Some([one, many]), _) if !problem.counts() => {
            let mut has_weights = false;
            input.visit_edges(|i, j, weight| has_weights |= i != j && weight != 1.0);
            let unit = if worth == 1.0 && !has_weights {
                one
            } else {
                many
            };
            format!(
                "{} {}",
                real(worth),
                unit.replacen("edges", if has_weights { "in weight" } else { "edges" }, 1)
            )
        }
        (_, Input::Graph(graph)) if graph.weights().is_some() && !has_k => {
            format!("weight {worth}")
        }
        (Some([one, many]), _) => counted(worth as usize, one, many),
    };
    format!("{} {amount}", nouns.answer)
}

/// The status. An answer that is optimal only by a looser gap than the usual one says how nearly.
pub(crate) fn status(status: Status, left: Option<f64>) -> String {
    match (status, left) {
        (Status::Optimal, Some(left)) if left > DEFAULT_GAP => {
            format!("{status} to within {}", gap(Some(left)))
        }
        _ => status.to_string(),
    }
}

/// The first line of a result: the status and the answer.
pub fn headline(
    subject: &Subject,
    problem: &Problem,
    status: Status,
    worth: f64,
    left: Option<f64>,
) -> String {
    let sought = problem.nouns().sought;
    match (status, problem.counts()) {
        (Status::Infeasible, false) => format!("{status}: no {sought} meets the constraints"),
        (Status::Infeasible, true) => format!("{status}: the graph has no {sought}"),
        (Status::Bounded, true) if worth == 0.0 => format!("{status}: found no {sought} so far"),
        _ => format!(
            "{}: {}",
            self::status(status, left),
            answer(subject.input, problem, worth)
        ),
    }
}

/// What is proved: `at most 6.672001 (gap 2.1e-10)`.
pub(crate) fn claim(problem: &Problem, proved: f64, relative_gap: Option<f64>) -> String {
    let side = if problem.maximises() {
        "at most"
    } else {
        "at least"
    };
    let is_told = relative_gap.is_some_and(|gap| gap > 0.0 || !problem.counts());
    let left = if is_told {
        format!(" (gap {})", gap(relative_gap))
    } else {
        String::new()
    };
    format!("the optimum is {side} {}{left}", bound(problem, proved))
}

/// The state of a run, for one line.
pub fn progress(problem: &Problem, progress: &Progress) -> String {
    let Some(value) = progress.value else {
        return progress.stage.to_owned();
    };
    let (value, bound) = (
        self::value(problem, value),
        self::bound(problem, progress.bound),
    );
    format!(
        "{}: value {value}, bound {bound}, gap {}",
        progress.stage,
        self::gap(progress.gap)
    )
}

/// The lines that say what `problem` asks beyond its headline.
pub(crate) fn conditions(problem: &Problem) -> impl Iterator<Item = String> {
    let all = Some(problem.nouns().conditions).filter(|all| !all.is_empty());
    let scope = problem.scope().map(|scope| format!("scope: {scope}"));
    (all.map(|all| format!("with: {}", all.join(", ")))
        .into_iter())
    .chain(scope)
}

/// `text` with its control and format characters spelled out, so that a file can neither steer the
/// terminal nor make a line read as something else.
pub fn printable(text: &str) -> String {
    spell_hidden(text, |c| c.escape_default().to_string())
}

/// `text` with `spell` in place of each such character.
pub fn spell_hidden(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) {
            shown.push_str(&spell(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

fn is_hidden(c: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    match c {
        // Persian, the Indic scripts and emoji are spelled with the two joiners.
        ' '..='~' | '\u{200c}' | '\u{200d}' => false,
        _ => matches!(
            c.general_category(),
            Control | Format | LineSeparator | ParagraphSeparator
        ),
    }
}

#[cfg(test)]
mod tests {
    use planted_model::Objective;

    use super::*;

    #[test]
    fn a_printed_bound_is_never_stronger_than_the_proved_one() {
        let by = |objective| Problem::Cluster {
            k: 2,
            objective,
            standardize: false,
            sigma: None,
            options: Default::default(),
        };
        let cases = [
            (6.672_000_000_1, "6.672001", "6.672"),
            (99.999_999_9, "100", "99.99999"),
            (-1.234_567_89e-7, "-1.234567e-7", "-1.234568e-7"),
            (0.0, "0", "0"),
        ];
        for (proved, above, below) in cases {
            assert_eq!(bound(&by(Objective::MeanWeight), proved), above);
            assert_eq!(bound(&by(Objective::KMeans), proved), below);
        }
        assert_eq!(
            [gap(Some(0.042_01)), gap(Some(1.01e-9))],
            ["4.21%", "1.1e-9"]
        );
    }
}
