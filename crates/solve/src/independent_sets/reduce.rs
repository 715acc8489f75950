//! Reductions that shrink a graph and lower its heaviest independent set by a known weight.
//! `docs/certificates/graphs.md` says why each holds.

use std::collections::{BinaryHeap, VecDeque};

use planted_certify::check::Reduction;
use planted_model::{Graph, Weights};
use rustc_hash::FxHashSet;

/// A vertex with more neighbours hardly ever lies within another's, and is dear to test.
const MOST_NEIGHBOURS: usize = 128;

/// How to take an independent set back through a reduction.
enum Undo {
    /// The vertex joins, unless one of these has.
    Take(u32, Box<[u32]>),
    /// `other` joins if `kept` has, and else `middle` does.
    Fold { middle: u32, kept: u32, other: u32 },
}

/// What the reductions leave, and the way back.
pub(super) struct Kernel {
    pub graph: Graph,
    pub reductions: Vec<Reduction>,
    /// The weight that any set of the kernel gains on the way back.
    pub gained: u64,
    names: Vec<usize>,
    undo: Vec<Undo>,
    outer_order: usize,
}

impl Kernel {
    /// Reduces for as long as a rule applies, and `go_on` says so.
    pub(super) fn of(graph: &Graph, go_on: impl Fn() -> bool) -> Self {
        let mut reducer = Reducer::new(graph);
        reducer.exhaust(&go_on);
        reducer.finish()
    }

    /// The outer graph's independent set for one of the kernel's.
    pub(super) fn lifted(&self, set: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut chosen = vec![false; self.outer_order];
        set.into_iter().for_each(|v| chosen[self.names[v]] = true);
        for undo in self.undo.iter().rev() {
            match *undo {
                Undo::Take(v, ref around) => {
                    chosen[v as usize] = !around.iter().any(|&u| chosen[u as usize])
                }
                Undo::Fold { kept, other, .. } if chosen[kept as usize] => {
                    chosen[other as usize] = true
                }
                Undo::Fold { middle, .. } => chosen[middle as usize] = true,
            }
        }
        (0..chosen.len()).filter(|&v| chosen[v]).collect()
    }
}

/// A good independent set: whenever no rule applies, the vertex with the most neighbours for its
/// weight is given up (Chang, Li and Zhang, 2017). It is cut short when `go_on` says so.
pub(super) fn peeled(graph: &Graph, go_on: impl Fn() -> bool) -> Vec<usize> {
    let mut reducer = Reducer::new(graph);
    let burden = |reducer: &Reducer, v: usize| {
        (reducer.neighbours[v].len() as f64 / reducer.weights[v] as f64).to_bits()
    };
    let mut queue = BinaryHeap::from_iter((0..graph.order()).map(|v| (burden(&reducer, v), v)));
    while let Some((filed, v)) = queue.pop() {
        if reducer.weights[v] == 0 {
            continue;
        }
        if burden(&reducer, v) < filed {
            queue.push((burden(&reducer, v), v));
            continue;
        }
        reducer.lower(v as u32, u64::MAX);
        if !reducer.exhaust(&go_on) {
            break;
        }
    }
    reducer.weights.fill(0);
    reducer.finish().lifted([])
}

/// A graph in which a vertex is gone once it weighs 0.
struct Reducer {
    neighbours: Vec<FxHashSet<u32>>,
    weights: Vec<u64>,
    /// The vertices whose surroundings have changed. Those with two neighbours or fewer go first.
    waiting: [VecDeque<u32>; 2],
    is_waiting: Vec<[bool; 2]>,
    reductions: Vec<Reduction>,
    undo: Vec<Undo>,
    gained: u64,
}

impl Reducer {
    fn new(graph: &Graph) -> Self {
        let all = 0..graph.order();
        let neighbours = |v: usize| {
            let mut set = FxHashSet::with_capacity_and_hasher(graph.degree(v), Default::default());
            set.extend(graph.neighbors(v).map(|u| u as u32));
            set
        };
        let mut reducer = Self {
            neighbours: all.clone().map(neighbours).collect(),
            weights: all.clone().map(|v| graph.weight(v)).collect(),
            waiting: Default::default(),
            is_waiting: vec![[false; 2]; graph.order()],
            reductions: Vec::new(),
            undo: Vec::new(),
            gained: 0,
        };
        for v in all {
            match graph.weight(v) {
                0 => reducer.lower(v as u32, 0),
                _ => reducer.wake(v as u32),
            }
        }
        reducer
    }

    fn wake(&mut self, v: u32) {
        let queue = usize::from(self.neighbours[v as usize].len() > 2);
        if !std::mem::replace(&mut self.is_waiting[v as usize][queue], true) {
            self.waiting[queue].push_back(v);
        }
    }

