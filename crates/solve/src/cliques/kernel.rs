//! Branch and bound in one dense graph, on sets of a width fixed at compile time.
//!
//! A node that may gain the weight `room` without beating the best clique fills colour classes of
//! that weight greedily, spares the vertices that conflict with them, and branches on the rest.
//! A node with many branches gets a search of its own, in a fresh order and on narrower sets.

use planted_certify::Step;
use planted_certify::check::MAX_SEARCH_ORDER;
use planted_model::Graph;
use planted_model::bits::{self, accelerated, both, count, last, remove};

use super::classes::Classes;
use super::trace::{Closing, Trace};
use crate::engine::graphs::order::{Arrangement, smallest_last};
use crate::engine::graphs::searcher::Goal;
use crate::engine::proof::Transcript;

/// The most vertices that a search can have.
pub(super) const MAX_ORDER: usize = 64 * 512;

/// From this many branches on, a node's tree is large enough to pay for a fresh order.
const REORDERED_FROM: usize = 16;

/// What a search reads and adds to while it runs.
pub(crate) struct Tally {
    pub goal: Goal,
    /// Only heavier cliques are sought. Below 0, even the empty clique is one.
    pub floor: i64,
    /// In the order of their finding, so that for the heaviest only the last counts.
    pub found: Vec<Vec<usize>>,
    /// The work still allowed.
    pub allowance: i64,
}

/// A search that can pause.
pub(crate) trait Resumable: Send {
    /// Goes on until the allowance is spent. Returns whether the search is over.
    fn run(&mut self, tally: &mut Tally, transcript: &mut Transcript) -> bool;
}

/// The search below a clique, among its candidates in an order of their own.
pub(super) struct Subsearch {
    clique: Vec<usize>,
    weight: i64,
    /// The outer vertex for each of the kernel's.
    order: Vec<u32>,
    kernel: Box<dyn Resumable>,
}

impl Subsearch {
    /// Its proof must follow the step that gives this `order`. Also returns the work of setting it up.
    pub(super) fn new(
        graph: &Graph,
        clique: Vec<usize>,
        order: Vec<u32>,
        arrangement: Arrangement,
    ) -> (Self, i64) {
        let (kernel, work) = (
            start(graph.subgraph(&order), arrangement),
            opening_work(order.len()),
        );
        let weight = graph.weight_of(clique.iter().copied()) as i64;
        (
            Self {
                clique,
                weight,
                order,
                kernel,
            },
            work,
        )
    }

    /// As [`Resumable::run`], with the `outer` tally's floor and cliques in the outer graph's terms.
    pub(super) fn run(&mut self, outer: &mut Tally, transcript: &mut Transcript) -> bool {
        let mut tally = Tally {
            floor: outer.floor - self.weight,
            found: Vec::new(),
            ..*outer
        };
        let over = self.kernel.run(&mut tally, transcript);
        (outer.allowance, outer.floor) = (tally.allowance, tally.floor + self.weight);
        let whole = |clique: Vec<usize>| {
            clique
                .into_iter()
                .map(|v| self.order[v] as usize)
                .chain(self.clique.iter().copied())
                .collect()
        };
        outer.found.extend(tally.found.into_iter().map(whole));
        over
    }
}

/// The work of ordering some candidates and copying their rows.
pub(super) fn opening_work(candidates: usize) -> i64 {
    (3000 + candidates * (100 + candidates / 2)) as i64
}

/// Sets up the search of a graph of at most [`MAX_ORDER`] vertices, whose order is that `arrangement`.
pub(crate) fn start(graph: Graph, arrangement: Arrangement) -> Box<dyn Resumable> {
    fn at<const W: usize>(graph: Graph, arrangement: Arrangement) -> Box<dyn Resumable> {
        match graph.weights() {
            Some(_) => Box::new(Kernel::<W, true>::new(graph, arrangement)),
            None => Box::new(Kernel::<W, false>::new(graph, arrangement)),
        }
    }
    let start = match graph.order().div_ceil(64) {
        0..=1 => at::<1>,
        2 => at::<2>,
        3 => at::<3>,
        4 => at::<4>,
        5..=8 => at::<8>,
        9..=16 => at::<16>,
        17..=32 => at::<32>,
        33..=128 => at::<128>,
        _ => at::<{ MAX_ORDER / 64 }>,
    };
    start(graph, arrangement)
}

struct Node<const W: usize> {
    candidates: [u64; W],
    /// The candidates still to branch on.
    branches: [u64; W],
    /// The weight of the clique so far.
    weight: i64,
}

struct Kernel<const W: usize, const WEIGHTED: bool> {
    bound: Classes<W, WEIGHTED>,
    /// The candidates of the root, until it is opened.
    root: Option<[u64; W]>,
    path: Vec<Node<W>>,
    clique: Vec<usize>,
    /// The floor that the last node was searched under.
    floor: i64,
    /// The graph, if it is small enough to keep, and the search that has taken over the last node.
    graph: Option<(Graph, Arrangement)>,
    inner: Option<Subsearch>,
    /// `None` if the proof is not kept.
    trace: Option<Trace>,
}

