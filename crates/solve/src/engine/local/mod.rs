//! Local search on k groups, for any gain: through the [`levels`] of a network, or by [`chains`] on any table.

mod balance;
pub(crate) mod chains;
pub(crate) mod descent;
mod drift;
pub(crate) mod exchanges;
pub(crate) mod ledger;
pub(crate) mod levels;
pub(crate) mod linkage;
pub(crate) mod partition;
pub(crate) mod rules;
pub(crate) mod sizes;
