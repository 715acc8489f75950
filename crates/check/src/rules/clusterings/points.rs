//! The rules that use the coordinates of a k-means problem. Their scores are minus sums of squares.

use std::iter::zip;

use planted_model::{Distances, Interval, Loads, float_mode, labels};
use rayon::prelude::*;

use super::boxes::{self, Cell, GiveUp, PricingProblem};
use super::zones::{Tolls, Zone};
use crate::budget::Meter;
use crate::matrix::IntervalMatrix;
use crate::rejection::{Rejection, require};
use crate::rules::form::{Form, MAX_ORDER};
use crate::rules::limits::Limits;
use crate::steps::{Eta, Prices, Spectral};

/// The most axes of a `Prices` step.
pub const MAX_AXES: usize = 64;

/// An answer's groups, and θ.
pub(super) type Tilt<'a> = (&'a [Vec<usize>], f64);

/// Some of a table's points, each with the item that holds it, to be put in groups.
pub(super) struct Points<'a> {
    pub(super) table: &'a Distances<'a>,
    pub(super) members: &'a [(usize, usize)],
    pub(super) limits: Limits,
    pub(super) zones: &'a [Zone],
}

impl Points<'_> {
    /// An item of weight w and mean x costs its own sum of squares plus w‖x − y‖² in a group with
    /// mean y, and no more once x is turned by Q, with ‖Q‖ ≤ 1. Call the former plus wλ its fee. A
    /// group then costs its fees less Σw(λ − ‖x − y‖²), and that is at most μ if no group gains more
    /// at any y. So k groups cost at least the fees of all that is not left out, less kμ and any `tolls`.
    ///
    /// With a `tilt`, a group also gains θ for each point outside that one of the tilt's groups whose
    /// centre is nearest to y, and a point of theirs that is left out gains θ too. Those are at least θD.
    pub(super) fn prices(
        &self,
        (prices, tolls): (&Prices, &[f64]),
        tilt: Option<Tilt>,
        give_up: GiveUp,
        meter: &Meter,
    ) -> Result<f64, Rejection> {
        let Prices {
            mu,
            lambda,
            turn,
            boxes,
        } = prices;
        let (columns, limits) = (self.table.dimension().unwrap_or(0), &self.limits);
        require(
            lambda.0.len() == limits.counts.len(),
            "the prices are not one for each item",
        )?;
        let amount = limits.amounts().next();
        let axes = turn.0.len().checked_div(columns).unwrap_or(0);
        require(
            (1..=MAX_AXES).contains(&axes) && axes * columns == turn.0.len(),
            "Q has the wrong size",
        )?;
        require(
            lambda.0.iter().chain([mu]).all(|x| x.is_finite()) && (*mu >= 0.0 || amount.is_some()),
            "a price is not finite, or μ is negative",
        )?;
        let rows = || turn.0.chunks(columns);
        require(
            rows().all(|row| is_short(row, rows())),
            "Q may stretch the points",
        )?;
        let turned_mean = |item: &[usize]| {
            let x = self.mean(item);
            rows().map(move |row| zip(row, &x).map(|(&q, &x)| Interval::of(q) * x).sum())
        };
        let tolls = &Tolls::new(self.zones, tolls, turn, |point| {
            turned_mean(&[point]).collect()
        })?;

        let mut members = self.members.to_vec();
        members.sort_by_key(|member| member.1);
        let points = Vec::from_iter(members.into_iter().map(|member| member.0));
        let mut rest = &points[..];
        let items = Vec::from_iter(
            limits
                .counts
                .iter()
                .filter_map(|&count| rest.split_off(..count)),
        );
        let turned = |item: &&[usize]| rounded(turned_mean(item), self.table.mass(item));
        let mut rows: Vec<_> = items
            .par_iter()
            .with_min_len(1024)
            .flat_map_iter(|item| float_mode::ieee(|| turned(item)))
            .collect();
        // Where sizes count points without weights, a load is a weight.
        let has_rates = limits.loads.is_some() || self.table.is_weighted();
        let rated = amount.as_ref().filter(|_| has_rates);
        let widened = |[least, most]: [f64; 2]| {
            rated.map_or([least, most], |_| {
                [least * (1.0 - 1e-14), most * (1.0 + 1e-14)]
            })
        };
        let sizes = amount
            .as_ref()
            .map(|amount| widened(amount.range.map(|limit| limit as f64)));
        let error = rows
            .chunks(axes + 2)
            .map(|row| row[axes])
            .fold(0.0, f64::max);
        let search = |rows: &mut [f64], prices: &[f64], cell| {
            raise_prices(rows, axes, prices, sizes.map(|_| tolls.least(*mu)));
            let mut problem = PricingProblem {
                rows,
                width: axes + 2,
                axes,
                apart: &limits.apart,
                sizes,
                cell,
                tolls,
                error,
            };
            let Some(Loads { demands, .. }) = rated else {
                return boxes::no_group_gains_more(&problem, *mu, *boxes, give_up, meter);
            };
            let with_rate =
                |(row, &demand): (&[f64], &u64)| [row, &[demand as f64 / row[axes + 1]]].concat();
            let longer = Vec::from_iter(zip(rows.chunks(axes + 2), demands).flat_map(with_rate));
            (problem.rows, problem.width) = (&longer, axes + 3);
            let largest = items.iter().map(|item| item.len()).max().unwrap_or(1);
            let mu = Interval::of(*mu) - error_of_weights(rows, axes, largest);
            boxes::no_group_gains_more(&problem, mu.low(), *boxes, give_up, meter)
        };
        let (groups, theta) = tilt.map_or((&[][..], Interval::ZERO), |(groups, theta)| {
            (groups, Interval::of(theta))
        });
        let labels = labels(
            groups,
            if tilt.is_some() {
                self.table.items()
            } else {
                0
            },
        );
        let reward = |item: &[usize], counts: &dyn Fn(Option<usize>) -> bool| {
            theta
                * Interval::count(
                    item.iter()
                        .filter(|&&point| labels.get(point).is_some_and(|&label| counts(label)))
                        .count(),
                )
        };
        let centres = centres(
            &rows,
            axes,
            items
                .iter()
                .map(|item| labels.get(item[0]).copied().flatten()),
            groups.len(),
        );
        for own in 0..groups.len() {
            let raised = |(item, &price): (&&[usize], &f64)| {
                (Interval::of(price)
                    + reward(item, &|label| label != Some(own)) / self.table.mass(item))
                .high()
            };
            meter.allow((groups.len() * rows.len()) as f64)?;
            search(
                &mut rows.clone(),
                &Vec::from_iter(zip(&items, &lambda.0).map(raised)),
                Some(Cell {
                    centres: &centres,
                    own,
                }),
            )?;
        }
        if tilt.is_none() {
            search(&mut rows, &lambda.0, None)?;
        }

        let fee = |(item, &price): (&&[usize], &f64)| match item {
            [point] => Interval::of(self.table.weight(*point)) * Interval::of(price),
            _ => {
                self.table.mass(item) * Interval::of(price)
                    + self.table.sum_of_squares(&[item.to_vec()])
            }
        };
        let fees = Vec::from_iter(zip(&items, &lambda.0).map(fee));
        let waived = Vec::from_iter(
            zip(&fees, &items).map(|(&fee, item)| fee + reward(item, &|label| label.is_some())),
        );
        let cost = fees.into_iter().sum::<Interval>()
            - limits.most_over_left_out(&waived)
            - Interval::count(limits.k) * Interval::of(*mu)
            - tolls.total();
        Ok((-if tilt.is_some() {
            cost
        } else {
            cost.positive_part()
        })
        .high())
    }

    fn mean(&self, item: &[usize]) -> Vec<Interval> {
        let mut mean = Vec::from_iter(self.table.coordinates(item[0]));
        if item.len() > 1 {
            let mass = self.table.mass(item);
            mean.fill(Interval::ZERO);
            for &point in item {
                let share = Interval::of(self.table.weight(point)) / mass;
                zip(&mut mean, self.table.coordinates(point))
                    .for_each(|(sum, x)| *sum += share * x);
            }
        }
        mean
    }

    /// Forgetting links and sizes only adds answers, but outliers would lower the sum of squares.
    pub(super) fn scatter_form(self) -> Result<ScatterForm, Rejection> {
        let columns = self.table.dimension().unwrap_or(0);
        require(
            columns <= MAX_ORDER,
            "a scatter matrix has too many columns",
        )?;
        require(
            self.limits.most_left_out == 0,
            "axes bound no clustering that has outliers",
        )?;
        let points = Vec::from_iter(self.members.iter().map(|member| member.0));
        // About a rounded mean the matrix is only larger, which makes the test harder.
        let (offsets, ratio) = self.table.offsets(&points);
        let scores = IntervalMatrix::gram(offsets.t(), ratio);
        let form = Form::clustering(
            scores,
            vec![Interval::ONE; columns],
            &[],
            self.limits.k - 1,
            true,
        );
        Ok(ScatterForm {
            form,
            total: self.table.sum_of_squares(&[points]),
        })
    }
}

