//! The search tree of a whole bipartite graph, with the branches of its roots side by side.
//!
//! A biclique above the floor has more than the floor's square root on some side. So there is a
//! root for each side, which branches on the other: a vertex there needs many neighbours, and few
//! vertices share them.

use std::sync::{Mutex, PoisonError};

use planted_certify::Step;
use planted_model::Groups;
use rayon::prelude::*;

use super::frame::Scratch;
use super::node::Node;
use super::subtree::{Subtree, Tally, TooDeep};
use crate::engine::graphs::searcher::{Goal, Lister};
use crate::engine::lanes::{Lane, Lanes};
use crate::engine::proof::{Record, after};

const LANES: usize = 16;
/// The most work of a lane in one round.
const QUANTUM: u64 = 500_000;

/// A reduced subproblem. Its jobs are its branches, and last what they leave.
struct Root<'a> {
    node: Option<Node<'a>>,
    side: usize,
    branches: Vec<u32>,
    /// The floor that it was reduced for.
    floor: usize,
}

struct Worker<'a> {
    /// The root and the place of the next job.
    next: (usize, usize),
    /// The root's node without the branches before the given place.
    parent: Option<(Node<'a>, usize)>,
    subtree: Subtree<'a>,
}

pub(crate) struct Tree<'a> {
    opening: Vec<Step>,
    roots: Vec<Root<'a>>,
    lanes: Lanes<Worker<'a>>,
    scratches: Mutex<Vec<Scratch>>,
    goal: Goal,
    floor: usize,
    /// The work of reducing the roots, until the first round owns up to it.
    opening_work: u64,
    is_abandoned: bool,
}

impl<'a> Tree<'a> {
    /// The search of the `whole` problem for bicliques of more than `floor` edges.
    pub(crate) fn new(whole: &Node<'a>, floor: usize, goal: Goal, keep_proof: bool) -> Self {
        let long = floor.isqrt() + 1;
        let (opening, sides) = match whole.minimum().iter().position(|&least| least >= long) {
            Some(side) => (Vec::new(), vec![side]),
            None => (vec![Step::Sides(long as u32, long as u32)], vec![0, 1]),
        };
        let reduced = |side: usize| {
            let (mut node, mut scratch) = (whole.with_at_least(side, long), Scratch::default());
            let degrees = node.reduce(floor, &mut scratch);
            let root = Root {
                branches: Vec::from_iter(
                    degrees
                        .iter()
                        .flat_map(|degrees| node.by_degree(1 - side, degrees)),
                ),
                node: degrees.map(|_| node),
                side: 1 - side,
                floor,
            };
            (root, scratch.work)
        };
        let (roots, work): (Vec<_>, Vec<u64>) = sides.into_par_iter().map(reduced).unzip();
        let worker = |first: usize| Worker {
            next: settled(&roots, (0, first)),
            parent: None,
            subtree: Subtree::default(),
        };
        let workers = (0..LANES).map(|first| (worker(first), 0));
        Self {
            opening,
            lanes: Lanes::new(workers, QUANTUM, keep_proof),
            roots,
            scratches: Mutex::default(),
            goal,
            floor,
            opening_work: work.iter().sum(),
            is_abandoned: false,
        }
    }

    pub(super) fn floor(&self) -> usize {
        self.floor
    }

    /// Takes note of a biclique found elsewhere.
    pub(super) fn raise_floor(&mut self, floor: usize) {
        self.floor = self.floor.max(floor);
    }

    pub(super) fn has_branches(&self) -> bool {
        self.roots.iter().any(|root| !root.branches.is_empty())
    }
}

impl<'a> Lister for Tree<'a> {
    /// If the goal is the heaviest, each biclique that is met raises the floor.
    fn round(&mut self) -> Option<(u64, Vec<Groups>)> {
        if self.is_abandoned {
            return None;
        }
        let scratches = || {
            self.scratches
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let run = |worker: &mut Worker<'a>, lane: &mut Lane| {
            let mut scratch = scratches().pop().unwrap_or_default();
            let mut tally = Tally {
                goal: self.goal,
                floor: self.floor,
                found: Vec::new(),
            };
            let outcome = worker.run(lane, &self.roots, &mut tally, &mut scratch);
            scratches().push(scratch);
            outcome.ok().map(|work| (work, tally))
        };
        let outcomes = self.lanes.round(|it| it.is_finished(&self.roots), run);
        let Some(outcomes) = Option::<Vec<_>>::from_iter(outcomes) else {
            self.is_abandoned = true;
            return None;
        };
        let (mut work, mut found) = (std::mem::take(&mut self.opening_work), Vec::new());
        for (done, tally) in outcomes {
            let widened = |side: Vec<u32>| Vec::from_iter(side.into_iter().map(|v| v as usize));
            found.extend(
                tally
                    .found
                    .into_iter()
                    .map(|sides| Vec::from(sides.map(widened))),
            );
            (work, self.floor) = (work + done, self.floor.max(tally.floor));
        }
        Some((work, found))
    }

    fn is_finished(&self) -> bool {
        !self.is_abandoned && self.lanes.workers().all(|it| it.is_finished(&self.roots))
    }

    fn into_proof(self) -> Record {
        after(self.opening, self.lanes.into_proof())
    }

    fn order(&self) -> usize {
        let nodes = self.roots.iter().filter_map(|root| root.node.as_ref());
        nodes.map(Node::order).max().unwrap_or(0)
    }
}

/// The job at a place that may lie beyond its root's.
fn settled(roots: &[Root], (mut root, mut place): (usize, usize)) -> (usize, usize) {
    while let Some(jobs) = roots
        .get(root)
        .map(|root| root.branches.len() + 1)
        .filter(|&jobs| place >= jobs)
    {
        (root, place) = (root + 1, place - jobs);
    }
    (root, place)
}

impl<'a> Worker<'a> {
    fn is_finished(&self, roots: &[Root]) -> bool {
        self.subtree.is_finished() && self.next.0 >= roots.len()
    }

    /// Spends the allowance, and returns the work.
    fn run(
        &mut self,
        lane: &mut Lane,
        roots: &[Root<'a>],
        tally: &mut Tally,
        scratch: &mut Scratch,
    ) -> Result<u64, TooDeep> {
        while (scratch.work as i64) < lane.allowance && !self.is_finished(roots) {
            let is_between_jobs = self.subtree.is_finished();
            if is_between_jobs {
                lane.begin_job();
            }
            let emit = &mut |step| lane.transcript.push(step);
            scratch.work += 200;
            if !is_between_jobs {
                self.subtree.advance(tally, scratch, emit)?;
                continue;
            }
            let (index, place) = self.next;
            let root = &roots[index];
            if place == 0 {
                emit(Step::Reduce(root.floor as u64));
            }
            if let Some(node) = &root.node {
                let (parent, gone) = self.parent.get_or_insert_with(|| (node.clone(), 0));
                root.branches[*gone..place]
                    .iter()
                    .for_each(|&v| _ = parent.remove(root.side, v));
                *gone = place + 1;
                match root.branches.get(place) {
                    Some(&v) => {
                        self.subtree
                            .branch(parent, root.side, v, tally.floor, scratch, emit)?
                    }
                    None => self.subtree.push(parent.clone()),
                }
            }
            self.next = settled(roots, (index, place + LANES));
            self.parent.take_if(|_| self.next.0 != index);
        }
        lane.allowance -= scratch.work as i64;
        Ok(std::mem::take(&mut scratch.work))
    }
}
