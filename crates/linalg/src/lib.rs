#![doc = include_str!("../README.md")]

#[cfg(any(feature = "openblas-system", feature = "openblas-static"))]
extern crate openblas_src as _;

mod address_space;
mod axes;
mod cholesky;
mod cores;
mod definite;
mod deflate;
mod eigen;
mod error;
mod inertia;
mod lanczos;
mod layout;
pub mod memory;
pub mod openblas;
pub mod pace;
pub mod parallel;
mod partial;
mod products;
pub mod sparse;
mod svd;
pub mod vector;

pub use axes::PrincipalAxes;
pub use cholesky::cholesky;
pub use cores::gemm_on_cores;
pub use definite::{UNIT_ROUNDOFF, prove_positive_definite, rounding_shift};
pub use deflate::deflate;
pub use eigen::{Spectrum, SymmetricEigen};
pub use error::LinalgError;
pub use inertia::{SparsePattern, fill_reducing_order};
pub use lanczos::Lanczos;
pub use ndarray;
pub use openblas::BlasThreads;
pub use partial::PartialEigen;
pub use products::{gemm, mirror_lower, square, syrk};
pub use svd::{Singular, Svd};
