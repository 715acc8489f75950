//! A sparse vector behind random equations, and a matrix of low rank that is corrupted or partly hidden.

use ndarray::{Array1, Array2};
use planted_model::limits;

use crate::parameters::{BadParameter, at_most, probability, require};
use crate::random::Random;

/// Gross errors are uniform up to so many standard deviations of an entry.
const GROSS: f64 = 10.0;

fn gaussian(shape: [usize; 2], random: &mut Random) -> Result<Array2<f64>, BadParameter> {
    require(!shape.contains(&0), "a matrix cannot be empty")?;
    at_most(
        shape[0].saturating_mul(shape[1]),
        limits::COORDINATES,
        "entries",
    )?;
    Ok(Array2::from_shape_simple_fn(shape, || random.normal()))
}

/// A Gaussian matrix A of this `shape`, and apart from it a vector x with so many Gaussian entries that are not 0.
pub fn sparse_vector(
    shape: [usize; 2],
    nonzeros: usize,
    seed: u64,
) -> Result<(Array2<f64>, Array1<f64>), BadParameter> {
    require(
        nonzeros <= shape[1],
        "there are more nonzero entries than unknowns",
    )?;
    let mut random = Random::new(seed);
    let (a, mut x) = (gaussian(shape, &mut random)?, Array1::zeros(shape[1]));
    for place in random.permutation(shape[1]).into_iter().take(nonzeros) {
        x[place] = random.normal();
    }
    Ok((a, x))
}

/// What is seen of a product of Gaussian factors, and apart from it that product. Each entry is `observed` with that
/// probability, and is else NaN. One that is observed is `corrupted` by a gross error with that probability.
pub fn low_rank(
    shape: [usize; 2],
    rank: usize,
    observed: f64,
    corrupted: f64,
    seed: u64,
) -> Result<[Array2<f64>; 2], BadParameter> {
    require(
        rank <= shape[0].min(shape[1]),
        "the rank is above the shorter side",
    )?;
    probability(observed, "the share that is observed")?;
    probability(corrupted, "the share that is corrupted")?;
    at_most(
        shape[0].saturating_mul(shape[1]),
        limits::COORDINATES,
        "entries",
    )?;
    let mut random = Random::new(seed);
    let (left, right) = (
        gaussian([shape[0], rank], &mut random)?,
        gaussian([shape[1], rank], &mut random)?,
    );
    // A plain sum rounds alike on every platform.
    let hidden = Array2::from_shape_fn(shape, |(i, j)| {
        (0..rank).map(|r| left[[i, r]] * right[[j, r]]).sum::<f64>()
    });
    let seen = hidden.mapv(
        |entry| match (random.chance(observed), random.chance(corrupted)) {
            (false, _) => f64::NAN,
            (true, false) => entry,
            (true, true) => entry + GROSS * (rank as f64).sqrt() * (2.0 * random.uniform() - 1.0),
        },
    );
    Ok([seen, hidden])
}
