//! Finds prices that bound k-means: a price λ for each point, and the most μ that one group can gain.
//!
//! ```text
//! maximise Σλ − kμ   subject to   Σ max(0, λ − ‖x − y‖²) ≤ μ for every centre y
//! ```
//!
//! # Certificate
//! The prices and μ. A group's cost is its prices less its gain, which is at most μ, and k groups
//! hold every point. Any prices will do, so nothing here is trusted: the checker searches the
//! centres again. The best prices give the linear program over all groups, which is at least as
//! tight as the semidefinite relaxation with its pair and triangle cuts.
//!
//! Under constraints a group takes only the points that it may, and outliers pay no price. Below a
//! branch on the number of centres in a ball, the centres in it pay a toll.

mod fork;
mod frame;
mod items;
mod master;
mod measure;
mod outliers;
mod points;
mod pool;
mod pricing;
mod projection;
mod proposal;
mod rules;
mod search;
mod zones;

pub use fork::Division;
pub use proposal::{DirectCheck, Proposal};
pub use search::PriceSearch;
