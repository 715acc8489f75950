//! Groups by the input's own names.

use planted_model::words::{counted, real, rounded};
use planted_model::{Groups, Input, Instance, Names, Problem, Shape, left_out};

use crate::subject::Subject;
use crate::wording::{AXES, SIDES, printable};

/// Past these, a list is cut short: the JSON has it all.
const MOST_NAMES: usize = 60;
pub(crate) const MOST_GROUPS: usize = 30;

/// The rows or pixels that an answer with these `members` leaves out, if it is about them all.
pub(crate) fn unassigned(
    subject: &Subject,
    problem: &Problem,
    members: &[Vec<usize>],
) -> Vec<usize> {
    let (items, placed) = (subject.names.count(), members.iter().map(Vec::len).sum());
    match problem.description().shape == Shape::Partition && (1..items).contains(&placed) {
        true => left_out(members, items),
        false => Vec::new(),
    }
}

/// Says how many optimal `answers` there are, and shows the first ones.
pub(crate) fn listing(
    subject: &Subject,
    problem: &Problem,
    answers: &[Groups],
    [complete, is_ranked]: [bool; 2],
) -> Vec<String> {
    let count = counted(answers.len(), "optimal answer", "optimal answers");
    let maximal = counted(answers.len(), "maximal answer", "maximal answers");
    let mut all = vec![match (complete, answers.len()) {
        (true, _) if is_ranked => {
            format!("top: {maximal}, and it is proved that no other beats the last")
        }
        (false, _) if is_ranked => {
            format!("listed: {maximal}, with no proof that no other beats the last")
        }
        (true, 1) => "all: this optimal answer is proved to be the only one".to_owned(),
        (true, _) => format!("all: {count}, and it is proved that there is no other"),
        (false, _) => format!("listed: {count}, with no proof that there is no other"),
    }];
    for (number, groups) in (1..).zip(answers).take(MOST_GROUPS) {
        let titled = |line| match answers.len() {
            1 => line,
            _ => format!("answer {number}, {line}"),
        };
        all.extend(
            lines(subject, problem, groups, None)
                .into_iter()
                .map(titled),
        );
    }
    let more = answers
        .len()
        .checked_sub(MOST_GROUPS)
        .filter(|&more| more > 0);
    all.extend(more.map(|more| format!("and {more} more (the JSON lists all)")));
    all
}

/// A line for each of the first groups, which any `medoids` name.
pub(crate) fn lines(
    subject: &Subject,
    problem: &Problem,
    groups: &[Vec<usize>],
    medoids: Option<&[usize]>,
) -> Vec<String> {
    let shape = problem.description().shape;
    let of_group = |(index, group): (usize, &Vec<usize>)| {
        let title = match subject.input {
            Input::Bipartite(_) => SIDES[index].to_owned(),
            _ if shape == Shape::Sides => {
                format!("bicluster {}, {}s", index / 2 + 1, AXES[index % 2])
            }
            _ if groups.len() == 1
                && (shape == Shape::Subsets || matches!(subject.input, Input::Graph(_))) =>
            {
                "vertices".to_owned()
            }
            Input::Image(_) => format!("segment {}", index + 1),
            _ => match medoids {
                Some(all) => format!(
                    "group {} around {}",
                    index + 1,
                    list(&all[index..=index], subject.names)
                ),
                None => format!("group {}", index + 1),
            },
        };
        line(subject, &title, group, subject.names_of(problem, index))
    };
    let mut lines = Vec::from_iter(groups.iter().enumerate().take(MOST_GROUPS).map(of_group));
    if groups.len() > MOST_GROUPS {
        lines.push(format!(
            "and {} more groups (the JSON lists all)",
            groups.len() - MOST_GROUPS
        ));
    }
    lines
}

/// The medoid of each of an answer's `groups`, if the problem has those.
pub(crate) fn medoids(
    input: Input,
    problem: &Problem,
    groups: &[Vec<usize>],
) -> Option<Vec<usize>> {
    let has_medoids =
        matches!(problem, Problem::Cluster { objective, .. } if objective.terms().has_medoids());
    let Instance::Medoids(posed) = has_medoids.then(|| Instance::new(input, problem))?.ok()? else {
        return None;
    };
    Some(groups.iter().map(|group| posed.medoid(group).0).collect())
}

/// The load of each group, if the items have demands.
pub(crate) fn loads(problem: &Problem, groups: &[Vec<usize>]) -> Option<Vec<f64>> {
    let Problem::Cluster { options, .. } = problem else {
        return None;
    };
    let load =
        |group: &Vec<usize>| rounded(group.iter().map(|&item| options.demands[item]).sum(), 14);
    (!options.demands.is_empty() && !groups.is_empty()).then(|| groups.iter().map(load).collect())
}

/// A line for those loads.
pub(crate) fn load_line(problem: &Problem, groups: &[Vec<usize>]) -> Option<String> {
    let loads = Names::Texts(loads(problem, groups)?.into_iter().map(real).collect());
    Some(format!(
        "loads: {}",
        list(&Vec::from_iter(0..groups.len()), &loads)
    ))
}

/// A line for each kind of link that `problem` has.
pub(crate) fn links(subject: &Subject, problem: &Problem) -> Vec<String> {
    let [together, apart] = problem.links();
    let line = |(title, pairs): (&str, &[[usize; 2]])| {
        let shown = pairs
            .iter()
            .take(MOST_NAMES / 2)
            .map(|pair| list(pair, subject.names));
        let rest = if pairs.len() > MOST_NAMES / 2 {
            "; …"
        } else {
            ""
        };
        format!(
            "{title} ({}): {}{rest}",
            pairs.len(),
            Vec::from_iter(shown).join("; ")
        )
    };
    let kinds = [("together", together), ("apart", apart)];
    kinds
        .into_iter()
        .filter(|(_, pairs)| !pairs.is_empty())
        .map(line)
        .collect()
}

/// A line for some of the items, unless there are none.
pub(crate) fn remark(subject: &Subject, title: &str, items: &[usize]) -> Option<String> {
    (!items.is_empty()).then(|| line(subject, title, items, subject.names))
}

/// `title (3): a, b, c`. Pixels are only counted.
fn line(subject: &Subject, title: &str, items: &[usize], names: &Names) -> String {
    match subject.input {
        Input::Image(_) => format!("{title}: {}", counted(items.len(), "pixel", "pixels")),
        _ => format!("{title} ({}): {}", items.len(), list(items, names)),
    }
}

pub(crate) fn list(items: &[usize], names: &Names) -> String {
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