/// About the mean of each of `count` groups of rows. Any points would do.
fn centres(
    rows: &[f64],
    axes: usize,
    labels: impl Iterator<Item = Option<usize>>,
    count: usize,
) -> Vec<Vec<f64>> {
    let (mut centres, mut masses) = (vec![vec![0.0; axes]; count], vec![0.0; count]);
    for (row, label) in
        zip(rows.chunks(axes + 2), labels).filter_map(|(row, label)| Some((row, label?)))
    {
        masses[label] += row[axes + 1];
        zip(&mut centres[label], row)
            .for_each(|(mean, x)| *mean += row[axes + 1] / masses[label] * (x - *mean));
    }
    centres
}

/// The most that the rows understate a gain by, since their weights are rounded up and limits may force points that lose.
fn error_of_weights(rows: &[f64], axes: usize, largest_item: usize) -> Interval {
    let rows = || {
        rows.chunks(axes + 2)
            .map(|row| row.iter().copied().map(Interval::of).collect::<Vec<_>>())
    };
    let length = |row: Vec<Interval>| {
        row[..axes]
            .iter()
            .map(|x| x.square())
            .sum::<Interval>()
            .high()
    };
    let furthest = Interval::of(4.0 * rows().map(length).fold(0.0, f64::max));
    let stake: Interval = rows()
        .map(|row| row[axes + 1] * (row[axes].abs() + furthest))
        .sum();
    stake * Interval::of((largest_item + 4) as f64 * f64::EPSILON)
}

