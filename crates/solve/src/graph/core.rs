//! What is left of a graph once the vertices that cannot beat a known clique are gone.

use planted_certify::Step;
use planted_model::{Graph, bits};

use super::order::smallest_last;

/// Of a core that is too sparse for bit rows, local searches see this many vertices.
pub(super) const DENSEST_PART: usize = 4096;

/// The vertices that can be in a clique of more than `floor`, in smallest-last order.
pub(super) struct Core {
    floor: usize,
    /// The outer graph's vertex for each of this one's.
    order: Vec<u32>,
    graph: Graph,
}

impl Core {
    /// The core among the ascending `vertices` of `outer`.
    pub(super) fn new(outer: &Graph, vertices: &[u32], floor: usize) -> Self {
        Self::of(outer, &core(outer, vertices, floor), floor)
    }

    /// The same, for `vertices` that are the core already.
    pub(super) fn of(outer: &Graph, vertices: &[u32], floor: usize) -> Self {
        let order = smallest_last(outer, vertices);
        let graph = outer.subgraph(&order);
        Self {
            floor,
            order,
            graph,
        }
    }

    /// Cuts the core down for a higher floor. What goes is a tail, so the order stays good.
    pub(super) fn raise_floor(&mut self, floor: usize) {
        let kept = core(&self.graph, &every_vertex(&self.graph), floor);
        self.floor = floor;
        if kept.len() < self.order.len() {
            self.graph = self.graph.subgraph(&kept);
            self.order = kept.into_iter().map(|v| self.order[v as usize]).collect();
        }
    }

    pub(super) fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The outer graph's names for `vertices`.
    pub(super) fn named(&self, vertices: &[usize]) -> Vec<usize> {
        vertices.iter().map(|&v| self.order[v] as usize).collect()
    }

    /// The steps that lead from the outer vertices to this graph, for a single clique.
    pub(super) fn steps(&self) -> Vec<Step> {
        match self.floor {
            0 => vec![self.renaming()],
            floor => vec![Step::Reduce(floor as u64), Step::Trivial, self.renaming()],
        }
    }

    /// The step that gives the core's vertices their names in this graph.
    pub(super) fn renaming(&self) -> Step {
        Step::Order(self.order.as_slice().into())
    }

    /// The clique of `v`, its nearest earlier neighbour, and so on, if that has more than `floor`
    /// vertices. A hidden clique is peeled off all at once, so its last vertex finds it.
    pub(super) fn greedy_clique(&self, v: usize, floor: usize) -> Option<Vec<usize>> {
        let earlier = |v: usize| self.graph.earlier_neighbors(v);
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

pub(super) fn every_vertex(graph: &Graph) -> Vec<u32> {
    (0..graph.order() as u32).collect()
}

/// The largest subset of the ascending `vertices` in which each has at least `degree` neighbours.
pub(super) fn core(graph: &Graph, vertices: &[u32], degree: usize) -> Vec<u32> {
    let mut kept = vertices.to_vec();
    kept.retain(|&v| graph.degree(v as usize) >= degree);
    if kept.len() == graph.order() || kept.is_empty() {
        return kept;
    }
    let mut alive = bits::set_of(graph.order(), kept.iter().map(|&v| v as usize));
    let mut degrees = vec![0; graph.order()];
    for &v in &kept {
        degrees[v as usize] = graph.degree_within(v as usize, &alive) as u32;
    }
    // Once a vertex is listed here its degree is below the limit, so it is not listed again.
    let mut doomed = Vec::from_iter(bits::ones(&alive).filter(|&v| (degrees[v] as usize) < degree));
    while let Some(v) = doomed.pop() {
        bits::remove(&mut alive, v);
        for u in graph.neighbors(v).filter(|&u| bits::contains(&alive, u)) {
            if degrees[u] as usize == degree {
                doomed.push(u);
            }
            degrees[u] -= 1;
        }
    }
    kept.retain(|&v| bits::contains(&alive, v as usize));
    kept
}
