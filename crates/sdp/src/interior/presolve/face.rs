//! Removes a constraint aᵀXa = 0, as graph partitioning has.
//!
//! It says Xa = 0, so no feasible X is definite: the central path does not exist, the multiplier
//! grows without bound, and rounding errors stop the method early. But Xa = 0 also gives one row of
//! X in terms of the others, and the program in those is well posed.

use ndarray::Array2;
use planted_linalg::parallel;

use super::outer::{OuterProducts, SparseVector, sparse_dot};
use crate::BlockValue;
use crate::interior::point::Point;
use crate::standard::{Entry, StandardForm, merge};

/// In `block`, row `pivot` of X is the combination `u` of the other rows.
pub(crate) struct Face {
    constraint: usize,
    block: usize,
    pivot: usize,
    u: SparseVector,
}

impl Face {
    /// At most one face for each block, and none whose removal would fill many constraints.
    pub(crate) fn find(form: &StandardForm) -> Vec<Self> {
        const MOST_FILLED: usize = 3;
        let mut faces: Vec<Self> = Vec::new();
        for (constraint, entries) in form.a.iter().enumerate() {
            let [first, _, .., last] = entries[..] else {
                continue;
            };
            let block = first.block;
            if form.b[constraint] != 0.0
                || last.block != block
                || faces.iter().any(|face| face.block == block)
            {
                continue;
            }
            let [(_, a)] = &OuterProducts::new(entries).pairs[..] else {
                continue;
            };
            let mut uses = vec![0; form.cones[block].order()];
            for entry in form
                .a
                .iter()
                .flatten()
                .filter(|entry| entry.block == block && entry.row == entry.column)
            {
                uses[entry.row] += 1;
            }
            let largest = a
                .iter()
                .fold(0.0, |largest, (_, value)| value.abs().max(largest));
            let stable = a
                .iter()
                .filter(|(i, value)| value.abs() >= largest / 2.0 && uses[*i] <= MOST_FILLED + 1);
            if let Some(&(pivot, scale)) = stable.min_by_key(|(i, _)| uses[*i]) {
                let u = a
                    .iter()
                    .filter(|(i, _)| *i != pivot)
                    .map(|&(i, value)| (i, -value / scale))
                    .collect();
                faces.push(Self {
                    constraint,
                    block,
                    pivot,
                    u,
                });
            }
        }
        faces
    }

    /// The same program on the faces. Their constraints become empty, and their pivots unused.
    pub(crate) fn restrict(faces: &[Self], form: &StandardForm) -> StandardForm {
        let mut restricted = form.clone();
        for face in faces {
            restricted.a[face.constraint].clear();
            restricted
                .a
                .iter_mut()
                .chain([&mut restricted.c])
                .for_each(|entries| face.substitute(entries));
        }
        restricted
    }

    fn substitute(&self, entries: &mut Vec<Entry>) {
        let on_pivot = |entry: &mut Entry| {
            entry.block == self.block && (entry.row == self.pivot || entry.column == self.pivot)
        };
        let removed: Vec<Entry> = entries.extract_if(.., on_pivot).collect();
        let mut push = |i: usize, j: usize, value| {
            entries.push(Entry {
                block: self.block,
                row: i.min(j),
                column: i.max(j),
                value,
            })
        };
        for entry in &removed {
            let other = entry.row + entry.column - self.pivot;
            for (k, &(i, u)) in self.u.iter().enumerate() {
                if other == self.pivot {
                    self.u[k..]
                        .iter()
                        .for_each(|&(j, v)| push(i, j, entry.value * u * v));
                } else {
                    push(
                        i,
                        other,
                        entry.value * u * if i == other { 2.0 } else { 1.0 },
                    );
                }
            }
        }
        if !removed.is_empty() {
            merge(entries);
        }
    }

    /// Turns a point of the restricted program into one of `form`. Z is raised by a multiple of the
    /// identity that adds about `error` to its DIMACS errors, without which the multiplier would be enormous.
    pub(crate) fn lift(&self, form: &StandardForm, point: &mut Point, error: f64) {
        let margin = self.margin(form, point, error);
        let (BlockValue::Matrix(x), BlockValue::Matrix(z)) =
            (&mut point.x[self.block], &mut point.z[self.block])
        else {
            unreachable!("a face lies in a semidefinite block");
        };
        let n = x.nrows();
        let mut row: Vec<f64> = crate::interior::dense::numbers(x)
            .chunks(n)
            .map(|row| sparse_dot(&self.u, row))
            .collect();
        row[self.pivot] = sparse_dot(&self.u, &row);
        for (i, value) in row.into_iter().enumerate() {
            (x[[i, self.pivot]], x[[self.pivot, i]]) = (value, value);
        }

        let add = |matrix: &mut Array2<f64>, entries: &[Entry], weight: f64| {
            for entry in entries.iter().filter(|entry| entry.block == self.block) {
                matrix[[entry.row, entry.column]] += weight * entry.value;
                matrix[[entry.column, entry.row]] = matrix[[entry.row, entry.column]];
            }
        };
        let mut rest = Array2::from_diag_elem(n, margin);
        add(&mut rest, &form.c, -1.0);
        form.a
            .iter()
            .zip(&point.y)
            .for_each(|(entries, &y)| add(&mut rest, entries, y));
        // The smallest power of ten that makes Z definite; its sign is that of the constraint's diagonal.
        let own = &form.a[self.constraint];
        let unit = form.error_scales().1 / crate::standard::frobenius(own) * own[0].value.signum();
        for power in 1..=10 {
            point.y[self.constraint] = unit * 10f64.powi(power);
            z.assign(&rest);
            add(z, own, point.y[self.constraint]);
            if parallel::cholesky(z.clone().view_mut()).is_ok() {
                break;
            }
        }
    }

    fn margin(&self, form: &StandardForm, point: &Point, error: f64) -> f64 {
        let order = form.cones[self.block].order();
        let trace: f64 = (0..order).map(|i| point.x[self.block].get(i, i)).sum();
        let gap_scale = 1.0 + 2.0 * planted_linalg::vector::dot(&form.b, &point.y).abs();
        error * (form.error_scales().1 / (order as f64).sqrt()).min(gap_scale / trace)
    }
}
