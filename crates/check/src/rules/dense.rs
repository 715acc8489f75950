//! The rules for dense sets. They bound a set's *ratio*: the weight of its edges and half that of its loops, for each vertex.

use std::borrow::Borrow;
use std::iter::{Peekable, zip};

use planted_model::{
    ClusterOptions, Dense, DenseGoal, Input, Instance, Interval, Network, Objective, Posed,
    Problem, bits,
};

use super::clusterings::node::ClusterNode;
use crate::budget::Meter;
use crate::rejection::{Rejection, require};
use crate::replay::replay;
use crate::steps::{Core, DenseStep, Step};

const HALF: Interval = Interval::of(0.5);

/// The sets of some sizes in a network that has no negative weight.
#[derive(Clone, Copy)]
pub struct Sets<'a> {
    /// The network.
    pub network: &'a Network,
    /// The fewest vertices, which is from 1 to all, and the most.
    pub sizes: [usize; 2],
}

/// The next of `steps`, if it is one of these rules'.
pub(super) fn upcoming<'s>(
    steps: &'s mut Peekable<impl Iterator<Item = Result<impl Borrow<Step> + 's, Rejection>>>,
) -> Option<&'s DenseStep> {
    let Step::Dense(step) = steps.peek()?.as_ref().ok()?.borrow() else {
        return None;
    };
    Some(step)
}

pub(super) fn replayed(
    posed: &Dense,
    steps: impl IntoIterator<Item = Result<impl Borrow<Step>, Rejection>>,
    meter: Meter,
) -> Result<f64, Rejection> {
    let (mut steps, order) = (steps.into_iter().peekable(), posed.items());
    let sizes = match (posed.goal, upcoming(&mut steps)) {
        (DenseGoal::Size(size), _) => [size; 2],
        (DenseGoal::Density(_), Some(&DenseStep::Size(size))) => {
            require(
                (2..=order).contains(&(size as usize)),
                "a size is out of range",
            )?;
            steps.next();
            [size as usize; 2]
        }
        // With no size, a density gets the number of vertices.
        (DenseGoal::Density(_) | DenseGoal::Densest, _) => [1, order],
    };
    let ratio = Sets {
        network: &posed.network,
        sizes,
    }
    .replayed(steps, meter)?;
    Ok(posed.score(sizes[0], ratio))
}

