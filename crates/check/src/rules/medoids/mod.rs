//! The rules for k-medoids. Scores are minus costs.
//!
//! At any prices for the blocks, a group costs its prices less what it *gains*. So an answer costs at least the
//! prices of all that is not left out, less the most that its k medoids' groups can gain.

mod groups;

use std::iter::zip;
use std::sync::Arc;

use planted_model::{Grid, Interval, Medoids, Posed, labels, single_below};

use super::limits::Limits;
use crate::budget::Meter;
use crate::rejection::{Rejection, require};
use crate::replay::{Outcome, Subproblem};
use crate::steps::{Division, MedoidStep, Step};
pub use groups::BestGroup;
use groups::{IMPOSSIBLE, Rules};

/// The answers whose medoids are among some candidates, and in which some blocks have or lack a given medoid.
#[derive(Clone)]
pub struct MedoidNode<'a> {
    posed: &'a Medoids<'a>,
    rules: Arc<Rules>,
    /// The labels of an answer, and θ in the unit of the costs.
    tilt: Option<Arc<(Vec<Option<usize>>, f64)>>,
    /// Ascending.
    candidates: Vec<u32>,
    /// Ascending pairs of a medoid and a block that is in its group. Each such medoid is *open*, and has its own block.
    served: Vec<[u32; 2]>,
    /// Likewise for blocks that are not.
    barred: Vec<[u32; 2]>,
    /// What is known already about its score.
    ceiling: f64,
}

/// What some prices show about a subproblem, in the unit of the costs.
#[derive(Clone)]
pub struct Priced {
    /// For each candidate, at least what its group can gain.
    pub gains: Vec<f64>,
    score: Interval,
    /// Among the candidates that are not open, the least gain that counts and the greatest that does not.
    margins: [f64; 2],
}

/// The pairs among `all` that begin with `medoid`.
fn pairs_of(all: &[[u32; 2]], medoid: u32) -> &[[u32; 2]] {
    let rest = &all[all.partition_point(|pair| pair[0] < medoid)..];
    &rest[..rest.partition_point(|pair| pair[0] == medoid)]
}

impl<'a> MedoidNode<'a> {
    /// All the answers.
    pub fn root(posed: &'a Medoids<'a>) -> Self {
        Self {
            posed,
            rules: Rules::new(posed).into(),
            tilt: None,
            candidates: posed.members.iter().map(|member| member.0 as u32).collect(),
            served: Vec::new(),
            barred: Vec::new(),
            ceiling: 0.0,
        }
    }

    /// The root with θ more score for each item outside the one of `groups` that holds its medoid, and for each item of
    /// theirs that is left out. Those are at least the impurity.
    pub fn tilted(self, groups: &[Vec<usize>], theta: f64) -> Result<Self, Rejection> {
        let (n, reward) = (self.posed.items(), theta / self.posed.unit);
        require((1e-20..1e20).contains(&reward), "θ is out of range")?;
        let ceiling = (Interval::of(theta) * Interval::count(n)).high();
        Ok(Self {
            tilt: Some((labels(groups, n), reward).into()),
            ceiling,
            ..self
        })
    }

    /// The problem.
    pub fn posed(&self) -> &'a Medoids<'a> {
        self.posed
    }

    /// The constraints on the blocks.
    pub fn limits(&self) -> &Limits {
        &self.rules.limits
    }

    /// The items that may be medoids, ascending.
    pub fn candidates(&self) -> &[u32] {
        &self.candidates
    }

    /// Each medoid that must be one with each block that must be in its group, ascending.
    pub fn served(&self) -> &[[u32; 2]] {
        &self.served
    }

    /// Whether the best group of a medoid is simply every block that gains there.
    pub fn is_free(&self) -> bool {
        let are_own = || {
            self.served
                .iter()
                .all(|&[medoid, block]| self.block_of(medoid) == block)
        };
        !self.posed.constraints.bind_groups() && self.barred.is_empty() && are_own()
    }

    /// Whether `medoid` must be one.
    pub fn is_open(&self, medoid: u32) -> bool {
        !pairs_of(&self.served, medoid).is_empty()
    }

    /// The block that holds an item which is not set aside.
    pub fn block_of(&self, item: u32) -> u32 {
        self.rules.blocks[item as usize]
    }

