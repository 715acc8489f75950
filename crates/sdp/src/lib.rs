//! Interior-point and first-order solvers for semidefinite programs.

pub mod nuclear;
