//! The most that the group of one medoid can gain.
//!
//! Sums are in plain doubles. Each is raised by a bound on its errors: a few roundings for each term, of all the sizes.

use std::iter::zip;

use planted_model::bits::accelerated;
use planted_model::{Loads, Medoids, Posed};

use super::{MedoidNode, pairs_of};
use crate::rules::limits::Limits;

/// The gain of what is ruled out. No sum of other gains comes near it.
pub(super) const IMPOSSIBLE: f64 = -1e200;
/// The most entries of the table that solves a knapsack exactly.
const MAX_TABLE: usize = 40_000;

/// What all the subproblems share.
pub(super) struct Rules {
    pub(super) limits: Limits,
    /// The block of each item.
    pub(super) blocks: Vec<u32>,
    /// The limited amounts, each in its largest unit.
    amounts: Vec<Loads>,
}

impl Rules {
    pub(super) fn new(posed: &Medoids) -> Self {
        let (limits, mut blocks) = (
            Limits::new(&posed.constraints, posed.k, &posed.members),
            vec![0; posed.items()],
        );
        (posed.members.iter()).for_each(|&(item, block)| blocks[item] = block as u32);
        let reduced = |Loads {
                           demands,
                           range: [least, most],
                       }| {
            let unit = demands
                .iter()
                .fold(0, |unit, &demand| num_integer::gcd(unit, demand))
                .max(1);
            Loads {
                demands: demands.iter().map(|demand| demand / unit).collect(),
                range: [least.div_ceil(unit), most / unit],
            }
        };
        Self {
            amounts: limits.amounts().map(reduced).collect(),
            limits,
            blocks,
        }
    }

    pub(super) fn table_work(&self) -> usize {
        self.amounts.len() * MAX_TABLE
    }
}

/// A bound on what one medoid's group gains.
#[derive(Clone, Default)]
pub struct BestGroup {
    /// The bound.
    pub gain: f64,
    /// The share of each block in a group that gains about as much, if that was asked for.
    pub shares: Vec<(u32, f32)>,
    /// The ν that was added to each block's gain for each unit of the first limited amount.
    pub shift: f64,
}

/// A block that a group may take, with its gain.
type Offer = (u32, f64);

