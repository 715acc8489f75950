//! Whether an answer can be relied on, and what its constraints cost: in words and as JSON.

use planted_model::words::{real, rounded};
use planted_model::{Names, Problem};
use planted_solve::{ConstraintCost, Stability};
use serde_json::{Value, json};

use crate::subject::Subject;
use crate::wording::{self, rounded_up};

fn percent(share: f64) -> String {
    format!("{}%", real(rounded(100.0 * share, 10)))
}

fn counts_pairs(problem: &Problem) -> bool {
    problem.description().k.is_none()
}

/// The keys of the proved count and of a rival's.
fn keys(problem: &Problem) -> [&'static str; 2] {
    if counts_pairs(problem) {
        ["pairs_at_most", "pairs"]
    } else {
        ["moved_at_most", "moved"]
    }
}

/// The claim that at most `count` of `total` differ, for an analyst to repeat.
pub(crate) fn claim(problem: &Problem, slack: f64, count: u64, total: u64) -> String {
    let (slack, kept) = (
        percent(slack),
        percent((1000 * u128::from(total - count) / u128::from(total.max(1))) as f64 / 1000.0),
    );
    match (count, counts_pairs(problem)) {
        (0, false) => {
            format!("Every clustering within {slack} of this one has the very same groups.")
        }
        (0, true) => {
            format!("Every partition within {slack} of this one has the very same groups.")
        }
        (_, false) => format!(
            "Every clustering within {slack} of this one puts at least {kept} of the items in the same groups (at most {count} of {total} move)."
        ),
        (_, true) => format!(
            "Every partition within {slack} of this one agrees with it on at least {kept} of the pairs (at most {count} of {total} differ)."
        ),
    }
}

/// What is proved, and the rival.
pub fn lines(problem: &Problem, it: &Stability) -> [String; 2] {
    let (slack, total) = (percent(it.slack), it.total);
    let proved = match it.at_most {
        Some(count) => claim(problem, it.slack, count, total),
        None => {
            format!("Nothing could be proved about the other answers within {slack} of this one.")
        }
    };
    let rival = it.rival.as_ref().map_or(
        format!("No other answer was found within {slack}."),
        |rival| {
            let (value, count) = (wording::value(problem, rival.value), rival.count);
            let differs = match counts_pairs(problem) {
                true => format!("differs on {count} of the {total} pairs"),
                false => format!("moves {count} of the {total} items"),
            };
            format!(
                "The most different one that was found has the {} {value}, and {differs}.",
                problem.nouns().measure
            )
        },
    );
    [proved, rival]
}

/// The record of a claim that was verified.
pub(crate) fn verified(problem: &Problem, slack: f64, count: u64) -> Value {
    json!({"slack": slack, keys(problem)[0]: count, "rival": null})
}

/// The record, in which `list` stands for each list of items.
pub fn record(
    subject: &Subject,
    problem: &Problem,
    it: &Stability,
    mut list: impl FnMut(&[usize], &Names) -> Value,
) -> Value {
    let rival = it.rival.as_ref().map(|rival| {
        let groups = Vec::from_iter(rival.groups.iter().map(|group| list(group, subject.names)));
        json!({"groups": groups, "value": rival.value, keys(problem)[1]: rival.count})
    });
    let seen = list(&it.seen_to_move, subject.names);
    json!({"slack": it.slack, keys(problem)[0]: it.at_most, "rival": rival, "stable": it.is_stable, "seen_to_move": seen})
}

/// The k to prefer among some, each with whether it is stable, and why.
pub fn preferred(slack: f64, ks: impl Iterator<Item = (usize, bool)>) -> (Option<usize>, String) {
    const STABLE: &str = "proved to move at most a tenth of the items, and at most half as many as the smallest group has";
    let (stable, slack) = (
        Vec::from_iter(
            ks.filter(|&(k, is_stable)| is_stable && k > 1)
                .map(|it| it.0),
        ),
        percent(slack),
    );
    let Some(&k) = stable.iter().max() else {
        return (
            None,
            format!("No k is stable: for none are the clusterings within {slack} {STABLE}."),
        );
    };
    let among = if stable.len() == 1 {
        "the only k".to_owned()
    } else {
        format!("the largest of the {} values of k", stable.len())
    };
    (
        Some(k),
        format!("Prefer k = {k}: it is {among} whose clusterings within {slack} are {STABLE}."),
    )
}

/// `equal sizes cost between 5.31% and 5.36%`, rounded outward.
pub fn cost_line(subject: &Subject, problem: &Problem, cost: &ConstraintCost) -> String {
    let sizes = match problem {
        Problem::Cluster { k, options, .. } => {
            let (share, (least, most)) = (
                subject.names.count() as f64 / *k as f64,
                (options.min_size, options.max_size),
            );
            let are_equal = least.is_some_and(|least| least as f64 > share - 1.0)
                || most.is_some_and(|most| (most as f64) < share + 1.0);
            least.or(most).map(|_| {
                if are_equal {
                    "equal sizes"
                } else {
                    "the limits on sizes"
                }
            })
        }
        _ => None,
    };
    let has_loads = matches!(problem, Problem::Cluster { options, .. } if options.min_load.or(options.capacity).is_some());
    let links = problem
        .links()
        .iter()
        .any(|pairs| !pairs.is_empty())
        .then_some("the links");
    let between = |[least, most]: [f64; 2], unit: &str| {
        format!(
            "between {}{unit} and {}{unit}",
            real(0.0 - rounded_up(-least, 3)),
            real(rounded_up(most, 3))
        )
    };
    let (what, amount) = (
        Vec::from_iter(
            sizes
                .into_iter()
                .chain(has_loads.then_some("the limits on loads"))
                .chain(links),
        )
        .join(" and "),
        between(cost.range, ""),
    );
    match cost.shares {
        Some(shares) => format!(
            "{what} cost {}, which is {amount}",
            between(shares.map(|share| 100.0 * share), "%")
        ),
        None => format!("{what} cost {amount}"),
    }
}
