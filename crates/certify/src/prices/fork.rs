//! Where to branch: on a pair of points that the measure both joins and parts, or on a ball in which its mass is not whole.

use planted_check::Ball;

use super::master::Master;
use super::points::{Reach, squared_distance};

/// The most points that are tried, and the most centres that they are judged by.
const CANDIDATES: usize = 400;
const CENTRES: usize = 400;
/// A centre with less mass than this is noise.
const SLIGHT: f64 = 0.02;
/// Sooner than move a centre further than this, the measure closes it and opens another. The typical distance from a centre is 1.
const FURTHEST: f64 = 3.0;

/// How a subproblem is divided in two.
#[derive(Clone, Debug)]
pub enum Division {
    /// Two items, in ascending order, share a group or do not.
    Link(usize, usize),
    /// At most so many groups have their means in the ball, or more do.
    Count(Ball, u32),
}

pub(super) struct Count {
    pub(super) cost: f64,
    pub(super) centre: Vec<f64>,
    pub(super) radius: f64,
    pub(super) most: u32,
}

/// A centre as seen from a ball's.
struct Atom {
    distance: f64,
    mass: f64,
    weight: f64,
}

/// The ball for which either child would cost the measure most, if the nearest centres moved across its
/// border until its mass was whole. A mass that is nearly whole may be so after more rounds, and counts less.
pub(super) fn best_count(master: &Master) -> Option<Count> {
    let above = |least: f64| {
        master
            .members
            .iter()
            .filter(move |member| member.mean_mass > least)
    };
    let places = (0..master.prices.len()).step_by(1 + master.prices.len() / CANDIDATES);
    let middles = above(SLIGHT)
        .take(CENTRES)
        .map(|member| member.peak.centre.clone());
    let total = above(SLIGHT / 20.0)
        .map(|member| member.mean_mass)
        .sum::<f64>()
        / master.k as f64;
    let mut best: Option<Count> = None;
    for centre in middles.chain(places.map(|place| master.points.point(place))) {
        let mut atoms = Vec::from_iter(above(SLIGHT / 20.0).map(|member| Atom {
            distance: squared_distance(&member.peak.centre, &centre).sqrt(),
            mass: member.mean_mass / total,
            weight: member.peak.weight,
        }));
        atoms.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut mass = 0.0;
        for (inside, outside) in (1..atoms.len()).map(|count| atoms.split_at(count)) {
            let last = &inside[inside.len() - 1];
            mass += last.mass;
            let (radius, part) = (last.distance.midpoint(outside[0].distance), mass.fract());
            let cost = part.min(1.0 - part)
                * crossing(inside.iter().rev(), part, radius).min(crossing(
                    outside.iter(),
                    1.0 - part,
                    radius,
                ));
            if cost > best.as_ref().map_or(0.0, |best| best.cost) {
                best = Some(Count {
                    cost,
                    centre: centre.clone(),
                    radius,
                    most: mass as u32,
                });
            }
        }
    }
    best
}

/// What it costs to bring `mass` of the `nearest` centres to a border.
fn crossing<'a>(nearest: impl Iterator<Item = &'a Atom>, mut mass: f64, radius: f64) -> f64 {
    let costs = nearest.map_while(|atom| {
        let moved = atom.mass.min(mass);
        mass -= moved;
        (moved > 0.0)
            .then(|| moved * atom.weight * (atom.distance - radius).abs().min(FURTHEST).powi(2))
    });
    costs.sum()
}

/// The two places for which either child would cost the measure most, as far as present gains show, after that cost.
///
/// A centre that holds both must drop the one that gains less, if they are to be apart. One that
/// holds only one must drop it or take the other, if they are to be together.
pub(super) fn best_pair(master: &Master) -> Option<(f64, [usize; 2])> {
    let (points, prices) = (&master.points, &Reach::new(&master.prices));
    let mut centres = Vec::from_iter(master.members.iter().filter(|member| member.mass > SLIGHT));
    centres.sort_by(|a, b| (a.mass - 0.5).abs().total_cmp(&(b.mass - 0.5).abs()));
    centres.truncate(CENTRES);
    let shift = |centre: &[f64]| master.rules.best_group(points, centre, prices).shift;
    let shifts = Vec::from_iter(centres.iter().map(|member| shift(&member.peak.centre)));
    let gains_of = |place: usize| {
        let point = points.point(place);
        let gains = centres.iter().zip(&shifts).map(|(member, shift)| {
            let t = master.prices[place] + shift * points.rates[place]
                - squared_distance(&point, &member.peak.centre);
            let t = if member.peak.barred.contains(&place) {
                0.0
            } else {
                t
            };
            (member.mass * points.weights[place] * t) as f32
        });
        (place, Vec::from_iter(gains))
    };
    // A point is worth trying if distant centres share it.
    let spread = |(_, gains): &(usize, Vec<f32>)| {
        let holding = || centres.iter().zip(gains).filter(|(_, gain)| **gain > 0.0);
        let pairs = holding().flat_map(|a| holding().map(move |b| (a, b)));
        let apart = pairs.map(|((a, x), (b, y))| {
            f64::from(x.min(*y)) * squared_distance(&a.peak.centre, &b.peak.centre).sqrt()
        });
        apart.sum::<f64>()
    };
    let places = (0..master.prices.len()).filter(|&place| points.weights[place] > 0.0);
    let all = Vec::from_iter(places.step_by(1 + master.prices.len() / 5000).map(gains_of));
    let mut shared = Vec::from_iter(all.iter().map(|point| (spread(point), point)));
    shared.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut best = (0.0, None);
    for &(_, (i, own)) in shared.iter().take(CANDIDATES) {
        let holding = Vec::from_iter((0..own.len()).filter(|&c| own[c] > 0.0));
        for (j, other) in all.iter().filter(|(j, _)| j != i) {
            let if_apart: f32 = holding.iter().map(|&c| own[c].min(other[c]).max(0.0)).sum();
            if if_apart > best.0
                && !master
                    .rules
                    .apart
                    .iter()
                    .any(|pair| pair.contains(i) && pair.contains(j))
            {
                let parted = own
                    .iter()
                    .zip(other)
                    .filter(|(a, b)| (**a > 0.0) != (**b > 0.0));
                let score = if_apart.min(parted.map(|(a, b)| a.abs().min(b.abs())).sum());
                if score > best.0 {
                    best = (score, Some([*i, *j]));
                }
            }
        }
    }
    Some((best.0.into(), best.1?))
}