    /// What an answer's score is a multiple of.
    pub fn grid(&self) -> Grid {
        self.tilt
            .as_ref()
            .map_or(self.posed.grid, |_| Grid::default())
    }

    /// For each block, at least what leaving it out adds to the score.
    pub fn rewards(&self) -> Vec<f64> {
        let mut rewards = vec![Interval::ZERO; self.limits().counts.len()];
        if let Some((labels, theta)) = self.tilt.as_deref() {
            let grouped = self
                .posed
                .members
                .iter()
                .filter(|member| labels[member.0].is_some());
            grouped.for_each(|member| rewards[member.1] += Interval::of(*theta));
        }
        rewards.into_iter().map(Interval::high).collect()
    }

    /// [`Medoids::with_costs`], less any rewards.
    pub fn with_costs<T: Send>(
        &self,
        medoids: &[u32],
        stop: &(dyn Fn() -> bool + Sync),
        work: impl Fn(usize, &[f32]) -> T + Sync,
    ) -> Option<Vec<T>> {
        let Some((labels, theta)) = self.tilt.as_deref() else {
            return self.posed.with_costs(medoids, stop, work);
        };
        self.posed.with_costs(medoids, stop, |medoid, costs| {
            let mut costs = costs.to_vec();
            for &(item, block) in &self.posed.members {
                if labels[item].is_none() || labels[item] != labels[medoid] {
                    costs[block] = single_below(f64::from(costs[block]) - theta);
                }
            }
            work(medoid, &costs)
        })
    }

