//! The leading eigenpairs of a matrix that changes little between calls, by LOBPCG (Knyazev 2001).

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut1, ArrayViewMut2, Axis, s};
use ndarray_linalg::QR;

use crate::cores::gemm_on_cores as gemm;
use crate::eigen::{Spectrum, SymmetricEigen};
use crate::error::LinalgError;
use crate::openblas::{BlasThreads, enter};
use crate::products::times_symmetric;
use crate::vector::{axpy, dot};

/// How much a step spends on accuracy.
#[derive(Clone, Copy, PartialEq)]
enum Care {
    /// Searches along the residuals and the last move, to full precision.
    Exact,
    /// Searches along the residuals alone, with errors like those of single precision.
    Rough,
}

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
    /// A unit vector that the basis stays orthogonal to.
    excluded: Option<Array1<f64>>,
}

impl PartialEigen {
    /// Starts from the span of the rows of `start`, of which there are at most as many as columns.
    pub fn new(start: ArrayView2<f64>) -> Self {
        Self::orthogonal_to(None, start)
    }

    /// As [`Self::new`], for the matrix restricted to the vectors orthogonal to the unit vector
    /// `excluded`, if there is one. It counts as one more row of `start`.
    pub fn orthogonal_to(excluded: Option<Array1<f64>>, start: ArrayView2<f64>) -> Self {
        let (width, n) = start.dim();
        let mut rows = Vec::from_iter(excluded.iter().map(|unit| unit.view().insert_axis(Axis(0))));
        let skipped = rows.len();
        rows.push(start.view());
        let rows = ndarray::concatenate(Axis(0), &rows).expect("the vectors have one length");
        // Vectors from single precision are not orthonormal enough to converge in double.
        let (orthonormal, _) = enter(|| rows.t().qr()).expect("a QR factorisation always exists");
        let mut basis = Array2::zeros((3 * width, n));
        basis
            .slice_mut(s![..width, ..])
            .assign(&orthonormal.slice(s![.., skipped..]).t());
        Self {
            width,
            values: vec![0.0; width],
            images: Array2::zeros(basis.dim()),
            scratch: Array2::zeros((2 * width, n)),
            basis,
            small: SymmetricEigen::default(),
            excluded,
        }
    }

    /// Keeps the first `width` vectors, or adds some from the latest search directions, up to three
    /// times as many in all. The values mean nothing until the next step.
    pub fn resize(&mut self, width: usize) {
        let _threads = BlasThreads::limit(1);
        *self = Self::orthogonal_to(self.excluded.take(), self.basis.slice(s![..width, ..]));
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
        let multiply =
            |rows: ArrayView2<f64>, images: ArrayViewMut2<f64>| gemm(1.0, rows, a, 0.0, images);
        self.begin(multiply);
        let mut residual = f64::INFINITY;
        for _ in 0..max_steps.max(1) {
            let mix = self.step(multiply, Care::Exact)?;
            let images = self.images.slice_mut(s![..mix.ncols(), ..]);
            recombine(mix.view(), images, &mut self.scratch);
            residual = self.store_residuals(wanted);
            if residual <= tolerance {
                break;
            }
        }
        Ok(residual)
    }

    /// Takes one step towards the top eigenpairs of the symmetric A, which is contiguous, and of
    /// which the lower triangle is read. The result does not depend on the number of threads.
    pub fn follow(&mut self, a: ArrayView2<f64>) -> Result<(), LinalgError> {
        let _threads = BlasThreads::limit(1);
        let multiply =
            |rows: ArrayView2<f64>, images: ArrayViewMut2<f64>| times_symmetric(rows, a, images);
        self.begin(multiply);
        self.step(multiply, Care::Exact).map(drop)
    }

    /// As [`Self::follow`], by a cheaper step that is good for about six digits.
    pub fn follow_roughly(&mut self, a: ArrayView2<f32>) -> Result<(), LinalgError> {
        let _threads = BlasThreads::limit(1);
        let multiply = |rows: ArrayView2<f64>, mut images: ArrayViewMut2<f64>| {
            let mut single = Array2::zeros(rows.dim());
            times_symmetric(rows.mapv(|x| x as f32).view(), a, single.view_mut());
            images.zip_mut_with(&single, |image, &x| *image = f64::from(x));
        };
        self.begin(multiply);
        self.step(multiply, Care::Rough).map(drop)
    }

    /// Finds the values and residuals for a new A. `multiply` writes A times each of some rows.
    fn begin(&mut self, multiply: impl Fn(ArrayView2<f64>, ArrayViewMut2<f64>)) {
        let vectors = s![..self.width, ..];
        multiply(self.basis.slice(vectors), self.images.slice_mut(vectors));
        for (i, value) in self.values.iter_mut().enumerate() {
            *value = self.basis.row(i).dot(&self.images.row(i));
        }
        self.store_residuals(0);
    }

    /// Moves the vectors, but not their images. Returns each as a mix of the old basis.
    fn step(
        &mut self,
        multiply: impl Fn(ArrayView2<f64>, ArrayViewMut2<f64>),
        care: Care,
    ) -> Result<Array2<f64>, LinalgError> {
        let size = self.orthonormalise_directions(care);
        let directions = s![self.width..size, ..];
        multiply(
            self.basis.slice(directions),
            self.images.slice_mut(directions),
        );
        let mix = self.rayleigh_ritz(size, care)?;
        self.move_vectors(mix.view());
        Ok(mix)
    }

