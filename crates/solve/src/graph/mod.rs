//! Cliques, bicliques and disjoint cliques.

mod biclique;
mod clique;
mod colouring;
mod core;
mod disjoint;
mod narrow;
mod order;
mod prominence;
mod schedule;
mod searcher;
mod tabu;
#[cfg(test)]
mod unaided;

use planted_model::Instance;

use crate::error::SolveError;
use crate::incumbent::Incumbent;
use biclique::Biclique;
use clique::Clique;
use disjoint::Disjoint;

/// Refuses a graph whose reductions would not fit in memory. They hold a few numbers for each
/// vertex, and up to three more copies of the edges.
pub(crate) fn prepare(instance: &Instance) -> Result<(), SolveError> {
    let needed = match instance {
        Instance::Cliques { graph, k: 1 } => {
            12 * graph.order() + 3 * graph.bytes().min(16 * graph.edge_count())
        }
        Instance::Cliques { graph, .. } => 64 * graph.order() + 4 * graph.bytes(),
        Instance::Biclique { graph, .. } => {
            32 * (graph.left() + graph.right() + graph.edge_count())
        }
        Instance::Clustering(_) => 0,
    } as u64;
    planted_linalg::memory::fits(needed)
        .then_some(())
        .ok_or(SolveError::Memory { needed })
}

/// Takes a graph problem through its schedule.
pub(crate) fn solve(best: &mut Incumbent) {
    let settings = best.run.settings;
    match *best.run.instance {
        // There is no answer.
        _ if best.bound() == 0.0 => {}
        Instance::Cliques { ref graph, k: 1 } => {
            schedule::follow(Clique::new(graph, settings), best)
        }
        Instance::Cliques { ref graph, k } => {
            schedule::follow(Disjoint::new(graph, k, settings), best)
        }
        Instance::Biclique { graph, min_sides } => {
            schedule::follow(Biclique::new(graph, min_sides, settings), best);
        }
        Instance::Clustering(_) => unreachable!("clusterings have their own schedule"),
    }
}
