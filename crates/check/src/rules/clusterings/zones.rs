//! Limits on how many groups have their means in a ball, and the tolls that price them.
//!
//! A group whose mean is in a zone may gain the zone's toll more than μ. A toll is positive where
//! the count has a ceiling and negative where it has a floor, so the groups' tolls sum to at most Σ toll·limit.

use std::iter::zip;

use planted_model::Interval;

use super::hinges::Sides;
use crate::packed::Packed;
use crate::rejection::{Rejection, require};
use crate::steps::Ball;

/// A ball that holds at most `limit` means, or else at least so many.
#[derive(Clone, Debug)]
pub struct Zone {
    /// Where the means are counted.
    pub ball: Ball,
    /// That number.
    pub limit: usize,
    /// Whether it is the most.
    pub is_ceiling: bool,
}

impl Zone {
    /// At most `most` means, and more, in an instance with so many `points`.
    pub(super) fn either(ball: &Ball, most: u32, points: usize) -> Result<[Self; 2], Rejection> {
        let mut numbers = ball.offset.0.iter().chain([&ball.radius]);
        require(
            numbers.all(|x| x.abs() < 1e120)
                && ball.radius >= 0.0
                && (ball.anchor as usize) < points,
            "a ball is out of range",
        )?;
        Ok([true, false].map(|is_ceiling| Self {
            ball: ball.clone(),
            limit: most as usize + usize::from(!is_ceiling),
            is_ceiling,
        }))
    }
}

/// A zone with a toll, in the coordinates of the turned points.
struct Charged {
    centre: Vec<Interval>,
    radius: Interval,
    limit: usize,
    toll: f64,
}

/// The zones whose tolls are not 0.
pub(super) struct Tolls(Vec<Charged>);

impl Tolls {
    /// `turned` gives a point's coordinates after the `turn`.
    pub(super) fn new(
        zones: &[Zone],
        tolls: &[f64],
        turn: &Packed,
        turned: impl Fn(usize) -> Vec<Interval>,
    ) -> Result<Self, Rejection> {
        require(
            tolls.len() <= zones.len(),
            "there are more tolls than counts",
        )?;
        let charged = |(zone, &toll): (&Zone, &f64)| {
            let (ball, anchor) = (&zone.ball, turned(zone.ball.anchor as usize));
            require(
                toll.abs() < 1e250 && (toll > 0.0) == zone.is_ceiling,
                "a toll has the wrong sign, or is too large",
            )?;
            require(
                ball.turn == *turn && ball.offset.0.len() == anchor.len(),
                "a ball is not on the axes of the prices",
            )?;
            Ok(Charged {
                centre: zip(anchor, &ball.offset.0)
                    .map(|(x, &offset)| x + Interval::of(offset))
                    .collect(),
                radius: Interval::of(ball.radius),
                limit: zone.limit,
                toll,
            })
        };
        let paid = zip(zones, tolls).filter(|(_, toll)| **toll != 0.0);
        paid.map(charged).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The most that the groups' tolls sum to.
    pub(super) fn total(&self) -> Interval {
        self.0
            .iter()
            .map(|zone| Interval::count(zone.limit) * Interval::of(zone.toll))
            .sum()
    }

    /// The least that a group may gain anywhere.
    pub(super) fn least(&self, mu: f64) -> f64 {
        let lowered = |sum, zone: &Charged| sum + Interval::of(zone.toll.min(0.0));
        self.0.iter().fold(Interval::of(mu), lowered).low()
    }

    /// The least that a group may gain in a box, and whether a zone's border may meet the box.
    pub(super) fn within(&self, sides: &Sides, mu: f64) -> (f64, bool) {
        let (mut allowed, mut is_crossed) = (Interval::of(mu), false);
        for zone in &self.0 {
            let along = |(&[low, high], &centre): (&[f64; 2], &Interval)| {
                (Interval::of(low).hull(Interval::of(high)) - centre).square()
            };
            let beyond =
                zip(sides, &zone.centre).map(along).sum::<Interval>() - zone.radius.square();
            let (is_inside, is_outside) = (beyond.high() < 0.0, beyond.low() > 0.0);
            is_crossed |= !is_inside && !is_outside;
            if is_inside || (!is_outside && zone.toll < 0.0) {
                allowed += Interval::of(zone.toll);
            }
        }
        (allowed.low(), is_crossed)
    }
}
