//! Limits on sizes, pairs kept apart and outliers, in a point set's own places.

use planted_check::kernel::Limits;

use super::points::{LANES, Peak, PointSet, Reach, squared_distance};
use super::zones::Zones;

/// A climb ends after this many steps.
const CLIMBING_STEPS: usize = 8;

/// About the nanoseconds for the first handicaps under uneven demands.
const BALANCING_WORK: usize = 300_000_000;

#[derive(Clone, Default)]
pub(super) struct Rules {
    /// The least and the greatest load of a group.
    pub(super) sizes: Option<[f64; 2]>,
    /// The points' greatest rate.
    pub(super) steepest: f64,
    pub(super) apart: Vec<[usize; 2]>,
    pub(super) outliers: f64,
    /// How many rows may be left out at each place; empty if there are no outliers.
    pub(super) optional: Vec<f64>,
    pub(super) zones: Zones,
}

/// The best group at one centre.
pub(super) struct Group {
    /// The ν that is added to every gain, to bring the group within its sizes.
    pub(super) shift: f64,
    pub(super) peak: Peak,
    mean: Vec<f64>,
}

impl Rules {
    pub(super) fn new(
        limits: &Limits,
        sizes: Option<[f64; 2]>,
        places: &[usize],
        points: &PointSet,
    ) -> Self {
        let mut optional = Vec::new();
        if limits.most_left_out > 0 {
            optional.resize(points.weights.len(), 0.0);
            for item in (0..places.len()).filter(|&item| !limits.required[item]) {
                optional[places[item]] += limits.counts[item] as f64;
            }
        }
        Self {
            sizes,
            steepest: points.rates.iter().copied().fold(1.0, f64::max),
            apart: (limits
                .apart
                .iter()
                .map(|pair| pair.map(|item| places[item])))
            .collect(),
            outliers: limits.most_left_out as f64,
            optional,
            zones: Zones::default(),
        }
    }

    /// Whether a group may not simply take every point that gains.
    pub(super) fn bind_groups(&self) -> bool {
        self.sizes.is_some() || !self.apart.is_empty()
    }

    /// What a group pays for the shift ν: the smaller of νa and νb.
    pub(super) fn charge(&self, shift: f64) -> f64 {
        self.sizes
            .map_or(0.0, |[a, b]| shift * if shift > 0.0 { a } else { b })
    }

    /// Of the `fees` wλ of all places, takes the `count` highest for a row that may be left out.
    /// Returns the least of those, and their sum.
    pub(super) fn highest(&self, fees: impl Iterator<Item = f64>, count: f64) -> (f64, f64) {
        let optional = fees
            .zip(&self.optional)
            .filter(|&(fee, &rows)| fee > 0.0 && rows > 0.0);
        let mut rates = Vec::from_iter(optional.map(|(fee, &rows)| (fee / rows, rows)));
        keep_best(&mut rates, count, |rows| *rows);
        let (mut room, mut sum) = (count, 0.0);
        for (rate, rows) in rates {
            (sum, room) = (sum + rate * rows.min(room), room - rows);
            if room <= 0.0 {
                return (rate, sum);
            }
        }
        (0.0, sum)
    }

