//! The stages of k-means on points, from the cheapest bound to the dearest.
//!
//! Prices are the tightest bound, where the columns are few enough to search over. Elsewhere the
//! semidefinite bound is taken on parts, which grow up to the whole table. Guessing has a share of
//! every stage, and any time that is left at the end.

use planted_certify::check::{ClusterNode, Spectral};
use planted_certify::{Rejection, Step, multipliers};
use planted_linalg::{SymmetricEigen, pace};
use planted_model::{Clustering, Constraints, Distances};

use super::guess::Guesser;
use super::guesses::Guesses;
use super::parts::{self, Parts};
use super::{enumeration, pricing, whole};
use crate::bound::blas_threads;
use crate::centres;
use crate::incumbent::Incumbent;
use crate::tuning::MAX_RELAXED_ORDER;
use crate::tuning::clusters::{PLACEMENTS, SMALL_TABLE};

const AXES: &str = "principal axes";

pub(super) fn solve(clustering: &Clustering, points: &Distances, best: &mut Incumbent) {
    let (run, n) = (best.run, clustering.constraints().count());
    let guesser = &Guesser::on_points(clustering, points, run.clock);
    if let Some(start) = &run.settings.start {
        let root = ClusterNode::root(clustering);
        let members = Vec::from_iter(root.members().iter().map(|member| member.0));
        best.offer(guesser.polish(&centres::groups_around(
            points.table(),
            &members,
            start.view(),
        )));
    }
    let Some(mut guesses) = Guesses::begin(clustering, guesser, best) else {
        return;
    };
    if let Err(rejection) = bound_by_axes(clustering, best) {
        run.refused(AXES, &rejection);
    }
    // Prices are slow to settle where weights meet constraints.
    if points.is_weighted() && clustering.constraints().bind() {
        enumeration::prove(clustering, points, PLACEMENTS[0], best);
    }
    let stop = || run.clock.stopped();
    let Constraints {
        limits_sizes,
        apart,
        ..
    } = clustering.constraints();
    let is_loosely_priced = n > SMALL_TABLE
        && (*limits_sizes || !apart.is_empty())
        && best.goes_on_to("pricing without constraints")
        && pricing::pursue_loosely(clustering, best, &stop);
    // Prices that were proved as closely as they were found leave nothing to a relaxation of parts.
    let mut pricing = best
        .goes_on_to("pricing")
        .then(|| pricing::pursue(clustering, guesser, best, &stop))
        .flatten();

    // Under sizes and outliers the relaxation is far weaker than prices, and slow to converge.
    if n <= SMALL_TABLE
        && (clustering.leaves_out() || *limits_sizes)
        && !points.is_weighted()
        && let Some(pricing) = &mut pricing
    {
        guesses.make(2, best);
        pricing.branch(clustering, best);
    }

    if points.is_weighted() || clustering.constraints().bind() {
        enumeration::prove(clustering, points, PLACEMENTS[1], best);
    }

    let mut parts = Parts::new(clustering, points);
    if pricing.is_none() && !is_loosely_priced && n > SMALL_TABLE {
        while best.goes_on_to("relaxing parts") {
            match parts.grow(best) {
                Ok(true) => guesses.make(2 + guesses.made, best),
                Ok(false) => break,
                Err(rejection) => return run.refused(parts::METHOD, &rejection),
            }
        }
    }
    // Prices know nothing of sizes beside weights.
    let most = if pricing.is_some() && !(points.is_weighted() && *limits_sizes) {
        SMALL_TABLE
    } else {
        MAX_RELAXED_ORDER
    };
    if n <= most
        && best.goes_on_to("certifying")
        && let Some(form) = whole::pair_up(clustering, best)
    {
        if n <= SMALL_TABLE || parts.well_separated {
            whole::certify(clustering, &form, guesser, best);
        }
        whole::relax_and_branch(clustering, &form, guesser, best);
    }
    if !points.is_weighted() && !clustering.constraints().bind() {
        enumeration::prove(clustering, points, PLACEMENTS[1], best);
    }
    // With no time limit, a run must end by itself once nothing gains.
    let mut before = None;
    while n > SMALL_TABLE && !run.is_short_of_memory() && best.goes_on_to("improving") {
        let now = Some((best.value(), best.score()));
        if std::mem::replace(&mut before, now) == now && run.settings.time_limit.is_none() {
            return;
        }
        guesses.make(1 + guesses.made / 2, best);
        if let Some(pricing) = &mut pricing {
            pricing.branch(clustering, best);
        }
        pricing.take_if(|pricing| !pricing.improve(best));
    }
}

/// The means of k groups explain at most k − 1 principal axes, which leaves the others.
fn bound_by_axes(clustering: &Clustering, best: &mut Incumbent) -> Result<(), Rejection> {
    let (run, n, columns) = (best.run, clustering.items(), clustering.score_length());
    let _threads = blas_threads(columns);
    let suits = (2..=columns).contains(&clustering.k())
        && columns <= n.min(MAX_RELAXED_ORDER)
        && !clustering.leaves_out()
        && best.is_open();
    let time = || pace::eigen(columns) + pace::in_parallel((n * columns * columns) as f64);
    if !suits
        || !run.has_time(AXES, time())
        || !run.has_memory("the principal axes", 8 * columns * (2 * n + 5 * columns))
    {
        return Ok(());
    }
    let scatter = ClusterNode::root(clustering).scatter_form()?;
    let completed = multipliers::complete(
        &scatter.form,
        Spectral::default(),
        &mut SymmetricEigen::default(),
    );
    if let Some(mut multipliers) = completed {
        multipliers.mu = multipliers.mu.max(0.0);
        let score = scatter.prove(&multipliers)?;
        best.accept(score, Ok(vec![Step::Axes(multipliers.into())].into()), AXES);
    }
    Ok(())
}