    /// Returns whether it got to the end.
    fn exhaust(&mut self, go_on: &impl Fn() -> bool) -> bool {
        for count in 0_u64.. {
            let next = |queue: usize| Some((queue, self.waiting[queue].pop_front()?));
            let Some((queue, v)) = (0..2).find_map(next) else {
                break;
            };
            self.is_waiting[v as usize][queue] = false;
            self.examine(v);
            if count % 4096 == 0 && !go_on() {
                return false;
            }
        }
        true
    }

    fn examine(&mut self, v: u32) {
        let weight = self.weight(v);
        if weight == 0 || self.degree(v) > MOST_NEIGHBOURS {
            return;
        }
        let mut around = Vec::from_iter(self.neighbours[v as usize].iter().copied());
        around.sort_unstable();
        let joined_to_rest = |&u: &u32| {
            self.degree(u) >= around.len()
                && around
                    .iter()
                    .all(|&x| x == u || self.neighbours[u as usize].contains(&x))
        };
        let total: u64 = around.iter().map(|&u| self.weight(u)).sum();
        if total <= weight || around.iter().all(joined_to_rest) {
            self.take(v, around);
        } else if let Some(&u) = around
            .iter()
            .find(|u| self.weight(**u) <= weight && joined_to_rest(u))
        {
            self.reductions.push(Reduction::Drop(u, v));
            self.lower(u, u64::MAX);
        } else if let [a, b] = around[..]
            && self.weight(a).max(self.weight(b)) <= weight
        {
            let [kept, other] = if self.degree(b) > self.degree(a) {
                [b, a]
            } else {
                [a, b]
            };
            self.fold(v, kept, other);
        }
    }

    fn take(&mut self, v: u32, around: Vec<u32>) {
        let weight = self.weight(v);
        around
            .iter()
            .chain([&v])
            .for_each(|&u| self.lower(u, weight));
        self.gained += weight;
        self.reductions.push(Reduction::Take(v));
        let left = around.into_iter().filter(|&u| self.weights[u as usize] > 0);
        self.undo.push(Undo::Take(v, left.collect()));
    }

    fn fold(&mut self, middle: u32, kept: u32, other: u32) {
        self.gained += self.weight(middle);
        self.weights[kept as usize] -= self.weight(middle) - self.weight(other);
        self.lower(middle, u64::MAX);
        for u in Vec::from_iter(self.neighbours[other as usize].iter().copied()) {
            self.neighbours[u as usize].insert(kept);
            self.neighbours[kept as usize].insert(u);
        }
        self.lower(other, u64::MAX);
        self.reductions.push(Reduction::Fold(middle));
        self.undo.push(Undo::Fold {
            middle,
            kept,
            other,
        });
    }

    /// Takes `amount` off the weight of `v`, and removes it if nothing is left.
    fn lower(&mut self, v: u32, amount: u64) {
        self.weights[v as usize] = self.weight(v).saturating_sub(amount);
        if self.weight(v) == 0 {
            for u in std::mem::take(&mut self.neighbours[v as usize]) {
                self.neighbours[u as usize].remove(&v);
                self.wake(u);
            }
        } else if self.degree(v) <= MOST_NEIGHBOURS {
            let around = Vec::from_iter(self.neighbours[v as usize].iter().copied());
            around.into_iter().for_each(|u| self.wake(u));
        }
    }

    fn weight(&self, v: u32) -> u64 {
        self.weights[v as usize]
    }

    fn degree(&self, v: u32) -> usize {
        self.neighbours[v as usize].len()
    }

    fn finish(self) -> Kernel {
        let outer_order = self.weights.len();
        let names = Vec::from_iter((0..outer_order).filter(|&v| self.weights[v] > 0));
        let mut numbers = vec![0; outer_order];
        (0..)
            .zip(&names)
            .for_each(|(number, &v)| numbers[v] = number);
        let numbers = &numbers;
        let edges = names.iter().flat_map(|&v| {
            let earlier = self.neighbours[v]
                .iter()
                .filter(move |&&u| (u as usize) < v);
            earlier.map(move |&u| (numbers[v], numbers[u as usize]))
        });
        let weights = Weights::whole(names.iter().map(|&v| self.weights[v]).collect());
        let weights = weights.expect("no reduction raises a weight");
        Kernel {
            graph: Graph::try_from_edges(names.len(), edges)
                .expect("every end is a vertex")
                .with_weights(Some(weights)),
            reductions: self.reductions,
            gained: self.gained,
            names,
            undo: self.undo,
            outer_order,
        }
    }
}
