//! The rules for cliques and disjoint cliques.

mod colouring;
mod common;
mod node;
mod retired;
pub(crate) mod search;
mod several;
mod single;

pub(crate) use node::Cliques;

use crate::budget::Meter;
use crate::rejection::Rejection;
use crate::replay::{Outcome, Subproblem};
use crate::steps::Step;

impl<'a> Subproblem<'a> for Cliques<'a> {
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "no other step proves anything here"
    )]
    fn apply(self, step: &Step, meter: &Meter) -> Result<Outcome<'a, Self>, Rejection> {
        Ok(match *step {
            Step::Trivial => Outcome::closed(self.worth(u64::MAX)),
            Step::Colouring => Outcome::closed(self.colouring()),
            Step::Spectral(ref multipliers) => Outcome::closed(self.spectral(multipliers, meter)?),
            Step::Conflicts(size) => self.search(size, 0, meter)?,
            Step::Search(size, branchings) => self.search(size, branchings, meter)?,
            Step::Branch(vertex) => Outcome::children(self.branch(vertex, meter)?),
            Step::Reduce(size) => Outcome::children(self.reduce(size)),
            Step::Order(ref order) => Outcome::children(vec![self.order(order, meter)?]),
            Step::Take(ref vertices) => Outcome::children(vec![self.take(vertices)?]),
            Step::Orbit(ref orbit) => Outcome::children(self.orbit(orbit, meter)?),
            Step::Split(ref parts) => Outcome::Sum(Box::new(self.split(parts)?)),
            Step::Listed => Outcome::closed(self.listed()?),
            Step::Unique(ref multipliers) => Outcome::closed(self.unique(multipliers, meter)?),
            Step::Cover(ref vertices) => Outcome::children(vec![self.cover(vertices)?]),
            Step::VertexPrices(ref prices) => Outcome::children(vec![self.prices(prices, meter)?]),
            Step::Pack(ref clique) => Outcome::children(self.pack(clique)?),
            _ => return Err(Rejection::Invalid("a step is not for cliques")),
        })
    }

    fn bytes(&self) -> usize {
        self.held_bytes()
    }
}
