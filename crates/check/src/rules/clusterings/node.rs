//! A subproblem of a clustering, and the rules that divide it.

use ndarray::Array2;
use planted_model::{Clustering, Interval, Value, float_mode};
use rayon::prelude::*;

use super::boxes::GiveUp;
use super::networks;
use super::placements::{Placement, Squares, Watch, metered};
use super::points::{Points, ScatterForm, Tilt};
use super::zones::Zone;
use crate::budget::{Budget, Meter};
use crate::matrix::IntervalMatrix;
use crate::rejection::{Rejection, require};
use crate::replay::{Outcome, Subproblem, replay};
use crate::rules::form::{Form, MAX_ORDER};
use crate::rules::limits::Limits;
use crate::steps::{Ball, CentreStep, Prices, Step};

/// The answers, on some of the instance's items, that keep merged items together and the pairs
/// `apart` in different groups, and have as many means in each of the `zones` as it allows.
#[derive(Clone, Debug)]
pub struct ClusterNode<'a> {
    clustering: &'a Clustering<'a>,
    /// Each of the instance's items that it covers, ascending, with the item that it is part of.
    members: Vec<(usize, usize)>,
    order: usize,
    apart: Vec<[usize; 2]>,
    zones: Vec<Zone>,
    is_root: bool,
    /// A part of a split keeps none of the constraints, but may leave out as many as the whole.
    is_part: bool,
}

impl<'a> Subproblem<'a> for ClusterNode<'a> {
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "no other step proves anything here"
    )]
    fn apply(self, step: &Step, meter: &Meter) -> Result<Outcome<'a, Self>, Rejection> {
        Ok(match *step {
            Step::Trivial => Outcome::closed(self.trivial()?),
            Step::Spectral(ref multipliers) => {
                meter.allow_matrix(self.order.min(MAX_ORDER), 2)?;
                Outcome::closed(self.form()?.prove(multipliers)?)
            }
            Step::Prices(ref prices) => {
                let prove = |points: Points| points.prices((prices, &[]), None, &|_| false, meter);
                // Prices that hold whatever the sizes take fewer boxes so, and may name too few for any other way.
                let mut loose = self.points()?;
                let is_weighted = loose.table.is_weighted() && loose.limits.loads.is_none();
                let bound = match is_weighted && loose.limits.sizes.take().is_some() {
                    true => prove(loose).or_else(|_| prove(self.points()?)),
                    false => prove(loose),
                };
                Outcome::closed(bound?)
            }
            Step::Axes(ref multipliers) => {
                let columns = self.clustering.score_length().min(MAX_ORDER);
                meter.allow_matrix(columns, 2)?;
                Outcome::closed(self.scatter_form()?.prove(multipliers)?)
            }
            Step::Unplaceable(ref items) => Outcome::closed(self.limits().refute(items, meter)?),
            Step::Enumerate(ref items, least) => {
                let placement = self.cheaper_placement(items, least, &metered(items, meter))?;
                require(
                    placement.is_none(),
                    "a placement may cost less than is claimed",
                )?;
                Outcome::closed(-least)
            }
            Step::Components => Outcome::closed(networks::components(self.clustering)?),
            Step::Eigenvalues(ref step) => {
                Outcome::closed(networks::eigenvalues(self.clustering, step, meter)?)
            }
            Step::Link(i, j) => Outcome::children(self.link(i as usize, j as usize)?.into()),
            Step::Centres(ref step) => match **step {
                CentreStep::Count(ref ball, most) => {
                    Outcome::children(self.count(ball, most)?.into())
                }
                CentreStep::Prices(ref prices, ref tolls) => Outcome::closed(
                    self.points()?
                        .prices((prices, &tolls.0), None, &|_| false, meter)?,
                ),
            },
            Step::Split(ref parts) => Outcome::Sum(Box::new(self.split(parts)?.into_iter())),
            _ => return Err(Rejection::Invalid("a step is not for clusterings")),
        })
    }

    fn bytes(&self) -> usize {
        let numbers = |zone: &Zone| 10 + zone.ball.turn.0.len() + zone.ball.offset.0.len();
        16 * (self.members.len() + self.apart.len())
            + 8 * self.zones.iter().map(numbers).sum::<usize>()
    }
}

