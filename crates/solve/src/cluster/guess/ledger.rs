//! Running totals that price the move of one item.

use planted_model::ndarray::{Array2, ArrayView1};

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
pub(super) struct Ledger<'a> {
    table: Table<'a>,
    diagonal: Vec<f64>,
    /// A row for each group.
    ties: Array2<f64>,
    inner: Vec<f64>,
    masses: Vec<f64>,
}

impl<'a> Ledger<'a> {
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

    pub(super) fn items(&self) -> usize {
        self.table.masses.len()
    }

    pub(super) fn leaves_out(&self) -> bool {
        self.table.leaves_out
    }

    /// The work of pricing one item in one group, and of moving it.
    pub(super) fn costs(&self) -> (usize, usize) {
        (6, self.items())
    }

    /// How unlike two items are, as a squared distance.
    pub(super) fn distance(&self, i: usize, j: usize) -> f64 {
        let w = self.table.masses;
        let own = |i: usize| self.diagonal[i] / (w[i] * w[i]);
        own(i) + own(j) - 2.0 * self.table.scores[[i, j]] / (w[i] * w[j])
    }

    /// What a non-empty group gains by taking an item from outside it.
    #[inline]
    pub(super) fn gain(&self, item: usize, group: usize) -> f64 {
        self.change(item, group, 1.0)
    }

    /// What a group of several loses with one of its items.
    #[inline]
    pub(super) fn loss(&self, item: usize, group: usize) -> f64 {
        -self.change(item, group, -1.0)
    }

    /// Adds an item to a group (`sign` 1) or takes it out (−1).
    pub(super) fn book(&mut self, item: usize, group: usize, sign: f64) {
        let row: ArrayView1<f64> = self.table.scores.row(item);
        self.inner[group] += 2.0 * sign * self.ties[[group, item]] + self.diagonal[item];
        self.masses[group] += sign * self.table.masses[item];
        self.ties.row_mut(group).scaled_add(sign, &row);
    }

    /// The objective, which is maximised.
    pub(super) fn score(&self) -> f64 {
        self.inner
            .iter()
            .zip(&self.masses)
            .map(|(inner, mass)| inner / mass)
            .sum()
    }
}
