//! Proved bounds for a pair of semidefinite programs, in SDPA's names:
//!
//! ```text
//! primal   minimise cᵀx        subject to  Σ xᵢFᵢ − F₀ ⪰ 0
//! dual     maximise ⟨F₀, Y⟩    subject to  ⟨Fᵢ, Y⟩ = cᵢ,  Y ⪰ 0
//! ```
//!
//! The dual's optimum is at most the primal's. So a feasible x bounds both from above, and a
//! feasible Y bounds both from below. `docs/certificates/programs.md` specifies the rules and the file.
//!
//! ```
//! use planted_check::program::{Program, upper_bound};
//!
//! // The largest eigenvalue of [[2, 1], [1, 2]] is 3.
//! let f0 = vec![(0, 0, 2.0), (0, 1, 1.0), (1, 1, 2.0)];
//! let identity = vec![(0, 0, 1.0), (1, 1, 1.0)];
//! let program = Program::new(2, f0, vec![(identity, 1.0)])?;
//! assert_eq!(upper_bound(&program, &[3.001], &|_| true)?, 3.001);
//! assert!(upper_bound(&program, &[2.999], &|_| true).is_err());
//! # Ok::<(), planted_check::program::Rejection>(())
//! ```

mod certificate;
mod data;
mod gram;
mod near;
mod rejection;
mod rules;
mod semidefinite;

pub use certificate::{Certificate, Evidence, VERSION, Verdict, is_certificate, verify};
pub use data::{Entry, Program};
pub use near::NearMatrix;
pub use rejection::Rejection;
pub use rules::{lower_bound, refute_dual, refute_primal, upper_bound};
pub use semidefinite::Patience;
