//! The checker's real arithmetic, against exact rational numbers.

mod definite;
mod intervals;
mod numbers;
mod prices;
mod problems;
mod proofs;
