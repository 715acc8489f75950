//! The best answer and the best bound so far, and the limits that end a run.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use planted_certify::{Proved, Step};
use planted_model::{Groups, Instance, Problem, Status, Value};

use crate::{Progress, Settings, Solution, SolveError};

/// The time limit and the cancel flag, for any thread to ask.
#[derive(Clone, Copy)]
pub(crate) struct Clock<'a> {
    started: Instant,
    settings: &'a Settings,
}

impl<'a> Clock<'a> {
    pub(crate) fn start(settings: &'a Settings) -> Self {
        Self {
            started: Instant::now(),
            settings,
        }
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.settings
            .time_limit
            .map(|limit| limit.saturating_sub(self.started.elapsed()))
    }

    pub(crate) fn stopped(&self) -> bool {
        let cancelled = self
            .settings
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed));
        cancelled || self.time_left() == Some(Duration::ZERO)
    }
}

/// The state of a run. Answers and bounds enter it only through the checks that `verify` makes.
pub(crate) struct Run<'a> {
    pub(crate) instance: &'a Instance<'a>,
    pub(crate) settings: &'a Settings,
    pub(crate) clock: Clock<'a>,
    pub(crate) ambiguous: Vec<usize>,
    problem: &'a Problem,
    groups: Groups,
    value: Option<Value>,
    proved: Proved,
    /// A bound on a count from a search whose tree was not kept.
    searched: Option<f64>,
    method: &'static str,
    stage: &'static str,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        instance: &'a Instance<'a>,
        problem: &'a Problem,
        clock: Clock<'a>,
    ) -> Result<Self, SolveError> {
        Ok(Self {
            instance,
            settings: clock.settings,
            clock,
            ambiguous: Vec::new(),
            problem,
            groups: Vec::new(),
            value: instance.value(&[]).ok(),
            proved: Proved::check(instance, vec![Step::Trivial])?,
            searched: None,
            method: "trivial bound",
            stage: "starting",
        })
    }

    /// The best answer; no groups before the first.
    pub(crate) fn groups(&self) -> &Groups {
        &self.groups
    }

    /// The best answer's value.
    pub(crate) fn value(&self) -> f64 {
        self.value.map_or(0.0, |value| value.estimate)
    }

    /// The best bound, certified or not.
    pub(crate) fn bound(&self) -> f64 {
        let certified = self.proved.bound(self.instance);
        self.searched
            .map_or(certified, |searched| searched.min(certified))
    }

    /// The certified bound on what is maximised: vertices, edges or ⟨S, Y⟩.
    pub(crate) fn certified_score(&self) -> f64 {
        self.proved.score()
    }

    fn status(&self) -> Status {
        self.value.map_or(Status::Bounded, |value| {
            Status::of(self.problem, value, self.bound(), self.settings.gap)
        })
    }

    /// Whether a gap and time are both left.
    pub(crate) fn is_open(&self) -> bool {
        self.status() == Status::Bounded && !self.clock.stopped()
    }

    /// Keeps `groups` if they are an answer, and better beyond doubt. Returns whether it did.
    pub(crate) fn offer(&mut self, groups: Groups) -> bool {
        let Ok(value) = self.instance.value(&groups) else {
            return false;
        };
        let sign = if self.problem.maximises() { 1.0 } else { -1.0 };
        let better = self
            .value
            .is_none_or(|best| sign * (value.estimate - best.estimate) > value.error);
        if better {
            self.replace(groups, value);
        }
        better
    }

    /// Makes `groups`, with this value, the answer, better or not.
    pub(crate) fn replace(&mut self, mut groups: Groups, value: Value) {
        groups.iter_mut().for_each(|group| group.sort_unstable());
        if !matches!(self.instance, Instance::Biclique { .. }) {
            groups.sort_unstable();
        }
        // The sum in sorted order is the one that `verify` will compute.
        self.value = Some(self.instance.value(&groups).unwrap_or(value));
        self.groups = groups;
        self.report();
    }

    /// Keeps a proof about the whole instance if its bound is the best certified one.
    pub(crate) fn accept(&mut self, proved: Proved, method: &'static str) {
        if proved.score() < self.proved.score() {
            if self
                .searched
                .is_none_or(|searched| proved.score() <= searched)
            {
                self.method = method;
            }
            self.proved = proved;
            self.report();
        }
    }

    /// Checks `steps`, and accepts them if they hold. Returns whether they do.
    pub(crate) fn prove(&mut self, steps: Vec<Step>, method: &'static str) -> bool {
        Proved::check(self.instance, steps)
            .map(|proved| self.accept(proved, method))
            .is_ok()
    }

    /// Records the bound on a count that an exhaustive search gave without keeping its tree.
    pub(crate) fn conclude(&mut self, bound: usize, method: &'static str) {
        if (bound as f64) < self.bound() {
            (self.searched, self.method) = (Some(bound as f64), method);
            self.report();
        }
    }

    /// Names the method in the solution, whatever gave the bound.
    pub(crate) fn credit(&mut self, method: &'static str) {
        self.method = method;
    }

    pub(crate) fn enter(&mut self, stage: &'static str) {
        self.stage = stage;
        self.report();
    }

    fn report(&self) {
        if let Some(callback) = &self.settings.progress {
            let (bound, value) = (self.bound(), self.value.filter(|_| !self.groups.is_empty()));
            let gap = value.and_then(|value| value.gap(bound));
            callback(&Progress {
                stage: self.stage,
                value: value.map(|value| value.estimate),
                bound,
                gap,
            });
        }
    }

    pub(crate) fn finish(self) -> Result<Solution, SolveError> {
        let value = self
            .value
            .ok_or_else(|| SolveError::Numerical("no answer was found".into()))?;
        let (status, bound) = (self.status(), self.bound());
        let mut unassigned = Vec::new();
        if let Instance::Clustering(clustering) = self.instance {
            let mut grouped = vec![false; clustering.items()];
            self.groups
                .iter()
                .flatten()
                .for_each(|&item| grouped[item] = true);
            unassigned.extend((0..grouped.len()).filter(|&item| !grouped[item]));
        }
        Ok(Solution {
            status,
            value: value.estimate,
            bound,
            certified_bound: self.proved.bound(self.instance),
            gap: value.gap(bound),
            groups: self.groups,
            unassigned,
            ambiguous: if status == Status::Bounded {
                self.ambiguous
            } else {
                Vec::new()
            },
            method: self.method,
            problem: self.problem.clone(),
            tolerance: self.settings.gap,
            steps: self.proved.into_steps(),
        })
    }
}
