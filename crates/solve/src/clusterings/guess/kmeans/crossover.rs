//! The better parts of two partitions (the partition crossover of Tinós and others, 2020).

use std::iter::zip;

use super::partition::Partition;
use super::points::Points;

/// A partition that costs no more than either parent.
///
/// Groups that share a point are joined into regions, so both parents cover each region exactly.
/// A region is free to follow either if they spend as many groups on it. So are all the others
/// taken together.
pub(super) fn cross(points: &Points, parents: [&Partition; 2]) -> Partition {
    let k = parents[0].k();
    // The groups of the second parent are numbered from k.
    let pairs =
        || zip(&parents[0].labels, &parents[1].labels).map(|(&a, &b)| [a as usize, k + b as usize]);
    let mut regions = connect(2 * k, pairs());
    let mut surplus = vec![0_isize; 2 * k];
    for (group, &region) in regions.iter().enumerate() {
        surplus[region] += if group < k { 1 } else { -1 };
    }
    let uneven = 2 * k;
    for region in regions.iter_mut().filter(|region| surplus[**region] != 0) {
        *region = uneven;
    }

    let mut costs = vec![[0.0; 2]; uneven + 1];
    for (side, parent) in parents.into_iter().enumerate() {
        for (&region, cost) in zip(&regions[side * k..], parent.costs(points)) {
            costs[region][side] += cost;
        }
    }
    let better_side = |group: usize| {
        let [first, second] = costs[regions[group]];
        usize::from(second < first)
    };
    let mut renamed = vec![0; 2 * k];
    let kept = (0..2 * k).filter(|&group| better_side(group) == group / k);
    zip(kept, 0..).for_each(|(group, label)| renamed[group] = label);
    let labels = pairs().map(|pair| renamed[pair[better_side(pair[0])]]);
    Partition::new(points, k, labels.collect())
}

/// For each of `count` nodes, a node that stands for all those that `links` connect it with.
fn connect(count: usize, links: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    fn root(parents: &mut [usize], mut node: usize) -> usize {
        while parents[node] != node {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        node
    }
    let mut parents = Vec::from_iter(0..count);
    for link in links {
        let [a, b] = link.map(|node| root(&mut parents, node));
        parents[b] = a;
    }
    (0..count).map(|node| root(&mut parents, node)).collect()
}
