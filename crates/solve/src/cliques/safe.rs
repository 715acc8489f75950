//! The vertices that some heaviest clique has.

use planted_model::Graph;
use planted_model::bits::{self, accelerated, common, contains, intersect, remove, set_of};

/// Takes, while there is one, a vertex whose non-neighbours are no heavier and not joined to each
/// other: a clique has at most one of those, and can trade it for the vertex. Returns the vertices
/// taken, in turn, and those of the ascending `vertices` that are joined to all of them.
pub(super) fn take_safe_vertices(graph: &Graph, vertices: Vec<u32>) -> (Vec<u32>, Vec<u32>) {
    let Some(adjacency) = graph.as_bits() else {
        return (Vec::new(), vertices);
    };
    let mut alive = set_of(adjacency.rows(), vertices.iter().map(|&v| v as usize));
    let (mut taken, mut strangers) = (Vec::new(), alive.clone());
    // A vertex can only become safe by losing a non-neighbour.
    let mut unchecked = alive.clone();
    accelerated(
        #[inline(always)]
        || {
            while let Some(v) = { bits::ones(&unchecked).next() } {
                remove(&mut unchecked, v);
                if !contains(&alive, v) {
                    continue;
                }
                for ((word, alive), joined) in
                    strangers.iter_mut().zip(&alive).zip(adjacency.row(v))
                {
                    *word = alive & !joined;
                }
                let bars = |u| {
                    graph.weight(u) > graph.weight(v) || common(adjacency.row(u), &strangers) > 0
                };
                if bits::ones(&strangers).any(bars) {
                    continue;
                }
                taken.push(v as u32);
                intersect(&mut alive, adjacency.row(v));
                for u in bits::ones(&strangers) {
                    for ((word, alive), joined) in
                        unchecked.iter_mut().zip(&alive).zip(adjacency.row(u))
                    {
                        *word |= alive & !joined;
                    }
                }
            }
        },
    );
    (taken, bits::ones(&alive).map(|v| v as u32).collect())
}
