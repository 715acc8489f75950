//! An infeasible primal-dual interior-point method with Mehrotra's predictor and corrector.

mod attempts;
mod cones;
mod needs;
mod newton;
mod path;
mod polish;
mod presolve;
mod rays;

pub(crate) use attempts::{lacks_interior, solve};
pub(crate) use needs::{least_step_work, may_fit};