    fn store_residuals(&mut self, wanted: usize) -> f64 {
        let (vectors, mut rest) = self.basis.view_mut().split_at(Axis(0), self.width);
        let mut total = 0.0;
        for (i, &value) in self.values.iter().enumerate() {
            let mut residual = rest.row_mut(i);
            residual.assign(&self.images.row(i));
            residual.scaled_add(-value, &vectors.row(i));
            exclude(self.excluded.as_ref(), residual.view_mut());
            if i < wanted {
                total += residual.dot(&residual);
            }
        }
        total.sqrt()
    }

    /// Packs an orthonormal basis of the directions behind the Ritz vectors, and returns its end.
    fn orthonormalise_directions(&mut self, care: Care) -> usize {
        let (vectors, mut directions) = self.basis.view_mut().split_at(Axis(0), self.width);
        // A second pass repairs what cancellation cost the first. A direction that keeps less than
        // the `dependent` share of its length is already in the basis.
        let (mut count, passes, dependent) = match care {
            Care::Exact => (2 * self.width, 2, 1e-6),
            Care::Rough => (self.width, 1, 1e-3),
        };
        for _ in 0..passes {
            let mut live = directions.slice_mut(s![..count, ..]);
            let floor = |row: ArrayView1<f64>| dependent * dependent * row.dot(&row);
            let floors = Vec::from_iter(live.rows().into_iter().map(floor));
            for row in live.rows_mut() {
                exclude(self.excluded.as_ref(), row);
            }
            let mut overlap = Array2::zeros((count, self.width));
            gemm(1.0, live.view(), vectors.t(), 0.0, overlap.view_mut());
            gemm(-1.0, overlap.view(), vectors.view(), 1.0, live.view_mut());
            let mut gram = Array2::zeros((count, count));
            gemm(1.0, live.view(), live.t(), 0.0, gram.view_mut());
            let mix = gram_schmidt(&gram, &floors);
            count = mix.nrows();
            recombine(mix.view(), live, &mut self.scratch);
        }
        self.width + count
    }

    /// Finds the best values in the span of the first `size` rows of the basis, and returns the
    /// coefficients of their vectors.
    fn rayleigh_ritz(&mut self, size: usize, care: Care) -> Result<Array2<f64>, LinalgError> {
        let width = self.width;
        // Only the lower triangle is read.
        let mut projected = Array2::zeros((size, size));
        for rows in [0..width, width..size] {
            gemm(
                1.0,
                self.basis.slice(s![rows.clone(), ..]),
                self.images.slice(s![..rows.end, ..]).t(),
                0.0,
                projected.slice_mut(s![rows.clone(), ..rows.end]),
            );
        }
        let small = match care {
            Care::Exact => self.small.decompose(projected.view())?,
            Care::Rough => self.small.decompose_roughly(projected.view())?,
        };
        self.values.copy_from_slice(&small.values[..width]);
        let found = small.vectors.slice(s![..width, ..]);
        let mut mix = found.to_owned();
        if care == Care::Rough {
            // A Newton–Schulz step squares the error in orthogonality, which would else pile up.
            let mut gram = Array2::zeros((width, width));
            gemm(1.0, found, found.t(), 0.0, gram.view_mut());
            gemm(-0.5, gram.view(), found, 1.5, mix.view_mut());
        }
        Ok(mix)
    }

    /// Replaces the vectors with `mix` times the basis, and keeps the part of that which is new.
    fn move_vectors(&mut self, mix: ArrayView2<f64>) {
        let (width, size) = mix.dim();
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
    }
}

/// Takes its part along `unit` out of `row`.
fn exclude(unit: Option<&Array1<f64>>, mut row: ArrayViewMut1<f64>) {
    if let Some(unit) = unit {
        let unit = unit.as_standard_layout();
        let contiguous = "vectors are contiguous";
        let (unit, row) = (
            unit.as_slice().expect(contiguous),
            row.as_slice_mut().expect(contiguous),
        );
        axpy(-dot(unit, row), unit, row);
    }
}

/// Replaces the first rows of `rows` with `mix` · `rows`.
fn recombine(mix: ArrayView2<f64>, mut rows: ArrayViewMut2<f64>, scratch: &mut Array2<f64>) {
    let head = s![..mix.nrows(), ..];
    gemm(1.0, mix, rows.view(), 0.0, scratch.slice_mut(head));
    rows.slice_mut(head).assign(&scratch.slice(head));
}

/// The coefficients that make vectors with this Gram matrix orthonormal, one row for each that is
/// independent of those before it, in that more than its floor is left of its squared length.
fn gram_schmidt(gram: &Array2<f64>, floors: &[f64]) -> Array2<f64> {
    let count = floors.len();
    // Each kept row holds its coefficients, then its inner products with all the vectors.
    let mut kept: Vec<f64> = Vec::with_capacity(2 * count * count);
    let mut row = vec![0.0; 2 * count];
    for (i, &floor) in floors.iter().enumerate() {
        row.fill(0.0);
        row[i] = 1.0;
        row[count..]
            .iter_mut()
            .zip(gram.row(i))
            .for_each(|(to, from)| *to = *from);
        for earlier in kept.chunks_exact(2 * count) {
            let overlap = earlier[count + i];
            // Later coefficients are 0, and earlier inner products are not read again.
            axpy(-overlap, &earlier[..i], &mut row[..i]);
            axpy(-overlap, &earlier[count + i..], &mut row[count + i..]);
        }
        let left = row[count + i];
        if left > floor && left.is_normal() {
            let scale = left.sqrt().recip();
            kept.extend(row.iter().map(|x| x * scale));
        }
    }
    let rank = kept.len().checked_div(2 * count).unwrap_or(0);
    Array2::from_shape_fn((rank, count), |(i, j)| kept[2 * count * i + j])
}