impl<'a> ClusterNode<'a> {
    /// The whole instance, in which the items that must share a group are merged.
    pub fn root(clustering: &'a Clustering<'a>) -> Self {
        let constraints = clustering.constraints();
        let members = constraints.blocks();
        let block = |item| members[members.partition_point(|member| member.0 < item)].1;
        Self {
            clustering,
            order: members.iter().map(|member| member.1 + 1).max().unwrap_or(0),
            apart: constraints
                .apart
                .iter()
                .map(|pair| pair.map(block))
                .collect(),
            members,
            zones: Vec::new(),
            is_root: true,
            is_part: false,
        }
    }

    fn part(clustering: &'a Clustering<'a>, points: &[usize]) -> Self {
        Self {
            clustering,
            members: points.iter().copied().zip(0..).collect(),
            order: points.len(),
            apart: Vec::new(),
            zones: Vec::new(),
            is_root: false,
            is_part: true,
        }
    }

    /// The number of its own items.
    pub fn order(&self) -> usize {
        self.order
    }

    /// The constraints on its own items.
    pub fn limits(&self) -> Limits {
        let constraints = self.clustering.constraints();
        if !self.is_part {
            return Limits {
                apart: self.apart.clone(),
                ..Limits::new(constraints, self.clustering.k(), &self.members)
            };
        }
        let mut counts = vec![0; self.order];
        self.members.iter().for_each(|member| counts[member.1] += 1);
        Limits {
            k: self.clustering.k(),
            counts,
            required: vec![false; self.order],
            apart: self.apart.clone(),
            sizes: None,
            loads: None,
            most_left_out: constraints.most_left_out,
        }
    }

    /// Each of the instance's items that it covers, with the subproblem's item that holds it.
    pub fn members(&self) -> &[(usize, usize)] {
        &self.members
    }

    /// The bound on its score that `steps` prove.
    pub fn check(&self, steps: &[Step]) -> Result<f64, Rejection> {
        replay(self.clone(), steps.iter().map(Ok), self.meter())
    }

    fn meter(&self) -> Meter {
        Meter::new(Budget::default(), self.clustering.items())
    }

    /// Its scores, masses and forbidden pairs.
    pub fn form(&self) -> Result<Form, Rejection> {
        require(
            self.members.len() <= MAX_ORDER,
            "a spectral step has too many items",
        )?;
        let (k, leaves_out) = (self.clustering.k(), self.clustering.leaves_out());
        let scores = IntervalMatrix::new(Array2::zeros((self.order, 0)).view(), |i, row| {
            self.score_row(i, row)
        });
        let mut form = Form::clustering(scores, self.masses(), &self.apart, k, leaves_out);
        form.limits = self.clustering.constraints().bind().then(|| self.limits());
        Ok(form)
    }

    /// The counts of means that lead to it, in order.
    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// The bound of a `Prices` step, which fails if `give_up` says so of the sides of any box.
    pub fn prices(&self, prices: &Prices, give_up: GiveUp) -> Result<f64, Rejection> {
        self.prices_with_tolls(prices, &[], give_up)
    }

    /// The same with `tolls` for its first zones.
    pub fn prices_with_tolls(
        &self,
        prices: &Prices,
        tolls: &[f64],
        give_up: GiveUp,
    ) -> Result<f64, Rejection> {
        self.points()?
            .prices((prices, tolls), None, give_up, &self.meter())
    }

    /// The same as a `Prices` step for score + θD, where D is the departure from some groups.
    pub fn prices_with_tilt(
        &self,
        prices: &Prices,
        tilt: (&[Vec<usize>], f64),
        give_up: GiveUp,
    ) -> Result<f64, Rejection> {
        self.tilted_prices(prices, tilt, give_up, &self.meter())
    }

