//! Singular value thresholding.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};
use planted_linalg::{LinalgError, SymmetricEigen, gemm, syrk};

/// Eigenpairs computed beyond the last rank, so that a small rise needs no second attempt.
const SPARE: usize = 4;

/// Lowers every singular value by 1, but not below 0.
///
/// It works from the Gram matrix of the shorter side, several times faster than an SVD. Squaring spoils only the
/// small singular values, and those are dropped.
#[derive(Default)]
pub(super) struct Shrinker {
    eigen: SymmetricEigen,
    gram: Array2<f64>,
    rank: usize,
}

impl Shrinker {
    /// Writes the result to `out`, and returns its rank.
    pub(super) fn apply(
        &mut self,
        a: ArrayView2<f64>,
        out: ArrayViewMut2<f64>,
    ) -> Result<usize, LinalgError> {
        let tall = a.nrows() > a.ncols();
        let wide = if tall { a.t() } else { a.view() };
        let short = wide.nrows();
        if self.gram.nrows() != short {
            self.gram = Array2::zeros((short, short));
        }
        syrk(1.0, wide, 0.0, self.gram.view_mut());
        let mut spectrum = self.eigen.largest(self.gram.view(), self.rank + SPARE)?;
        if spectrum.values.len() < short && spectrum.values.iter().all(|&square| square > 1.0) {
            spectrum = self.eigen.decompose(self.gram.view())?;
        }
        let rank = spectrum.values.partition_point(|&square| square > 1.0);
        // One vector of weight 0 stands in for none.
        let basis = spectrum.vectors.split_at(Axis(0), rank.max(1)).0;
        let mut images = Array2::zeros((basis.nrows(), wide.ncols()));
        gemm(1.0, basis, wide, 0.0, images.view_mut());
        for (mut image, square) in images.outer_iter_mut().zip(spectrum.values) {
            image *= 1.0 - 1.0 / square.max(1.0).sqrt();
        }
        if tall {
            gemm(1.0, images.t(), basis, 0.0, out)
        } else {
            gemm(1.0, basis.t(), images.view(), 0.0, out)
        }
        self.rank = rank;
        Ok(rank)
    }
}
