//! Clusterings and segmentations.

mod cutting;
mod defaults;
mod goal;
pub(crate) mod guess;
mod node;
mod parts;
mod schedule;
mod superpixels;
mod tree;

pub(crate) use defaults::with_defaults;
pub(crate) use schedule::{prepare, solve};
