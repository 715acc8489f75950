//! The search for prices, in the table's own units.

use ndarray::ArrayView2;
use planted_check::{MAX_AXES, Packed, Prices};
use planted_model::Groups;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::boxes::Surveyor;
use super::cloud::{Cloud, Reach};
use super::frame::Frame;
use super::market::Market;

/// A cloud of more than the first number of points is priced first as about the second.
const COARSE: [usize; 2] = [100_000, 8000];
/// The most rounds on that coarse cloud, and the gap at which they end.
const COARSE_ROUNDS: usize = 40;
const COARSE_GAP: f64 = 5e-4;
/// Points this far out, in squared typical distances, would drown the gains in rounding errors.
const FURTHEST: f64 = 1e6;
/// The share of Σλ that μ is raised by, for the checker's allowances for rounding.
const ROUNDING: f64 = 1e-8;

/// Prices that improve round by round. `stop` is asked often, and ends any work under way.
pub struct PriceSearch<'a> {
    frame: Frame,
    market: Market,
    /// The place of each point in the cloud.
    places: Vec<usize>,
    rng: ChaCha8Rng,
    stop: &'a (dyn Fn() -> bool + Sync),
    best_estimate: f64,
}

/// A step for the checker.
pub struct Proposal {
    /// The step's contents.
    pub prices: Prices,
    /// About the sum of squares that they prove.
    pub bound: f64,
}

