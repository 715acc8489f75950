//! The way through for a clustering: guess, certify, relax, and branch.

use planted_certify::Proof;
use planted_certify::check::kernel::ClusterNode;
use planted_linalg::memory;
use planted_model::{Clustering, Network, Status};

use super::guess::{self, Guesser};
use super::guesses::Guesses;
use super::{describe, feasibility, kmeans, networks, stability, whole, wild};
use crate::engine::clock::pair_pass;
use crate::engine::family::Family;
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::engine::study::Study;
use crate::engine::view::FormView;
use crate::error::SolveError;
use crate::tuning::MAX_RELAXED_ORDER;
use crate::tuning::clusters::STORED_FROM_COLUMNS;
use crate::tuning::networks::{IDLE_SEARCHES, LEAST_GAIN, SEARCHED_ENTRIES};

impl Family for Clustering<'_> {
    fn bytes(&self) -> usize {
        match (self.points(), self.network()) {
            (Some(_), _) => self.items() * (16 * self.score_length() + 200),
            (_, Some(network)) => 120 * network.entries() + self.items() * (200 + 16 * self.k()),
            _ => 0,
        }
    }

    fn solve(&self, best: &mut Incumbent) {
        crate::dense::begin(self, best);
        if best.groups().is_empty() || best.status() == Status::Bounded {
            solve(self, best);
        }
    }

    fn whole_form(&self) -> Result<FormView, SolveError> {
        FormView::admit(self.constraints().count())?;
        Ok(FormView::clustering(&ClusterNode::root(self))?)
    }

    /// Also stores scores that are dear, if the form and the linkage fit beside them.
    fn prepare(&self, run: &Run) -> Result<Option<f64>, SolveError> {
        let shape = self.points().map(|_| (self.k(), self.score_length()));
        if let Some(start) = &run.settings.start
            && (shape != Some(start.dim()) || start.iter().any(|x| !x.is_finite()))
        {
            return Err(SolveError::Start);
        }
        let is_dear = shape.is_none() && self.score_length() as u64 >= STORED_FROM_COLUMNS;
        if is_dear && memory::fits(24 * (self.items() as u64).pow(2)) {
            self.store_scores();
        }
        let is_late = |_: &f64| !run.clock.allows(2 * pair_pass(self));
        Ok(self.bound_without_pairs().filter(is_late))
    }

    fn study(&self, study: &mut Study, proof: &Proof) {
        stability::study(self, study, proof);
    }

    fn finish(&self, best: &mut Incumbent) -> Result<(), SolveError> {
        describe::add_details(self, best)
    }
}

/// Each stage costs more than the one before, and runs only while a gap and time are left.
pub(crate) fn solve(clustering: &Clustering, best: &mut Incumbent) {
    let (run, seed) = (best.run, best.run.settings.seed);
    if !feasibility::count(clustering.constraints(), clustering.k(), best) {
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
            && let Some(groups) =
                feasibility::search(clustering.constraints(), clustering.k(), best)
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
    let whole = clustering.whole_form()?;
    let guesser = Guesser::on_form(clustering, &whole.form, best.run.clock);
    Ok(
        feasibility::count(clustering.constraints(), clustering.k(), best)
            && Guesses::begin(clustering, &guesser, best).is_some(),
    )
}

fn solve_network(clustering: &Clustering, network: &Network, best: &mut Incumbent) {
    let guesser = &Guesser::on_network(clustering, network, best.run.clock);
    let Some(mut guesses) = Guesses::begin(clustering, guesser, best) else {
        return;
    };
    networks::bound_by_components(clustering, network, best);
    // Eigenvalues know nothing of the size of a lone group, which its degrees do.
    let is_small_group =
        clustering.k() == 1 && clustering.constraints().sizes[1] < clustering.constraints().count();
    if !is_small_group && best.goes_on_to("counting eigenvalues") {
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
