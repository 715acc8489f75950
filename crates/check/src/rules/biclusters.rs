//! The rules for biclusters.

use ndarray::Array2;
use planted_model::{Biclusters, Interval, Posed};

use super::form::{Form, MAX_ORDER};
use crate::budget::Meter;
use crate::matrix::IntervalMatrix;
use crate::rejection::{Rejection, require};
use crate::replay::{Outcome, Subproblem};
use crate::steps::Step;

impl Form {
    /// The items are the rows and then the columns. A block with the indicators u and v has the unit vector
    /// z = (u/√2|R|, v/√2|C|), and Y = Σ zzᵀ is a projector of rank k that is nowhere negative.
    pub fn biclusters(posed: &Biclusters) -> Result<Self, Rejection> {
        let (order, left) = (posed.items(), posed.shape()[0]);
        require(order <= MAX_ORDER, "a spectral step has too many items")?;
        let scores = IntervalMatrix::new(Array2::zeros((order, 0)).view(), |item, row| {
            row.fill(Interval::ZERO);
            if let Some(column) = item.checked_sub(left) {
                (0..left).for_each(|i| row[i] = posed.weight(i, column));
            }
        });
        let mut form = Self::clustering(scores, vec![Interval::ONE; order], &[], posed.k, true);
        form.left = Some(left);
        Ok(form)
    }
}

impl<'a> Subproblem<'a> for &'a Biclusters<'a> {
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "no other step proves anything here"
    )]
    fn apply(self, step: &Step, meter: &Meter) -> Result<Outcome<'a, Self>, Rejection> {
        Ok(Outcome::closed(match step {
            Step::Trivial => trivial(self),
            Step::Spectral(multipliers) => {
                meter.allow_matrix(self.items().min(MAX_ORDER), 2)?;
                Form::biclusters(self)?.prove(multipliers)?
            }
            _ => return Err(Rejection::Invalid("a step is not for biclusters")),
        }))
    }

    fn bytes(&self) -> usize {
        0
    }
}

/// A block scores at most the Frobenius norm of its positive entries, and k norms sum to at most √k times that of them all.
fn trivial(posed: &Biclusters) -> f64 {
    let [rows, columns] = posed.shape();
    let gains = (0..rows).flat_map(|i| (0..columns).map(move |j| posed.weight(i, j).high()));
    let squares = gains
        .filter(|&gain| gain > 0.0)
        .map(|gain| Interval::of(gain).square());
    (Interval::count(posed.k) * squares.sum()).sqrt().high()
}
