//! The shrinkage step of each norm. It lowers every entry or every singular value by 1, but not past 0.

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, Zip, s};
use planted_linalg::{Lanczos, LinalgError, Svd, SymmetricEigen, gemm, syrk};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Singular vectors computed beyond the last rank, so that a small rise needs no second attempt.
const SPARE: usize = 4;
/// Following a block of vectors pays while the shorter side is at least this many times its width.
const SIDE_PER_VECTOR: usize = 8;
/// The most steps towards a spectral norm.
const LANCZOS_STEPS: usize = 60;

pub(super) trait Shrink {
    /// Writes the result to `out`, and returns how many entries or singular values are left.
    fn shrink(&mut self, a: ArrayView2<f64>, out: ArrayViewMut2<f64>)
    -> Result<usize, LinalgError>;
}

/// `x`, moved towards 0 by `amount`.
#[inline]
pub(super) fn soft(x: f64, amount: f64) -> f64 {
    x - x.max(-amount).min(amount)
}

/// The ℓ1 norm.
pub(super) struct Absolute;

impl Shrink for Absolute {
    fn shrink(
        &mut self,
        a: ArrayView2<f64>,
        out: ArrayViewMut2<f64>,
    ) -> Result<usize, LinalgError> {
        Ok(Zip::from(out).and(a).fold(0, |count, out, &x| {
            *out = soft(x, 1.0);
            count + usize::from(*out != 0.0)
        }))
    }
}

/// A matrix as Σᵢ `values[i]` · `left[i]` · `right[i]`ᵀ, with orthonormal rows in both factors.
#[derive(Clone, Debug, PartialEq)]
pub struct Factors {
    /// The singular values, which are above 0 and descend.
    pub values: Array1<f64>,
    /// A row for each left singular vector.
    pub left: Array2<f64>,
    /// A row for each right one.
    pub right: Array2<f64>,
}

impl Factors {
    pub(super) fn zero([rows, columns]: [usize; 2]) -> Self {
        Self {
            values: Array1::zeros(0),
            left: Array2::zeros((0, rows)),
            right: Array2::zeros((0, columns)),
        }
    }

    /// The left vectors, each times its value.
    pub(super) fn weighted(&self) -> Array2<f64> {
        &self.left * &self.values.view().insert_axis(Axis(1))
    }

    /// Writes the rows of the matrix from the `first` on.
    pub fn write_rows(&self, first: usize, mut out: ArrayViewMut2<f64>) {
        let left = &self.left.slice(s![.., first..first + out.nrows()])
            * &self.values.view().insert_axis(Axis(1));
        match self.values.is_empty() {
            true => out.fill(0.0),
            false => gemm(1.0, left.t(), self.right.view(), 0.0, out),
        }
    }

    /// The whole matrix.
    pub fn matrix(&self) -> Array2<f64> {
        let mut matrix = Array2::zeros((self.left.ncols(), self.right.ncols()));
        self.write_rows(0, matrix.view_mut());
        matrix
    }
}

/// A matrix A that is only multiplied.
pub(super) trait Operator {
    fn shape(&self) -> [usize; 2];
    /// A times each of some `rows`, which lie on side 1; or Aᵀ times each, if they lie on side 0.
    fn times(&self, rows: ArrayView2<f64>, side: usize) -> Array2<f64>;

    /// The greatest singular value, approached from below.
    fn norm(&self) -> f64 {
        let width = self.shape()[1];
        let mut lanczos = Lanczos::new(noise(1, width, 0).into_iter().collect());
        for _ in 0..LANCZOS_STEPS.min(2 * width) {
            let left = lanczos.step(|x, y| {
                let image = self.times(ndarray::aview1(x).insert_axis(Axis(0)), 1);
                self.times(image.view(), 0).row(0).assign_to(y);
            });
            if left.is_nan() || left <= 1e-12 {
                break;
            }
        }
        lanczos.highest(1e-12, 1e-12).max(0.0).sqrt()
    }
}

pub(super) fn product(a: ArrayView2<f64>, b: ArrayView2<f64>) -> Array2<f64> {
    let mut product = Array2::zeros((a.nrows(), b.ncols()));
    if !a.is_empty() && !b.is_empty() {
        gemm(1.0, a, b, 0.0, product.view_mut());
    }
    product
}

impl Operator for ArrayView2<'_, f64> {
    fn shape(&self) -> [usize; 2] {
        self.dim().into()
    }

    fn times(&self, rows: ArrayView2<f64>, side: usize) -> Array2<f64> {
        product(rows, if side == 1 { self.t() } else { self.view() })
    }
}

