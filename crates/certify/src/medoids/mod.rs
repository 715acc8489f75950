//! Finds prices that bound k-medoids: a price λ for each block of items.
//!
//! ```text
//! maximise Σλ − the sum of the k largest ρⱼ,   where   ρⱼ = Σᵢ max(0, λᵢ − cᵢⱼ)
//! ```
//!
//! # Certificate
//! The prices. A group costs its prices less what it gains, which is at most the ρ of its medoid, and k groups hold
//! every item. Any prices will do, so nothing here is trusted. The best ones give the linear program of the p-median problem.
//!
//! Under constraints ρⱼ is the gain of the best group that may be formed, and outliers pay no price.

mod ascent;
mod tiles;

pub use ascent::Ascent;
pub use tiles::{LANES, Lanes, Layout, Row, Tiles, total};
