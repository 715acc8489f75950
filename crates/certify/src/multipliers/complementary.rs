//! What the multipliers must be if a candidate answer is to meet their bound.
//!
//! The slack must then vanish on each group's indicator. Within a group that fixes λ as a function
//! of μ (5.4.7), and between groups it fixes the row sums of each block of η.

use ndarray::Array2;
use planted_model::bits;

use planted_check::{Form, Scores, Support};

/// The choice of μ and λ for a candidate, and the row sums that they ask of η.
pub(super) struct Complementary {
    /// The groups, and then the items left out if there are any.
    pub(super) blocks: Vec<Vec<usize>>,
    pub(super) labels: Vec<u32>,
    pub(super) groups: usize,
    pub(super) support: Support,
    pub(super) mu: f64,
    pub(super) lambda: Vec<f64>,
    /// The sum of ηᵢⱼ over the j of each group, for each item i outside it.
    pub(super) row_sums: Array2<f64>,
}

impl Complementary {
    /// Takes the largest μ at which the signs can hold, since that leaves the most room for the
    /// eigenvalues. Returns `None` if there is none.
    pub(super) fn new(form: &Form, groups: &[Vec<usize>]) -> Option<Self> {
        let (n, k) = (form.order(), groups.len());
        let mut labels = vec![k as u32; n];
        for (label, group) in groups.iter().enumerate() {
            group.iter().for_each(|&i| labels[i] = label as u32);
        }
        let outliers = Vec::from_iter((0..n).filter(|&i| labels[i] as usize == k));
        let blocks = groups
            .iter()
            .cloned()
            .chain((!outliers.is_empty()).then_some(outliers))
            .collect();
        let support = if let Scores::Dense(_) = form.scores() {
            Support::All
        } else {
            Support::Forbidden
        };
        let mut this = Self {
            blocks,
            labels,
            groups: k,
            support,
            mu: 0.0,
            lambda: Vec::new(),
            row_sums: Array2::zeros((n, k)),
        };

        let (mut sums, mut is_free) = (Array2::zeros((n, k)), Array2::from_elem((n, k + 1), false));
        let mut row = vec![0.0; n];
        for i in 0..n {
            form.score_row(i, &mut row);
            for (q, group) in groups.iter().enumerate() {
                sums[[i, q]] = group.iter().map(|&j| row[j]).sum();
            }
            if this.group_of(i).is_some() {
                for j in bits::ones(form.forbidden().row(i)) {
                    is_free[[j, this.labels[i] as usize]] = true;
                }
            }
        }
        if let Scores::Across { .. } = form.scores() {
            this.mu = ((groups[0].len() * groups[1].len()) as f64).sqrt();
            for &i in this.blocks.get(k).into_iter().flatten() {
                this.row_sums.row_mut(i).scaled_add(-1.0, &sums.row(i));
            }
        } else {
            this.set_mu(form, &sums, 0.0);
            let top = this.largest_mu(form, &is_free);
            // With one group and nothing left out, any μ above the spectrum will do.
            let above = || {
                (0..n)
                    .map(|i| 2.0 * sums[[i, 0]].abs() / form.masses()[i])
                    .fold(0.0, f64::max)
            };
            this.set_mu(form, &sums, if top.is_finite() { top } else { above() });
        }
        let stuck = |((i, q), sum): ((usize, usize), &f64)| !is_free[[i, q]] && sum.abs() > 1e-9;
        (support == Support::All || !this.row_sums.indexed_iter().any(stuck)).then_some(this)
    }

    pub(super) fn group_of(&self, item: usize) -> Option<usize> {
        Some(self.labels[item] as usize).filter(|&label| label < self.groups)
    }

    fn group_masses(&self, form: &Form) -> Vec<f64> {
        let mass = |group: &Vec<usize>| group.iter().map(|&i| form.masses()[i]).sum();
        self.blocks[..self.groups].iter().map(mass).collect()
    }

    /// `sums` holds the sum of S over each group, for each item.
    fn set_mu(&mut self, form: &Form, sums: &Array2<f64>, mu: f64) {
        let (w, masses) = (form.masses(), self.group_masses(form));
        let lambda_totals = Vec::from_iter((0..self.groups).map(|q| {
            (self.blocks[q].iter().map(|&i| sums[[i, q]]).sum::<f64>() / masses[q] - mu) / 2.0
        }));
        self.mu = mu;
        self.lambda = Vec::from_iter((0..form.order()).map(|i| {
            self.group_of(i).map_or(0.0, |q| {
                (sums[[i, q]] - w[i] * (mu + lambda_totals[q])) / masses[q]
            })
        }));
        self.row_sums =
            Array2::from_shape_fn(sums.dim(), |(i, q)| match self.group_of(i) == Some(q) {
                true => 0.0,
                false => self.lambda[i] * masses[q] + w[i] * lambda_totals[q] - sums[[i, q]],
            });
    }

    /// λ and the row sums fall linearly from their values at μ = 0; finds where the first that
    /// must be at least 0 gets there.
    fn largest_mu(&self, form: &Form, is_free: &Array2<bool>) -> f64 {
        let masses = self.group_masses(form);
        let mut top = f64::INFINITY;
        for (i, &mass) in form.masses().iter().enumerate() {
            let own = self.group_of(i);
            let lambda_slope = own.map_or(0.0, |q| mass / (2.0 * masses[q]));
            if own.is_some() && form.leaves_out() {
                top = top.min(self.lambda[i] / lambda_slope);
            }
            for q in (0..self.groups).filter(|&q| Some(q) != own && !is_free[[i, q]]) {
                top = top.min(self.row_sums[[i, q]] / (lambda_slope * masses[q] + mass / 2.0));
            }
        }
        top
    }
}
