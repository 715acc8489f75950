//! Judges a point from the program's own data, with none of the solvers' structures.

mod errors;
mod regularity;
mod sizes;
mod verdict;

pub(crate) use regularity::confirmed;
pub(crate) use verdict::Audit;
