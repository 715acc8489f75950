//! The search tree of a whole graph: the root's branches, searched side by side.
//!
//! The branches are dealt to a fixed number of lanes. In a round every lane does the same amount
//! of work, and only between rounds do the lanes hear of each other's cliques. So the tree and
//! the answer do not depend on the number of threads.

use planted_certify::Step;
use planted_certify::check::{colour_classes, subgraph};
use planted_model::Graph;
use rayon::prelude::*;

use super::kernel::{self, CLOSE, Search, Tally};
use super::order::smallest_last;
use super::reduction::every_vertex;
use crate::graphs::MAX_WRITTEN_STEPS;

const MAX_LANES: usize = 32;
/// Each lane holds a matrix of bits, and all of them together at most this many.
const LANE_BITS: usize = 1 << 31;
/// A lane's work in one round grows from the first figure to the second.
const QUANTA: [u64; 2] = [20_000, 1_000_000];

/// A branch of the root, and what it has written.
#[derive(Default)]
struct Written {
    branch: usize,
    /// The order of its candidates, if one colouring did not close it.
    order: Vec<u32>,
    trace: Vec<u32>,
}

struct Lane {
    next_branch: usize,
    current: Option<(Written, Box<dyn Search>)>,
    finished: Vec<Written>,
    finished_steps: usize,
    allowance: i64,
}

/// What the lanes share.
struct Root {
    branches: Vec<u32>,
    /// For each vertex, its place among `branches`, or the maximum.
    turn: Vec<u32>,
    lanes: usize,
}

/// A search for cliques of more than `floor` vertices, in a graph in smallest-last order.
pub(super) struct Tree {
    root: Root,
    lanes: Vec<Lane>,
    floor: usize,
    first_floor: usize,
    written: bool,
    quantum: u64,
    spent: u64,
}

impl Tree {
    /// Branches on the vertices that `floor` colours leave over. `None` if the graph is too large.
    pub(super) fn new(graph: &Graph, floor: usize) -> Option<Self> {
        let (order, dense) = (graph.order(), graph.as_bits().is_some());
        let (mut branches, mut colours) = (Vec::<u32>::new(), 0);
        colour_classes(graph, &every_vertex(graph), |class| {
            colours += 1;
            if colours > floor {
                branches.extend(class);
            }
        });
        branches.sort_unstable_by(|a, b| b.cmp(a));
        let work = |&v: &u32| graph.degree(v as usize) + order / 1000;
        let many = !dense && branches.iter().map(work).sum::<usize>() > graph.edge_count();
        if let Some(&first) = branches.last().filter(|_| many) {
            // With the whole tail gone, every edge makes a candidate of one branch at most.
            branches = (first..order as u32).rev().collect();
        }
        if dense && order > kernel::MAX_ORDER && !branches.is_empty() {
            return None;
        }
        let mut turn = vec![u32::MAX; order];
        for (place, &v) in branches.iter().enumerate() {
            turn[v as usize] = place as u32;
        }
        let widest = if dense { order } else { 0 };
        let lanes = (LANE_BITS / (1 + widest * widest)).clamp(1, MAX_LANES);
        let lane = |next_branch: usize| Lane {
            next_branch,
            current: None,
            finished: Vec::new(),
            finished_steps: 0,
            // A lane saves up for its first branch, so that a short search stays short.
            allowance: -branches
                .get(next_branch)
                .map_or(0, |&v| opening_work(graph.degree(v as usize))),
        };
        Some(Self {
            lanes: (0..lanes).map(lane).collect(),
            root: Root {
                branches,
                turn,
                lanes,
            },
            floor,
            first_floor: floor,
            written: true,
            quantum: QUANTA[0],
            spent: 0,
        })
    }

    /// Whether no clique is larger than the floor.
    pub(super) fn is_finished(&self) -> bool {
        self.lanes.iter().all(|lane| lane.is_finished(&self.root))
    }

    /// Whether the tree is still small enough to write.
    pub(super) fn is_written(&self) -> bool {
        self.written
    }

    /// The work done so far.
    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    /// The work still to do, if the branches that are left cost what the finished ones did.
    pub(super) fn work_left(&self) -> u64 {
        let begun: usize = self
            .lanes
            .iter()
            .map(|lane| lane.next_branch / self.root.lanes)
            .sum();
        let finished = begun
            - self
                .lanes
                .iter()
                .filter(|lane| lane.current.is_some())
                .count();
        let each = self.spent.checked_div(finished as u64).unwrap_or(u64::MAX);
        each.saturating_mul((self.root.branches.len() - finished) as u64)
    }

    /// Whether the floor has risen since the tree was begun, so that a new tree would be smaller.
    pub(super) fn is_stale(&self) -> bool {
        self.floor > self.first_floor
    }

    /// Takes note of a clique found elsewhere.
    pub(super) fn raise_floor(&mut self, floor: usize) {
        self.floor = self.floor.max(floor);
    }

