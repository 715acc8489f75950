//! Balls that limit the number of centres, in a point set's coordinates, with their tolls.

use std::iter::zip;

use planted_check::kernel;

use super::points::{larger, squared_distance};

/// A centre that is held at a border lies off it by this share of the radius.
const CLEARANCE: f64 = 1e-7;

#[derive(Clone)]
pub(super) struct Zone {
    centre: Vec<f64>,
    radius: f64,
    /// The least and the most mass inside.
    pub(super) range: [f64; 2],
    /// What a centre inside pays: at least 0 under a ceiling, and at most 0 above a floor.
    pub(super) toll: f64,
}

impl Zone {
    pub(super) fn holds(&self, y: &[f64]) -> bool {
        squared_distance(&self.centre, y) <= self.radius * self.radius
    }
}

#[derive(Clone, Default)]
pub(super) struct Zones(pub(super) Vec<Zone>);

impl Zones {
    /// A subproblem's zones, where the squared length `unit` counts as 1, with no tolls yet. `anchor` gives a point of the instance.
    pub(super) fn new<'a>(
        zones: &[kernel::Zone],
        unit: f64,
        anchor: impl Fn(usize) -> &'a [f64],
    ) -> Self {
        let scaled = |zone: &kernel::Zone| Zone {
            centre: zip(anchor(zone.ball.anchor as usize), &zone.ball.offset.0)
                .map(|(x, offset)| x + offset / unit.sqrt())
                .collect(),
            radius: zone.ball.radius / unit.sqrt(),
            range: match zone.is_ceiling {
                true => [f64::NEG_INFINITY, zone.limit as f64],
                false => [zone.limit as f64, f64::INFINITY],
            },
            toll: 0.0,
        };
        Self(zones.iter().map(scaled).collect())
    }

    fn charged(&self) -> impl Iterator<Item = &Zone> {
        self.0.iter().filter(|zone| zone.toll != 0.0)
    }

    /// The most that k centres pay.
    pub(super) fn total(&self) -> f64 {
        self.charged()
            .map(|zone| zone.toll * zone.range[usize::from(zone.toll > 0.0)])
            .sum()
    }

    pub(super) fn toll(&self, y: &[f64]) -> f64 {
        self.charged()
            .filter(|zone| zone.holds(y))
            .map(|zone| zone.toll)
            .sum()
    }

    /// Whether a border lies between two centres.
    pub(super) fn part(&self, a: &[f64], b: &[f64]) -> bool {
        self.0.iter().any(|zone| zone.holds(a) != zone.holds(b))
    }

    /// The least toll in a box, and whether a border meets the box.
    pub(super) fn within(&self, sides: &[[f64; 2]]) -> (f64, bool) {
        let (mut least, mut is_crossed) = (0.0, false);
        for zone in self.charged() {
            let (mut near, mut far) = (0.0, 0.0);
            for (&[low, high], y) in zip(sides, &zone.centre) {
                near += larger(larger(low - y, y - high), 0.0).powi(2);
                far += larger(y - low, high - y).powi(2);
            }
            let (is_inside, is_met) = (far < zone.radius.powi(2), near <= zone.radius.powi(2));
            is_crossed |= is_met && !is_inside;
            if is_inside || (is_met && zone.toll < 0.0) {
                least += zone.toll;
            }
        }
        (least, is_crossed)
    }

    /// Moves `centre` to where a group of this `weight` and `mean` does best: to the mean, or to
    /// the cheaper side of a border. Returns what the group gains by that, tolls included.
    pub(super) fn settle(&self, centre: &mut [f64], mean: &[f64], weight: f64) -> f64 {
        let cost = |y: &[f64]| weight * squared_distance(y, mean) + self.toll(y);
        let (before, mut least) = (cost(centre), f64::INFINITY);
        let mut consider = |y: &[f64]| {
            if cost(y) < least.min(before) {
                least = cost(y);
                centre.copy_from_slice(y);
            }
        };
        consider(mean);
        for zone in self
            .charged()
            .filter(|zone| zone.holds(mean) == (zone.toll > 0.0))
        {
            let radius = zone.radius * (1.0 + CLEARANCE.copysign(zone.toll));
            let stretch = radius / squared_distance(&zone.centre, mean).sqrt();
            consider(&Vec::from_iter(
                zip(&zone.centre, mean).map(|(c, m)| c + stretch * (m - c)),
            ));
        }
        before - least.min(before)
    }
}
