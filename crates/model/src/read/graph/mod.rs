//! The graph formats that have a grammar of their own. All gather their edges in an [`edge_set`].

pub(crate) mod dimacs;
pub(crate) mod edge_set;
pub(crate) mod gml;
pub(crate) mod graph6;
pub(crate) mod ids;
mod items;
pub(crate) mod market;
pub(crate) mod metis;
pub(crate) mod neighbours;
pub(crate) mod pajek;
pub(crate) mod sides;
pub(crate) mod vertex_weights;
pub(crate) mod xml;
