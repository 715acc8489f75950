//! Anderson acceleration of a fixed-point iteration v ← v + g(v).
//!
//! Where a constraint is nearly orthogonal to the solution, as the sum of all entries is to a small clique, plain
//! splitting spirals in slowly. A few past steps span that spiral, and extrapolation jumps to its centre.

use std::collections::VecDeque;

use ndarray::Array2;
use planted_linalg::cholesky;
use planted_linalg::vector::{axpy, dot, norm, solve_lower, solve_lower_transposed};

const MEMORY: usize = 8;
/// An extrapolated point is abandoned if its step is this many times longer than the one before.
const SAFEGUARD: f64 = 2.0;

/// A step g and the point v + g that it leads to, or the change of both between two iterations.
struct Step {
    step: Vec<f64>,
    target: Vec<f64>,
}

#[derive(Default)]
pub(super) struct Anderson {
    last: Option<Step>,
    changes: VecDeque<Step>,
    /// The inner products of each change of step with the older ones and itself.
    products: VecDeque<VecDeque<f64>>,
}

impl Anderson {
    /// Moves `point`, whose plain step is `step`, to the next point to try.
    pub(super) fn advance(&mut self, point: &mut [f64], step: &[f64]) {
        let length = norm(step);
        if let Some(last) = self
            .last
            .as_ref()
            .filter(|last| !self.changes.is_empty() && length > SAFEGUARD * norm(&last.step))
        {
            point.copy_from_slice(&last.target);
            *self = Self::default();
            return;
        }
        axpy(1.0, step, point);
        if let Some(mut change) = self.last.replace(Step {
            step: step.to_vec(),
            target: point.to_vec(),
        }) {
            // Old minus new: the fit does not depend on the sign.
            axpy(-1.0, step, &mut change.step);
            axpy(-1.0, point, &mut change.target);
            self.remember(change);
        }
        for (weight, change) in self
            .fit(step, length)
            .into_iter()
            .flatten()
            .zip(&self.changes)
        {
            axpy(-weight, &change.target, point);
        }
    }

    fn remember(&mut self, change: Step) {
        if self.changes.len() == MEMORY {
            self.changes.pop_front();
            self.products.pop_front();
            for row in &mut self.products {
                row.pop_front();
            }
        }
        self.products.push_back(
            self.changes
                .iter()
                .chain([&change])
                .map(|older| dot(&older.step, &change.step))
                .collect(),
        );
        self.changes.push_back(change);
    }

    /// The damped least-squares combination of the changes of step that cancels `step`.
    fn fit(&self, step: &[f64], length: f64) -> Option<Vec<f64>> {
        let count = Some(self.changes.len()).filter(|&count| count > 0)?;
        let mut normal =
            Array2::from_shape_fn((count, count), |(i, j)| self.products[i.max(j)][i.min(j)]);
        let damping = 1e-8 * normal.diag().sum() + 1e-6 * length * length;
        normal.diag_mut().mapv_inplace(|entry| entry + damping);
        cholesky(normal.view_mut()).ok()?;
        let mut weights: Vec<f64> = self
            .changes
            .iter()
            .map(|change| dot(&change.step, step))
            .collect();
        solve_lower(normal.view(), &mut weights);
        solve_lower_transposed(normal.view(), &mut weights);
        Some(weights)
    }
}
