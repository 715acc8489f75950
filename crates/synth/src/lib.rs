#![doc = include_str!("../README.md")]

mod adversary;
mod graphs;
mod image;
mod parameters;
mod points;
mod power_law;
mod random;
mod weights;

pub use adversary::Attack;
pub use graphs::{Noise, biclique, clique, disjoint_cliques};
pub use image::image;
pub use ndarray::Array2;
pub use parameters::BadParameter;
pub use planted_model::{Bipartite, Graph, Groups, Image};
pub use points::{balls, blobs, ring};
pub use power_law::power_law;
pub use weights::{Law, Weights, weighted};

/// An instance, and apart from it the answer that was planted there.
///
/// Under heavy noise the planted answer need not be the best one.
#[derive(Clone, Debug)]
pub struct Planted<T> {
    /// All that a solver may see.
    pub instance: T,
    /// The planted groups, each ascending. A biclique has two: left, then right. Outliers are in none.
    pub groups: Groups,
}

impl<T> Planted<T> {
    /// The same answer, with the instance converted.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Planted<U> {
        Planted {
            instance: convert(self.instance),
            groups: self.groups,
        }
    }

    fn new(instance: T, mut groups: Groups) -> Self {
        groups.iter_mut().for_each(|group| group.sort_unstable());
        Self { instance, groups }
    }
}
