//! From bytes to lines, words and numbers.

pub(crate) mod cells;
pub(crate) mod lines;
pub(crate) mod numbers;
pub(crate) mod source;
