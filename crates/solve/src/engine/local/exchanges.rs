//! Local search under constraints: single moves that keep them, and cycles of moves between groups.
//!
//! With the prices of moves held fixed, the best groups of given sizes are a flow of least cost, and
//! a flow is best when no cycle gains (Klein 1967). The same cycles mend sizes that are wrong.

use super::ledger::Gain;
use super::partition::{MAX_SWEEPS, NOISE, Partition};
use super::rules::Rules;
use super::sizes::{self, harm};
use crate::engine::clock::Clock;

/// The fewest moves that are kept in mind for each pair of groups.
const SHORTLIST: usize = 8;
/// With more groups, the moves between every two would take too much time and memory to list.
const MOST_CYCLED: usize = 1000;

/// Moves items until neither that nor a cycle mends a constraint or gains.
pub(crate) fn descend(partition: &mut Partition<impl Gain>, rules: &Rules) {
    for sweep in 0.. {
        let (before, began_late) = (partition.merit(), partition.clock.stopped());
        if began_late {
            sizes::mend_in_haste(partition, rules);
        } else if partition.k() > MOST_CYCLED {
            let items = Vec::from_iter(0..partition.labels.len());
            while sizes::mend(partition, rules, &items) {}
        } else if rules.limits_sizes || before.faults > 0 {
            exchange(partition, rules);
        }
        move_singly(partition, rules);
        if !partition.merit().beats(before) && before.faults > 0 {
            // Items that hold several take no part in cycles.
            sizes::mend(partition, rules, &rules.linked);
        }
        let after = partition.merit();
        // An answer is needed however late it is, so a sweep that the clock cut short is not the last.
        let is_late = partition.clock.stopped();
        let is_over = match after.faults {
            0 => sweep >= MAX_SWEEPS || is_late || !after.beats(before),
            _ => !after.beats(before) && is_late == began_late,
        };
        if is_over {
            return;
        }
    }
}

/// The groups that an item may move to.
fn destinations<G: Gain>(
    partition: &Partition<G>,
    item: usize,
) -> impl Iterator<Item = usize> + use<G> {
    let (own, table) = (partition.labels[item], partition.ledger.table);
    (0..table.k + usize::from(table.leaves_out)).filter(move |&group| group != own)
}

/// Makes each move that mends a link or, while time is left, that gains and harms nothing.
fn move_singly(partition: &mut Partition<impl Gain>, rules: &Rules) {
    let mut is_late = false;
    for item in 0..partition.labels.len() {
        is_late = is_late || partition.is_late_at(item);
        if is_late && rules.clashes(item, partition.labels[item], &partition.labels) == 0 {
            continue;
        }
        let (loss, mut best) = (partition.loss(item), None);
        for to in destinations(partition, item) {
            let [clashes, excess] = harm(partition, rules, item, to);
            if clashes < 0 || (clashes == 0 && excess <= 0) {
                let gain = partition.gain(item, to);
                let is_worth = clashes < 0 || gain - loss > NOISE * (gain.abs() + loss.abs());
                let offer = Some((-clashes, gain, to)).filter(|_| is_worth);
                best = if offer > best { offer } else { best };
            }
        }
        if let Some((_, _, to)) = best {
            partition.place(item, to);
        }
    }
    partition.work += partition.labels.len() * partition.k() * partition.ledger.costs().0;
}

/// Applies cycles of moves, as long as the shortlists hold some that truly mend or gain.
fn exchange(partition: &mut Partition<impl Gain>, rules: &Rules) {
    let mut lists = shortlists(partition, rules);
    let (groups, mut failures) = (partition.k() + 1, 0);
    while failures <= groups && !partition.clock.stopped() {
        for (pair, list) in lists.iter_mut().enumerate() {
            let is_stale = |&mut (_, item): &mut (f64, usize)| {
                partition.labels[item] != pair / groups
                    || rules.clashes(item, pair % groups, &partition.labels) > 0
            };
            while list.pop_if(is_stale).is_some() {}
        }
        partition.work += 8 * lists.len();
        let gains = gains(partition, rules, &lists);
        let Some(cycle) = gaining_cycle(&gains, groups + 1, partition.clock) else {
            return;
        };
        let (before, mut made) = (partition.merit(), Vec::new());
        for [from, to] in cycle.into_iter().filter(|ends| !ends.contains(&groups)) {
            let (_, item) = lists[from * groups + to]
                .pop()
                .expect("the move was listed");
            partition.place(item, to);
            made.push((item, from));
        }
        if !partition.merit().beats(before) {
            made.into_iter()
                .for_each(|(item, from)| partition.place(item, from));
            failures += 1;
        }
    }
}

