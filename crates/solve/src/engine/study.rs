//! What is known about the answers that are nearly as good as a given one.

use planted_certify::check::{NearlyBest, StabilityClaim, TiltedBound};
use planted_certify::{Proof, Step};
use planted_model::{Groups, Value};

use super::matching::{differing_pairs, moved_items};
use super::run::Run;

/// The curve runs to this many times the slack, in so many steps.
pub(crate) const REACH: f64 = 2.0;
const STEPS: usize = 40;

/// How far the answers within a slack of a given one can be from it. Counts are of the items that
/// move under the best pairing of the groups or, where k is free, of the pairs on which two answers differ.
#[derive(Clone, Debug)]
pub struct Stability {
    /// By what share of the given answer's value another may be worse.
    pub slack: f64,
    /// The proved count, if anything could be proved.
    pub at_most: Option<u64>,
    /// The items or the pairs that there are.
    pub total: u64,
    /// Whether the counts are of pairs.
    pub counts_pairs: bool,
    /// Whether the proved count is at most a tenth of the total, and at most half of the smallest group.
    pub is_stable: bool,
    /// The most different answer that was found within the slack.
    pub rival: Option<Rival>,
    /// The items that some answer within the slack was seen to move. Others may move too.
    pub seen_to_move: Vec<usize>,
    /// For slacks up to twice this one: the slack, the proved count, and the largest that was seen.
    pub curve: Vec<(f64, Option<u64>, u64)>,
    proof: Proof,
}

impl Stability {
    /// The answer's own `proof`, followed by that of the proved count if there is one.
    pub fn after(&self, proof: Proof) -> Proof {
        proof.then(self.proof.clone())
    }
}

/// An answer that is nearly as good.
#[derive(Clone, Debug)]
pub struct Rival {
    /// Its groups.
    pub groups: Groups,
    /// Its objective.
    pub value: f64,
    /// Its count.
    pub count: u64,
}

pub(crate) struct Study<'a> {
    pub(crate) run: &'a Run<'a>,
    pub(crate) groups: &'a Groups,
    pub(crate) nearly_best: NearlyBest,
    value: Value,
    found: Stability,
    is_seen: Vec<bool>,
    /// Each answer's loss as a share of the value, with its count.
    rivals: Vec<(f64, u64)>,
    bounds: Vec<TiltedBound>,
}

