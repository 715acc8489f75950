//! The way through for a clustering: guess, certify, relax, and branch.

use planted_linalg::memory;
use planted_model::{Clustering, Network};

use super::guess::{self, Guesser};
use super::guesses::Guesses;
use super::{feasibility, kmeans, networks, whole, wild};
use crate::error::SolveError;
use crate::incumbent::Incumbent;
use crate::tuning::MAX_RELAXED_ORDER;
use crate::tuning::clusters::STORED_FROM_COLUMNS;
use crate::tuning::networks::{IDLE_SEARCHES, LEAST_GAIN, SEARCHED_ENTRIES};
use crate::view::FormView;

/// Refuses points or a network whose first guess would not fit in memory, and stores scores that
/// are dear.
pub(crate) fn prepare(clustering: &Clustering) -> Result<(), SolveError> {
    let (n, columns) = (clustering.items() as u64, clustering.score_length() as u64);
    let needed = match (clustering.points(), clustering.network()) {
        (Some(_), _) => n * (16 * columns + 200),
        (_, Some(network)) => {
            120 * network.entries() as u64 + n * (200 + 16 * clustering.k() as u64)
        }
        _ => {
            // The form and the linkage must fit beside them.
            if columns >= STORED_FROM_COLUMNS && memory::fits(24 * n * n) {
                clustering.store_scores();
            }
            return Ok(());
        }
    };
    memory::fits(needed)
        .then_some(())
        .ok_or(SolveError::Memory { needed })
}

/// Each stage costs more than the one before, and runs only while a gap and time are left.
pub(crate) fn solve(clustering: &Clustering, best: &mut Incumbent) {
    let (run, seed) = (best.run, best.run.settings.seed);
    if !feasibility::count(clustering, best) {
        return;
    }
    best.enter("guessing");
    if let Some(points) = clustering.points() {
        if !wild::solve_apart(clustering, points, best) {
            kmeans::solve(clustering, points, best);
        }
        return;
    }
    if let Some(network) = clustering.network() {
        return solve_network(clustering, network, best);
    }
    let Some(form) = whole::pair_up(clustering, best) else {
        best.offer(guess::from_sample(clustering, seed, run.clock));
        if best.groups().is_empty()
            && let Some(groups) = feasibility::search(clustering, best)
        {
            best.offer(groups);
        }
        return;
    };
    let guesser = Guesser::on_form(clustering, &form.form, run.clock);
    if Guesses::begin(clustering, &guesser, best).is_none() {
        return;
    }
    if best.goes_on_to("certifying") {
        whole::certify(clustering, &form, &guesser, best);
    }
    whole::relax_and_branch(clustering, &form, &guesser, best);
}

/// Only guesses, on the table of all pairs. Returns whether there is an answer.
pub(crate) fn first_answer(
    clustering: &Clustering,
    best: &mut Incumbent,
) -> Result<bool, SolveError> {
    let whole = FormView::whole(best.run.instance)?;
    let guesser = Guesser::on_form(clustering, &whole.form, best.run.clock);
    Ok(
        feasibility::count(clustering, best)
            && Guesses::begin(clustering, &guesser, best).is_some(),
    )
}

fn solve_network(clustering: &Clustering, network: &Network, best: &mut Incumbent) {
    let guesser = &Guesser::on_network(clustering, network, best.run.clock);
    let Some(mut guesses) = Guesses::begin(clustering, guesser, best) else {
        return;
    };
    networks::bound_by_components(clustering, network, best);
    if best.goes_on_to("counting eigenvalues") {
        networks::bound_by_eigenvalues(clustering, network, best);
    }
    let (mut left, mut idle) = (1 + SEARCHED_ENTRIES / (1 + network.entries()), 0);
    while left > 0 && idle < IDLE_SEARCHES && best.goes_on_to("improving") {
        let before = best.value();
        guesses.make(1, best);
        let has_gained = (best.value() - before).abs() > LEAST_GAIN * before.abs();
        (left, idle) = (left - 1, if has_gained { 0 } else { idle + 1 });
    }
    if clustering.constraints().count() <= MAX_RELAXED_ORDER
        && best.goes_on_to("certifying")
        && let Some(form) = whole::pair_up(clustering, best)
    {
        whole::certify(clustering, &form, guesser, best);
        whole::relax_and_branch(clustering, &form, guesser, best);
    }
}
