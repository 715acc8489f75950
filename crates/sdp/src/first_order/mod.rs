//! A first-order solver for one large semidefinite block with simple constraints on its entries.
//!
//! It splits a [`Relaxation`] into its spectral set and its polyhedron, each easy to project onto,
//! and alternates between them (ADMM, in Douglas–Rachford form). An iteration costs at most one
//! eigendecomposition, and far less while the iterates have low rank: X is kept as a thin factor,
//! and the other matrices as lower triangles.
//!
//! ```
//! use planted_sdp::first_order::{Entry, Relaxation, Solver};
//! use planted_sdp::ndarray::Array2;
//!
//! // Lovász's ϑ of the 5-cycle is √5.
//! let mut theta = Relaxation::new(Array2::ones((5, 5)), 1);
//! for i in 0..5 {
//!     theta.entries[[i, (i + 1) % 5]] = Entry::Zero;
//!     theta.entries[[(i + 1) % 5, i]] = Entry::Zero;
//! }
//! let mut solver = Solver::new(theta);
//! assert!(solver.run(1e-8, 1000, || false).unwrap());
//! assert!((solver.objective() - 5f64.sqrt()).abs() < 1e-6);
//! ```

pub(crate) mod general;
mod polyhedron;
mod relaxation;
mod rows;
mod solver;
mod spectral;
mod triangle;

pub use relaxation::{Duals, Entry, Relaxation, Row};
pub use solver::{Solver, WarmStart};
