//! Files, streams and signals.

pub(crate) mod files;
pub(crate) mod input;
pub(crate) mod interrupt;
pub(crate) mod outputs;
pub(crate) mod terminal;
