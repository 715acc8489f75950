//! How the three graph problems share their work between searching and the spectral stages.
//!
//! Before every factorisation the search gets work in proportion to its cost: a small share where
//! the answer stands out from the noise as a planted one does, and a large one elsewhere.

use planted_certify::check::{MAX_ORDER, Scores, Spectral};
use planted_relax::{Relaxed, relaxation};

use super::prominence::{is_prominent, noise};
use super::searcher::Searcher;
use crate::engine::bound::{self, CLOSED_FORM};
use crate::engine::incumbent::Incumbent;
use crate::engine::view::FormView;
use crate::tuning::MAX_RELAXED_ORDER;
use crate::tuning::graphs::{
    AHEAD, BEHIND, EARLY_WORK, ENDLESS_WORK, HEAD_START, SLOW_ORDER, cholesky_work, eigen_work,
};

/// Each stage costs more than the one before, and runs only while a gap and time are left.
pub(crate) fn follow(searcher: impl Searcher, best: &mut Incumbent) {
    let mut schedule = Schedule {
        searcher,
        spent: 0,
        guess_credit: 0,
    };
    best.enter("guessing");
    schedule.searcher.first_guess(best);
    if best.goes_on_to("certifying") {
        schedule.certify(best);
    }
    if best.goes_on_to("relaxing") {
        schedule.relax(best);
    }
    if best.goes_on_to("branching") {
        schedule.branch(best);
    }
}

struct Schedule<S> {
    searcher: S,
    /// The work of the search so far.
    spent: u64,
    /// The work that guesses have earned and not yet done.
    guess_credit: u64,
}

impl<S: Searcher> Schedule<S> {
    fn certify(&mut self, best: &mut Incumbent) {
        let cholesky = cholesky_work(self.searcher.order());
        let head_start = (cholesky / BEHIND).clamp(HEAD_START[0], HEAD_START[1]);
        self.search(best, head_start / 4, head_start);
        if best.bound() == best.value() {
            return;
        }
        self.searcher.bound_cheaply(best);
        // Where a form is cheap to build, its answer's prominence decides what more the tree gets.
        let is_small = self.searcher.order() <= MAX_RELAXED_ORDER;
        let rest = if is_small {
            0
        } else {
            head_start - head_start / 4
        };
        self.search(best, rest, cholesky);
        let mut tried = None;
        while best.is_open() && tried.replace(best.value()) != Some(best.value()) {
            self.try_multipliers(best);
        }
    }

    /// The closed form and then the multiplier search, until the answer is proved or bettered.
    fn try_multipliers(&mut self, best: &mut Incumbent) {
        let Some(view) = self.searcher.view(best, MAX_ORDER) else {
            return;
        };
        let (value, order, groups) = (best.value(), view.form.order(), view.items(best.groups()));
        let unchanged = |best: &Incumbent| best.is_open() && best.value() == value;
        let prominent = is_prominent(&view, &groups);
        if !prominent {
            // The closed form may still hold where the graph is regular and not random.
            self.search(best, AHEAD * cholesky_work(order), 0);
        }
        let target = &mut view.target(best);
        let search = unchanged(target.best).then(|| bound::multiplier_search(target, &groups, 0.0));
        let Some(mut search) = search.flatten() else {
            return;
        };
        if bound::attempt(target, search.closed_form(), CLOSED_FORM) {
            return;
        }
        if prominent && order <= MAX_RELAXED_ORDER {
            loop {
                // A search that succeeds takes about three steps, each a quarter of `eigen_work`.
                self.search(
                    target.best,
                    eigen_work(order) / 4 / BEHIND,
                    3 * eigen_work(order),
                );
                if !unchanged(target.best) || !bound::search_step(target, &mut search) {
                    return;
                }
            }
        }
        // With μ raised to what a random graph needs, the closed form still gives a bound.
        let failed = search.closed_form();
        let raised = Spectral {
            mu: failed.mu.max(2.05 * noise(&view)),
            ..failed
        };
        if order >= SLOW_ORDER && view.form.bound_if_definite(&raised) < target.best.score() {
            bound::attempt(target, raised, CLOSED_FORM);
        }
    }

    fn relax(&mut self, best: &mut Incumbent) {
        const FIRST_ITERATIONS: usize = 5;
        if self.searcher.order() > MAX_RELAXED_ORDER {
            return;
        }
        let first = FIRST_ITERATIONS as u64 * eigen_work(self.searcher.order());
        self.search(best, AHEAD * first, 2 * AHEAD * first);
        let Some(view) = best
            .is_open()
            .then(|| self.searcher.view(best, MAX_RELAXED_ORDER))
            .flatten()
        else {
            return;
        };
        let target = &mut view.target(best);
        if !bound::affords_first_order(target) {
            return;
        }
        let each = eigen_work(view.form.order());
        let relaxed = &mut Relaxed::new(&view.form, relaxation(&view.form));
        bound::first_order(target, relaxed, |target, relaxed| {
            let done = relaxed.solver.iterations();
            let iterations = (done / 2).clamp(FIRST_ITERATIONS, 50);
            if done > 0 {
                if is_spent(&view, relaxed, target.best.score()) {
                    return None;
                }
                let next = iterations as u64 * each;
                self.search(target.best, AHEAD * next, 2 * AHEAD * next);
            }
            target.best.is_open().then_some(iterations)
        });
    }

    fn branch(&mut self, best: &mut Incumbent) {
        self.search(best, u64::MAX, 0);
        // A graph too large for a tree can still get a better answer.
        while best.is_open() && self.searcher.work_left() == Some(u64::MAX) {
            self.searcher.guess(best, HEAD_START[0]);
        }
    }

    /// Searches for `work`, and on for as long as ending looks cheaper than the `rival`'s work.
    fn search(&mut self, best: &mut Incumbent, work: u64, rival: u64) {
        let [least, most] = [work, work.max(rival)].map(|work| self.spent.saturating_add(work));
        let ends_in_time = |this: &Self| {
            this.searcher
                .work_left()
                .is_some_and(|left| this.spent.saturating_add(left) < most)
        };
        while best.is_open() && (self.spent < least || ends_in_time(self)) {
            let Some(done) = self.searcher.search(best) else {
                return;
            };
            self.spent += done;
            self.guess_credit += match self.searcher.work_left() {
                _ if self.spent < EARLY_WORK => done / 4,
                Some(ENDLESS_WORK..) => done,
                _ => done / 16,
            };
            if best.is_open() && self.guess_credit > HEAD_START[0] / 4 {
                self.searcher
                    .guess(best, std::mem::take(&mut self.guess_credit));
            }
        }
    }
}

/// Whether more iterations would give nothing: the relaxation is solved, or `score` is its value
/// rounded down.
fn is_spent(view: &FormView, relaxed: &Relaxed, score: f64) -> bool {
    const SOLVED: f64 = 1e-6;
    // An infeasible iterate gains up to its residual times the multipliers' Frobenius norm.
    let residual = relaxed.solver.residual();
    let error = 2.0 * (view.form.order() as f64).sqrt() * residual;
    let least = relaxed.solver.objective() * (1.0 - error).max(0.0);
    let least = match view.form.scores() {
        Scores::Across { .. } => least * least,
        _ => least + view.taken_weight as f64,
    };
    residual < SOLVED || least > score - 0.01
}
