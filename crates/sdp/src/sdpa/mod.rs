//! SDPA sparse files, and solutions in CSDP's layout.
//!
//! A file states a pair of programs: minimise cᵀx subject to Σ xᵢFᵢ − F₀ ⪰ 0, which SDPA calls the
//! primal, and maximise ⟨F₀, Y⟩ subject to ⟨Fᵢ, Y⟩ = cᵢ and Y ⪰ 0. The [`Program`](crate::Program)
//! is the second, so this crate's primal is SDPA's dual, as it is for CSDP.
//!
//! ```
//! use planted_sdp::{Settings, sdpa, solve};
//!
//! // The largest eigenvalue of [[2, 1], [1, 2]].
//! let program = sdpa::parse("1\n1\n2\n1.0\n0 1 1 1 2\n0 1 1 2 1\n0 1 2 2 2\n1 1 1 1 1\n1 1 2 2 1\n")?;
//! assert!((solve(&program, &Settings::default())?.primal_objective - 3.0).abs() < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod parse;
mod write;

pub use parse::{MAX_ORDER, ParseError, parse, parse_bytes};
pub use write::{write, write_solution};
