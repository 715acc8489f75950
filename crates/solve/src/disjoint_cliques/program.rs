//! The linear program of a subproblem, over the cliques of the pool:
//!
//! ```text
//! minimise Σλ + kμ + Σ max(0, |C| − λ(C) − μ)   over prices λ in [0, 1] and μ ≥ 0.
//! ```
//!
//! Its dual takes a share x of each clique C, with k in all.

use std::collections::BinaryHeap;

use planted_model::Groups;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::pool::Pool;
use crate::engine::graphs::covering::{Covering, Point, Rows};

/// The denominator of prices that are not all 0.
const DENOMINATOR: u32 = 1 << 20;
/// A share this near to 0 or 1 counts as that.
const WHOLE: f64 = 0.02;

/// The answers that have some cliques of the pool, and no clique within some others.
#[derive(Clone)]
pub(super) struct Subproblem {
    pub packed: Vec<usize>,
    pub barred: Vec<usize>,
    /// Where to start: y by slots, and x by the pool's cliques.
    pub start: Point,
}

/// Whole prices by slots, and what they would prove if the pool had every clique.
pub(super) struct Prices {
    pub denominator: u32,
    pub by_slot: Vec<u32>,
    /// The weight of the heaviest clique of the pool, at 1 less the price for each vertex.
    pub heaviest: u64,
    pub bound: usize,
}

#[derive(Clone)]
pub(super) struct Program {
    pub subproblem: Subproblem,
    /// The cliques that are left to choose.
    pub k: usize,
    /// The slots that the packed cliques cover, and their number.
    pub is_covered: Vec<bool>,
    pub covered: usize,
    /// The pool's clique for each row. A row has slot 0, and then what is left of the clique.
    cliques: Vec<usize>,
    pub covering: Covering,
}

impl Program {
    pub(super) fn new(pool: &Pool, subproblem: Subproblem, k: usize) -> Self {
        let k = k - subproblem.packed.len();
        let mut is_covered = vec![false; pool.slot_count()];
        let packed = subproblem
            .packed
            .iter()
            .flat_map(|&index| &pool.cliques()[index]);
        packed.for_each(|&slot| is_covered[slot as usize] = true);
        let (mut rows, mut cliques, mut left) = (Rows::default(), Vec::new(), Vec::new());
        for (index, clique) in pool.cliques().iter().enumerate() {
            left.clear();
            left.extend(clique.iter().filter(|&&slot| !is_covered[slot as usize]));
            if !left.is_empty()
                && !subproblem
                    .barred
                    .iter()
                    .any(|&barred| pool.holds(barred, &left))
            {
                rows.push(
                    [0].into_iter().chain(left.iter().copied()),
                    left.len() as f64,
                );
                cliques.push(index);
            }
        }
        let or_zero = |values: &[f64], index: usize| values.get(index).copied().unwrap_or(0.0);
        let Point { y, x } = &subproblem.start;
        let price = |slot: usize| {
            if is_covered[slot] {
                0.0
            } else {
                or_zero(y, slot)
            }
        };
        let start = Point {
            y: (0..pool.slot_count()).map(price).collect(),
            x: cliques.iter().map(|&index| or_zero(x, index)).collect(),
        };
        let [mut costs, mut limits] = [(); 2].map(|()| vec![1.0; pool.slot_count()]);
        (costs[0], limits[0]) = (k as f64, f64::INFINITY);
        Self {
            covered: is_covered.iter().filter(|&&covered| covered).count(),
            covering: Covering::new(rows, costs, limits, start),
            subproblem,
            k,
            is_covered,
            cliques,
        }
    }

    /// The subproblem, to start from the present point.
    pub(super) fn resumed(&self) -> Subproblem {
        let Point { y, x: shares } = self.covering.point();
        let mut x = vec![0.0; self.cliques.last().map_or(0, |last| last + 1)];
        self.cliques
            .iter()
            .zip(shares)
            .for_each(|(&index, &share)| x[index] = share);
        Subproblem {
            start: Point { y: y.clone(), x },
            ..self.subproblem.clone()
        }
    }

    /// The optimum, with the packed cliques, lies between these.
    pub(super) fn range(&self) -> [f64; 2] {
        let loads = self.covering.loads(&self.covering.point().x);
        let scale = (self.k as f64 / loads[0]).min(1.0);
        let least: f64 = loads[1..].iter().map(|load| (scale * load).min(1.0)).sum();
        [least, self.covering.value()].map(|value| self.covered as f64 + value)
    }

