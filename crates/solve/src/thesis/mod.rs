//! What the thesis does beside the schedules: its methods alone, its relaxations and its tests.
//! It knows the thesis's own families, and refuses any other.

pub(crate) mod clean_up;
pub(crate) mod margins;
pub(crate) mod methods;
pub(crate) mod relaxation;
mod square;
