//! From prices to a step for the checker, which needs a μ that no centre's gain passes.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use planted_check::{Packed, Prices, Rejection};

use super::frame::Frame;
use super::master::Master;
use super::points::{Peak, Reach};
use super::pricing::Pricer;
use super::search::PriceSearch;

/// The share of Σλ that μ is raised by, for the checker's allowances for rounding.
const ROUNDING: f64 = 1e-8;
/// Under sizes or links, the searches that one proposal may take, and about the work of a box.
const ATTEMPTS: usize = 6;
const BOX_WORK: u64 = 20_000;

/// A step for the checker.
pub struct Proposal {
    /// The step's contents.
    pub prices: Prices,
    /// One for each of the subproblem's zones.
    pub tolls: Vec<f64>,
    /// About the sum of squares that they prove.
    pub bound: f64,
}

/// What the checker made of prices that were not searched first.
pub enum DirectCheck {
    /// They hold, and give this score.
    Proved(Prices, f64),
    /// A centre gains too much. It has joined the pool.
    Refuted,
    /// They were stopped, or failed for another reason.
    Failed(Rejection),
}

impl PriceSearch<'_> {
    /// About the work of proposing the bound `aim`, which is below the estimate, or else some figure
    /// above `limit`. The checker's work is much the same. It may meet gains that lower the estimate.
    pub fn forecast(&mut self, aim: f64, limit: u64) -> u64 {
        if self.master.rules.bind_groups() {
            // A guess from the axes alone. The search itself keeps to its budget.
            return BOX_WORK
                * self.master.k as u64
                * 8_u64.saturating_pow(self.turned.axes.min(9) as u32);
        }
        let (floor, prices) = (self.floor_for(aim), &Reach::new(&self.master.prices));
        let pricer = Pricer {
            points: &self.master.points,
            prices,
            zones: &self.master.rules.zones,
            tolerance: floor - self.master.top,
            stop: self.stop,
        };
        let forecast = pricer.forecast(floor, limit, &mut self.rng);
        self.master.admit(forecast.peaks);
        forecast.work
    }

    /// Searches all centres, to propose the bound `aim`, which is below the estimate. A centre that
    /// gains too much for that lowers the bound, and joins the pool. There is no proposal if the
    /// search passes its `budget` of work, or `give_up` says so. Also returns the work.
    pub fn propose(
        &mut self,
        aim: f64,
        budget: u64,
        give_up: &(dyn Fn() -> bool + Sync),
    ) -> (Option<Proposal>, u64) {
        if self.master.rules.bind_groups() {
            return self.propose_by_trial(aim, budget, give_up);
        }
        let (floor, prices) = (self.floor_for(aim), &Reach::new(&self.master.prices));
        let pricer = Pricer {
            points: &self.master.points,
            prices,
            zones: &self.master.rules.zones,
            tolerance: floor - self.master.top,
            stop: give_up,
        };
        let price = pricer.price(floor, budget);
        self.master.admit(price.peaks);
        let boxes = u32::try_from(4 * price.boxes + 1000).unwrap_or(u32::MAX);
        (
            price.ceiling.map(|ceiling| self.proposal(ceiling, boxes)),
            price.work,
        )
    }

    /// Under sizes or links the checker's is the only search. Each box whose middle gains too much
    /// is given up, and then the next attempt allows for the peaks there.
    fn propose_by_trial(
        &mut self,
        aim: f64,
        budget: u64,
        give_up: &(dyn Fn() -> bool + Sync),
    ) -> (Option<Proposal>, u64) {
        let (mut ceiling, mut work) = (self.floor_for(aim), 0);
        let mut tolerance = ceiling - self.master.top;
        for _ in 0..ATTEMPTS {
            let boxes =
                u32::try_from(budget.saturating_sub(work) / BOX_WORK * 4).unwrap_or(u32::MAX);
            let proposal = self.proposal(ceiling, boxes);
            let (Master { points, rules, .. }, prices) =
                (&self.master, &Reach::new(&self.master.prices));
            let (peaks, shown) = (Mutex::new(Vec::<Peak>::new()), AtomicU64::new(0));
            let is_hopeless = |sides: &[[f64; 2]]| {
                shown.fetch_add(1, Ordering::Relaxed);
                let middle = self.middle(sides);
                let exceeds =
                    rules.best_group(points, &middle, prices).peak.gain > ceiling - tolerance / 4.0;
                if exceeds {
                    let peak = rules.climb(points, middle, prices);
                    peaks
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push(peak);
                }
                exceeds || give_up()
            };
            let holds = self
                .node
                .prices_with_tolls(&proposal.prices, &proposal.tolls, &is_hopeless)
                .is_ok();
            work += 3 * BOX_WORK * shown.into_inner();
            if holds {
                return (Some(proposal), work);
            }
            if work > budget || give_up() {
                break;
            }
            let mut peaks = peaks.into_inner().unwrap_or_else(PoisonError::into_inner);
            peaks.sort_by(|a, b| a.centre.partial_cmp(&b.centre).expect("centres are finite"));
            tolerance *= if peaks.is_empty() { 8.0 } else { 1.2 };
            self.master.admit(peaks);
            ceiling = self.master.top + tolerance;
        }
        (None, work)
    }

    /// Gives the checker the bound `aim` without a search, so that the checker's is the only one.
    pub fn check_directly(&mut self, aim: f64) -> DirectCheck {
        let ceiling = self.floor_for(aim);
        let prices = self.proposal(ceiling, u32::MAX).prices;
        // The checker halves its boxes without end around a centre that gains too much.
        let narrowest = Mutex::new((f64::INFINITY, Vec::new()));
        let watch = |sides: &[[f64; 2]]| {
            let width: f64 = sides.iter().map(|[low, high]| high - low).sum();
            let mut narrowest = narrowest.lock().unwrap_or_else(PoisonError::into_inner);
            if width < narrowest.0 {
                *narrowest = (width, self.middle(sides));
            }
            (self.stop)()
        };
        let rejection = match self.node.prices(&prices, &watch) {
            Ok(score) => return DirectCheck::Proved(prices, score),
            Err(rejection) => rejection,
        };
        let (_, middle) = narrowest
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        if middle.is_empty() || (self.stop)() {
            return DirectCheck::Failed(rejection);
        }
        let Master {
            points,
            rules,
            prices,
            top,
            ..
        } = &self.master;
        let peak = rules.climb(points, middle, &Reach::new(prices));
        if peak.gain <= top.midpoint(ceiling) {
            return DirectCheck::Failed(rejection);
        }
        self.master.admit(vec![peak]);
        DirectCheck::Refuted
    }

    /// The middle of one of the checker's boxes, in the point set's coordinates.
    fn middle(&self, sides: &[[f64; 2]]) -> Vec<f64> {
        let middle = |&[low, high]: &[f64; 2]| low.midpoint(high) / self.frame.unit.sqrt();
        sides.iter().map(middle).collect()
    }

    fn proposal(&self, ceiling: f64, boxes: u32) -> Proposal {
        let (total, Frame { unit, worth, .. }) = (self.master.total(), &self.frame);
        let mu = ceiling + ROUNDING * total.abs() + self.rounding;
        let prices = Prices {
            mu: mu * worth,
            lambda: Packed(
                self.places
                    .iter()
                    .map(|&place| self.master.prices[place] * unit)
                    .collect(),
            ),
            turn: Packed(self.frame.turn.iter().copied().collect()),
            boxes,
        };
        Proposal {
            prices,
            tolls: self
                .master
                .rules
                .zones
                .0
                .iter()
                .map(|zone| zone.toll * worth)
                .collect(),
            bound: (total + self.within - self.master.k as f64 * mu) * worth,
        }
    }

    /// The μ that would prove `aim`, and at least a little above every known gain.
    fn floor_for(&self, aim: f64) -> f64 {
        let (total, k) = (self.master.total(), self.master.k as f64);
        ((total + self.within - aim / self.frame.worth) / k
            - ROUNDING * total.abs()
            - self.rounding)
            .max(self.master.top + 1e-7 * total.abs() / k)
    }
}
