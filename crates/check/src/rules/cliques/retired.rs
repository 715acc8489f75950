//! The rule that no solver writes any more. Stored certificates of version 1 have it.

use super::node::Cliques;
use crate::rejection::{Rejection, require};

impl Cliques<'_> {
    /// As `prices`, with the price 1 for the listed candidates and 0 for the others.
    pub(super) fn cover(self, vertices: &[u32]) -> Result<Self, Rejection> {
        require(vertices.is_sorted(), "a cover's list descends")?;
        let mut rest = self.candidates.clone();
        rest.retain(|v| vertices.binary_search(v).is_err());
        let covered = self.weight_of(&self.candidates) - self.weight_of(&rest);
        let mut child = self.plain(rest, 1, covered);
        child.scale.factor *= self.cliques() as u128;
        Ok(child)
    }
}