/// Whether this row of QQᵀ sums to at most 1 in absolute value. If all do, then ‖Q‖ ≤ 1, by
/// Gershgorin's theorem. The slower sum is exact where the entries are 0 and ±1.
fn is_short<'a>(row: &[f64], rows: impl Iterator<Item = &'a [f64]> + Clone) -> bool {
    let product = |(&x, &y): (&f64, &f64)| {
        let size = Interval::of(x.abs()) * Interval::of(y.abs());
        if (x < 0.0) == (y < 0.0) { size } else { -size }
    };
    let quick = |other| Interval::sum_over(row, other, |x, y| x * y).abs();
    let slow = |other| zip(row, other).map(product).sum::<Interval>().abs();
    rows.clone().map(quick).sum::<Interval>().high() <= 1.0
        || rows.map(slow).sum::<Interval>().high() <= 1.0
}

/// Doubles for a point, then how far they can be from it, and last at least its weight.
fn rounded(point: impl Iterator<Item = Interval>, weight: Interval) -> Vec<f64> {
    let (mut doubles, mut error) = (Vec::new(), Interval::ZERO);
    for x in point {
        doubles.push(x.estimate());
        error += (x - Interval::of(x.estimate())).abs();
    }
    doubles.extend([error.high(), weight.high()]);
    doubles
}

/// Replaces each row's error e by its price, raised so that the doubles gain no less than the point.
///
/// At the distance r, that takes e(2r + e). A point gains only within the root of its price. Where
/// sizes force it into a group all the same, the group gains more than the `forced` μ only if r² is
/// at most the sum of the positive prices less μ, over the least weight. Nor is r
/// more than twice the length of the longest point.
fn raise_prices(rows: &mut [f64], axes: usize, prices: &[f64], forced: Option<f64>) {
    let root = |square: f64| Interval::of(square.max(0.0).sqrt().next_up());
    let reach = forced.map(|mu| {
        let (mut longest, mut gains) = (Interval::ZERO, -Interval::of(mu));
        for (row, &price) in zip(rows.chunks(axes + 2), prices) {
            longest = longest.hull(row[..=axes].iter().map(|&x| Interval::of(x).abs()).sum());
            gains += Interval::of(row[axes + 1]) * Interval::of(price).positive_part();
        }
        let lightest = rows
            .chunks(axes + 2)
            .map(|row| row[axes + 1] * (1.0 - 1e-6))
            .fold(1.0, f64::min);
        Interval::of(
            (longest + longest)
                .high()
                .min(root((gains / Interval::of(lightest)).high()).high()),
        )
    });
    for (row, &price) in zip(rows.chunks_mut(axes + 2), prices) {
        let (reach, error) = (
            reach.unwrap_or_else(|| root(price)),
            Interval::of(row[axes]),
        );
        row[axes] = (Interval::of(price) + error * (reach + reach + error)).high();
    }
}

/// The scatter matrix C of some points, as the scores of a form with k − 1 groups.
#[derive(Clone, Debug)]
pub struct ScatterForm {
    /// The form, with an item for each column.
    pub form: Form,
    /// tr C, the sum of squares of a single group.
    total: Interval,
}

impl ScatterForm {
    /// The means of k groups span at most k − 1 directions from the mean of all. So the groups
    /// cost at least tr C − ⟨C, P⟩ for a projector P of that rank, and if μ ≥ 0 and μI + BBᵀ − C ≻ 0,
    /// then ⟨C, P⟩ ≤ (k − 1)μ + ‖B‖².
    pub fn prove(&self, multipliers: &Spectral) -> Result<f64, Rejection> {
        let Spectral {
            mu,
            lambda,
            eta,
            cuts,
            ..
        } = multipliers;
        let plain = *mu >= 0.0 && lambda.0.is_empty() && *eta == Eta::Zero && cuts.is_empty();
        require(
            plain,
            "a bound by axes has only B and a μ that is not negative",
        )?;
        let explained = Interval::of(self.form.prove(multipliers)?);
        Ok((-(self.total - explained).positive_part()).high())
    }
}
