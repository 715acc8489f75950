//! What is left of a graph once the vertices that cannot beat a known clique are gone.

use std::sync::Arc;

use planted_certify::Step;
use planted_model::{Graph, bits};

use super::order::{Arrangement, smallest_last};

/// Of a core that is too sparse for bit rows, local searches see this many vertices.
pub(crate) const DENSEST_PART: usize = 4096;

/// The vertices that can be in a clique that weighs more than `floor`, at first in smallest-last order.
pub(crate) struct Core {
    floor: u64,
    arrangement: Arrangement,
    /// The outer graph's vertex for each of this one's.
    order: Vec<u32>,
    graph: Arc<Graph>,
}

impl Core {
    /// The core among the ascending `vertices` of `outer`.
    pub(crate) fn new(outer: &Graph, vertices: &[u32], floor: u64) -> Self {
        Self::of(outer, &core(outer, vertices, floor), floor)
    }

    /// The same, for `vertices` that are the core already.
    pub(crate) fn of(outer: &Graph, vertices: &[u32], floor: u64) -> Self {
        let order = smallest_last(outer, vertices);
        let graph = Arc::new(outer.subgraph(&order));
        Self {
            floor,
            arrangement: Arrangement::SmallestLast,
            order,
            graph,
        }
    }

    /// Cuts the core down for a higher floor. What goes is a tail, so the order stays good.
    pub(crate) fn raise_floor(&mut self, floor: u64) {
        let kept = core(&self.graph, &every_vertex(&self.graph), floor);
        self.floor = floor;
        if kept.len() < self.order.len() {
            self.keep(&kept);
        }
    }

    /// Orders the vertices by the independent sets of a partition.
    pub(crate) fn arrange(&mut self, classes: &[Vec<u32>]) {
        self.keep(&classes.concat());
        self.arrangement = Arrangement::Partition;
    }

    fn keep(&mut self, vertices: &[u32]) {
        self.graph = Arc::new(self.graph.subgraph(vertices));
        self.order = vertices.iter().map(|&v| self.order[v as usize]).collect();
    }

    pub(crate) fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    pub(crate) fn arrangement(&self) -> Arrangement {
        self.arrangement
    }

    /// The outer graph's names for `vertices`.
    pub(crate) fn named(&self, vertices: &[usize]) -> Vec<usize> {
        vertices.iter().map(|&v| self.order[v] as usize).collect()
    }

    /// The steps that lead from the outer vertices to this graph, for a single clique.
    pub(crate) fn steps(&self) -> Vec<Step> {
        match self.floor {
            0 => vec![self.renaming()],
            floor => vec![Step::Reduce(floor), Step::Trivial, self.renaming()],
        }
    }

    /// The step that gives the core's vertices their names in this graph.
    pub(crate) fn renaming(&self) -> Step {
        Step::Order(self.order.as_slice().into())
    }

    /// The clique of `v`, its nearest earlier neighbour, and so on, if that weighs more than
    /// `floor`. A hidden clique is peeled off all at once, so its last vertex finds it.
    pub(crate) fn greedy_clique(&self, v: usize, floor: u64) -> Option<Vec<usize>> {
        let earlier = |v: usize| self.graph.earlier_neighbors(v);
        let (mut clique, mut candidates) = (vec![v], Vec::from_iter(earlier(v)));
        while self
            .graph
            .weight_of(clique.iter().chain(&candidates).copied())
            > floor
        {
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

/// The vertices that weigh anything, which are the candidates that the checker begins with.
pub(crate) fn weighty_vertices(graph: &Graph) -> Vec<u32> {
    let mut vertices = every_vertex(graph);
    vertices.retain(|&v| graph.weight(v as usize) > 0);
    vertices
}

/// The largest subset of the ascending `vertices` in which each weighs more than `floor` together
/// with its neighbours.
pub(crate) fn core(graph: &Graph, vertices: &[u32], floor: u64) -> Vec<u32> {
    let mut kept = vertices.to_vec();
    if graph.weights().is_none() {
        kept.retain(|&v| graph.degree(v as usize) as u64 >= floor);
        if kept.len() == graph.order() || kept.is_empty() {
            return kept;
        }
    }
    let mut alive = bits::set_of(graph.order(), kept.iter().map(|&v| v as usize));
    let mut around = vec![0; graph.order()];
    for v in bits::ones(&alive) {
        around[v] = graph.weight(v) + graph.weight_within(v, &alive);
    }
    let mut doomed = Vec::from_iter(bits::ones(&alive).filter(|&v| around[v] <= floor));
    doomed.iter().for_each(|&v| bits::remove(&mut alive, v));
    while let Some(v) = doomed.pop() {
        for u in graph.neighbors(v) {
            if bits::contains(&alive, u) {
                around[u] -= graph.weight(v);
                if around[u] <= floor {
                    bits::remove(&mut alive, u);
                    doomed.push(u);
                }
            }
        }
    }
    kept.retain(|&v| bits::contains(&alive, v as usize));
    kept
}
