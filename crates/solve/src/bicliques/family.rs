//! How the driver solves bicliques.

use planted_certify::check::MAX_ORDER;

use super::{Biclique, node::Node, tree::Tree, view};
use crate::engine::family::Family;
use crate::engine::graphs::optima::Listing;
use crate::engine::graphs::{schedule, searcher::Goal};
use crate::engine::incumbent::Incumbent;
use crate::engine::proof::Record;
use crate::engine::view::FormView;
use crate::error::SolveError;

impl Family for planted_model::Biclique<'_> {
    fn bytes(&self) -> usize {
        32 * (self.graph.left() + self.graph.right() + self.graph.edge_count())
    }

    fn solve(&self, best: &mut Incumbent) {
        let searcher = Biclique::new(self.graph, self.min_sides, best.run.settings);
        schedule::follow(searcher, best);
    }

    fn whole_form(&self) -> Result<FormView, SolveError> {
        let sides = [self.graph.left(), self.graph.right()];
        FormView::admit(sides[0] + sides[1])?;
        let sides = sides.map(|count| (0..count).collect());
        Ok(FormView::biclique(self.graph, sides, Vec::new()))
    }

    fn list(&self, listing: &mut Listing) -> Option<Record> {
        let (root, best) = (Node::root(self.graph, self.min_sides), listing.best);
        let floor = listing.floor as usize;
        let tree = Tree::new(&root, floor, Goal::Every, best.run.settings.keep_proof);
        listing.run(Some(tree), || view(self.graph, &root, floor, MAX_ORDER))
    }
}
