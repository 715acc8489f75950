//! A table with blocks of high entries.

use ndarray::Array2;
use planted_model::{labels, limits};

use crate::parameters::{BadParameter, at_most, length, require};
use crate::planted::Planted;
use crate::random::Random;

/// A table of this `shape` that is 1 in `k` disjoint blocks of this `size` and 0 elsewhere, plus Gaussian
/// `noise` of that deviation. The planted groups are the rows and then the columns of each block in turn.
pub fn biclusters(
    shape: [usize; 2],
    k: usize,
    size: [usize; 2],
    noise: f64,
    seed: u64,
) -> Result<Planted<Array2<f64>>, BadParameter> {
    let fits = |side: usize| (1..=shape[side]).contains(&size[side].saturating_mul(k));
    require(
        fits(0) && fits(1),
        "the blocks must fit in the table, and not be empty",
    )?;
    length(noise, "the noise")?;
    at_most(shape[0], limits::POINTS, "rows")?;
    at_most(shape[1], limits::COLUMNS, "columns")?;
    at_most(shape[0] * shape[1], limits::COORDINATES, "entries")?;
    let mut random = Random::new(seed);
    let groups = [0, 1].map(|side| random.deal(&vec![size[side]; k], shape[side]).groups);
    let [rows, columns] = [0, 1].map(|side| labels(&groups[side], shape[side]));
    let entry = |(i, j): (usize, usize)| {
        f64::from(rows[i].is_some() && rows[i] == columns[j]) + noise * random.normal()
    };
    let blocks = (0..k).flat_map(|block| groups.each_ref().map(|side| side[block].clone()));
    Ok(Planted::new(
        Array2::from_shape_fn(shape, entry),
        blocks.collect(),
    ))
}