    /// Its gain is the one that the checker would allow, which is higher where links form chains.
    pub(super) fn best_group(&self, points: &PointSet, centre: &[f64], prices: &Reach) -> Group {
        let (shift, mut members) = self.candidates(points, centre, prices);
        let mut gain = members
            .iter()
            .map(|&(place, t, w)| w * (t + shift * points.rates[place]))
            .sum::<f64>()
            - self.charge(shift)
            - self.zones.toll(centre);
        let worth = |place: usize| {
            let t = prices.radii[place] - squared_distance(&points.point(place), centre);
            points.weights[place] * (t + shift * points.rates[place])
        };
        members.sort_unstable_by_key(|member| member.0);
        let find = |place: usize| members.binary_search_by_key(&place, |member| member.0).ok();
        let clashes = Vec::from_iter(
            self.apart
                .iter()
                .filter_map(|&[i, j]| Some([find(i)?, find(j)?])),
        );
        let mut barred = Vec::new();
        if !clashes.is_empty() {
            let mut left = Vec::from_iter(members.iter().map(|member| worth(member.0)));
            for &[i, j] in &clashes {
                let lost = left[i].min(left[j]).max(0.0);
                (left[i], left[j], gain) = (left[i] - lost, left[j] - lost, gain - lost);
            }
            for &[i, j] in clashes.iter().rev() {
                if members[i].2 > 0.0 && members[j].2 > 0.0 {
                    let worse = if left[i] > left[j] { j } else { i };
                    barred.push(members[worse].0);
                    members[worse].2 = 0.0;
                }
            }
            barred.sort_unstable();
        }
        let weight: f64 = members.iter().map(|member| member.2).sum();
        let mean = |axis: usize| {
            let moments = members
                .iter()
                .map(|&(place, _, w)| w * points.coordinate(place, axis));
            if weight > 0.0 {
                moments.sum::<f64>() / weight
            } else {
                centre[axis]
            }
        };
        Group {
            shift,
            mean: (0..points.axes).map(mean).collect(),
            peak: Peak {
                centre: centre.to_vec(),
                gain,
                weight,
                barred,
            },
        }
    }

    /// The shift, and the place, gain and weight of each point that the best group would take if
    /// there were no links.
    fn candidates(
        &self,
        points: &PointSet,
        centre: &[f64],
        prices: &Reach,
    ) -> (f64, Vec<(usize, f64, f64)>) {
        let load = |&place: &usize| points.weights[place] * points.rates[place];
        // Each gain is over its point's rate.
        let gains_above = |floor: f64| {
            let mut gains = Vec::new();
            points.visit_near(centre, prices, -floor * self.steepest, |block, squares| {
                for (place, square) in (block * LANES..).zip(squares) {
                    let (t, rate) = (prices.radii[place] - square, points.rates[place]);
                    if t > floor * rate && points.weights[place] > 0.0 {
                        gains.push((t / rate, place));
                    }
                }
            });
            let total: f64 = gains.iter().map(|gain| load(&gain.1)).sum();
            (gains, total)
        };
        let (mut gains, total) = gains_above(0.0);
        let mut room = self
            .sizes
            .map_or(total, |[least, most]| total.max(least).min(most));
        if room == total {
            let whole = |&(t, place): &(f64, usize)| {
                (place, t * points.rates[place], points.weights[place])
            };
            return (0.0, gains.iter().map(whole).collect());
        }
        // The typical distance from a centre is 1.
        let mut floors = [-0.25, -1.0, -4.0, -32.0, f64::NEG_INFINITY].into_iter();
        let mut found = total;
        while let Some(floor) = floors.next().filter(|_| found < room) {
            (gains, found) = gains_above(floor);
        }
        keep_best(&mut gains, room, load);
        let mut take = |&(t, place): &(f64, usize)| {
            let (part, rate) = (load(&place).min(room), points.rates[place]);
            room -= part;
            (part > 0.0).then_some((place, t * rate, part / rate))
        };
        let members = Vec::from_iter(gains.iter().map_while(&mut take));
        (
            members
                .last()
                .map_or(0.0, |last| -last.1 / points.rates[last.0]),
            members,
        )
    }

    /// Raises the gain, by moving `centre` again and again to the mean of its best group.
    pub(super) fn climb(&self, points: &PointSet, centre: Vec<f64>, prices: &Reach) -> Peak {
        if !self.bind_groups() {
            return points.climb(centre, prices, &self.zones);
        }
        let mut best = self.best_group(points, &centre, prices);
        for _ in 0..CLIMBING_STEPS {
            let mut centre = best.peak.centre.clone();
            self.zones.settle(&mut centre, &best.mean, best.peak.weight);
            let next = self.best_group(points, &centre, prices);
            if next.peak.gain <= best.peak.gain + 1e-7 * best.peak.gain.abs() {
                break;
            }
            best = next;
        }
        best.peak
    }

