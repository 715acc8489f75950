//! The leading eigenpairs of a matrix that changes little between calls, by LOBPCG (Knyazev 2001).

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use ndarray_linalg::QR;

use crate::cores::gemm_on_cores as gemm;
use crate::eigen::{Spectrum, SymmetricEigen};
use crate::error::LinalgError;
use crate::openblas::enter;

/// A search direction that keeps less than this share of its length is already in the basis.
const DEPENDENT: f64 = 1e-6;

/// A warm-started partial eigensolver: a block of vectors that follows the top of a spectrum.
///
/// Its values are Ritz values, never above the true ones, and it can miss an eigenvector that is
/// orthogonal to its start. Use it to search, not to prove.
#[derive(Debug, Clone)]
pub struct PartialEigen {
    width: usize,
    values: Vec<f64>,
    /// Three blocks of rows: the Ritz vectors, their residuals, and their last move.
    basis: Array2<f64>,
    /// A times each row of `basis`.
    images: Array2<f64>,
    scratch: Array2<f64>,
    small: SymmetricEigen,
}

impl PartialEigen {
    /// Starts from the span of the rows of `start`, of which there are at most as many as columns.
    pub fn new(start: ArrayView2<f64>) -> Self {
        let (width, n) = start.dim();
        let mut basis = Array2::zeros((3 * width, n));
        // Vectors from single precision are not orthonormal enough to converge in double.
        let (orthonormal, _) = enter(|| start.t().qr()).expect("a QR factorisation always exists");
        basis.slice_mut(s![..width, ..]).assign(&orthonormal.t());
        Self {
            width,
            values: vec![0.0; width],
            images: Array2::zeros(basis.dim()),
            scratch: Array2::zeros((2 * width, n)),
            basis,
            small: SymmetricEigen::default(),
        }
    }