impl<'a> PriceSearch<'a> {
    /// Starts from an answer's `groups` of the centred `points`, and its sum of squares `value`.
    /// The last principal axes are left out, as long as they hold at most the share `losable` of that.
    ///
    /// Returns `None` where prices cannot help: with one group or a value of 0, with too many
    /// axes, or where groups lie so far apart that their insides are lost in rounding.
    pub fn new(
        points: ArrayView2<f64>,
        (groups, value): (&Groups, f64),
        losable: f64,
        seed: u64,
        stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Option<Self> {
        let n = points.nrows();
        let furthest = points.fold(0.0, |most, x| (x * x).max(most));
        if groups.len() < 2 || !value.is_normal() || furthest > FURTHEST * value / n as f64 {
            return None;
        }
        let frame =
            Frame::new(points, value, losable).filter(|frame| frame.turn.nrows() <= MAX_AXES)?;
        let (turned, axes) = (frame.turned(points), frame.turn.nrows());
        let mean = |group: &Vec<usize>| {
            Vec::from_iter((0..axes).map(|axis| {
                group.iter().map(|i| turned[i * axes + axis]).sum::<f64>() / group.len() as f64
            }))
        };
        let (centres, (cloud, places)) = (
            Vec::from_iter(groups.iter().map(mean)),
            Cloud::new(&turned, axes),
        );
        let (mut market, mut rng) = (
            Market::new(cloud, &centres)?,
            ChaCha8Rng::seed_from_u64(seed),
        );
        if market.prices.len() > COARSE[0] {
            begin_coarsely(&mut market, &centres, &mut rng, stop);
        }
        market.explore(&mut rng, stop);
        Some(Self {
            best_estimate: market.estimate(),
            frame,
            market,
            places,
            rng,
            stop,
        })
    }

    /// The most that the bound loses by the axes that are left out.
    pub fn lost(&self) -> f64 {
        self.frame.lost
    }

    /// The bound of the present prices, unless a centre gains more than any that was found.
    pub fn estimate(&self) -> f64 {
        self.market.estimate() * self.frame.unit
    }

    /// Improves the prices, given the best answer's `value`. Returns the work, in about nanoseconds.
    pub fn round(&mut self, value: f64) -> u64 {
        self.best_estimate = self.best_estimate.max(self.market.estimate());
        let work = self.market.fit(
            1.0 - self.best_estimate * self.frame.unit / (value - self.frame.lost),
            self.stop,
        );
        work + self.market.explore(&mut self.rng, self.stop)
    }

    /// About the work of proposing the bound `aim`, which is below the estimate, or else some figure
    /// above `limit`. The checker's work is much the same. It may meet gains that lower the estimate.
    pub fn forecast(&mut self, aim: f64, limit: u64) -> u64 {
        let (floor, prices) = (self.floor_for(aim), &Reach::new(&self.market.prices));
        let surveyor = Surveyor {
            cloud: &self.market.cloud,
            prices,
            tolerance: floor - self.market.top,
            stop: self.stop,
        };
        let forecast = surveyor.forecast(floor, limit, &mut self.rng);
        self.market.admit(forecast.peaks);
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
        let (floor, prices) = (self.floor_for(aim), &Reach::new(&self.market.prices));
        let surveyor = Surveyor {
            cloud: &self.market.cloud,
            prices,
            tolerance: floor - self.market.top,
            stop: give_up,
        };
        let survey = surveyor.survey(floor, budget);
        self.market.admit(survey.peaks);
        let boxes = u32::try_from(4 * survey.boxes + 1000).unwrap_or(u32::MAX);
        (
            survey.ceiling.map(|ceiling| self.proposal(ceiling, boxes)),
            survey.work,
        )
    }

    /// Proposes the bound `aim` without a search, so that the checker's is the only one. It fails
    /// there if some centre gains too much.
    pub fn venture(&self, aim: f64) -> Proposal {
        self.proposal(self.floor_for(aim), u32::MAX)
    }

    fn proposal(&self, ceiling: f64, boxes: u32) -> Proposal {
        let (total, unit) = (self.market.total(), self.frame.unit);
        let mu = ceiling + ROUNDING * total.abs();
        let prices = Prices {
            mu: mu * unit,
            lambda: Packed(
                self.places
                    .iter()
                    .map(|&place| self.market.prices[place] * unit)
                    .collect(),
            ),
            turn: Packed(self.frame.turn.iter().copied().collect()),
            boxes,
        };
        Proposal {
            prices,
            bound: (total - self.market.k as f64 * mu) * unit,
        }
    }

    /// The μ that would prove `aim`, and at least a little above every known gain.
    fn floor_for(&self, aim: f64) -> f64 {
        let (total, k) = (self.market.total(), self.market.k as f64);
        ((total - aim / self.frame.unit) / k - ROUNDING * total.abs())
            .max(self.market.top + 1e-7 * total.abs() / k)
    }

    /// An answer from the measure on centres, if that gives k groups. Each call may give another.
    pub fn answer(&mut self) -> Option<Groups> {
        let nearest = self
            .market
            .cloud
            .nearest(&self.market.centres(&mut self.rng));
        let mut groups = vec![Vec::new(); self.market.k];
        (0..)
            .zip(&self.places)
            .for_each(|(point, &place)| groups[nearest[place].0].push(point));
        groups
            .iter()
            .all(|group| !group.is_empty())
            .then_some(groups)
    }
}

fn begin_coarsely(
    market: &mut Market,
    centres: &[Vec<f64>],
    rng: &mut ChaCha8Rng,
    stop: &(dyn Fn() -> bool + Sync),
) {
    let length = (market.prices.len() / COARSE[1].max(100 * market.k)).next_power_of_two();
    let Some(mut coarse) = (length >= 8)
        .then(|| Market::new(market.cloud.coarsened(length), centres))
        .flatten()
    else {
        return;
    };
    let nearest = coarse.cloud.nearest(centres);
    let value: f64 = nearest
        .iter()
        .zip(&coarse.cloud.weights)
        .map(|((_, first, _), w)| w * first)
        .sum();
    for _ in 0..COARSE_ROUNDS {
        coarse.explore(rng, stop);
        let gap = 1.0 - coarse.estimate() / value;
        if gap < COARSE_GAP || stop() {
            break;
        }
        coarse.fit(gap, stop);
    }
    market.extend(coarse, length, centres);
}
