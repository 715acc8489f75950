//! Doubles of every magnitude, and exact arithmetic on them.

use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) type Exact = BigRational;

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub(crate) fn exact(x: f64) -> Exact {
    Exact::from_float(x).unwrap()
}

/// Zero, subnormal, near the largest double, of any size between, or close to ±`near`.
pub(crate) fn wild(rng: &mut ChaCha8Rng, near: f64) -> f64 {
    let size = match rng.random_range(0..9) {
        0 => 0.0,
        1 => f64::from_bits(1 << rng.random_range(0..53)),
        2 => f64::MAX / rng.random_range(1.0..8.0),
        3 => f64::MAX.sqrt() * rng.random_range(0.1..1.0),
        4 => f64::from_bits(rng.random_range(0..f64::MAX.to_bits())),
        5 => near.abs(),
        6 => near.abs().next_down().abs(),
        _ => near.abs() * rng.random::<f64>(),
    };
    if rng.random() { size } else { -size }
}

/// eˣ for x ≤ 0, to some hundred bits; below e⁻⁸⁰⁰, which no double tells from 0, it gives that.
pub(crate) fn exp(x: &Exact) -> Exact {
    if x.is_zero() {
        return Exact::one();
    }
    let unit = Exact::one().to_integer() << 1400_u32;
    let small = (x.abs().min(exact(800.0)) / exact(4096.0) * &unit)
        .ceil()
        .to_integer();
    let (mut sum, mut term) = (unit.clone(), unit.clone());
    for n in 1..40_u32 {
        term = ((term * &small) >> 1400_u32) / n;
        sum += &term;
    }
    for _ in 0..12 {
        sum = (&sum * &sum) >> 1400_u32;
    }
    // Keeping 120 bits keeps later sums small.
    let spare = sum.bits() - 120;
    let rounded = Exact::from(unit) / Exact::from((sum >> spare) << spare);
    let shift = Exact::from(Exact::one().to_integer() << (spare - 1160));
    ((rounded * &shift).floor() / shift).min(Exact::one())
}

/// By elimination: every pivot must be positive.
pub(crate) fn is_positive_definite(mut a: Vec<Vec<Exact>>) -> bool {
    while let Some(row) = a.pop() {
        let (pivot, row) = row.split_last().unwrap();
        if !pivot.is_positive() {
            return false;
        }
        for (other, factor) in a.iter_mut().zip(row) {
            let factor = factor / pivot;
            other.pop();
            other
                .iter_mut()
                .zip(row)
                .for_each(|(entry, x)| *entry -= &factor * x);
        }
    }
    true
}
