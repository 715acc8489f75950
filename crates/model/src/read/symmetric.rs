//! From the entries that a file gives to an exactly symmetric matrix of similarities or distances.

use ndarray::Array2;

use super::dataset::{Context, Dataset};
use super::error::{Choice, Result, malformed, reserved, shown, within};
use crate::{Data, Format, Kind, Names, limits};

/// Entries this close, relative to their size, differ by rounding (in single precision).
const ROUNDING: f64 = 1e-6;

/// A matrix in which every entry is still missing (NaN).
pub(crate) fn unfilled(order: usize) -> Result<Array2<f64>> {
    within(order, limits::MATRIX_ORDER, "items in a matrix")?;
    let mut entries = reserved(order * order, format_args!("a matrix of {order} items"))?;
    entries.resize(order * order, f64::NAN);
    Ok(Array2::from_shape_vec((order, order), entries).expect("the length is the order squared"))
}

/// The matrix of a list of weighted pairs.
pub(crate) fn from_entries(
    places: &[[u32; 2]],
    weights: &[f64],
    names: &Names,
    context: &mut Context,
) -> Result<Array2<f64>> {
    let (mut matrix, mut repeated) = (unfilled(names.count())?, None);
    for (&[i, j], &weight) in places.iter().zip(weights) {
        let (i, j) = (i as usize, j as usize);
        let earlier = std::mem::replace(&mut matrix[[i, j]], weight);
        if earlier == weight {
            repeated.get_or_insert_with(|| entry(names, i, j));
        } else if !earlier.is_nan() {
            let entry = entry(names, i, j);
            return Err(malformed(format!(
                "{entry} is given twice, as {earlier} and as {weight}"
            )));
        }
    }
    if let Some(entry) = repeated {
        context.note(format!("{entry} is repeated; repeats count once"));
    }
    Ok(matrix)
}

fn entry(names: &Names, i: usize, j: usize) -> String {
    let [row, column] = [i, j].map(|item| shown(&*names.get(item)));
    format!("the entry ({row}, {column})")
}

/// Whether two mirror entries differ by no more than rounding, in a matrix with this `largest` entry.
pub(crate) fn agree(a: f64, b: f64, largest: f64) -> bool {
    (a - b).abs() <= ROUNDING * a.abs().max(b.abs()).max(ROUNDING * largest)
}

/// Fills in the missing entries (NaN) from their mirrors, and makes the matrix exactly symmetric.
///
/// If the entries were listed one by one, a pair without any has similarity 0.
pub(crate) fn finish(
    mut matrix: Array2<f64>,
    names: Names,
    is_listed: bool,
    mut context: Context,
) -> Result<Dataset> {
    let is_distances = context.reading.kind == Kind::Distances;
    let order = within(matrix.nrows(), limits::MATRIX_ORDER, "items in a matrix")?;
    let largest = matrix.fold(0.0, |largest, entry| entry.abs().max(largest));
    let below = || (0..order).flat_map(|i| (0..i).map(move |j| (i, j)));
    let missing = |i, j| malformed(format!("{} is missing", entry(&names, i, j)));
    // numpy's `triu` and `tril` leave zeros in the other half.
    let is_padding = |entry: f64, mirror: f64| entry == 0.0 || (entry.is_nan() && mirror.is_nan());
    let is_padded = order > 2
        && below().all(|(i, j)| is_padding(matrix[[i, j]], matrix[[j, i]]))
            != below().all(|(i, j)| is_padding(matrix[[j, i]], matrix[[i, j]]));
    if is_padded {
        context.note("one half of the matrix is all zeros, so the other half is mirrored");
    }
    let mut clamped = None;
    for (i, j) in below() {
        let (low, high) = (matrix[[i, j]], matrix[[j, i]]);
        let mut value = match (low.is_nan(), high.is_nan()) {
            (true, true) if is_listed && !is_distances => 0.0,
            (true, true) => return Err(missing(i, j)),
            (true, false) => high,
            (false, true) => low,
            _ if is_padded => low + high,
            _ if agree(low, high, largest) => low.midpoint(high),
            _ => {
                let (one, other) = (entry(&names, j, i), entry(&names, i, j));
                let error = malformed(format!(
                    "the matrix is not symmetric: {one} is {high}, but {other} is {low}"
                ));
                return Err(match order {
                    ..=3 if !is_listed => {
                        error.or(Choice::Format(Format::Edges), "if the rows are edges")
                    }
                    _ => error,
                });
            }
        };
        if is_distances && value < 0.0 {
            if -value > ROUNDING * largest {
                let entry = entry(&names, i, j);
                return Err(malformed(format!(
                    "{entry} is {value}, but a distance is not negative"
                )));
            }
            clamped.get_or_insert_with(|| format!("{} is {value:e}", entry(&names, i, j)));
            value = 0.0;
        }
        (matrix[[i, j]], matrix[[j, i]]) = (value, value);
    }
    if let Some(example) = clamped {
        context.note(format!("{example}; such rounding errors count as 0"));
    }

    let gaps: Vec<_> = (0..order).filter(|&i| matrix[[i, i]].is_nan()).collect();
    if is_distances {
        if let Some(i) = (0..order).find(|&i| matrix[[i, i]].abs() > ROUNDING * largest) {
            let (entry, own) = (entry(&names, i, i), matrix[[i, i]]);
            let message = format!("{entry} is {own}, but an item is at distance 0 from itself");
            return Err(malformed(message).or(Choice::Kind(Kind::Similarity), "for similarities"));
        }
        matrix.diag_mut().fill(0.0);
        return Ok(context.finish(Data::Distances(matrix), names, None));
    }
    if let Some(&first) = gaps.first() {
        if !is_listed && gaps.len() < order {
            return Err(missing(first, first));
        }
        let entry = entry(&names, first, first);
        context.note(format!(
            "{entry} is not given; such entries of the diagonal count as 0"
        ));
        gaps.iter().for_each(|&i| matrix[[i, i]] = 0.0);
    }
    Ok(context.finish(Data::Similarity(matrix), names, None))
}
