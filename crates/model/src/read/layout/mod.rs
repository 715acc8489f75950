//! Detection: all the guesses about a file. Nothing here runs when a reading has its layout.
//!
//! [`format`] names a file's format. For a table, [`survey`] looks at the first rows, and [`uses`]
//! completes the layout from that. A table is a stream, so [`screen`] adds the odd lines further
//! down as they come. [`review`] changes nothing, and stops at data that are unlikely to be meant.

mod comments;
pub(crate) mod decimals;
mod ends;
pub(crate) mod format;
mod header;
pub(crate) mod review;
pub(crate) mod sample;
pub(crate) mod screen;
pub(crate) mod separator;
pub(crate) mod shape;
pub(crate) mod survey;
mod top;
mod totals;
pub(crate) mod uses;
pub(crate) mod vocabulary;
