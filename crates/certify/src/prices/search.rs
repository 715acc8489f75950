//! The search for prices, in the table's own units.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use ndarray::{Array1, ArrayView2, Axis};
use planted_check::{ClusterNode, MAX_AXES, Packed, Prices, Rejection};
use planted_model::{Distances, Groups, labels};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::boxes::Surveyor;
use super::cloud::{Peak, Reach};
use super::fork;
use super::frame::Frame;
use super::goods::{Goods, Turned};
use super::market::Market;
use super::rules::Rules;

/// A cloud of more than the first number of points is priced first as about the second.
const COARSE: [usize; 2] = [100_000, 8000];
/// The most rounds on that coarse cloud, and the gap at which they end.
const COARSE_ROUNDS: usize = 40;
const COARSE_GAP: f64 = 5e-4;
/// Prices are not tried if the checker's rounding would cost this share of the sum of squares.
const DROWNED: f64 = 0.02;
/// The share of Σλ that μ is raised by, for the checker's allowances for rounding.
const ROUNDING: f64 = 1e-8;
/// About the roundings that the checker counts in a group's sum: so many, and so many for each point.
const SUM_ROUNDINGS: [f64; 2] = [128.0, 0.5];
/// Under sizes or links, the searches that one proposal may take, and about the work of a box.
const ATTEMPTS: usize = 6;
const BOX_WORK: u64 = 20_000;

/// Prices that improve round by round. `stop` is asked often, and ends any work under way.
pub struct PriceSearch<'a> {
    node: ClusterNode<'a>,
    frame: Frame,
    turned: Arc<Turned>,
    market: Market,
    /// The place of each item in the cloud.
    places: Vec<usize>,
    /// The sum of squares within the items, in the frame's units.
    within: f64,
    /// What μ is raised by where groups lie far apart, in the same units.
    rounding: f64,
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

/// What the checker made of prices that were not searched first.
pub enum Venture {
    /// They hold, and give this score.
    Proved(Prices, f64),
    /// A centre gains too much. It has joined the pool.
    Refuted,
    /// They were stopped, or failed for another reason.
    Failed(Rejection),
}

