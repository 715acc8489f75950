//! What the families share: the state of a run, bounds on a form, trees, and local searches.

pub(crate) mod best_first;
pub(crate) mod blocks;
pub(crate) mod bound;
pub(crate) mod clock;
pub(crate) mod family;
pub(crate) mod graphs;
pub(crate) mod incumbent;
pub(crate) mod lanes;
pub(crate) mod local;
pub(crate) mod matching;
pub(crate) mod payoff;
pub(crate) mod proof;
pub(crate) mod run;
pub(crate) mod study;
pub(crate) mod view;
