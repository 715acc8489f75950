//! Multipliers that prove an optimal answer to be the only one.
//!
//! Those that prove it optimal leave it the top eigenvector of M, usually by a wide margin. So μ
//! can go down a little, while B makes up for that along the answer alone. Any other answer lacks
//! a row of B, and is then bounded by less.

use planted_certify::check::{Form, Packed, Scores, Spectral, proved_score_of_others};
use planted_certify::{Rejection, Step};
use planted_model::Groups;

use crate::engine::bound::{self, CLOSED_FORM, Target};
use crate::engine::run::Run;
use crate::engine::view::FormView;
use crate::tuning::MAX_RELAXED_ORDER;

/// The share by which μ goes down.
const LOWERED: f64 = 0.005;

/// The steps that bound all answers but `answer`, which is worth `value`, by less.
pub(crate) fn prove(run: &Run, view: &FormView, answer: &Groups, value: u64) -> Option<Vec<Step>> {
    let items = view.items(answer);
    let target = &mut Uniqueness {
        run,
        view,
        answer,
        items: &items,
        value: value as f64,
        steps: None,
    };
    let mut search = bound::multiplier_search(target, &items, 0.0)?.tight();
    if !bound::attempt(target, search.closed_form(), CLOSED_FORM) {
        while view.form.order() <= MAX_RELAXED_ORDER && bound::search_step(target, &mut search) {}
    }
    target.steps.take()
}

struct Uniqueness<'a> {
    run: &'a Run<'a>,
    view: &'a FormView,
    answer: &'a Groups,
    /// The answer, as items of the form.
    items: &'a Groups,
    value: f64,
    steps: Option<Vec<Step>>,
}

impl Uniqueness<'_> {
    fn lowered(&self, multipliers: Spectral) -> Spectral {
        let (form, masses) = (&self.view.form, self.view.form.masses());
        // Each item's share of the squared length of the answer's eigenvector.
        let mut shares = vec![0.0; form.order()];
        for group in self.items {
            let total = self.items.len() as f64 * group.iter().map(|&i| masses[i]).sum::<f64>();
            group.iter().for_each(|&i| shares[i] = masses[i] / total);
        }
        let least = self
            .items
            .iter()
            .flatten()
            .map(|&i| shares[i])
            .fold(1.0, f64::min);
        let top = match form.scores() {
            Scores::Across { .. } => self.value.sqrt(),
            _ => self.value,
        };
        let lift = LOWERED * top * (1.0 + least / 2.0);
        let row = |(share, mass): (&f64, &f64)| (lift * share * mass).sqrt();
        Spectral {
            mu: (1.0 - LOWERED) * top,
            factor: Packed(shares.iter().zip(masses).map(row).collect()),
            ..multipliers
        }
    }
}

impl<'a> Target<'a> for Uniqueness<'a> {
    fn run(&self) -> &'a Run<'a> {
        self.run
    }

    fn form(&self) -> &'a Form {
        &self.view.form
    }

    fn value(&self) -> f64 {
        self.value
    }

    fn score(&self) -> f64 {
        self.value
    }

    /// No answer is better.
    fn offer(&mut self, _: Groups) {}

    fn prove(&mut self, multipliers: Spectral, method: &'static str) -> Result<(), Rejection> {
        log::info!("testing uniqueness by {method}");
        let steps = self
            .view
            .closed_by(Step::Unique(self.lowered(multipliers).into()));
        let listed = std::slice::from_ref(self.answer);
        if proved_score_of_others(self.run.instance, listed, steps.iter().map(Ok))? >= self.value {
            // Rounding ate the margin, as it does where weights differ vastly.
            return Err(Rejection::NotDefinite);
        }
        self.steps = Some(steps);
        Ok(())
    }
}
