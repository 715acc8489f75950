//! The nearest block of η that has given row and column sums and the right signs.
//!
//! In units of hᵢⱼ = ηᵢⱼ/(wᵢwⱼ), the nearest point to a block `base` is baseᵢⱼ + aᵢ + bⱼ, moved
//! into each entry's range. The shifts a and b are the vectors y and z of (5.3.4) and (5.4.12),
//! found here by fitting rows and columns in turn.

use ndarray::{Array2, ArrayView1};

use super::complementary::Complementary;
use planted_check::{Form, Support};

const MAX_SWEEPS: usize = 200;
/// From this many entries on, a sweep takes far longer than asking whether to stop.
const LARGE_BLOCK: usize = 10_000;

/// An entry before its shifts, and the range that it must end in.
#[derive(Clone, Copy)]
struct Entry {
    base: f64,
    low: f64,
    high: f64,
}

/// The least and greatest value of an entry of η between two blocks.
#[inline]
pub(super) fn range(forbidden: bool, support: Support) -> (f64, f64) {
    let low = if forbidden { f64::NEG_INFINITY } else { 0.0 };
    (
        low,
        if forbidden || support == Support::All {
            f64::INFINITY
        } else {
            0.0
        },
    )
}

/// Updates `shifts`, which has an entry for each item and block, until every block's sums hold to
/// the relative `tolerance`, or `stop` says so.
pub(super) fn fit(
    form: &Form,
    fixed: &Complementary,
    base: impl Fn(usize, usize) -> f64,
    tolerance: f64,
    shifts: &mut Array2<f64>,
    stop: impl Fn() -> bool,
) {
    let w = form.masses();
    for (q, rows) in fixed.blocks.iter().enumerate() {
        if stop() {
            return;
        }
        for (s, columns) in fixed.blocks[..q].iter().enumerate() {
            let block = Array2::from_shape_fn((rows.len(), columns.len()), |(r, c)| {
                let (low, high) = range(form.forbidden().get(rows[r], columns[c]), fixed.support);
                Entry {
                    base: base(rows[r], columns[c]),
                    low,
                    high,
                }
            });
            let side = |items: &[usize], other: usize| Side {
                masses: items.iter().map(|&i| w[i]).collect(),
                shifts: items.iter().map(|&i| shifts[[i, other]]).collect(),
                // Nothing is asked of the sums over the items left out.
                sums: items
                    .iter()
                    .filter(|_| other < fixed.groups)
                    .map(|&i| fixed.row_sums[[i, other]] / w[i])
                    .collect(),
            };
            let (mut down, mut across) = (side(rows, s), side(columns, q));
            let scale = down.sums.iter().fold(0.0, |most, sum| sum.abs().max(most));
            for _ in 0..MAX_SWEEPS {
                let miss = down.fit(block.rows(), &across) + across.fit(block.columns(), &down);
                if miss <= tolerance * scale || (block.len() > LARGE_BLOCK && stop()) {
                    break;
                }
            }
            rows.iter()
                .zip(down.shifts)
                .for_each(|(&i, shift)| shifts[[i, s]] = shift);
            columns
                .iter()
                .zip(across.shifts)
                .for_each(|(&j, shift)| shifts[[j, q]] = shift);
        }
    }
}

/// The rows, or the columns, of one block.
struct Side {
    masses: Vec<f64>,
    shifts: Vec<f64>,
    sums: Vec<f64>,
}

impl Side {
    /// Takes a Newton step on each line's shift, and returns the largest miss before it.
    fn fit<'a>(
        &mut self,
        lines: impl IntoIterator<Item = ArrayView1<'a, Entry>>,
        other: &Self,
    ) -> f64 {
        let mut worst = 0.0_f64;
        for ((line, shift), &wanted) in lines.into_iter().zip(&mut self.shifts).zip(&self.sums) {
            let (mut sum, mut slope, mut nearest) = (0.0, 0.0, f64::NEG_INFINITY);
            for ((entry, cross), &mass) in line.iter().zip(&other.shifts).zip(&other.masses) {
                let value = entry.base + cross + *shift;
                let moves = (value > entry.low) & (value < entry.high);
                sum += if moves { mass * value } else { 0.0 };
                slope += if moves { mass } else { 0.0 };
                nearest = if entry.high > 0.0 && value > nearest {
                    value
                } else {
                    nearest
                };
            }
            if slope > 0.0 {
                *shift += (wanted - sum) / slope;
            } else if wanted > 0.0 && nearest.is_finite() {
                *shift += wanted / other.masses.iter().sum::<f64>() - nearest;
            }
            worst = worst.max((wanted - sum).abs());
        }
        worst
    }
}
