#![doc = include_str!("../README.md")]

mod adversary;
mod biclusters;
mod blocks;
mod graphs;
mod image;
mod parameters;
mod planted;
mod points;
mod power_law;
mod random;
mod recovery;
mod weights;

pub use adversary::Attack;
pub use biclusters::biclusters;
pub use blocks::block_model;
pub use graphs::{Noise, biclique, clique, dense_subgraph, disjoint_cliques};
pub use image::image;
pub use ndarray::Array2;
pub use parameters::BadParameter;
pub use planted::Planted;
pub use planted_model::{Bipartite, Graph, Groups, Image};
pub use points::{balls, blobs, ring};
pub use power_law::power_law;
pub use recovery::{low_rank, sparse_vector};
pub use weights::{Law, Weights, weighted};