/// For each ordered pair of groups, the single items that gain most by that move, the best last.
fn shortlists(partition: &mut Partition<impl Gain>, rules: &Rules) -> Vec<Vec<(f64, usize)>> {
    let (n, groups) = (partition.labels.len(), partition.k() + 1);
    let length = SHORTLIST.max(n / groups / 8);
    let keep_best = |list: &mut Vec<(f64, usize)>| {
        list.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        list.truncate(length);
    };
    let (mut lists, mut floors) = (
        vec![Vec::new(); groups * groups],
        vec![f64::NEG_INFINITY; groups * groups],
    );
    let items = (0..n).take_while(|&item| !partition.is_late_at(item));
    for item in items.filter(|&item| rules.limits.counts[item] == 1) {
        let loss = partition.loss(item);
        for to in destinations(partition, item) {
            let (pair, gain) = (
                partition.labels[item] * groups + to,
                partition.gain(item, to) - loss,
            );
            if gain > floors[pair] && rules.clashes(item, to, &partition.labels) == 0 {
                lists[pair].push((gain, item));
                if lists[pair].len() == 2 * length {
                    keep_best(&mut lists[pair]);
                    floors[pair] = lists[pair][length - 1].0;
                }
            }
        }
    }
    for list in &mut lists {
        keep_best(list);
        list.reverse();
    }
    partition.work += 2 * n * groups * partition.ledger.costs().0;
    lists
}

/// The gain of each arc among the groups and one more node. A cycle through that node leaves the
/// group before it an item more, and the group after it an item less.
fn gains(partition: &Partition<impl Gain>, rules: &Rules, lists: &[Vec<(f64, usize)>]) -> Vec<f64> {
    let (groups, nodes) = (partition.k() + 1, partition.k() + 2);
    let (mut gains, mut largest) = (vec![f64::NEG_INFINITY; nodes * nodes], f64::MIN_POSITIVE);
    for (pair, list) in lists.iter().enumerate() {
        if let Some(&(gain, _)) = list.last() {
            gains[pair / groups * nodes + pair % groups] = gain - NOISE * gain.abs();
            largest = largest.max(gain.abs());
        }
    }
    for (group, &count) in partition.counts.iter().enumerate() {
        let worth = |changed: usize| match rules
            .excess(group, changed)
            .cmp(&rules.excess(group, count))
        {
            std::cmp::Ordering::Less => largest * nodes as f64,
            std::cmp::Ordering::Equal => 0.0,
            std::cmp::Ordering::Greater => f64::NEG_INFINITY,
        };
        let [more, less] = [Some(count + 1), count.checked_sub(1)]
            .map(|count| count.map_or(f64::NEG_INFINITY, worth));
        (gains[group * nodes + groups], gains[groups * nodes + group]) = (more, less);
    }
    gains
}

/// The arcs of a cycle whose gains sum to more than 0, by Bellman and Ford's method.
fn gaining_cycle(gains: &[f64], nodes: usize, clock: Clock) -> Option<Vec<[usize; 2]>> {
    let (mut best, mut before) = (vec![0.0; nodes], vec![None; nodes]);
    for _ in (0..=nodes).take_while(|pass| pass % 16 < 15 || !clock.stopped()) {
        let mut last = None;
        for (from, row) in gains.chunks(nodes).enumerate() {
            for (to, gain) in row.iter().enumerate() {
                if best[from] + gain > best[to] {
                    (best[to], before[to], last) = (best[from] + gain, Some(from), Some(to));
                }
            }
        }
        // A walk back that is longer than the nodes are many has entered a cycle.
        if let Some(start) = std::iter::successors(Some(last?), |&node| before[node]).nth(nodes) {
            let arc = |to: usize| Some([before[to]?, to]);
            let next = |&[from, _]: &[usize; 2]| arc(from).filter(|_| from != start);
            return Some(std::iter::successors(arc(start), next).collect());
        }
    }
    None
}