impl Sets<'_> {
    /// The bound that `steps` prove on the ratio.
    pub(super) fn replayed(
        self,
        mut steps: Peekable<impl Iterator<Item = Result<impl Borrow<Step>, Rejection>>>,
        meter: Meter,
    ) -> Result<f64, Rejection> {
        let is_trivial = matches!(steps.peek(), Some(Ok(step)) if *step.borrow() == Step::Trivial);
        let ratio = match upcoming(&mut steps).or(is_trivial.then_some(&DenseStep::Degrees)) {
            Some(DenseStep::Degrees) => self.by_degrees(),
            Some(DenseStep::Loads(core, shares)) => self.by_loads(core, &shares.0)?,
            Some(DenseStep::Core(core)) => {
                let (level, network) = (core.level, &self.peeled(core)?);
                return Ok(Sets {
                    network,
                    sizes: [1, self.sizes[1]],
                }
                .by_clustering(steps.skip(1), meter)?
                .max(level));
            }
            Some(DenseStep::Size(_)) => {
                return Err(Rejection::Invalid(
                    "a size is only the first step for a density",
                ));
            }
            None => return self.by_clustering(steps, meter),
        };
        require(steps.nth(1).is_none(), "steps are left over")?;
        require(ratio.is_finite(), "a bound overflows").map(|()| ratio)
    }

    /// The clustering whose score is twice the ratio.
    pub fn problem(self) -> Problem {
        let [min_size, max_size] = self.sizes.map(Some);
        let options = ClusterOptions {
            min_size,
            max_size,
            ..ClusterOptions::default()
        };
        Problem::Cluster {
            k: 1,
            objective: Objective::MeanWeight,
            standardize: false,
            sigma: None,
            options,
        }
    }

    fn by_clustering(
        self,
        steps: impl Iterator<Item = Result<impl Borrow<Step>, Rejection>>,
        meter: Meter,
    ) -> Result<f64, Rejection> {
        let Instance::Clustering(posed) =
            &Instance::new(Input::Network(self.network), &self.problem())?
        else {
            unreachable!("mean weight is a clustering")
        };
        Ok(Self::ratio_of(replay(
            ClusterNode::root(posed),
            steps,
            meter,
        )?))
    }

    /// The bound on the ratio that a bound on that clustering's score gives.
    pub fn ratio_of(score: f64) -> f64 {
        (Interval::of(score.max(0.0)) * HALF).high()
    }

    /// A vertex has at most b − 1 edges in a set of at most b, and the ratio is the mean of half the degrees. No mean of
    /// at least a numbers is above that of the a greatest.
    fn by_degrees(self) -> f64 {
        let (mut weights, [least, most]) = (Vec::new(), self.sizes);
        let degree = |v: usize| {
            weights.clear();
            weights.extend(
                self.network
                    .row(v)
                    .filter(|edge| edge.0 != v)
                    .map(|edge| edge.1),
            );
            (greatest(&mut weights, most.saturating_sub(1)) + Interval::of(self.network.get(v, v)))
                .high()
        };
        let mut degrees = Vec::from_iter((0..self.network.order()).map(degree));
        (greatest(&mut degrees, least) / Interval::count(2 * least)).high()
    }

    /// The network on a core. Each vertex that went took at most the level of any set's weight with it.
    fn peeled(self, Core { level, kept }: &Core) -> Result<Network, Rejection> {
        let (network, order) = (self.network, self.network.order());
        let ascend =
            kept.is_sorted_by(u32::lt) && kept.last().is_none_or(|&last| (last as usize) < order);
        require(
            ascend && (0.0..=1e200).contains(level),
            "a core's vertices do not ascend, or its level is out of range",
        )?;
        let term = |v: usize, (u, weight): (usize, f64)| {
            Interval::of(weight) * if u == v { HALF } else { Interval::ONE }
        };
        let mut degrees = Vec::from_iter(
            (0..order).map(|v| network.row(v).map(|edge| term(v, edge)).sum::<Interval>()),
        );
        // Those that are kept, and those that have gone or are about to.
        let mut settled = bits::set_of(order, kept.iter().map(|&v| v as usize));
        let mut going = Vec::from_iter(
            (0..order).filter(|&v| !bits::contains(&settled, v) && degrees[v].high() <= *level),
        );
        going.iter().for_each(|&v| bits::insert(&mut settled, v));
        while let Some(v) = going.pop() {
            for (u, weight) in network.row(v) {
                if !bits::contains(&settled, u) {
                    degrees[u] += -Interval::of(weight);
                    if degrees[u].high() <= *level {
                        bits::insert(&mut settled, u);
                        going.push(u);
                    }
                }
            }
        }
        require(
            bits::count(&settled) == order,
            "a vertex outside a core cannot be taken out",
        )?;
        Ok(network.among(kept))
    }

    /// With each edge split between its ends, a set weighs at most its vertices' loads. That is at most the level for each
    /// vertex, and all that the loads exceed it by.
    fn by_loads(self, core: &Core, shares: &[f64]) -> Result<f64, Rejection> {
        let (network, level) = (self.peeled(core)?, Interval::of(core.level));
        let edges = network.edges().filter(|edge| edge.0 != edge.1);
        require(
            edges.clone().count() == shares.len(),
            "the shares are not one for each edge",
        )?;
        let mut loads =
            Vec::from_iter((0..network.order()).map(|v| Interval::of(network.get(v, v)) * HALF));
        for ((i, j, weight), share) in zip(edges, shares) {
            let share = Interval::of(share.max(0.0).min(weight));
            loads[i] += share;
            loads[j] += Interval::of(weight) - share;
        }
        let excess: Interval = loads
            .into_iter()
            .map(|load| (load - level).positive_part())
            .sum();
        Ok((level + excess / Interval::count(self.sizes[0])).high())
    }
}

/// The sum of the `count` greatest `numbers`, or of all.
fn greatest(numbers: &mut [f64], count: usize) -> Interval {
    if count < numbers.len() {
        numbers.select_nth_unstable_by(count, |a, b| b.total_cmp(a));
    }
    numbers.iter().take(count).copied().map(Interval::of).sum()
}