impl<'a> PriceSearch<'a> {
    /// Prices the items of `node`, starting from an answer's `groups` and its sum of squares `value`.
    /// The last principal axes are left out, as long as they hold at most the share `losable` of that.
    ///
    /// Returns `None` where prices cannot help: with one group or a value of 0, with too many
    /// axes, or where groups lie so far apart that their insides are lost in rounding.
    pub fn new(
        (node, table): (ClusterNode<'a>, &Distances),
        (groups, value): (&Groups, f64),
        losable: f64,
        seed: u64,
        stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Option<Self> {
        let members = Vec::from_iter(node.members().iter().map(|member| member.0));
        let (points, (weights, mean_weight)) =
            (table.centred(&members), Turned::weights(table, &members));
        let labels = labels(groups, table.items());
        let own = members.iter().map(|&point| labels[point]);
        let rounding = mean_weight * rounding_of_sums(points.view(), &weights, own, groups.len());
        if groups.len() < 2
            || !value.is_normal()
            || rounding * groups.len() as f64 > DROWNED * value
        {
            return None;
        }
        let frame = Frame::new(points.view(), (&weights, mean_weight), value, losable)
            .filter(|frame| frame.turn.nrows() <= MAX_AXES)?;
        let first = Array1::from_iter(table.coordinates(members[0]).map(|x| x.estimate()));
        let turned = Turned {
            coordinates: frame.turned(points.view()),
            axes: frame.turn.nrows(),
            weights,
            is_weighted: table.is_weighted(),
            first: frame.turned(first.view().insert_axis(Axis(0))),
        };
        drop(points);
        let (means, _) = turned.means(groups.len(), members.iter().map(|&point| labels[point]));
        let centres = Vec::from_iter(means.chunks(turned.axes).map(<[f64]>::to_vec));
        let Goods {
            cloud,
            rules,
            places,
            within,
        } = turned.goods(&node);
        let mut placed = vec![None; cloud.weights.len()];
        node.members()
            .iter()
            .for_each(|&(point, item)| placed[places[item]] = labels[point]);
        let handicaps = rules.handicaps(&cloud, &centres, &placed);
        drop((labels, members, placed));
        let (mut market, mut rng) = (
            Market::new(cloud, rules, &centres, &handicaps)?,
            ChaCha8Rng::seed_from_u64(seed),
        );
        if market.prices.len() > COARSE[0]
            && !market.rules.bind_groups()
            && market.rules.outliers == 0.0
        {
            begin_coarsely(&mut market, &centres, &mut rng, stop);
        }
        market.explore(&mut rng, stop);
        Some(Self {
            best_estimate: market.estimate() + within,
            rounding: rounding / frame.worth,
            node,
            frame,
            turned: turned.into(),
            market,
            places,
            within,
            rng,
            stop,
        })
    }

    /// The search in a subproblem below this one's, from the present prices and centres.
    pub fn child(&self, node: ClusterNode<'a>) -> Self {
        let Goods {
            cloud,
            rules,
            places,
            within,
        } = self.turned.goods(&node);
        let members = self
            .node
            .members()
            .iter()
            .zip(node.members())
            .zip(&self.turned.weights);
        let moves =
            members.map(|((old, new), &weight)| (self.places[old.1], places[new.1], weight));
        let (mut market, mut rng) = (
            self.market.child(cloud, rules, &Vec::from_iter(moves)),
            self.rng.clone(),
        );
        market.explore(&mut rng, self.stop);
        Self {
            best_estimate: self.best_estimate,
            rounding: self.rounding,
            node,
            frame: self.frame.clone(),
            turned: self.turned.clone(),
            market,
            places,
            within,
            rng,
            stop: self.stop,
        }
    }

    /// The subproblem that it prices.
    pub fn node(&self) -> &ClusterNode<'a> {
        &self.node
    }

    /// Two of its items to branch on, in ascending order, unless the measure is an answer.
    pub fn fork(&self) -> Option<(usize, usize)> {
        let item = |place| self.places.iter().position(|&other| other == place);
        let [i, j] = fork::best_pair(&self.market)?.map(item);
        Some((i.min(j)?, i.max(j)?))
    }

    /// The most that the bound loses by the axes that are left out.
    pub fn lost(&self) -> f64 {
        self.frame.lost
    }

    /// The bound of the present prices, unless a centre gains more than any that was found.
    pub fn estimate(&self) -> f64 {
        (self.market.estimate() + self.within - self.market.k as f64 * self.rounding)
            * self.frame.worth
    }

    /// Improves the prices, given the best answer's `value`. Returns the work, in about nanoseconds.
    pub fn round(&mut self, value: f64) -> u64 {
        self.best_estimate = self.best_estimate.max(self.market.estimate() + self.within);
        let work = self.market.fit(
            1.0 - self.best_estimate * self.frame.worth / (value - self.frame.lost),
            self.stop,
        );
        work + self.market.explore(&mut self.rng, self.stop)
    }

    /// About the work of proposing the bound `aim`, which is below the estimate, or else some figure
    /// above `limit`. The checker's work is much the same. It may meet gains that lower the estimate.
    pub fn forecast(&mut self, aim: f64, limit: u64) -> u64 {
        if self.market.rules.bind_groups() {
            // A guess from the axes alone. The search itself keeps to its budget.
            return BOX_WORK
                * self.market.k as u64
                * 8_u64.saturating_pow(self.turned.axes.min(9) as u32);
        }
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
        if self.market.rules.bind_groups() {
            return self.propose_by_trial(aim, budget, give_up);
        }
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

    /// Under sizes or links the checker's is the only search. Each box whose middle gains too much
    /// is given up, and then the next attempt allows for the peaks there.
    fn propose_by_trial(
        &mut self,
        aim: f64,
        budget: u64,
        give_up: &(dyn Fn() -> bool + Sync),
    ) -> (Option<Proposal>, u64) {
        let (mut ceiling, mut work) = (self.floor_for(aim), 0);
        let mut tolerance = ceiling - self.market.top;
        for _ in 0..ATTEMPTS {
            let boxes =
                u32::try_from(budget.saturating_sub(work) / BOX_WORK * 4).unwrap_or(u32::MAX);
            let proposal = self.proposal(ceiling, boxes);
            let (Market { cloud, rules, .. }, prices) =
                (&self.market, &Reach::new(&self.market.prices));
            let (peaks, shown) = (Mutex::new(Vec::<Peak>::new()), AtomicU64::new(0));
            let is_hopeless = |sides: &[[f64; 2]]| {
                shown.fetch_add(1, Ordering::Relaxed);
                let middle = self.middle(sides);
                let exceeds =
                    rules.best_group(cloud, &middle, prices).peak.gain > ceiling - tolerance / 4.0;
                if exceeds {
                    let peak = rules.climb(cloud, middle, prices);
                    peaks
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push(peak);
                }
                exceeds || give_up()
            };
            let holds = self.node.prices(&proposal.prices, &is_hopeless).is_ok();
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
            self.market.admit(peaks);
            ceiling = self.market.top + tolerance;
        }
        (None, work)
    }

    /// Gives the checker the bound `aim` without a search, so that the checker's is the only one.
    pub fn venture(&mut self, aim: f64) -> Venture {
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
            Ok(score) => return Venture::Proved(prices, score),
            Err(rejection) => rejection,
        };
        let (_, middle) = narrowest
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        if middle.is_empty() || (self.stop)() {
            return Venture::Failed(rejection);
        }
        let Market {
            cloud,
            rules,
            prices,
            top,
            ..
        } = &self.market;
        let peak = rules.climb(cloud, middle, &Reach::new(prices));
        if peak.gain <= top.midpoint(ceiling) {
            return Venture::Failed(rejection);
        }
        self.market.admit(vec![peak]);
        Venture::Refuted
    }

    /// The middle of one of the checker's boxes, in the cloud's coordinates.
    fn middle(&self, sides: &[[f64; 2]]) -> Vec<f64> {
        let origins = self.turned.point(0).iter().zip(&self.turned.first);
        let middle = |(&[low, high], (own, theirs)): (&[f64; 2], (&f64, &f64))| {
            low.midpoint(high) / self.frame.unit.sqrt() + own - theirs
        };
        sides.iter().zip(origins).map(middle).collect()
    }

    fn proposal(&self, ceiling: f64, boxes: u32) -> Proposal {
        let (total, Frame { unit, worth, .. }) = (self.market.total(), &self.frame);
        let mu = ceiling + ROUNDING * total.abs() + self.rounding;
        let prices = Prices {
            mu: mu * worth,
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
            bound: (total + self.within - self.market.k as f64 * mu) * worth,
        }
    }

    /// The μ that would prove `aim`, and at least a little above every known gain.
    fn floor_for(&self, aim: f64) -> f64 {
        let (total, k) = (self.market.total(), self.market.k as f64);
        ((total + self.within - aim / self.frame.worth) / k
            - ROUNDING * total.abs()
            - self.rounding)
            .max(self.market.top + 1e-7 * total.abs() / k)
    }

    /// Groups from the measure on centres, if that gives k of them. They may break constraints. Each call may give another.
    pub fn answer(&mut self) -> Option<Groups> {
        let nearest = self
            .market
            .cloud
            .nearest(&self.market.centres(&mut self.rng), &[]);
        let mut groups = vec![Vec::new(); self.market.k];
        for &(point, item) in self.node.members() {
            groups[nearest[self.places[item]].0].push(point);
        }
        groups
            .iter()
            .all(|group| !group.is_empty())
            .then_some(groups)
    }
}

/// About the most that the checker allows for rounding in one group's gain. It sums the squared
/// distances from the first point, which may be far larger than those from the group's centre.
fn rounding_of_sums(
    points: ArrayView2<f64>,
    weights: &[f64],
    labels: impl Iterator<Item = Option<usize>>,
    k: usize,
) -> f64 {
    // Outliers count as one more group.
    let mut groups = vec![(0.0, 0.0); k + 1];
    for ((x, weight), label) in points.rows().into_iter().zip(weights).zip(labels) {
        let (size, squares) = &mut groups[label.unwrap_or(k)];
        let offsets = x.iter().zip(points.row(0));
        *squares += weight * offsets.map(|(x, first)| (x - first).powi(2)).sum::<f64>();
        *size += 1.0;
    }
    let of_group = |(size, squares): (f64, f64)| {
        (SUM_ROUNDINGS[0] + SUM_ROUNDINGS[1] * size) * f64::EPSILON * squares
    };
    groups.into_iter().map(of_group).fold(0.0, f64::max)
}

fn begin_coarsely(
    market: &mut Market,
    centres: &[Vec<f64>],
    rng: &mut ChaCha8Rng,
    stop: &(dyn Fn() -> bool + Sync),
) {
    let length = (market.prices.len() / COARSE[1].max(100 * market.k)).next_power_of_two();
    let Some(mut coarse) = (length >= 8)
        .then(|| {
            Market::new(
                market.cloud.coarsened(length),
                Rules::default(),
                centres,
                &[],
            )
        })
        .flatten()
    else {
        return;
    };
    let nearest = coarse.cloud.nearest(centres, &[]);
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
