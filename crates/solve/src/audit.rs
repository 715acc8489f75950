//! How good a clustering made elsewhere is.

use pathfinding::prelude::{Matrix, kuhn_munkres};
use planted_model::{Groups, Input, Problem, Status, components, labels, left_out};

use crate::driver::{follow_method, with_incumbent};
use crate::error::SolveError;
use crate::settings::Settings;
use crate::solution::Solution;

/// The verdict on a given clustering.
#[derive(Clone, Debug)]
pub struct Audit {
    /// The given clustering's objective.
    pub value: f64,
    /// How far from optimal it can be at most, relative to the optimum: |value − bound|/|bound|.
    /// It is `None` where the optimum may be 0 and the value is not.
    pub gap: Option<f64>,
    /// Whether the given clustering is optimal.
    pub status: Status,
    /// The fewest items that must change their group to give `solution`.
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
    let (mut groups, mut whole) = (groups.clone(), problem.clone());
    // The labels are about all the components.
    if let Problem::Cluster { options, .. } = &mut whole {
        options.keep_components = true;
    }
    let solution = with_incumbent(input, &whole, settings, |best| {
        let instance = best.run.instance;
        let is_counted = |item: &usize| instance.set_aside().binary_search(item).is_err();
        groups.iter_mut().for_each(|group| group.retain(is_counted));
        given = Some(instance.value(&groups).map_err(|error| {
            match error.leaves_out_too_many() {
                true => SolveError::Unlabelled(Vec::from_iter(
                    left_out(&groups, instance.items())
                        .into_iter()
                        .filter(is_counted),
                )),
                false => error.into(),
            }
        })?);
        best.offer(groups.clone());
        follow_method(best)
    })?;
    let value = given.expect("the run began by valuing the groups");
    Ok(Audit {
        value: value.estimate,
        gap: distance_from_optimum(value.estimate, solution.bound),
        status: Status::of(problem, value, solution.bound, settings.gap),
        moved: moved_items(&groups, &solution.groups),
        solution,
    })
}

/// The optimum lies between the two, and the further from the value it is, the larger this share.
fn distance_from_optimum(value: f64, bound: f64) -> Option<f64> {
    let share = (value - bound).abs() / bound.abs();
    match value == bound {
        true => Some(0.0),
        false => (share.is_finite() && (value < 0.0) == (bound < 0.0)).then_some(share),
    }
}

/// The groups are paired so that they share the most items.
fn moved_items(before: &Groups, after: &Groups) -> Vec<usize> {
    let items = before
        .iter()
        .chain(after)
        .flatten()
        .max()
        .map_or(0, |last| last + 1);
    let [old, new] = [before, after].map(|groups| labels(groups, items));
    let overlaps = old
        .iter()
        .zip(&new)
        .filter_map(|(a, b)| Some([(*a)?, before.len() + (*b)?]));
    // Groups that no chain of overlaps joins are paired apart, which keeps thousands of them quick.
    let tangle = components(before.len() + after.len(), overlaps.clone());
    let (mut sides, mut places) = (vec![[0; 2]; tangle.len()], Vec::new());
    for (group, &tangle) in tangle.iter().enumerate() {
        let count = &mut sides[tangle][usize::from(group >= before.len())];
        places.push(std::mem::replace(count, *count + 1));
    }
    let mut shared = Vec::from_iter(
        sides
            .iter()
            .map(|&[rows, columns]| Matrix::new(rows.min(columns), rows.max(columns), 0_i64)),
    );
    let entry = |[a, b]: [usize; 2]| {
        if sides[tangle[a]][0] <= sides[tangle[a]][1] {
            (places[a], places[b])
        } else {
            (places[b], places[a])
        }
    };
    overlaps.for_each(|pair| shared[tangle[pair[0]]][entry(pair)] += 1);
    let partners = Vec::from_iter(shared.iter().map(|shared| {
        if shared.is_empty() {
            Vec::new()
        } else {
            kuhn_munkres(shared).1
        }
    }));
    let has_moved = |&item: &usize| match (old[item], new[item]) {
        (Some(a), Some(b)) => {
            let (row, column) = entry([a, before.len() + b]);
            partners[tangle[a]][row] != column
        }
        (a, b) => a.or(b).is_some(),
    };
    (0..items).filter(has_moved).collect()
}
