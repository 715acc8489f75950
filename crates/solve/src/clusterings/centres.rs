//! Rows against given centres: the nearest, the distances, and which centres correspond.
//!
//! # Panics
//! Each function needs at least one centre, with as many columns as the rows have.

use std::array::from_fn;
use std::iter::zip;

use pathfinding::prelude::{Matrix, kuhn_munkres_min};
use planted_model::Groups;
use planted_model::bits::accelerated;
use planted_model::ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

/// About how many terms are worth a task of their own.
const TERMS_PER_TASK: usize = 400_000;
/// So many rows meet so many centres at once, which keeps their sums in registers.
const ROWS: usize = 16;
const CENTRES: usize = 4;

type Lanes = [f64; ROWS];

/// Fills `out`, which has the same number of entries for each row. `fill` gets a few rows' squared distances from each centre.
fn measure<T: Send>(
    rows: ArrayView2<f64>,
    centres: ArrayView2<f64>,
    out: &mut [T],
    fill: impl Fn(&[Lanes], &mut [T]) + Sync,
) {
    assert!(centres.nrows() > 0 && rows.ncols() == centres.ncols());
    let ((k, width), each) = (centres.dim(), (out.len() / rows.nrows().max(1)).max(1));
    let tile = |first: usize| {
        Vec::from_iter((0..width).map(|c| from_fn(|next| centres[[(first + next).min(k - 1), c]])))
    };
    let tiles: Vec<Vec<[f64; CENTRES]>> = (0..k).step_by(CENTRES).map(tile).collect();
    let height = TERMS_PER_TASK
        .div_ceil(centres.len().max(1))
        .next_multiple_of(ROWS);
    let band = |(band, out): (usize, &mut [T])| {
        let (mut columns, mut all) = (
            vec![[0.0; ROWS]; width],
            vec![[[0.0; ROWS]; CENTRES]; tiles.len()],
        );
        let rows = rows.slice(s![band * height.., ..]);
        let mut rows = rows.rows().into_iter();
        accelerated(
            #[inline(always)]
            || {
                for out in out.chunks_mut(ROWS * each) {
                    for (lane, row) in zip(0..ROWS, &mut rows) {
                        (0..width).for_each(|c| columns[c][lane] = row[c]);
                    }
                    for (all, tile) in zip(&mut all, &tiles) {
                        *all = squares(&columns, tile);
                    }
                    fill(&all.as_flattened()[..k], out);
                }
            },
        );
    };
    out.par_chunks_mut(height * each).enumerate().for_each(band);
}

/// Differences come first, since inner products would cancel beside a wild row.
#[inline(always)]
fn squares(columns: &[Lanes], centres: &[[f64; CENTRES]]) -> [Lanes; CENTRES] {
    let [mut a, mut b, mut c, mut d] = [[0.0; ROWS]; CENTRES];
    for (column, centres) in zip(columns, centres) {
        for lane in 0..ROWS {
            let add =
                |sum: f64, centre: f64| (column[lane] - centre).mul_add(column[lane] - centre, sum);
            (a[lane], b[lane]) = (add(a[lane], centres[0]), add(b[lane], centres[1]));
            (c[lane], d[lane]) = (add(c[lane], centres[2]), add(d[lane], centres[3]));
        }
    }
    [a, b, c, d]
}

/// For each row, what `keep` makes of its nearest centre, which is the first of any that tie, and of the squared distance.
pub fn nearest<T: Clone + Default + Send>(
    rows: ArrayView2<f64>,
    centres: ArrayView2<f64>,
    keep: impl Fn(usize, f64) -> T + Sync,
) -> Vec<T> {
    let mut nearest = vec![T::default(); rows.nrows()];
    measure(
        rows,
        centres,
        &mut nearest,
        #[inline(always)]
        |all, out| {
            let (mut least, mut labels) = (all[0], [0; ROWS]);
            for (label, squares) in all.iter().enumerate() {
                labels = from_fn(|lane| {
                    if squares[lane] < least[lane] {
                        label
                    } else {
                        labels[lane]
                    }
                });
                least = from_fn(|lane| {
                    if squares[lane] < least[lane] {
                        squares[lane]
                    } else {
                        least[lane]
                    }
                });
            }
            zip(out, zip(labels, least))
                .for_each(|(out, (label, square))| *out = keep(label, square));
        },
    );
    nearest
}

/// Each row's distance from each centre.
pub fn distances(rows: ArrayView2<f64>, centres: ArrayView2<f64>) -> Array2<f64> {
    let mut distances = Array2::zeros((rows.nrows(), centres.nrows()));
    let out = distances.as_slice_mut().expect("it is contiguous");
    measure(rows, centres, out, |all, out| {
        for (lane, row) in out.chunks_mut(all.len()).enumerate() {
            zip(row, all).for_each(|(distance, squares)| *distance = squares[lane].sqrt());
        }
    });
    distances
}

/// For each of the `old` centres, the one of as many `new` ones that takes its place, so that the
/// squared distances of the pairs have the least sum.
pub fn successors(old: ArrayView2<f64>, new: ArrayView2<f64>) -> Vec<usize> {
    let distances = distances(old, new);
    let longest = distances.fold(f64::MIN_POSITIVE, |most, &x| x.max(most));
    // Whole numbers with thirty digits tell near pairs apart beside a wild centre.
    let cost = |(i, j)| ((distances[[i, j]] / longest).powi(2) * 1e30) as i128;
    kuhn_munkres_min(&Matrix::from_fn(old.nrows(), new.nrows(), cost)).1
}

/// The `members` of `rows` by their nearest centres. One that attracts none takes a far member.
pub(crate) fn groups_around(
    rows: ArrayView2<f64>,
    members: &[usize],
    centres: ArrayView2<f64>,
) -> Groups {
    let mut nearest = Vec::from_iter(zip(
        nearest(
            rows.select(Axis(0), members).view(),
            centres,
            |label, square| (label, square),
        ),
        members,
    ));
    nearest.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
    let mut groups = vec![Vec::new(); centres.nrows()];
    nearest
        .into_iter()
        .for_each(|((label, _), &member)| groups[label].push(member));
    while let Some(empty) = groups.iter().position(Vec::is_empty) {
        let largest = groups.iter_mut().max_by_key(|group| group.len());
        let furthest = largest.filter(|group| group.len() > 1).and_then(Vec::pop);
        groups[empty].push(furthest.expect("there is a member for each centre"));
    }
    groups
}
