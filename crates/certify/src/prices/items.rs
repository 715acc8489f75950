//! A subproblem's items as weighted points in a frame.

use planted_check::kernel::ClusterNode;
use planted_model::Distances;

use super::points::{PointSet, squared_distance};
use super::rules::Rules;

/// The points of a subproblem's members, in the order of its members.
pub(super) struct Turned {
    pub(super) coordinates: Vec<f64>,
    pub(super) axes: usize,
    /// With the mean 1.
    pub(super) weights: Vec<f64>,
    pub(super) is_weighted: bool,
}

/// A subproblem's point set and rules, and how its items lie in them.
pub(super) struct Items {
    pub(super) points: PointSet,
    pub(super) rules: Rules,
    /// The place of each item.
    pub(super) places: Vec<usize>,
    /// The sum of squares within the items.
    pub(super) within: f64,
}

impl Turned {
    pub(super) fn weights(points: &Distances, members: &[usize]) -> (Vec<f64>, f64) {
        let mean = points.mass(members).estimate() / members.len() as f64;
        (
            members.iter().map(|&p| points.weight(p) / mean).collect(),
            mean,
        )
    }

    pub(super) fn point(&self, member: usize) -> &[f64] {
        &self.coordinates[member * self.axes..][..self.axes]
    }

    /// The weighted mean of each of `count` sets, given the set of each member, and their weights.
    pub(super) fn means(
        &self,
        count: usize,
        sets: impl Iterator<Item = Option<usize>>,
    ) -> (Vec<f64>, Vec<f64>) {
        let (mut means, mut weights) = (vec![0.0; count * self.axes], vec![0.0; count]);
        for (member, set) in sets
            .enumerate()
            .filter_map(|(member, set)| Some((member, set?)))
        {
            weights[set] += self.weights[member];
            let share = self.weights[member] / weights[set];
            let pairs = means[set * self.axes..].iter_mut().zip(self.point(member));
            pairs.for_each(|(mean, x)| *mean += share * (x - *mean));
        }
        (means, weights)
    }

    pub(super) fn items(&self, node: &ClusterNode) -> Items {
        let (limits, items) = (node.limits(), || {
            node.members().iter().map(|member| member.1)
        });
        let (means, weights) = self.means(node.order(), items().map(Some));
        let within = |(member, item): (usize, usize)| {
            self.weights[member]
                * squared_distance(self.point(member), &means[item * self.axes..][..self.axes])
        };
        let mut is_linked = Vec::from_iter(limits.counts.iter().map(|&count| count > 1));
        limits
            .apart
            .iter()
            .flatten()
            .for_each(|&item| is_linked[item] = true);
        let amount = limits.amounts().next();
        let rated = amount
            .as_ref()
            .filter(|_| self.is_weighted || limits.loads.is_some());
        let kind = |item: usize| {
            if is_linked[item] || rated.is_some() {
                1 + item
            } else {
                0
            }
        };
        let (mut points, places) = PointSet::new(&means, self.axes, &weights, kind);
        // Loads are scaled to sum to the weights, so that they are about 1 too.
        let unit = rated.map_or(1.0, |it| {
            it.demands.iter().sum::<u64>().max(1) as f64 / self.weights.len() as f64
        });
        for (item, &demand) in rated.iter().flat_map(|it| &it.demands).enumerate() {
            points.rates[places[item]] = (demand as f64 / unit / weights[item]).max(1e-9);
        }
        let sizes = amount.map(|it| it.range.map(|limit| limit as f64 / unit));
        Items {
            rules: Rules::new(&limits, sizes, &places, &points),
            within: items().enumerate().map(within).sum(),
            points,
            places,
        }
    }
}