    pub(crate) fn tilted_prices(
        &self,
        prices: &Prices,
        tilt: Tilt,
        give_up: GiveUp,
        meter: &Meter,
    ) -> Result<f64, Rejection> {
        self.points()?
            .prices((prices, &[]), Some(tilt), give_up, meter)
    }

    /// A placement of `items` in which their sum of squares may be below `least`, if there is one.
    /// If not, no answer's is, since more points only raise it.
    pub fn cheaper_placement(
        &self,
        items: &[u32],
        least: f64,
        watch: Watch,
    ) -> Result<Option<Placement>, Rejection> {
        let Points { limits, .. } = self.points()?;
        require(
            least > 0.0 && least.is_finite(),
            "a sum of squares is out of range",
        )?;
        let places = limits.places(items)?;
        let listed = self.members.iter();
        let listed = Vec::from_iter(listed.filter_map(|&(p, item)| Some((p, places[item]?))));
        require(listed.len() <= MAX_ORDER, "too many items are to be placed")?;
        let mut squares = Squares {
            ceiling: least,
            costs: Vec::from_iter((0..items.len()).map(|place| vec![Interval::ZERO; place + 1])),
            masses: vec![Interval::ZERO; items.len()],
        };
        for &(p, place) in &listed {
            squares.masses[place] += self.clustering.mass(p);
            let add = |other: usize, score: Interval| {
                squares.costs[place.max(other)][place.min(other)] += -score;
            };
            self.clustering.visit_scores(p, listed.iter().copied(), add);
        }
        limits.search(items, Some(&squares), watch)
    }

    /// The form that an `Axes` step is about.
    pub fn scatter_form(&self) -> Result<ScatterForm, Rejection> {
        self.points()?.scatter_form()
    }

