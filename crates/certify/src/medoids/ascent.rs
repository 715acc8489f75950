//! Subgradient steps with heavy momentum, whose length falls through each round. No step is ever refused, since a gain in one
//! region would be lost among the noise of all the others. The average of the relaxation's answers shows each candidate's share.

use std::array::from_fn;
use std::iter::zip;
use std::sync::Arc;

use planted_check::kernel::{BestGroup, MedoidNode};
use planted_model::bits::accelerated;
use rayon::prelude::*;

use super::tiles::{LANES, Lanes, Row, Tiles};

/// The price of a block that is served, and so gains nowhere.
const SERVED: f32 = -1e30;
/// About how many runs are worth a task of their own.
const RUNS_PER_TASK: usize = 15_000;

/// The steps between two looks at all the candidates.
const REVIEW: usize = 30;
/// A round's last step as a share of its first.
const FALL: f32 = 0.02;

/// A candidate that has a row.
#[derive(Clone, Copy)]
struct Candidate {
    row: u32,
    is_open: bool,
    /// At least its gain at the last prices that it was tried at.
    gain: f32,
    /// Its ν there.
    shift: f32,
    /// Its share of a medoid.
    share: f32,
}

/// Prices that improve round by round. All numbers are in the unit of the costs.
pub struct Ascent<'a> {
    node: MedoidNode<'a>,
    tiles: Arc<Tiles>,
    /// The open ones first, and then those that are tried in this round.
    candidates: Vec<Candidate>,
    awake: usize,
    open: usize,
    prices: Vec<Lanes>,
    bound: f64,
    /// 1 for each block that has a price, and else 0.
    is_priced: Vec<Lanes>,
    demands: Vec<Lanes>,
    rewards: Vec<f64>,
    /// How far below the last of the k a candidate is still tried, as a share of that one's gain.
    wakefulness: f32,
    /// Once all k medoids are open, each one's share of each block.
    service: Vec<Vec<f32>>,
    /// About the nanoseconds so far.
    pub work: u64,
}

/// The relaxation's answer at some prices.
struct Answer {
    bound: f64,
    /// Places in the list of candidates, with their groups if those are not simply what gains.
    chosen: Vec<(usize, Option<BestGroup>)>,
    /// 1 less the groups that hold each block.
    subgradient: Vec<Lanes>,
}

impl<'a> Ascent<'a> {
    /// For those candidates of `node` that have a row, from `prices` in the layout's order.
    pub fn new(node: MedoidNode<'a>, tiles: Arc<Tiles>, mut prices: Vec<Lanes>) -> Self {
        let candidate = |&medoid: &u32| {
            Some(Candidate {
                row: tiles.find(medoid)? as u32,
                is_open: node.is_open(medoid),
                gain: 0.0,
                shift: 0.0,
                share: 0.0,
            })
        };
        let mut candidates = Vec::from_iter(node.candidates().iter().filter_map(candidate));
        candidates.sort_by_key(|candidate| !candidate.is_open);
        let (layout, order) = (&tiles.layout, tiles.layout.blocks.len());
        let mut is_priced = layout.arranged(&vec![1.0; order], 0.0);
        for &[_, block] in node.served() {
            let place = layout.places[block as usize] as usize;
            (
                prices.as_flattened_mut()[place],
                is_priced.as_flattened_mut()[place],
            ) = (SERVED, 0.0);
        }
        let demands = node
            .amount()
            .map(|it| Vec::from_iter(it.demands.iter().map(|&demand| demand as f32)));
        let open = candidates.partition_point(|candidate| candidate.is_open);
        let service = vec![
            vec![0.0; order];
            if open == node.posed().k && !node.is_free() {
                open
            } else {
                0
            }
        ];
        let mut this = Self {
            demands: demands.map_or(Vec::new(), |demands| layout.arranged(&demands, 0.0)),
            rewards: node.rewards(),
            awake: candidates.len(),
            wakefulness: 0.3,
            bound: f64::NEG_INFINITY,
            work: 0,
            node,
            tiles,
            candidates,
            open,
            prices,
            is_priced,
            service,
        };
        this.bound = this.review(&this.prices.clone());
        this
    }

