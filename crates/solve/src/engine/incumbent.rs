//! The best answer and the best bound so far.

use planted_certify::{Proof, Proved, Rejection, Step};
use planted_model::{Groups, Shape, Status, Value, Weights};

use super::payoff::{Payoff, would_pay};
use super::proof::{Missing, Record};
use super::run::Run;
use crate::error::SolveError;
use crate::settings::Progress;
use crate::solution::{Details, Solution, StoppedBy};

/// Optimal answers.
pub(crate) struct Optima {
    pub(crate) answers: Vec<Groups>,
    /// That all others are worse, if a search or the checker has shown it.
    pub(crate) proof: Option<Record>,
}

/// An answer enters only through the test that `verify` makes. A bound enters only from the
/// checker, or from a search that has run to its end.
pub(crate) struct Incumbent<'a> {
    pub(crate) run: &'a Run<'a>,
    pub(crate) details: Details,
    pub(crate) optima: Option<Optima>,
    groups: Groups,
    value: Option<Value>,
    /// The best bound on what is maximised: vertices, edges or ⟨S, Y⟩.
    score: f64,
    /// The best bound whose proof is kept, and that proof.
    certified: (f64, Proof),
    method: &'static str,
    stage: &'static str,
    payoff: Payoff,
    is_stalled: bool,
}

