//! The spectral step: one Cholesky that bounds every answer of a [`Form`].

use ndarray::{Array2, ArrayView2, Axis};
use planted_linalg::{prove_positive_definite, syrk};
use planted_model::bits;

use super::{Cut, Eta, Form, MAX_ORDER, Rejection, Scores, Spectral, Support, outward, require};

/// The lower triangle of the slack matrix as computed, and how far each row can be from exact.
pub(crate) struct Slack {
    pub(crate) matrix: Array2<f64>,
    pub(crate) row_errors: Vec<f64>,
}

impl Form {
    /// The bound that `multipliers` prove: on vertices, on a biclique's edges, or on ⟨S, Y⟩.
    ///
    /// With each cut written as ⟨A, Y⟩ ≤ b and given a multiplier y, the test is
    ///
    /// ```text
    /// μ·diag(w) + BBᵀ − M ≻ 0,   where   M = S + η − λwᵀ − wλᵀ − Σ yA.
    /// ```
    ///
    /// # Why it is a proof
    /// An answer's Y is at least 0, and 0 on forbidden pairs, so ⟨η, Y⟩ ≥ 0. Yw is 1 on the items
    /// in groups and 0 on the others, where λ ≥ 0, so ⟨λwᵀ + wλᵀ, Y⟩ ≤ 2Σλ. Hence
    /// ⟨S, Y⟩ ≤ ⟨M, Y⟩ + 2Σλ + Σ yb. Scaled by √w on both sides, Y is a projector of rank k, so
    /// ⟨M, Y⟩ ≤ kμ + Σ ‖Bᵢ‖²/wᵢ.
    ///
    /// An m × n biclique with indicators u and v has, in place of Y, xxᵀ with x = (u/√2m, v/√2n).
    /// Then √mn = ⟨S, xxᵀ⟩, and the same steps hold without λ and cuts.
    pub fn prove(&self, multipliers: &Spectral) -> Result<f64, Rejection> {
        let mut slack = self.slack(multipliers)?;
        if !prove_positive_definite(slack.matrix.view_mut(), &slack.row_errors) {
            return Err(Rejection::NotDefinite);
        }
        let bound = self.promise(multipliers);
        require(bound.is_finite(), "the bound overflows")?;
        Ok(bound)
    }

    /// The bound that [`Self::prove`] returns if its test passes.
    pub fn promise(
        &self,
        Spectral {
            mu,
            lambda,
            factor,
            cuts,
            ..
        }: &Spectral,
    ) -> f64 {
        let mu = match self.scores {
            Scores::Dense(_) => *mu,
            // A graph's subproblem may hold fewer than k groups.
            _ => mu.max(0.0),
        };
        let rank = factor.0.len().checked_div(self.order()).unwrap_or(0);
        let squares = factor
            .0
            .chunks(rank.max(1))
            .zip(&self.masses)
            .map(|(row, &mass)| {
                outward::per_mass(
                    outward::sum(row.iter().map(|&b| outward::mul(b, b))),
                    mass,
                    self.mass_error,
                )
            });
        let limit = self.clique_cut_limit();
        let cliques = cuts.iter().filter(|(cut, _)| matches!(cut, Cut::Clique(_)));
        let score = outward::sum([
            // A product that overflows to −∞ is only known to be below the least double.
            (2.0 * outward::sum(lambda.0.iter().copied())).max(f64::MIN),
            outward::mul(mu, self.k as f64),
            outward::sum(squares),
            outward::sum(cliques.map(|&(_, y)| outward::mul(y, limit))),
        ]);
        match self.scores {
            Scores::Ones => score.floor(),
            Scores::Across { .. } => outward::mul(score, score).floor(),
            Scores::Dense(_) => score,
        }
    }

    pub(crate) fn slack(&self, multipliers: &Spectral) -> Result<Slack, Rejection> {
        self.admit(multipliers)?;
        let (n, w, mu) = (self.order(), &self.masses, multipliers.mu);
        let mut lambda = multipliers.lambda.0.clone();
        lambda.resize(n, 0.0);
        let mut matrix = Array2::zeros((n, n));
        // For each row, the sum of its terms' sizes, and the most roundings that one entry takes.
        let (total_mass, total_lambda) = (
            w.iter().sum::<f64>(),
            lambda.iter().map(|l| l.abs()).sum::<f64>(),
        );
        let mut sizes: Vec<f64> = (0..n)
            .map(|i| (mu.abs() + total_lambda) * w[i] + lambda[i].abs() * total_mass)
            .collect();
        let rank = multipliers.factor.0.len().checked_div(n).unwrap_or(0);
        let mut roundings = vec![rank + 8; n];

        let mut eta = vec![0.0; n];
        let mut taken = 0;
        for (i, mut row) in matrix.rows_mut().into_iter().enumerate() {
            let row = &mut row.as_slice_mut().expect("rows are contiguous")[..=i];
            self.score_row(i, row);
            self.eta_row(&multipliers.eta, i, &mut taken, &mut eta[..i]);
            let (mut row_size, own_lambda, own_mass) = (row[i].abs(), lambda[i], w[i]);
            for j in 0..i {
                let size = row[j].abs() + eta[j].abs();
                row_size += size;
                sizes[j] += size;
                row[j] = own_lambda * w[j] + own_mass * lambda[j] - row[j] - eta[j];
            }
            row[i] = (mu + 2.0 * own_lambda) * own_mass - row[i];
            sizes[i] += row_size;
        }
        for (cut, y) in &multipliers.cuts {
            cut.for_each_term(|i, j, a| {
                matrix[[i.max(j), i.min(j)]] += if i == j { y * a } else { y * a / 2.0 };
                for end in [i, j] {
                    sizes[end] += y;
                    roundings[end] += 1;
                }
            });
        }
        if rank > 0 {
            let factor =
                ArrayView2::from_shape((n, rank), &multipliers.factor.0).expect("admitted");
            syrk(1.0, factor, 1.0, matrix.view_mut());
            let column_sizes = factor.mapv(f64::abs).sum_axis(Axis(0));
            for (size, row) in sizes.iter_mut().zip(factor.rows()) {
                *size += row.mapv(f64::abs).dot(&column_sizes);
            }
        }
        // ε is two roundings, which leaves room for the errors of these sums themselves.
        let row_errors = (0..n).map(|i| {
            let relative = roundings[i] as f64 * f64::EPSILON + 2.0 * self.mass_error;
            relative * sizes[i]
                + self.score_errors[i]
                + (n * roundings[i]) as f64 * f64::MIN_POSITIVE
        });
        Ok(Slack {
            matrix,
            row_errors: row_errors.collect(),
        })
    }

