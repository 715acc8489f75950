#![doc = include_str!("../README.md")]

pub mod check;
pub mod multipliers;
pub mod thesis;

pub use check::{Certificate, Proved, Rejection, Statement, Step, Verdict, verify};
pub use planted_model as model;
