//! How two answers differ.

use std::collections::HashMap;

use pathfinding::prelude::{Matrix, kuhn_munkres};
use planted_model::{Groups, components, labels};

/// The pairs that share a group in just one of two partitions.
pub(crate) fn differing_pairs(first: &Groups, second: &Groups) -> u64 {
    let (labels, mut shared) = (
        labels(second, second.iter().map(Vec::len).sum()),
        HashMap::new(),
    );
    for (index, group) in first.iter().enumerate() {
        group
            .iter()
            .for_each(|&item| *shared.entry((index, labels[item])).or_insert(0) += 1);
    }
    let pairs = |size: usize| (size * size.saturating_sub(1) / 2) as u64;
    let within: u64 = first
        .iter()
        .chain(second)
        .map(|group| pairs(group.len()))
        .sum();
    within - 2 * shared.into_values().map(pairs).sum::<u64>()
}

/// The groups are paired so that they share the most items.
pub(crate) fn moved_items(before: &Groups, after: &Groups) -> Vec<usize> {
    let items = before
        .iter()
        .chain(after)
        .flatten()
        .max()
        .map_or(0, |last| last + 1);
    let [old, new] = [before, after].map(|groups| labels(groups, items));
    let overlaps = old
        .iter()
        .zip(&new)
        .filter_map(|(a, b)| Some([(*a)?, before.len() + (*b)?]));
    // Groups that no chain of overlaps joins are paired apart, which keeps thousands of them quick.
    let tangle = components(before.len() + after.len(), overlaps.clone());
    let (mut sides, mut places) = (vec![[0; 2]; tangle.len()], Vec::new());
    for (group, &tangle) in tangle.iter().enumerate() {
        let count = &mut sides[tangle][usize::from(group >= before.len())];
        places.push(std::mem::replace(count, *count + 1));
    }
    let mut shared = Vec::from_iter(
        sides
            .iter()
            .map(|&[rows, columns]| Matrix::new(rows.min(columns), rows.max(columns), 0_i64)),
    );
    let entry = |[a, b]: [usize; 2]| {
        if sides[tangle[a]][0] <= sides[tangle[a]][1] {
            (places[a], places[b])
        } else {
            (places[b], places[a])
        }
    };
    overlaps.for_each(|pair| shared[tangle[pair[0]]][entry(pair)] += 1);
    let partners = Vec::from_iter(shared.iter().map(|shared| {
        if shared.is_empty() {
            Vec::new()
        } else {
            kuhn_munkres(shared).1
        }
    }));
    let has_moved = |&item: &usize| match (old[item], new[item]) {
        (Some(a), Some(b)) => {
            let (row, column) = entry([a, before.len() + b]);
            partners[tangle[a]][row] != column
        }
        (a, b) => a.or(b).is_some(),
    };
    (0..items).filter(has_moved).collect()
}
