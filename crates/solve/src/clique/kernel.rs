//! Branch and bound in one dense graph, on sets of a width fixed at compile time.
//!
//! A node that may hold `room` more vertices without beating the best clique fills that many
//! colour classes greedily, and branches on the vertices left over. What remains after those
//! branches is the classes themselves, which is the checker's `Colouring` step.

use planted_model::{BitMatrix, bits};

use crate::bitset::{accelerated, common, insert, remove};

/// The most vertices that a search can have.
pub(crate) const MAX_ORDER: usize = 64 * 512;

/// In a trace, the end of a node. Every other entry is a vertex that was branched on.
pub(crate) const CLOSE: u32 = u32::MAX;

/// What a search reads and adds to while it runs.
pub(crate) struct Tally<'a> {
    /// Only larger cliques are sought.
    pub floor: usize,
    pub found: Option<Vec<usize>>,
    /// The work still allowed.
    pub allowance: i64,
    /// The tree in preorder. Without it the search also prunes by bounds that have no step.
    pub trace: Option<&'a mut Vec<u32>>,
}

/// A search that can pause.
pub(crate) trait Search: Send {
    /// Goes on until the allowance is spent. Returns whether the search is over.
    fn run(&mut self, tally: &mut Tally) -> bool;
}

/// Sets up the search of a graph of at most [`MAX_ORDER`] vertices, in smallest-last order.
pub(crate) fn start(adjacency: &BitMatrix) -> Box<dyn Search> {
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
}

impl<const W: usize> Search for Kernel<W> {
    fn run(&mut self, tally: &mut Tally) -> bool {
        accelerated(
            #[inline(always)]
            || {
                while tally.allowance > 0 {
                    let Some(candidates) = self.next_node(tally) else {
                        return true;
                    };
                    self.open(candidates, tally);
                }
                false
            },
        )
    }
}

impl<const W: usize> Kernel<W> {
    fn new(adjacency: &BitMatrix) -> Self {
        let mut root = [0; W];
        let padded = |v| {
            insert(&mut root, v);
            let mut row = [0; W];
            row[..adjacency.words_per_row()].copy_from_slice(adjacency.row(v));
            row
        };
        Self {
            rows: (0..adjacency.rows()).map(padded).collect(),
            root: Some(root),
            path: Vec::new(),
            clique: Vec::new(),
            classes: Vec::new(),
        }
    }

    /// Backtracks to a node with a branch left, takes that branch and returns its candidates.
    #[inline(always)]
    fn next_node(&mut self, tally: &mut Tally) -> Option<[u64; W]> {
        if self.path.is_empty() {
            return self.root.take();
        }
        loop {
            let node = self.path.last_mut()?;
            let branch = last(&node.branches);
            if let Some(trace) = &mut tally.trace {
                trace.push(branch.map_or(CLOSE, |v| v as u32));
            }
            if let Some(v) = branch {
                remove(&mut node.branches, v);
                remove(&mut node.candidates, v);
                self.clique.push(v);
                return Some(both(&node.candidates, &self.rows[v]));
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
            tally.floor = self.clique.len();
            tally.found = Some(self.clique.clone());
        }
        let room = tally.floor.saturating_sub(self.clique.len());
        let mut branches = candidates;
        self.classes.clear();
        while self.classes.len() < room && !is_empty(&branches) {
            let class = self.independent_set(branches);
            branches = without(&branches, &class);
            self.classes.push(class);
        }
        if tally.trace.is_none() {
            self.spare_branches(&mut branches, tally);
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
                fitting = without(&fitting, row);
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
            if !self.conflict(v) {
                return;
            }
            remove(branches, v);
        }
    }

    /// Assumes `v`, then every vertex that is the last choice in its class. If a class runs
    /// out, removes it and the forced classes.
    #[inline(always)]
    fn conflict(&mut self, v: usize) -> bool {
        let mut possible = self.rows[v];
        let mut unforced = self.classes.len();
        loop {
            let before = unforced;
            for i in (0..unforced).rev() {
                let choices = both(&self.classes[i], &possible);
                if count(&choices) > 1 {
                    continue;
                }
                unforced -= 1;
                self.classes.swap(i, unforced);
                let Some(forced) = last(&choices) else {
                    self.classes.truncate(unforced);
                    return true;
                };
                possible = both(&possible, &self.rows[forced]);
            }
            if unforced == before {
                return false;
            }
        }
    }
}

#[inline(always)]
fn both<const W: usize>(a: &[u64; W], b: &[u64; W]) -> [u64; W] {
    let mut result = *a;
    for word in 0..W {
        result[word] &= b[word];
    }
    result
}

#[inline(always)]
fn without<const W: usize>(a: &[u64; W], b: &[u64; W]) -> [u64; W] {
    let mut result = *a;
    for word in 0..W {
        result[word] &= !b[word];
    }
    result
}

#[inline(always)]
fn count<const W: usize>(set: &[u64; W]) -> usize {
    common(set, set)
}

#[inline(always)]
fn is_empty<const W: usize>(set: &[u64; W]) -> bool {
    set.iter().fold(0, |any, word| any | word) == 0
}

#[inline(always)]
fn last<const W: usize>(set: &[u64; W]) -> Option<usize> {
    let word = set.iter().rposition(|&word| word != 0)?;
    Some(word * 64 + set[word].ilog2() as usize)
}