impl MedoidNode<'_> {
    /// The amount that a [`BestGroup::shift`] is about.
    pub fn amount(&self) -> Option<&Loads> {
        self.rules.amounts.first()
    }

    /// The best group of `medoid`, whose `costs` are given. The `prices` of served blocks are far below 0.
    pub fn best_group(
        &self,
        medoid: u32,
        costs: &[f32],
        prices: &[f64],
        lists_shares: bool,
    ) -> BestGroup {
        let (own, served) = (self.block_of(medoid), pairs_of(&self.served, medoid));
        let mut taken = Vec::from_iter(
            served
                .iter()
                .map(|&[_, block]| (block, -f64::from(costs[block as usize]))),
        );
        taken.extend(
            served
                .is_empty()
                .then(|| (own, prices[own as usize] - f64::from(costs[own as usize]))),
        );
        let barred = pairs_of(&self.barred, medoid);
        let rounding = 2.0 * (costs.len() + self.limits().apart.len() + 8) as f64 * f64::EPSILON;
        let (mut sure, mut size) = taken.iter().fold((0.0, 0.0), |(sum, size), it| {
            (sum + it.1, size + it.1.abs())
        });
        let impossible = BestGroup {
            gain: IMPOSSIBLE,
            ..BestGroup::default()
        };
        if sure < IMPOSSIBLE / 2.0 || barred.iter().any(|pair| served.contains(pair)) {
            return impossible;
        }
        if !self.posed.constraints.bind_groups() && barred.is_empty() && !lists_shares {
            let all = positive_sum(costs, prices);
            let twice = if served.is_empty() {
                sure.max(0.0)
            } else {
                0.0
            };
            return BestGroup {
                gain: sure - twice + all + rounding * (size + all),
                ..BestGroup::default()
            };
        }
        let mut gains =
            Vec::from_iter(zip(prices, costs).map(|(price, &cost)| price - f64::from(cost)));
        let is_taken = |block: usize| taken.iter().any(|it| it.0 as usize == block);
        (barred.iter().map(|pair| pair[1]).chain([own]))
            .for_each(|block| gains[block as usize] = IMPOSSIBLE);
        for &[a, b] in &self.limits().apart {
            match [a, b].map(is_taken) {
                [true, true] => return impossible,
                [true, _] => gains[b] = IMPOSSIBLE,
                [_, true] => gains[a] = IMPOSSIBLE,
                _ => {}
            }
        }
        // A group that cannot hold both of two blocks gains at most π more than if each had π less to give.
        for &[a, b] in &self.limits().apart {
            let pi = gains[a].min(gains[b]).max(0.0);
            (gains[a], gains[b], sure, size) =
                (gains[a] - pi, gains[b] - pi, sure + pi, size + 2.0 * pi);
        }
        let mut offers = vec![(0, 0.0); gains.len()];
        let count = (0..).zip(&gains).fold(0, |count, (block, &gain)| {
            offers[count] = (block, gain);
            count + usize::from(gain > 0.0)
        });
        offers.truncate(count);
        let all: f64 = offers.iter().map(|offer| offer.1).sum();
        let within = |amount: &Loads| {
            let load: u64 = taken.iter().map(|it| amount.demands[it.0 as usize]).sum();
            let room = [
                amount.range[0].saturating_sub(load),
                amount.range[1].checked_sub(load)?,
            ];
            packed((&gains, &offers), &amount.demands, room, rounding)
        };
        let Some(bounds) = Option::<Vec<_>>::from_iter(self.rules.amounts.iter().map(within))
        else {
            return impossible;
        };
        let shift = bounds.first().map_or(0.0, |first| first.shift);
        let free = || BestGroup {
            gain: all,
            shares: whole(&offers).collect(),
            shift,
        };
        let mut best = bounds
            .into_iter()
            .min_by(|a, b| a.gain.total_cmp(&b.gain))
            .unwrap_or_else(free);
        best.shares.extend(whole(&taken));
        BestGroup {
            gain: sure + best.gain + rounding * (size + all + best.gain.abs()),
            shares: best.shares,
            shift,
        }
    }
}

fn whole(offers: &[Offer]) -> impl Iterator<Item = (u32, f32)> {
    offers.iter().map(|offer| (offer.0, 1.0))
}

fn positive_sum(costs: &[f32], prices: &[f64]) -> f64 {
    const LANES: usize = 16;
    let gain = |cost: f32, price: f64| {
        if price > cost.into() {
            price - f64::from(cost)
        } else {
            0.0
        }
    };
    let ((costs, last_costs), (prices, last_prices)) =
        (costs.as_chunks::<LANES>(), prices.as_chunks::<LANES>());
    accelerated(
        #[inline(always)]
        || {
            let mut sums = [0.0; LANES];
            for (costs, prices) in zip(costs, prices) {
                for lane in 0..LANES {
                    sums[lane] += gain(costs[lane], prices[lane]);
                }
            }
            zip(last_costs, last_prices)
                .map(|(&cost, &price)| gain(cost, price))
                .chain(sums)
                .sum()
        },
    )
}

