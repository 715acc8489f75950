//! From a bound on score + θD to one on D, which is how far a nearly best answer departs from a given one.

use std::borrow::Borrow;

use planted_model::{Clustering, Instance, Interval, Value};

use crate::budget::{Budget, Meter};
use crate::rejection::{Rejection, require};
use crate::replay::replay;
use crate::rules::clusterings::node::ClusterNode;
use crate::rules::medoids::MedoidNode;
use crate::rules::replayed;
use crate::steps::{StabilityClaim, Step};

const NO_STABILITY: Rejection = Rejection::Invalid("only a partition has a stability");

/// A bound on score + θD over all answers.
#[derive(Clone, Copy, Debug)]
pub struct TiltedBound {
    /// θ.
    pub theta: f64,
    bound: f64,
    /// Whether D is Σ (|G| − Σⱼ |G ∩ Cⱼ|²/|G|), over groups G that hold every item.
    is_of_squares: bool,
}

impl TiltedBound {
    /// From rules that count D as it is.
    pub fn new(theta: f64, bound: f64) -> Self {
        Self {
            theta,
            bound,
            is_of_squares: false,
        }
    }

    /// From a bound on the `score` of `tilted`, which is [`Clustering::tilted`] with these `groups` and θ.
    pub fn of_form(tilted: &Clustering, (groups, theta): (&[Vec<usize>], f64), score: f64) -> Self {
        let kept = Interval::count(groups.iter().map(Vec::len).sum());
        let has_unit_mass = |&item: &usize| tilted.mass(item) == Interval::ONE;
        Self {
            theta,
            bound: (Interval::of(score) + Interval::of(theta) * kept).high(),
            is_of_squares: !tilted.leaves_out() && groups.iter().flatten().all(has_unit_mass),
        }
    }

    fn prove(
        instance: &Instance,
        tilt @ (groups, theta): (&[Vec<usize>], f64),
        steps: impl IntoIterator<Item = Result<impl Borrow<Step>, Rejection>>,
        budget: Budget,
    ) -> Result<Self, Rejection> {
        require((1e-250..1e250).contains(&theta), "θ is out of range")?;
        let (mut steps, meter) = (
            steps.into_iter().peekable(),
            Meter::new(budget, instance.items()),
        );
        let first = steps.peek().and_then(|step| step.as_ref().ok());
        match (instance, first.map(Borrow::borrow)) {
            (Instance::Clustering(posed), Some(Step::Prices(prices))) => {
                let bound =
                    ClusterNode::root(posed).tilted_prices(prices, tilt, &|_| false, &meter)?;
                require(steps.nth(1).transpose()?.is_none(), "steps are left over")?;
                Ok(Self::new(theta, bound))
            }
            (Instance::Clustering(posed), _) => {
                meter.allow_matrix(posed.items(), 4)?;
                let tilted = posed.tilted(groups, theta)?;
                let score = crate::rules::clusterings::replayed(&tilted, steps, meter)?;
                Ok(Self::of_form(&tilted, tilt, score))
            }
            (Instance::Medoids(posed), _) => {
                let root = MedoidNode::root(posed).tilted(groups, theta)?;
                Ok(Self::new(theta, replay(root, steps, meter)?))
            }
            (Instance::Communities(posed), _) => {
                meter.allow_matrix(instance.items(), 4)?;
                let tilted = Instance::Communities(posed.tilted(groups, theta)?);
                Ok(Self::new(theta, replayed(&tilted, &[], steps, budget)?))
            }
            _ => Err(NO_STABILITY),
        }
    }
}

/// The answers whose value is within a share of that of some groups.
#[derive(Clone, Copy, Debug)]
pub struct NearlyBest {
    /// The score of those groups.
    pub score: Interval,
    /// What a slack of 1 may take off it.
    pub scale: Interval,
    /// The items that count, or for communities their pairs.
    pub total: u64,
    /// Only a departure below this shows anything. Under the size of the smallest group, each of the groups is
    /// the main part of one in the other answer, and so D counts the items that move.
    pub limit: u64,
}

impl NearlyBest {
    /// For `groups` of this `value`. Only partitions have a stability.
    pub fn new(instance: &Instance, groups: &[Vec<usize>], value: Value) -> Option<Self> {
        let (value, n) = (value.enclosure(), instance.items() as u64);
        let (items, smallest) = (
            n - instance.set_aside().len() as u64,
            groups.iter().map(Vec::len).min()? as u64,
        );
        let (score, scale, total, limit) = match instance {
            Instance::Clustering(posed) if posed.terms().is_harmonic => return None,
            Instance::Clustering(posed) => (posed.score_of(value), value, items, smallest),
            Instance::Medoids(_) => (-value, value, items, smallest),
            Instance::Communities(posed) => {
                let (score, pairs) = (value * posed.total, n * (n - 1) / 2);
                (score, score, pairs, pairs.max(1))
            }
            Instance::Clique(_)
            | Instance::IndependentSet(_)
            | Instance::Biclique(_)
            | Instance::DisjointCliques(_)
            | Instance::Dense(_)
            | Instance::Biclusters(_) => return None,
        };
        Some(Self {
            score,
            scale: scale.abs(),
            total,
            limit,
        })
    }

    /// At least the departure of every answer within `slack`.
    ///
    /// If m < c items move, where c is the size of the smallest group, then a D of squares is at least 2mc/(c + m).
    pub fn departure(&self, slack: f64, tilted: TiltedBound) -> f64 {
        let room = Interval::of(tilted.bound) - self.score + Interval::of(slack) * self.scale;
        let most = (room / Interval::of(tilted.theta)).high();
        let (d, c) = (Interval::of(most), Interval::of(self.limit as f64));
        match tilted.is_of_squares && (0.0..self.limit as f64).contains(&most) {
            true => (d * c / (c + c - d)).high().min(most),
            false => most,
        }
    }

    /// The same as a count, if it shows anything.
    pub fn count(&self, slack: f64, tilted: TiltedBound) -> Option<u64> {
        let most = self.departure(slack, tilted);
        (most < self.limit as f64).then_some(most as u64)
    }
}

/// Checks `claim` about `groups` of this `value`, and gives the number of items or pairs that count.
pub(crate) fn check(
    instance: &Instance,
    (groups, value): (&[Vec<usize>], Value),
    claim: StabilityClaim,
    steps: impl IntoIterator<Item = Result<impl Borrow<Step>, Rejection>>,
    budget: Budget,
) -> Result<u64, Rejection> {
    let nearly_best = NearlyBest::new(instance, groups, value).ok_or(NO_STABILITY)?;
    require(
        (0.0..1.0).contains(&claim.slack),
        "the slack is not in [0, 1)",
    )?;
    let tilted = TiltedBound::prove(instance, (groups, claim.theta), steps, budget)?;
    let count = nearly_best.count(claim.slack, tilted);
    require(
        count.is_some_and(|most| (most..=nearly_best.total).contains(&claim.at_most)),
        "the claim of stability does not follow from its steps",
    )?;
    Ok(nearly_best.total)
}
