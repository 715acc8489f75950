//! How the three graph problems share their work between searching and the spectral stages.
//!
//! Before every factorisation the search gets work in proportion to its cost: a small share where
//! the answer stands out from the noise as a planted one does, and a large one elsewhere. Work is
//! counted, in units of about a nanosecond, and never timed, so a run can be repeated.

mod reduced;
mod transcript;
#[cfg(test)]
mod unaided;

use planted_certify::{Step, multipliers};
use planted_model::Instance;
use planted_relax::{Relaxed, relaxation};

pub(crate) use reduced::Reduced;
pub(crate) use transcript::{MAX_WRITTEN_STEPS, Transcript};

use crate::alone::MAX_RELAXED_ORDER;
use crate::biclique::Biclique;
use crate::clique::Clique;
use crate::disjoint::Disjoint;
use crate::driver::{self, Way};
use crate::run::Run;
use crate::stages::{self, Lens};

pub(crate) const REDUCTION: &str = "reduction";
const TREE: &str = "branch and bound";

/// The search gets this many times a spectral stage's work,
const AHEAD: u64 = 2;
/// or, where the answer looks planted, this many times less.
const BEHIND: u64 = 16;
/// From this order on the relaxation is too slow to be waited for.
const SLOW_ORDER: usize = 1500;
/// The search's head start lies between these, whatever a factorisation costs.
const HEAD_START: [u64; 2] = [2_000_000, 2_000_000_000];
/// Guesses get a quarter of the search's work up to here, and then a sixteenth.
const EARLY_WORK: u64 = 2_000_000_000;
/// With this much left a tree will not end, and guesses get as much work as it does.
const ENDLESS_WORK: u64 = 2_000_000_000_000;

/// The combinatorial side of a graph problem. Each method hands what it finds to the run, and
/// takes over a better answer from it.
pub(crate) trait Searcher {
    /// Offers a first answer.
    fn first_guess(&mut self, run: &mut Run);
    /// Spends about `work` on better answers.
    fn guess(&mut self, run: &mut Run, work: u64);
    /// Searches for a few milliseconds, and returns the work; `None` if it can do no more.
    fn search(&mut self, run: &mut Run) -> Option<u64>;
    /// A forecast of the search's remaining work, if it has one.
    fn work_left(&self) -> Option<u64> {
        None
    }
    /// Proves the bound that needs no search.
    fn bound_cheaply(&mut self, run: &mut Run);
    /// About how many items [`Self::reduced`] would have.
    fn order(&self) -> usize;
    /// What is left for the spectral stages, which holds the run's answer.
    fn reduced(&self, run: &Run) -> Option<Reduced>;
}

/// Takes the run of a graph problem through the stages.
pub(crate) fn solve(run: &mut Run) {
    fn drive(searcher: impl Searcher, run: &mut Run) {
        driver::drive(
            Graphs {
                searcher,
                spent: 0,
                guess_credit: 0,
            },
            run,
        );
    }
    let seed = run.settings.seed;
    match *run.instance {
        // The trivial bound is 0: there is no answer.
        _ if is_certified(run) => {}
        Instance::Cliques { ref graph, k: 1 } => drive(Clique::new(graph, seed), run),
        Instance::Cliques { ref graph, k } => drive(Disjoint::new(graph, k, seed), run),
        Instance::Biclique { graph, min_sides } => drive(Biclique::new(graph, min_sides), run),
        Instance::Clustering(_) => unreachable!("clusterings have their own way"),
    }
}

struct Graphs<S> {
    searcher: S,
    /// The work of the search so far.
    spent: u64,
    /// The work that guesses have earned and not yet done.
    guess_credit: u64,
}

impl<S: Searcher> Way for Graphs<S> {
    fn guess(&mut self, run: &mut Run) {
        self.searcher.first_guess(run);
    }

    fn certify(&mut self, run: &mut Run) {
        let cholesky = cholesky_work(self.searcher.order());
        let head_start = (cholesky / BEHIND).clamp(HEAD_START[0], HEAD_START[1]);
        self.search(run, head_start / 4, head_start);
        if is_certified(run) {
            return;
        }
        self.searcher.bound_cheaply(run);
        self.search(run, head_start - head_start / 4, cholesky);
        let mut tried = None;
        while wants_proof(run) && tried.replace(run.value()) != Some(run.value()) {
            self.try_multipliers(run);
        }
        if !run.is_open() {
            // The driver stops here, though a search too large to write leaves no certificate.
            self.relax(run);
        }
    }