fn noise(count: usize, width: usize, seed: usize) -> Array2<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed as u64);
    Array2::from_shape_simple_fn((count, width), || rng.random_range(-1.0..1.0))
}

/// The nuclear norm.
pub(super) struct Nuclear {
    /// The last result.
    pub(super) factors: Factors,
    /// Whether a stored matrix of low rank gets a partial decomposition too.
    follows: bool,
    /// The right vectors that it follows, as rows.
    block: Array2<f64>,
    eigen: SymmetricEigen,
}

impl Nuclear {
    pub(super) fn new(shape: [usize; 2], follows: bool) -> Self {
        Self {
            factors: Factors::zero(shape),
            follows,
            block: Array2::zeros((0, shape[1])),
            eigen: SymmetricEigen::default(),
        }
    }

    /// Shrinks by a step of subspace iteration from the last vectors, which is enough for a matrix that changes
    /// little between calls. The block widens until a value is left out, or until it is the `widest`. Returns whether one is.
    pub(super) fn follow(&mut self, a: &impl Operator, widest: usize) -> Result<bool, LinalgError> {
        let ([rows, columns], rank) = (a.shape(), self.factors.values.len());
        let (full, mut svd) = (rows.min(columns), Svd::default());
        let mut width = (rank + rank / 8 + SPARE).min(full);
        loop {
            let kept = self.block.nrows().min(width);
            let fresh = noise(width - kept, columns, width);
            self.block = ndarray::concatenate![Axis(0), self.block.slice(s![..kept, ..]), fresh];
            let (mut left, mut values) = (Array2::default((0, 0)), Vec::new());
            for _ in 0..1 + usize::from(kept < width) {
                let basis = svd
                    .decompose(a.times(self.block.view(), 1).t())?
                    .left
                    .to_owned();
                let found = svd.decompose(a.times(basis.view(), 0).t())?;
                (left, values, self.block) = (
                    product(found.right, basis.view()),
                    found.values.to_vec(),
                    found.left.to_owned(),
                );
            }
            let rank = values.partition_point(|&value| value > 1.0);
            if rank < width || width >= full.min(widest) {
                let values = values[..rank].iter().map(|value| value - 1.0).collect();
                let [left, right] = [&left, &self.block]
                    .map(|all| all.slice(s![..rank, ..]).as_standard_layout().into_owned());
                self.factors = Factors {
                    values,
                    left,
                    right,
                };
                return Ok(rank < width || width == full);
            }
            width = (2 * width).min(full).min(widest);
        }
    }

    /// Shrinks by the Gram matrix of the shorter side, several times faster than an SVD. Squaring spoils only the small
    /// singular values, and those are dropped.
    fn decompose(&mut self, a: ArrayView2<f64>) -> Result<(), LinalgError> {
        let tall = a.nrows() > a.ncols();
        let wide = if tall { a.t() } else { a.view() };
        let mut gram = Array2::zeros((wide.nrows(), wide.nrows()));
        syrk(1.0, wide, 0.0, gram.view_mut());
        let mut spectrum = self
            .eigen
            .largest(gram.view(), self.factors.values.len() + SPARE)?;
        if spectrum.values.len() < wide.nrows()
            && spectrum.values.iter().all(|&square| square > 1.0)
        {
            spectrum = self.eigen.decompose(gram.view())?;
        }
        let values = Array1::from_iter(
            spectrum
                .values
                .iter()
                .take_while(|&&square| square > 1.0)
                .map(|square| square.sqrt()),
        );
        let short = spectrum.vectors.slice(s![..values.len(), ..]).to_owned();
        let long = product(short.view(), wide) / values.view().insert_axis(Axis(1));
        let [left, right] = if tall { [long, short] } else { [short, long] };
        (self.block, self.factors) = (
            right.clone(),
            Factors {
                values: values - 1.0,
                left,
                right,
            },
        );
        Ok(())
    }
}

impl Shrink for Nuclear {
    fn shrink(
        &mut self,
        a: ArrayView2<f64>,
        out: ArrayViewMut2<f64>,
    ) -> Result<usize, LinalgError> {
        let widest = a.nrows().min(a.ncols()) / SIDE_PER_VECTOR;
        if !(self.follows
            && self.factors.values.len() + SPARE < widest
            && self.follow(&a, widest)?)
        {
            self.decompose(a)?;
        }
        self.factors.write_rows(0, out);
        Ok(self.factors.values.len())
    }
}
