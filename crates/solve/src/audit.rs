//! How good a clustering made elsewhere is.

use planted_model::{Groups, Input, Problem, Status, labels};

use crate::driver::{follow_method, with_incumbent};
use crate::error::SolveError;
use crate::settings::Settings;
use crate::solution::Solution;

/// The verdict on a given clustering.
#[derive(Clone, Debug)]
pub struct Audit {
    /// The given clustering's objective.
    pub value: f64,
    /// How far from optimal it can be at most, relative to `value`; `None` when only that is 0.
    pub gap: Option<f64>,
    /// Whether the given clustering is optimal.
    pub status: Status,
    /// The items that are in another group in `solution`, once its groups are paired with the
    /// given ones.
    pub moved: Vec<usize>,
    /// The best clustering found, which is the given one unless another is better, and the bound.
    pub solution: Solution,
}

/// Judges `groups` as an answer to `problem`, and looks for a better one.
pub fn audit(
    input: Input,
    problem: &Problem,
    groups: &Groups,
    settings: &Settings,
) -> Result<Audit, SolveError> {
    let mut given = None;
    let solution = with_incumbent(input, problem, settings, |best| {
        given = Some(best.run.instance.value(groups)?);
        best.offer(groups.clone());
        follow_method(best)
    })?;
    let value = given.expect("the run began by valuing the groups");
    Ok(Audit {
        value: value.estimate,
        gap: value.gap(solution.bound),
        status: Status::of(problem, value, solution.bound, settings.gap),
        moved: moved_items(groups, &solution.groups),
        solution,
    })
}

fn moved_items(before: &Groups, after: &Groups) -> Vec<usize> {
    let items = before
        .iter()
        .chain(after)
        .flatten()
        .max()
        .map_or(0, |last| last + 1);
    let [old, new] = [before, after].map(|groups| labels(groups, items));
    let mut shared = vec![vec![0; after.len()]; before.len()];
    for (a, b) in old.iter().zip(&new).filter_map(|(a, b)| a.zip(*b)) {
        shared[a][b] += 1;
    }
    // Pair the largest overlaps first.
    let mut pairs =
        Vec::from_iter((0..before.len()).flat_map(|a| (0..after.len()).map(move |b| (a, b))));
    pairs.sort_by_key(|&(a, b)| std::cmp::Reverse(shared[a][b]));
    let (mut partner, mut taken) = (vec![None; before.len()], vec![false; after.len()]);
    for (a, b) in pairs {
        if partner[a].is_none() && !taken[b] {
            (partner[a], taken[b]) = (Some(b), true);
        }
    }
    (0..items)
        .filter(|&item| old[item].and_then(|a| partner[a]) != new[item])
        .collect()
}
