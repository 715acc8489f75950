//! Tables: points, matrices, edge lists, labels, links and weights.
//!
//! [`rows`] splits a file into cells, and [`body`] gives the rows that a layout calls data.

pub(crate) mod array;
pub(crate) mod body;
mod categories;
pub(crate) mod columns;
mod directory;
pub(crate) mod edge_list;
pub(crate) mod grid;
pub(crate) mod labels;
pub(crate) mod links;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
pub(crate) mod points;
pub(crate) mod preamble;
pub(crate) mod row;
pub(crate) mod rows;
pub(crate) mod weights;
pub(crate) mod workbook;