    /// The present prices, or none if that is as good, since weights slow a search.
    pub(super) fn prices(&self) -> Prices {
        let (rows, mut y) = (&self.covering.rows, self.covering.point().y.clone());
        // What a clique gains beyond μ goes into its own prices, at no cost to the bound.
        for row in rows.iter() {
            let mut excess =
                (row.len() - 1) as f64 - row.iter().map(|&slot| y[slot as usize]).sum::<f64>();
            for &slot in &row[1..] {
                let rise = excess.min(1.0 - y[slot as usize]).max(0.0);
                y[slot as usize] += rise;
                excess -= rise;
            }
        }
        y[0] = 0.0;
        let at = |denominator: u32| {
            let whole =
                |y: &f64| ((y * f64::from(denominator)).round() as u32).min(denominator - 1);
            let by_slot = Vec::from_iter(y.iter().map(whole));
            let gain = |row: &[u32]| {
                row[1..]
                    .iter()
                    .map(|&slot| u64::from(denominator - by_slot[slot as usize]))
                    .sum()
            };
            let most: u64 = rows.iter().map(gain).max().unwrap_or(0);
            let total =
                by_slot.iter().map(|&price| u64::from(price)).sum::<u64>() + self.k as u64 * most;
            Prices {
                bound: self.covered + (total / u64::from(denominator)) as usize,
                heaviest: most,
                denominator,
                by_slot,
            }
        };
        std::cmp::min_by_key(at(1), at(DENOMINATOR), |prices| prices.bound)
    }

    /// The pool's clique to branch on: a large one that is about half taken.
    pub(super) fn most_doubtful(&self) -> Option<usize> {
        let (x, rows) = (&self.covering.point().x, &self.covering.rows);
        let doubt = |row: usize| x[row] * (1.0 + WHOLE - x[row]) * rows.demands[row];
        let row = (0..x.len()).max_by(|&a, &b| doubt(a).total_cmp(&doubt(b)))?;
        Some(self.cliques[row])
    }

    /// Makes the program insist on a clique that it takes in part, drawn from the larger shares.
    /// Returns whether a choice is left after that.
    pub(super) fn insist(&mut self, rng: &mut ChaCha8Rng) -> bool {
        let x = self.covering.point().x.clone();
        let demands = &mut self.covering.rows.demands;
        let is_free = |row: &usize| demands[*row].is_finite();
        let parts = (0..x.len())
            .filter(is_free)
            .filter(|&row| (WHOLE..1.0 - WHOLE).contains(&x[row]));
        let lots = parts.map(|row| (x[row] + 0.3 * rng.random::<f64>(), row));
        let Some((_, drawn)) = lots.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return false;
        };
        demands[drawn] = f64::INFINITY;
        let room = demands.iter().filter(|demand| demand.is_infinite()).count() < self.k;
        self.covering.restart();
        room
    }

    /// The packed cliques, and those that add the most for their shares. They are disjoint.
    pub(super) fn rounded(&self, pool: &Pool) -> Groups {
        let x = &self.covering.point().x;
        let mut is_covered = vec![false; pool.slot_count()];
        let take = |index: usize, is_covered: &mut [bool]| {
            let slots = pool.cliques()[index].iter();
            let new =
                slots.filter(|&&slot| !std::mem::replace(&mut is_covered[slot as usize], true));
            Vec::from_iter(new.map(|&slot| pool.vertex(slot)))
        };
        let packed = self.subproblem.packed.iter();
        let mut groups = Groups::from_iter(packed.map(|&index| take(index, &mut is_covered)));
        let merit = |row: usize, is_covered: &[bool]| {
            let slots = &self.covering.rows.get(row)[1..];
            let new = slots
                .iter()
                .filter(|&&slot| !is_covered[slot as usize])
                .count();
            (new as f64 * (0.1 + x[row])).to_bits()
        };
        let mut queue =
            BinaryHeap::from_iter((0..x.len()).map(|row| (merit(row, &is_covered), row)));
        let wanted = groups.len() + self.k;
        while let Some((filed, row)) = queue.pop().filter(|_| groups.len() < wanted) {
            match merit(row, &is_covered) {
                merit if merit < filed => queue.push((merit, row)),
                _ => groups.push(take(self.cliques[row], &mut is_covered)),
            }
        }
        groups
    }
}