impl<const W: usize, const WEIGHTED: bool> Resumable for Kernel<W, WEIGHTED> {
    fn run(&mut self, tally: &mut Tally, transcript: &mut Transcript) -> bool {
        self.trace.take_if(|_| !transcript.is_kept());
        let mut over = false;
        while !over && tally.allowance > 0 {
            if let Some(inner) = &mut self.inner {
                if inner.run(tally, transcript) {
                    self.inner = None;
                    self.clique.pop();
                }
                continue;
            }
            self.raise_floor(tally.floor);
            over = accelerated(
                #[inline(always)]
                || {
                    while tally.allowance > 0 && self.inner.is_none() {
                        let Some((candidates, weight)) = self.next_node() else {
                            return true;
                        };
                        self.open(candidates, weight, tally);
                    }
                    false
                },
            );
            self.trace
                .iter_mut()
                .for_each(|trace| trace.hand_over(transcript));
        }
        over
    }
}

impl<const W: usize, const WEIGHTED: bool> Kernel<W, WEIGHTED> {
    fn new(graph: Graph, arrangement: Arrangement) -> Self {
        let order = graph.order();
        Self {
            bound: Classes::new(&graph),
            graph: (order <= MAX_SEARCH_ORDER).then_some((graph, arrangement)),
            inner: None,
            root: Some(bits::widened(&bits::set_of(order, 0..order))),
            path: Vec::new(),
            clique: Vec::new(),
            floor: 0,
            trace: Some(Trace::default()),
        }
    }

    /// Gives a node to a search of its own, if that has a better order or narrower sets. Returns whether it did.
    #[inline(never)]
    fn hand_down(&mut self, candidates: &[u64; W], tally: &mut Tally) -> bool {
        let members = Vec::from_iter(bits::ones(candidates).map(|v| v as u32));
        let Some((graph, arrangement)) = &self.graph else {
            return false;
        };
        let order = match arrangement {
            Arrangement::SmallestLast => smallest_last(graph, &members),

            Arrangement::Partition if members.len() <= 32 * W => members,
            Arrangement::Partition => return false,
        };
        self.trace
            .iter_mut()
            .for_each(|trace| trace.leave_to(Step::Order(order.as_slice().into())));
        let (inner, work) = Subsearch::new(graph, self.clique.clone(), order, *arrangement);
        (self.inner, tally.allowance) = (Some(inner), tally.allowance - work);
        true
    }

    fn raise_floor(&mut self, floor: i64) {
        if std::mem::replace(&mut self.floor, floor) != floor {
            self.trace.iter_mut().for_each(Trace::spell_out);
        }
    }

    /// Backtracks to a node with a branch left, takes that branch and returns its candidates and
    /// the weight of its clique.
    #[inline(always)]
    fn next_node(&mut self) -> Option<([u64; W], i64)> {
        if self.path.is_empty() {
            return Some((self.root.take()?, 0));
        }
        loop {
            let node = self.path.last_mut()?;
            if let Some(v) = last(&node.branches) {
                remove(&mut node.branches, v);
                remove(&mut node.candidates, v);
                self.clique.push(v);
                if let Some(trace) = &mut self.trace {
                    trace.branch(v);
                }
                let weight = node.weight + if WEIGHTED { self.bound.weights[v] } else { 1 };
                return Some((both(node.candidates, &self.bound.rows[v]), weight));
            }
            if let Some(trace) = &mut self.trace {
                trace.close(|room, steps| self.bound.settle(node.candidates, room as i64, steps));
            }
            self.path.pop();
            self.clique.pop();
        }
    }

    #[inline(always)]
    fn open(&mut self, candidates: [u64; W], weight: i64, tally: &mut Tally) {
        let size = count(&candidates);
        let each = if WEIGHTED { 25 + 2 * W } else { 5 + W / 2 };
        tally.allowance -= (40 + size * each) as i64;
        if tally.goal == Goal::Heaviest && size == 0 && weight > tally.floor {
            tally.floor = weight;
            tally.found.push(self.clique.clone());
            self.raise_floor(tally.floor);
        }
        let room = (tally.floor - weight).max(0);
        let (mut branches, mut closing) = ([0; W], Closing::Listed);
        if tally.goal == Goal::Every
            && self
                .bound
                .is_heavier_clique(&candidates, tally.floor - weight)
        {
            let members = self.clique.iter().copied().chain(bits::ones(&candidates));
            tally.found.push(members.collect());
        } else if size <= MAX_SEARCH_ORDER {
            branches = self.bound.colour(candidates, room);
            self.bound
                .spare_branches(&mut branches, &mut tally.allowance);
            closing = Closing::Search(room as u64);
            if count(&branches) >= REORDERED_FROM
                && !self.path.is_empty()
                && self.hand_down(&candidates, tally)
            {
                return;
            }
        } else {
            (branches, closing) = (
                self.bound.colour_whole(candidates, room),
                Closing::Colouring,
            );
        }
        if weight > tally.floor && tally.goal == Goal::Every {
            // The branches will find a clique around this one.
            closing = Closing::Listed;
        }
        if let Some(trace) = &mut self.trace {
            trace.open(closing);
        }
        self.path.push(Node {
            candidates,
            branches,
            weight,
        });
    }
}
