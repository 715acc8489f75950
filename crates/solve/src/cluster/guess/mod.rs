//! Good clusterings without proof: [`kmeans`] on coordinates, [`levels`] on networks, and on any
//! table or under any constraints the local search of [`chains`].

mod chains;
mod exchanges;
mod guesser;
mod kmeans;
mod ledger;
mod levels;
mod linkage;
mod loads;
mod local;
mod partition;
mod rules;
mod sample;

pub(crate) use guesser::Guesser;
pub(crate) use kmeans::{LANES, Points, squares};
pub(super) use sample::from_sample;
