#![doc = include_str!("../README.md")]
#![deny(clippy::wildcard_enum_match_arm)]

mod budget;
mod claim;
pub mod format;
mod matrix;
mod packed;
pub mod program;
mod rejection;
mod replay;
mod rules;
mod stability;
mod steps;
mod verdict;

pub use budget::Budget;
pub use claim::{Claim, Statement};
pub use matrix::IntervalMatrix;
pub use packed::Packed;
pub use planted_model as model;
pub use rejection::Rejection;
pub use rules::cliques::search::{MAX_BRANCHINGS, MAX_SEARCH_ORDER};
pub use rules::clusterings::{placements::MAX_PLACED, points::MAX_AXES};
pub use rules::form::{Form, MAX_ORDER, Scores};
pub use stability::{NearlyBest, TiltedBound};
pub use steps::{
    Ball, CentreStep, CliqueCover, CommunityStep, Core, Cut, DenseStep, Division, Eigenvalues, Eta,
    MedoidStep, Orbit, Prices, Reduction, Spectral, StabilityClaim, StarBatch, Stars, Step,
    Support, VertexPrices,
};
pub use verdict::{
    DEFAULT_GAP, Verdict, proved_score, proved_score_of_others, verify, verify_with,
};

/// The checker's code that the solver uses too, besides [`Form`]: the subproblems of clusterings, medoids and communities, and
/// the tests of their leaves. The solver is no second opinion on it, so it is tested against enumeration.
pub mod kernel {
    pub use crate::rules::clusterings::{
        networks::Pencil, node::ClusterNode, points::ScatterForm, zones::Zone,
    };
    pub use crate::rules::communities::CommunityNode;
    pub use crate::rules::dense::Sets;
    pub use crate::rules::limits::Limits;
    pub use crate::rules::medoids::{BestGroup, MedoidNode, Priced};
}
