//! The bound by stars. Let xᵢⱼ be 1 where two items share a group.
//!
//! For centres S and points T, Σ x(S, T) − Σ x(S, S) − Σ x(T, T) ≤ |S|, since a group with s centres and
//! t points adds st − s(s − 1)/2 − t(t − 1)/2 = s − (t − s)(t − s − 1)/2. And X is semidefinite with a unit
//! diagonal, so ⟨BBᵀ, X⟩ ≥ 0. Adding multiples of these to the score leaves a constant and a new weight
//! for each pair, of which only the positive ones can count.

use ndarray::ArrayView2;
use planted_model::{Interval, float_mode};
use rayon::prelude::*;

use super::{CommunityNode, chance};
use crate::budget::{Budget, Meter};
use crate::matrix::IntervalMatrix;
use crate::rejection::{Rejection, require};
use crate::steps::Stars;

/// The rows of a large sum are dealt to so many tasks.
const TASKS: usize = 8;

/// For each item the stars that have it, as a batch and a place in its rows.
struct Memberships {
    starts: Vec<usize>,
    stars: Vec<[u32; 2]>,
}

impl Memberships {
    /// Also gives Σ y|S|.
    fn new(stars: &Stars, order: usize) -> Result<(Self, usize), Rejection> {
        let (mut starts, mut total) = (vec![0; order + 2], 0);
        for batch in &stars.batches {
            require(
                batch.rows.len().is_multiple_of(batch.width()),
                "a star is cut short",
            )?;
            for row in batch.rows.chunks(batch.width()) {
                total += row[0] as usize * usize::from(batch.centres);
                for (earlier, item) in row[1..].iter().enumerate() {
                    let is_new = (*item as usize) < order && !row[1..=earlier].contains(item);
                    require(is_new, "a star's items are not different ones")?;
                    starts[*item as usize + 2] += 1;
                }
            }
        }
        (0..order).for_each(|item| starts[item + 2] += starts[item + 1]);
        let mut all = vec![[0; 2]; starts[order + 1]];
        for (index, batch) in (0..).zip(&stars.batches) {
            for (place, row) in (0..)
                .step_by(batch.width())
                .zip(batch.rows.chunks(batch.width()))
            {
                for &item in &row[1..] {
                    all[starts[item as usize + 1]] = [index, place];
                    starts[item as usize + 1] += 1;
                }
            }
        }
        Ok((Self { starts, stars: all }, total))
    }
}

/// What is added to the weights of one item's pairs.
struct Row {
    /// By the stars in their unit, and by the edges and B; `None` for a pair that has nothing.
    terms: Vec<Option<(i64, Interval)>>,
    touched: Vec<u32>,
}

impl Row {
    fn term(&mut self, other: u32) -> &mut (i64, Interval) {
        self.terms[other as usize].get_or_insert_with(|| {
            self.touched.push(other);
            (0, Interval::ZERO)
        })
    }
}

impl CommunityNode {
    /// The bound that `stars` prove on the score.
    pub fn prove(&self, stars: &Stars) -> Result<f64, Rejection> {
        self.prove_within(stars, &Meter::new(Budget::default(), self.order()))
    }

