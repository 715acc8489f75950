//! When to improve the prices, when to search all centres, and when to call the checker.

use std::time::{Duration, Instant};

use planted_certify::Step;
use planted_certify::check::{ClusterNode, Prices};
use planted_certify::prices::PriceSearch;
use planted_model::Clustering;

use super::guess::Guesser;
use crate::incumbent::Incumbent;
use crate::tuning::MAX_RELAXED_ORDER;
use crate::tuning::prices::{
    CHEAP_CHECK, FIRST_ROUNDS, LEAST_GAIN, LONG_SURVEY_SHARE, LOSSES, MOST_COLUMNS, SURVEY_SHARE,
    WIDEST_GAP, relaxation_work,
};

const METHOD: &str = "prices";
/// The bytes that the search and the checker hold for each point, and for each of its columns.
const BYTES: [usize; 2] = [400, 100];

pub(super) struct Pricing<'a> {
    search: PriceSearch<'a>,
    root: ClusterNode<'a>,
    guesser: &'a Guesser<'a>,
    rounds: usize,
    /// The round of the last check.
    checked_in: usize,
    /// The work that searches of all centres have earned, and what the next is expected to take.
    credit: u64,
    survey_work: u64,
    /// The best estimate so far.
    estimate: f64,
}

impl<'a> Pricing<'a> {
    /// Prices on all the axes or, if those are too many to search, on fewer. `None` if even that
    /// could not be proved.
    pub(super) fn new(
        clustering: &'a Clustering<'a>,
        guesser: &'a Guesser<'a>,
        best: &Incumbent,
        stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Option<Self> {
        let (run, points) = (best.run, clustering.points()?);
        let (n, columns) = (points.items(), points.dimension()?);
        let fits = columns <= MOST_COLUMNS
            && run.has_memory("the prices", n * (BYTES[0] + BYTES[1] * columns));
        let centred = fits.then(|| points.centred(&Vec::from_iter(0..n)))?;
        // The relaxation of a whole table loses less than any axis does.
        let losses = &LOSSES[..if n <= MAX_RELAXED_ORDER {
            1
        } else {
            LOSSES.len()
        }];
        let (limit, mut lost) = (allowance(n, best), None);
        for &losable in losses.iter().take_while(|_| !stop()) {
            let answer = (best.groups(), best.value());
            let search = PriceSearch::new(centred.view(), answer, losable, run.settings.seed, stop);
            let Some(mut search) =
                search.filter(|search| lost.replace(search.lost()) != Some(search.lost()))
            else {
                continue;
            };
            let survey_work = search.forecast(search.estimate() - WIDEST_GAP * best.value(), limit);
            log::info!(
                "searching all centres would take about {:.1e} ns",
                survey_work as f64
            );
            if survey_work <= limit {
                let root = ClusterNode::root(clustering);
                return Some(Self {
                    search,
                    root,
                    guesser,
                    rounds: 0,
                    checked_in: 0,
                    credit: 0,
                    survey_work,
                    estimate: f64::MIN,
                });
            }
        }
        None
    }

    /// Works until the gap closes or the prices stall, and proves what it can of them. Returns
    /// whether that is all that prices on every axis estimate.
    pub(super) fn pursue(&mut self, best: &mut Incumbent) -> bool {
        let started = Instant::now();
        let (mut review, mut gap_then) = ((2 * self.rounds).max(FIRST_ROUNDS), f64::INFINITY);
        while best.is_open() {
            let mut stalled = false;
            if self.rounds >= review {
                let gap = best.value() - self.estimate;
                stalled = gap > (1.0 - LEAST_GAIN) * std::mem::replace(&mut gap_then, gap);
                review = 2 * self.rounds;
            }
            // Until a bound is proved, the rounds must leave most of the time for proving it.
            let unproved = best.bound() < self.estimate - WIDEST_GAP * best.value();
            let pressed = unproved && !best.run.clock.allows(4 * started.elapsed());
            let aim = self.aim(best);
            if stalled || pressed || aim >= self.goal(best) {
                if !self.prove_what_fits(aim, best) {
                    return false;
                }
                if stalled || best.bound() >= self.goal(best) - 0.01 * self.search.lost() {
                    break;
                }
            } else if self.credit >= self.survey_work {
                self.survey(aim, 2 * self.credit, best);
            }
            if best.is_open() {
                self.round(best);
            }
        }
        self.search.lost() <= best.run.settings.gap * best.value()
    }

    fn round(&mut self, best: &mut Incumbent) {
        self.rounds += 1;
        let work = self.search.round(best.value());
        self.credit += (SURVEY_SHARE * work as f64) as u64;
        self.estimate = self.estimate.max(self.search.estimate());
        if self.rounds.is_multiple_of(4)
            && let Some(groups) = self.search.answer()
        {
            let polished = self.guesser.polish(&groups);
            let crossed = self.guesser.combine(best.groups(), &polished);
            best.offer(polished);
            best.offer(crossed);
        }
    }

    /// The bound to ask of the present prices. A little slack spares most of the boxes.
    fn aim(&self, best: &Incumbent) -> f64 {
        let (value, estimate) = (best.value(), self.search.estimate());
        let slack = (0.05 * (value - estimate)).max(0.05 * best.run.settings.gap * value);
        (estimate - slack).min(self.goal(best))
    }

    /// A bound that makes the best answer optimal, or that is all but what the missing axes lose.
    fn goal(&self, best: &Incumbent) -> f64 {
        best.value() - (0.98 * best.run.settings.gap * best.value()).max(1.1 * self.search.lost())
    }

    /// Proves `aim`, or else the closest bound that the allowance affords. Returns whether it was `aim`.
    fn prove_what_fits(&mut self, aim: f64, best: &mut Incumbent) -> bool {
        let (limit, mut lowered) = (allowance(self.root.members().len(), best), aim);
        let estimate = self.search.estimate();
        while lowered > best.bound() {
            let work = self.search.forecast(lowered, limit);
            log::info!(
                "the bound {lowered} would take about {:.1e} ns",
                work as f64
            );
            if work <= limit {
                return self.survey(lowered, 2 * limit, best) && lowered == aim;
            }
            lowered = estimate - (2.0 * (estimate - lowered)).max(1e-3 * best.value());
        }
        lowered == aim
    }

    /// Searches all centres, and has the checker repeat that if the bound is worth its time.
    /// Returns whether the search ended.
    fn survey(&mut self, aim: f64, budget: u64, best: &mut Incumbent) -> bool {
        let (clock, started) = (best.run.clock, Instant::now());
        // The checker takes up to twice as long as this search.
        let too_late = || {
            !clock.allows(
                started
                    .elapsed()
                    .mul_f64(1.8)
                    .saturating_sub(Duration::from_millis(100)),
            )
        };
        let (proposal, work) = self.search.propose(aim, budget, &too_late);
        self.credit = self.credit.saturating_sub(work);
        self.survey_work = if proposal.is_some() { work } else { 2 * work };
        let Some(proposal) = proposal else {
            return false;
        };
        let (gain, left) = (proposal.bound - best.bound(), best.value() - best.bound());
        let closes = best.value() - proposal.bound < best.run.settings.gap * best.value();
        // A cheap check is made for any gain, but only now and then.
        let is_due = work < CHEAP_CHECK && self.rounds >= self.checked_in + self.checked_in / 8;
        if gain > 0.0 && (closes || is_due || gain > 0.3 * left) {
            self.checked_in = self.rounds;
            self.check(proposal.prices, best);
        }
        true
    }

    fn check(&self, prices: Prices, best: &mut Incumbent) {
        let clock = best.run.clock;
        match self.root.prices(&prices, &|| clock.stopped()) {
            Ok(score) => best.accept(score, Ok(vec![Step::Prices(prices.into())].into()), METHOD),
            Err(_) if clock.stopped() => {}
            Err(rejection) => best.run.refused(METHOD, &rejection),
        }
    }
}

/// The most work that one search of all centres may take.
fn allowance(points: usize, best: &Incumbent) -> u64 {
    let share = LONG_SURVEY_SHARE * rayon::current_num_threads() as f64;
    let in_time = best
        .run
        .clock
        .time_left()
        .map(|left| (share * left.as_nanos() as f64) as u64);
    relaxation_work(points).min(in_time.unwrap_or(u64::MAX))
}
