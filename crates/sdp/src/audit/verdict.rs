//! The status that a point earns.

use super::errors::Errors;
use crate::point::Point;
use crate::standard::StandardForm;
use crate::units::Units;
use crate::watch::Watch;
use crate::{Method, Solution, Status, StoppedBy};

/// A stalled run has not solved the program if its gap is larger than this.
const LARGEST_REDUCED_GAP: f64 = 0.05;
/// Nor has it if its point is further than this, and than the tolerance, from being feasible.
const LARGEST_REDUCED_INFEASIBILITY: f64 = 1e-5;

/// A program with what both methods need to have their points judged.
#[derive(Clone, Copy)]
pub(crate) struct Audit<'a> {
    pub form: &'a StandardForm,
    /// Its equilibration.
    pub units: &'a Units,
    pub watch: &'a Watch<'a>,
}

impl Audit<'_> {
    /// The solution that a point is, with the status that its errors earn. That status stands
    /// once it is [`confirmed`](super::confirmed).
    pub(crate) fn judge(
        &self,
        point: Point,
        method: Method,
        iterations: usize,
        stopped_by: StoppedBy,
    ) -> Solution {
        let errors = Errors::new(self.form, self.units, &point, self.watch);
        let tolerance = self.watch.settings.tolerance;
        let error = errors.infeasibility.max(errors.gap);
        let is_near = errors.gap <= LARGEST_REDUCED_GAP
            && errors.infeasibility <= tolerance.max(LARGEST_REDUCED_INFEASIBILITY);
        let (status, stopped_by) = match stopped_by {
            _ if error <= tolerance => (Status::Optimal, StoppedBy::Proof),
            StoppedBy::Method if is_near => (Status::ReducedAccuracy, stopped_by),
            _ => (Status::Stopped, stopped_by),
        };
        // Adding zero turns −0 into 0.
        let sign = self.form.sign;
        let [primal_objective, dual_objective] = errors.objectives.map(|value| sign * value + 0.0);
        Solution {
            status,
            primal_objective,
            dual_objective,
            relative_error: error,
            dimacs_errors: errors.dimacs,
            iterations,
            x: point.x,
            y: point.y.iter().map(|y| sign * y).collect(),
            z: point.z,
            inner_y: Vec::new(),
            has_interior: false,
            method,
            stopped_by,
            notes: Vec::new(),
        }
    }
}
