//! A partition into few independent sets, taken out one after another, the largest first.
//!
//! Where a graph is built from such sets, as that of a constraint problem or a code is, greedy
//! colourings in this order are far better than in smallest-last order.

use std::collections::BinaryHeap;

use planted_model::bits::{self, accelerated, common, contains, remove, set_of, subtract};
use planted_model::{BitMatrix, Graph};

use super::colouring::colour_classes;
use crate::engine::graphs::core::every_vertex;

/// The classes, if they leave under two thirds of the gap to `floor` that the graph's own order does.
/// In a random graph they leave about four fifths, and smallest-last order is the better one.
pub(super) fn better_partition(graph: &Graph, floor: u64) -> Option<Vec<Vec<u32>>> {
    // A sparser graph's independent sets are large, and dear to find. With weights, which a class
    // must also match, this order made trees up to ten times larger.
    let suits = 5 * graph.edge_count() >= graph.order().pow(2) && graph.weights().is_none();
    let adjacency = graph.as_bits().filter(|_| suits)?;
    let classes = accelerated(
        #[inline(always)]
        || partition(adjacency),
    );
    let (own, mut greedy) = (classes.len() as u64, 0_u64);
    colour_classes(graph, &every_vertex(graph), |_| greedy += 1);
    log::info!("a partition has {own} classes, and a greedy colouring {greedy}");
    (3 * own.saturating_sub(floor) < 2 * greedy.saturating_sub(floor)).then_some(classes)
}

/// Each vertex proposes a set, and proposes anew when its turn finds that some of it is gone.
#[inline(always)]
fn partition(adjacency: &BitMatrix) -> Vec<Vec<u32>> {
    let order = adjacency.rows();
    let (mut left, mut classes) = (set_of(order, 0..order), Vec::new());
    let mut proposals = BinaryHeap::from_iter((0..order).map(|seed| (order, seed, Vec::new())));
    while let Some((_, seed, mut class)) = proposals.pop() {
        if !contains(&left, seed) {
            continue;
        }
        if class.is_empty() || !class.iter().all(|&v| contains(&left, v as usize)) {
            class = independent_set(adjacency, &left, seed);
            proposals.push((class.len(), seed, class));
            continue;
        }
        class.iter().for_each(|&v| remove(&mut left, v as usize));
        class.sort_unstable();
        classes.push(class);
    }
    classes
}

/// Grows from `seed` by the vertex that rules out the fewest others.
#[inline(always)]
fn independent_set(adjacency: &BitMatrix, allowed: &[u64], seed: usize) -> Vec<u32> {
    let (mut fitting, mut set, mut next) = (allowed.to_vec(), Vec::new(), Some(seed));
    while let Some(v) = next.take() {
        set.push(v as u32);
        subtract(&mut fitting, adjacency.row(v));
        remove(&mut fitting, v);
        let mut fewest = usize::MAX;
        for u in bits::ones(&fitting) {
            let ruled_out = common(adjacency.row(u), &fitting);
            if ruled_out < fewest {
                (fewest, next) = (ruled_out, Some(u));
            }
        }
    }
    set
}
