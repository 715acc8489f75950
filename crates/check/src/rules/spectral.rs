//! The spectral step: one Cholesky that bounds every answer of a [`Form`].

use std::iter::zip;

use ndarray::ArrayView2;
use planted_model::{Interval, bits};

use super::form::{Form, MAX_ORDER, Scores};
use crate::matrix::IntervalMatrix;
use crate::rejection::{Rejection, require};
use crate::steps::{Cut, Eta, Spectral, Support};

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
    /// Under constraints λ may be negative anywhere. The items that are left out then add their −2λ.
    ///
    /// An m × n biclique with indicators u and v has, in place of Y, xxᵀ with x = (u/√2m, v/√2n).
    /// Then √mn = ⟨S, xxᵀ⟩, and the same steps hold without λ and cuts.
    pub fn prove(&self, multipliers: &Spectral) -> Result<f64, Rejection> {
        if !self.slack(multipliers)?.prove_definite() {
            return Err(Rejection::NotDefinite);
        }
        let bound = self.bound_if_definite(multipliers);
        require(bound.is_finite(), "a bound overflows")?;
        Ok(bound)
    }

    /// For a graph with k = 1, the bound that `multipliers` prove on the answers that do not lie
    /// within `set`, which is given as bits.
    ///
    /// # Why it is a proof
    /// The term ‖Bᵢ‖²/wᵢ is only needed for the items of an answer. If each item outside the set is
    /// forbidden with one in it, then an answer with such an item lacks one of the set, and so
    /// the least of the set's terms can go.
    pub(super) fn prove_others(
        &self,
        multipliers: &Spectral,
        set: &[u64],
    ) -> Result<f64, Rejection> {
        self.prove(multipliers)?;
        let is_barred = |i: usize| bits::common(self.forbidden.row(i), set) > 0;
        let is_maximal = (0..self.order()).all(|i| bits::contains(set, i) || is_barred(i));
        require(is_maximal, "a listed answer can be extended")?;
        let terms = Vec::from_iter(self.factor_terms(multipliers));
        let lows = bits::ones(set).map(|i| terms.get(i).map_or(0.0, |term| term.low()));
        let least = Interval::of(lows.reduce(f64::min).unwrap_or(0.0));
        Ok(self.rounded(self.total(multipliers) - least))
    }

    /// The bound that [`Self::prove`] returns if its test passes.
    pub fn bound_if_definite(&self, multipliers: &Spectral) -> f64 {
        self.rounded(self.total(multipliers))
    }

    /// ‖Bᵢ‖²/wᵢ for each row of B.
    fn factor_terms(&self, multipliers: &Spectral) -> impl Iterator<Item = Interval> {
        let rows = multipliers.factor.0.chunks(self.rank(multipliers).max(1));
        zip(rows, &self.masses).map(|(row, &mass)| {
            let squares = row.iter().map(|&b| Interval::of(b).square());
            squares.sum::<Interval>() / mass
        })
    }

    /// 2Σλ + kμ + Σ ‖Bᵢ‖²/wᵢ + Σ yb.
    fn total(&self, multipliers: &Spectral) -> Interval {
        let Spectral {
            mu, lambda, cuts, ..
        } = multipliers;
        let mu = match self.scores {
            Scores::Dense(_) => Interval::of(*mu),
            // A graph's subproblem may hold fewer than k groups.
            Scores::Ones | Scores::Across { .. } => Interval::of(*mu).positive_part(),
        };
        let negated = Vec::from_iter(lambda.0.iter().map(|&l| -Interval::of(l)));
        let left_out = self
            .limits
            .as_ref()
            .map(|limits| limits.most_over_left_out(&negated));
        let lambda = left_out.unwrap_or(Interval::ZERO) - negated.into_iter().sum();
        let squares = self.factor_terms(multipliers);
        let limit = self.clique_cut_limit();
        let limits = cuts
            .iter()
            .map(|(cut, y)| Interval::of(*y) * Interval::of(cut.limit(limit)));
        (lambda + lambda) + mu * Interval::count(self.k) + squares.sum() + limits.sum()
    }

    fn rounded(&self, t: Interval) -> f64 {
        match self.scores {
            Scores::Ones => t.high().floor(),
            Scores::Across { .. } => t.square().high().floor(),
            Scores::Dense(_) => t.high(),
        }
    }

    /// The matrix that [`Self::prove`] tests, if the multipliers have the right sizes and signs.
    pub fn slack(&self, multipliers: &Spectral) -> Result<IntervalMatrix, Rejection> {
        let starts = self.eta_starts(&multipliers.eta);
        self.admit(multipliers, starts[self.order()])?;
        let (w, mu) = (&self.masses, Interval::of(multipliers.mu));
        let lambda = Vec::from_iter(multipliers.lambda.0.iter().copied().map(Interval::of));
        let shape = (self.order(), self.rank(multipliers));
        let factor = ArrayView2::from_shape(shape, &multipliers.factor.0).expect("it is admitted");

        let mut slack = IntervalMatrix::new(factor, |i, row| {
            let mut scores = vec![0.0; row.len()];
            self.score_row(i, &mut scores);
            zip(&mut *row, scores).for_each(|(entry, score)| *entry = -Interval::of(score));
            self.subtract_eta(&multipliers.eta, i, starts[i], row);
            for (entry, (&lambda_j, &w_j)) in zip(&mut *row, zip(&lambda, w)) {
                *entry += lambda[i] * w_j + lambda_j * w[i];
            }
            row[i] += mu * w[i];
        });
        zip(&mut slack.row_errors, &self.score_errors).for_each(|(error, &more)| *error += more);
        for (cut, y) in &multipliers.cuts {
            self.for_each_term(cut, |i, j, a| {
                // Off the diagonal, an entry and its mirror image share the coefficient.
                let share = if i == j {
                    Interval::ONE
                } else {
                    Interval::of(0.5)
                };
                slack.add(i, j, Interval::of(*y) * Interval::of(a) * share);
            });
        }
        Ok(slack)
    }

    /// The number of columns of B.
    fn rank(&self, multipliers: &Spectral) -> usize {
        multipliers
            .factor
            .0
            .len()
            .checked_div(self.order())
            .unwrap_or(0)
    }

    /// Takes row `i` of η off `row`. If its entries are listed, they begin at `start`.
    fn subtract_eta(&self, eta: &Eta, i: usize, start: usize, row: &mut [Interval]) {
        match eta {
            Eta::Zero => {}
            Eta::Entries { support, values } => {
                self.subtract_on(*support, i, row, |place, _| {
                    Interval::of(values.0[start + place])
                });
            }
            Eta::Blocks {
                support,
                labels,
                table,
            } => {
                let (blocks, w) = (table.0.len() / self.order(), &self.masses);
                let t = |i: usize, j: usize| Interval::of(table.0[i * blocks + labels[j] as usize]);
                self.subtract_on(*support, i, row, |_, j| (t(i, j) + t(j, i)) * w[i] * w[j]);
            }
        }
    }

    /// Takes `entry(place, j)` off `row` for each j < i of the support, which `place` counts.
    fn subtract_on(
        &self,
        support: Support,
        i: usize,
        row: &mut [Interval],
        entry: impl Fn(usize, usize) -> Interval,
    ) {
        let forbidden = self.forbidden.row(i);
        if support == Support::Forbidden {
            for (place, j) in bits::ones(forbidden).take_while(|&j| j < i).enumerate() {
                row[j] += -entry(place, j);
            }
            return;
        }
        for (j, slack) in row[..i].iter_mut().enumerate() {
            let eta = entry(j, j);
            *slack += -if bits::contains(forbidden, j) {
                eta
            } else {
                eta.positive_part()
            };
        }
    }

    /// Where each row's entries of η begin in their list, and last their number.
    fn eta_starts(&self, eta: &Eta) -> Vec<usize> {
        let mut starts = vec![0];
        for i in 0..self.order() {
            let listed = match eta {
                Eta::Entries {
                    support: Support::All,
                    ..
                } => i,
                Eta::Entries { .. } => {
                    let (row, below_i) = (self.forbidden.row(i), (1 << (i % 64)) - 1);
                    bits::count(&row[..i / 64]) + bits::count(&[row[i / 64] & below_i])
                }
                Eta::Zero | Eta::Blocks { .. } => 0,
            };
            starts.push(starts[i] + listed);
        }
        starts
    }

    /// Checks every size and sign.
    fn admit(&self, multipliers: &Spectral, listed: usize) -> Result<(), Rejection> {
        let (
            n,
            Spectral {
                mu,
                lambda,
                eta,
                factor,
                cuts,
            },
        ) = (self.order(), multipliers);
        require(n <= MAX_ORDER, "a spectral step has too many items")?;
        let (eta, eta_length): (&[f64], _) = match eta {
            Eta::Zero => (&[], 0),
            Eta::Entries { values, .. } => (&values.0, listed),
            Eta::Blocks { labels, table, .. } => {
                require(labels.len() == n, "η does not give each item a block")?;
                (
                    &table.0,
                    n * labels.iter().max().map_or(0, |&last| last as usize + 1),
                )
            }
        };
        require(eta.len() == eta_length, "η has the wrong number of entries")?;
        require([0, n].contains(&lambda.0.len()), "λ has the wrong length")?;
        require(
            factor.0.len().is_multiple_of(n) && factor.0.len() <= n * n,
            "B has the wrong size",
        )?;
        let finite = |numbers: &[f64]| numbers.iter().fold(true, |all, x| all & x.is_finite());
        require(
            [&[*mu], &lambda.0[..], eta, &factor.0]
                .into_iter()
                .all(finite),
            "a multiplier is not finite",
        )?;
        let signed =
            !self.leaves_out || self.limits.is_some() || lambda.0.iter().all(|&l| l >= 0.0);
        require(signed, "λ is negative where items may be left out")?;
        if let Scores::Across { .. } = self.scores {
            require(
                lambda.0.is_empty() && cuts.is_empty(),
                "a biclique's bound has no λ and no cuts",
            )?;
        }
        let suits = |(cut, _): &(Cut, f64)| matches!(cut, Cut::Side(_)) == self.has_sides();
        require(
            cuts.iter().all(suits) && (lambda.0.is_empty() || !self.has_sides()),
            "biclusters have no λ, and cuts of their own",
        )?;
        for (cut, y) in cuts {
            require(
                y.is_finite() && *y >= 0.0,
                "a cut's multiplier is negative or not finite",
            )?;
            let items = cut.items();
            if let Cut::Clique(_) = cut {
                let valid = !self.leaves_out && items.len() == self.k + 1;
                require(valid, "a clique cut needs k + 1 items and none left out")?;
            }
            let is_new =
                |(place, i): (usize, &u32)| (*i as usize) < n && !items[..place].contains(i);
            require(
                items.iter().enumerate().all(is_new),
                "a cut's items are not distinct items",
            )?;
        }
        Ok(())
    }
}
