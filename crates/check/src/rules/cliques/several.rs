//! The rules that lead from several cliques to fewer.

use planted_model::Weights;

use super::node::{Cliques, Scale};
use crate::budget::Meter;
use crate::rejection::{Rejection, require};
use crate::steps::VertexPrices;

impl Cliques<'_> {
    /// With a price λ in [0, 1) for each candidate, the covered ones number at most Σλ plus what
    /// they weigh at 1 − λ each. That is at most k times the heaviest clique.
    pub(super) fn prices(self, step: &VertexPrices, meter: &Meter) -> Result<Self, Rejection> {
        self.require_unscaled()?;
        let (prices, whole) = (&step.prices, step.denominator);
        let counts = self.graph.weights().is_none() && self.cliques() > 0;
        require(counts, "prices are for cliques that count vertices")?;
        let fits = prices.len() == self.candidates.len() && prices.iter().all(|&p| p < whole);
        require(fits && whole > 0, "each candidate needs a price below 1")?;
        let weights = Weights::whole(prices.iter().map(|&p| u64::from(whole - p)).collect())
            .map_err(|_| Rejection::Invalid("prices have too large a denominator"))?;
        let child = self.renamed(&self.candidates, Some(weights), meter)?;
        let total: u128 = prices.iter().map(|&p| u128::from(p)).sum();
        Ok(Self {
            fresh: 1,
            scale: Scale {
                taken: self.scale.taken * u128::from(whole) + total,
                factor: self.cliques() as u128,
                divisor: whole.into(),
            },
            ..child
        })
    }

    /// If an answer has a clique inside `clique`, it may as well have all of it, and the others
    /// give up what they have of it: the first child. The second excuses such answers.
    ///
    /// The first child's cliques can shrink into an excused set, but each set was excused by a
    /// child that comes earlier in the proof, so passing an answer on from one to the next ends.
    pub(super) fn pack(mut self, clique: &[u32]) -> Result<Vec<Self>, Rejection> {
        require(
            self.fresh > 0 && self.begun.is_empty(),
            "no clique is free to pack",
        )?;
        let mut rest = self.candidates.clone();
        rest.retain(|v| clique.binary_search(v).is_err());
        let members = Vec::from_iter(clique.iter().map(|&v| v as usize));
        let among = clique.is_sorted() && rest.len() + clique.len() == self.candidates.len();
        require(
            among && self.graph.is_clique(&members),
            "a packed set is not an ascending clique of candidates",
        )?;
        let mut packed = self.plain(Vec::new(), self.fresh - 1, self.weight_of(clique));
        if packed.fresh > 0 {
            (packed.candidates, packed.excused) = (rest, self.excused.clone());
        }
        if self.excused.iter().all(|set| **set != *clique) {
            self.excused.push(clique.into());
        }
        Ok(vec![packed, self])
    }
}
