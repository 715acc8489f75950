#![doc = include_str!("../README.md")]

pub mod files;
mod groups;
mod margins;
mod palette;
pub mod plot;
mod record;
pub mod relaxation;
pub mod reliance;
mod report;
mod subject;
pub mod text;
pub mod verdict;
pub mod wording;

pub use report::{Report, Task};
pub use subject::{Setting, Spelling, Subject};
