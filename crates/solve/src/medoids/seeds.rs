//! First medoids, and the layout of the costs that they suggest.

use std::iter::zip;

use planted_certify::check::kernel::MedoidNode;
use planted_certify::medoids::Layout;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::engine::clock::Clock;

/// A block's reach is a little beyond its cost with the seed of this rank.
const NEAREST: usize = 4;

/// k items of different blocks, each drawn by what it would cost otherwise (Arthur and Vassilvitskii, 2007).
pub(super) fn seeds(root: &MedoidNode, rng: &mut ChaCha8Rng, clock: Clock) -> Vec<u32> {
    let (posed, order) = (root.posed(), root.limits().counts.len());
    let (mut items, mut costs, mut seeds) = (vec![0; order], vec![1e30_f32; order], Vec::new());
    posed
        .members
        .iter()
        .for_each(|&(item, block)| items[block] = item as u32);
    let mut left = Vec::from_iter(0..order);
    while seeds.len() < posed.k {
        // With outliers, the furthest blocks are the least likely medoids.
        let mut ceiling = f32::MAX;
        if (1..left.len()).contains(&root.limits().most_left_out) {
            let (_, &mut edge, _) = left
                .select_nth_unstable_by(root.limits().most_left_out, |&a, &b| {
                    costs[b].total_cmp(&costs[a])
                });
            ceiling = costs[edge];
        }
        let mut draw = rng.random::<f64>();
        let mut place = (draw * left.len() as f64) as usize;
        if !clock.stopped() {
            let chance = |&block: &usize| f64::from(costs[block].clamp(0.0, ceiling.max(0.0)));
            draw *= left.iter().map(chance).sum::<f64>();
            place = left
                .iter()
                .position(|block| {
                    draw -= chance(block);
                    draw < 0.0
                })
                .unwrap_or(place);
        }
        seeds.push(items[left.swap_remove(place)]);
        for row in root
            .with_costs(&seeds[seeds.len() - 1..], &|| clock.stopped(), |_, row| {
                row.to_vec()
            })
            .into_iter()
            .flatten()
        {
            zip(&mut costs, row).for_each(|(least, cost)| *least = least.min(cost));
        }
    }
    seeds
}

/// For each block its costs with the nearest of `medoids`, ascending, and the place in the list of the very nearest.
pub(super) fn nearest(node: &MedoidNode, medoids: &[u32]) -> Vec<([f32; NEAREST], usize)> {
    let mut nearest = vec![([f32::INFINITY; NEAREST], 0); node.limits().counts.len()];
    for (first, some) in zip((0..).step_by(64), medoids.chunks(64)) {
        let rows = node
            .with_costs(some, &|| false, |_, row| row.to_vec())
            .unwrap_or_default();
        for (label, row) in zip(first.., rows) {
            for ((costs, own), cost) in
                zip(&mut nearest, row).filter(|it| it.1 < it.0.0[NEAREST - 1])
            {
                let rank = costs.partition_point(|&other| other <= cost);
                costs[rank..].rotate_right(1);
                (costs[rank], *own) = (cost, if rank == 0 { label } else { *own });
            }
        }
    }
    (0..)
        .zip(medoids)
        .for_each(|(label, &medoid)| nearest[node.block_of(medoid) as usize].1 = label);
    nearest
}

/// The blocks by their nearest `medoids`. Under constraints or with few groups, any cost may matter.
pub(super) fn layout(root: &MedoidNode, medoids: &[u32]) -> Layout {
    let (nearest, is_dense) = (
        nearest(root, medoids),
        !root.is_free() || medoids.len() < NEAREST,
    );
    let mut blocks = Vec::from_iter(0..nearest.len() as u32);
    blocks.sort_by_key(|&block| {
        if is_dense {
            0
        } else {
            nearest[block as usize].1
        }
    });
    let mut places = vec![0; blocks.len()];
    (0..)
        .zip(&blocks)
        .for_each(|(place, &block)| places[block as usize] = place);
    let costs = |rank: usize| {
        let costs = Vec::from_iter(
            nearest
                .iter()
                .map(|it| it.0[rank.min(medoids.len() - 1)].max(0.0)),
        );
        let mut positive = Vec::from_iter(costs.iter().copied().filter(|&cost| cost > 1e-20));
        positive.sort_unstable_by(f32::total_cmp);
        let median = positive.get(positive.len() / 2).unwrap_or(&1.0);
        // A lone medoid has no neighbour to give its own price a scale.
        let floor = median * if medoids.len() == 1 { 1.0 } else { 0.05 };
        costs.into_iter().map(move |cost| cost + floor + 1e-12)
    };
    let widening = if medoids.len() < NEAREST { 3.0 } else { 1.25 };
    let mut layout = Layout {
        blocks,
        places,
        reach: Vec::new(),
        scales: Vec::new(),
        is_dense,
    };
    layout.reach = layout.arranged(
        &Vec::from_iter(costs(NEAREST - 1).map(|cost| widening * cost)),
        0.0,
    );
    layout.scales = layout.arranged(&Vec::from_iter(costs(1)), 0.0);
    layout
}
