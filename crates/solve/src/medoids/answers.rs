//! From medoids to groups, and from those to better medoids.

use planted_certify::check::kernel::MedoidNode;
use planted_certify::medoids::Tiles;
use planted_model::ndarray::Array2;
use planted_model::{Groups, Posed};

use super::seeds::nearest;
use super::swaps::Swaps;
use crate::clusterings::guess::Guesser;
use crate::engine::blocks::Blocks;
use crate::engine::clock::Clock;

/// The most times that groups under constraints choose their medoids anew.
const RECENTRINGS: usize = 8;

/// Medoids, and about what they cost in the unit of the costs.
#[derive(Clone)]
pub(super) struct Answer {
    pub(super) medoids: Vec<u32>,
    /// It is infinite if the constraints were not met.
    pub(super) cost: f64,
    /// The groups, unless each block is simply with its nearest medoid.
    groups: Option<Groups>,
}

/// What looking for answers needs.
#[derive(Clone, Copy)]
pub(super) struct Searcher<'s> {
    pub(super) root: &'s MedoidNode<'s>,
    pub(super) clock: Clock<'s>,
}

impl<'s> Searcher<'s> {
    /// The `medoids` as they are, unless there are constraints.
    pub(super) fn answer(self, medoids: Vec<u32>) -> Answer {
        match self.root.is_free() {
            true => Answer {
                medoids,
                cost: f64::INFINITY,
                groups: None,
            },
            false => self.constrained(medoids),
        }
    }

    pub(super) fn groups(self, answer: &Answer) -> Groups {
        answer
            .groups
            .clone()
            .unwrap_or_else(|| self.nearest_groups(&answer.medoids))
    }

    /// Each block with its nearest medoid, but for the dearest ones that may be left out.
    fn nearest_groups(self, medoids: &[u32]) -> Groups {
        let (nearest, limits) = (nearest(self.root, medoids), self.root.limits());
        let (mut blocks, mut groups) = (
            Vec::from_iter(0..nearest.len()),
            vec![Vec::new(); medoids.len()],
        );
        if limits.most_left_out > 0 {
            let mut may_go = Vec::from_iter(limits.required.iter().map(|required| !required));
            medoids
                .iter()
                .for_each(|&medoid| may_go[self.root.block_of(medoid) as usize] = false);
            blocks.sort_by(|&a, &b| nearest[b].0[0].total_cmp(&nearest[a].0[0]));
            let mut room = 0..limits.most_left_out;
            blocks.retain(|&block| {
                !may_go[block] || nearest[block].0[0] <= 0.0 || room.next().is_none()
            });
        }
        blocks
            .into_iter()
            .for_each(|block| groups[nearest[block].1].push(block));
        Blocks::new(&self.root.posed().members).spelled_out(groups)
    }

    /// The local search that places blocks with these `medoids`.
    pub(super) fn placer(self, medoids: &[u32]) -> Guesser<'s> {
        let rows = self
            .root
            .with_costs(medoids, &|| false, |_, row| row.to_vec())
            .unwrap_or_default();
        let cost =
            |(block, label): (usize, usize)| f64::from(rows[label][block]) * self.root.posed().unit;
        Guesser::on_costs(
            self.root,
            Array2::from_shape_fn((self.root.limits().counts.len(), medoids.len()), cost),
            self.clock,
        )
    }

    /// Places the blocks under the constraints and lets each group choose its medoid, in turns.
    fn constrained(self, medoids: Vec<u32>) -> Answer {
        let groups = self.nearest_groups(&medoids);
        self.recentred(medoids, groups)
    }

    /// The answer that some groups of blocks lead to.
    pub(super) fn led_by_blocks(self, medoids: Vec<u32>, blocks: Groups) -> Answer {
        self.recentred(
            medoids,
            Blocks::new(&self.root.posed().members).spelled_out(blocks),
        )
    }

    pub(super) fn recentred(self, mut medoids: Vec<u32>, mut groups: Groups) -> Answer {
        let posed = self.root.posed();
        for _ in 0..RECENTRINGS {
            groups = self.placer(&medoids).polish(&groups);
            let best = |(group, &old): (&Vec<usize>, &u32)| {
                if group.is_empty() {
                    old
                } else {
                    posed.medoid(group).0 as u32
                }
            };
            let new = Vec::from_iter(groups.iter().zip(&medoids).map(best));
            if std::mem::replace(&mut medoids, new) == medoids || self.clock.stopped() {
                break;
            }
        }
        let cost = posed
            .value(&groups)
            .map_or(f64::INFINITY, |value| value.estimate / posed.unit);
        Answer {
            medoids,
            cost,
            groups: Some(groups),
        }
    }

    /// The answer that swaps among the `allowed` rows lead to from `rows`, whatever the constraints.
    pub(super) fn swapped(
        self,
        tiles: &Tiles,
        rows: Vec<usize>,
        allowed: &[usize],
        best: Option<&Answer>,
    ) -> Answer {
        let outliers = self.root.limits().most_left_out;
        let mut found = Swaps::new(tiles, rows).improved(allowed, outliers, self.clock);
        let known = best.and_then(|best| {
            best.medoids
                .iter()
                .map(|&medoid| tiles.find(medoid))
                .collect()
        });
        if let Some(known) = known.map(|rows| Swaps::new(tiles, rows)) {
            let (mixed, least) = (
                known.recombined(&found),
                known.cost(outliers).0.min(found.cost(outliers).0),
            );
            if mixed.cost(outliers).0 < least {
                found = mixed.improved(allowed, outliers, self.clock);
            }
        }
        let medoids = found
            .rows
            .iter()
            .map(|&row| tiles.rows[row].medoid)
            .collect();
        Answer {
            cost: found.cost(outliers).0,
            medoids,
            groups: None,
        }
    }

    /// The answer that some `rows` from the prices lead to. Without constraints it is recombined with the `best`.
    pub(super) fn led_by_rows(
        self,
        tiles: &Tiles,
        rows: Vec<usize>,
        allowed: &[usize],
        best: &Answer,
    ) -> Option<Answer> {
        let found = match self.root.is_free() {
            _ if rows.len() < self.root.posed().k => return None,
            true => self.swapped(tiles, rows, allowed, Some(best)),
            false => self.constrained(rows.iter().map(|&row| tiles.rows[row].medoid).collect()),
        };
        (found.cost < best.cost - 1e-9 * found.cost.abs()).then_some(found)
    }
}