impl<'a> Study<'a> {
    pub(crate) fn new(
        run: &'a Run<'a>,
        (groups, value): (&'a Groups, Value),
        slack: f64,
    ) -> Option<Self> {
        let nearly_best = NearlyBest::new(run.instance, groups, value)?;
        let found = Stability {
            slack,
            at_most: None,
            total: nearly_best.total,
            counts_pairs: run.problem.description().k.is_none(),
            is_stable: false,
            rival: None,
            seen_to_move: Vec::new(),
            curve: Vec::new(),
            proof: Vec::new().into(),
        };
        let is_seen = vec![false; run.instance.items()];
        Some(Self {
            run,
            groups,
            nearly_best,
            value,
            found,
            is_seen,
            rivals: Vec::new(),
            bounds: Vec::new(),
        })
    }

    /// The score that an answer may lose.
    pub(crate) fn allowance(&self) -> f64 {
        self.found.slack * self.nearly_best.scale.estimate()
    }

    /// The same, but never 0, as a scale for θ.
    pub(crate) fn scale(&self) -> f64 {
        Some(
            self.allowance()
                .max(1e-4 * self.nearly_best.scale.estimate()),
        )
        .filter(|it| it.is_normal())
        .unwrap_or(1e-3)
    }

    pub(crate) fn rival(&self) -> Option<&Rival> {
        self.found.rival.as_ref()
    }

    /// The rival's count.
    pub(crate) fn seen(&self) -> u64 {
        self.rival().map_or(0, |rival| rival.count)
    }

    /// The count that a bound must come below to show anything new.
    pub(crate) fn ceiling(&self) -> u64 {
        self.found.at_most.unwrap_or(self.nearly_best.limit)
    }

    /// Whether a better bound is possible, and there is time for one.
    pub(crate) fn is_open(&self) -> bool {
        self.seen() < self.ceiling() && !self.run.clock.stopped() && !self.run.settings.guess_only
    }

    /// Takes note of `groups`, and gives the score that they lose if they are an answer.
    pub(crate) fn offer(&mut self, mut groups: Groups) -> Option<f64> {
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups.sort_unstable();
        let (value, sign) = (
            self.run.instance.value(&groups).ok()?,
            if self.run.problem.maximises() {
                1.0
            } else {
                -1.0
            },
        );
        // A tie is within any slack, whatever its rounding.
        let loss = sign * (self.value.estimate - value.estimate)
            + if value.estimate == self.value.estimate {
                0.0
            } else {
                value.error + self.value.error
            };
        let share = if loss == 0.0 {
            0.0
        } else {
            loss / self.value.estimate.abs()
        };
        if share <= REACH * self.found.slack {
            let moved = moved_items(self.groups, &groups);
            let count = if self.found.counts_pairs {
                differing_pairs(self.groups, &groups)
            } else {
                moved.len() as u64
            };
            self.rivals.push((share, count));
            if share <= self.found.slack {
                moved.into_iter().for_each(|item| self.is_seen[item] = true);
                if count > self.seen() {
                    log::info!("a rival worth {} with the count {count}", value.estimate);
                    self.found.rival = Some(Rival {
                        groups,
                        value: value.estimate,
                        count,
                    });
                }
            }
        }
        Some(if share.is_finite() {
            share * self.nearly_best.scale.estimate()
        } else {
            share
        })
    }

    /// Takes a `bound` that the checker has accepted, and gives the departure that it allows.
    pub(crate) fn accept(&mut self, bound: TiltedBound, proof: Proof) -> f64 {
        let (slack, theta) = (self.found.slack, bound.theta);
        self.bounds.push(bound);
        let count = self.nearly_best.count(slack, bound);
        if let Some(at_most) = count.filter(|&count| count < self.ceiling()) {
            let claim = StabilityClaim {
                slack,
                at_most,
                theta,
            };
            self.found.at_most = count;
            self.found.proof = Proof::from(vec![Step::Stability(claim.into())]).then(proof);
        }
        let departure = self.nearly_best.departure(slack, bound);
        log::info!("θ = {theta:.3e} allows the count {departure:.2}");
        departure
    }

    /// Tries one θ after another. `attempt` gives the departure that it proved, and the score that its fractional
    /// solution loses. The best θ is that at which this uses up the slack, and it grows about as θ² does.
    pub(crate) fn tune_theta(
        &mut self,
        mut theta: f64,
        mut attempt: impl FnMut(&mut Self, f64) -> Option<(f64, f64)>,
    ) {
        let mut least = vec![f64::INFINITY; 3];
        while self.is_open()
            && let Some((departure, loss)) = attempt(self, theta)
        {
            let (best, earlier) = (
                departure.min(least[least.len() - 1]),
                least[least.len() - 3],
            );
            // It goes on while the next lower count is in reach at the present pace, or the pace is good.
            let (gain, wanted) = (earlier - best, best - self.ceiling() as f64);
            if gain < (0.015 * best).max(wanted / 10.0) && (gain < wanted || gain < 0.002 * best)
                || least.len() > 60
            {
                return;
            }
            least.push(best);
            theta *= (self.scale() / loss.max(0.0)).powf(0.4).clamp(0.5, 2.5);
        }
    }

    pub(crate) fn finish(self) -> Stability {
        let Self {
            nearly_best, found, ..
        } = self;
        let point = |step: usize| {
            let slack = REACH * found.slack * step as f64 / STEPS as f64;
            let proved = self
                .bounds
                .iter()
                .filter_map(|&bound| nearly_best.count(slack, bound))
                .min();
            (
                slack,
                proved,
                self.rivals
                    .iter()
                    .filter(|rival| rival.0 <= slack)
                    .map(|rival| rival.1)
                    .max()
                    .unwrap_or(0),
            )
        };
        Stability {
            is_stable: found
                .at_most
                .is_some_and(|count| 10 * count <= found.total && 2 * count <= nearly_best.limit),
            seen_to_move: (0..self.is_seen.len())
                .filter(|&item| self.is_seen[item])
                .collect(),
            curve: (0..=STEPS).map(point).collect(),
            ..found
        }
    }
}