    /// Writes η's row `i` left of the diagonal. Its rounding is harmless: the test and the proof
    /// are both about the numbers that come out.
    fn eta_row(&self, eta: &Eta, i: usize, taken: &mut usize, out: &mut [f64]) {
        let forbidden = bits::ones(self.forbidden.row(i)).take_while(|&j| j < i);
        let mut fill = |support: Support, entry: &mut dyn FnMut(usize) -> f64| {
            out.fill(0.0);
            match support {
                Support::Forbidden => forbidden.clone().for_each(|j| out[j] = entry(j)),
                Support::All => (0..i).for_each(|j| {
                    out[j] = if self.forbidden.get(i, j) {
                        entry(j)
                    } else {
                        entry(j).max(0.0)
                    };
                }),
            }
        };
        match eta {
            Eta::Zero => {}
            Eta::Entries { support, values } => fill(*support, &mut |_| {
                *taken += 1;
                values.0[*taken - 1]
            }),
            Eta::Blocks {
                support,
                labels,
                table,
            } => {
                let (blocks, w) = (table.0.len() / self.order(), &self.masses);
                let parameter = |i: usize, j: usize| table.0[i * blocks + labels[j] as usize];
                fill(*support, &mut |j| {
                    w[i] * w[j] * (parameter(i, j) + parameter(j, i))
                });
            }
        }
    }

    /// Checks every size and sign.
    fn admit(
        &self,
        Spectral {
            mu,
            lambda,
            eta,
            factor,
            cuts,
        }: &Spectral,
    ) -> Result<(), Rejection> {
        let n = self.order();
        require(n <= MAX_ORDER, "a spectral step has too many items")?;
        let eta_values: &[f64] = match eta {
            Eta::Zero => &[],
            Eta::Entries { support, values } => {
                let ends: usize = match support {
                    Support::Forbidden => (0..n).map(|i| bits::count(self.forbidden.row(i))).sum(),
                    Support::All => n * n - n,
                };
                require(
                    values.0.len() == ends / 2,
                    "η has the wrong number of entries",
                )?;
                &values.0
            }
            Eta::Blocks { labels, table, .. } => {
                let blocks = labels.iter().max().map_or(0, |&last| last as usize + 1);
                require(
                    labels.len() == n && table.0.len() == n * blocks,
                    "η's blocks have the wrong size",
                )?;
                &table.0
            }
        };
        let finite = [&[*mu], &lambda.0[..], eta_values, &factor.0]
            .into_iter()
            .flatten()
            .all(|x| x.is_finite());
        require(finite, "a multiplier is not finite")?;
        require([0, n].contains(&lambda.0.len()), "λ has the wrong length")?;
        require(
            !self.leaves_out || lambda.0.iter().all(|&l| l >= 0.0),
            "λ is negative where items may be left out",
        )?;
        require(
            factor.0.len().is_multiple_of(n) && factor.0.len() <= n * n,
            "B has the wrong size",
        )?;
        if let Scores::Across { .. } = self.scores {
            require(
                lambda.0.is_empty() && cuts.is_empty(),
                "a biclique's bound has no λ and no cuts",
            )?;
        }
        for (cut, y) in cuts {
            require(
                y.is_finite() && *y >= 0.0,
                "a cut's multiplier is negative or not finite",
            )?;
            let items = cut.items();
            if let Cut::Clique(_) = cut {
                require(
                    !self.leaves_out && items.len() == self.k + 1,
                    "a clique cut needs k + 1 items and none left out",
                )?;
            }
            let distinct = items
                .iter()
                .enumerate()
                .all(|(place, i)| (*i as usize) < n && !items[..place].contains(i));
            require(distinct, "a cut's items are not distinct items")?;
        }
        Ok(())
    }
}
