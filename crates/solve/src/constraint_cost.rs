//! What sizes and links cost.

use planted_model::{Input, Interval, Problem};

use crate::driver::solve;
use crate::error::SolveError;
use crate::settings::Settings;

/// By how much the optimum under constraints is worse than that without them. Both ends are proved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConstraintCost {
    /// The least and the most, in the objective's units.
    pub range: [f64; 2],
    /// The same as shares of the optimum without them, unless that may be 0.
    pub shares: Option<[f64; 2]>,
}

/// Solves `problem` without its sizes and links. With them it has an answer of this `value`, and this `bound`.
pub fn constraint_cost(
    input: Input,
    problem: &Problem,
    [value, bound]: [f64; 2],
    settings: &Settings,
) -> Result<ConstraintCost, SolveError> {
    let mut free = problem.unconstrained().ok_or(SolveError::Settings(
        "there are no sizes, loads or links to cost anything".into(),
    ))?;
    if let Problem::Cluster { options, .. } = &mut free {
        options.keep_components = true;
    }
    let loose = solve(
        input,
        &free,
        &Settings {
            keep_proof: false,
            start: None,
            ..settings.clone()
        },
    )?;
    // A value is off by far less than this share.
    let optimum = |value: f64, bound| {
        Interval::of(value * (1.0 - 1e-12))
            .hull(Interval::of(value * (1.0 + 1e-12)))
            .hull(Interval::of(bound))
    };
    let (with, without) = (optimum(value, bound), optimum(loose.value, loose.bound));
    let cost = if problem.maximises() {
        without - with
    } else {
        with - without
    }
    .positive_part();
    let shares = Some(cost / without.abs()).filter(|shares| shares.high().is_finite());
    let ends = |range: Interval| [range.low().max(0.0), range.high()];
    Ok(ConstraintCost {
        range: ends(cost),
        shares: shares.map(ends),
    })
}
