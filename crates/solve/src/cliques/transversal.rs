//! Seeks a clique with a vertex from every class of a partition, as a constraint solver would.
//!
//! A class is a variable and its vertices are the values. The search keeps the classes arc
//! consistent, and branches on the one with the fewest values for the dead ends that it was in
//! (Boussemart, Hemery, Lecoutre and Sais, 2004). Such a clique meets the partition's own bound.

use planted_model::Graph;
use planted_model::bits::{self, accelerated};

/// A class with more values than this hardly ever rules out one of another.
const REVISED_UP_TO: u32 = 4;

/// For each class, the values that are left, as bits.
type Domains = Vec<u64>;

pub(super) struct Transversal {
    /// The first 64 vertices of each class.
    classes: Vec<Vec<usize>>,
    /// For each class and each of its values, the values that go with it.
    supports: Vec<Vec<Domains>>,
    dead_ends: Vec<f32>,
    /// Subproblems, each with the class that has just lost values.
    pending: Vec<(Domains, usize)>,
}

impl Transversal {
    /// `names` has what to call each vertex of `graph` in the clique.
    pub(super) fn new(graph: &Graph, classes: &[Vec<u32>], names: &[usize]) -> Self {
        let classes = Vec::from_iter(classes.iter().map(|class| &class[..class.len().min(64)]));
        let values = |class: &[u32], keep: &dyn Fn(usize) -> bool| {
            let kept = (0..).zip(class).filter(|&(_, &u)| keep(u as usize));
            kept.fold(0, |values, (place, _)| values | 1_u64 << place)
        };
        let domains = |keep: &dyn Fn(usize) -> bool| {
            classes.iter().map(|class| values(class, keep)).collect()
        };
        let support = |&v: &u32| domains(&|u| u == v as usize || graph.has_edge(v as usize, u));
        let named = |class: &&[u32]| class.iter().map(|&v| names[v as usize]).collect();
        Self {
            supports: Vec::from_iter(
                classes
                    .iter()
                    .map(|class| class.iter().map(support).collect()),
            ),
            dead_ends: vec![1.0; classes.len()],
            pending: vec![(domains(&|_| true), 0)],
            classes: classes.iter().map(named).collect(),
        }
    }

    /// Whether every choice has been tried.
    pub(super) fn is_exhausted(&self) -> bool {
        self.pending.is_empty()
    }

    /// Searches on for about `work`.
    pub(super) fn run(&mut self, work: u64) -> Option<Vec<usize>> {
        let nodes = 1 + work / (20 * self.classes.len() as u64);
        accelerated(
            #[inline(always)]
            || {
                for _ in 0..nodes {
                    let (mut domains, changed) = self.pending.pop()?;
                    if !self.filter(&mut domains, changed) {
                        continue;
                    }
                    let Some((class, value)) = self.choice(&domains) else {
                        // A class that began with one value may never have been revised.
                        if (0..domains.len()).all(|class| self.filter(&mut domains, class)) {
                            let chosen = self.classes.iter().zip(domains);
                            return Some(
                                chosen
                                    .map(|(class, one)| class[one.ilog2() as usize])
                                    .collect(),
                            );
                        }
                        continue;
                    };
                    let mut with = domains.clone();
                    (with[class], domains[class]) = (1 << value, domains[class] ^ 1 << value);
                    self.pending.extend([(domains, class), (with, class)]);
                }
                None
            },
        )
    }

    /// Drops the values that have no support in some class. Returns whether every class keeps one.
    #[inline(always)]
    fn filter(&mut self, domains: &mut [u64], changed: usize) -> bool {
        let mut waiting = bits::set_of(domains.len(), [changed]);
        let mut supported = vec![0; domains.len()];
        while let Some(class) = { bits::ones(&waiting).next() } {
            bits::remove(&mut waiting, class);
            supported.fill(0);
            for value in bits::ones(&[domains[class]]) {
                bits::unite(&mut supported, &self.supports[class][value]);
            }
            for (word, (domains, supported)) in
                domains.chunks_mut(64).zip(supported.chunks(64)).enumerate()
            {
                let mut narrowed = 0;
                for (bit, (domain, supported)) in domains.iter_mut().zip(supported).enumerate() {
                    narrowed |= u64::from(*domain & !supported != 0) << bit;
                    *domain &= supported;
                }
                for bit in bits::ones(&[narrowed]) {
                    if domains[bit] == 0 {
                        self.dead_ends[class] += 1.0;
                        self.dead_ends[64 * word + bit] += 1.0;
                        return false;
                    }
                    waiting[word] |= u64::from(domains[bit].count_ones() <= REVISED_UP_TO) << bit;
                }
            }
        }
        true
    }

    /// The class to branch on, and its value that leaves the most. `None` if all are decided.
    #[inline(always)]
    fn choice(&self, domains: &[u64]) -> Option<(usize, usize)> {
        let (mut least, mut chosen) = (f32::INFINITY, None);
        for (class, (domain, dead_ends)) in domains.iter().zip(&self.dead_ends).enumerate() {
            let freedom = domain.count_ones() as f32 / dead_ends;
            if domain.count_ones() > 1 && freedom < least {
                (least, chosen) = (freedom, Some(class));
            }
        }
        let (class, mut best) = (chosen?, (0, 0));
        for value in bits::ones(&[domains[class]]) {
            best = best.max((bits::common(&self.supports[class][value], domains), value));
        }
        Some((class, best.1))
    }
}
