//! Good clusterings without proof: [`kmeans`] on coordinates, and elsewhere the engine's local searches.

mod guesser;
mod kmeans;
mod sample;

pub(crate) use guesser::Guesser;
pub(super) use sample::from_sample;
