//! When to improve the prices, when to search all centres, and when to call the checker.

use std::time::{Duration, Instant};

use planted_certify::Step;
use planted_certify::check::Prices;
use planted_certify::check::kernel::ClusterNode;
use planted_certify::prices::{DirectCheck, PriceSearch};
use planted_model::{Clustering, Groups};

use super::guess::Guesser;
use super::price_tree::Fork;
use super::tree;
use crate::engine::incumbent::Incumbent;
use crate::tuning::MAX_RELAXED_ORDER;
use crate::tuning::prices::{
    BRANCHED_GROUPS, BRANCHED_PRICING, CHEAP_PRICING, FIRST_ROUNDS, LEAST_GAIN, LONG_PRICING_SHARE,
    LOOSE_SLACK, LOSSES, MOST_COLUMNS, POLISHED_POINTS, PRICING_SHARE, PRICINGS_PER_ALLOWANCE,
    TREE_TRIAL, UNSEARCHED_ROOM, WIDEST_GAP, relaxation_work,
};

const METHOD: &str = "prices";
/// The bytes that the search and the checker hold for each point, and for each of its columns.
const BYTES: [usize; 2] = [400, 100];

pub(super) struct Pricing<'a> {
    search: PriceSearch<'a>,
    /// The steps that lead to its subproblem.
    opening: Vec<Step>,
    /// The value of the answer that the prices started from, which no bound of theirs can pass.
    ceiling: f64,
    has_branched: bool,
    /// Makes answers of the measure on centres, where that is worth its time.
    guesser: Option<&'a Guesser<'a>>,
    rounds: usize,
    /// The round of the last check.
    checked_in: usize,
    /// The work that searches of all centres have earned, and what the next is expected to take.
    credit: u64,
    pricing_work: u64,
    /// The best estimate so far.
    estimate: f64,
}

/// A subproblem to price, and the steps that lead to it.
struct Start<'a> {
    node: ClusterNode<'a>,
    opening: Vec<Step>,
    /// An answer of its own with its value, which may beat the whole problem's best.
    answer: Option<(Groups, f64)>,
}

/// Prices the table under all its constraints. Returns the prices if they are on all the axes, and
/// were proved.
pub(super) fn pursue<'a>(
    clustering: &'a Clustering<'a>,
    guesser: &'a Guesser<'a>,
    best: &mut Incumbent,
    stop: &'a (dyn Fn() -> bool + Sync),
) -> Option<Pricing<'a>> {
    let is_slow = clustering.constraints().bind() && clustering.items() > POLISHED_POINTS;
    let start = Start {
        node: ClusterNode::root(clustering),
        opening: Vec::new(),
        answer: None,
    };
    pursue_from(
        clustering,
        start,
        Some(guesser).filter(|_| !is_slow),
        best,
        stop,
    )
}

/// Prices the table without its sizes and links, which is far quicker, as the one part of a split.
/// Returns whether those prices were proved.
pub(super) fn pursue_loosely(
    clustering: &Clustering,
    best: &mut Incumbent,
    stop: &(dyn Fn() -> bool + Sync),
) -> bool {
    let parts = vec![0; clustering.items()];
    let whole = ClusterNode::root(clustering)
        .split(&parts)
        .ok()
        .and_then(|mut parts| parts.pop());
    let (Some(node), Some(points)) = (whole, clustering.points()) else {
        return false;
    };
    // From an answer that tight constraints have bent, prices would take thousands of rounds.
    let groups =
        Guesser::on_part(clustering, &node, points, best.run.clock).first(best.run.settings.seed);
    let value = clustering.objective_of(&groups).estimate();
    let start = Start {
        node,
        opening: vec![Step::Split(parts.into())],
        answer: Some((groups, value)),
    };
    pursue_from(clustering, start, None, best, stop).is_some()
}

