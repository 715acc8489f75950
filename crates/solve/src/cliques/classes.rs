//! The bound of a node of the clique tree: colour classes, and conflicts with them.
//!
//! `docs/certificates/graphs.md` fixes every choice here, since the checker must be able to repeat them.

use planted_certify::Step;
use planted_certify::check::MAX_BRANCHINGS;
use planted_model::Graph;
use planted_model::bits::{self, both, count, is_empty, last, remove, without};

/// A graph on sets of `W` words, and the classes of the node that was last coloured.
pub(super) struct Classes<const W: usize, const WEIGHTED: bool> {
    /// Each vertex with its neighbours.
    pub rows: Vec<[u64; W]>,
    pub weights: Vec<i64>,
    classes: Vec<[u64; W]>,
    /// With weights: what each class pays of each member's, and what is left of each vertex's.
    shares: Vec<i64>,
    unpaid: Vec<i64>,
    /// The classes that the conflict being sought has forced, each with the vertices ruled out.
    forced: Vec<(usize, [u64; W])>,
}

impl<const W: usize, const WEIGHTED: bool> Classes<W, WEIGHTED> {
    pub(super) fn new(graph: &Graph) -> Self {
        let vertices = &Vec::from_iter(0..graph.order());
        let (mut adjacency, order) = (graph.induced(vertices), vertices.len());
        (0..order).for_each(|v| adjacency.set(v, v));
        Self {
            rows: (0..order)
                .map(|v| bits::widened(adjacency.row(v)))
                .collect(),
            weights: vertices.iter().map(|&v| graph.weight(v) as i64).collect(),
            classes: Vec::new(),
            shares: Vec::new(),
            unpaid: vec![0; if WEIGHTED { order } else { 0 }],
            forced: Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn is_heavier_clique(&self, set: &[u64; W], floor: i64) -> bool {
        bits::ones(set).all(|v| is_empty(&without(*set, &self.rows[v])))
            && bits::ones(set).map(|v| self.weights[v]).sum::<i64>() > floor
    }

    /// Fills classes whose shares sum to at most `room`. Returns the vertices not paid in full.
    #[inline(always)]
    pub(super) fn colour(&mut self, mut rest: [u64; W], mut room: i64) -> [u64; W] {
        self.classes.clear();
        if WEIGHTED {
            self.shares.clear();
            bits::ones(&rest).for_each(|v| self.unpaid[v] = self.weights[v]);
        }
        while room > 0 && !is_empty(&rest) {
            let (class, mut share) = (self.independent_set(rest), 1);
            if WEIGHTED {
                share = bits::ones(&class).fold(room, |least, v| least.min(self.unpaid[v]));
                for v in bits::ones(&class) {
                    self.unpaid[v] -= share;
                    rest[v / 64] ^= u64::from(self.unpaid[v] == 0) << (v % 64);
                }
                self.shares.push(share);
            } else {
                rest = without(rest, &class);
            }
            room -= share;
            self.classes.push(class);
        }
        rest
    }

    /// Adds steps that bound by `room` what a node's branches left over. Without weights, that has
    /// the node's own classes and conflicts. With them, a branch may have been in some classes, so
    /// the checker colours the rest otherwise, and may have to branch again.
    pub(super) fn settle(&mut self, mut rest: [u64; W], room: i64, steps: &mut Vec<Step>) {
        loop {
            let mut budget = MAX_BRANCHINGS;
            if !WEIGHTED || self.search(rest, room, &mut budget).is_some() {
                return steps.push(match MAX_BRANCHINGS - budget {
                    0 => Step::Conflicts(room as u64),
                    branchings => Step::Search(room as u64, branchings),
                });
            }
            let v = last(&rest).expect("a search that branches has candidates");
            remove(&mut rest, v);
            steps.push(Step::Branch(v as u32));
            self.settle(both(rest, &self.rows[v]), room - self.weights[v], steps);
        }
    }

    /// Repeats the checker's search where no clique beats `room`. `None` if the budget runs out.
    fn search(&mut self, mut candidates: [u64; W], room: i64, budget: &mut u32) -> Option<()> {
        let mut branches = self.colour(candidates, room);
        self.spare_branches(&mut branches, &mut 0);
        while let Some(v) = last(&branches) {
            *budget = budget.checked_sub(1)?;
            remove(&mut branches, v);
            remove(&mut candidates, v);
            self.search(
                both(candidates, &self.rows[v]),
                room - self.weights[v],
                budget,
            )?;
        }
        Some(())
    }

    /// [`Self::colour`] for a `Colouring` step, in which each class costs its heaviest vertex.
    pub(super) fn colour_whole(&self, mut rest: [u64; W], mut room: i64) -> [u64; W] {
        loop {
            let class = self.independent_set(rest);
            match bits::ones(&class).map(|v| self.weights[v]).max() {
                Some(cost) if cost <= room => (rest, room) = (without(rest, &class), room - cost),
                _ => return rest,
            }
        }
    }

    /// Takes each of `fitting` in turn unless a neighbour was taken.
    #[inline(always)]
    fn independent_set(&self, mut fitting: [u64; W]) -> [u64; W] {
        let mut class = [0; W];
        for word in 0..W {
            let mut rest = fitting[word];
            while rest != 0 {
                let row = &self.rows[word * 64 + rest.trailing_zeros() as usize];
                class[word] |= rest & rest.wrapping_neg();
                rest &= !row[word];
                fitting = without(fitting, row);
            }
        }
        class
    }

    /// Drops the branches that cannot add to the bound. If no clique has `v` and a vertex from
    /// each of some classes, then `v` and those classes count for no more than the classes alone.
    /// Their shares are then used up, so that such savings add.
    #[inline(always)]
    pub(super) fn spare_branches(&mut self, branches: &mut [u64; W], allowance: &mut i64) {
        for v in bits::ones(&{ *branches }) {
            loop {
                *allowance -= (self.classes.len() * (3 + W)) as i64;
                if !self.conflicts(v) {
                    return;
                }
                if self.use_up_forced(v) {
                    break;
                }
            }
            remove(branches, v);
        }
    }

    /// Pays for `v` with the classes of a conflict, and returns whether it is paid in full.
    #[inline(always)]
    fn use_up_forced(&mut self, v: usize) -> bool {
        let mut share = 1;
        if WEIGHTED {
            let shares = self.forced.iter().map(|forced| self.shares[forced.0]);
            share = shares.fold(self.unpaid[v], i64::min);
            self.unpaid[v] -= share;
        }
        let mut first = usize::MAX;
        for &(class, _) in &self.forced {
            if WEIGHTED {
                self.shares[class] -= share;
            }
            if !WEIGHTED || self.shares[class] == 0 {
                (self.classes[class], first) = ([0; W], first.min(class));
            }
        }
        let mut kept = first;
        for class in first..self.classes.len() {
            self.classes[kept] = self.classes[class];
            if WEIGHTED {
                self.shares[kept] = self.shares[class];
            }
            kept += usize::from(!is_empty(&self.classes[class]));
        }
        self.classes.truncate(kept);
        !WEIGHTED || self.unpaid[v] == 0
    }

    /// Assumes `v`, then every vertex that is the last choice in its class, until a class runs out.
    /// Only the classes that led to that stay forced.
    #[inline(always)]
    fn conflicts(&mut self, v: usize) -> bool {
        self.forced.clear();
        let (mut possible, mut end) = (self.rows[v], 0);
        // A pass may end where the one before last ruled something out.
        while end < self.classes.len() {
            let (mut class, before) = (self.classes.len(), self.forced.len());
            let mut stop = end;
            while class > stop {
                class -= 1;
                let choices = both(possible, &self.classes[class]);
                if count(&choices) > 1 {
                    continue;
                }
                let Some(choice) = last(&choices) else {
                    self.keep_reasons(class);
                    return true;
                };
                let ruled_out = without(possible, &self.rows[choice]);
                if !is_empty(&ruled_out) {
                    self.forced.push((class, ruled_out));
                    (possible, stop, end) = (without(possible, &ruled_out), 0, class + 1);
                }
            }
            if self.forced.len() == before {
                break;
            }
        }
        false
    }

    #[inline(always)]
    fn keep_reasons(&mut self, empty: usize) {
        let mut needed = self.classes[empty];
        for place in (0..self.forced.len()).rev() {
            let (class, ruled_out) = self.forced[place];
            match is_empty(&both(ruled_out, &needed)) {
                true => _ = self.forced.swap_remove(place),
                false => bits::unite(&mut needed, &self.classes[class]),
            }
        }
        self.forced.push((empty, needed));
    }
}
