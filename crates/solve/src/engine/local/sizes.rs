//! Single moves that bring the groups' sizes within their limits.

use super::ledger::Gain;
use super::partition::Partition;
use super::rules::Rules;

/// The places that are compared for an item once the time is up.
const HASTY: usize = 32;

/// How a move changes the broken links, and the excess of the counts.
pub(crate) fn harm(
    partition: &Partition<impl Gain>,
    rules: &Rules,
    item: usize,
    to: usize,
) -> [isize; 2] {
    let (from, count, counts) = (
        partition.labels[item],
        rules.limits.counts[item],
        &partition.counts,
    );
    let clashes = |group| rules.clashes(item, group, &partition.labels) as isize;
    let excess = |from_count, to_count| {
        (rules.excess(from, from_count) + rules.excess(to, to_count)) as isize
    };
    [
        clashes(to) - clashes(from),
        excess(counts[from] - count, counts[to] + count) - excess(counts[from], counts[to]),
    ]
}

fn mends(partition: &Partition<impl Gain>, rules: &Rules, item: usize, to: usize) -> bool {
    partition.labels[item] != to && harm(partition, rules, item, to).iter().sum::<isize>() < 0
}

/// The groups that hold too little, and those that have room.
fn takers(partition: &Partition<impl Gain>, rules: &Rules) -> [Vec<usize>; 2] {
    let count = partition.k() + usize::from(partition.ledger.table.leaves_out);
    let is_below = |end: usize, group: usize| partition.counts[group] < rules.range(group)[end];
    [0, 1].map(|end| (0..count).filter(|&group| is_below(end, group)).collect())
}

/// What `item` gains at the best of the first `breadth` places where it mends a count, and that place.
fn best_place(
    partition: &Partition<impl Gain>,
    rules: &Rules,
    takers: &[Vec<usize>; 2],
    (item, breadth): (usize, usize),
) -> Option<(f64, usize)> {
    let own = partition.labels[item];
    let (count, [least, most]) = (partition.counts[own], rules.range(own));
    let places = (count > least).then(|| &takers[usize::from(count > most)])?;
    let places = places
        .iter()
        .filter(|&&to| mends(partition, rules, item, to));
    let gains = places
        .take(breadth)
        .map(|&to| (partition.gain(item, to), to));
    gains.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// Makes the cheapest moves of `items` that mend counts. Returns whether there were any.
pub(crate) fn mend(partition: &mut Partition<impl Gain>, rules: &Rules, items: &[usize]) -> bool {
    let (takers, mut moves) = (takers(partition, rules), Vec::new());
    for (place, &item) in items.iter().enumerate() {
        if partition.is_late_at(place) {
            break;
        }
        if let Some((gain, to)) = best_place(partition, rules, &takers, (item, usize::MAX)) {
            let rate = (gain - partition.loss(item)) / rules.limits.counts[item] as f64;
            moves.push((rate, item, to));
        }
    }
    moves.sort_by(|a, b| b.0.total_cmp(&a.0));
    for &(_, item, to) in &moves {
        if mends(partition, rules, item, to) {
            partition.place(item, to);
        }
    }
    !moves.is_empty()
}

/// Gives each item in turn a place that mends a count, for when there is no time to compare items.
pub(crate) fn mend_in_haste(partition: &mut Partition<impl Gain>, rules: &Rules) {
    let mut open = takers(partition, rules);
    for item in 0..partition.labels.len() {
        if let Some((_, to)) = best_place(partition, rules, &open, (item, HASTY)) {
            partition.place(item, to);
            if rules.range(to).contains(&partition.counts[to]) {
                open = takers(partition, rules);
            }
        }
    }
}
