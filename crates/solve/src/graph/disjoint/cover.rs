//! Bounds disjoint cliques by single ones: if no clique outside the set T has more than s vertices,
//! k cliques cover at most |T| + ks.
//!
//! T is chosen to cut every known clique down to s. A search outside T then proves the bound, or
//! finds one more clique to cut. The bound is tight when T only trims the answer's own cliques.

use std::collections::BinaryHeap;

use planted_certify::Step;
use planted_model::{Graph, Groups};

use crate::graph::clique::search::CliqueSearch;
use crate::graph::core::every_vertex;
use crate::proof::{Record, after};
use crate::settings::Settings;

/// No clique outside `removed` vertices has more than `level`, and `proof` shows it.
pub(super) struct Cover {
    pub removed: usize,
    pub level: usize,
    pub proof: Record,
}

impl Cover {
    pub(super) fn bound(&self, k: usize) -> usize {
        self.removed + k * self.level
    }
}

/// The attempt at one set T.
struct Attempt {
    removed: Vec<u32>,
    search: CliqueSearch,
}

pub(super) struct Covers<'a> {
    graph: &'a Graph,
    settings: &'a Settings,
    /// Maximal cliques that were met.
    known: Groups,
    /// The answer that T is fitted to.
    answer: Groups,
    /// The s being tried. It falls, by halves, to the size of the answer's smallest clique.
    level: Option<usize>,
    attempt: Option<Attempt>,
    best: Option<Cover>,
}

impl<'a> Covers<'a> {
    pub(super) fn new(graph: &'a Graph, settings: &'a Settings) -> Self {
        Self {
            graph,
            settings,
            known: Vec::new(),
            answer: Vec::new(),
            level: None,
            attempt: None,
            best: None,
        }
    }

    /// Starts over for a better answer, keeping the cliques met so far.
    pub(super) fn fit_to(&mut self, answer: &Groups) {
        self.answer.clone_from(answer);
        self.level = self.known.iter().chain(answer).map(Vec::len).max();
        self.attempt = None;
    }

    pub(super) fn best(&self) -> Option<&Cover> {
        self.best.as_ref()
    }

    /// Does a little, and returns how much and any clique met; `None` when every level is tried.
    pub(super) fn advance(&mut self) -> Option<(u64, Option<Vec<usize>>)> {
        let level = self.level?;
        let Some(attempt) = &mut self.attempt else {
            return Some((self.begin(level), None));
        };
        let mut work = 0;
        if attempt.search.best().is_empty() {
            work = attempt.search.branch()?;
            attempt.search.guess(work / 8);
        }
        if !attempt.search.best().is_empty() {
            let clique = extended(self.graph, attempt.search.best(), &attempt.removed);
            if attempt.removed.is_empty() && self.best.is_none() {
                self.level = Some(clique.len());
            }
            self.known.push(clique.clone());
            self.attempt = None;
            return Some((work, Some(clique)));
        }
        if let Some(proof) = attempt.search.finish() {
            let proof = after(vec![Step::Cover(attempt.removed.as_slice().into())], proof);
            self.best = Some(Cover {
                removed: attempt.removed.len(),
                level,
                proof,
            });
            self.descend(level);
        }
        Some((work, None))
    }

    fn begin(&mut self, level: usize) -> u64 {
        let removed = self.trim_to(level);
        let mut work = 100
            * self
                .known
                .iter()
                .chain(&self.answer)
                .map(Vec::len)
                .sum::<usize>();
        let k = self.answer.len();
        if self
            .best
            .as_ref()
            .is_some_and(|best| best.bound(k) <= removed.len() + k * level)
        {
            self.descend(level);
        } else {
            let mut rest = every_vertex(self.graph);
            rest.retain(|v| removed.binary_search(v).is_err());
            let search = CliqueSearch::new(self.graph, &rest, level, self.settings);
            work += 50 * rest.len()
                + 2000 * search.core().graph().order()
                + 10 * self.graph.edge_count();
            self.attempt = Some(Attempt { removed, search });
        }
        work as u64
    }

    fn descend(&mut self, level: usize) {
        let lowest = self.answer.iter().map(Vec::len).min().unwrap_or(level);
        self.level = (level > lowest).then(|| lowest + (level - lowest) / 2);
        self.attempt = None;
    }

    /// A small set without which no clique met has more than `level` vertices. It takes first
    /// from the answer's cliques, and of those vertices the ones that are in the most others.
    fn trim_to(&self, level: usize) -> Vec<u32> {
        let cliques = self.answer.iter().chain(&self.known);
        let mut excess: Vec<_> = cliques
            .clone()
            .map(|c| c.len().saturating_sub(level))
            .collect();
        let memberships = cliques
            .enumerate()
            .flat_map(|(i, c)| c.iter().map(move |&v| (v, i)));
        let mut memberships: Vec<_> = memberships.collect();
        memberships.sort_unstable();
        let merit = |own: &[(usize, usize)], excess: &[usize]| {
            let in_answer = own[0].1 < self.answer.len() && excess[own[0].1] > 0;
            let trimmed = own.iter().filter(|m| excess[m.1] > 0).count();
            (in_answer, trimmed, self.graph.degree(own[0].0))
        };
        let vertices = memberships.chunk_by(|a, b| a.0 == b.0);
        let mut queue: BinaryHeap<_> = vertices.map(|own| (merit(own, &excess), own)).collect();
        let mut removed = Vec::new();
        while let Some((promised, own)) = queue.pop().filter(|(merit, _)| merit.1 > 0) {
            let merit = merit(own, &excess);
            if merit < promised {
                queue.push((merit, own));
                continue;
            }
            own.iter()
                .for_each(|m| excess[m.1] = excess[m.1].saturating_sub(1));
            removed.push(own[0].0 as u32);
        }
        removed.sort_unstable();
        removed
    }
}

/// `clique` with whichever of `others` can join it.
fn extended(graph: &Graph, clique: &[usize], others: &[u32]) -> Vec<usize> {
    let mut clique = clique.to_vec();
    for &v in others {
        if clique.iter().all(|&u| graph.has_edge(u, v as usize)) {
            clique.push(v as usize);
        }
    }
    clique
}
