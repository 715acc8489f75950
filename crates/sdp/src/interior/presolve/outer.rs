//! Writes a constraint matrix as a short sum of outer products, A = Σ l rᵀ.
//!
//! Then XAZ⁻¹ = Σ (Xl)(Z⁻¹r)ᵀ, which is how the Schur matrix is built. There are three forms, and
//! the shortest is taken: one product for each nonzero row; two for each index of a set that covers
//! all the entries, as the tip does for an arrow; and one for each unit of a low rank.

use crate::standard::Entry;

pub(crate) type SparseVector = Vec<(usize, f64)>;

pub(crate) fn sparse_dot(sparse: &SparseVector, dense: &[f64]) -> f64 {
    sparse.iter().map(|&(i, value)| value * dense[i]).sum()
}

pub(crate) struct OuterProducts {
    pub pairs: Vec<(SparseVector, SparseVector)>,
}

impl OuterProducts {
    pub(crate) fn new(entries: &[Entry]) -> Self {
        let mut support: Vec<usize> = entries
            .iter()
            .flat_map(|entry| [entry.row, entry.column])
            .collect();
        support.sort_unstable();
        support.dedup();
        let local = |index: usize| support.partition_point(|&other| other < index);
        let mut rows = vec![SparseVector::new(); support.len()];
        for entry in entries {
            let (i, j) = (local(entry.row), local(entry.column));
            rows[i].push((j, entry.value));
            if i != j {
                rows[j].push((i, entry.value));
            }
        }
        let covered = by_cover(&rows);
        let shortest = covered.as_ref().map_or(rows.len(), Vec::len);
        let mut pairs = by_rank(&rows, shortest / 2).or(covered).unwrap_or_else(|| {
            rows.into_iter()
                .enumerate()
                .map(|(i, row)| (vec![(i, 1.0)], row))
                .collect()
        });
        for (index, _) in pairs
            .iter_mut()
            .flat_map(|(left, right)| left.iter_mut().chain(right))
        {
            *index = support[*index];
        }
        Self { pairs }
    }

    /// How many numbers the vectors hold.
    pub(crate) fn size(&self) -> usize {
        self.pairs
            .iter()
            .map(|(left, right)| left.len() + right.len())
            .sum()
    }
}

/// A = Σ (eᵢaᵢᵀ + aᵢeᵢᵀ) over a greedy cover, if that has under half of the indices.
fn by_cover(rows: &[SparseVector]) -> Option<Vec<(SparseVector, SparseVector)>> {
    let mut fullest_first: Vec<usize> = (0..rows.len()).collect();
    fullest_first.sort_by_key(|&i| std::cmp::Reverse(rows[i].len()));
    let mut in_cover = vec![false; rows.len()];
    let mut pairs = Vec::new();
    for i in fullest_first {
        let open = rows[i].iter().filter(|(j, _)| !in_cover[*j]);
        let arm: SparseVector = open
            .map(|&(j, value)| (j, if i == j { value / 2.0 } else { value }))
            .collect();
        if arm.is_empty() {
            continue;
        }
        if pairs.len() + 2 >= rows.len() {
            return None;
        }
        in_cover[i] = true;
        pairs.extend([(vec![(i, 1.0)], arm.clone()), (arm, vec![(i, 1.0)])]);
    }
    Some(pairs)
}

/// A = Σ aaᵀ/p by symmetric elimination, if A is dense on its support and `most` pivots exhaust it.
fn by_rank(rows: &[SparseVector], most: usize) -> Option<Vec<(SparseVector, SparseVector)>> {
    const HIGHEST_RANK: usize = 8;
    let n = rows.len();
    if 2 * rows.iter().map(Vec::len).sum::<usize>() <= n * n {
        return None;
    }
    let mut rest = vec![0.0; n * n];
    for (i, row) in rows.iter().enumerate() {
        row.iter().for_each(|&(j, value)| rest[i * n + j] = value);
    }
    let largest = |values: &[f64]| {
        values
            .iter()
            .fold(0.0, |largest, value| value.abs().max(largest))
    };
    let mut size = largest(&rest);
    let rounding = 64.0 * f64::EPSILON * size;
    let mut pairs = Vec::new();
    while size > rounding {
        let p = (0..n).max_by(|&i, &j| rest[i * n + i].abs().total_cmp(&rest[j * n + j].abs()))?;
        let pivot = rest[p * n + p];
        // A small pivot would give vectors that cancel each other.
        if pairs.len() == most.min(HIGHEST_RANK) || pivot.abs() < 0.1 * size {
            return None;
        }
        let right: SparseVector = rest[p * n..][..n]
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, value)| *value != 0.0)
            .collect();
        let left: SparseVector = right.iter().map(|&(i, value)| (i, value / pivot)).collect();
        for &(i, l) in &left {
            right.iter().for_each(|&(j, r)| rest[i * n + j] -= l * r);
        }
        pairs.push((left, right));
        size = largest(&rest);
    }
    Some(pairs)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of products found for a 12 × 12 matrix, after checking that they add up to it.
    fn products(matrix: impl Fn(usize, usize) -> f64) -> usize {
        let upper = (0..12).flat_map(|row| (row..12).map(move |column| (row, column)));
        let entries = upper.map(|(row, column)| Entry {
            block: 0,
            row,
            column,
            value: matrix(row, column),
        });
        let found = OuterProducts::new(
            &entries
                .filter(|entry| entry.value != 0.0)
                .collect::<Vec<_>>(),
        );
        let mut sum = ndarray::Array2::<f64>::zeros((12, 12));
        for (left, right) in &found.pairs {
            for &(i, l) in left {
                right.iter().for_each(|&(j, r)| sum[[i, j]] += l * r);
            }
        }
        assert!(
            sum.indexed_iter()
                .all(|((i, j), value)| (value - matrix(i.min(j), i.max(j))).abs() < 1e-12)
        );
        found.pairs.len()
    }

    #[test]
    fn each_structure_gets_its_short_form() {
        let wave = |i: usize| (i as f64 + 1.0).sin();
        assert_eq!(products(|i, j| f64::from(i == j)), 12);
        assert_eq!(products(|i, j| f64::from((i, j) == (3, 7))), 2);
        assert_eq!(products(|i, j| if i == 2 { wave(j) } else { 0.0 }), 2);
        assert_eq!(products(|i, j| -wave(i) * wave(j)), 1);
        assert_eq!(products(|i, j| 1.0 + wave(i) * wave(j)), 2);
        assert_eq!(products(|i, j| wave(i * i * j + j * j)), 12);
    }
}
