//! The one type of real number on the way to a bound.

use std::array::from_fn;
use std::iter::{Sum, zip};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

/// A real number that is only known to lie between two doubles.
///
/// Every operation encloses its exact result for all the numbers in its operands, whether it
/// rounds, underflows or overflows. An end is never NaN. It is infinite only on its own side,
/// where it says that nothing is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    low: f64,
    high: f64,
}

impl Interval {
    /// Exactly 0.
    pub const ZERO: Self = Self::of(0.0);
    /// Exactly 1.
    pub const ONE: Self = Self::of(1.0);
    const UNKNOWN: Self = Self {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
    };

    /// Exactly `x`. NaN and infinity are no numbers, and give the whole line, which proves nothing.
    #[inline]
    pub const fn of(x: f64) -> Self {
        if x.is_finite() {
            Self { low: x, high: x }
        } else {
            Self::UNKNOWN
        }
    }

    /// A whole number.
    pub fn count(count: usize) -> Self {
        let [high, low] = [count as u64 >> 32, count as u64 & 0xffff_ffff].map(|half| half as f64);
        Self::of(high * 4_294_967_296.0) + Self::of(low)
    }

    /// The number is at least this.
    #[inline]
    pub fn low(self) -> f64 {
        self.low
    }

    /// The number is at most this.
    #[inline]
    pub fn high(self) -> f64 {
        self.high
    }

    /// One double to stand for the number where nothing is proved: 0 if it may be 0.
    #[inline]
    pub fn estimate(self) -> f64 {
        if self.low <= 0.0 && self.high >= 0.0 {
            0.0
        } else {
            self.low + (self.high - self.low) / 2.0
        }
    }

    /// A number that is one of the two, or between them.
    #[must_use]
    pub fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// The larger of the number and 0.
    #[inline]
    #[must_use]
    pub fn positive_part(self) -> Self {
        let clip = |x: f64| if x > 0.0 { x } else { 0.0 };
        Self {
            low: clip(self.low),
            high: clip(self.high),
        }
    }

    /// The absolute value.
    #[inline]
    #[must_use]
    pub fn abs(self) -> Self {
        Self {
            low: self.low.max(-self.high).max(0.0),
            high: self.high.max(-self.low),
        }
    }

    /// The square.
    #[inline]
    #[must_use]
    pub fn square(self) -> Self {
        (self * self).positive_part()
    }

    /// The square root of the positive part.
    #[must_use]
    pub fn sqrt(self) -> Self {
        let Self { low, high } = self.positive_part();
        Self {
            low: low.sqrt().next_down().max(0.0),
            high: if high > 0.0 {
                high.sqrt().next_up()
            } else {
                0.0
            },
        }
    }

    /// eˣ. It trusts `libm` to be within 1 ulp, which is the factor 1 ± ε unless it underflows.
    #[inline(always)]
    #[must_use]
    pub fn exp(self) -> Self {
        let top = libm::exp(self.high);
        // eˡᵒʷ = eʰⁱᵍʰ·e⁻ʷⁱᵈᵗʰ ≥ eʰⁱᵍʰ·(1 − width) saves a second call. The rest covers rounding.
        let share = (1.0 - 4.0 * f64::EPSILON) - 1.001 * (self.high - self.low);
        Self::of_rounded_sums([if share > 0.0 { top * share } else { 0.0 }, top], 2)
    }

    /// Σ ((aᵢ − bᵢ)·scalesᵢ)² for finite numbers, at the speed of plain doubles.
    #[inline(always)]
    pub fn squared_distance(a: &[f64], b: &[f64], scales: &[f64]) -> Self {
        const LANES: usize = 16;
        let term = |x: f64, y: f64, scale: f64| ((x - y) * scale) * ((x - y) * scale);
        let [(a, a_rest), (b, b_rest), (wide, rest)] = [a, b, scales].map(<[f64]>::as_chunks);
        let mut sum = 0.0;
        if !wide.is_empty() {
            let mut lanes = [0.0; LANES];
            for ((a, b), wide) in zip(zip(a, b), wide) {
                let (a, b, wide): (&[_; LANES], &[_; LANES], &[_; LANES]) = (a, b, wide);
                (0..LANES).for_each(|lane| lanes[lane] += term(a[lane], b[lane], wide[lane]));
            }
            sum = lanes.iter().sum();
        }
        for ((&x, &y), &scale) in zip(zip(a_rest, b_rest), rest) {
            sum += term(x, y, scale);
        }
        // The difference and the scaling each count twice in a square, and the square once.
        Self::of_rounded_sums([sum, sum], scales.len() + 5)
    }

