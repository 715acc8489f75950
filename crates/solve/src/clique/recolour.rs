//! Seeks a colouring with as few colours as the best clique has vertices, which proves it.
//!
//! Colour classes are disjoint cliques of the complement, so their tabu search does the work.

use planted_certify::Step;
use planted_certify::check::colour_classes;
use planted_model::Graph;
use rand_chacha::ChaCha8Rng;

use super::reduction::every_vertex;
use crate::disjoint::tabu;

/// Larger graphs are left to the tree.
const MAX_ORDER: usize = 2000;

/// Steps that colour `graph` with `colours` colours, if about `work` finds them.
pub(super) fn recolour(
    graph: &Graph,
    colours: usize,
    rng: &mut ChaCha8Rng,
    work: u64,
) -> Option<[Step; 2]> {
    if graph.order() > MAX_ORDER {
        return None;
    }
    let mut classes = Vec::new();
    colour_classes(graph, &every_vertex(graph), |class| {
        classes.push(class.iter().map(|&v| v as usize).collect());
    });
    if classes.len() > 2 * colours {
        return None;
    }
    classes.truncate(colours);
    tabu::improve(graph.complement().as_bits()?, &mut classes, rng, work);
    // Greedy colouring, class after class, needs no more colours than there are classes.
    let order: Box<[u32]> = classes.iter().flatten().map(|&v| v as u32).collect();
    (order.len() == graph.order()).then_some([Step::Order(order), Step::Colouring])
}
