//! The rules that use the coordinates of a k-means problem. Their scores are minus sums of squares.

use std::iter::zip;

use planted_model::{Distances, Interval};
use rayon::prelude::*;

use super::boxes::{self, GiveUp};
use super::form::{Form, MAX_ORDER};
use crate::matrix::IntervalMatrix;
use crate::rejection::{Rejection, require};
use crate::steps::{Eta, Prices, Spectral};

/// The most axes of a `Prices` step.
pub const MAX_AXES: usize = 64;

/// Some of a table's points, to be put in at most k groups.
pub(super) struct Points<'a> {
    pub(super) table: &'a Distances<'a>,
    pub(super) members: Vec<usize>,
    pub(super) k: usize,
}

impl Points<'_> {
    /// Turning the points by Q, with ‖Q‖ ≤ 1, raises no sum of squares. A group with mean y
    /// then costs its prices less Σ(λ − ‖x − y‖²), and that is at most μ if no y gains more from all
    /// the points that gain there. So k groups cost at least Σλ − kμ.
    pub(super) fn prices(
        &self,
        Prices {
            mu,
            lambda,
            turn,
            boxes,
        }: &Prices,
        give_up: GiveUp,
    ) -> Result<f64, Rejection> {
        let columns = self.table.dimension().unwrap_or(0);
        require(
            lambda.0.len() == self.members.len(),
            "the prices are not one for each point",
        )?;
        let axes = turn.0.len().checked_div(columns).unwrap_or(0);
        require(
            (1..=MAX_AXES).contains(&axes) && axes * columns == turn.0.len(),
            "Q has the wrong size",
        )?;
        require(
            lambda.0.iter().chain([mu]).all(|x| x.is_finite()) && *mu >= 0.0,
            "a price is not finite, or μ is negative",
        )?;
        let rows = || turn.0.chunks(columns);
        // By Gershgorin's theorem for QQᵀ.
        let row_sum = |a| {
            rows()
                .map(|b| Interval::sum_over(a, b, |x, y| x * y).abs())
                .sum::<Interval>()
        };
        require(
            rows().all(|a| row_sum(a).high() <= 1.0),
            "Q may stretch the points",
        )?;

        let turned = |(&point, &price): (&usize, &f64)| {
            let x = Vec::from_iter(self.table.coordinates(point));
            let z = rows().map(|row| zip(row, &x).map(|(&q, &x)| Interval::of(q) * x).sum());
            rounded(z, price)
        };
        let gaining = self
            .members
            .par_iter()
            .zip(&lambda.0)
            .with_min_len(1024)
            .filter(|(_, price)| **price > 0.0);
        boxes::no_centre_gains_more(
            &gaining.flat_map_iter(turned).collect::<Vec<_>>(),
            axes,
            *mu,
            *boxes,
            give_up,
        )?;

        let total: Interval = lambda.0.iter().copied().map(Interval::of).sum();
        Ok((-(total - Interval::count(self.k) * Interval::of(*mu)).positive_part()).high())
    }

    pub(super) fn scatter_form(self) -> Result<ScatterForm, Rejection> {
        let columns = self.table.dimension().unwrap_or(0);
        require(
            columns <= MAX_ORDER,
            "a scatter matrix has too many columns",
        )?;
        // About a rounded mean the matrix is only larger, which makes the test harder.
        let (offsets, ratio) = self.table.offsets(&self.members);
        let scores = IntervalMatrix::gram(offsets.t(), ratio);
        let form = Form::clustering(scores, vec![Interval::ONE; columns], &[], self.k - 1, true);
        Ok(ScatterForm {
            form,
            total: self
                .table
                .sum_of_squares(std::slice::from_ref(&self.members)),
        })
    }
}

/// Doubles for a point, and last a price that is raised so that the point gains no less anywhere.
///
/// If the doubles are e from the point, their squared distance from y is at most (1 + θ) times the
/// point's, plus e²(1 + 1/θ). Where the point gains, its squared distance is below its price.
fn rounded(point: impl Iterator<Item = Interval>, price: f64) -> Vec<f64> {
    const THETA: Interval = Interval::of(1e-9);
    let (mut doubles, mut squared_error) = (Vec::new(), Interval::ZERO);
    for x in point {
        doubles.push(x.estimate());
        squared_error += (x - Interval::of(x.estimate())).square();
    }
    let raised = (Interval::of(price) + squared_error / THETA) * (Interval::ONE + THETA);
    doubles.push(raised.high());
    doubles
}

/// The scatter matrix C of some points, as the scores of a form with k − 1 groups.
#[derive(Clone, Debug)]
pub struct ScatterForm {
    /// The form, with an item for each column.
    pub form: Form,
    /// tr C, the sum of squares of a single group.
    total: Interval,
}

impl ScatterForm {
    /// The means of k groups span at most k − 1 directions from the mean of all. So the groups
    /// cost at least tr C − ⟨C, P⟩ for a projector P of that rank, and if μ ≥ 0 and μI + BBᵀ − C ≻ 0,
    /// then ⟨C, P⟩ ≤ (k − 1)μ + ‖B‖².
    pub fn prove(&self, multipliers: &Spectral) -> Result<f64, Rejection> {
        let Spectral {
            mu,
            lambda,
            eta,
            cuts,
            ..
        } = multipliers;
        let plain = *mu >= 0.0 && lambda.0.is_empty() && *eta == Eta::Zero && cuts.is_empty();
        require(
            plain,
            "a bound by axes has only B and a μ that is not negative",
        )?;
        let explained = Interval::of(self.form.prove(multipliers)?);
        Ok((-(self.total - explained).positive_part()).high())
    }
}