    /// What `prices` show, one for each block and in the problem's own units. It fails if `stop` says so.
    pub fn price(
        &self,
        prices: &[f64],
        stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<Priced, Rejection> {
        let mut prices = Vec::from_iter(prices.iter().map(|price| price / self.posed.unit));
        let are_prices = prices.len() == self.limits().counts.len()
            && prices.iter().all(|price| price.abs() <= 1e30);
        require(are_prices, "the prices are not a number for each block")?;
        // A block that is served has no price, is never left out, and gains nowhere else.
        let (mut paid, mut waived) = (
            Vec::from_iter(prices.iter().copied().map(Interval::of)),
            self.rewards(),
        );
        for &[_, block] in &self.served {
            (
                paid[block as usize],
                waived[block as usize],
                prices[block as usize],
            ) = (Interval::ZERO, 0.0, IMPOSSIBLE);
        }
        let waived =
            Vec::from_iter(zip(&paid, waived).map(|(&price, reward)| price + Interval::of(reward)));
        let gain = |medoid: usize, costs: &[f32]| {
            self.best_group(medoid as u32, costs, &prices, false).gain
        };
        let gains = (self.with_costs(&self.candidates, stop, gain))
            .ok_or(Rejection::Invalid("the pricing was given up"))?;
        let (open, others): (Vec<_>, Vec<_>) =
            zip(&self.candidates, &gains).partition(|it| self.is_open(*it.0));
        let (slots, mut others) = (
            self.posed.k.checked_sub(open.len()),
            Vec::from_iter(others.into_iter().map(|it| *it.1)),
        );
        others.resize(others.len() + self.posed.k + 1, IMPOSSIBLE);
        others.sort_unstable_by(|a, b| b.total_cmp(a));
        let (counted, rest) = others.split_at(slots.unwrap_or(0));
        let total = (open.iter().map(|it| it.1).chain(counted))
            .chain(slots.is_none().then_some(&IMPOSSIBLE));
        let total: Interval = total.copied().map(Interval::of).sum();
        let score = total + self.limits().most_over_left_out(&waived) - paid.into_iter().sum();
        Ok(Priced {
            gains,
            score,
            margins: [*counted.last().unwrap_or(&-IMPOSSIBLE), rest[0]],
        })
    }

    fn in_own_units(&self, score: Interval) -> f64 {
        match score.high() < IMPOSSIBLE / 2.0 {
            true => f64::NEG_INFINITY,
            false => self
                .grid()
                .round_down((score * Interval::of(self.posed.unit)).high())
                .min(self.ceiling),
        }
    }

    /// The bound on the score.
    pub fn bound(&self, priced: &Priced) -> f64 {
        self.in_own_units(priced.score)
    }

    /// The bounds if the candidate at this `place`, which is not open, is a medoid, and if it is not.
    pub fn bounds_if(&self, priced: &Priced, place: usize) -> [f64; 2] {
        let (gain, [inside, outside]) = (
            Interval::of(priced.gains[place]),
            priced.margins.map(Interval::of),
        );
        [inside - gain, gain - outside]
            .map(|loss| self.in_own_units(priced.score - loss.positive_part()))
    }

    /// The children of a division. The first is this subproblem, with the bound of the answers that the others lack.
    pub fn divide(&self, priced: &Priced, division: &Division) -> Result<Vec<Self>, Rejection> {
        let (mut ceiling, mut is_closed) = (f64::NEG_INFINITY, vec![false; self.candidates.len()]);
        for (side, medoids) in [&division.closed, &division.opened].into_iter().enumerate() {
            for medoid in medoids {
                let place = self
                    .candidates
                    .binary_search(medoid)
                    .ok()
                    .filter(|&place| !self.is_open(*medoid) && !is_closed[place]);
                let place = place.ok_or(Rejection::Invalid(
                    "a division lists what is no undecided candidate",
                ))?;
                (ceiling, is_closed[place]) =
                    (ceiling.max(self.bounds_if(priced, place)[side]), side == 0);
            }
        }
        let aside = Self {
            ceiling,
            ..self.clone()
        };
        let candidates = zip(&self.candidates, is_closed)
            .filter(|it| !it.1)
            .map(|it| *it.0)
            .collect();
        let mut rest = Self {
            candidates,
            ceiling: self.bound(priced),
            ..self.clone()
        };
        rest.serve(
            division
                .opened
                .iter()
                .map(|&medoid| [medoid, self.block_of(medoid)]),
        );
        let Some([block, medoid]) = division.pair else {
            return Ok(vec![aside, rest]);
        };
        let place = rest
            .candidates
            .binary_search(&medoid)
            .ok()
            .filter(|_| (block as usize) < self.limits().counts.len());
        let place = place.filter(|_| rest.served.iter().all(|pair| pair[1] != block));
        let place = place.ok_or(Rejection::Invalid("a division's pair is decided already"))?;
        let mut with = rest.clone();
        with.serve([[medoid, block], [medoid, self.block_of(medoid)]]);
        if block == self.block_of(medoid) {
            rest.candidates.remove(place);
        } else if let Err(place) = rest.barred.binary_search(&[medoid, block]) {
            rest.barred.insert(place, [medoid, block]);
        }
        Ok(vec![aside, with, rest])
    }

    fn serve(&mut self, pairs: impl IntoIterator<Item = [u32; 2]>) {
        self.served.extend(pairs);
        self.served.sort_unstable();
        self.served.dedup();
        let mut blocks = Vec::from_iter(self.served.iter().map(|pair| pair[1]));
        blocks.sort_unstable();
        if blocks.windows(2).any(|pair| pair[0] == pair[1]) {
            self.ceiling = f64::NEG_INFINITY;
        }
    }

    /// The bound of a `Trivial` step.
    pub fn ceiling(&self) -> f64 {
        self.ceiling
    }
}

impl<'a> Subproblem<'a> for MedoidNode<'a> {
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "no other step proves anything here"
    )]
    fn apply(self, step: &Step, meter: &Meter) -> Result<Outcome<'a, Self>, Rejection> {
        let price = |prices: &[f64]| {
            let each = self.posed.items() * (self.posed.distances.length() + 50)
                + self.limits().apart.len()
                + self.rules.table_work();
            meter.allow(self.candidates.len() as f64 * each as f64)?;
            self.price(prices, &|| false)
        };
        Ok(match step {
            Step::Trivial => Outcome::closed(self.ceiling),
            Step::Unplaceable(blocks) => Outcome::closed(self.limits().refute(blocks, meter)?),
            Step::Medoids(step) => match &**step {
                MedoidStep::Prices(prices) => Outcome::closed(self.bound(&price(&prices.0)?)),
                MedoidStep::Divide(prices, division) => {
                    self.posed.store_costs();
                    Outcome::children(self.divide(&price(&prices.0)?, division)?)
                }
            },
            _ => return Err(Rejection::Invalid("a step is not for k-medoids")),
        })
    }

    fn bytes(&self) -> usize {
        4 * self.candidates.len() + 8 * (self.served.len() + self.barred.len())
    }
}
