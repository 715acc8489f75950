//! Biclusters: local search, and the semidefinite relaxation for a bound and for further starts.

mod search;

use planted_certify::check::{Form, Spectral};
use planted_certify::{Rejection, Step};
use planted_model::{Biclusters, Groups, Posed};
use planted_relax::{Relaxed, relaxation};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::engine::bound::{self, CONVERGED, Target};
use crate::engine::family::{Family, only_by_default};
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::error::SolveError;
use crate::tuning::MAX_RELAXED_ORDER;
use search::Blocks;

/// The searches that run side by side, each one's work, and its most trials for each block.
const SEARCHES: u64 = 4;
const WORK: usize = 100_000_000;
const TRIALS: usize = 40;
/// The relaxation ends once its bound is within this share of the gap from its own value.
const SETTLED: f64 = 0.02;

impl Family for Biclusters<'_> {
    fn bytes(&self) -> usize {
        16 * self.shape().iter().product::<usize>() + 100 * self.k * self.items()
    }

    fn prepare(&self, run: &Run) -> Result<Option<f64>, SolveError> {
        only_by_default(run).map(|()| None)
    }

    fn solve(&self, best: &mut Incumbent) {
        best.enter("guessing");
        let (run, table) = (best.run, self.weights());
        let transpose = table.t().as_standard_layout().into_owned();
        let weights = [table, transpose];
        let empty = Blocks::new(&weights, self.k);
        let searches = (0..SEARCHES).into_par_iter();
        let trials = if run.settings.guess_only {
            TRIALS / 3
        } else {
            TRIALS
        };
        let found: Vec<_> = searches
            .map(|search| improved(empty.clone(), (self.k, trials), search, run))
            .collect();
        found.into_iter().for_each(|groups| _ = best.offer(groups));
        if self.items() > MAX_RELAXED_ORDER {
            return run.note(format!("a table with more than {MAX_RELAXED_ORDER} rows and columns in all gets only the trivial bound"));
        }
        if best.goes_on_to("relaxing") && run.has_memory("the relaxation", 9 * self.items().pow(2))
        {
            match &Form::biclusters(self) {
                Ok(form) => relax(&mut Whole {
                    posed: self,
                    form,
                    empty,
                    best,
                }),
                Err(rejection) => run.refused(bound::FIRST_ORDER, rejection),
            }
        }
    }
}

/// Completes `blocks`, and then plants one or two of the k afresh, again and again.
fn improved(mut blocks: Blocks, (k, trials): (usize, usize), search: u64, run: &Run) -> Groups {
    let mut rng = ChaCha8Rng::seed_from_u64(run.settings.seed.wrapping_add(search << 32));
    blocks.complete(&mut rng);
    for _ in 0..trials * k {
        if blocks.work > WORK || run.clock.stopped() {
            break;
        }
        let mut trial = blocks.clone();
        (0..rng.random_range(1..=2)).for_each(|_| trial.clear(rng.random_range(0..k)));
        trial.complete(&mut rng);
        blocks.work = trial.work;
        blocks = if trial.score() > blocks.score() {
            trial
        } else {
            blocks
        };
    }
    blocks.groups()
}

fn relax(target: &mut Whole) {
    if !bound::affords_first_order(target) {
        return;
    }
    let relaxed = &mut Relaxed::new(target.form, relaxation(target.form));
    bound::first_order(target, relaxed, |target, Relaxed { solver, .. }| {
        let (done, gap) = (solver.iterations(), target.score() - target.value());
        let is_settled = done > 0
            && (solver.residual() <= CONVERGED
                || (solver.residual() < 1e-2
                    && (target.score() - solver.objective()).abs() < SETTLED * gap));
        (target.best.is_open() && !is_settled).then_some((done / 4).clamp(15, 200))
    });
}

struct Whole<'w, 'a> {
    posed: &'w Biclusters<'w>,
    form: &'w Form,
    empty: Blocks<'w>,
    best: &'w mut Incumbent<'a>,
}

impl<'w> Target<'w> for Whole<'w, '_> {
    fn run(&self) -> &'w Run<'w> {
        self.best.run
    }

    fn form(&self) -> &'w Form {
        self.form
    }

    fn value(&self) -> f64 {
        self.best.value()
    }

    fn score(&self) -> f64 {
        self.best.score()
    }

    fn offer(&mut self, groups: Groups) {
        let (mut blocks, rows) = (self.empty.clone(), self.posed.shape()[0]);
        // One side is enough to begin from, and leaves every block some of the other.
        for (block, group) in groups.iter().enumerate() {
            group
                .iter()
                .filter(|&&item| item < rows)
                .for_each(|&item| blocks.place(0, item, block));
        }
        self.best
            .offer(improved(blocks, (self.posed.k, 2), SEARCHES, self.best.run));
    }

    fn prove(&mut self, multipliers: Spectral, _: &'static str) -> Result<(), Rejection> {
        let score = self.form.prove(&multipliers)?;
        self.best.accept(
            score,
            Ok(vec![Step::Spectral(multipliers.into())].into()),
            bound::FIRST_ORDER,
        );
        Ok(())
    }
}
