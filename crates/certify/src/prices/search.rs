//! The search for prices, in the table's own units.

use std::sync::Arc;

use ndarray::ArrayView2;
use planted_check::kernel::ClusterNode;
use planted_check::{Ball, MAX_AXES, Packed};
use planted_model::{Distances, Groups, labels};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::fork::{self, Division};
use super::frame::Frame;
use super::items::{Items, Turned};
use super::master::Master;
use super::points::squared_distance;
use super::rules::Rules;
use super::zones::Zones;

/// A point set of more than the first number of points is priced first as about the second.
const COARSE: [usize; 2] = [100_000, 8000];
/// The most rounds on that coarse point set, and the gap at which they end.
const COARSE_ROUNDS: usize = 40;
const COARSE_GAP: f64 = 5e-4;
/// Prices are not tried if the checker's rounding would cost this share of the sum of squares.
const DROWNED: f64 = 0.02;
/// A link moves the bound far less than present gains show, so it serves only where the counts of centres are all but whole.
const PAIR_DISCOUNT: f64 = 1e-3;

/// Prices that improve round by round. `stop` is asked often, and ends any work under way.
#[derive(Clone)]
pub struct PriceSearch<'a> {
    pub(super) node: ClusterNode<'a>,
    pub(super) frame: Frame,
    pub(super) turned: Arc<Turned>,
    pub(super) master: Master,
    /// The place of each item in the point set.
    pub(super) places: Vec<usize>,
    /// The sum of squares within the items, in the frame's units.
    pub(super) within: f64,
    /// What μ is raised by where groups lie far apart, in the same units.
    pub(super) rounding: f64,
    pub(super) rng: ChaCha8Rng,
    pub(super) stop: &'a (dyn Fn() -> bool + Sync),
    best_estimate: f64,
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
            (table.scaled(&members), Turned::weights(table, &members));
        let labels = labels(groups, table.items());
        if groups.len() < 2 || !value.is_normal() {
            return None;
        }
        let frame = Frame::new(points.view(), (&weights, mean_weight), value, losable)
            .filter(|frame| frame.turn.nrows() <= MAX_AXES)?;
        let own = members.iter().map(|&point| labels[point]);
        let rounding = rounding_of_points(points.view(), &weights, own, groups.len(), &frame);
        if rounding * groups.len() as f64 * frame.worth > DROWNED * value {
            return None;
        }
        let turned = Turned {
            coordinates: frame.turned(points.view()),
            axes: frame.turn.nrows(),
            weights,
            is_weighted: table.is_weighted(),
        };
        drop(points);
        let (means, _) = turned.means(groups.len(), members.iter().map(|&point| labels[point]));
        let centres = Vec::from_iter(means.chunks(turned.axes).map(<[f64]>::to_vec));
        let Items {
            points,
            rules,
            places,
            within,
        } = turned.items(&node);
        let mut placed = vec![None; points.weights.len()];
        node.members()
            .iter()
            .for_each(|&(point, item)| placed[places[item]] = labels[point]);
        let handicaps = rules.handicaps(&points, &centres, &placed);
        drop((labels, members, placed));
        let (mut master, mut rng) = (
            Master::new(points, rules, &centres, &handicaps)?,
            ChaCha8Rng::seed_from_u64(seed),
        );
        if master.prices.len() > COARSE[0]
            && !master.rules.bind_groups()
            && master.rules.outliers == 0.0
        {
            begin_coarsely(&mut master, &centres, &mut rng, stop);
        }
        master.explore(&mut rng, stop);
        Some(Self {
            best_estimate: master.estimate() + within,
            rounding,
            node,
            frame,
            turned: turned.into(),
            master,
            places,
            within,
            rng,
            stop,
        })
    }

    /// The search in a subproblem below this one's, from the present prices and centres.
    pub fn child(&self, node: ClusterNode<'a>) -> Self {
        let Items {
            points,
            mut rules,
            places,
            within,
        } = self.turned.items(&node);
        rules.zones = Zones::new(node.zones(), self.frame.unit, |point| {
            self.turned
                .point(node.members().partition_point(|member| member.0 < point))
        });
        let members = self
            .node
            .members()
            .iter()
            .zip(node.members())
            .zip(&self.turned.weights);
        let moves =
            members.map(|((old, new), &weight)| (self.places[old.1], places[new.1], weight));
        let (mut master, mut rng) = (
            self.master.child(points, rules, &Vec::from_iter(moves)),
            self.rng.clone(),
        );
        master.explore(&mut rng, self.stop);
        Self {
            best_estimate: self.best_estimate,
            rounding: self.rounding,
            node,
            frame: self.frame.clone(),
            turned: self.turned.clone(),
            master,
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

    /// Where to branch, unless the measure is an answer.
    pub fn fork(&self) -> Option<Division> {
        let (pair, count) = (
            fork::best_pair(&self.master),
            fork::best_count(&self.master),
        );
        if let Some(count) =
            count.filter(|count| pair.is_none_or(|pair| count.cost > PAIR_DISCOUNT * pair.0))
        {
            let length = self.frame.unit.sqrt();
            let away = |&member: &usize| squared_distance(self.turned.point(member), &count.centre);
            let nearest =
                (0..self.node.members().len()).min_by(|a, b| away(a).total_cmp(&away(b)))?;
            let offset = count.centre.iter().zip(self.turned.point(nearest));
            let ball = Ball {
                anchor: self.node.members()[nearest].0 as u32,
                turn: Packed(self.frame.turn.iter().copied().collect()),
                offset: Packed(offset.map(|(y, x)| (y - x) * length).collect()),
                radius: count.radius * length,
            };
            return Some(Division::Count(ball, count.most));
        }
        let item = |place| self.places.iter().position(|&other| other == place);
        let [i, j] = pair?.1.map(item);
        Some(Division::Link(i.min(j)?, i.max(j)?))
    }

    /// The most that the bound loses by the axes that are left out.
    pub fn lost(&self) -> f64 {
        self.frame.lost
    }

    /// The bound of the present prices, unless a centre gains more than any that was found.
    pub fn estimate(&self) -> f64 {
        (self.master.estimate() + self.within - self.master.k as f64 * self.rounding)
            * self.frame.worth
    }

    /// About the bound that more rounds would lead to, and seldom less.
    pub fn promise(&self) -> f64 {
        (self.master.promise + self.within) * self.frame.worth
    }

    /// Improves the prices, given the best answer's `value`. Returns the work, in about nanoseconds.
    pub fn round(&mut self, value: f64) -> u64 {
        self.best_estimate = self.best_estimate.max(self.master.estimate() + self.within);
        let work = self.master.fit(
            1.0 - self.best_estimate * self.frame.worth / (value - self.frame.lost),
            self.stop,
        );
        work + self.master.explore(&mut self.rng, self.stop)
    }

    /// Groups from the measure on centres, if that gives k of them. They may break constraints. Each call may give another.
    pub fn answer(&mut self) -> Option<Groups> {
        let nearest = self
            .master
            .points
            .nearest(&self.master.centres(&mut self.rng), &[]);
        let mut groups = vec![Vec::new(); self.master.k];
        for &(point, item) in self.node.members() {
            groups[nearest[self.places[item]].0].push(point);
        }
        groups
            .iter()
            .all(|group| !group.is_empty())
            .then_some(groups)
    }
}

/// About the most that the checker allows for rounding in one group's gain, in the frame's units.
///
/// A turned point is off by some e, a few roundings of its distance from the origin, and gains
/// e(2r + e) by that at the distance r. A group's Σw·r² is at most about the whole sum of squares.
fn rounding_of_points(
    points: ArrayView2<f64>,
    weights: &[f64],
    labels: impl Iterator<Item = Option<usize>>,
    k: usize,
    frame: &Frame,
) -> f64 {
    let columns = points.ncols() as f64;
    let roundings = 2.0 * (columns + 4.0) * (columns * frame.turn.nrows() as f64).sqrt();
    // Outliers count as one more group.
    let mut squares = vec![0.0; k + 1];
    for ((x, weight), label) in points.rows().into_iter().zip(weights).zip(labels) {
        squares[label.unwrap_or(k)] += weight * x.dot(&x) / frame.unit;
    }
    let error = roundings * f64::EPSILON * squares.into_iter().fold(0.0, f64::max).sqrt();
    error * (4.0 * (points.nrows() as f64).sqrt() + error)
}

fn begin_coarsely(
    master: &mut Master,
    centres: &[Vec<f64>],
    rng: &mut ChaCha8Rng,
    stop: &(dyn Fn() -> bool + Sync),
) {
    let length = (master.prices.len() / COARSE[1].max(100 * master.k)).next_power_of_two();
    let Some(mut coarse) = (length >= 8)
        .then(|| {
            Master::new(
                master.points.coarsened(length),
                Rules::default(),
                centres,
                &[],
            )
        })
        .flatten()
    else {
        return;
    };
    let nearest = coarse.points.nearest(centres, &[]);
    let value: f64 = nearest
        .iter()
        .zip(&coarse.points.weights)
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
    master.extend(coarse, length, centres);
}
