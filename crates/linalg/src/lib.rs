#![doc = include_str!("../README.md")]

extern crate openblas_src as _;

mod cholesky;
mod definite;
mod deflate;
mod eigen;
mod error;
mod layout;
pub mod parallel;
mod partial;
mod products;
mod svd;
mod threads;
pub mod vector;

pub use cholesky::cholesky;
pub use definite::{UNIT_ROUNDOFF, prove_positive_definite, rounding_shift};
pub use deflate::deflate;
pub use eigen::{Spectrum, SymmetricEigen};
pub use error::LinalgError;
pub use ndarray;
pub use partial::PartialEigen;
pub use products::{gemm, gemm_on_cores, mirror_lower, syrk};
pub use svd::{Singular, Svd};
pub use threads::BlasThreads;