    fn relax(&mut self, run: &mut Run) {
        const FIRST_ITERATIONS: usize = 5;
        if !wants_proof(run) || self.searcher.order() > MAX_RELAXED_ORDER {
            return;
        }
        let first = FIRST_ITERATIONS as u64 * eigen_work(self.searcher.order());
        self.search(run, first, AHEAD * first);
        let reduced = wants_proof(run)
            .then(|| self.searcher.reduced(run))
            .flatten();
        let Some(reduced) = reduced.filter(|reduced| reduced.form().order() <= MAX_RELAXED_ORDER)
        else {
            return;
        };
        let each = eigen_work(reduced.form().order());
        let mut relaxed = Relaxed::new(reduced.form(), relaxation(reduced.form()));
        let mut iterations = FIRST_ITERATIONS;
        // Once the answer is known to be optimal, its certificate may cost as much again.
        while wants_proof(run)
            && (run.is_open() || relaxed.solver.iterations() as u64 * each < self.spent)
        {
            if !stages::first_order(run, &reduced, &mut relaxed, iterations)
                || reduced.is_spent(run, &relaxed)
            {
                return;
            }
            iterations = (relaxed.solver.iterations() / 2).clamp(FIRST_ITERATIONS, 50);
            let next = iterations as u64 * each;
            self.search(run, AHEAD * next, 2 * AHEAD * next);
        }
    }

    fn branch(&mut self, run: &mut Run) {
        self.search(run, u64::MAX, 0);
        // A graph too large for a tree can still get a better answer.
        while run.is_open() && self.searcher.work_left() == Some(u64::MAX) {
            self.searcher.guess(run, HEAD_START[0]);
        }
    }
}

impl<S: Searcher> Graphs<S> {
    /// Searches for `work`, and on for as long as ending looks cheaper than the `rival`'s work.
    fn search(&mut self, run: &mut Run, work: u64, rival: u64) {
        let (least, most) = (
            self.spent.saturating_add(work),
            self.spent.saturating_add(work.max(rival)),
        );
        let ends_by = |this: &Self, end| {
            this.searcher
                .work_left()
                .is_some_and(|left| this.spent.saturating_add(left) < end)
        };
        while run.is_open() && (self.spent < least || ends_by(self, most)) {
            let Some(done) = self.searcher.search(run) else {
                return;
            };
            self.spent += done;
            self.guess_credit += match self.searcher.work_left() {
                _ if self.spent < EARLY_WORK => done / 4,
                Some(ENDLESS_WORK..) => done,
                _ => done / 16,
            };
            if run.is_open() && self.guess_credit > HEAD_START[0] / 4 {
                self.searcher
                    .guess(run, std::mem::take(&mut self.guess_credit));
            }
        }
    }

    /// The closed form and then the multiplier search, until the answer is proved or bettered.
    fn try_multipliers(&mut self, run: &mut Run) {
        let Some(reduced) = self.searcher.reduced(run) else {
            return;
        };
        let (value, order, groups) = (
            run.value(),
            reduced.form().order(),
            reduced.items(run.groups()),
        );
        let prominent = reduced.is_prominent(&groups);
        if !prominent {
            // The closed form may still hold where the graph is regular and not random.
            self.search(run, AHEAD * cholesky_work(order), 0);
        }
        let unchanged = wants_proof(run) && run.value() == value;
        let search = unchanged.then(|| multipliers::Search::new(reduced.form(), &groups, 0.0));
        let Some(mut multipliers) = search.flatten() else {
            return;
        };
        let proved = stages::closed_form(run, &reduced, &multipliers);
        let mut hopeful = !proved && prominent && order <= MAX_RELAXED_ORDER;
        if !proved && !hopeful && order >= SLOW_ORDER && wants_proof(run) {
            reduced.prove_noise_bound(run, multipliers.closed_form());
        }
        while hopeful {
            // A search that succeeds takes about three steps.
            self.search(run, eigen_work(order) / BEHIND, 3 * eigen_work(order));
            hopeful = wants_proof(run)
                && run.value() == value
                && stages::search(run, &reduced, &mut multipliers, 1);
        }
    }
}

fn is_certified(run: &Run) -> bool {
    run.certified_score() <= run.value()
}

fn wants_proof(run: &Run) -> bool {
    !is_certified(run) && !run.clock.stopped()
}

fn cholesky_work(order: usize) -> u64 {
    let order = order as f64;
    (order * order * (12.0 + order / 130.0)) as u64
}

fn eigen_work(order: usize) -> u64 {
    let order = order as f64;
    (order * order * (60.0 + order / 12.0)) as u64
}

/// Ends a search that has shown the run's answer to be optimal, with its steps if they were kept.
pub(crate) fn conclude(run: &mut Run, steps: Option<Vec<Step>>) {
    match steps {
        Some(steps) => {
            let method = if steps
                .iter()
                .any(|step| matches!(step, Step::Branch(_) | Step::Left(_) | Step::Right(_)))
            {
                TREE
            } else {
                REDUCTION
            };
            let holds = run.prove(steps, method);
            debug_assert!(
                holds && is_certified(run),
                "the checker disagrees with the search"
            );
        }
        None => run.conclude(run.value() as usize, TREE),
    }
}
