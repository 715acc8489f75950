#![doc = include_str!("../README.md")]

mod budget;
mod claim;
pub mod format;
mod matrix;
mod packed;
pub mod program;
mod rejection;
mod replay;
mod rules;
mod steps;
mod verdict;

pub use budget::Budget;
pub use claim::{Claim, Statement};
pub use matrix::IntervalMatrix;
pub use packed::Packed;
pub use planted_model as model;
pub use rejection::Rejection;
pub use rules::cliques::search::{MAX_BRANCHINGS, MAX_SEARCH_ORDER};
pub use rules::clustering::ClusterNode;
pub use rules::form::{Form, MAX_ORDER, Scores};
pub use rules::limits::Limits;
pub use rules::networks::Pencil;
pub use rules::placements::MAX_PLACED;
pub use rules::points::{MAX_AXES, ScatterForm};
pub use steps::{
    CliqueCover, Cut, Eigenvalues, Eta, Orbit, Prices, Reduction, Spectral, Step, Support,
    VertexPrices,
};
pub use verdict::{
    DEFAULT_GAP, Verdict, proved_score, proved_score_of_others, verify, verify_with,
};
