//! The greatest flow from supplies to demands, by push and relabel (Goldberg and Tarjan 1988).

use std::collections::VecDeque;

use planted_model::Graph;

/// The height of a vertex from which no demand can be reached.
const CUT_OFF: u32 = u32::MAX;

/// A flow along the edges of a graph, each of which is an arc either way.
pub(crate) struct Flow {
    /// Where each vertex's arcs begin. Their heads ascend.
    starts: Vec<usize>,
    heads: Vec<u32>,
    reverses: Vec<usize>,
    /// What more each arc can carry.
    residuals: Vec<i64>,
    /// The supply that each vertex still has, or minus its demand.
    balances: Vec<i64>,
    /// At most the number of arcs from each vertex to a demand.
    heights: Vec<u32>,
}

impl Flow {
    /// Sends as much as it can, unless `go_on` ends it first.
    pub(crate) fn greatest(
        graph: &Graph,
        balances: Vec<i64>,
        capacity: impl Fn(usize, usize) -> i64,
        go_on: impl Fn() -> bool,
    ) -> Option<Self> {
        let (mut starts, mut heads, mut residuals) = (vec![0], Vec::new(), Vec::new());
        for v in 0..graph.order() {
            heads.extend(graph.neighbors(v).map(|u| u as u32));
            residuals.extend(graph.neighbors(v).map(|u| capacity(v, u)));
            starts.push(heads.len());
        }
        // The arcs into a vertex come in the order of its own heads.
        let mut next = starts.clone();
        let reverse = |&head: &u32| {
            next[head as usize] += 1;
            next[head as usize] - 1
        };
        let mut flow = Self {
            reverses: heads.iter().map(reverse).collect(),
            starts,
            heads,
            residuals,
            balances,
            heights: vec![0; graph.order()],
        };
        loop {
            flow.measure_heights();
            let is_active = |&v: &usize| flow.balances[v] > 0 && flow.reaches_demand(v);
            let mut active = VecDeque::from_iter((0..graph.order()).filter(is_active));
            if active.is_empty() {
                return Some(flow);
            }
            go_on().then_some(())?;
            // Heights fall behind, and are measured anew after as much work as that takes.
            let mut work = 0;
            while let Some(v) = active.pop_front().filter(|_| work < flow.heads.len()) {
                work += flow.arcs(v).len();
                flow.discharge(v, &mut active);
            }
        }
    }

    /// Whether `v` is on the demands' side of a least cut.
    pub(crate) fn reaches_demand(&self, v: usize) -> bool {
        self.heights[v] != CUT_OFF
    }

    /// The neighbours of `v`, each with what more the arc to it can carry.
    pub(crate) fn residuals(&self, v: usize) -> impl Iterator<Item = (u32, i64)> {
        self.arcs(v)
            .map(|arc| (self.heads[arc], self.residuals[arc]))
    }

    fn arcs(&self, v: usize) -> std::ops::Range<usize> {
        self.starts[v]..self.starts[v + 1]
    }

    fn measure_heights(&mut self) {
        let mut queue =
            VecDeque::from_iter((0..self.heights.len()).filter(|&v| self.balances[v] < 0));
        self.heights.fill(CUT_OFF);
        queue.iter().for_each(|&v| self.heights[v] = 0);
        while let Some(v) = queue.pop_front() {
            for arc in self.arcs(v) {
                let u = self.heads[arc] as usize;
                if self.heights[u] == CUT_OFF && self.residuals[self.reverses[arc]] > 0 {
                    self.heights[u] = self.heights[v] + 1;
                    queue.push_back(u);
                }
            }
        }
    }

    /// Pushes the supply of `v` downhill, and lifts `v` if some is left.
    fn discharge(&mut self, v: usize, active: &mut VecDeque<usize>) {
        let mut lowest = CUT_OFF;
        for arc in self.arcs(v) {
            let u = self.heads[arc] as usize;
            if self.heights[u] < self.heights[v] {
                let (amount, before) =
                    (self.balances[v].min(self.residuals[arc]), self.balances[u]);
                self.residuals[arc] -= amount;
                self.residuals[self.reverses[arc]] += amount;
                (self.balances[v], self.balances[u]) = (self.balances[v] - amount, before + amount);
                active.extend((before <= 0 && before + amount > 0).then_some(u));
                if self.balances[v] == 0 {
                    return;
                }
            } else if self.residuals[arc] > 0 {
                lowest = lowest.min(self.heights[u]);
            }
        }
        self.heights[v] = lowest.saturating_add(1);
        active.extend(self.reaches_demand(v).then_some(v));
    }
}
