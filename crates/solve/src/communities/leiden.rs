//! Local search through levels: move items, refine the groups, and merge what is refined (Traag,
//! Waltman and van Eck, 2019). Labels are below the number of items.

use planted_certify::stars::{DROPPED, PairWeights, Ties};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::engine::clock::Clock;

/// A move must gain this share of its ties, which is more than their rounding errors.
const MARGIN: f64 = 1e-6;
/// From so many items on, neighbours in memory are visited in runs.
const LARGE: usize = 50_000;
const MOST_ROUNDS: usize = 200;

/// Renumbers `labels` from 0 as they first occur, and gives their number.
pub(super) fn compact(labels: &mut [u32], limit: usize) -> usize {
    let (mut new, mut count) = (vec![DROPPED; limit], 0);
    for label in labels {
        if new[*label as usize] == DROPPED {
            (new[*label as usize], count) = (count, count + 1);
        }
        *label = new[*label as usize];
    }
    count as usize
}

pub(super) fn singletons(weights: &PairWeights) -> Vec<u32> {
    Vec::from_iter(0..weights.order() as u32)
}

/// Groups between which items move.
struct Moves<'a> {
    weights: &'a PairWeights,
    labels: &'a mut [u32],
    /// Each group's masses and its number of items.
    totals: Vec<([f64; 2], u32)>,
    empty: Vec<u32>,
    ties: Ties,
}

impl<'a> Moves<'a> {
    fn new(weights: &'a PairWeights, labels: &'a mut [u32]) -> Self {
        let n = labels.len();
        let mut this = Self {
            weights,
            labels,
            totals: vec![([0.0; 2], 0); n],
            empty: Vec::new(),
            ties: Ties::new(n),
        };
        (0..n).for_each(|item| this.book(item, 1));
        this.empty
            .extend((0..n as u32).filter(|&label| this.totals[label as usize].1 == 0));
        this
    }

    #[inline]
    fn book(&mut self, item: usize, sign: i32) {
        let ([p, q], (total, count)) = (
            self.weights.masses[item],
            &mut self.totals[self.labels[item] as usize],
        );
        *total = [
            total[0] + f64::from(sign) * p,
            total[1] + f64::from(sign) * q,
        ];
        *count = count.wrapping_add_signed(sign);
    }

    /// Moves an item to the best other group among those of the neighbours that `count`, or to a new one,
    /// unless that loses more than `slack`. Returns whether it moved.
    #[inline]
    fn try_move(&mut self, item: usize, slack: f64, counts: impl Fn(usize) -> bool) -> bool {
        let (mass, own) = (self.weights.masses[item], self.labels[item]);
        for &(other, a) in self
            .weights
            .row(item)
            .iter()
            .filter(|entry| counts(entry.0 as usize))
        {
            self.ties.add(self.labels[other as usize], a);
        }
        self.book(item, -1);
        let (rest, is_alone) = (
            self.totals[own as usize].0,
            self.totals[own as usize].1 == 0,
        );
        let stay = if is_alone {
            0.0
        } else {
            f64::from(self.ties.get(own)) - PairWeights::chance(mass, rest)
        } - slack;
        let mut best = if stay < 0.0 && !is_alone {
            (0.0, self.empty[self.empty.len() - 1])
        } else {
            (stay, own)
        };
        for (label, tie) in self.ties.drain() {
            let (tie, least) = (f64::from(tie), best.0 + MARGIN * f64::from(tie.abs()));
            if tie > least && label != own {
                let gain = tie - PairWeights::chance(mass, self.totals[label as usize].0);
                best = if gain > least { (gain, label) } else { best };
            }
        }
        self.labels[item] = best.1;
        self.book(item, 1);
        self.empty.pop_if(|last| *last == best.1);
        self.empty
            .extend((is_alone && best.1 != own).then_some(own));
        best.1 != own
    }
}

pub(super) struct Leiden<'a> {
    pub(super) rng: ChaCha8Rng,
    pub(super) clock: Clock<'a>,
}

