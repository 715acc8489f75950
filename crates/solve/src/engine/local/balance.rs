//! Local search under limits on loads, by an augmented Lagrangian.
//!
//! Each limit of each group has a price, and a penalty on top of that. The prices settle while the penalty is soft.
//! It then stiffens until the limits hold, and last the limits are kept while items move and swap.

use std::iter::zip;

use super::ledger::Gain;
use super::partition::{MAX_SWEEPS, NOISE, Partition};
use super::rules::Rules;

/// The most sweeps with a soft penalty and with a growing one, and the factor by which it grows.
const SWEEPS: [usize; 2] = [40, 40];
const GROWTH: f64 = 1.5;
/// The items of one group that are tried in swaps with another.
const SHORTLIST: usize = 8;

/// An amount that is limited in each group, in units of the mean item's.
struct Amount {
    of_items: Vec<f64>,
    groups: Vec<Account>,
}

#[derive(Clone, Copy)]
struct Account {
    total: f64,
    range: [f64; 2],
    /// For having too little, and too much.
    prices: [f64; 2],
}

impl Account {
    #[inline]
    fn pressures(&self, growth: f64, stiffness: f64) -> [f64; 2] {
        let excess = [
            self.range[0] - (self.total + growth),
            self.total + growth - self.range[1],
        ];
        [0, 1].map(|side| (self.prices[side] + stiffness * excess[side]).max(0.0))
    }

    #[inline]
    fn penalty(&self, growth: f64, stiffness: f64) -> f64 {
        let [below, above] = self.pressures(growth, stiffness);
        (below * below + above * above) / (2.0 * stiffness)
    }
}

struct Balance<'p, 'a, G> {
    partition: &'p mut Partition<'a, G>,
    rules: &'p Rules,
    amounts: Vec<Amount>,
    stiffness: f64,
    /// About what a move loses.
    regret: f64,
}

/// Leaves `partition` no worse than it was.
pub(super) fn descend(partition: &mut Partition<impl Gain>, rules: &Rules) {
    let (start, merit) = (partition.labels.clone(), partition.merit());
    let mut this = Balance::new(partition, rules);
    for sweep in 0..SWEEPS[0] {
        let moved = this.move_singly();
        this.reprice();
        if (sweep > 2 && 200 * moved <= start.len())
            || this.partition.clock.stopped()
            || sweep > 4 + start.len() / 20
        {
            break;
        }
    }
    for _ in 0..SWEEPS[1] {
        if this.partition.faults() == 0 {
            break;
        }
        this.stiffness *= GROWTH;
        this.move_singly();
        this.swap();
        this.reprice();
    }
    this.keep_limits();
    if merit.beats(this.partition.merit()) {
        start
            .into_iter()
            .enumerate()
            .for_each(|(item, label)| this.place(item, label));
        this.keep_limits();
    }
}

impl<'p, 'a, G: Gain> Balance<'p, 'a, G> {
    fn new(partition: &'p mut Partition<'a, G>, rules: &'p Rules) -> Self {
        let (n, k, limits) = (partition.labels.len(), partition.k(), &rules.limits);
        let amount = |given: Vec<f64>, range: &dyn Fn(usize) -> [f64; 2]| {
            let mean = given.iter().sum::<f64>().max(1.0) / n as f64;
            let account = |group| Account {
                total: 0.0,
                range: range(group).map(|limit| limit / mean),
                prices: [0.0; 2],
            };
            let (of_items, mut groups) = (
                Vec::from_iter(given.iter().map(|x| x / mean)),
                Vec::from_iter((0..=k).map(account)),
            );
            zip(&of_items, &partition.labels).for_each(|(x, &label)| groups[label].total += x);
            Amount { of_items, groups }
        };
        let loads = limits.loads.iter().map(|loads| {
            let range = |group| {
                if group < k {
                    loads.range.map(|limit| limit as f64)
                } else {
                    [0.0, 1e30]
                }
            };
            amount(
                loads.demands.iter().map(|&demand| demand as f64).collect(),
                &range,
            )
        });
        let sizes = rules.limits_sizes.then(|| {
            amount(
                limits.counts.iter().map(|&count| count as f64).collect(),
                &|group| rules.range(group).map(|size| size as f64),
            )
        });
        let regret = |item: usize| {
            let others = (0..k).filter(|&group| group != partition.labels[item]);
            let best = others
                .map(|group| partition.gain(item, group))
                .reduce(f64::max);
            (partition.loss(item) - best.unwrap_or(0.0)).abs()
        };
        let regret = Some((0..n).map(regret).sum::<f64>() / n as f64)
            .filter(|it| it.is_normal())
            .unwrap_or(1e-100);
        Self {
            amounts: loads.chain(sizes).collect(),
            stiffness: regret * k as f64 / n as f64,
            regret,
            partition,
            rules,
        }
    }

    fn place(&mut self, item: usize, to: usize) {
        for Amount { of_items, groups } in &mut self.amounts {
            groups[self.partition.labels[item]].total -= of_items[item];
            groups[to].total += of_items[item];
        }
        self.partition.place(item, to);
    }