impl<'a> Incumbent<'a> {
    /// The first bound is the trivial one, unless a weaker `score` is given in its place.
    pub(crate) fn new(run: &'a Run<'a>, score: Option<f64>) -> Result<Self, SolveError> {
        let trivial =
            || Proved::check(run.instance, vec![Step::Trivial]).map(|proved| proved.score());
        let score = score.map_or_else(trivial, Ok)?;
        Ok(Self {
            run,
            details: Details::default(),
            optima: None,
            groups: Vec::new(),
            value: run.instance.value(&[]).ok(),
            score,
            certified: (score, vec![Step::Trivial].into()),
            method: "trivial bound",
            stage: "starting",
            payoff: Payoff::default(),
            is_stalled: false,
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

    /// A graph's best answer as a count, or as a weight in its units.
    pub(crate) fn units(&self) -> u64 {
        self.units_of(self.value())
    }

    pub(crate) fn units_of(&self, value: f64) -> u64 {
        let decimals = self.run.instance.weights().map_or(0, Weights::decimals);
        (value * 10_u64.pow(decimals) as f64).round() as u64
    }

    /// What gave the bound.
    pub(crate) fn method(&self) -> &'static str {
        self.method
    }

    /// The best score whose proof is kept, and that proof.
    pub(crate) fn certified(&self) -> &(f64, Proof) {
        &self.certified
    }

    /// The bound on what is maximised: vertices, edges or ⟨S, Y⟩.
    pub(crate) fn score(&self) -> f64 {
        self.score
    }

    /// The bound on the objective.
    pub(crate) fn bound(&self) -> f64 {
        self.bound_from(self.score)
    }

    /// Whether it is proved that there is no answer. The value and the bound are then both 0.
    pub(crate) fn is_refuted(&self) -> bool {
        self.score == f64::NEG_INFINITY && self.value.is_none()
    }

    fn bound_from(&self, score: f64) -> f64 {
        match self.is_refuted() {
            true => 0.0,
            false => self.run.instance.bound_from_score(score),
        }
    }

    pub(crate) fn status(&self) -> Status {
        if self.is_refuted() {
            return Status::Infeasible;
        }
        self.value.map_or(Status::Bounded, |value| {
            Status::of(self.run.problem, value, self.bound(), self.run.settings.gap)
        })
    }

    /// Whether a gap and time are both left.
    pub(crate) fn is_open(&self) -> bool {
        self.status() == Status::Bounded && !self.is_stalled && !self.run.clock.stopped()
    }

    /// How far the relative gap to a `bound` is above the tolerance. A wide one counts as 1.
    fn excess(&self, bound: f64) -> f64 {
        let gap = self.value.and_then(|value| value.gap(bound));
        gap.map_or(1.0, |gap| gap.min(1.0)) - self.run.settings.gap
    }

    /// Whether the stage still pays, now that it has come to this `bound`. It does if its later half took this `share` off the gap.
    pub(crate) fn pays(&mut self, bound: f64, share: f64) -> bool {
        let now = (self.run.count(0), self.excess(bound));
        !self.run.settings.ends_when_stalled || self.payoff.add(now, share)
    }

    /// Ends the run if the stage no longer pays. No other thread may be counting work meanwhile.
    pub(crate) fn review(&mut self, share: f64) {
        if self.is_open() && !self.pays(self.bound(), share) {
            self.stall();
        }
    }

    /// Ends the run unless so much `work` would pay, if it left this `share` of the gap. Returns whether it goes on.
    pub(crate) fn affords(&mut self, work: u64, share: f64) -> bool {
        let (excess, tolerance) = (self.excess(self.bound()), self.run.settings.gap);
        if self.run.settings.ends_when_stalled
            && !would_pay(work, [excess, share * (excess + tolerance) - tolerance])
        {
            self.stall();
        }
        self.is_open()
    }

    fn stall(&mut self) {
        self.is_stalled = true;
        self.run.stall();
    }

    /// Keeps `groups` if they are an answer, and better beyond doubt. Returns whether it did.
    pub(crate) fn offer(&mut self, groups: Groups) -> bool {
        let groups = self.sorted(groups);
        if groups == self.groups {
            return false;
        }
        let Ok(value) = self.run.instance.value(&groups) else {
            return false;
        };
        let sign = if self.run.problem.maximises() {
            1.0
        } else {
            -1.0
        };
        let better = |best: Value| sign * (value.estimate - best.estimate) > value.error;
        let better = self.value.is_none_or(better);
        if better {
            self.keep(groups, value);
        }
        better
    }

    /// Makes `groups` the answer, better or not.
    pub(crate) fn replace(&mut self, groups: Groups) -> Result<(), SolveError> {
        let groups = self.sorted(groups);
        let value = self.run.instance.value(&groups)?;
        self.keep(groups, value);
        Ok(())
    }

    fn keep(&mut self, groups: Groups, value: Value) {
        log::info!("{}: an answer worth {}", self.stage, value.estimate);
        (self.groups, self.value) = (groups, Some(value));
        self.report();
    }

    /// A value is summed in this order, so that `verify` computes the very same one. Vertices that
    /// weigh nothing are left out.
    fn sorted(&self, mut groups: Groups) -> Groups {
        if let Some(weights) = self.run.instance.weights() {
            let weighs = |v: &usize| weights.units().get(*v) != Some(&0);
            groups.iter_mut().for_each(|group| group.retain(weighs));
        }
        groups.iter_mut().for_each(|group| group.sort_unstable());
        if self.run.problem.description().shape != Shape::Sides {
            groups.sort_unstable();
        }
        groups
    }

    /// Has the checker replay `steps`, and takes their bound if it is the best.
    pub(crate) fn prove(
        &mut self,
        steps: Vec<Step>,
        method: &'static str,
    ) -> Result<(), Rejection> {
        let proved = Proved::check(self.run.instance, steps)?;
        self.accept(proved.score(), Ok(proved.into_steps().into()), method);
        Ok(())
    }

    /// [`Self::prove`], for steps that are built to hold.
    pub(crate) fn prove_surely(&mut self, steps: Vec<Step>, method: &'static str) {
        if let Err(rejection) = self.prove(steps, method) {
            self.run.refused(method, &rejection);
        }
    }

    /// Takes the bound `score` if it is the best. It is that of a finished search, or is put
    /// together from leaves that the checker has accepted.
    pub(crate) fn accept(&mut self, score: f64, proof: Record, method: &'static str) {
        match proof {
            Ok(proof) if score < self.certified.0 => self.certified = (score, proof),
            Err(Missing::Lost(reason)) => self.run.note(format!(
                "the search tree could not be written to a temporary file, so a certificate proves less: {reason}"
            )),
            _ => {}
        }
        if score < self.score {
            (self.score, self.method) = (score, method);
            log::info!("{}: the bound {} by {method}", self.stage, self.bound());
            self.report();
        }
    }

    /// Names the method in the solution, whatever gave the bound.
    pub(crate) fn credit(&mut self, method: &'static str) {
        self.method = method;
    }

    /// Begins a stage of the default schedule, unless the run is over. Returns whether it did.
    pub(crate) fn goes_on_to(&mut self, stage: &'static str) -> bool {
        let goes_on = self.is_open() && !self.run.settings.guess_only;
        if goes_on {
            self.enter(stage);
        }
        goes_on
    }

    pub(crate) fn enter(&mut self, stage: &'static str) {
        log::info!("{stage}");
        if std::mem::replace(&mut self.stage, stage) != stage {
            self.payoff = Payoff::default();
            self.pays(self.bound(), 1.0);
        }
        self.report();
    }

    fn report(&self) {
        if let Some(callback) = &self.run.settings.progress {
            let (bound, value) = (self.bound(), self.value.filter(|_| !self.groups.is_empty()));
            callback(&Progress {
                stage: self.stage,
                value: value.map(|value| value.estimate),
                bound,
                gap: value.and_then(|value| value.gap(bound)),
            });
        }
    }

    /// The listed answers, and whether they are all. The proof of that becomes the certificate's.
    fn take_optima(&mut self) -> (Vec<Groups>, bool) {
        let Some(Optima { answers, proof }) = self.optima.take() else {
            let is_asked = self.run.settings.lists();
            return (Vec::new(), is_asked && self.status() == Status::Infeasible);
        };
        let complete = proof.is_some();
        match proof {
            Some(Ok(proof)) => self.certified = (self.score, proof),
            Some(lost) => self.accept(self.score, lost, self.method),
            None => {}
        }
        (answers, complete)
    }

    pub(crate) fn finish(mut self) -> Result<Solution, SolveError> {
        let (answers, complete) = self.take_optima();
        let value = self.value.or(self.is_refuted().then(|| Value::exact(0.0)));
        let value = value.ok_or(SolveError::Numerical("no answer was found".into()))?;
        let (run, status, bound) = (self.run, self.status(), self.bound());
        let is_short = !complete
            && (run.settings.list_optima > Some(answers.len()) || run.settings.top.is_some());
        let stopped_by = match status == Status::Bounded || is_short {
            true => run.obstacle(),
            false => StoppedBy::Proof,
        };
        if stopped_by == StoppedBy::Stalled {
            run.note("more work had stopped paying, so the run ended; given a time limit, it goes on until then".into());
        }
        log::info!("stopped by {}", stopped_by.name());
        Ok(Solution {
            status,
            value: value.estimate,
            bound,
            certified_bound: self.bound_from(self.certified.0),
            gap: value.gap(bound).filter(|_| !self.is_refuted()),
            groups: self.groups,
            answers,
            complete,
            method: self.method,
            problem: run.problem.clone(),
            stopped_by,
            details: self.details,
            notes: run.notes(),
            tolerance: run.settings.gap,
            proof: self.certified.1,
        })
    }
}
