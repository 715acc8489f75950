//! The steps in which a sum of whole or binary numbers can change.

use crate::Interval;

/// Says that every score is a whole number over the divisor, if there is one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grid(Option<f64>);

impl Grid {
    /// The `divisor` must be exact, or else not a normal number.
    pub(super) fn new(divisor: f64) -> Self {
        Self(Some(divisor).filter(|it| (1e-200..1e200).contains(it)))
    }

    /// A bound on the scores that are at most `score`.
    pub fn round_down(self, score: f64) -> f64 {
        let on_grid = |divisor: f64| {
            let product = score * divisor;
            // The fused remainder has the sign of the exact one.
            let is_short = product == product.floor() && score.mul_add(divisor, -product) < 0.0;
            let whole = product.floor() - f64::from(is_short);
            let quotient = whole / divisor;
            let above = if quotient.mul_add(divisor, -whole) < 0.0 {
                quotient.next_up()
            } else {
                quotient
            };
            (whole.abs() < 1e15).then_some(above)
        };
        self.0
            .and_then(on_grid)
            .map_or(score, |above| above.min(score))
    }

    /// How far apart two different scores are at least, roughly.
    pub fn step(self) -> f64 {
        self.0.map_or(0.0, f64::recip)
    }

    /// A narrower interval around a score.
    pub(super) fn narrow(self, score: Interval) -> Interval {
        Interval::of(0.0 - self.round_down(-score.low()))
            .hull(Interval::of(self.round_down(score.high())))
    }
}

/// The greatest power of two that `x` is a whole multiple of; infinite for 0.
pub(super) fn lowest_bit(x: f64) -> f64 {
    let (size, bits) = (x.abs(), x.abs().to_bits());
    match bits << 12 {
        _ if size == 0.0 => f64::INFINITY,
        0 => size,
        _ => size - f64::from_bits(bits & (bits - 1)),
    }
}
