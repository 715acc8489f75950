//! How the driver solves disjoint cliques.

use super::Disjoint;
use crate::engine::family::Family;
use crate::engine::graphs::schedule;
use crate::engine::incumbent::Incumbent;
use crate::engine::view::FormView;
use crate::error::SolveError;

impl Family for planted_model::DisjointCliques<'_> {
    fn bytes(&self) -> usize {
        64 * self.graph.order() + 4 * self.graph.bytes()
    }

    fn solve(&self, best: &mut Incumbent) {
        schedule::follow(Disjoint::new(&self.graph, self.k, best.run.settings), best);
    }

    fn whole_form(&self) -> Result<FormView, SolveError> {
        FormView::whole_graph(&self.graph, self.k)
    }
}
