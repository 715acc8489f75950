//! The rules. Each is one function, under the reason why it loses no answer.

pub(crate) mod alone;
pub(crate) mod bicliques;
mod boxes;
pub(crate) mod cliques;
pub(crate) mod clustering;
pub(crate) mod form;
mod hinges;
pub(crate) mod independent;
pub(crate) mod limits;
pub(crate) mod networks;
mod parts;
pub(crate) mod placements;
pub(crate) mod points;
mod reductions;
mod spectral;
mod subgraph;
