//! The principal axes of a table.

use ndarray::{Array2, ArrayView2, Axis, s};

use crate::{LinalgError, Svd, SymmetricEigen, gemm, syrk};

/// Orthonormal axes, from the one along which the rows spread most.
pub struct PrincipalAxes {
    /// A row for each axis.
    pub axes: Array2<f64>,
    /// The rows' sum of squares along each.
    pub squares: Vec<f64>,
}

impl PrincipalAxes {
    /// All the axes of `rows` about the origin.
    pub fn all(rows: ArrayView2<f64>) -> Result<Self, LinalgError> {
        let mut scatter = Array2::zeros((rows.ncols(), rows.ncols()));
        syrk(1.0, rows.t(), 0.0, scatter.view_mut());
        let mut eigen = SymmetricEigen::default();
        let spectrum = eigen.decompose(scatter.view())?;
        let (axes, squares) = (spectrum.vectors.to_owned(), spectrum.values.to_vec());
        Ok(Self { axes, squares })
    }

    /// About the first `count` of them, by so many subspace `iterations`. The entries must be of a
    /// size whose fourth power is a double.
    pub fn leading(
        rows: ArrayView2<f64>,
        count: usize,
        iterations: usize,
    ) -> Result<Self, LinalgError> {
        let count = count.min(rows.nrows()).min(rows.ncols());
        let spaced = Vec::from_iter((0..count).map(|row| row * rows.nrows() / count));
        let (mut basis, mut svd) = (rows.select(Axis(0), &spaced), Svd::default());
        for _ in 0..iterations.max(1) {
            let image = product(rows.t(), product(rows, basis.t()).view());
            basis = svd
                .decompose(image.view())?
                .left
                .slice(s![..count, ..])
                .to_owned();
        }
        let Self { axes, squares } = Self::all(product(rows, basis.t()).view())?;
        let axes = product(axes.view(), basis.view());
        Ok(Self { axes, squares })
    }

    /// The coordinates of `rows` along the axes.
    pub fn project(&self, rows: ArrayView2<f64>) -> Array2<f64> {
        product(rows, self.axes.t())
    }
}

fn product(a: ArrayView2<f64>, b: ArrayView2<f64>) -> Array2<f64> {
    let mut product = Array2::zeros((a.nrows(), b.ncols()));
    gemm(1.0, a, b, 0.0, product.view_mut());
    product
}
