//! Seeks a colouring with as few colours as the best clique has vertices, which proves it.
//!
//! Colour classes are disjoint cliques of the complement, so their tabu search does the work.

use planted_certify::Step;
use planted_model::Graph;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::colouring::colour_classes;
use crate::engine::graphs::core::every_vertex;
use crate::engine::graphs::tabu;

/// Larger graphs are left to the tree.
const MAX_ORDER: usize = 2000;

/// A try gets the first work, and each later one twice as much, up to the second.
const WORK: [u64; 2] = [4_000_000, 64_000_000];

/// The tries at one number of colours.
pub(super) struct Recolouring {
    rng: ChaCha8Rng,
    colours: usize,
    saved: u64,
    next_try: u64,
}

impl Recolouring {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            rng: ChaCha8Rng::seed_from_u64(seed),
            colours: 0,
            saved: 0,
            next_try: WORK[0],
        }
    }

    /// Saves up `work`, and makes a try when it is enough.
    pub(super) fn credit(&mut self, graph: &Graph, colours: usize, work: u64) -> Option<[Step; 2]> {
        if colours > self.colours {
            (self.colours, self.next_try) = (colours, WORK[0]);
        }
        self.saved += work;
        let work = self.next_try;
        self.saved = self.saved.checked_sub(work).filter(|_| work <= WORK[1])?;
        self.next_try *= 2;
        recolour(graph, colours, &mut self.rng, work)
    }
}

/// Steps that colour `graph` with `colours` colours, if about `work` finds them.
fn recolour(graph: &Graph, colours: usize, rng: &mut ChaCha8Rng, work: u64) -> Option<[Step; 2]> {
    if graph.order() > MAX_ORDER || graph.weights().is_some() {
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
