//! Nuclear-norm minimisation under affine constraints, (3.1.3) in Ames (2011):
//!
//! ```text
//! minimise ‖X‖* subject to 𝒜(X) = b        maximise bᵀy subject to ‖𝒜ᵀ(y)‖₂ ≤ 1
//! ```
//!
//! The method is Douglas–Rachford splitting (ADMM) with Anderson acceleration. It alternates singular value
//! thresholding with the projection onto the constraints, at one partial eigendecomposition of the shorter side per iteration.
//! The same loop serves [`sparse_recovery`], [`robust_pca`] and [`complete`], each with its own norm and its own fit to the data.
//!
//! # Example
//! Matrix completion (3.4.6) recovers a matrix of rank 2 from about 60% of its entries.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use ndarray::Array2;
//! use planted_sdp::nuclear::{Constraints, Settings, Status, minimize};
//!
//! let hidden = Array2::from_shape_fn((40, 30), |(i, j)| (i as f64 + 2.0 * j as f64).sin());
//! let mut constraints = Constraints::new(40, 30);
//! for ((i, j), &value) in hidden.indexed_iter() {
//!     if (i * 30 + j).pow(2) % 1201 < 720 {
//!         constraints.fix(i, j, value);
//!     }
//! }
//! let (status, last) = minimize(&constraints, &Settings::default(), |_| ControlFlow::Continue(()))?;
//! assert_eq!(status, Status::Converged);
//! assert!((last.x - hidden).iter().all(|error| error.abs() < 1e-4));
//! # Ok::<(), planted_sdp::nuclear::NuclearError>(())
//! ```

mod anderson;
mod completion;
mod constraints;
mod equations;
mod error;
mod known;
mod robust;
mod shrink;
mod solver;
mod sparse;
#[cfg(test)]
mod tests;
mod whole;

pub use completion::{Completion, complete};
pub use constraints::{Constraints, minimize};
pub use equations::Matrix;
pub use error::NuclearError;
pub use known::Known;
pub use robust::{Split, robust_pca};
pub use shrink::Factors;
pub use solver::{Figures, Progress, Settings, Status};
pub use sparse::sparse_recovery;
pub use whole::Iterate;
