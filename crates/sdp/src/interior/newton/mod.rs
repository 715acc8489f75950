//! The Newton equations, and the step that their solution gives.

pub(super) mod dependence;
pub(super) mod schur;
pub(super) mod step;