    /// For each group of an answer, the p that makes every point's own centre the nearest by
    /// distance plus p. It is 0 for a group whose size is at neither limit.
    pub(super) fn handicaps(
        &self,
        points: &PointSet,
        centres: &[Vec<f64>],
        labels: &[Option<usize>],
    ) -> Vec<f64> {
        let (k, Some([least, most])) = (centres.len(), self.sizes) else {
            return vec![0.0; centres.len()];
        };
        if points.has_rates() {
            return balancing(points, centres, [least, most]);
        }
        // Each p is at most another plus its limit here. The last stands for 0.
        let (mut limits, mut sizes) = (vec![vec![f64::INFINITY; k + 1]; k + 1], vec![0.0; k]);
        for (place, own) in (0..labels.len()).filter_map(|place| Some((place, labels[place]?))) {
            let point = points.point(place);
            let here = squared_distance(&point, &centres[own]);
            for (limit, centre) in limits[own].iter_mut().zip(centres) {
                *limit = limit.min(squared_distance(&point, centre) - here);
            }
            sizes[own] += points.weights[place];
        }
        for (group, &size) in sizes.iter().enumerate() {
            limits[group][k] = if size < most { 0.0 } else { f64::INFINITY };
            limits[k][group] = if size > least { 0.0 } else { f64::INFINITY };
        }
        let mut handicaps = vec![0.0; k + 1];
        for group in (0..=k).cycle().take((k + 1) * (k + 1).min(40)) {
            let reachable = limits[group]
                .iter()
                .zip(&handicaps)
                .map(|(limit, p)| limit + p);
            handicaps[group] = reachable.fold(handicaps[group], f64::min);
        }
        let last = handicaps.pop().unwrap_or(0.0);
        let zero = if least < most {
            last
        } else {
            handicaps.iter().sum::<f64>() / k as f64
        };
        handicaps.iter().map(|p| p - zero).collect()
    }
}

/// Handicaps under which the loads are within their limits, each set in turn. An answer cannot show them, since uneven
/// demands keep some of its points from the centres that suit them.
fn balancing(points: &PointSet, centres: &[Vec<f64>], [least, most]: [f64; 2]) -> Vec<f64> {
    let (k, load) = (centres.len(), |place: &usize| {
        points.weights[*place] * points.rates[*place]
    });
    let (mut handicaps, turns) = (
        vec![0.0; k],
        BALANCING_WORK / (points.weights.len() * (k + 30)),
    );
    for group in (0..k).cycle().take(turns.min(20 * k * k)) {
        // The handicap at which each point leaves the group.
        let leaves_at = |(place, (label, first, second)): (usize, (usize, f64, f64))| {
            let own = (0..points.axes)
                .map(|axis| (points.coordinate(place, axis) - centres[group][axis]).powi(2));
            (
                (if label == group { second } else { first } - own.sum::<f64>())
                    / points.rates[place],
                place,
            )
        };
        let mut ranked = Vec::from_iter(
            points
                .nearest(centres, &handicaps)
                .into_iter()
                .enumerate()
                .map(leaves_at),
        );
        let free: f64 = ranked
            .iter()
            .filter(|it| it.0 > 0.0)
            .map(|it| load(&it.1))
            .sum();
        let mut room = free.max(least).min(most);
        keep_best(&mut ranked, room, load);
        let last = ranked.iter().find(|it| {
            room -= load(&it.1);
            room <= 0.0
        });
        handicaps[group] = last
            .filter(|_| !(least..=most).contains(&free))
            .map_or(0.0, |it| it.0);
    }
    handicaps
}

/// Keeps the largest of `ranked`, in descending order: enough for their `amount`s to sum to `wanted`.
fn keep_best<T>(ranked: &mut Vec<(f64, T)>, wanted: f64, amount: impl Fn(&T) -> f64) {
    let mut count = wanted.ceil().max(1.0) as usize;
    while count < ranked.len() {
        ranked.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
        match ranked[..count].iter().map(|it| amount(&it.1)).sum::<f64>() >= wanted {
            true => ranked.truncate(count),
            false => count += count.div_ceil(2),
        }
    }
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
}