/// Tries all the axes and then, if those are too many to search, fewer.
fn pursue_from<'a>(
    clustering: &'a Clustering<'a>,
    start: Start<'a>,
    guesser: Option<&'a Guesser<'a>>,
    best: &mut Incumbent,
    stop: &'a (dyn Fn() -> bool + Sync),
) -> Option<Pricing<'a>> {
    let (run, points) = (best.run, clustering.points()?);
    let (n, columns) = (points.items(), points.dimension()?);
    if columns > MOST_COLUMNS || !run.has_memory("the prices", n * (BYTES[0] + BYTES[1] * columns))
    {
        return None;
    }
    // The relaxation of a whole table loses less than any axis does.
    let losses = &LOSSES[..if n <= MAX_RELAXED_ORDER {
        1
    } else {
        LOSSES.len()
    }];
    let mut lost = None;
    for &losable in losses.iter().take_while(|_| !stop()) {
        let answer = match start.answer {
            Some((ref groups, value)) if value < best.value() => (groups, value),
            _ => (best.groups(), best.value()),
        };
        let ceiling = answer.1;
        let search = PriceSearch::new(
            (start.node.clone(), points),
            answer,
            losable,
            run.settings.seed,
            stop,
        );
        let is_new = |search: &PriceSearch| lost.replace(search.lost()) != Some(search.lost());
        let Some(mut search) = search.filter(is_new) else {
            continue;
        };
        let limit = allowance(n, best);
        let pricing_work = search.forecast(search.estimate() - WIDEST_GAP * ceiling, limit);
        let mut pricing = Pricing {
            search,
            opening: start.opening.clone(),
            ceiling,
            has_branched: false,
            guesser,
            rounds: 0,
            checked_in: 0,
            credit: 0,
            pricing_work,
            estimate: f64::MIN,
        };
        if pricing_work <= limit && pricing.improve(best) {
            return (losable == LOSSES[0]).then_some(pricing);
        }
    }
    None
}

/// How an attempt to prove the present prices ended.
enum Attempt {
    /// All centres were searched.
    Searched,
    /// The checker met a centre that gains too much, which the next round takes into account.
    Refuted,
    /// Nothing more fits in the time.
    Spent,
}

impl<'a> Pricing<'a> {
    /// Branches, if the gap is small enough for that to narrow it. A tree that gains little gives the time back.
    pub(super) fn branch(&mut self, clustering: &'a Clustering<'a>, best: &mut Incumbent) {
        let (goal, before) = (self.goal(best), best.bound());
        let is_near = (goal - before) * clustering.k() as f64 <= BRANCHED_GROUPS * best.value();
        if is_near
            && self.pricing_work <= BRANCHED_PRICING
            && !std::mem::replace(&mut self.has_branched, true)
            && let Some(guesser) = self.guesser
            && best.goes_on_to("branching")
            && let Some(fork) = Fork::new(self.search.clone(), before)
        {
            let trial = (1 + TREE_TRIAL) * best.run.count(0).max(BRANCHED_PRICING);
            let gains = |best: &Incumbent| {
                best.run.count(0) < trial || best.bound() - before > LEAST_GAIN * (goal - before)
            };
            tree::search(clustering, guesser, fork, gains, best);
            best.goes_on_to("pricing");
        }
    }

    /// Works until the gap closes or the prices stall, and proves what it can of them. Returns
    /// whether that is close to their estimate.
    pub(super) fn improve(&mut self, best: &mut Incumbent) -> bool {
        let started = Instant::now();
        let (mut review, mut gap_then) = ((2 * self.rounds).max(FIRST_ROUNDS), f64::INFINITY);
        while best.is_open() {
            let mut stalled = false;
            if self.rounds >= review {
                let gap = (self.value(best) - self.estimate).max(0.0);
                stalled = gap >= (1.0 - LEAST_GAIN) * std::mem::replace(&mut gap_then, gap);
                review = 2 * self.rounds;
            }
            stalled |= self.estimate > 0.0 && !best.pays(self.estimate.min(best.value()), 1.0);
            // Until a bound is proved, the rounds must leave most of the time for proving it.
            let pressed = self.is_unproved(best) && !best.run.clock.allows(8 * started.elapsed());
            let aim = self.aim(best);
            if stalled || pressed || aim >= self.goal(best) {
                let is_done = match self.prove_what_fits(best) {
                    Attempt::Searched => stalled || self.has_met_goal(best),
                    Attempt::Refuted => false,
                    Attempt::Spent => true,
                };
                if is_done {
                    break;
                }
            } else if self.pricing_work <= self.credit.min(CHEAP_PRICING) {
                self.price(aim, 2 * self.credit, best);
            }
            if best.is_open() {
                self.round(best);
            }
        }
        !self.is_unproved(best)
    }

    /// The least sum of squares that is known in the subproblem.
    fn value(&self, best: &Incumbent) -> f64 {
        self.ceiling.min(best.value())
    }

    /// The checker's bound is a little under the one that was aimed at.
    fn has_met_goal(&self, best: &Incumbent) -> bool {
        let goal = self.goal(best);
        best.bound() >= goal - 0.01 * (self.value(best) - goal)
    }

    fn is_unproved(&self, best: &Incumbent) -> bool {
        best.bound() < self.estimate - WIDEST_GAP * best.value()
    }

