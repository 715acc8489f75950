//! The measure on the pool that suits some gains: z = max(0, z̄ + ρ(g − level − tolls)), with
//! mass k, and within the zones' limits but for what holds each toll near its last value.

use std::iter::zip;

use super::points::{Peak, larger};
use super::zones::{Zone, Zones};

/// The tolls are set in turn at most so many times over, and until they move less than this mass.
const PASSES: usize = 30;
const SETTLED: f64 = 1e-4;

/// A zone may pass its limit by this mass for each 1/ρ that its toll moves, so the toll is finite in any pool.
const GIVE: f64 = 0.04;

/// The side of a zone's border that has less mass. Setting the other's toll would all but undo the level.
struct Side {
    centres: Vec<usize>,
    range: [f64; 2],
    /// What they pay for each unit of the zone's toll, in mass. It is negative outside.
    rate: f64,
    last: f64,
}

pub(super) struct Projection<'a> {
    last: &'a [f64],
    k: f64,
    sides: Vec<Side>,
    penalty: f64,
}

impl<'a> Projection<'a> {
    pub(super) fn new((centres, last): (&[&Peak], &'a [f64]), zones: &Zones, penalty: f64) -> Self {
        let k = last.iter().sum();
        let side = |zone: &Zone| {
            let (inside, outside): (Vec<_>, _) =
                (0..centres.len()).partition(|&c| zone.holds(&centres[c].centre));
            let (centres, range, sign) =
                match inside.iter().map(|&c| last[c]).sum::<f64>() < k / 2.0 {
                    true => (inside, zone.range, 1.0),
                    false => (outside, [k - zone.range[1], k - zone.range[0]], -1.0),
                };
            let rate = sign * penalty;
            Side {
                centres,
                range,
                rate,
                last: rate * zone.toll,
            }
        };
        Self {
            last,
            k,
            sides: zones.0.iter().map(side).collect(),
            penalty,
        }
    }

    /// The masses and the level. It improves the `tolls` too.
    pub(super) fn masses(&self, gains: &[f64], tolls: &mut [f64]) -> (Vec<f64>, f64) {
        let penalty = self.penalty;
        let mut masses = Vec::from_iter(zip(self.last, gains).map(|(z, g)| z + penalty * g));
        for (side, toll) in zip(&self.sides, &*tolls) {
            side.centres
                .iter()
                .for_each(|&c| masses[c] -= side.rate * toll);
        }
        let mut level = threshold(masses.clone(), self.k, 0.0);
        for _ in 0..PASSES {
            let mut moved = 0.0;
            for (side, toll) in zip(&self.sides, &mut *tolls) {
                let before = side.rate * *toll;
                let free = Vec::from_iter(side.centres.iter().map(|&c| masses[c] + before - level));
                let mass = free.iter().map(|&z| larger(z, 0.0)).sum::<f64>() + GIVE * side.last;
                let allowed = mass.clamp(side.range[0], side.range[1]);
                let charge = if allowed == mass {
                    0.0
                } else {
                    threshold(free, allowed - GIVE * side.last, GIVE)
                };
                side.centres
                    .iter()
                    .for_each(|&c| masses[c] -= charge - before);
                (*toll, moved) = (charge / side.rate, moved + (charge - before).abs());
            }
            if moved < SETTLED {
                break;
            }
            level = threshold(masses.clone(), self.k, 0.0);
        }
        masses
            .iter_mut()
            .for_each(|mass| *mass = larger(*mass - level, 0.0));
        let outside = zip(&self.sides, tolls).filter(|(side, _)| side.rate < 0.0);
        (
            masses,
            level / penalty - outside.map(|(_, toll)| *toll).sum::<f64>(),
        )
    }
}

/// The θ at which Σ max(0, x − θ) over `numbers` is `total` + `give`·θ, by Michelot's method.
fn threshold(mut numbers: Vec<f64>, total: f64, give: f64) -> f64 {
    let mut threshold = f64::NEG_INFINITY;
    while let next = (numbers.iter().sum::<f64>() - total) / (numbers.len() as f64 + give)
        && next > threshold
    {
        threshold = next;
        numbers.retain(|&number| number > threshold);
    }
    threshold
}
