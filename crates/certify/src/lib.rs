#![doc = include_str!("../README.md")]

mod certificate;
pub mod medoids;
pub mod multipliers;
pub mod prices;
mod proof;
pub mod stars;
pub mod thesis;

pub use certificate::{Certificate, Proved, verify, verify_within};
pub use planted_check as check;
pub use planted_check::{Rejection, Statement, Step, Verdict};
pub use planted_model as model;
pub use proof::{Proof, ProofWriter};
