//! Cliques, independent sets, bicliques and disjoint cliques.

mod biclique;
mod clique;
mod colouring;
mod core;
mod covering;
mod disjoint;
mod flow;
mod independent;
mod maximal;
mod narrow;
mod optima;
mod order;
mod prominence;
mod schedule;
mod searcher;
mod tabu;
#[cfg(test)]
mod unaided;

use planted_model::{Instance, Problem};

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
        Instance::IndependentSet { graph } if independent::is_dense(graph) => {
            graph.order().pow(2) / 2
        }
        Instance::IndependentSet { graph } => 150 * graph.order() + 40 * graph.edge_count(),
        Instance::Biclique { graph, .. } => {
            32 * (graph.left() + graph.right() + graph.edge_count())
        }
        Instance::Clustering(_) => 0,
    } as u64;
    planted_linalg::memory::fits(needed)
        .then_some(())
        .ok_or(SolveError::Memory { needed })
}

/// Refuses to list the optima of a problem that has no such list.
pub(crate) fn admit_listing(problem: &Problem) -> Result<(), SolveError> {
    match problem {
        Problem::Clique { .. } | Problem::Biclique { .. } => Ok(()),
        _ => Err(SolveError::Settings(
            "every optimal answer is listed only for cliques, independent sets and bicliques"
                .into(),
        )),
    }
}

/// Lists up to `most` optimal answers, if the optimum is proved.
pub(crate) fn list_optima(best: &mut Incumbent, most: usize) {
    if best.value() > 0.0 && best.value() == best.bound() {
        optima::list(best, most);
    }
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
        Instance::IndependentSet { graph } => independent::solve(graph, best),
        Instance::Biclique { graph, min_sides } => {
            schedule::follow(Biclique::new(graph, min_sides, settings), best);
        }
        Instance::Clustering(_) => unreachable!("clusterings have their own schedule"),
    }
}