/// A bound on the gain of any blocks whose `demands` sum to between `least` and `most`, or nothing if none do. The
/// `offers` are the positive `gains`. For any ν it is Σ max(0, gain + ν·demand), less the smaller of ν·least and ν·most.
fn packed(
    (gains, offers): (&[f64], &[Offer]),
    demands: &[u64],
    [least, most]: [u64; 2],
    rounding: f64,
) -> Option<BestGroup> {
    let demand = |offer: &Offer| demands[offer.0 as usize];
    let (load, mut shares) = (offers.iter().map(demand).sum::<u64>(), Vec::new());
    let (mut ranked, wanted) = if load < least {
        shares.extend(whole(offers));
        let others = (0..)
            .zip(gains.iter().copied())
            .filter(|it| it.1 <= 0.0 && it.1 > IMPOSSIBLE / 2.0);
        (
            Vec::from_iter(others.filter(|offer| demand(offer) > 0)),
            least - load,
        )
    } else if load > most {
        let (free, others): (Vec<_>, _) = offers.iter().partition(|offer| demand(offer) == 0);
        shares.extend(whole(&free));
        (others, most)
    } else {
        return Some(BestGroup {
            gain: offers.iter().map(|offer| offer.1).sum(),
            shares: whole(offers).collect(),
            shift: 0.0,
        });
    };
    let available: u64 = ranked.iter().map(demand).sum();
    if available < wanted || least > most {
        return None;
    }
    ranked
        .iter_mut()
        .for_each(|offer| offer.1 /= demand(offer) as f64);
    let (last, part) = best_first(&mut ranked, wanted, demand);
    let shift = -ranked[last].1;
    shares.extend(
        whole(&ranked[..last])
            .chain([(ranked[last].0, part as f32 / demand(&ranked[last]) as f32)]),
    );
    let shifted =
        |block: u32| (gains[block as usize] + shift * demands[block as usize] as f64).max(0.0);
    let gaining = offers
        .iter()
        .chain(if load < least { &ranked[..] } else { &[] });
    let (sum, charge) = (
        gaining.map(|offer| shifted(offer.0)).sum::<f64>(),
        shift * if shift > 0.0 { least } else { most } as f64,
    );
    let gain = sum - charge + rounding * (sum + shift.abs() * (load + available + most) as f64);
    let is_small = load > most
        && part < demand(&ranked[last])
        && part > 0
        && (most as usize + 1).saturating_mul(offers.len()) <= MAX_TABLE;
    let exact = is_small
        .then(|| knapsack(offers, demands, most as usize))
        .filter(|exact| exact.gain < gain);
    Some(BestGroup {
        shift,
        ..exact.unwrap_or(BestGroup {
            gain,
            shares,
            shift,
        })
    })
}

/// Puts first the highest of `ranked` whose demands make up `wanted`. Gives the place of the last, and how much of it is needed.
fn best_first(
    ranked: &mut [Offer],
    mut wanted: u64,
    demand: impl Fn(&Offer) -> u64,
) -> (usize, u64) {
    let (mut start, mut end) = (0, ranked.len());
    while end - start > 1 {
        let half = (end - start) / 2;
        ranked[start..end].select_nth_unstable_by(half, |a, b| b.1.total_cmp(&a.1));
        match ranked[start..start + half].iter().map(&demand).sum::<u64>() {
            load if load >= wanted => end = start + half,
            load => (start, wanted) = (start + half, wanted - load),
        }
    }
    (start, wanted)
}

/// The best of `offers` within `capacity`, by dynamic programming.
fn knapsack(offers: &[Offer], demands: &[u64], capacity: usize) -> BestGroup {
    let (width, mut table) = (capacity + 1, vec![0.0; (capacity + 1) * (offers.len() + 1)]);
    let demand = |offer: &Offer| demands[offer.0 as usize].min(width as u64) as usize;
    accelerated(
        #[inline(always)]
        || {
            for (place, offer) in offers.iter().enumerate() {
                let (before, after) = table[place * width..][..2 * width].split_at_mut(width);
                let (without, with) = after.split_at_mut(demand(offer));
                without.copy_from_slice(&before[..demand(offer)]);
                for (best, (&kept, &rest)) in zip(with, zip(&before[demand(offer)..], &*before)) {
                    *best = if rest + offer.1 > kept {
                        rest + offer.1
                    } else {
                        kept
                    };
                }
            }
        },
    );
    let (mut room, mut shares) = (capacity, Vec::new());
    for (place, offer) in offers.iter().enumerate().rev() {
        if table[(place + 1) * width + room] > table[place * width + room] {
            shares.push((offer.0, 1.0));
            room -= demand(offer);
        }
    }
    BestGroup {
        gain: table[table.len() - 1],
        shares,
        shift: 0.0,
    }
}