    /// The current estimates.
    pub fn spectrum(&self) -> Spectrum<'_> {
        Spectrum {
            values: &self.values,
            vectors: self.basis.slice(s![..self.width, ..]),
        }
    }

    /// Takes at least one step towards the top eigenpairs of the symmetric A (both triangles are
    /// read), and goes on until ‖Av − λv‖, in quadrature over the `wanted` first, is at most
    /// `tolerance` or `max_steps` are taken. Returns that residual.
    pub fn refine(
        &mut self,
        a: ArrayView2<f64>,
        wanted: usize,
        tolerance: f64,
        max_steps: usize,
    ) -> Result<f64, LinalgError> {
        let width = self.width;
        gemm(
            1.0,
            self.basis.slice(s![..width, ..]),
            a,
            0.0,
            self.images.slice_mut(s![..width, ..]),
        );
        for (i, value) in self.values.iter_mut().enumerate() {
            *value = self.basis.row(i).dot(&self.images.row(i));
        }
        self.store_residuals(wanted);
        let mut residual = f64::INFINITY;
        for _ in 0..max_steps.max(1) {
            let size = self.orthonormalise_directions();
            let directions = s![width..size, ..];
            gemm(
                1.0,
                self.basis.slice(directions),
                a,
                0.0,
                self.images.slice_mut(directions),
            );
            self.rayleigh_ritz(size)?;
            residual = self.store_residuals(wanted);
            if residual <= tolerance {
                break;
            }
        }
        Ok(residual)
    }

    fn store_residuals(&mut self, wanted: usize) -> f64 {
        let (vectors, mut rest) = self.basis.view_mut().split_at(Axis(0), self.width);
        let mut total = 0.0;
        for (i, &value) in self.values.iter().enumerate() {
            let mut residual = rest.row_mut(i);
            residual.assign(&self.images.row(i));
            residual.scaled_add(-value, &vectors.row(i));
            if i < wanted {
                total += residual.dot(&residual);
            }
        }
        total.sqrt()
    }

    /// Packs an orthonormal basis of the directions behind the Ritz vectors, and returns its end.
    fn orthonormalise_directions(&mut self) -> usize {
        let (vectors, mut directions) = self.basis.view_mut().split_at(Axis(0), self.width);
        let mut count = directions.nrows();
        // The second pass repairs what cancellation cost the first.
        for _ in 0..2 {
            let mut live = directions.slice_mut(s![..count, ..]);
            let lengths: Vec<f64> = live.rows().into_iter().map(|row| row.dot(&row)).collect();
            let mut overlap = Array2::zeros((count, self.width));
            gemm(1.0, live.view(), vectors.t(), 0.0, overlap.view_mut());
            gemm(-1.0, overlap.view(), vectors.view(), 1.0, live.view_mut());
            let mut gram = Array2::zeros((count, count));
            gemm(1.0, live.view(), live.t(), 0.0, gram.view_mut());
            let mix = gram_schmidt(&gram, &lengths);
            count = mix.nrows();
            recombine(mix.view(), live, &mut self.scratch);
        }
        self.width + count
    }

    fn rayleigh_ritz(&mut self, size: usize) -> Result<(), LinalgError> {
        let (width, span) = (self.width, s![..size, ..]);
        let mut projected = Array2::zeros((size, size));
        gemm(
            1.0,
            self.basis.slice(span),
            self.images.slice(span).t(),
            0.0,
            projected.view_mut(),
        );
        let small = self.small.decompose(projected.view())?;
        self.values.copy_from_slice(&small.values[..width]);
        let mix = small.vectors.slice(s![..width, ..]);
        recombine(mix, self.images.slice_mut(span), &mut self.scratch);

        let (mut vectors, mut moves) = self.scratch.view_mut().split_at(Axis(0), width);
        gemm(
            1.0,
            mix.slice(s![.., width..]),
            self.basis.slice(s![width..size, ..]),
            0.0,
            moves.view_mut(),
        );
        vectors.assign(&moves);
        gemm(
            1.0,
            mix.slice(s![.., ..width]),
            self.basis.slice(s![..width, ..]),
            1.0,
            vectors.view_mut(),
        );
        self.basis.slice_mut(s![..width, ..]).assign(&vectors);
        self.basis.slice_mut(s![2 * width.., ..]).assign(&moves);
        Ok(())
    }
}

/// Replaces the first rows of `rows` with `mix` · `rows`.
fn recombine(mix: ArrayView2<f64>, mut rows: ArrayViewMut2<f64>, scratch: &mut Array2<f64>) {
    let head = s![..mix.nrows(), ..];
    gemm(1.0, mix, rows.view(), 0.0, scratch.slice_mut(head));
    rows.slice_mut(head).assign(&scratch.slice(head));
}

/// The coefficients that make vectors with this Gram matrix orthonormal, one row for each that is
/// independent of those before it, as judged against its original squared length.
fn gram_schmidt(gram: &Array2<f64>, lengths: &[f64]) -> Array2<f64> {
    let count = lengths.len();
    // Each kept row holds its coefficients, then its inner products with all the vectors.
    let mut kept: Vec<f64> = Vec::with_capacity(2 * count * count);
    let mut row = vec![0.0; 2 * count];
    for (i, length) in lengths.iter().enumerate() {
        row.fill(0.0);
        row[i] = 1.0;
        row[count..]
            .iter_mut()
            .zip(gram.row(i))
            .for_each(|(to, from)| *to = *from);
        for earlier in kept.chunks_exact(2 * count) {
            let overlap = earlier[count + i];
            row.iter_mut()
                .zip(earlier)
                .for_each(|(to, from)| *to -= overlap * from);
        }
        let left = row[count + i];
        if left > DEPENDENT * DEPENDENT * length && left.is_normal() {
            let scale = left.sqrt().recip();
            kept.extend(row.iter().map(|x| x * scale));
        }
    }
    let rank = kept.len().checked_div(2 * count).unwrap_or(0);
    Array2::from_shape_fn((rank, count), |(i, j)| kept[2 * count * i + j])
}
