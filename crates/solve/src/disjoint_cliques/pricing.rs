//! The search of the whole graph for a clique that some prices do not account for.

use std::cmp::Reverse;

use planted_certify::Step;
use planted_certify::check::VertexPrices;
use planted_model::{Graph, Weights};

use super::pool::Pool;
use super::program::{Prices, Program};
use crate::cliques::list::CliqueList;
use crate::engine::graphs::core::{core, every_vertex};
use crate::engine::graphs::maximal::maximal;
use crate::engine::graphs::searcher::Lister;
use crate::engine::proof::{Record, after};

/// The most cliques that greedy growth adds at a time, beyond k.
const GROWN: usize = 300;
/// After its first new clique, a search goes on for this many more, or for the work below.
const WANTED: usize = 300;
const PATIENCE: u64 = 20_000_000;

pub(super) enum Progress {
    Searching,
    /// The pool has new cliques.
    Refuted,
    /// No clique beats the prices.
    Proved,
}

/// The vertices that a subproblem has left, each weighing 1 less its price.
pub(super) struct Priced {
    graph: Graph,
    /// The input's vertex for each of the graph's.
    names: Vec<u32>,
    prices: VertexPrices,
}

impl Priced {
    /// `None` if the weights would overflow.
    pub(super) fn new(
        graph: &Graph,
        pool: &Pool,
        program: &Program,
        prices: &Prices,
    ) -> Option<Self> {
        let (denominator, mut by_vertex) = (prices.denominator, vec![Some(0); graph.order()]);
        for slot in 1..pool.slot_count() {
            by_vertex[pool.vertex(slot as u32)] =
                (!program.is_covered[slot]).then_some(prices.by_slot[slot]);
        }
        let mut names = every_vertex(graph);
        names.retain(|&v| by_vertex[v as usize].is_some());
        let prices = Vec::from_iter(by_vertex.into_iter().flatten());
        let weights = prices.iter().map(|&price| u64::from(denominator - price));
        let weights = Weights::whole(weights.collect()).ok()?;
        let rest = match names.len() == graph.order() {
            true => graph.clone(),
            false => graph.subgraph(&names),
        };
        Some(Self {
            graph: rest.with_weights(Some(weights)),
            names,
            prices: VertexPrices {
                denominator,
                prices,
            },
        })
    }

    /// Grows a clique from each vertex, and adds the heaviest of those that weigh over `floor` to
    /// the pool. Returns the work.
    pub(super) fn grow(
        &self,
        input: &Graph,
        pool: &mut Pool,
        floor: u64,
        k: usize,
        go_on: impl Fn() -> bool,
    ) -> u64 {
        let seeds = core(&self.graph, &every_vertex(&self.graph), floor);
        let (graph, mut work, mut heavy) = (self.graph.subgraph(&seeds), 0, Vec::new());
        let degrees = Vec::from_iter((0..graph.order()).map(|v| graph.degree(v)));
        for seed in (0..graph.order()).take_while(|seed| seed % 256 > 0 || go_on()) {
            let clique = maximal(&graph, &[seed], |v| (graph.weight(v), degrees[v]));
            let weight = graph.weight_of(clique.iter().map(|&v| v as usize));
            work += 200 + 10 * degrees[seed] * clique.len().min(6);
            heavy.extend((weight > floor).then_some((Reverse(weight), clique)));
        }
        heavy.sort_unstable();
        heavy.dedup();
        let named = |clique: &[u32]| {
            Vec::from_iter(
                clique
                    .iter()
                    .map(|&v| self.names[seeds[v as usize] as usize] as usize),
            )
        };
        let mut wanted = GROWN + k;
        for (_, clique) in heavy {
            wanted -= usize::from(pool.add(input, &named(&clique)));
            if wanted == 0 {
                break;
            }
        }
        work as u64
    }
}

pub(super) struct Pricing {
    priced: Priced,
    list: CliqueList,
    added: usize,
    spent_since_first: u64,
}

impl Pricing {
    /// Sets out to prove that the subproblem covers at most `target`, which is at least the bound
    /// of the prices. `None` if the graph is too large for a tree.
    pub(super) fn new(
        priced: Priced,
        program: &Program,
        target: usize,
        keep_proof: bool,
    ) -> Option<Self> {
        let VertexPrices {
            denominator,
            prices,
        } = &priced.prices;
        let paid: u64 = prices.iter().map(|&price| u64::from(price)).sum();
        let allowed = (target + 1 - program.covered) as u64 * u64::from(*denominator) - 1;
        Some(Self {
            list: CliqueList::new(
                &priced.graph,
                (allowed - paid) / program.k as u64,
                keep_proof,
            )?,
            priced,
            added: 0,
            spent_since_first: 0,
        })
    }

    /// Searches a little, and adds to the pool what is not within a `barred` clique.
    pub(super) fn advance(
        &mut self,
        graph: &Graph,
        pool: &mut Pool,
        barred: &[usize],
    ) -> (u64, Progress) {
        let (work, found) = self.list.round().unwrap_or_default();
        let checks = 300 * found.len() as u64;
        // The lanes' finds come one lane after another, and those of one lane are much alike.
        let stride = found.len() / WANTED + 1;
        for (place, mut clique) in found.into_iter().flatten().enumerate() {
            if self.added > 0 && place % stride > 0 {
                continue;
            }
            clique
                .iter_mut()
                .for_each(|v| *v = self.priced.names[*v] as usize);
            let slots: Option<Vec<_>> = clique.iter().map(|&v| pool.slot(v)).collect();
            if !slots.is_some_and(|slots| barred.iter().any(|&index| pool.holds(index, &slots))) {
                pool.add(graph, &clique);
                self.added += 1;
            }
        }
        self.spent_since_first += if self.added > 0 { work } else { 0 };
        let has_enough = self.added >= WANTED || self.spent_since_first >= PATIENCE;
        let progress = match self.list.is_finished() {
            true if self.added == 0 => Progress::Proved,
            false if !has_enough => Progress::Searching,
            _ => Progress::Refuted,
        };
        (work + checks, progress)
    }

    /// The steps, once the prices are proved.
    pub(super) fn into_proof(self) -> Record {
        after(
            vec![Step::VertexPrices(self.priced.prices.into())],
            self.list.into_proof(),
        )
    }
}
