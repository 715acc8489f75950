//! Points in k non-empty groups, with each group's mass and mean.

use std::iter::zip;

use super::points::Points;

/// The group of each point.
pub(super) type Labels = Vec<u32>;

#[derive(Clone)]
pub(super) struct Centres {
    dimension: usize,
    /// A row for each group.
    pub(super) means: Vec<f64>,
    pub(super) masses: Vec<f64>,
}

impl Centres {
    /// The centres of `k` groups, given as pairs of an item and its group.
    pub(super) fn of(points: &Points, k: usize, pairs: impl Iterator<Item = (usize, u32)>) -> Self {
        let dimension = points.dimension();
        let (mut means, mut masses) = (vec![0.0; k * dimension], vec![0.0; k]);
        for (item, label) in pairs {
            let (group, weight) = (label as usize, points.weight(item));
            masses[group] += weight;
            zip(&mut means[group * dimension..], points.point(item))
                .for_each(|(sum, x)| *sum += weight * x);
        }
        for (mean, mass) in zip(means.chunks_mut(dimension), &masses) {
            mean.iter_mut().for_each(|sum| *sum /= mass.max(1.0));
        }
        Self {
            dimension,
            means,
            masses,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.masses.len()
    }

    #[inline(always)]
    pub(super) fn mean(&self, group: usize) -> &[f64] {
        &self.means[group * self.dimension..][..self.dimension]
    }

    #[inline(always)]
    pub(super) fn mean_mut(&mut self, group: usize) -> &mut [f64] {
        &mut self.means[group * self.dimension..][..self.dimension]
    }

    /// Adds a point to a group or, with a negative weight, takes it out of a group of several.
    #[inline(always)]
    pub(super) fn add(&mut self, group: usize, point: &[f64], weight: f64) {
        self.masses[group] += weight;
        let share = weight / self.masses[group];
        zip(self.mean_mut(group), point).for_each(|(mean, x)| *mean += share * (x - *mean));
    }
}

#[derive(Clone)]
pub(super) struct Partition {
    pub(super) labels: Labels,
    pub(super) centres: Centres,
}

impl Partition {
    /// The partition with these labels, but that each empty group takes a point from a larger one.
    pub(super) fn new(points: &Points, k: usize, mut labels: Labels) -> Self {
        let mut sizes = vec![0_usize; k];
        labels.iter().for_each(|&label| sizes[label as usize] += 1);
        let mut empty = Vec::from_iter((0..k).filter(|&group| sizes[group] == 0));
        for label in &mut labels {
            let Some(&group) = empty.last() else { break };
            if sizes[*label as usize] > 1 {
                sizes[*label as usize] -= 1;
                *label = group as u32;
                empty.pop();
            }
        }
        let centres = Centres::of(points, k, labels.iter().copied().enumerate());
        Self { labels, centres }
    }

    pub(super) fn k(&self) -> usize {
        self.centres.len()
    }

    /// What an item adds to its group's sum of squares.
    pub(super) fn item_cost(&self, points: &Points, item: usize) -> f64 {
        points.weight(item) * points.square(item, self.centres.mean(self.labels[item] as usize))
    }

    /// Each group's sum of squares.
    pub(super) fn costs(&self, points: &Points) -> Vec<f64> {
        let mut costs = vec![0.0; self.k()];
        for (item, &label) in self.labels.iter().enumerate() {
            costs[label as usize] += self.item_cost(points, item);
        }
        costs
    }

    pub(super) fn cost(&self, points: &Points) -> f64 {
        self.costs(points).iter().sum()
    }
}
