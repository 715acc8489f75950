//! Clusterings and segmentations.

mod cutting;
mod defaults;
mod goal;
pub(crate) mod guess;
mod kmeans;
mod node;
mod parts;
mod pricing;
mod schedule;
mod superpixels;
mod tree;
mod whole;

pub(crate) use defaults::with_defaults;
pub(crate) use schedule::{prepare, solve};
