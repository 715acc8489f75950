//! Running totals that price the move of one item.

use std::iter::zip;

use planted_model::Network;
use planted_model::ndarray::{Array2, ArrayView1};

use super::rules::Rules;

/// Where the scores of pairs come from.
#[derive(Clone, Copy)]
pub(crate) enum Pairs<'a> {
    Dense(&'a Array2<f64>),
    Sparse(&'a Network),
    /// k-means on these points, one to a contiguous row.
    Points(&'a Array2<f64>),
    /// What each item costs in each group, whatever else is there.
    Costs(&'a Array2<f64>),
}

/// What a group is worth, by its mass and the sum of the scores within it.
pub(crate) trait Gain: Copy + Send + Sync {
    /// The change in the `worth` of a group of this `mass`, when its sum and its mass grow by these.
    fn change(self, worth: f64, mass: f64, sum_growth: f64, mass_growth: f64) -> f64;
}

/// A group is worth its sum over its mass or, for a harmonic score, minus the inverse of that.
#[derive(Clone, Copy, Default)]
pub(crate) struct PerMass {
    is_inverted: bool,
}

impl PerMass {
    /// What keeps the inverse of a group with nothing inside finite.
    const FLOOR: f64 = 1e-4;

    pub(crate) fn of(clustering: &planted_model::Clustering) -> Self {
        Self {
            is_inverted: clustering.terms().is_harmonic,
        }
    }
}

impl Gain for PerMass {
    #[inline]
    fn change(self, worth: f64, mass: f64, sum_growth: f64, mass_growth: f64) -> f64 {
        if self.is_inverted {
            let sum = if mass > 0.0 { -mass / worth } else { 0.0 }
                + sum_growth
                + Self::FLOOR * mass_growth;
            let mass = mass + mass_growth;
            return -mass / sum.max(Self::FLOOR * mass) - worth;
        }
        (sum_growth - worth * mass_growth) / (mass + mass_growth)
    }
}

/// The scores of all pairs, with what else makes them a problem.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a, G = PerMass> {
    pub(crate) gain: G,
    pub(crate) pairs: Pairs<'a>,
    pub(crate) masses: &'a [f64],
    pub(crate) k: usize,
    pub(crate) leaves_out: bool,
    pub(crate) rules: Option<&'a Rules>,
}

/// Each group's mass, its worth, and its sum with each item.
#[derive(Clone)]
pub(crate) struct Ledger<'a, G> {
    pub(crate) table: Table<'a, G>,
    diagonal: Vec<f64>,
    /// A row for each group: its sums with the items or, for points, its mean.
    ties: Array2<f64>,
    scores: Vec<f64>,
    masses: Vec<f64>,
    /// The number of items in each group.
    pub(crate) sizes: Vec<usize>,
}

fn squared_distance(a: ArrayView1<f64>, b: ArrayView1<f64>) -> f64 {
    let [a, b] = [a.to_slice(), b.to_slice()].map(|row| row.expect("rows are contiguous"));
    zip(a, b).map(|(x, y)| (x - y) * (x - y)).sum()
}

impl<'a, G: Gain> Ledger<'a, G> {
    pub(crate) fn new(table: Table<'a, G>) -> Self {
        let n = table.masses.len();
        let (diagonal, width) = match table.pairs {
            Pairs::Dense(scores) => (scores.diag().to_vec(), n),
            Pairs::Sparse(scores) => ((0..n).map(|i| scores.get(i, i)).collect(), n),
            Pairs::Points(points) => (Vec::new(), points.ncols()),
            Pairs::Costs(_) => (Vec::new(), 0),
        };
        Self {
            table,
            diagonal,
            ties: Array2::zeros((table.k, width)),
            scores: vec![0.0; table.k],
            masses: vec![0.0; table.k],
            sizes: vec![0; table.k],
        }
    }

    #[inline]
    fn change(&self, item: usize, group: usize, sign: f64) -> f64 {
        let (mass, own) = (self.masses[group], sign * self.table.masses[item]);
        match self.table.pairs {
            Pairs::Costs(costs) => -sign * costs[[item, group]],
            _ if sign < 0.0 && self.sizes[group] == 1 => -self.scores[group],
            Pairs::Points(points) => {
                -own * mass / (mass + own)
                    * squared_distance(points.row(item), self.ties.row(group))
            }
            _ => {
                let added = 2.0 * sign * self.ties[[group, item]] + self.diagonal[item];
                self.table.gain.change(self.scores[group], mass, added, own)
            }
        }
    }

    pub(crate) fn items(&self) -> usize {
        self.table.masses.len()
    }

    /// The work of pricing one item in one group, and of moving it.
    pub(crate) fn costs(&self) -> (usize, usize) {
        match self.table.pairs {
            Pairs::Dense(_) => (6, self.items()),
            Pairs::Costs(_) => (3, 10),
            Pairs::Sparse(scores) => (6, 10 + 4 * scores.entries() / self.items()),
            Pairs::Points(points) => (8 + points.ncols(), 30 + 4 * points.ncols()),
        }
    }

    /// How unlike two items are, as a squared distance.
    pub(crate) fn distance(&self, i: usize, j: usize) -> f64 {
        let score = match self.table.pairs {
            Pairs::Dense(scores) => scores[[i, j]],
            Pairs::Sparse(scores) => scores.get(i, j),
            Pairs::Points(points) | Pairs::Costs(points) => {
                return squared_distance(points.row(i), points.row(j));
            }
        };
        let w = self.table.masses;
        let own = |i: usize| self.diagonal[i] / (w[i] * w[i]);
        own(i) + own(j) - 2.0 * score / (w[i] * w[j])
    }

    /// What a group gains by taking an item from outside it.
    #[inline]
    pub(crate) fn gain(&self, item: usize, group: usize) -> f64 {
        self.change(item, group, 1.0)
    }

    /// What a group loses with one of its items.
    #[inline]
    pub(crate) fn loss(&self, item: usize, group: usize) -> f64 {
        -self.change(item, group, -1.0)
    }

    /// Adds an item to a group (`sign` 1) or takes it out (−1).
    pub(crate) fn book(&mut self, item: usize, group: usize, sign: f64) {
        let own = sign * self.table.masses[item];
        self.scores[group] += self.change(item, group, sign);
        self.masses[group] += own;
        self.sizes[group] = self.sizes[group].wrapping_add_signed(sign as isize);
        let mut ties = self.ties.row_mut(group);
        match self.table.pairs {
            // Starting afresh sheds the rounding errors.
            _ if self.sizes[group] == 0 => {
                ties.fill(0.0);
                self.masses[group] = 0.0;
            }
            Pairs::Costs(_) => {}
            Pairs::Dense(scores) => ties.scaled_add(sign, &scores.row(item)),
            Pairs::Sparse(scores) => scores.row(item).for_each(|(j, x)| ties[j] += sign * x),
            Pairs::Points(points) => {
                let share = own / self.masses[group];
                ties.zip_mut_with(&points.row(item), |mean, x| *mean += share * (x - *mean));
            }
        }
    }

    /// The objective, which is maximised.
    pub(crate) fn score(&self) -> f64 {
        self.scores.iter().sum()
    }
}
