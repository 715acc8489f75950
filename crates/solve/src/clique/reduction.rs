//! What is left of a graph once the vertices that cannot beat a known clique are gone.

use planted_certify::Step;
use planted_certify::check::{core, subgraph};
use planted_model::{BitMatrix, Graph, bits};

use super::order::smallest_last;
use crate::bitset::{accelerated, common, contains, intersect, remove, set_of};

/// The vertices that can be in a clique of more than `floor`, in smallest-last order.
pub(crate) struct Core {
    floor: usize,
    /// The outer graph's vertex for each of this one's.
    order: Vec<u32>,
    graph: Graph,
}

impl Core {
    /// The core among the ascending `vertices` of `outer`.
    pub(crate) fn new(outer: &Graph, vertices: &[u32], floor: usize) -> Self {
        Self::of(outer, &core(outer, vertices, floor), floor)
    }

    /// The same, for `vertices` that are the core already.
    pub(super) fn of(outer: &Graph, vertices: &[u32], floor: usize) -> Self {
        let order = smallest_last(outer, vertices);
        let graph = subgraph(outer, &order);
        Self {
            floor,
            order,
            graph,
        }
    }

    /// Cuts the core down for a higher floor. What goes is a tail, so the order stays good.
    pub(crate) fn raise_floor(&mut self, floor: usize) {
        let kept = core(&self.graph, &every_vertex(&self.graph), floor);
        self.floor = floor;
        if kept.len() < self.order.len() {
            self.graph = subgraph(&self.graph, &kept);
            self.order = kept.into_iter().map(|v| self.order[v as usize]).collect();
        }
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The outer graph's names for `vertices`.
    pub(crate) fn named(&self, vertices: &[usize]) -> Vec<usize> {
        vertices.iter().map(|&v| self.order[v] as usize).collect()
    }

    /// The steps that lead from the outer vertices to this graph. `smaller` closes the case of a
    /// clique that does not beat the floor.
    pub(crate) fn steps(&self, smaller: Vec<Step>) -> Vec<Step> {
        let order = vec![Step::Order(self.order.as_slice().into())];
        match self.floor {
            0 => order,
            floor => [vec![Step::Reduce(floor as u64)], smaller, order].concat(),
        }
    }

    /// The clique of `v`, its nearest earlier neighbour, and so on, if that has more than `floor`
    /// vertices. A hidden clique is peeled off all at once, so its last vertex finds it.
    pub(crate) fn greedy_clique(&self, v: usize, floor: usize) -> Option<Vec<usize>> {
        let earlier = |v: usize| self.graph.neighbors(v).take_while(move |&u| u < v);
        let (mut clique, mut candidates) = (vec![v], Vec::from_iter(earlier(v)));
        while clique.len() + candidates.len() > floor {
            let Some(u) = candidates.pop() else {
                return Some(clique);
            };
            clique.push(u);
            let mut joined = earlier(u).peekable();
            candidates.retain(|&w| {
                while joined.next_if(|&x| x < w).is_some() {}
                joined.peek() == Some(&w)
            });
        }
        None
    }
}

pub(crate) fn every_vertex(graph: &Graph) -> Vec<u32> {
    (0..graph.order() as u32).collect()
}

/// Takes, while there is one, a vertex whose non-neighbours are not joined to each other: a clique
/// has at most one of those, and can trade it for the vertex. In the complement of a network this
/// often leaves little. Returns the vertices taken, in turn, and those joined to all of them.
pub(super) fn take_safe_vertices(adjacency: &BitMatrix) -> (Vec<u32>, Vec<u32>) {
    let mut alive = set_of(adjacency.words_per_row(), 0..adjacency.rows());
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
                if bits::ones(&strangers).any(|u| common(adjacency.row(u), &strangers) > 0) {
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
