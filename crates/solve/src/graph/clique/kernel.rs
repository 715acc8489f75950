//! Branch and bound in one dense graph, on sets of a width fixed at compile time.
//!
//! A node that may hold `room` more vertices without beating the best clique fills that many
//! colour classes greedily, spares the vertices that conflict with them, and branches on the rest.
//! `docs/certificates.md` fixes these choices, since the checker must be able to repeat them.

use planted_certify::check::MAX_SEARCH_ORDER;
use planted_model::BitMatrix;
use planted_model::bits::{self, accelerated, both, count, is_empty, last, remove, without};

use super::trace::Trace;
use crate::proof::Transcript;

/// The most vertices that a search can have.
pub(super) const MAX_ORDER: usize = 64 * 512;

/// What a search reads and adds to while it runs.
pub(in crate::graph) struct Tally {
    /// Only larger cliques are sought.
    pub floor: usize,
    pub found: Option<Vec<usize>>,
    /// The work still allowed.
    pub allowance: i64,
}

/// A search that can pause.
pub(in crate::graph) trait Resumable: Send {
    /// Goes on until the allowance is spent. Returns whether the search is over.
    fn run(&mut self, tally: &mut Tally, transcript: &mut Transcript) -> bool;
}

/// Sets up the search of a graph of at most [`MAX_ORDER`] vertices, in smallest-last order.
pub(in crate::graph) fn start(adjacency: &BitMatrix) -> Box<dyn Resumable> {
    match adjacency.words_per_row() {
        0..=1 => Box::new(Kernel::<1>::new(adjacency)),
        2 => Box::new(Kernel::<2>::new(adjacency)),
        3 => Box::new(Kernel::<3>::new(adjacency)),
        4 => Box::new(Kernel::<4>::new(adjacency)),
        5..=6 => Box::new(Kernel::<6>::new(adjacency)),
        7..=8 => Box::new(Kernel::<8>::new(adjacency)),
        9..=16 => Box::new(Kernel::<16>::new(adjacency)),
        17..=32 => Box::new(Kernel::<32>::new(adjacency)),
        33..=128 => Box::new(Kernel::<128>::new(adjacency)),
        _ => Box::new(Kernel::<{ MAX_ORDER / 64 }>::new(adjacency)),
    }
}

struct Node<const W: usize> {
    candidates: [u64; W],
    /// The candidates still to branch on.
    branches: [u64; W],
}

struct Kernel<const W: usize> {
    rows: Vec<[u64; W]>,
    /// The candidates of the root, until it is opened.
    root: Option<[u64; W]>,
    path: Vec<Node<W>>,
    clique: Vec<usize>,
    classes: Vec<[u64; W]>,
    /// For each class, whether the conflict that is being sought has forced it.
    forced: Vec<bool>,
    /// The floor that the last node was searched under.
    floor: usize,
    /// `None` if the proof is not kept.
    trace: Option<Trace>,
}

impl<const W: usize> Resumable for Kernel<W> {
    fn run(&mut self, tally: &mut Tally, transcript: &mut Transcript) -> bool {
        self.trace.take_if(|_| !transcript.is_kept());
        self.raise_floor(tally.floor);
        let over = accelerated(
            #[inline(always)]
            || {
                while tally.allowance > 0 {
                    let Some(candidates) = self.next_node() else {
                        return true;
                    };
                    self.open(candidates, tally);
                }
                false
            },
        );
        self.trace
            .iter_mut()
            .for_each(|trace| trace.hand_over(transcript));
        over
    }
}

impl<const W: usize> Kernel<W> {
    fn new(adjacency: &BitMatrix) -> Self {
        let order = adjacency.rows();
        Self {
            rows: (0..order)
                .map(|v| bits::widened(adjacency.row(v)))
                .collect(),
            root: Some(bits::widened(&bits::set_of(order, 0..order))),
            path: Vec::new(),
            clique: Vec::new(),
            classes: Vec::new(),
            forced: vec![false; order],
            floor: 0,
            trace: Some(Trace::default()),
        }
    }

    fn raise_floor(&mut self, floor: usize) {
        if std::mem::replace(&mut self.floor, floor) != floor {
            self.trace.iter_mut().for_each(Trace::spell_out);
        }
    }

    /// Backtracks to a node with a branch left, takes that branch and returns its candidates.
    #[inline(always)]
    fn next_node(&mut self) -> Option<[u64; W]> {
        if self.path.is_empty() {
            return self.root.take();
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
                return Some(both(node.candidates, &self.rows[v]));
            }
            if let Some(trace) = &mut self.trace {
                trace.close();
            }
            self.path.pop();
            self.clique.pop();
        }
    }

    #[inline(always)]
    fn open(&mut self, candidates: [u64; W], tally: &mut Tally) {
        let size = count(&candidates);
        tally.allowance -= (40 + size * (5 + W / 2)) as i64;
        if size == 0 && self.clique.len() > tally.floor {
            (tally.floor, tally.found) = (self.clique.len(), Some(self.clique.clone()));
            self.raise_floor(tally.floor);
        }
        let room = tally.floor.saturating_sub(self.clique.len());
        let mut branches = candidates;
        self.classes.clear();
        while self.classes.len() < room && !is_empty(&branches) {
            let class = self.independent_set(branches);
            branches = without(branches, &class);
            self.classes.push(class);
        }
        let searchable = size <= MAX_SEARCH_ORDER;
        if searchable {
            self.spare_branches(&mut branches, tally);
        }
        if let Some(trace) = &mut self.trace {
            trace.open(searchable.then_some(room as u32));
        }
        self.path.push(Node {
            candidates,
            branches,
        });
    }

    /// Takes each of `fitting` in turn unless a neighbour was taken.
    #[inline(always)]
    fn independent_set(&self, mut fitting: [u64; W]) -> [u64; W] {
        for word in 0..W {
            let mut rest = fitting[word];
            while rest != 0 {
                let row = &self.rows[word * 64 + rest.trailing_zeros() as usize];
                rest &= (rest - 1) & !row[word];
                fitting = without(fitting, row);
            }
        }
        fitting
    }

    /// Drops the branches that cannot add to the bound. If no clique has `v` and a vertex from
    /// each of some classes, then `v` and those classes count for no more than the classes alone.
    /// The classes are then used up, so that such savings add.
    #[inline(always)]
    fn spare_branches(&mut self, branches: &mut [u64; W], tally: &mut Tally) {
        for v in bits::ones(&{ *branches }) {
            tally.allowance -= (self.classes.len() * (3 + W)) as i64;
            if !self.conflicts(v) {
                return;
            }
            let mut kept = 0;
            for class in 0..self.classes.len() {
                self.classes[kept] = self.classes[class];
                kept += usize::from(!self.forced[class]);
            }
            self.classes.truncate(kept);
            remove(branches, v);
        }
    }

    /// Assumes `v`, then every vertex that is the last choice in its class, until a class runs out.
    #[inline(always)]
    fn conflicts(&mut self, v: usize) -> bool {
        let forced = &mut self.forced[..self.classes.len()];
        forced.fill(false);
        let (mut possible, mut gaining) = (self.rows[v], true);
        while std::mem::take(&mut gaining) {
            for (class, forced) in self.classes.iter().zip(&mut *forced).rev() {
                let choices = both(possible, class);
                if (count(&choices) > 1) | *forced {
                    continue;
                }
                (*forced, gaining) = (true, true);
                match last(&choices) {
                    Some(choice) => possible = both(possible, &self.rows[choice]),
                    None => return true,
                }
            }
        }
        false
    }
}
