//! The search tree of a whole graph: the root's branches, searched side by side.

use planted_certify::Step;
use planted_model::Graph;

use super::colouring::colour_classes;
use super::kernel::{self, Subsearch, Tally, opening_work};
use crate::engine::graphs::core::every_vertex;
use crate::engine::graphs::order::{Arrangement, smallest_last};
use crate::engine::graphs::searcher::Goal;
use crate::engine::lanes::{Lane, Lanes};
use crate::engine::proof::Record;

const MAX_LANES: usize = 32;
/// Each lane holds a matrix of bits, and all of them together at most this many.
const LANE_BITS: usize = 1 << 31;
/// The most work of a lane in one round.
const QUANTUM: u64 = 1_000_000;

struct Worker {
    next_branch: usize,
    current: Option<Subsearch>,
}

/// What the lanes share.
struct Root {
    branches: Vec<u32>,
    /// For each vertex, its place among `branches`, or the maximum.
    turn: Vec<u32>,
    lanes: usize,
    goal: Goal,
    arrangement: Arrangement,
}

/// A search for cliques that weigh more than `floor`, which is at least 0.
pub(super) struct Tree {
    root: Root,
    lanes: Lanes<Worker>,
    floor: i64,
    spent: u64,
}

impl Tree {
    /// Branches on the vertices that colours of the weight `floor` leave over. `None` if the graph
    /// is too large.
    pub(super) fn new(
        graph: &Graph,
        arrangement: Arrangement,
        floor: u64,
        goal: Goal,
        keep_proof: bool,
    ) -> Option<Self> {
        let (order, dense) = (graph.order(), graph.as_bits().is_some());
        let (mut branches, mut colours) = (Vec::<u32>::new(), 0);
        colour_classes(graph, &every_vertex(graph), |class| {
            colours += heaviest(graph, class);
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
        let worker = |next_branch: usize| {
            // A lane saves up for its first branch, so that a short search stays short.
            let first = branches.get(next_branch).map(|&v| graph.degree(v as usize));
            (
                Worker {
                    next_branch,
                    current: None,
                },
                first.map_or(0, opening_work),
            )
        };
        Some(Self {
            lanes: Lanes::new((0..lanes).map(worker), QUANTUM, keep_proof),
            root: Root {
                branches,
                turn,
                lanes,
                goal,
                arrangement,
            },
            floor: floor as i64,
            spent: 0,
        })
    }

    /// Whether every branch is searched.
    pub(super) fn is_finished(&self) -> bool {
        self.lanes.workers().all(|it| it.is_finished(&self.root))
    }

    pub(super) fn has_branches(&self) -> bool {
        !self.root.branches.is_empty()
    }

    /// The work done so far.
    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    /// The work still to do, if the branches that are left cost what the finished ones did.
    pub(super) fn work_left(&self) -> u64 {
        let done =
            |it: &Worker| it.next_branch / self.root.lanes - usize::from(it.current.is_some());
        let finished: usize = self.lanes.workers().map(done).sum();
        let each = self.spent.checked_div(finished as u64).unwrap_or(u64::MAX);
        each.saturating_mul((self.root.branches.len() - finished) as u64)
    }

    /// Takes note of a clique found elsewhere.
    pub(super) fn raise_floor(&mut self, floor: u64) {
        self.floor = self.floor.max(floor as i64);
    }

    /// Runs one round, and returns the new cliques, or only the heaviest if that is the goal.
    pub(super) fn round(&mut self, graph: &Graph) -> Vec<Vec<usize>> {
        let (root, floor, quantum) = (&self.root, self.floor, self.lanes.quantum);
        let run = |worker: &mut Worker, lane: &mut Lane| worker.run(lane, graph, root, floor);
        let found = self.lanes.round(|worker| worker.is_finished(root), run);
        self.spent += quantum * found.len() as u64;
        let found = found.into_iter().flatten();
        if self.root.goal == Goal::Every {
            return found.collect();
        }
        let weight = |clique: &Vec<usize>| graph.weight_of(clique.iter().copied());
        let best = found.max_by_key(weight);
        self.raise_floor(best.as_ref().map_or(0, weight));
        Vec::from_iter(best)
    }

    pub(super) fn into_proof(self) -> Record {
        Ok(self.lanes.into_proof()?.then(vec![Step::Colouring]))
    }
}

impl Worker {
    fn is_finished(&self, root: &Root) -> bool {
        self.current.is_none() && self.next_branch >= root.branches.len()
    }

    /// Spends the allowance, and returns the cliques found above `floor`.
    fn run(
        &mut self,
        lane: &mut Lane,
        graph: &Graph,
        root: &Root,
        mut floor: i64,
    ) -> Vec<Vec<usize>> {
        let mut found = Vec::new();
        while lane.allowance > 0 && !self.is_finished(root) {
            let Some(branch) = &mut self.current else {
                self.begin_branch(lane, graph, root, floor);
                continue;
            };
            let mut tally = Tally {
                goal: root.goal,
                floor,
                found,
                allowance: lane.allowance,
            };
            let over = branch.run(&mut tally, &mut lane.transcript);
            (lane.allowance, floor, found) = (tally.allowance, tally.floor, tally.found);
            self.current.take_if(|_| over);
        }
        found
    }

    fn begin_branch(&mut self, lane: &mut Lane, graph: &Graph, root: &Root, floor: i64) {
        let (place, vertex) = (self.next_branch, root.branches[self.next_branch]);
        self.next_branch += root.lanes;
        lane.begin_job();
        lane.transcript.push(Step::Branch(vertex));
        let remaining = graph
            .neighbors(vertex as usize)
            .filter(|&u| root.turn[u] as usize > place);
        let candidates: Vec<_> = remaining.map(|u| u as u32).collect();

        let (size, mut colours) = (candidates.len() as i64, graph.weight(vertex as usize));
        colour_classes(graph, &candidates, |class| {
            colours += heaviest(graph, class)
        });
        lane.allowance -= match graph.as_bits() {
            Some(adjacency) => 200 + size * (8 + adjacency.words_per_row() as i64 / 4),
            None => 500 + size * (100 + 3 * (graph.edge_count() / graph.order()) as i64),
        };
        if colours as i64 <= floor {
            return lane.transcript.push(Step::Colouring);
        }
        let order = match graph.as_bits() {
            _ if root.arrangement == Arrangement::Partition => candidates.clone(),
            Some(_) => smallest_last(graph, &candidates),
            // Ordering them in place would take time in proportion to the whole graph.
            None => {
                let apart = graph.subgraph(&candidates);
                let order = smallest_last(&apart, &every_vertex(&apart));
                order.into_iter().map(|i| candidates[i as usize]).collect()
            }
        };
        lane.transcript.push(Step::Order(order.as_slice().into()));
        let (branch, work) = Subsearch::new(graph, vec![vertex as usize], order, root.arrangement);
        (self.current, lane.allowance) = (Some(branch), lane.allowance - work);
    }
}

/// What a colour class can give to a clique.
fn heaviest(graph: &Graph, class: &[u32]) -> u64 {
    match graph.weights() {
        Some(weights) => (class.iter().map(|&v| weights.units()[v as usize]).max()).unwrap_or(0),
        None => 1,
    }
}