impl Leiden<'_> {
    /// Improves `labels` through all the levels once, and says whether anything moved.
    pub(super) fn descend(&mut self, weights: &PairWeights, labels: &mut [u32]) -> bool {
        let (n, order) = (labels.len(), self.shuffled(labels.len()));
        let has_moved = self.move_items(weights, labels, &order);
        if n >= LARGE && self.clock.stopped() {
            return false;
        }
        let mut refined = refine(weights, labels, &order);
        let count = compact(&mut refined, n);
        if count == n {
            return has_moved;
        }
        let mut coarse = vec![0; count];
        (refined.iter().zip(&*labels)).for_each(|(&part, &label)| coarse[part as usize] = label);
        compact(&mut coarse, n);
        let has_moved = self.descend(&weights.merged(&refined, count), &mut coarse) || has_moved;
        (labels.iter_mut().zip(refined)).for_each(|(label, part)| *label = coarse[part as usize]);
        has_moved
    }

    fn shuffled(&mut self, n: usize) -> Vec<u32> {
        let run = if n >= LARGE { 32 } else { 1 };
        let mut starts = Vec::from_iter((0..n as u32).step_by(run as usize));
        starts.shuffle(&mut self.rng);
        starts
            .into_iter()
            .flat_map(|start| start..(start + run).min(n as u32))
            .collect()
    }

    /// Moves each item to its best group, and then again those whose neighbours have moved.
    fn move_items(&self, weights: &PairWeights, labels: &mut [u32], order: &[u32]) -> bool {
        let (n, mut moves, mut has_moved) = (labels.len(), Moves::new(weights, labels), false);
        let (mut queue, mut is_queued) = (order.to_vec(), vec![true; n]);
        // Rounding could in principle make the moves go round for ever.
        for _ in 0..MOST_ROUNDS {
            for (step, item) in (1..).zip(std::mem::take(&mut queue)) {
                if step % LARGE == 0 && self.clock.stopped() {
                    return has_moved;
                }
                is_queued[item as usize] = false;
                if !moves.try_move(item as usize, 0.0, |_| true) {
                    continue;
                }
                has_moved = true;
                for &(other, a) in weights.row(item as usize) {
                    let may_follow =
                        moves.labels[other as usize] != moves.labels[item as usize] || a < 0.0;
                    if may_follow && !std::mem::replace(&mut is_queued[other as usize], true) {
                        queue.push(other);
                    }
                }
            }
            match queue.len() {
                0 => break,
                LARGE.. => queue.sort_unstable(),
                _ => {}
            }
        }
        has_moved
    }

    /// Simulated annealing for so many `sweeps`, from a random temperature. Dense signed weights need it.
    pub(super) fn anneal(&mut self, weights: &PairWeights, labels: &mut [u32], sweeps: usize) {
        let n = labels.len();
        let spread = |item: usize| {
            weights
                .row(item)
                .iter()
                .map(|entry| entry.1.clamp(-10.0, 1e6).powi(2))
                .sum::<f32>()
                .sqrt()
        };
        let hottest = f64::from((0..n).map(spread).sum::<f32>()) / n as f64
            * 0.04
            * 8_f64.powf(self.rng.random());
        let mut moves = Moves::new(weights, labels);
        for sweep in 0..sweeps {
            let temperature = hottest * (1.0 - 0.7 * sweep as f64 / sweeps as f64);
            for item in 0..n {
                moves.try_move(
                    item,
                    -temperature * f64::from(self.rng.random_range(1e-9_f32..1.0).ln()),
                    |_| true,
                );
            }
        }
    }
}

/// Parts of the groups: each item that is still alone joins the part of its own group that it gains most by.
fn refine(weights: &PairWeights, labels: &[u32], order: &[u32]) -> Vec<u32> {
    let mut parts = singletons(weights);
    let mut moves = Moves::new(weights, &mut parts);
    for item in order.iter().map(|&item| item as usize) {
        if moves.totals[item].1 == 1 {
            moves.try_move(item, 0.0, |other| labels[other] == labels[item]);
        }
    }
    parts
}
