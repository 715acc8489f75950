//! Readers. `docs/formats.md` is their manual.
//!
//! [`layout`] looks at a file once and says where its data are. The parsers take that and guess
//! nothing: [`graph`] has the formats with a grammar of their own, [`table`] everything in rows and
//! columns, and [`text`] what they share. [`open`] picks among them. Data in memory come in by
//! [`object`], and meet the same rules in [`matrix`] and [`graph::edge_set`].

mod dataset;
mod error;
mod graph;
mod layout;
mod matrix;
mod object;
mod open;
mod order;
mod picture;
mod stated;
mod stored;
mod summary;
mod symmetric;
mod table;
mod text;
mod tsplib;

pub use dataset::{Dataset, OmittedRow};
pub use error::{Choice, Note, NoteKind, ReadError, ReadErrorKind, Remedy, advice};
pub use object::{Content, Edges, Object};
pub use open::{
    read, read_amounts, read_labels, read_links, read_path, read_points_or_network, read_weights,
};
pub use order::name_order;
pub use stated::{Stated, reread};
pub use table::labels::Labels;
pub use table::links::Links;
pub use text::source::content;

/// What nearly every reader needs.
mod prelude {
    pub(super) use std::iter::zip;

    pub(super) use rustc_hash::{FxHashMap, FxHashSet};

    pub(super) use super::dataset::{Context, Dataset, OmittedRow};
    pub(super) use super::error::*;
    pub(super) use super::graph::edge_set::{EdgeSet, Orientation};
    pub(super) use super::table::{columns::called, row::Row, rows::Rows};
    pub(super) use super::text::cells::*;
    pub(super) use super::text::numbers::{Cell, Notation, PLAIN, resembles_number};
    pub(super) use super::text::{lines::Lines, source::Source};
    pub(super) use crate::{Data, Names, layout::*, limits, reading::*};
}