    /// By how much the penalties of `group` rise if it takes one item, and gives another.
    #[inline]
    fn rise(&self, group: usize, taken: Option<usize>, given: Option<usize>) -> f64 {
        let of_amount = |Amount { of_items, groups }: &Amount| {
            let [more, less] = [taken, given].map(|item| item.map_or(0.0, |item| of_items[item]));
            groups[group].penalty(more - less, self.stiffness)
                - groups[group].penalty(0.0, self.stiffness)
        };
        self.amounts.iter().map(of_amount).sum()
    }

    /// The prices' part of a group's penalties, if it takes `item`.
    fn price(&self, group: usize, item: usize) -> f64 {
        let of_amount = |it: &Amount| {
            it.of_items[item] * (it.groups[group].prices[1] - it.groups[group].prices[0])
        };
        self.amounts.iter().map(of_amount).sum()
    }

    fn reprice(&mut self) {
        for account in self
            .amounts
            .iter_mut()
            .flat_map(|amount| &mut amount.groups)
        {
            account.prices = account.pressures(0.0, 0.5 * self.stiffness);
        }
    }

    fn places(&self) -> usize {
        self.partition.k() + usize::from(self.partition.ledger.table.leaves_out)
    }

    /// Moves each item to its best place. Links and empty groups come before all else. Returns how many moved.
    fn move_singly(&mut self) -> usize {
        let (mut moved, places) = (0, self.places());
        for item in 0..self.partition.labels.len() {
            let (it, own) = (&*self.partition, self.partition.labels[item]);
            if it.ledger.sizes.get(own) == Some(&1) {
                continue;
            }
            let clashes = |group: usize| self.rules.clashes(item, group, &it.labels) as isize;
            let (loss, urgency) = (it.loss(item), clashes(own) + isize::from(own >= places));
            let (relief, mut best) = (
                self.rise(own, None, Some(item)),
                (0, NOISE * (loss.abs() + self.regret), own),
            );
            for group in (0..places).filter(|&group| group != own) {
                let mended =
                    urgency - clashes(group) + isize::from(it.ledger.sizes.get(group) == Some(&0));
                let gain =
                    it.gain(item, group) - loss - relief - self.rise(group, Some(item), None);
                best = if (mended, gain) > (best.0, best.1) {
                    (mended, gain, group)
                } else {
                    best
                };
            }
            if best.2 != own {
                self.place(item, best.2);
                moved += 1;
            }
        }
        self.partition.work +=
            self.partition.labels.len() * places * (5 + self.partition.ledger.costs().0);
        moved
    }

    /// Makes the best swap between each two groups, among the items that lose least by it. Returns how many.
    fn swap(&mut self) -> usize {
        let (it, mut moves) = (&*self.partition, Vec::new());
        for (item, &own) in it.labels.iter().enumerate() {
            let (loss, first) = (it.loss(item), moves.len());
            for group in (0..self.places()).filter(|&group| group != own) {
                let gain = it.gain(item, group) - loss;
                let rank = self.price(group, item) - self.price(own, item) - gain;
                moves.push(([own.min(group), own.max(group), own], rank, gain, item));
            }
            if moves.len() > first + 3 {
                moves[first..].select_nth_unstable_by(3, |a, b| a.1.total_cmp(&b.1));
                moves.truncate(first + 3);
            }
        }
        moves.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut swaps = 0;
        for pair in moves.chunk_by(|a, b| a.0[..2] == b.0[..2]) {
            let ([g, h, _], mut best) = (pair[0].0, None);
            let (from_g, from_h) = pair.split_at(pair.partition_point(|it| it.0[2] == g));
            let labels = &self.partition.labels;
            let may_go = |item: usize, [from, to]: [usize; 2]| {
                labels[item] == from && self.rules.clashes(item, to, labels) == 0
            };
            for &(.., gain, a) in from_g
                .iter()
                .take(SHORTLIST)
                .filter(|it| may_go(it.3, [g, h]))
            {
                for &(.., other, b) in from_h
                    .iter()
                    .take(SHORTLIST)
                    .filter(|it| may_go(it.3, [h, g]))
                {
                    let rise = self.rise(g, Some(b), Some(a)) + self.rise(h, Some(a), Some(b));
                    let offer = Some((gain + other - rise, rise, a, b)).filter(|it| it.0 > 0.0);
                    best = if offer > best { offer } else { best };
                }
            }
            let Some((_, rise, a, b)) = best else {
                continue;
            };
            let before = self.partition.ledger.score();
            self.place(a, h);
            self.place(b, g);
            if self.partition.ledger.score() - before - rise > NOISE * (before.abs() + self.regret)
            {
                swaps += 1;
            } else {
                self.place(a, g);
                self.place(b, h);
            }
        }
        self.partition.work += 60 * moves.len()
            + self.partition.labels.len() * self.places() * self.partition.ledger.costs().0;
        swaps
    }

    /// Descends under a penalty so stiff that no limit is given up for any gain.
    fn keep_limits(&mut self) {
        self.stiffness = 1e30 * self.regret;
        for account in self
            .amounts
            .iter_mut()
            .flat_map(|amount| &mut amount.groups)
        {
            // The totals are rounded, and a load may be just at its limit.
            let rounding = 1e-13 * account.total.abs().max(1.0);
            (account.range, account.prices) = (
                [account.range[0] - rounding, account.range[1] + rounding],
                [0.0; 2],
            );
        }
        for _ in 0..MAX_SWEEPS {
            if self.move_singly() + self.swap() == 0 || self.partition.clock.stopped() {
                return;
            }
        }
    }
}
