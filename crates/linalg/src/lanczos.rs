//! The two ends of a symmetric spectrum, from products alone (Lanczos 1950).

use crate::vector::{axpy, dot, norm};

/// Lanczos's recurrence, one step at a time, so that each caller has its own rule for stopping.
///
/// The ends are those of a tridiagonal matrix that grows by a row with each step. They approach
/// the true ends from inside, and can miss an eigenvector that is orthogonal to the start: use them
/// to search, not to prove. Lost orthogonality only repeats values, so none is restored.
#[derive(Clone, Debug)]
pub struct Lanczos {
    previous: Vec<f64>,
    /// The next vector of the basis, times `length`.
    current: Vec<f64>,
    length: f64,
    image: Vec<f64>,
    /// The tridiagonal matrix: each row's diagonal entry, and the one to its left.
    rows: Vec<(f64, f64)>,
}

impl Lanczos {
    /// Starts from any vector but zero.
    pub fn new(start: Vec<f64>) -> Self {
        Self {
            previous: vec![0.0; start.len()],
            image: vec![0.0; start.len()],
            length: norm(&start),
            current: start,
            rows: Vec::new(),
        }
    }

    /// Takes a step, in which `multiply(x, y)` sets y to Ax. Returns the length of the part of that
    /// product that is new. If it is negligible or NaN, no further step may be taken.
    pub fn step(&mut self, multiply: impl FnOnce(&[f64], &mut [f64])) -> f64 {
        let left = if self.rows.is_empty() {
            0.0
        } else {
            self.length
        };
        self.current.iter_mut().for_each(|x| *x /= self.length);
        multiply(&self.current, &mut self.image);
        axpy(-left, &self.previous, &mut self.image);
        let diagonal = dot(&self.current, &self.image);
        axpy(-diagonal, &self.current, &mut self.image);
        self.rows.push((diagonal, left));
        self.length = norm(&self.image);
        std::mem::swap(&mut self.previous, &mut self.current);
        std::mem::swap(&mut self.current, &mut self.image);
        self.length
    }

    /// The lowest value so far, rounded down by at most `tolerance` times its size or `scale`,
    /// whichever is larger.
    pub fn lowest(&self, tolerance: f64, scale: f64) -> f64 {
        self.lowest_of_multiple(1.0, tolerance, scale)
    }

    /// The highest value so far, rounded up as [`Self::lowest`] rounds down.
    pub fn highest(&self, tolerance: f64, scale: f64) -> f64 {
        -self.lowest_of_multiple(-1.0, tolerance, scale)
    }

    /// By bisection: a shift lies below the spectrum if it leaves every pivot positive.
    fn lowest_of_multiple(&self, sign: f64, tolerance: f64, scale: f64) -> f64 {
        let rows = || {
            self.rows
                .iter()
                .map(|&(diagonal, left)| (sign * diagonal, left))
        };
        let is_below = |shift: f64| {
            let mut pivot = 1.0;
            rows().all(|(diagonal, left)| {
                pivot = diagonal - shift - left * left / pivot;
                pivot > 0.0
            })
        };
        let mut high = rows().fold(f64::INFINITY, |high, row| row.0.min(high));
        let mut low = high - 2.0 * rows().fold(0.0, |widest, row| row.1.max(widest));
        while high - low > tolerance * high.abs().max(scale) && low.next_up() < high {
            let middle = low.midpoint(high);
            if is_below(middle) {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }
}
