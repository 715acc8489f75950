//! Clusterings and segmentations.

pub mod centres;
pub(crate) mod conflict;
mod cutting;
mod defaults;
pub(crate) mod describe;
pub(crate) mod details;
mod enumeration;
pub(crate) mod feasibility;
mod goal;
pub(crate) mod guess;
mod guesses;
mod kmeans;
mod networks;
mod node;
mod parts;
mod price_tree;
mod pricing;
mod relaxed_tree;
mod schedule;
pub(crate) mod stability;
mod strays;
mod superpixels;
mod tree;
mod whole;
mod wild;

pub(crate) use defaults::with_defaults;
pub use defaults::{default_neighbours, default_sigma};
pub(crate) use schedule::{first_answer, solve};
