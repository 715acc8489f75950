//! How the driver solves independent sets.

use planted_model::limits::COMPLEMENT_ORDER;

use crate::cliques::family::every_clique;
use crate::engine::family::Family;
use crate::engine::graphs::optima::Listing;
use crate::engine::incumbent::Incumbent;
use crate::engine::proof::Record;
use crate::engine::view::FormView;
use crate::error::SolveError;

impl Family for planted_model::IndependentSet<'_> {
    fn bytes(&self) -> usize {
        match super::is_dense(self.0) {
            true => self.0.order().pow(2) / 2,
            false => 150 * self.0.order() + 40 * self.0.edge_count(),
        }
    }

    fn solve(&self, best: &mut Incumbent) {
        super::solve(self.0, best);
    }

    fn whole_form(&self) -> Result<FormView, SolveError> {
        FormView::admit(self.0.order())?;
        FormView::whole_graph(&self.0.complement(), 1)
    }

    fn list(&self, listing: &mut Listing) -> Option<Record> {
        let (run, order) = (listing.best.run, self.0.order());
        let what = "the list of independent sets";
        if order > COMPLEMENT_ORDER {
            run.note(format!(
                "{what} needs the complement, which takes at most {COMPLEMENT_ORDER} vertices"
            ));
            return None;
        }
        let fits = run.has_memory(what, order * order / 2);
        fits.then(|| every_clique(&self.0.complement(), listing))?
    }
}
