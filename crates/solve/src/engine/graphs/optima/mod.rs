//! Every answer above a floor, once the optimum is known.

pub(crate) mod ranking;
mod unique;

use std::collections::BTreeSet;

use planted_model::Groups;

use super::prominence::is_prominent;
use super::searcher::Lister;
use crate::engine::bound::{CLOSED_FORM, SEARCH};
use crate::engine::incumbent::{Incumbent, Optima};
use crate::engine::proof::Record;
use crate::engine::view::FormView;
use crate::tuning::graphs::{AHEAD, cholesky_work};

/// Has a family `list` up to `most` optimal answers, if the optimum is proved.
pub(crate) fn list(
    best: &mut Incumbent,
    most: usize,
    list: impl FnOnce(&mut Listing) -> Option<Record>,
) {
    if best.value() == 0.0 || best.value() != best.bound() {
        return;
    }
    best.enter("listing");
    let mut listing = Listing {
        answers: BTreeSet::from([best.groups().clone()]),
        most: most.max(1),
        is_cut_off: false,
        floor: best.units() - 1,
        best,
    };
    let proof = list(&mut listing);
    if listing.is_cut_off {
        best.run.note(format!(
            "there are more optimal answers than the {most} that are listed"
        ));
    }
    best.optima = Some(Optima {
        answers: Vec::from_iter(listing.answers),
        proof,
    });
}

pub(crate) struct Listing<'b, 'a> {
    pub(crate) best: &'b Incumbent<'a>,
    /// In units.
    pub(crate) floor: u64,
    /// They are maximal.
    answers: BTreeSet<Groups>,
    most: usize,
    /// Whether an answer was found beyond the most.
    is_cut_off: bool,
}

impl Listing<'_, '_> {
    /// Returns the proof that the list is whole, if it gets there. Multipliers are tried at once
    /// if they proved the optimum, and else after the tree has had its turn.
    pub(crate) fn run(
        &mut self,
        mut tree: Option<impl Lister>,
        view: impl Fn() -> Option<FormView>,
    ) -> Option<Record> {
        let best = self.best;
        if let Some(tree) = tree
            .as_mut()
            .filter(|_| ![CLOSED_FORM, SEARCH].contains(&best.method()))
        {
            self.search(tree, AHEAD * cholesky_work(tree.order()));
        }
        let is_open = !tree.as_ref().is_some_and(Lister::is_finished) && !best.run.clock.stopped();
        if is_open
            && self.answers.len() == 1
            && self.floor + 1 == best.units()
            && let Some(view) = view().filter(|view| is_prominent(view, &view.items(best.groups())))
            && let Some(steps) = unique::prove(best.run, &view, best.groups(), best.units())
        {
            return Some(Ok(steps.into()));
        }
        let mut tree = tree?;
        self.search(&mut tree, u64::MAX);
        (tree.is_finished() && !self.is_cut_off).then(|| tree.into_proof())
    }

    fn search(&mut self, tree: &mut impl Lister, mut work: u64) {
        while work > 0 && !tree.is_finished() && !self.is_cut_off && !self.best.run.clock.stopped()
        {
            let Some((done, found)) = tree.round() else {
                return;
            };
            work = work.saturating_sub(done);
            for mut answer in found {
                answer.iter_mut().for_each(|group| group.sort_unstable());
                while let Some((group, more)) = self.best.run.instance.extension(&answer) {
                    answer[group].extend(more);
                    answer[group].sort_unstable();
                }
                match self.answers.len() < self.most {
                    true => _ = self.answers.insert(answer),
                    false => self.is_cut_off |= !self.answers.contains(&answer),
                }
            }
        }
    }
}