    /// Σ ab over pairs of finite intervals that are not negative, at the speed of plain doubles.
    #[inline]
    pub fn sum_of_products(pairs: impl Iterator<Item = (Self, Self)>) -> Self {
        let (sums, terms) = pairs.fold(([0.0; 2], 0), |([low, high], terms), (a, b)| {
            ([low + a.low * b.low, high + a.high * b.high], terms + 1)
        });
        Self::of_rounded_sums(sums, terms + 1)
    }

    /// Σ `term(aᵢ, bᵢ)`, at the speed of plain doubles. A term must be a product that has been
    /// rounded at most three times, its factors included.
    #[inline(always)]
    pub fn sum_over(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> Self {
        const LANES: usize = 8;
        let ((wide_a, rest_a), (wide_b, rest_b)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
        let (mut sums, mut sizes) = ([0.0; LANES], [0.0; LANES]);
        for (a, b) in zip(wide_a, wide_b) {
            let terms: [f64; LANES] = from_fn(|lane| term(a[lane], b[lane]));
            sums = from_fn(|lane| sums[lane] + terms[lane]);
            sizes = from_fn(|lane| sizes[lane] + terms[lane].abs());
        }
        let total =
            |x: [f64; LANES]| ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
        let (mut sum, mut size) = (total(sums), total(sizes));
        for (&a, &b) in zip(rest_a, rest_b) {
            (sum, size) = (sum + term(a, b), size + term(a, b).abs());
        }
        // After m roundings a term is off by under mu, and ε = 2u leaves room for the rounding here.
        let roundings = (a.len() / LANES + 16) as f64;
        let error = roundings * f64::EPSILON * size + a.len() as f64 * f64::MIN_POSITIVE;
        if error.is_finite() {
            Self::of(sum)
                + Self {
                    low: -error,
                    high: error,
                }
        } else {
            Self::UNKNOWN
        }
    }

    /// Encloses a sum of terms that are not negative, given its two ends as computed in doubles,
    /// in any order, with at most m = `roundings` < 2⁵⁰ on the way of any term, and at most m terms.
    ///
    /// With u = 2⁻⁵³ = ε/2, each term is off by a factor within (1 ± u)ᵐ, so the exact sum is within
    /// the factor 1 ± mε of the computed one. A term that underflows is off by less than the least
    /// normal double.
    #[inline(always)]
    pub fn of_rounded_sums([low, high]: [f64; 2], roundings: usize) -> Self {
        // Two more for the roundings here. The factors and the allowance are exact in doubles.
        let relative = (roundings + 2) as f64 * f64::EPSILON;
        let underflow = (roundings + 2) as f64 * f64::MIN_POSITIVE;
        let (low, high) = (
            low * (1.0 - relative) - underflow,
            high * (1.0 + relative) + underflow,
        );
        if high < f64::INFINITY {
            Self { low, high }.positive_part()
        } else {
            Self::UNKNOWN
        }
    }
}

/// The least double that is at least a + b, where neither is −∞.
#[inline(always)]
fn sum_up(a: f64, b: f64) -> f64 {
    let sum = a + b;
    // Taking the larger term off the sum is exact (Dekker), and so shows if it was rounded down.
    let short = (sum - a < b) | (sum - b < a);
    // This is `next_up` of a sum that is then not 0, with no jump to mispredict.
    let step = if sum > 0.0 { 1 } else { -1 };
    f64::from_bits(sum.to_bits().wrapping_add_signed(i64::from(short) * step))
}

impl Add for Interval {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            low: -sum_up(-self.low, -other.low),
            high: sum_up(self.high, other.high),
        }
    }
}

impl AddAssign for Interval {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Interval {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl Neg for Interval {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
        }
    }
}

impl Sub for Interval {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        if other == Self::ONE || self == Self::ZERO {
            return self;
        }
        if self == Self::ONE || other == Self::ZERO {
            return other;
        }
        let [a, b, c, d] = [self.low, self.high, other.low, other.high];
        // `min` and `max` skip the NaN of 0·∞, whose part another corner then plays.
        Self {
            low: (a * c).min(a * d).min((b * c).min(b * d)).next_down(),
            high: (a * c).max(a * d).max((b * c).max(b * d)).next_up(),
        }
    }
}

/// Division by a positive number. Any other divisor gives the whole line.
impl Div for Interval {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if other.low <= 0.0 {
            return Self::UNKNOWN;
        }
        if other == Self::ONE || self == Self::ZERO {
            return self;
        }
        let up = |x: f64| (x / if x < 0.0 { other.high } else { other.low }).next_up();
        Self {
            low: -up(-self.low),
            high: up(self.high),
        }
    }
}
