//! How the driver solves cliques.

use planted_certify::check::MAX_ORDER;
use planted_model::Graph;

use super::{Clique, list::CliqueList, view};
use crate::engine::family::Family;
use crate::engine::graphs::core::weighty_vertices;
use crate::engine::graphs::optima::Listing;
use crate::engine::graphs::schedule;
use crate::engine::incumbent::Incumbent;
use crate::engine::proof::Record;
use crate::engine::view::FormView;
use crate::error::SolveError;

impl Family for planted_model::Clique<'_> {
    /// The reductions hold a few numbers for each vertex, and up to three more copies of the edges.
    fn bytes(&self) -> usize {
        12 * self.0.order() + 3 * self.0.bytes().min(16 * self.0.edge_count())
    }

    fn solve(&self, best: &mut Incumbent) {
        schedule::follow(Clique::new(&self.0, best.run.settings), best);
    }

    fn whole_form(&self) -> Result<FormView, SolveError> {
        FormView::whole_graph(&self.0, 1)
    }

    fn list(&self, listing: &mut Listing) -> Option<Record> {
        every_clique(&self.0, listing)
    }
}

pub(crate) fn every_clique(graph: &Graph, listing: &mut Listing) -> Option<Record> {
    let (floor, keep_proof) = (listing.floor, listing.best.run.settings.keep_proof);
    let view = || {
        view(
            graph,
            &weighty_vertices(graph),
            Vec::new(),
            floor,
            MAX_ORDER,
        )
    };
    listing.run(CliqueList::new(graph, floor, keep_proof), view)
}
