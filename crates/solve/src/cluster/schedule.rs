//! The way through for a clustering: guess, certify, relax, and branch.

use planted_linalg::memory;
use planted_model::Clustering;

use super::guess::{self, Guesser};
use super::{kmeans, whole};
use crate::error::SolveError;
use crate::incumbent::Incumbent;
use crate::tuning::clusters::STORED_FROM_COLUMNS;

/// Refuses points whose first guess would not fit in memory, and stores scores that are dear.
pub(crate) fn prepare(clustering: &Clustering) -> Result<(), SolveError> {
    let (n, columns) = (clustering.items() as u64, clustering.score_length() as u64);
    if clustering.points().is_some() {
        let needed = n * (16 * columns + 200);
        return memory::fits(needed)
            .then_some(())
            .ok_or(SolveError::Memory { needed });
    }
    // The form and the linkage must fit beside them.
    if columns >= STORED_FROM_COLUMNS && memory::fits(24 * n * n) {
        clustering.store_scores();
    }
    Ok(())
}

/// Each stage costs more than the one before, and runs only while a gap and time are left.
pub(crate) fn solve(clustering: &Clustering, best: &mut Incumbent) {
    let (run, seed) = (best.run, best.run.settings.seed);
    best.enter("guessing");
    if let Some(points) = clustering.points() {
        return kmeans::solve(clustering, points, best);
    }
    let Some(form) = whole::pair_up(clustering, best) else {
        best.offer(guess::from_sample(clustering, seed, run.clock));
        return;
    };
    let guesser = Guesser::on_form(&form.form, run.clock);
    best.offer(guesser.first(seed));
    if best.goes_on_to("certifying") {
        whole::certify(clustering, &form, &guesser, best);
    }
    whole::relax_and_branch(clustering, &form, &guesser, best);
}
