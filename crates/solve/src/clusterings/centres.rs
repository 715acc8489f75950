//! Rows against given centres: the nearest, the distances, and which centres correspond.
//!
//! # Panics
//! Each function needs at least one centre, with as many columns as the rows have.

use std::iter::zip;

use pathfinding::prelude::{Matrix, kuhn_munkres_min};
use planted_model::Groups;
use planted_model::bits::accelerated;
use planted_model::ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::guess::{LANES, Points, squares};

/// About how many terms are worth a task of their own.
const TERMS_PER_TASK: usize = 200_000;

/// Fills `out`, which has the same number of entries for each row, from the row's squared distances.
fn measure<T: Send>(
    rows: ArrayView2<f64>,
    centres: ArrayView2<f64>,
    out: &mut [T],
    fill: impl Fn(&[f64], &mut [T]) + Sync,
) {
    assert!(centres.nrows() > 0 && rows.ncols() == centres.ncols());
    let (k, each) = (centres.nrows(), (out.len() / rows.nrows().max(1)).max(1));
    let mut blocks = Points::zeros(k, centres.ncols());
    zip(0.., centres.rows())
        .for_each(|(label, centre)| blocks.set(label, centre.iter().copied(), 1.0));
    let height = TERMS_PER_TASK.div_ceil(centres.len().max(1));
    let band = |(band, out): (usize, &mut [T])| {
        let (mut row, mut all) = (
            vec![0.0; rows.ncols()],
            vec![[0.0; LANES]; k.div_ceil(LANES)],
        );
        accelerated(
            #[inline(always)]
            || {
                for (i, out) in zip(band * height.., out.chunks_mut(each)) {
                    rows.row(i).assign_to(&mut row);
                    for (block, all) in all.iter_mut().enumerate() {
                        *all = squares(blocks.block(block).0, &row);
                    }
                    fill(&all.as_flattened()[..k], out);
                }
            },
        );
    };
    out.par_chunks_mut(height * each).enumerate().for_each(band);
}

/// For each row, its nearest centre, which is the first of any that tie, and the squared distance.
pub fn nearest(rows: ArrayView2<f64>, centres: ArrayView2<f64>) -> Vec<(usize, f64)> {
    let mut nearest = vec![(0, f64::INFINITY); rows.nrows()];
    measure(rows, centres, &mut nearest, |squares, out| {
        let nearer = |best: (usize, f64), (label, &square)| match square < best.1 {
            true => (label, square),
            false => best,
        };
        out[0] = squares.iter().enumerate().fold(out[0], nearer);
    });
    nearest
}

/// Each row's distance from each centre.
pub fn distances(rows: ArrayView2<f64>, centres: ArrayView2<f64>) -> Array2<f64> {
    let mut distances = Array2::zeros((rows.nrows(), centres.nrows()));
    let out = distances.as_slice_mut().expect("it is contiguous");
    measure(rows, centres, out, |squares, out| {
        zip(out, squares).for_each(|(distance, square)| *distance = square.sqrt());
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
        nearest(rows.select(Axis(0), members).view(), centres),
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
