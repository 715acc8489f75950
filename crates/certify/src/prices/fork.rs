//! The pair of points to branch on: one that the measure both joins and parts.

use super::master::Master;
use super::points::{Reach, squared_distance};

/// The most points that are tried, and the most centres that they are judged by.
const CANDIDATES: usize = 400;
const CENTRES: usize = 400;
/// A centre with less mass than this is noise.
const SLIGHT: f64 = 0.02;

/// The two places for which either child would cost the measure most, as far as present gains show.
///
/// A centre that holds both must drop the one that gains less, if they are to be apart. One that
/// holds only one must drop it or take the other, if they are to be together.
pub(super) fn best_pair(master: &Master) -> Option<[usize; 2]> {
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
    best.1
}