    fn round(&mut self, best: &mut Incumbent) {
        self.rounds += 1;
        let work = self.search.round(self.value(best));
        best.run.count(work);
        self.credit += (PRICING_SHARE * work as f64) as u64;
        // An estimate above an answer's value only shows that a centre was missed.
        if self.search.estimate() <= self.value(best) * (1.0 + 1e-6) {
            self.estimate = self.estimate.max(self.search.estimate());
        }
        if self.rounds.is_multiple_of(4)
            && let Some(guesser) = self.guesser
            && let Some(groups) = self.search.answer()
        {
            let polished = guesser.polish(&groups);
            let crossed = guesser.combine(best.groups(), &polished);
            best.offer(polished);
            if let Some(crossed) = crossed {
                best.offer(crossed);
            }
        }
    }

    /// The bound to ask of the present prices. A little slack spares most of the boxes.
    fn aim(&self, best: &Incumbent) -> f64 {
        let (value, estimate) = (self.value(best), self.search.estimate());
        let slack = (0.05 * (value - estimate)).max(0.05 * best.run.settings.gap * value);
        (estimate - slack).min(self.goal(best))
    }

    /// A bound that makes the best answer optimal, or that is all but what the missing axes and
    /// constraints lose.
    fn goal(&self, best: &Incumbent) -> f64 {
        let value = self.value(best);
        let lost = 1.1 * self.search.lost() + LOOSE_SLACK * (best.value() - value);
        value - (0.98 * best.run.settings.gap * value).max(lost)
    }

    /// Searches all centres if there is time for that and the check. Otherwise the checker alone
    /// tries a bound with some room for peaks that were missed.
    fn prove_what_fits(&mut self, best: &mut Incumbent) -> Attempt {
        let limit = allowance(self.search.node().order(), best);
        let work = self.search.forecast(self.aim(best), limit);
        if work <= limit / PRICINGS_PER_ALLOWANCE {
            return match self.price(self.aim(best), (limit / 2).max(CHEAP_PRICING), best) {
                true => Attempt::Searched,
                false => Attempt::Spent,
            };
        }
        log::info!(
            "searching all centres would take about {:.1e} ns",
            work as f64
        );
        let room = UNSEARCHED_ROOM * best.value();
        let aim = self.search.estimate() - room;
        if aim <= best.bound() + room || work.min(self.search.forecast(aim, limit)) > limit {
            return Attempt::Spent;
        }
        match self.search.check_directly(aim) {
            DirectCheck::Proved(prices, score) => self.accept(prices, score, best),
            DirectCheck::Refuted => {
                log::info!("the checker met a centre that the prices had missed");
                return Attempt::Refuted;
            }
            DirectCheck::Failed(rejection) => {
                log::info!("a direct check by {METHOD} failed: {rejection}")
            }
        }
        Attempt::Spent
    }

    /// Searches all centres, and has the checker repeat that if the bound is worth its time.
    /// Returns whether the search ended.
    fn price(&mut self, aim: f64, budget: u64, best: &mut Incumbent) -> bool {
        let (clock, started) = (best.run.clock, Instant::now());
        // The checker takes about as long as this search.
        let too_late = || {
            !clock.allows(
                started
                    .elapsed()
                    .mul_f64(1.3)
                    .saturating_sub(Duration::from_millis(100)),
            )
        };
        let (proposal, work) = self.search.propose(aim, budget, &too_late);
        self.credit = self.credit.saturating_sub(work);
        self.pricing_work = if proposal.is_some() { work } else { 2 * work };
        let Some(proposal) = proposal else {
            return false;
        };
        let (gain, left) = (proposal.bound - best.bound(), best.value() - best.bound());
        let closes = best.value() - proposal.bound < best.run.settings.gap * best.value();
        // A cheap check is made for any gain, but only now and then.
        let is_due = work < CHEAP_PRICING && self.rounds >= self.checked_in + self.checked_in / 8;
        if gain > 0.0 && (closes || is_due || gain > 0.3 * left) {
            self.checked_in = self.rounds;
            match self
                .search
                .node()
                .prices(&proposal.prices, &|_| clock.stopped())
            {
                Ok(score) => self.accept(proposal.prices, score, best),
                Err(_) if clock.stopped() => {}
                Err(rejection) => best.run.refused(METHOD, &rejection),
            }
        }
        true
    }

    /// Takes prices whose `score` the checker has proved.
    fn accept(&self, prices: Prices, score: f64, best: &mut Incumbent) {
        let steps = self
            .opening
            .iter()
            .cloned()
            .chain([Step::Prices(prices.into())]);
        best.accept(score, Ok(Vec::from_iter(steps).into()), METHOD);
    }
}

/// The most work that one search of all centres may take.
fn allowance(points: usize, best: &Incumbent) -> u64 {
    let share = LONG_PRICING_SHARE * rayon::current_num_threads() as f64;
    let in_time = best
        .run
        .clock
        .time_left()
        .map(|left| (share * left.as_nanos() as f64) as u64);
    relaxation_work(points).min(in_time.unwrap_or(u64::MAX))
}
