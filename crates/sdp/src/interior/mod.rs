//! An infeasible primal-dual interior-point method with Mehrotra's predictor and corrector.

mod attempts;
mod audit;
mod cones;
mod dense;
mod needs;
mod newton;
mod path;
mod point;
mod presolve;
mod rays;
mod watch;

pub use attempts::solve;
