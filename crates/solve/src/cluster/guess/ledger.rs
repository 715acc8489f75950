//! Running totals that price the move of one item.

use planted_model::ndarray::{Array2, ArrayView1};

/// The totals of k groups under an objective that is maximised.
pub(super) trait Ledger: Clone + Sync {
    fn items(&self) -> usize;
    fn leaves_out(&self) -> bool;
    /// The work of pricing one item in one group, and of moving it.
    fn costs(&self) -> (usize, usize);
    /// How unlike two items are, as a squared distance.
    fn distance(&self, i: usize, j: usize) -> f64;
    /// What a non-empty group gains by taking an item from outside it.
    fn gain(&self, item: usize, group: usize) -> f64;
    /// What a group of several loses with one of its items.
    fn loss(&self, item: usize, group: usize) -> f64;
    /// Adds an item to a group (`sign` 1) or takes it out (−1).
    fn book(&mut self, item: usize, group: usize, sign: f64);
    /// The objective, given each item's group.
    fn score(&self, labels: &[Option<usize>]) -> f64;
}

/// k-means on coordinates: each group's size and mean.
#[derive(Clone)]
pub(super) struct Centroids<'a> {
    points: &'a [f64],
    items: usize,
    dimension: usize,
    sums: Vec<f64>,
    means: Vec<f64>,
    sizes: Vec<f64>,
}

impl<'a> Centroids<'a> {
    pub(super) fn new(points: &'a Array2<f64>, k: usize) -> Self {
        let (items, dimension) = points.dim();
        let (points, zeros) = (
            points.as_slice().expect("centred points are contiguous"),
            vec![0.0; k * dimension],
        );
        Self {
            points,
            items,
            dimension,
            sums: zeros.clone(),
            means: zeros,
            sizes: vec![0.0; k],
        }
    }

    #[inline]
    fn row<'b>(&self, table: &'b [f64], index: usize) -> &'b [f64] {
        &table[index * self.dimension..][..self.dimension]
    }

    #[inline]
    fn square_to_mean(&self, item: usize, group: usize) -> f64 {
        squared_distance(self.row(self.points, item), self.row(&self.means, group))
    }
}

#[inline]
fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| (x - y) * (x - y)).sum()
}

impl Ledger for Centroids<'_> {
    fn items(&self) -> usize {
        self.items
    }

    fn leaves_out(&self) -> bool {
        false
    }

    fn costs(&self) -> (usize, usize) {
        (self.dimension + 3, 4 * self.dimension)
    }

    fn distance(&self, i: usize, j: usize) -> f64 {
        squared_distance(self.row(self.points, i), self.row(self.points, j))
    }

    #[inline]
    fn gain(&self, item: usize, group: usize) -> f64 {
        -self.sizes[group] / (self.sizes[group] + 1.0) * self.square_to_mean(item, group)
    }

    #[inline]
    fn loss(&self, item: usize, group: usize) -> f64 {
        -self.sizes[group] / (self.sizes[group] - 1.0) * self.square_to_mean(item, group)
    }

    fn book(&mut self, item: usize, group: usize, sign: f64) {
        self.sizes[group] += sign;
        let size = self.sizes[group];
        for (at, x) in (group * self.dimension..).zip(self.row(self.points, item)) {
            // An empty group forgets its rounding errors.
            self.sums[at] = if size > 0.0 {
                self.sums[at] + sign * x
            } else {
                0.0
            };
            self.means[at] = self.sums[at] / size.max(1.0);
        }
    }

    fn score(&self, labels: &[Option<usize>]) -> f64 {
        -labels
            .iter()
            .enumerate()
            .filter_map(|(item, &label)| Some(self.square_to_mean(item, label?)))
            .sum::<f64>()
    }
}

/// The scores of all pairs, with what else makes them a problem.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub(super) scores: &'a Array2<f64>,
    pub(super) masses: &'a [f64],
    pub(super) k: usize,
    pub(super) leaves_out: bool,
}

/// Any objective in the one form: each group's mass, its inner sum, and its sum with each item.
#[derive(Clone)]
pub(super) struct Sums<'a> {
    table: Table<'a>,
    diagonal: Vec<f64>,
    /// A row for each group.
    ties: Array2<f64>,
    inner: Vec<f64>,
    masses: Vec<f64>,
}

impl<'a> Sums<'a> {
    pub(super) fn new(table: Table<'a>) -> Self {
        let (ties, zeros) = (
            Array2::zeros((table.k, table.masses.len())),
            vec![0.0; table.k],
        );
        Self {
            table,
            diagonal: table.scores.diag().to_vec(),
            ties,
            inner: zeros.clone(),
            masses: zeros,
        }
    }

    #[inline]
    fn change(&self, item: usize, group: usize, sign: f64) -> f64 {
        let (inner, mass, own) = (
            self.inner[group],
            self.masses[group],
            sign * self.table.masses[item],
        );
        (2.0 * sign * self.ties[[group, item]] + self.diagonal[item] - inner / mass * own)
            / (mass + own)
    }
}

impl Ledger for Sums<'_> {
    fn items(&self) -> usize {
        self.table.masses.len()
    }

    fn leaves_out(&self) -> bool {
        self.table.leaves_out
    }

    fn costs(&self) -> (usize, usize) {
        (6, self.items())
    }

    fn distance(&self, i: usize, j: usize) -> f64 {
        let w = self.table.masses;
        let own = |i: usize| self.diagonal[i] / (w[i] * w[i]);
        own(i) + own(j) - 2.0 * self.table.scores[[i, j]] / (w[i] * w[j])
    }

    #[inline]
    fn gain(&self, item: usize, group: usize) -> f64 {
        self.change(item, group, 1.0)
    }

    #[inline]
    fn loss(&self, item: usize, group: usize) -> f64 {
        -self.change(item, group, -1.0)
    }

    fn book(&mut self, item: usize, group: usize, sign: f64) {
        let row: ArrayView1<f64> = self.table.scores.row(item);
        self.inner[group] += 2.0 * sign * self.ties[[group, item]] + self.diagonal[item];
        self.masses[group] += sign * self.table.masses[item];
        self.ties.row_mut(group).scaled_add(sign, &row);
    }

    fn score(&self, _: &[Option<usize>]) -> f64 {
        self.inner
            .iter()
            .zip(&self.masses)
            .map(|(inner, mass)| inner / mass)
            .sum()
    }
}
