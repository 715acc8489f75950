//! One component of the kernel, solved in a run of its own.

use std::sync::Arc;

use planted_certify::{Proof, Step};
use planted_model::{Graph, IndependentSet, Instance, Value, limits};

use super::bipartite::{self, MATCHING};
use super::component::Component;
use super::reduce::peeled;
use crate::cliques::Clique;
use crate::engine::clock::Clock;
use crate::engine::graphs::schedule;
use crate::engine::graphs::searcher::REDUCTION;
use crate::engine::incumbent::Incumbent;
use crate::engine::run::Run;
use crate::settings::{Progress, ProgressCallback, Settings};
use crate::tuning::graphs::{COMPLEMENTED_ORDER, DENSE_ONE_IN};

pub(super) struct Part {
    /// The kernel's vertex for each of the graph's.
    pub vertices: Vec<u32>,
    graph: Graph,
    /// Every run starts from this set, so that one which ends does not depend on one cut short.
    first: Vec<usize>,
    best: Vec<usize>,
    pub bound: u64,
    /// The best bound whose proof is kept, and that proof.
    pub certified: (u64, Proof),
    pub method: &'static str,
}

impl Part {
    pub(super) fn new(kernel: &Graph, vertices: Vec<u32>, go_on: impl Fn() -> bool) -> Self {
        let graph = kernel.subgraph(&vertices);
        let (first, bound, step, method) = match bipartite::solve(&graph, &go_on) {
            Some((set, step)) => {
                let weight = graph.weight_of(set.iter().copied());
                (set, weight, step, MATCHING)
            }
            None => {
                let all = graph.weight_of(0..graph.order());
                (greedy_set(&graph, go_on), all, Step::Trivial, REDUCTION)
            }
        };
        Self {
            vertices,
            graph,
            best: first.clone(),
            first,
            bound,
            certified: (bound, vec![step].into()),
            method,
        }
    }

    /// The best set, as vertices of the kernel.
    pub(super) fn set(&self) -> impl Iterator<Item = usize> {
        self.best.iter().map(|&v| self.vertices[v] as usize)
    }

    pub(super) fn value(&self) -> u64 {
        self.graph.weight_of(self.best.iter().copied())
    }

    pub(super) fn is_open(&self) -> bool {
        self.value() < self.bound
    }

    pub(super) fn size(&self) -> usize {
        self.vertices.len()
    }

    /// Runs for this `share` of the `whole` run's time left. `others` are the value and the bound
    /// of the rest of the graph.
    pub(super) fn solve(&mut self, whole: &Run, share: f64, others: [u64; 2]) {
        let unit = whole.instance.bound_from_score(1.0);
        // Most small parts end soon, so they may overdraw their share rather than be begun twice.
        let share = share.sqrt().min(0.5).max(share);
        let settings = Settings {
            time_limit: whole.clock.time_left().map(|left| left.mul_f64(share)),
            progress: (whole.settings.progress.clone()).map(|tell| with_others(tell, others, unit)),
            ..whole.settings.clone()
        };
        let instance = Instance::IndependentSet(IndependentSet(&self.graph));
        let run = Run::new(&instance, whole.problem, &settings, Clock::start(&settings));
        let mut best = Incumbent::new(&run, None).expect("the trivial bound holds");
        best.offer(vec![self.first.clone()]);
        let order = self.graph.order();
        let is_dense = 2 * DENSE_ONE_IN * self.graph.edge_count() > order * order;
        let is_searched =
            order <= COMPLEMENTED_ORDER || (is_dense && order <= limits::COMPLEMENT_ORDER);
        let complement = is_searched.then(|| self.graph.complement());
        let clique = complement
            .as_ref()
            .map(|graph| Clique::new(graph, &settings));
        schedule::follow(Component::new(&self.graph, clique, whole), &mut best);

        run.notes().into_iter().for_each(|note| whole.note(note));
        if best.units() >= self.value() {
            self.best = best.groups().concat();
        }
        if (best.score() as u64) < self.bound {
            (self.bound, self.method) = (best.score() as u64, best.method());
        }
        let (score, proof) = best.certified();
        if (*score as u64) < self.certified.0 {
            self.certified = (*score as u64, proof.clone());
        }
    }
}

/// A maximal independent set.
fn greedy_set(graph: &Graph, go_on: impl Fn() -> bool) -> Vec<usize> {
    let mut chosen = vec![false; graph.order()];
    if go_on() {
        peeled(graph, go_on)
            .into_iter()
            .for_each(|v| chosen[v] = true);
    }
    for v in 0..graph.order() {
        chosen[v] = graph.neighbors(v).all(|u| !chosen[u]);
    }
    (0..graph.order()).filter(|&v| chosen[v]).collect()
}

/// Tells of a part's progress as that of the whole graph, in which a unit of weight is worth `unit`.
fn with_others(tell: ProgressCallback, [value, bound]: [u64; 2], unit: f64) -> ProgressCallback {
    let whole = move |own: f64, others: u64| (own + others as f64) / unit.recip().round();
    Arc::new(move |part: &Progress| {
        let (value, bound) = (
            part.value.map(|own| whole(own, value)),
            whole(part.bound, bound),
        );
        let gap = |estimate| {
            Value {
                estimate,
                error: 0.0,
            }
            .gap(bound)
        };
        tell(&Progress {
            stage: part.stage,
            value,
            bound,
            gap: value.and_then(gap),
        });
    })
}