    /// The bound of the present prices, unless a candidate that has no row gains more.
    pub fn bound(&self) -> f64 {
        self.bound
    }

    /// The prices, in the layout's order.
    pub fn prices(&self) -> &[Lanes] {
        &self.prices
    }

    /// The same for the checker: by block, and in the problem's own units.
    pub fn proposal(&self) -> Vec<f64> {
        let price = |&place: &u32| {
            Some(self.prices.as_flattened()[place as usize])
                .filter(|&it| it != SERVED)
                .unwrap_or(0.0)
        };
        self.tiles
            .layout
            .places
            .iter()
            .map(|place| f64::from(price(place)) * self.node.posed().unit)
            .collect()
    }

    /// The number of each row that has a share of a medoid, with that share.
    pub fn shares(&self) -> impl Iterator<Item = (usize, f32)> {
        let shared = self.candidates.iter().filter(|it| it.share > 1e-3);
        shared.map(|it| (it.row as usize, it.share))
    }

    /// The rows that are tried at present.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.candidates[..self.awake]
            .iter()
            .map(|it| it.row as usize)
    }

    /// A block that is shared between open medoids, and one of those. It is the one with most at stake.
    pub fn doubtful_pair(&self) -> Option<[u32; 2]> {
        let stakes = zip(&self.service, &self.candidates).flat_map(|(shares, candidate)| {
            let medoid = self.row(candidate).medoid;
            let demand = |block: usize| {
                self.demands
                    .as_flattened()
                    .get(block)
                    .map_or(1.0, |demand| 0.1 + demand)
            };
            let free = shares
                .iter()
                .enumerate()
                .filter(|it| self.is_priced.as_flattened()[it.0] > 0.0 && *it.1 > 0.0);
            free.map(move |(block, share)| {
                (
                    (share * (1.0 - share) + 1e-6) * demand(block),
                    [block as u32, medoid],
                )
            })
        });
        stakes.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    /// Once all k medoids are open under constraints: those, and each block in the group that has most of it.
    pub fn groups(&self) -> Option<(Vec<u32>, Vec<Vec<usize>>)> {
        let mut groups = vec![Vec::new(); self.service.len()];
        for block in 0..self.service.first()?.len() {
            let shares = self.service.iter().map(|shares| shares[block]);
            let (label, most) = shares
                .clone()
                .enumerate()
                .max_by(|a, b| a.1.total_cmp(&b.1))?;
            groups[label].extend(
                (most + shares.sum::<f32>() >= 1.0 || self.node.limits().most_left_out == 0)
                    .then_some(block),
            );
        }
        Some((
            self.candidates[..self.open]
                .iter()
                .map(|it| self.row(it).medoid)
                .collect(),
            groups,
        ))
    }

    /// k rows, the largest shares first, but for those that would serve much the same blocks as earlier ones.
    /// Each share is multiplied by a `noise`.
    pub fn rounded(&self, mut noise: impl FnMut() -> f32) -> Vec<usize> {
        let mut ranked = Vec::from_iter(
            self.candidates[..self.awake]
                .iter()
                .map(|it| (it, it.share * noise() + f32::from(it.is_open))),
        );
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.gain.total_cmp(&a.0.gain)));
        let (mut is_held, mut chosen, mut others) = (
            vec![[false; LANES]; self.prices.len()],
            Vec::new(),
            Vec::new(),
        );
        for (candidate, _) in ranked.into_iter().take(4 * self.node.posed().k + 20) {
            let mut members = Vec::new();
            for (run, costs) in self.row(candidate).runs() {
                let prices = self.shifted(&self.prices, run, candidate.shift);
                members.extend(
                    (0..LANES)
                        .filter(|&lane| prices[lane] > costs[lane])
                        .map(|lane| (run, lane)),
                );
            }
            let held = members
                .iter()
                .filter(|&&(run, lane)| is_held[run][lane])
                .count();
            if candidate.is_open || (candidate.share > 0.01 && 5 * held <= 2 * members.len()) {
                members
                    .into_iter()
                    .for_each(|(run, lane)| is_held[run][lane] = true);
                chosen.push(candidate.row as usize);
            } else {
                others.push(candidate.row as usize);
            }
        }
        chosen
            .into_iter()
            .chain(others)
            .take(self.node.posed().k)
            .collect()
    }

    /// Takes so many `steps`, of which the first moves a price by about `stride` times its scale. It keeps the prices that
    /// they lead to if those are better, and ends early at the bound `goal`.
    pub fn round(&mut self, steps: usize, stride: f32, goal: f64, stop: &dyn Fn() -> bool) {
        let (mut trial, mut mean, mut direction) = (
            self.prices.clone(),
            self.prices.clone(),
            vec![[0.0; LANES]; self.prices.len()],
        );
        let (tiles, novelty) = (
            Arc::clone(&self.tiles),
            (2.5 + 35.0 * stride) / steps as f32,
        );
        for step in (0..steps).take_while(|step| step % 8 > 0 || !stop()) {
            let answer = self.answer(&trial);
            self.average(&answer, (1.0 / (1 + step) as f32).max(4.0 / steps as f32));
            if answer.bound >= goal || step % REVIEW == REVIEW / 2 {
                let bound = self.review(&trial);
                self.wakefulness = (self.wakefulness
                    * if bound < answer.bound - 1e-6 * bound.abs() {
                        2.0
                    } else {
                        0.8
                    })
                .clamp(0.02, 10.0);
                if bound >= goal {
                    (self.prices, self.bound) = (trial, bound);
                    return;
                }
            }
            let (length, weight) = (
                stride * libm::powf(FALL, step as f32 / steps as f32),
                10.0 / steps as f32,
            );
            accelerated(
                #[inline(always)]
                || {
                    for (run, subgradient) in answer.subgradient.iter().enumerate() {
                        let (scales, reach) = (
                            tiles.layout.scales[run],
                            if tiles.layout.is_dense {
                                [1e29; LANES]
                            } else {
                                tiles.layout.reach[run]
                            },
                        );
                        let (mut prices, mut average, mut heading) =
                            (trial[run], mean[run], direction[run]);
                        for lane in 0..LANES {
                            let news = novelty * (subgradient[lane] - heading[lane]);
                            heading[lane] += news;
                            let price =
                                prices[lane] + length * scales[lane] * (heading[lane] + 1.5 * news);
                            prices[lane] = if price < reach[lane] {
                                price
                            } else {
                                reach[lane]
                            };
                            average[lane] += weight * (prices[lane] - average[lane]);
                        }
                        (trial[run], mean[run], direction[run]) = (prices, average, heading);
                    }
                },
            );
        }
        let bound = self.review(&mean);
        if bound > self.bound {
            (self.prices, self.bound) = (mean, bound);
        }
    }

    /// The bound of `prices` with every candidate. Those that are far from being chosen then sleep.
    fn review(&mut self, prices: &[Lanes]) -> f64 {
        let slots = self.node.posed().k.saturating_sub(self.open);
        self.awake = self.candidates.len();
        let bound = self.answer(prices).bound;
        let others = &mut self.candidates[self.open..];
        let mut gains = Vec::from_iter(others.iter().map(|it| it.gain));
        let mut ranked = |rank: usize| match rank < gains.len() {
            true => *gains.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1,
            false => f32::MIN,
        };
        let (level, floor) = (
            ranked(slots.saturating_sub(1)),
            ranked(slots + slots / 2 + 10),
        );
        let floor = floor.min(level - self.wakefulness * level.abs());
        let (mut awake, asleep): (Vec<Candidate>, Vec<_>) = others
            .iter()
            .partition(|it| slots > 0 && (it.gain >= floor || it.share > 1e-3));
        awake.sort_by_key(|it| it.row);
        self.awake = self.open + awake.len();
        others.copy_from_slice(&[awake, asleep].concat());
        bound
    }

    /// Takes `answer` into the shares, with this `weight`.
    fn average(&mut self, answer: &Answer, weight: f32) {
        self.candidates[..self.awake]
            .iter_mut()
            .for_each(|it| it.share *= 1.0 - weight);
        self.service
            .iter_mut()
            .flatten()
            .for_each(|share| *share *= 1.0 - weight);
        for (place, group) in &answer.chosen {
            self.candidates[*place].share += weight;
            if let (Some(shares), Some(group)) = (self.service.get_mut(*place), group) {
                group
                    .shares
                    .iter()
                    .for_each(|&(block, share)| shares[block as usize] += weight * share);
            }
        }
    }

    fn row(&self, candidate: &Candidate) -> &Row {
        &self.tiles.rows[candidate.row as usize]
    }

    #[inline(always)]
    fn shifted(&self, prices: &[Lanes], run: usize, shift: f32) -> Lanes {
        let prices = prices[run];
        self.demands.get(run).map_or(prices, |demands| {
            from_fn(|lane| prices[lane] + shift * demands[lane])
        })
    }

    /// Bounds the gain of each candidate that is awake, by its last ν.
    fn bound_gains(&mut self, prices: &[Lanes]) {
        let mut candidates = std::mem::take(&mut self.candidates);
        let [least, most] = self
            .node
            .amount()
            .map_or([0.0; 2], |it| it.range.map(|limit| limit as f32));
        let task = |part: &mut [Candidate]| {
            accelerated(
                #[inline(always)]
                || {
                    for it in part {
                        it.gain = match it.shift {
                            0.0 => self.row(it).gain(|run| prices[run]),
                            shift => {
                                self.row(it).gain(|run| self.shifted(prices, run, shift))
                                    - shift * if shift > 0.0 { least } else { most }
                            }
                        };
                    }
                },
            );
        };
        let awake = &mut candidates[..self.awake];
        let runs = awake.len()
            * awake
                .get(awake.len() / 2)
                .map_or(0, |it| self.row(it).runs().len());
        match runs / RUNS_PER_TASK {
            0 | 1 => task(awake),
            tasks => awake
                .par_chunks_mut(awake.len().div_ceil(tasks.min(8)))
                .for_each(task),
        }
        self.work += (runs + 10 * self.awake + 60 * prices.len()) as u64;
        self.candidates = candidates;
    }

    /// The k candidates that gain most, among those that are awake.
    fn choose(&mut self, prices: &[Lanes]) -> Option<Vec<(usize, Option<BestGroup>)>> {
        let slots = self
            .node
            .posed()
            .k
            .checked_sub(self.open)
            .filter(|slots| self.open + slots <= self.awake)?;
        // The keys ascend as the gains descend.
        let key = |place: usize| {
            let bits = self.candidates[place].gain.to_bits();
            u64::from(if bits >> 31 == 0 {
                bits ^ (u32::MAX >> 1)
            } else {
                bits
            }) << 32
                | place as u64
        };
        let mut ranked = Vec::from_iter((self.open..self.awake).map(key));
        let place = |key: &u64| *key as u32 as usize;
        if self.node.is_free() {
            if slots < ranked.len() {
                ranked.select_nth_unstable(slots);
            }
            return Some(
                (0..self.open)
                    .chain(ranked[..slots].iter().map(place))
                    .map(|place| (place, None))
                    .collect(),
            );
        }
        ranked.sort_unstable();
        let order = self.tiles.layout.blocks.len();
        let prices = Vec::from_iter(
            prices.as_flattened()[..order]
                .iter()
                .map(|&it| if it == SERVED { -1e200 } else { f64::from(it) }),
        );
        let mut chosen: Vec<(usize, Option<BestGroup>)> = Vec::new();
        for place in (0..self.open).chain(ranked.iter().map(place)) {
            let last = chosen
                .get(self.open + slots.max(1) - 1)
                .map(|last| self.candidates[last.0].gain);
            if place >= self.open && (slots == 0 || last >= Some(self.candidates[place].gain)) {
                break;
            }
            let row = self.row(&self.candidates[place]);
            let group = self
                .node
                .best_group(row.medoid, &row.costs()[..order], &prices, true);
            let it = &mut self.candidates[place];
            (it.gain, it.shift, self.work) = (
                group.gain as f32,
                group.shift as f32,
                self.work + 500 + 4 * order as u64,
            );
            let (gain, open) = (it.gain, self.open.min(chosen.len()));
            let rank = open
                + chosen[open..].partition_point(|other| self.candidates[other.0].gain >= gain);
            chosen.insert(rank, (place, Some(group)));
            chosen.truncate(self.open + slots);
        }
        chosen
            .iter()
            .all(|it| self.candidates[it.0].gain.is_finite())
            .then_some(chosen)
    }

    fn answer(&mut self, prices: &[Lanes]) -> Answer {
        self.bound_gains(prices);
        let mut subgradient = self.is_priced.clone();
        let Some(chosen) = self.choose(prices) else {
            return Answer {
                bound: f64::INFINITY,
                chosen: Vec::new(),
                subgradient,
            };
        };
        let mut bound = 0.0;
        accelerated(
            #[inline(always)]
            || {
                let mut paid = [0.0; LANES];
                for (prices, is_priced) in zip(prices, &self.is_priced) {
                    for lane in 0..LANES {
                        paid[lane] += f64::from(prices[lane] * is_priced[lane]);
                    }
                }
                bound = paid.iter().sum();
                for (place, group) in &chosen {
                    bound -= f64::from(self.candidates[*place].gain);
                    for (run, costs) in self
                        .row(&self.candidates[*place])
                        .runs()
                        .take_while(|_| group.is_none())
                    {
                        let (prices, mut uncovered) = (prices[run], subgradient[run]);
                        for lane in 0..LANES {
                            uncovered[lane] -= if prices[lane] > costs[lane] { 1.0 } else { 0.0 };
                        }
                        subgradient[run] = uncovered;
                    }
                }
            },
        );
        let (flat, is_priced) = (
            subgradient.as_flattened_mut(),
            self.is_priced.as_flattened(),
        );
        for &(block, share) in chosen
            .iter()
            .flat_map(|it| &it.1)
            .flat_map(|group| &group.shares)
        {
            flat[block as usize] -= share * is_priced[block as usize];
        }
        for (place, waived) in self.left_out(prices.as_flattened()) {
            (flat[place], bound) = (flat[place] - 1.0, bound - waived);
        }
        Answer {
            bound,
            chosen,
            subgradient,
        }
    }

    /// The places that are best left out, with what that saves.
    fn left_out(&self, prices: &[f32]) -> Vec<(usize, f64)> {
        let (limits, blocks) = (self.node.limits(), &self.tiles.layout.blocks);
        let optional = blocks
            .iter()
            .enumerate()
            .take_while(|_| limits.most_left_out > 0)
            .filter(|it| !limits.required[*it.1 as usize]);
        let savings = optional.map(|(place, &block)| {
            (
                place,
                f64::from(prices[place]) + self.rewards[block as usize],
            )
        });
        let mut savings = Vec::from_iter(savings.filter(|saving| saving.1 > 0.0));
        if limits.most_left_out < savings.len() {
            savings.select_nth_unstable_by(limits.most_left_out, |a, b| b.1.total_cmp(&a.1));
            savings.truncate(limits.most_left_out);
        }
        savings
    }
}
