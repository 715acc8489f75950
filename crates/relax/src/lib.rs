#![doc = include_str!("../README.md")]

mod cuts;
mod demands;
mod formulations;
mod lowered;
mod nuclear;
mod relaxed;
mod rounding;
mod scaling;

pub use demands::standing_terms;
pub use formulations::{clustering, disjoint_cliques, relaxation, theta};
pub use lowered::{InteriorSolution, constraint_count, lower, solve_interior};
pub use nuclear::NuclearNorm;
pub use planted_certify::check::kernel::ClusterNode;
pub use planted_certify::check::{Cut, Form, Spectral};
pub use planted_model as model;
pub use planted_sdp as sdp;
pub use relaxed::{Relaxed, Seed};
pub use rounding::{
    ambiguous, answer_matrix, closest_pair, most_fractional_pair, round, shared_pairs,
};