    fn points(&self) -> Result<Points<'_>, Rejection> {
        let table = self
            .clustering
            .points()
            .ok_or(Rejection::Invalid("a step is only for k-means on points"))?;
        Ok(Points {
            table,
            members: &self.members,
            limits: self.limits(),
            zones: &self.zones,
        })
    }

    /// At most `most` groups have their means in the ball, or more do.
    pub fn count(&self, ball: &Ball, most: u32) -> Result<[Self; 2], Rejection> {
        let points = self.points()?.table.items();
        Ok(Zone::either(ball, most, points)?.map(|zone| {
            let mut child = Self {
                is_root: false,
                ..self.clone()
            };
            child.zones.push(zone);
            child
        }))
    }

    /// Items i and j share a group, and then act as one item, or they do not.
    pub fn link(&self, i: usize, j: usize) -> Result<[Self; 2], Rejection> {
        require(
            i < j && j < self.order,
            "a link does not name two items in ascending order",
        )?;
        let open = !self.apart.contains(&[i, j]) && !self.apart.contains(&[j, i]);
        require(open, "a link's pair is already apart")?;
        let mut apart = Self {
            is_root: false,
            ..self.clone()
        };
        let mut together = Self {
            order: self.order - 1,
            ..apart.clone()
        };
        let items = together.members.iter_mut().map(|(_, item)| item);
        for item in items.chain(together.apart.iter_mut().flatten()) {
            *item = if *item == j {
                i
            } else {
                *item - usize::from(*item > j)
            };
        }
        apart.apart.push([i, j]);
        Ok([together, apart])
    }

    /// An answer cuts each part into at most k groups, which lie at least as close to their own
    /// means as to the answer's, and dividing a group never raises a sum of squares.
    pub fn split(&self, parts: &[u32]) -> Result<Vec<Self>, Rejection> {
        let whole = self.is_root && self.clustering.points().is_some();
        require(whole, "only a whole k-means problem on points can be split")?;
        require(
            parts.len() == self.clustering.items(),
            "a split does not give each point one part",
        )?;
        let mut points = Vec::from_iter(self.members.iter().map(|member| member.0));
        points.sort_by_key(|&point| parts[point]);
        let parts = points.chunk_by(|&p, &q| parts[p] == parts[q]);
        let large = parts.filter(|part| part.len() > self.clustering.k());
        Ok(large
            .map(|part| Self::part(self.clustering, part))
            .collect())
    }

    /// Sums of squares and cuts are at least 0. And a group's score is a mean of its items' row sums
    /// per mass, so at most the largest of those; with only k items, each is alone.
    fn trivial(&self) -> Result<f64, Rejection> {
        let (clustering, k) = (self.clustering, self.clustering.k());
        if self.order < k {
            return Ok(f64::NEG_INFINITY);
        }
        let covers_all = self.members.len() == clustering.constraints().count();
        if clustering.terms().is_of_squares() && k == 1 && covers_all && !clustering.leaves_out() {
            let only = clustering.objective_of(&[self.members.iter().map(|m| m.0).collect()]);
            return Ok((-Value::from(only).enclosure().positive_part()).high());
        }
        let most = clustering.ceiling().map_or(f64::INFINITY, Interval::high);
        if self.order > k && most.is_finite() {
            return Ok(most);
        }
        let gain = |((own, partners), mass): ((Interval, Interval), Interval)| {
            (if self.order > k { own + partners } else { own } / mass).high()
        };
        let mut gains = Vec::from_iter(self.row_sums()?.into_iter().zip(self.masses()).map(gain));
        if clustering.terms().is_harmonic {
            let inverse = |&gain: &f64| Interval::ONE / Interval::of(gain.max(1e-300));
            return Ok(
                (Interval::count(k).square() / gains.iter().map(inverse).sum())
                    .high()
                    .min(most),
            );
        }
        gains.sort_by(|a, b| b.total_cmp(a));
        Ok(gains[..k]
            .iter()
            .copied()
            .map(Interval::of)
            .sum::<Interval>()
            .high()
            .min(most))
    }

    /// For each item, its own score and the sum of its positive scores with the others.
    fn row_sums(&self) -> Result<Vec<(Interval, Interval)>, Rejection> {
        let is_short = self.members.len() <= MAX_ORDER;
        let by_edges = self.order == self.members.len() || !is_short;
        if let Some(network) = self.clustering.network().filter(|_| by_edges) {
            let (mut sums, mut item_of) = (
                vec![(Interval::ZERO, Interval::ZERO); self.order],
                vec![0; network.order()],
            );
            self.members.iter().for_each(|&(p, i)| item_of[p] = i);
            for &(p, i) in &self.members {
                sums[i].0 += self.clustering.score(p, p);
                for (q, score) in network.row(p).filter(|entry| entry.0 != p) {
                    match item_of[q] == i {
                        true => sums[i].0 += Interval::of(score),
                        false => sums[i].1 += Interval::of(score).positive_part(),
                    }
                }
            }
            return Ok(sums);
        }
        require(is_short, "a trivial step sums too many items")?;
        let of_item = |i: usize| {
            let mut row = vec![Interval::ZERO; self.order];
            self.score_row(i, &mut row);
            let own = std::mem::replace(&mut row[i], Interval::ZERO);
            (own, row.into_iter().map(Interval::positive_part).sum())
        };
        Ok((0..self.order)
            .into_par_iter()
            .with_min_len(128)
            .map(|i| float_mode::ieee(|| of_item(i)))
            .collect())
    }

    fn masses(&self) -> Vec<Interval> {
        let mut masses = vec![Interval::ZERO; self.order];
        self.members
            .iter()
            .for_each(|&(p, i)| masses[i] += self.clustering.mass(p));
        masses
    }

    /// Writes the scores of item `i` with the first `row.len()` items, each a sum over members.
    fn score_row(&self, i: usize, row: &mut [Interval]) {
        let length = row.len();
        if self.order == self.members.len() {
            let others = self.members[..length].iter().copied();
            return self
                .clustering
                .visit_scores(self.members[i].0, others, |j, score| row[j] = score);
        }
        row.fill(Interval::ZERO);
        for &(p, _) in self.members.iter().filter(|member| member.1 == i) {
            let others = self
                .members
                .iter()
                .copied()
                .filter(|member| member.1 < length);
            self.clustering
                .visit_scores(p, others, |j, score| row[j] += score);
        }
    }
}
