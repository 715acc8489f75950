//! How good a clustering made elsewhere is.

use planted_model::{Groups, Input, Problem, Status, left_out};

use crate::driver::{follow_method, with_incumbent};
use crate::engine::matching::moved_items;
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