    /// Runs one round, and returns the largest new clique, which becomes the floor.
    pub(super) fn round(&mut self, graph: &Graph) -> Option<Vec<usize>> {
        let (root, floor, written) = (&self.root, self.floor, self.is_written());
        let active = self.lanes.iter_mut().filter(|l| !l.is_finished(root));
        let active: Vec<_> = active.collect();
        self.spent += self.quantum * active.len() as u64;
        let found: Vec<_> = active
            .into_par_iter()
            .with_max_len(1)
            .filter_map(|lane| {
                lane.allowance += self.quantum as i64;
                lane.run(graph, root, floor, written)
            })
            .collect();
        self.quantum = (2 * self.quantum).min(QUANTA[1]);

        let steps: usize = self.lanes.iter().map(Lane::steps).sum();
        if self.written && steps > MAX_WRITTEN_STEPS {
            self.written = false;
            for lane in &mut self.lanes {
                lane.finished = Vec::new();
            }
        }
        let best = found.into_iter().max_by_key(Vec::len)?;
        self.floor = best.len();
        Some(best)
    }

    /// Appends the steps of a finished, written tree.
    pub(super) fn write(self, steps: &mut Vec<Step>) {
        let mut branches: Vec<_> = self.lanes.into_iter().flat_map(|l| l.finished).collect();
        branches.sort_unstable_by_key(|written| written.branch);
        for written in branches {
            steps.push(Step::Branch(self.root.branches[written.branch]));
            if written.order.is_empty() {
                steps.push(Step::Colouring);
                continue;
            }
            steps.push(Step::Order(written.order.into()));
            steps.extend(written.trace.into_iter().map(|entry| match entry {
                CLOSE => Step::Colouring,
                vertex => Step::Branch(vertex),
            }));
        }
        steps.push(Step::Colouring);
    }
}

impl Lane {
    fn is_finished(&self, root: &Root) -> bool {
        self.current.is_none() && self.next_branch >= root.branches.len()
    }

    fn steps(&self) -> usize {
        let current = self.current.as_ref();
        self.finished_steps + current.map_or(0, |(written, _)| written.trace.len())
    }

    /// Spends the allowance, and returns the best clique found above `floor`.
    fn run(
        &mut self,
        graph: &Graph,
        root: &Root,
        mut floor: usize,
        writing: bool,
    ) -> Option<Vec<usize>> {
        let mut best = None;
        while self.allowance > 0 && !self.is_finished(root) {
            let Some((written, search)) = &mut self.current else {
                self.begin_branch(graph, root, floor, writing);
                continue;
            };
            let mut tally = Tally {
                floor: floor - 1,
                found: None,
                allowance: self.allowance,
                trace: writing.then_some(&mut written.trace),
            };
            let over = search.run(&mut tally);
            (self.allowance, floor) = (tally.allowance, tally.floor + 1);
            if let Some(clique) = tally.found {
                let members = clique.into_iter().map(|v| written.order[v]);
                let members = members.chain([root.branches[written.branch]]);
                best = Some(members.map(|v| v as usize).collect());
            }
            if let Some((written, _)) = self.current.take_if(|_| over) {
                self.finish(written, writing);
            }
        }
        best
    }

    fn begin_branch(&mut self, graph: &Graph, root: &Root, floor: usize, writing: bool) {
        let branch = self.next_branch;
        self.next_branch += root.lanes;
        let neighbours = graph.neighbors(root.branches[branch] as usize);
        let remaining = neighbours.filter(|&u| root.turn[u] as usize > branch);
        let candidates: Vec<_> = remaining.map(|u| u as u32).collect();
        let mut written = Written {
            branch,
            ..Written::default()
        };

        let (size, mut colours) = (candidates.len() as i64, 0);
        colour_classes(graph, &candidates, |_| colours += 1);
        self.allowance -= match graph.as_bits() {
            Some(adjacency) => 200 + size * (8 + adjacency.words_per_row() as i64 / 4),
            None => 500 + size * (100 + 3 * (graph.edge_count() / graph.order()) as i64),
        };
        if colours < floor {
            return self.finish(written, writing);
        }
        written.order = match graph.as_bits() {
            Some(_) => smallest_last(graph, &candidates),
            // Ordering them in place would take time in proportion to the whole graph.
            None => {
                let apart = subgraph(graph, &candidates);
                let order = smallest_last(&apart, &every_vertex(&apart));
                order.into_iter().map(|i| candidates[i as usize]).collect()
            }
        };
        let places: Vec<_> = written.order.iter().map(|&v| v as usize).collect();
        let search = kernel::start(&graph.induced(&places));
        self.allowance -= opening_work(candidates.len());
        self.current = Some((written, search));
    }

    fn finish(&mut self, written: Written, writing: bool) {
        if writing {
            // A listed vertex takes about a quarter of the room of a step.
            self.finished_steps += 2 + written.order.len() / 4 + written.trace.len();
            self.finished.push(written);
        }
    }
}

/// The work of ordering a branch's candidates and copying their rows.
fn opening_work(candidates: usize) -> i64 {
    (3000 + candidates * (100 + candidates / 2)) as i64
}