    pub(super) fn prove_within(&self, stars: &Stars, meter: &Meter) -> Result<f64, Rejection> {
        if self.is_empty() {
            return Ok(f64::NEG_INFINITY);
        }
        let (n, unit) = (self.order(), Interval::of(stars.unit));
        let sum = |term: fn(usize, usize) -> usize| {
            stars
                .batches
                .iter()
                .map(|it| term(it.rows.len(), it.width()))
                .sum::<usize>()
        };
        let (numbers, work) = (sum(|count, _| count), sum(|count, width| count * width));
        // With so few, no sum of multipliers overflows.
        require(
            unit.low() >= 0.0 && numbers < 1 << 30,
            "the stars' unit is negative, or they are too many",
        )?;
        meter.allow(work as f64)?;
        meter.allow_bytes(8 * numbers)?;
        let (memberships, total) = Memberships::new(stars, n)?;
        let (gram, fixed) = self.semidefinite_term(stars, meter)?;

        let gain_of_row = |i: usize, row: &mut Row| {
            for &[batch, place] in
                &memberships.stars[memberships.starts[i]..memberships.starts[i + 1]]
            {
                let batch = &stars.batches[batch as usize];
                let star = &batch.rows[place as usize..][..batch.width()];
                let sides = <[_; 2]>::from(star[1..].split_at(batch.centres.into()));
                let own = usize::from(!sides[0].contains(&(i as u32)));
                for (side, others) in sides.into_iter().enumerate() {
                    let change = i64::from(star[0]) * if side == own { 1 } else { -1 };
                    others
                        .iter()
                        .filter(|&&j| (j as usize) < i)
                        .for_each(|&j| row.term(j).0 += change);
                }
            }
            let first = self.edges.partition_point(|edge| (edge.0[0] as usize) < i);
            for &([_, j], weight) in self.edges[first..]
                .iter()
                .take_while(|edge| edge.0[0] as usize == i)
            {
                row.term(j).1 += weight;
            }
            if let Ok(hub) = stars.hubs.binary_search(&(i as u32)) {
                for (&j, &entry) in stars.hubs[..hub].iter().zip(gram.lower.row(hub)) {
                    row.term(j).1 += Interval::of(entry) + Interval::of(entry);
                }
            }
            let gain = |j: u32| {
                let (change, weight) = row.terms[j as usize].take()?;
                let size = unit * Interval::count(change.unsigned_abs() as usize);
                let weight = weight - chance(self.masses[i], self.masses[j as usize])
                    + if change < 0 { -size } else { size };
                self.apart
                    .binary_search(&[i as u32, j])
                    .is_err()
                    .then(|| weight.positive_part())
            };
            row.touched.drain(..).filter_map(gain).sum::<Interval>()
        };
        let tasks = if work > 100_000 + n { TASKS } else { 1 };
        let task = |first: usize| {
            let mut row = Row {
                terms: vec![None; n],
                touched: Vec::new(),
            };
            float_mode::ieee(|| {
                (first..n)
                    .step_by(tasks)
                    .map(|i| gain_of_row(i, &mut row))
                    .sum::<Interval>()
            })
        };
        let gains: Vec<_> = (0..tasks).into_par_iter().map(task).collect();
        let score = self.constant + fixed + unit * Interval::count(total) + gains.into_iter().sum();
        Ok(self.grid.round_down(score.high()))
    }

    /// BBᵀ in doubles, and its trace plus all its errors.
    fn semidefinite_term(
        &self,
        stars: &Stars,
        meter: &Meter,
    ) -> Result<(IntervalMatrix, Interval), Rejection> {
        let (hubs, factor) = (&stars.hubs, &stars.factor.0);
        let are_items = hubs.is_sorted_by(|a, b| a < b)
            && hubs
                .last()
                .is_none_or(|&last| (last as usize) < self.order());
        let rank = factor.len() / hubs.len().max(1);
        require(
            are_items && rank <= hubs.len(),
            "the hubs are not ascending items, or B is too wide",
        )?;
        let b = ArrayView2::from_shape((hubs.len(), rank), factor)
            .ok()
            .filter(|b| b.len() == factor.len());
        let b = b
            .filter(|b| b.iter().all(|x| x.abs() < 1e150))
            .ok_or(Rejection::Invalid("B has no row of numbers for each hub"))?;
        if !hubs.is_empty() {
            meter.allow_matrix(hubs.len(), 1)?;
            meter.allow_bytes(8 * hubs.len() * hubs.len())?;
        }
        let gram = IntervalMatrix::new(b, |_, row| row.fill(Interval::ZERO));
        let trace = gram
            .lower
            .diag()
            .into_iter()
            .map(|&entry| Interval::of(entry));
        let fixed = trace.chain(gram.row_errors.iter().copied()).sum();
        Ok((gram, fixed))
    }
}
